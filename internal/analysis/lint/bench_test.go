package lint

import (
	"os"
	"testing"

	"sightglass/internal/sessions/session"
)

// BenchmarkCheck checks the trace that SIGHTGLASS_BENCH_TRACE names.
func BenchmarkCheck(b *testing.B) {
	path := os.Getenv("SIGHTGLASS_BENCH_TRACE")
	if path == "" {
		b.Skip("SIGHTGLASS_BENCH_TRACE is not set")
	}
	for b.Loop() {
		c, err := Open(path, Options{}, session.Observer{})
		if err == nil {
			err = c.ReadAll()
			c.Close()
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
