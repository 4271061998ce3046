package configfinder

import (
	"errors"
	"path/filepath"

	"sightglass/internal/base/safewrite"
)

var errOtherUser = errors.New("it belongs to another user, who could not use what Sightglass writes for it; run this as that user, without sudo")

// inAnotherUsersHome reports whether this is sudo with another user's HOME. Sightglass's
// files are owner-only, so that user could neither start a wrapped entry nor undo an edit.
func (f *Finder) inAnotherUsersHome(file *File) bool {
	owned := safewrite.AnotherUsers(file.Path) || file.missing
	return safewrite.AnotherUsers(string(f.Home)) || owned && safewrite.AnotherUsers(f.UserHome)
}

// anotherUsersConfig reports whether the file and its folder are another user's, outside this user's home.
func (f *Finder) anotherUsersConfig(file *File) bool {
	tail, err := filepath.Rel(f.UserHome, file.Path)
	return (err != nil || !filepath.IsLocal(tail)) && safewrite.AnotherUsers(file.Path) && safewrite.AnotherUsers(filepath.Dir(file.Path))
}
