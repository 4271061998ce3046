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

// headSize is how much of a file tells whether it may be a snapshot.
const headSize = 64 << 10

const marking = `sightglass["']?\s*:\s*["']?snapshot\b`

var (
	mark = lazy.Regexp(`(?im)^[\s{]*["']?` + marking)
	// A program that sorts a file's keys puts one of these first, and the mark after all the calls.
	sortedStart = lazy.Regexp(`^(?:[\s{]|---|[#%].*\n)*["']?(?:answers|calls|capabilities)["']?\s*:`)
	lateMark    = lazy.Regexp(marking)
)

// Is reports whether a UTF-8 text is meant as a snapshot.
func Is(text []byte) bool {
	head := text[:min(len(text), headSize)]
	return mark.Get().Match(head) || sortedStart.Get().Match(head) && lateMark.Get().Match(text)
}

// MayBe is Is for the first 64 KiB of a text.
func MayBe(head []byte) bool {
	return Is(head) || len(head) >= headSize && sortedStart.Get().Match(head)
}

// IsFile is Is for the file at a path. It reads only the start, unless the keys seem to be sorted.
func IsFile(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	text, _ := io.ReadAll(io.LimitReader(bom.Reader(f), headSize))
	if !Is(text) && MayBe(text) {
		text, _ = Text(path)
	}
	return Is(text)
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
