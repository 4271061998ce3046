package app

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

const twoServers = `{"mcpServers": {"notes": {"command": "/bin/cat", "env": {"NOTES": "hunter2"}}, "files": {"command": "/bin/sh"}}}`

// saveConfig replaces a config as a client does, and waits for nothing.
func (v viewer) saveConfig(name, text string) string {
	path := filepath.Join(v.app.workspace.UserHome, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		v.Fatal(err)
	}
	if err := os.Rename(v.write(path+".new", []byte(text)), path); err != nil {
		v.Fatal(err)
	}
	return path
}

func replyOf[Reply any](v viewer, route string, request any) (reply Reply) {
	v.Helper()
	if text := v.ask(route, request); json.Unmarshal([]byte(text), &reply, json.RejectUnknownMembers(true)) != nil {
		v.Fatalf("%s: %s", route, text)
	}
	return reply
}

func contentsOf(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func TestAWipeOfAConfigThatWasOnlySeenIsUndone(t *testing.T) {
	v := newViewer(t)
	path := v.saveConfig(".cursor/mcp.json", twoServers)
	v.expect("history", filePath{path}, "First seen")
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	v.expect("history", filePath{path}, "Deleted outside Sightglass")
	alerts := replyOf[alertList](v, "alerts", none{}).Configs[0]
	if alerts.Path != path || len(alerts.Vanished) != 2 {
		t.Fatalf("got %+v", alerts)
	}
	replyOf[resolution](v, "resolveAlert", alertAnswer{ID: alerts.VanishedID, Action: actionRestore})
	if left := replyOf[alertList](v, "alerts", none{}).Configs; contentsOf(path) != twoServers || len(left) > 0 {
		t.Errorf("the file is %s, and the alerts %+v", contentsOf(path), left)
	}
	v.expect("resolveAlert", alertAnswer{ID: alerts.VanishedID, Action: actionRestore}, errNoAlert.Error())
}

func TestOneEntryIsDismissedAndLaterRestored(t *testing.T) {
	v := newViewer(t)
	path := v.saveConfig(".cursor/mcp.json", twoServers)
	v.expect("history", filePath{path}, "First seen")
	v.saveConfig(".cursor/mcp.json", `{"mcpServers": {"files": {"command": "/bin/sh"}}, "theme": "dark"}`)
	v.expect("history", filePath{path}, "removed notes")
	lost := replyOf[alertList](v, "alerts", none{}).Configs[0].Vanished[0]
	replyOf[resolution](v, "resolveAlert", alertAnswer{ID: lost.ID, Action: actionDismiss})
	v.expect("alerts", none{}, `"configs":[]`)

	key := versionKey{path, lost.Version}
	detail := replyOf[versionDetail](v, "version", key)
	if fmt.Sprint(detail.Entries) != "[{notes  true true} {files  false false}]" || !strings.Contains(detail.Diff, "NOTES") || strings.Contains(detail.Diff, "hunter2") {
		t.Errorf("got %+v", detail)
	}
	replyOf[advice](v, "restore", restoreOrder{versionKey: key, Server: "notes"})
	if text := contentsOf(path); !strings.Contains(text, "hunter2") || !strings.Contains(text, "dark") {
		t.Errorf("after restoring the entry: %s", text)
	}
	if replyOf[advice](v, "restore", restoreOrder{versionKey: key}); contentsOf(path) != twoServers {
		t.Errorf("after restoring the file: %s", contentsOf(path))
	}
}

func TestAnOverwrittenEditIsAppliedAgain(t *testing.T) {
	v := newViewer(t)
	path := v.saveConfig(".cursor/mcp.json", twoServers)
	v.expect("servers", none{}, "notes")
	if reply := v.ask("record", recording{Key: v.app.configs.current().Servers[0].Key(), On: true}); !strings.Contains(contentsOf(path), `"run"`) {
		t.Fatalf("notes is not wrapped: %s", reply)
	}
	v.expect("alerts", none{}, `"configs":[]`)
	// The client's own copy has its own layout, and a setting that must stay.
	v.saveConfig(".cursor/mcp.json", `{"theme":"dark","mcpServers":{"files":{"command":"/bin/sh"},"notes":{"env":{"NOTES":"hunter2"},"command":"/bin/cat"}}}`)
	v.expect("alerts", none{}, "Sightglass wrapped notes")
	replyOf[resolution](v, "resolveAlert", alertAnswer{ID: replyOf[alertList](v, "alerts", none{}).Configs[0].Overwritten[0].ID, Action: actionReapply})
	v.expect("alerts", none{}, `"configs":[]`, `{"id":"claude-desktop","running":false`)
	if text := contentsOf(path); !strings.Contains(text, `"run"`) || !strings.Contains(text, "dark") {
		t.Errorf("got %s", text)
	}
}

func TestRewritesThatLeaveTheServersAloneAreNotKept(t *testing.T) {
	v := newViewer(t)
	var path string
	for i := range 5 {
		path = v.saveConfig(".claude.json", fmt.Sprintf(`{"numStartups": %d,%s%s`, i, strings.Repeat("\n", i), twoServers[1:]))
		v.app.configs.read()
	}
	if versions := replyOf[versionList](v, "history", filePath{path}).Versions; len(versions) != 1 || fmt.Sprint(versions[0].Servers) != "[notes files]" {
		t.Errorf("got %+v", versions)
	}
}

func TestThePageCannotNameAnotherFile(t *testing.T) {
	v := newViewer(t)
	listed, other := v.saveConfig(".cursor/mcp.json", twoServers), v.saveConfig("other.json", "{}")
	v.expect("history", filePath{listed}, "First seen")
	key := versionKey{other, replyOf[versionList](v, "history", filePath{listed}).Versions[0].ID}
	for route, request := range map[string]any{"history": filePath{other}, "version": key, "restore": restoreOrder{versionKey: key}} {
		if reply := v.ask(route, request); !strings.Contains(reply, "not one of the listed configs") || contentsOf(other) != "{}" {
			t.Errorf("%s: %s", route, reply)
		}
	}
}
