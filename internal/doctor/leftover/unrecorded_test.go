package leftover

import (
	"maps"
	"slices"
	"testing"

	"sightglass/internal/process/proctree"
)

// The table is made up, so nothing here may be ended.
func TestOrphansInATableOfMacOS(t *testing.T) {
	const (
		launchd, client = 1, 9_000_100
		python          = "/opt/homebrew/Cellar/python@3.13/3.13.1/Frameworks/Python.framework/Versions/3.13/Resources/Python.app/Contents/MacOS/Python"
	)
	args := map[int][]string{}
	var table []proctree.Process
	for _, p := range []struct {
		pid, parent int
		args        []string
	}{
		{launchd, 0, []string{"/sbin/launchd"}},
		{client, launchd, []string{"/Applications/Claude.app/Contents/MacOS/Claude"}},
		{9_000_101, client, []string{"node", "/opt/homebrew/bin/npx", "-y", "notes"}},
		{9_000_200, launchd, []string{"node", "/opt/homebrew/bin/npx", "-y", "notes"}},
		{9_000_201, 9_000_200, []string{"node", "/Users/me/.npm/_npx/1a/node_modules/.bin/notes"}},
		{9_000_300, launchd, []string{python, "/Users/me/My Tools/server.py"}},
		{9_000_400, launchd, []string{python, "/Users/me/backup.py"}},
		{9_000_500, launchd, nil}, // another user's
	} {
		group := p.pid / 100 * 100 // a child is in its parent's
		args[p.pid], table = p.args, append(table, proctree.Process{PID: p.pid, Parent: p.parent, Group: group, Started: int64(p.pid)})
	}
	s := newSearch(table)
	s.args = func(pid int) []string { return args[pid] }
	for _, l := range s.unrecorded([]Command{
		{Server: "notes", Argv: []string{"npx", "-y", "notes"}},
		{Server: "tools", Argv: []string{"python3", "/Users/me/My Tools/server.py"}},
		{Server: "other", Argv: []string{"node", "/Users/me/backup.py"}},
	}) {
		s.add(l)
	}
	got := map[string][]int{}
	for _, l := range s.found {
		if got[l.Server] = l.PIDs; l.Certain {
			t.Errorf("%s is certain without a trace", l.Server)
		}
	}
	if want := (map[string][]int{"notes": {9_000_200, 9_000_201}, "tools": {9_000_300}}); !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}
