package timeline

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"sightglass/internal/base/bom"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

// OpenPipe is Open for a trace that can be read only once. It keeps an owner-only
// copy for as long as it is open. With follow it returns after the header, and the
// session is live until the pipe ends. The name appears in errors.
func OpenPipe(r io.Reader, name string, follow bool) (*Timeline, error) {
	temporary, err := os.CreateTemp("", "sightglass-*.jsonl")
	if err != nil {
		return nil, fmt.Errorf("cannot keep a copy of %s: %w", name, err)
	}
	temporary.Close()
	defer os.Remove(temporary.Name()) // Windows refuses, so Close tries again
	copied, err := trace.Create(temporary.Name())
	if err != nil {
		return nil, err
	}
	r = bom.Reader(r)
	opening, err := session.Read(io.TeeReader(r, copied), name, session.Observer{})
	if err != nil {
		copied.Close()
		return nil, err
	}
	rest := func() error {
		_, err := io.Copy(copied, r)
		return cmp.Or(err, copied.Close())
	}
	if follow {
		go func() { _ = rest() }() // the trace then lacks its ending, and says so
	} else if err := rest(); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	t, err := Open(temporary.Name())
	if err == nil {
		// Another tool's file may be named after its path, and the copy's is no name.
		t.Path, t.Header.Name, t.file.piped = name, opening.Header.Name, true
	}
	return t, err
}
