// Package frontend holds the built interface. It is not a public interface.
package frontend

import (
	"embed"
	"io/fs"
)

// The folder has only a placeholder until the front end is built, so that the
// Go code compiles in a clean checkout.
//
//go:embed all:dist
var dist embed.FS

// Files returns the page and its assets.
func Files() fs.FS {
	files, _ := fs.Sub(dist, "dist") // the name is valid
	return files
}
