package convert

import (
	"bytes"
	"io"
	"os"
)

// spoolFrom is the size of a snapshot from which its trace, which can be five times as large, is kept out of memory.
const spoolFrom = 2 << 20

func hold(text []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))
}

// spool returns what write writes. If that is large it lies in a temporary file, unless there is no room for one.
func spool(large bool, write func(io.Writer) error) *io.SectionReader {
	if large {
		if f, err := namelessFile(); err == nil {
			err = write(f)
			if size, unknown := f.Seek(0, io.SeekCurrent); err == nil && unknown == nil {
				return io.NewSectionReader(f, 0, size)
			}
			f.Close()
		}
	}
	var text bytes.Buffer
	_ = write(&text) // memory never refuses
	return hold(text.Bytes())
}

// namelessFile makes a file that is gone once it is closed, however the process ends.
func namelessFile() (*os.File, error) {
	f, err := os.CreateTemp("", "sightglass-snapshot-*")
	if err != nil || os.Remove(f.Name()) == nil {
		return f, err
	}
	// Windows cannot remove a file that is open.
	const deleteOnClose = 0x04000000
	f.Close()
	return os.OpenFile(f.Name(), os.O_RDWR|deleteOnClose, 0)
}

// Close frees the room that the first session takes.
func (c *Converted) Close() {
	if outer, _, _ := c.First.Outer(); outer != nil {
		if f, isFile := outer.(*os.File); isFile {
			f.Close()
		}
	}
}
