package timeline

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"sightglass/internal/formats/trace"
)

// readAhead is how much of the file one read takes in. A search, a page of rows
// and a listing all ask for records that lie side by side.
const readAhead = 32 << 10

// A file is a timeline's own hold on its trace, which lasts if the trace is deleted.
type file struct {
	*os.File
	opened    fs.FileInfo
	finalSize int64 // once the session is over and wholly read
	piped     bool  // it is a copy, and has no path

	window []byte
	from   int64 // where the window starts
}

func openFile(path string) (*file, error) {
	opened, err := trace.Open(path)
	if err != nil {
		return nil, err
	}
	f := &file{File: opened, window: make([]byte, 0, readAhead)}
	if f.opened, err = f.Stat(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// bytes returns a line, valid until the next call, or nil if it cannot be read.
func (f *file) bytes(p trace.Place) []byte {
	end := p.Offset + int64(p.Length)
	if p.Length > readAhead {
		line := make([]byte, p.Length)
		if n, _ := f.File.ReadAt(line, p.Offset); n < len(line) {
			return nil
		}
		return line
	}
	if p.Offset < f.from || end > f.from+int64(len(f.window)) {
		n, _ := f.File.ReadAt(f.window[:readAhead], p.Offset)
		if f.window, f.from = f.window[:n], p.Offset; n < int(p.Length) {
			return nil
		}
	}
	return f.window[p.Offset-f.from : end-f.from]
}

// ReadAt reads through the window.
func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	if len(p) > readAhead {
		return f.File.ReadAt(p, offset)
	}
	if n := copy(p, f.bytes(trace.Place{Offset: offset, Length: int32(len(p))})); n < len(p) {
		return n, io.ErrUnexpectedEOF
	}
	return len(p), nil
}

// replaced reports whether the path leads to another file now, or to more than
// there was when the session seemed over, as it does while a trace is being copied.
func (f *file) replaced() bool {
	now, err := os.Stat(f.Name())
	return err == nil && (!os.SameFile(now, f.opened) || f.finalSize > 0 && now.Size() != f.finalSize)
}

// Deleted reports whether the trace is gone from the disk. It can still be read.
func (t *Timeline) Deleted() bool {
	_, err := os.Stat(t.file.Name())
	return !t.file.piped && errors.Is(err, fs.ErrNotExist)
}

// Notices lists, in sentences, whatever is wrong with the recording or its file.
func (t *Timeline) Notices() []string {
	if t.Deleted() {
		return append(t.Stream.Notices(), "The file has been deleted. What it held is still shown.")
	}
	return t.Stream.Notices()
}

// Close closes the file.
func (t *Timeline) Close() {
	t.Stream.Close()
	if t.file.Close(); t.file.piped {
		os.Remove(t.file.Name())
	}
}
