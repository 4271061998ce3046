package record

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sightglass/internal/formats/settings"
	"sightglass/internal/formats/trace"
)

func TestAnEndlessSessionIsShortenedThenCutAndKeepsItsEnding(t *testing.T) {
	for _, overHTTP := range []bool{false, true} {
		g := start(t, Options{}, "retention:\n  session_limit: 64KiB")
		for i := range 500 {
			call := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"t%d","arguments":{"a":"%s"}}}`, i, i, strings.Repeat("word ", 400))
			if overHTTP {
				g.Request(1, httptest.NewRequest(http.MethodPost, "/mcp", nil)).Message(ClientToServer, []byte(call))
			} else {
				g.say(ClientToServer, call)
			}
		}
		g.Close(trace.Ending{Signal: "SIGTERM"})
		text, _ := os.ReadFile(g.file())
		rest := string(text)
		for _, want := range []string{`"t0"`, `"shortened"`, `"truncated"`, `"gap"`, "64 KiB (retention.session_limit)", `"t499"`, `"SIGTERM"`} {
			var found bool
			if _, rest, found = strings.Cut(rest, want); !found {
				t.Fatalf("%s is missing, or out of order", want)
			}
		}
		if len(text) > 64<<10 || len(g.warnings) != 2 {
			t.Errorf("%d bytes, with the warnings %q", len(text), g.warnings)
		}
	}
}

func TestThePrunerIsStartedOnlyWhenNeededAndNotAgainAtOnce(t *testing.T) {
	dir := t.TempDir()
	tidy := Options{Home: dir, LogDir: dir, Pruner: []string{filepath.Join(dir, "absent")}}.newTidier(settings.Default().Retention)
	stamp := func(settingsFile string) (nanoseconds int64) {
		if err := os.WriteFile(tidy.home.Settings(), []byte(settingsFile), 0o600); err != nil {
			t.Fatal(err)
		}
		tidy.look(0)
		if info, err := os.Stat(tidy.home.Pruning(dir) + ".stamp"); err == nil {
			return info.ModTime().UnixNano()
		}
		return 0
	}
	if stamp("") != 0 || stamp("retention.max_size: off") != 0 || stamp("retention.max_size: 1B\ncapture: [") != 0 {
		t.Error("it was started with nothing to do")
	}
	if first := stamp("retention.max_size: 1B"); first == 0 || stamp("retention.max_size: 1B") != first {
		t.Error("it was not started exactly once")
	}
}
