//go:build !windows

package trace

import "os"

// Open opens a trace for reading. The file can be deleted or renamed meanwhile.
func Open(path string) (*os.File, error) { return os.Open(path) }
