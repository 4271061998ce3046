package configfinder

import (
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

// do applies a plan of one edit, and returns the server as it then is.
func (f fixture) do(edits []*Edit, err error) *Server {
	f.t.Helper()
	f.must(err)
	f.must(f.Apply(edits[0]))
	return edits[0].File.Reread().server(edits[0].Servers[0])
}

func TestEverySampleEntryCanBeMockedAndPutBack(t *testing.T) {
	for home := range sampleHomes(t) {
		t.Run(home, func(t *testing.T) {
			t.Parallel()
			f := sampleHome(t, home)
			first, second := f.write("first.jsonl", "one"), f.write("second.yaml", "two")
			for _, plain := range wrappable(f.servers()) {
				same := func(what string, got, want *Server) {
					t.Helper()
					if string(got.File.text) != string(want.File.text) {
						t.Fatalf("%s %s gave\n%s\nwant\n%s", what, want.Name, got.File.text, want.File.text)
					}
				}
				mocked := f.do(f.Mock(first, false, plain))
				if !reflect.DeepEqual(mocked.Definition(), plain.Definition()) || mocked.Words()[1] != "run" {
					t.Errorf("%s reads as %+v in\n%s", plain.Name, mocked.Definition(), mocked.File.text)
				}
				mocked = f.do(f.Mock(second, true, mocked))
				if text, _ := os.ReadFile(mocked.MockedBy()); string(text) != "two" || !mocked.mock.Timing {
					t.Errorf("%s is not the second recording, with timing", mocked.MockedBy())
				}
				same("unmocking", f.do(f.Unmock(mocked)), plain)
				if left, _ := os.ReadDir(f.mocks()); len(left) > 0 {
					t.Errorf("%s is left", left[0].Name())
				}
				if plain.Wrapped {
					continue
				}
				recorded := f.do(f.Wrap(plain))
				same("unmocking the wrapped", f.do(f.Unmock(f.do(f.Mock(first, false, recorded)))), recorded)
				same("unwrapping the mocked", f.do(f.Unwrap(f.do(f.Mock(first, false, recorded)))), plain)
				f.must(os.RemoveAll(f.mocks()))
			}
		})
	}
}

func TestAMockIsPutBackFromItsEntryAlone(t *testing.T) {
	f := newFixture(t)
	f.write(cursorFile, `{"mcpServers": {"docs": {"url": "https://docs.example/mcp?key=FAKE"}, "notes": {"command": "notes"}}}`)
	before := f.servers()
	edits, err := f.Mock(f.write("session.jsonl", "private"), false, before...)
	if _, missing := os.Stat(f.mocks()); missing == nil || strings.Contains(edits[0].Diff(), "FAKE") {
		t.Errorf("the plan wrote a copy, or shows a secret:\n%s", edits[0].Diff())
	}
	info, err := os.Stat(f.do(edits, err).MockedBy())
	if f.must(err); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the copy has mode %v", info.Mode())
	}
	f.must(os.RemoveAll(string(f.Home)))
	f.do(f.Unmock(f.servers()...))
	for i, s := range f.servers() {
		if !s.value.Equal(before[i].value) {
			t.Errorf("%s came back as %s", s.Name, s.text)
		}
	}
}
