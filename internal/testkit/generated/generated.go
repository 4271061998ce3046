// Package generated keeps committed files in step with the code that they are made from.
package generated

import (
	"os"
	"testing"
)

// Check fails unless the file at path holds want. `make generate` sets UPDATE,
// and the file is then written first.
func Check(t *testing.T, path, want string) {
	t.Helper()
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("%s has drifted from the code: run `make generate`", path)
	}
}
