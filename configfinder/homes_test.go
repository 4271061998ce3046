package configfinder

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestSampleHomes(t *testing.T) {
	type row struct{ Client, Name, Transport string }
	var expected map[string][]row
	text, _ := os.ReadFile("testdata/homes/expected.json")
	if err := json.Unmarshal(text, &expected); err != nil || len(expected) == 0 {
		t.Fatalf("no sample homes: %v", err)
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.must(os.CopyFS(f.UserHome, os.DirFS("testdata/homes/"+name)))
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

			file := strings.TrimPrefix(servers[0].File.Path, f.UserHome)
			original := f.read(file)
			for i, s := range servers {
				if s.Transport != Stdio {
					continue
				}
				edits, err := f.Wrap(s)
				f.must(err)
				f.must(f.Apply(edits[0]))
				now := f.servers()[i]
				if want := original[:s.start] + now.text + original[s.start+len(s.text):]; !now.Wrapped || f.read(file) != want {
					t.Errorf("wrapping %s alone gave\n%s", s.Name, f.read(file))
				}
				f.unwrap()
				f.wantFile(file, original)
			}

			if diff := f.wrap().Diff(); strings.Contains(diff, "FAKE") {
				t.Errorf("the diff shows a secret:\n%s", diff)
			}
			if !json.Valid([]byte(f.read(file))) {
				t.Errorf("the wrapped file is not JSON:\n%s", f.read(file))
			}
			if again, err := f.Wrap(wrappable(f.servers())...); err != nil || len(again) > 0 {
				t.Errorf("a second wrap plans %d edits, error %v", len(again), err)
			}
			f.unwrap()
			f.wantFile(file, original)
		})
	}
}
