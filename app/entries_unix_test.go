//go:build unix

package app

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/playback/golden"
)

const cursor = ".cursor/mcp.json"

// withNotes returns a rig in which Cursor has one wrapped entry.
func withNotes(t *testing.T) (*rig, *configfinder.Server) {
	r := newRig(t)
	config := r.config(cursor, "notes", r.store("notes.log"))
	r.run(0, "wrap", "notes")
	return r, r.server(config, "notes", "")
}

func TestASnapshotRunsAgainstItsOwnEntryAndNotOneThatLooksAlike(t *testing.T) {
	r := newRig(t)
	config := r.config(cursor, "memory", r.store("test.log"), "memory-prod", r.store("prod.log"))
	r.run(0, "wrap", "--all")
	snapshot := r.home.Path("memory.yaml")
	r.expect("saveSnapshot", snapshotSaving{Session: r.use(r.server(config, "memory", "")), Path: snapshot}, `"exists":false`)
	r.use(r.server(config, "memory-prod", ""))
	if result := r.verify(snapshot); result.Status != golden.Passed {
		t.Errorf("got %+v", result)
	}
	r.run(0, "verify", snapshot)
	if test, prod := r.logged("test.log"), r.logged("prod.log"); len(test) != 6 || len(prod) != 2 {
		t.Errorf("memory got %q, and memory-prod %q", test, prod)
	}
	if id := r.server(config, "memory", "").ID(); strings.Contains(contentsOf(snapshot), id) {
		t.Errorf("the file to commit names this machine's entry:\n%s", contentsOf(snapshot))
	}

	// A teammate's copy has not been run here, so the user must choose.
	theirs := r.home.Write("theirs/memory.yaml", contentsOf(snapshot), 0o600)
	r.expect("snapshots", snapshotSuite{Path: theirs}, "no entry has been chosen for it", "memory-prod in Cursor's config")
	r.run(2, "verify", theirs, "--yes")
	r.run(0, "verify", theirs, "--entry", "memory")
	r.run(0, "verify", theirs)
	if test, prod := r.logged("test.log"), r.logged("prod.log"); len(test) != 10 || len(prod) != 2 {
		t.Errorf("memory got %q, and memory-prod %q", test, prod)
	}
}

func TestDivertEditsTheEntryOfTheProjectThatPrintedTheBanner(t *testing.T) {
	r := newRig(t)
	a, b := filepath.Dir(r.home.Write("a/x", "", 0o600)), filepath.Dir(r.home.Write("b/x", "", 0o600))
	const projects = `{"projects": {%q: {"mcpServers": {"notes": %s}}, %q: {"mcpServers": {"notes": %s}}}}`
	config := r.saveConfig(".claude.json", fmt.Sprintf(projects, a, r.store("a.log"), b, r.store("b.log", "BANNER")))
	r.run(0, "wrap", "--all")
	session := r.use(r.server(config, "notes", b))
	r.use(r.server(config, "notes", a))
	r.expect("entry", sessionRef{session}, "for the project "+b)
	replyOf[keyed](r.viewer, "divert", entryQuery{Session: session})
	if r.server(config, "notes", a).Entry().Options.Divert || !r.server(config, "notes", b).Entry().Options.Divert {
		t.Errorf("got %s", contentsOf(config))
	}
}

func TestOnlyTheRowOfTheEntryThatRanChanges(t *testing.T) {
	r := newRig(t)
	configs := []string{
		r.config(cursor, "db", r.store("user.log")),
		r.config("a/"+cursor, "db", r.store("a.log")),
		r.config("b/"+cursor, "db", r.store("b.log", "CRASH")),
	}
	for _, project := range []string{"a", "b"} {
		r.ask("addProject", filePath{r.home.Path(project)})
		r.run(0, "wrap", "db", "--project", project)
	}
	expect := func(want ...serverState) {
		t.Helper()
		for _, state := range want {
			r.expect("servers", none{}, `"state":"`+string(state)+`"`)
		}
		for _, file := range replyOf[serverList](r.viewer, "servers", none{}).Clients[0].Files {
			if got := file.Servers[0].State; got != want[slices.Index(configs, file.Path)] {
				t.Errorf("db in %s is %s", file.Path, got)
			}
		}
	}
	live := r.start(r.server(configs[1], "db", "")).greet(true)
	expect(stateWaiting, stateRecording, stateWaiting)
	live.end()
	r.fail(r.server(configs[2], "db", ""))
	expect(stateWaiting, stateIdle, stateFailed)

	listed := gjson.Get(r.run(0, "sessions", "--json"), "#.[config,origin]").Raw
	if want := fmt.Sprintf(`[[%q,""],[%q,""]]`, configs[2], configs[1]); gjson.Get(listed, "@ugly").Raw != want {
		t.Errorf("got %s, want %s", listed, want)
	}
}

