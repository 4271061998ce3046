package trace

import (
	"io"
	"os"
	"testing"
)

func TestWindowsDeletesATraceThatIsBeingRead(t *testing.T) {
	made, err := os.CreateTemp("", "trace")
	if err != nil {
		t.Fatal(err)
	}
	_, _ = made.WriteString("header")
	made.Close()
	f, err := Open(made.Name())
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if err := os.Remove(made.Name()); err != nil {
		t.Error(err)
	}
	if text, err := io.ReadAll(f); string(text) != "header" {
		t.Errorf("read %q, %v", text, err)
	}
}
