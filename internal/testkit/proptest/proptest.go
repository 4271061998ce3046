// Package proptest runs property tests that give the same result on every run.
package proptest

import (
	"flag"
	"os"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

const defaultSeed = "20260728"

var configure = sync.OnceValue(func() error {
	if flag.Lookup("rapid.seed").Value.String() == "0" && os.Getenv("RAPID_SEED") == "" {
		if err := flag.Set("rapid.seed", defaultSeed); err != nil {
			return err
		}
	}
	return flag.Set("rapid.nofailfile", "true")
})

// Check is rapid.Check with a fixed seed and no failure files. To explore
// further, pass -rapid.seed=N and -rapid.checks=N to go test.
func Check(t *testing.T, f func(*rapid.T)) {
	t.Helper()
	if err := configure(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, f)
}