func TestAReplayFromAnotherFolderFindsAProjectsEntry(t *testing.T) {
	r := newRig(t)
	config := r.config("project/.mcp.json", "notes", r.store("notes.log"))
	r.config("other/.mcp.json", "notes", r.store("other.log"))
	r.run(0, "wrap", "notes", "--project", "project")
	replay := r.home.Command("replay", r.use(r.server(config, "notes", "")), "--yes")
	replay.Dir = r.home.Path("other")
	if said, err := replay.CombinedOutput(); err != nil || !strings.Contains(string(said), config) || len(r.logged("notes.log")) != 4 {
		t.Errorf("%v, with the calls %q:\n%s", err, r.logged("notes.log"), said)
	}
}

func TestACopiedEntryIsInDoubtUntilItIsWrappedAgain(t *testing.T) {
	r, notes := withNotes(t)
	entry := gjson.Get(contentsOf(notes.File.Path), "mcpServers.notes").Raw
	config := r.config(cursor, "notes", entry, "notes-prod", strings.Replace(entry, "notes.log", "prod.log", 1))
	session := r.use(r.server(config, "notes-prod", ""))
	r.expect("planReplay", actions.ReplayRequest{Session: session}, "was copied", "notes in Cursor's", "notes-prod in Cursor's")
	r.expect("servers", none{}, `"mendable":true`)
	if said := r.run(2, "replay", session, "--yes"); !strings.Contains(said, "--entry") || len(r.logged("notes.log")) > 0 {
		t.Errorf("got %s", said)
	}
	r.run(0, "wrap", "notes-prod")
	r.run(0, "replay", r.use(r.server(config, "notes-prod", "")), "--yes")
	r.run(2, "replay", session, "--yes")
	if len(r.logged("notes.log")) > 0 || len(r.logged("prod.log")) != 6 {
		t.Errorf("notes got %q, and notes-prod %q", r.logged("notes.log"), r.logged("prod.log"))
	}
}

func TestOnlyAClientsSessionsCount(t *testing.T) {
	r, notes := withNotes(t)
	config, snapshot := notes.File.Path, r.home.Path("notes.yaml")
	good := r.use(notes)
	r.run(0, "snapshot", "notes", "-o", snapshot)
	r.replay(actions.ReplayRequest{Session: good, Rows: []int{2}})

	replyOf[none](r.viewer, "mock", mockOrder{Key: notes.Key()})
	r.use(r.server(config, "notes", "")) // it would miss "read" in a mock of the one call
	if sum := r.run(0, "stats", "--merged", "--json"); strings.Count(sum, `"calls": 2`) == 0 || strings.Contains(sum, "mock") {
		t.Errorf("the stats have more than the client's session: %s", sum)
	}
	replyOf[none](r.viewer, "unmock", keyed{notes.Key()})
	if result := r.verify(snapshot); result.Status != golden.Passed {
		t.Errorf("got %+v", result)
	}

	r.saveConfig(cursor, strings.Replace(contentsOf(config), `"STORE"`, `"CRASH":"1","STORE"`, 1))
	r.expect("lastGood", sessionRef{r.fail(r.server(config, "notes", ""))}, good)
}

func TestAReplaysVerdictIsKeptWithItsRecording(t *testing.T) {
	for name, readOnly := range map[string]bool{"with new ids": false, "read-only": true} {
		t.Run(name, func(t *testing.T) {
			r, notes := withNotes(t)
			c := r.start(notes).greet(true)
			if c.call("tools/call", map[string]any{"name": "read"}); readOnly {
				c.call("tools/call", map[string]any{"name": "create"})
			} else {
				c.work()
			}
			session := c.end()
			replayed := r.replay(actions.ReplayRequest{Session: session, ReadOnly: readOnly})
			first := r.compare(session, replayed)
			r.restartWith(r.app.workspace.Proxy)
			for _, again := range []compareSummary{first, r.compare(session, replayed), r.compare(replayed, session)} {
				if again.Different || again.Summary != first.Summary {
					t.Errorf("got %+v, and first %+v", again, first)
				}
				copied := exec.CommandContext(t.Context(), "/bin/sh", "-c", again.Command)
				copied.Env = append(slices.Clone(r.home.Env), "PATH="+filepath.Dir(r.app.workspace.Proxy))
				if said, err := copied.CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", again.Command, err, said)
				}
			}
		})
	}
}

func TestARuleIsOnlyEverAboutOnesOwnServer(t *testing.T) {
	r, notes := withNotes(t)
	own := r.use(notes)
	r.expect("entry", sessionRef{own}, `"scope":{"client":"cursor","clientName":"Cursor","server":"notes"`)

	theirs := r.home.Write("theirs.jsonl", contentsOf(own), 0o600)
	r.expect("openTrace", filePath{theirs}, "theirs.jsonl")
	r.expect("entry", sessionRef{theirs}, `"scope":null`)
	replyOf[none](r.viewer, "deleteSessions", deletion{own})
	r.run(0, "import", theirs)
	r.expect("entry", sessionRef{gjson.Get(r.run(0, "sessions", "--json"), "0.path").Str}, `"scope":null`)

	r.run(0, "block", "notes", "create")
	r.run(0, "block", "notes", "create", "--client", "cursor")
	r.ask("setRule", ruleChange{toolRule: toolRule{Client: "cursor", Server: "notes", Tool: "create"}})
	if rules := replyOf[ruleList](r.viewer, "rules", none{}).Rules; len(rules) != 1 || rules[0].Client != "" {
		t.Errorf("lifting Cursor's rule left %+v", rules)
	}
}

