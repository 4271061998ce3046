package diff

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
	"sightglass/internal/testkit/tracetest"
)

func TestLikelyCause(t *testing.T) {
	run := func(version, schema, arguments, result string, edits ...func(*trace.Header)) *script {
		s := blank().opens(version, `{"tools":{}}`).lists(tool("search", schema), tool("idle", schema)).call("search", arguments, result)
		s.Header.Launch.Env = []string{"HOME", "SHOP_URL"}
		for _, edit := range edits {
			edit(&s.Header)
		}
		return s
	}
	const tea = `{"q":"tea"}`
	reworded, onlyHome := strings.Replace(takesQuery, "What.", "Which.", 1), func(h *trace.Header) { h.Launch.Env = []string{"HOME"} }
	refusing := blank()
	refusing.Server(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"error":{"code":-32603,"message":"HTTP 502"}}`, refusing.ask("initialize", "")))
	for want, now := range map[string]*script{
		"worked, the server went from 1.4.2 to 2.0.0, and `search` now requires `limit`.": run("2.0.0", needsLimit, tea, fails("no")),
		"worked, the client calls `search` with \"\" for `q`, not \"tea\".":               run("1.4.2", takesQuery, `{"q":""}`, fails("no")),
		"worked, the server no longer gets SHOP_URL.":                                     run("1.4.2", takesQuery, tea, fails("no"), onlyHome),
		"worked, the description of `search` has changed.":                                run("1.4.2", reworded, tea, fails("no")),
		"worked, the description of `idle` has changed, and":                              run("1.4.2", reworded, tea, says("1")),
		"the handshake fails: HTTP 502.":                                                  refusing,
		"and the arguments are the same. `search` fails with: no. Look":                   run("1.4.2", takesQuery, tea, fails("no")),
		"Nothing relevant changed, and nothing failed":                                    run("1.4.2", takesQuery, tea, says("2")),
	} {
		if got := compare(t, run("1.4.2", takesQuery, tea, says("1")), now).LikelyCause().Text; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACrashIsNamedWithItsStderr(t *testing.T) {
	stack := []string{"Traceback (most recent call last):", `  File "shop.py", line 3`, "KeyError: 'price'"}
	atStart, inCall := blank(), legacy()
	atStart.ask("initialize", "")
	inCall.send("a", `{"q":""}`)
	for want, s := range map[string]*script{"status 1 at start": atStart, "status 1": inCall} {
		for _, line := range stack {
			s.Stderr(line)
		}
		// A client that pipes its requests has closed the server's input long before.
		for _, asked := range []string{"", trace.AskedEOF} {
			crashed := s.EndWith(trace.Ending{ExitCode: new(1), Asked: asked}).Write(t, t.TempDir())
			got := compareFiles(t, legacy().plays("a").write(t), crashed, Rules{}).LikelyCause()
			if got.Text != "Since it last worked, the server exited with "+want+": KeyError: 'price'." || !slices.Equal(got.Stderr, stack) {
				t.Errorf("got %+v", got)
			}
		}
	}
}

func TestLastGoodIsWhereWhatNowFailsWorked(t *testing.T) {
	dir, hours := t.TempDir(), 0
	add := func(name string, s *script) string {
		hours++
		s.Header.Name = name
		return s.At(tracetest.Epoch.Add(time.Duration(hours)*time.Hour)).EndWith(trace.Ending{ExitCode: new(0), Asked: trace.AskedEOF}).Write(t, dir)
	}
	failing := func(s *script, name string) *script { return s.call(name, "{}", fails("no")) }
	first := add("shop", failing(legacy(), "a"))
	add("shop", legacy().plays("a"))
	mistyped := add("shop", failing(legacy().plays("a read"), "read"))
	reading := add("shop", legacy().plays("read"))
	add("shop", legacy())
	add("other", legacy().plays("a"))
	previous := add("shop", failing(legacy(), "a"))
	broken := add("shop", failing(failing(legacy().plays("read"), "read"), "a"))
	dead := blank()
	dead.ask("initialize", "")
	unstarted := add("shop", dead)

	l := library.New(dir, "")
	defer l.Close()
	if err := l.Scan(); err != nil {
		t.Fatal(err)
	}
	l.Count(time.Time{})
	for path, want := range map[string]string{previous: mistyped, broken: mistyped, unstarted: broken, reading: mistyped, first: ""} {
		now, _ := l.Summary(path)
		if got, err := LastGood(l.List(), now); got.Path != want || errors.Is(err, ErrNeverWorked) != (want == "") {
			t.Errorf("for the session of %v, got that of %v, %v", now.Started, got.Started, err)
		}
	}
}
