package configfinder

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestTenTimesTheProjectsTakeTenTimesTheWork(t *testing.T) {
	work := func(projects int) uint64 {
		var list []string
		for i := range projects {
			list = append(list, fmt.Sprintf(`"/p%d": %s`, i, notesConfig))
		}
		text := []byte(`{"projects": {` + strings.Join(list, ",") + `}}`)
		return allocated(func() { claudeCode.parse(codeFile, "", text) })
	}
	if few, many := work(50), work(500); many > 20*few {
		t.Errorf("50 projects allocate %d bytes, and 500 allocate %d", few, many)
	}
}

// allocated returns the bytes that some work allocates. They stand in for time, which would make a test flaky.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMoreServersDoNotMeanMoreCopiesOfTheFile(t *testing.T) {
	const size, servers = 1 << 20, 60
	f := newFixture(t)
	var entries, lines []string
	for i := range servers {
		entries, lines = append(entries, fmt.Sprintf(`"s%d": {"command": "a"}`, i)), append(lines, fmt.Sprintf("@@ s%d, line %d @@\n-  \"", i, i+2))
	}
	file := claudeCode.parse(codeFile, "", []byte(`{"history": "`+strings.Repeat("x", size)+"\", \"mcpServers\": {\n  "+strings.Join(entries, ",\n  ")+"}}"))
	var edits []*Edit
	var err error
	copies := allocated(func() { edits, err = f.Wrap(file.Servers...) }) / size
	if f.must(err); copies > servers/2 {
		t.Errorf("wrapping %d servers allocates %d times the file", servers, copies)
	}
	diff := edits[0].Diff()
	for _, line := range lines {
		if !strings.Contains(diff, line) {
			t.Fatalf("the diff lacks %q:\n%s", line, diff)
		}
	}
}
