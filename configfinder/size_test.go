package configfinder

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// Memory that is allocated stands in for time, which would make the test flaky.
func TestMoreServersDoNotMeanMoreCopiesOfTheFile(t *testing.T) {
	const size, servers = 1 << 20, 60
	f := newFixture(t)
	var entries, lines []string
	for i := range servers {
		entries, lines = append(entries, fmt.Sprintf(`"s%d": {"command": "a"}`, i)), append(lines, fmt.Sprintf("@@ s%d, line %d @@\n-  \"", i, i+2))
	}
	file := claudeCode.parse(codeFile, "", []byte(`{"history": "`+strings.Repeat("x", size)+"\", \"mcpServers\": {\n  "+strings.Join(entries, ",\n  ")+"}}"))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	edits, err := f.Wrap(file.Servers...)
	runtime.ReadMemStats(&after)
	f.must(err)
	if copies := (after.TotalAlloc - before.TotalAlloc) / size; copies > servers/2 {
		t.Errorf("wrapping %d servers allocates %d times the file", servers, copies)
	}
	diff := edits[0].Diff()
	for _, line := range lines {
		if !strings.Contains(diff, line) {
			t.Fatalf("the diff lacks %q:\n%s", line, diff)
		}
	}
}
