package safewrite

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// overwrite changes a file that has several names, which a rename would part. It is the one
// write that is not atomic, so a failure, such as a full disk, puts the old bytes back.
func overwrite(path string, before, after []byte) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if now, err := io.ReadAll(file); err != nil || !bytes.Equal(now, before) {
		return ErrChanged
	}
	put := func(data []byte) error {
		if _, err := file.WriteAt(data, 0); err != nil {
			return err
		}
		return errors.Join(file.Truncate(int64(len(data))), file.Sync())
	}
	if err := put(after); err != nil {
		return errors.Join(err, put(before))
	}
	return nil
}
