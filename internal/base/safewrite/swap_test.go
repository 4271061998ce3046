package safewrite

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestAFileThatIsHeldOpenIsWaitedFor(t *testing.T) {
	before := system
	defer func() { system = before }()
	for name, c := range map[string]struct {
		windows          bool
		refusals         int
		holderWrites     string
		wantText, wantIn string
	}{
		"for a moment":  {true, 3, "old", "new", ""},
		"by its writer": {true, 1, "theirs", "theirs", ErrChanged.Error()},
		"for good":      {true, busyTries, "old", "old", "another program has it open"},
		"on Unix":       {false, 1, "old", "old", "replace"},
	} {
		path := filepath.Join(t.TempDir(), "mcp.json")
		write := func(text string) {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		system = fileSystem{c.windows, func(from, to string) error {
			if c.refusals--; c.refusals >= 0 {
				return &os.LinkError{Op: "replace", Old: from, New: to, Err: syscall.Errno(32)}
			}
			return os.Rename(from, to)
		}, func(time.Duration) { write(c.holderWrites) }}
		write("old")
		err := Replace(path, []byte("old"), []byte("new"))
		text, _ := os.ReadFile(path)
		if string(text) != c.wantText || (err == nil) != (c.wantIn == "") || err != nil && !strings.Contains(err.Error(), c.wantIn) {
			t.Errorf("%s: the file has %q, after %v", name, text, err)
		}
	}
}
