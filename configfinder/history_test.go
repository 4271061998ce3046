package configfinder

import (
	"os"
	"testing"

	"sightglass/internal/config/history"
)

// observed returns the one history that there is, after a look at the configs.
func (f fixture) observed() *History {
	f.t.Helper()
	files, searched := f.Find()
	f.must(f.Observe(files, searched))
	all, err := f.Histories(files)
	if f.must(err); len(all) != 1 || !all[0].Sought(searched) {
		f.t.Fatalf("got %d histories, want one of a file that is looked for", len(all))
	}
	return all[0]
}

func (f fixture) carryOut(e *Edit, err error) {
	f.t.Helper()
	f.must(err)
	f.must(f.Apply(e))
}

func TestEveryClientsServersComeBack(t *testing.T) {
	notes, files := history.Key{Name: "notes"}, history.Key{Name: "files"}
	for _, c := range clients {
		t.Run(c.ID, func(t *testing.T) {
			f := newFixture(t)
			add := func(name string) string {
				own, _ := f.UserFiles(c)
				f.carryOut(f.Add(own[0], name, Definition{Command: "/bin/" + name, Env: [][2]string{{"KEY", "hunter2"}}}))
				return own[0].Path[len(f.UserHome):]
			}
			path := add("notes")
			one := f.read(path)
			add("files")
			f.wrap()
			want := f.observed().Latest().State

			// The client saves a copy from before both edits.
			f.write(path, one)
			h := f.observed()
			if len(h.Lost()) != 1 || len(h.Overwritten()) != 1 {
				t.Fatalf("lost %v, overwritten %v", h.Lost(), h.Overwritten())
			}
			f.carryOut(h.PutBack(notes, files))
			if got := f.observed().Latest(); !got.Same(want) {
				t.Fatalf("after the overwrite: %s", f.read(path))
			}

			f.must(os.Remove(f.path(path)))
			f.carryOut(f.observed().PutBack(notes))
			f.carryOut(f.observed().PutBack(files))
			if h := f.observed(); !h.Latest().Same(want) || len(h.Lost())+len(h.Overwritten()) > 0 {
				t.Errorf("after the deletion: %s", f.read(path))
			}
		})
	}
}

func TestAStaleReadingIsNoOutsideChange(t *testing.T) {
	f := newFixture(t)
	f.write(cursorFile, notesConfig)
	stale, searched := f.Find()
	f.wrap()
	f.must(f.Observe(stale, searched))
	if all, _ := f.Histories(stale); len(all[0].Versions) != 2 || len(all[0].Overwritten()) > 0 {
		t.Errorf("got %+v", all[0].Log)
	}
}

func TestADeletedProfileIsMissedAndADeletedProjectIsNot(t *testing.T) {
	f := newFixture(t)
	profile := f.write(".config/Code/User/profiles/work/mcp.json", `{"servers": {"notes": {"command": "npx"}}}`)
	f.observed()
	if f.must(os.Remove(profile)); len(f.observed().Lost()) != 1 {
		t.Error("the profile's server is not missed")
	}

	f = newFixture(t)
	f.write("shop/.mcp.json", notesConfig)
	f.Projects = []string{f.path("shop")}
	f.observed()
	f.must(os.RemoveAll(f.path("shop")))
	if all, _ := f.Histories(nil); len(all[0].Lost()) > 0 {
		t.Error("the project's server is missed")
	}
}

// Stored logs hold sums, so another way to reckon them would make every entry look changed.
func TestAnEntrysSumIsFixed(t *testing.T) {
	for _, text := range []string{notesConfig, entry("{\"args\":[\"-y\",\n\"notes\\u002dserver\"], /* mine */ \"command\":\"npx\"}")} {
		if sum := cursor.parse("mcp.json", "", []byte(text)).Servers[0].sum(); sum != "11c264627467b6da" {
			t.Errorf("%s has the sum %s", text, sum)
		}
	}
}
