package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
)

// MaxSize is the largest snapshot that is read.
const MaxSize = 256 << 20

// ErrNotSnapshot means that a file lacks the line that marks a snapshot.
var ErrNotSnapshot = errors.New("it is not a snapshot, which starts with `sightglass: snapshot`")

var mark = lazy.Regexp(`(?im)^[\s{]*["']?sightglass["']?\s*:\s*["']?snapshot\b`)

// Is reports whether a UTF-8 text is meant as a snapshot. It looks only at the start.
func Is(text []byte) bool { return mark.Get().Match(text[:min(len(text), 64<<10)]) }

// IsFile reports whether the file at a path is meant as a snapshot. It reads only the start.
func IsFile(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(bom.Reader(f), 64<<10))
	return Is(head)
}

// Text returns a file as UTF-8.
func Text(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	text, err := ReadAll(bom.Reader(f), info.Size())
	if errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("%s is over %s, the limit for a snapshot", path, phrase.Size(MaxSize))
	}
	return text, err
}

// ErrTooLarge means that a text is over MaxSize.
var ErrTooLarge = errors.New("it is too large")

// ReadAll reads up to MaxSize. Given a file's size, it takes no more room than that, and refuses before it reads.
func ReadAll(r io.Reader, size int64) (text []byte, err error) {
	if size > MaxSize {
		return nil, ErrTooLarge
	}
	if r = io.LimitReader(r, MaxSize+1); size == 0 {
		text, err = io.ReadAll(r)
	} else {
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = buffer.ReadFrom(r)
		text = buffer.Bytes()
	}
	if len(text) > MaxSize {
		return nil, ErrTooLarge
	}
	return text, err
}

// Read reads the snapshot at a path.
func Read(path string) (*File, error) {
	text, err := Text(path)
	if err != nil {
		return nil, err
	}
	f, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return f, nil
}
