package doctor

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/blank"
	"sightglass/internal/process/launch"
)

// This file looks under the home folder for a file that is not where the entry says.

// homeFolders returns the folders in which people keep projects.
func (x *attempt) homeFolders() []string {
	const deepest, most = 5, 20000
	if x.quiet { // on macOS, looking into Documents makes the system ask the user
		return nil
	}
	var folders []string
	_ = filepath.WalkDir(x.Finder.UserHome, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // a folder that cannot be read is only not searched
		}
		skipped := strings.HasPrefix(entry.Name(), ".") ||
			slices.Contains([]string{"node_modules", "Library", "AppData", "venv", "site-packages", "pkg"}, entry.Name())
		if len(folders) == most {
			return fs.SkipAll
		}
		if skipped && path != x.Finder.UserHome || strings.Count(path[len(x.Finder.UserHome):], string(filepath.Separator)) > deepest {
			return fs.SkipDir
		}
		folders = append(folders, path)
		return nil
	})
	return folders
}

// searchHome returns the files under the home folder whose path ends in the given one.
func (x *attempt) searchHome(relative string) []string {
	var found []string
	for _, folder := range x.homeFolders() {
		if candidate := filepath.Join(folder, relative); exists(candidate) {
			found = launch.Union(found, []string{candidate})
		}
	}
	return found
}

// innerFolders are found in any project, so their names say nothing of which one is meant.
var innerFolders = []string{"dist", "build", "out", "lib", "src", "bin", "target", ".venv", "venv", "scripts"}

// clones returns what a path may mean, going by the name of its project's folder, or else by the server's name.
func (x *attempt) clones(path string) []string {
	parts := strings.FieldsFunc(path, func(c rune) bool { return c == '/' || c == '\\' })
	folders := x.homeFolders()
	within := func(tail []string, named func(base string) bool) (found []string) {
		for _, folder := range folders {
			if named(strings.ToLower(filepath.Base(folder))) {
				if candidate := filepath.Join(append([]string{folder}, tail...)...); exists(candidate) {
					found = append(found, candidate)
				}
			}
		}
		return found
	}
	tail := len(parts)
	for i, part := range parts {
		if part = strings.ToLower(part); slices.Contains(innerFolders, part) || i == len(parts)-1 && filepath.Ext(part) != "" {
			tail = min(tail, i)
			continue
		}
		// A download from GitHub has its branch in the folder's name.
		isIt := func(base string) bool { return base == part || base == part+"-main" || base == part+"-master" }
		if found := within(parts[i+1:], isIt); len(found) > 0 && !blank.Is(part) {
			return found
		}
	}
	if tail == len(parts) {
		return nil
	}
	return within(parts[tail:], func(base string) bool { return strings.Contains(base, strings.ToLower(x.server.Name)) })
}

// relocations returns a repair that points a slot at the one place which its path can mean.
func (x *attempt) relocations(s slot) []repair {
	found := x.clones(s.value)
	if len(found) != 1 {
		return nil
	}
	question := "Is " + found[0] + " the right path for " + x.server.Name + "? If you agree, the server is started with it."
	return []repair{s.write("Use "+found[0]+" instead.", found[0]).asking(question)}
}

func (s slot) write(step, value string) repair {
	return repair{step: step, edit: func(e *configfinder.Entry) { s.set(e, value) }}
}
