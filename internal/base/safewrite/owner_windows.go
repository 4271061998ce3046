package safewrite

import (
	"io/fs"
	"os"
)

// copyOwner leaves the new file with the access list that its folder gives it.
func copyOwner(*os.File, fs.FileInfo) error { return nil }
