package configfinder

import (
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/config/jsonedit"
)

type row struct{ Client, Name, Transport string }

func sampleHomes(t *testing.T) (expected map[string][]row) {
	text, _ := os.ReadFile("testdata/homes/expected.json")
	if err := json.Unmarshal(text, &expected); err != nil || len(expected) == 0 {
		t.Fatalf("no sample homes: %v", err)
	}
	return expected
}

func sampleHome(t *testing.T, name string) fixture {
	f := newFixture(t)
	f.must(os.CopyFS(f.UserHome, os.DirFS("testdata/homes/"+name)))
	return f
}

// savings are other ordinary ways to save a file.
var savings = map[string]func(string) string{
	"as it is":         func(s string) string { return s },
	"CRLF":             func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, "\r", ""), "\n", "\r\n") },
	"byte-order mark":  func(s string) string { return jsonedit.BOM + s },
	"no final newline": func(s string) string { return strings.TrimRight(s, "\r\n") },
	"accents":          func(s string) string { return strings.ReplaceAll(s, "mcp-server-", "serveur-é-日本-") },
}

func TestEveryClientHasASampleHome(t *testing.T) {
	var covered []string
	for _, rows := range sampleHomes(t) {
		covered = append(covered, rows[0].Client)
	}
	for _, id := range ClientIDs() {
		if !slices.Contains(covered, id) {
			t.Errorf("%s has none", id)
		}
	}
}

func TestSampleHomes(t *testing.T) {
	for name, want := range sampleHomes(t) {
		for how, save := range savings {
			t.Run(name+" "+how, func(t *testing.T) {
				f := sampleHome(t, name)
				originals := map[string]string{}
				f.must(fs.WalkDir(os.DirFS("testdata/homes/"+name), ".", func(path string, entry fs.DirEntry, err error) error {
					if err == nil && !entry.IsDir() {
						originals[path] = save(f.read(path))
						f.write(path, originals[path])
					}
					return err
				}))
				restored := func() {
					f.unwrap()
					for path, text := range originals {
						f.wantFile(path, text)
					}
				}
				servers := f.servers()
				var got []row
				for _, s := range servers {
					got = append(got, row{s.File.Client.ID, s.Name, s.Transport})
				}
				for _, rows := range [][]row{got, want} {
					slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.Name, b.Name) })
				}
				if !slices.Equal(got, want) {
					t.Fatalf("found %v, want %v", got, want)
				}

				for _, s := range servers {
					if s.Transport != Stdio {
						continue
					}
					edits, err := f.Wrap(s)
					f.must(err)
					if now := edits[0].result().server(s); !now.Wrapped || !slices.Equal(now.argv, s.argv) || !onlyEntryDiffers(s, now) {
						t.Errorf("wrapping %s alone gave\n%s", s.Name, now.File.text)
					}
					edits, err = f.Unwrap(edits[0].entries...)
					if f.must(err); string(edits[0].after) != string(s.File.text) {
						t.Errorf("unwrapping %s alone gave\n%s", s.Name, edits[0].after)
					}
				}

				edits, err := f.Wrap(wrappable(servers)...)
				f.must(err)
				for _, edit := range edits {
					f.must(f.Apply(edit))
					if diff := edit.Diff(); strings.Contains(diff, "FAKE") || !strings.Contains(diff, "--client") {
						t.Errorf("the diff shows a secret, or not the change:\n%s", diff)
					}
					if edit.File.syntax() == asJSON && jsonedit.Strict(edit.File.text) == nil && jsonedit.Strict(edit.after) != nil {
						t.Errorf("the wrapped file is not JSON:\n%s", edit.after)
					}
				}
				if again, err := f.Wrap(wrappable(f.servers())...); err != nil || len(again) > 0 {
					t.Errorf("a second wrap plans %d edits, error %v", len(again), err)
				}
				restored()
			})
		}
	}
}

func onlyEntryDiffers(was, now *Server) bool {
	before, after := string(was.File.text), string(now.File.text)
	if was.File.syntax() == asJSON {
		return after == before[:was.start]+now.text+before[was.start+len(was.text):]
	}
	for before != "" && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for before != "" && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return strings.Contains(was.text, strings.TrimSpace(before))
}

func TestSampleHomesSayWhatIsDisabled(t *testing.T) {
	var got []string
	for name := range sampleHomes(t) {
		for _, s := range sampleHome(t, name).servers() {
			if s.Disabled {
				got = append(got, s.File.Client.ID+" "+s.Name)
			}
		}
	}
	slices.Sort(got)
	if want := []string{"codex inline", "gemini retired", "goose notes", "opencode browser-recorded", "windsurf feed", "zed notes"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEverySampleEntryCanBeRemovedAndRestored(t *testing.T) {
	for name := range sampleHomes(t) {
		f := sampleHome(t, name)
		for _, s := range f.servers() {
			removal, err := f.Remove(s)
			if s.Name == "Project files" {
				wantError(t, err, "&shared")
				continue
			} else if err != nil {
				t.Fatalf("%s, %s: %v", name, s.Name, err)
			}
			back, err := f.Restore(removal.result(), s)
			if f.must(err); removal.result().server(s) != nil || !back.result().server(s).value.Equal(s.value) {
				t.Errorf("%s, %s came back as\n%s", name, s.Name, back.after)
			}
			if diff := removal.Diff() + back.Diff(); strings.Contains(diff, "FAKE") || strings.Contains(diff, "blue") || !strings.Contains(diff, s.Name+", removed") {
				t.Errorf("%s: the diff shows a private value, or not the change:\n%s", name, diff)
			}
		}
	}
}