// withSnapshots returns a rig with the entries db and db-prod, and a snapshot of each.
func withSnapshots(t *testing.T) (r *rig, config string) {
	r = newRig(t)
	config = r.config(cursor, "db", r.store("test.log"), "db-prod", r.store("prod.log"))
	r.run(0, "wrap", "--all")
	for _, name := range []string{"db", "db-prod"} {
		r.run(0, "snapshot", r.use(r.server(config, name, "")), "-o", r.home.Path(name+".yaml"))
	}
	return r, config
}

func TestASnapshotDoesNotRunAgainstWhatTookItsEntrysName(t *testing.T) {
	r, config := withSnapshots(t)
	r.config(cursor, "db-test", gjson.Get(contentsOf(config), "mcpServers.db").Raw, "db", r.store("prod.log"))
	r.run(2, "verify", r.home.Path("db.yaml"))
	r.run(0, "wrap", "--all")
	r.run(2, "verify", r.home.Path("db.yaml"))
	if prod := r.logged("prod.log"); len(prod) != 2 {
		t.Errorf("production got %q", prod)
	}
}

func TestASnapshotKeepsItsEntryThroughEditsAndARunAgainstAnother(t *testing.T) {
	r, config := withSnapshots(t)
	snapshot := r.home.Path("db.yaml")
	r.run(0, "verify", snapshot, "--entry", "db-prod")
	r.home.Write("db.yaml", contentsOf(snapshot)+"# edited\n", 0o600)
	r.saveConfig(cursor, strings.Replace(contentsOf(config), `"STORE"`, `"LEVEL":"1","STORE"`, 1))
	r.run(0, "verify", snapshot)
	if test, prod := r.logged("test.log"), r.logged("prod.log"); len(test) != 4 || len(prod) != 4 {
		t.Errorf("db got %q, and db-prod %q", test, prod)
	}
}

func TestASnapshotThatIsMovedOverAnotherInheritsNoEntry(t *testing.T) {
	r, _ := withSnapshots(t)
	r.home.Write("db.yaml", contentsOf(r.home.Path("db.yaml"))+"# of the scratch store\n", 0o600)
	r.run(0, "verify", r.home.Path("db.yaml"))
	r.run(2, "verify", r.home.Write("db-prod.yaml", contentsOf(r.home.Path("db.yaml")), 0o600))
}

func TestACopyInTheSessionsOwnFolderIsSeenFromAnyOtherAndAfterItIsGone(t *testing.T) {
	r, notes := withNotes(t)
	entry := gjson.Get(contentsOf(notes.File.Path), "mcpServers.notes").Raw
	config := r.config("project/"+cursor, "notes", strings.Replace(entry, "notes.log", "copy.log", 1))
	session := r.use(r.app.configs.read().Open(config, nil).Servers[0])
	if listed := gjson.Get(r.run(0, "sessions", "--json"), "0.config").Str; listed != "" {
		t.Errorf("the session is said to be from %s", listed)
	}
	r.run(2, "replay", session, "--yes")
	r.saveConfig("project/"+cursor, "{}")
	r.run(2, "replay", session, "--yes")
	if calls := r.logged("notes.log"); len(calls) > 0 {
		t.Errorf("the original got %q", calls)
	}
}

func TestAReplayWhoseEntryIsGoneAsksBeforeItRunsWithoutTheVariables(t *testing.T) {
	r, notes := withNotes(t)
	session := r.use(notes)
	r.saveConfig(cursor, "{}")
	if said := r.run(2, "replay", session, "--yes"); !strings.Contains(said, "no longer in") || !strings.Contains(said, "--recorded") {
		t.Errorf("got %s", said)
	}
}

func TestABlockOutlivesARenameAndAWrap(t *testing.T) {
	r, notes := withNotes(t)
	r.run(0, "block", "notes", "create")
	config := r.config(cursor, "live", gjson.Get(contentsOf(notes.File.Path), "mcpServers.notes").Raw)
	r.run(0, "wrap", "live")
	c := r.start(r.server(config, "live", "")).greet(true)
	c.call("tools/call", map[string]any{"name": "create"})
	c.end()
	if calls := r.logged("notes.log"); len(calls) > 0 {
		t.Errorf("the server got %q", calls)
	}
}

func TestWrappingByNameGivesAnEntryTheIDThatItLacks(t *testing.T) {
	r, notes := withNotes(t)
	id := fmt.Sprintf(`"--entry",\s*%q,`, notes.ID())
	config := r.saveConfig(cursor, regexp.MustCompile(id).ReplaceAllString(contentsOf(notes.File.Path), ""))
	if r.server(config, "notes", "").Entry().Options.Entry != "" {
		t.Fatalf("the id is still in %s", contentsOf(config))
	}
	r.run(0, "wrap", "notes")
	if got := r.server(config, "notes", "").Entry().Options.Entry; got != notes.ID() {
		t.Errorf("got the id %q", got)
	}
}
