package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAnUpdateKeepsWhatWasTyped(t *testing.T) {
	const head = "# Reviewed.\nsightglass: snapshot\nversion: 1\ncalls:\n"
	for _, c := range []struct{ name, mark, before, after string }{
		{"UTF-16", "\xff\xfe", "  - tool: a # é\n\n    result: 1\n", "  - tool: a # é\n\n    result: 2\n"},
		{"UTF-16, big end first", "\xfe\xff", "  - tool: a\n", "  - tool: a\n    result: 2\n"},
		{"flow style", "\uFEFF", "  - {tool: a, error: {code: 1}} # why\n", "  - {tool: a, result: 2} # why\n"},
		{"an anchor", "", "  - tool: a\n    result: &r 1\n  - tool: b # why\n    result: *r\n", "  - tool: a\n    result: 2\n  - tool: b # why\n    result: 1\n"},
		{"a merge key", "", "  - &c\n    tool: a\n    result: 1\n  - <<: *c\n    result: 3\n", "  - &c\n    tool: a\n    result: 2\n  - <<: *c\n    result: 3\n"},
	} {
		path := filepath.Join(t.TempDir(), "a.yaml")
		if err := os.WriteFile(path, encodedLike([]byte(c.mark), []byte(head+c.before)), 0o600); err != nil {
			t.Fatal(err)
		}
		was, err := Read(path)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		is := *was
		is.Calls = slices.Clone(was.Calls)
		is.Calls[0].Result, is.Calls[0].Error = "2", ""
		err = is.Update(path, was)
		raw, _ := os.ReadFile(path)
		if text, _ := Text(path); err != nil || string(text) != head+c.after || string(raw[:len(c.mark)]) != c.mark {
			t.Errorf("%s: %v\n%q", c.name, err, raw)
		}
	}
}
