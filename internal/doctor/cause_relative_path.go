package doctor

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/base/phrase"
	"sightglass/internal/process/launch"
)

var relativePath = cause{
	ID: "relative-path", Title: "A script or argument is a relative path",
	Symptoms: []string{"Cannot find module '/build/index.js'", "can't open file '//server.py'", "spawn ./server ENOENT"},
	Cure: "Writes the full path. It looks in the entry's cwd, the projects, " +
		"the current folder and beside the config, and then asks about what it finds under your home folder.",
	find: func(x *attempt) *Problem {
		for i, word := range x.argv {
			path := launch.RelativePath(x.argv, i)
			named := i > 0 && word != "" && strings.Contains(x.stderr(), word) && notFound().MatchString(x.stderr())
			sure := path != "" && (x.outcome == nil || x.failed())
			if path == "" && (named || i == 0 && x.missing != nil && filepath.Ext(word) != "") && !filepath.IsAbs(word) && !strings.ContainsAny(word[:1], "-~$%") {
				path = word
			}
			if path == "" || !sure && !named && i > 0 || exists(x.system.Abs(path)) || x.outcome != nil && x.outcome.answered {
				continue
			}
			p := problem("%s, %s, is a relative path, and %s starts the server in %s, where there is no such file.", argument(i), path, x.client, x.system.Dir).
				given(launch.FactFolder)
			write := func(full string) repair {
				return x.setWord("Write the full path, "+full+".", i, strings.TrimSuffix(word, path)+full)
			}
			for _, folder := range x.likelyFolders() {
				if exists(filepath.Join(folder, path)) {
					p.try(write(filepath.Join(folder, path)))
				}
			}
			if len(p.repairs) > 0 {
				return p
			}
			if !sure {
				continue
			}
			switch found := x.searchHome(path); len(found) {
			case 0:
				return p.advise("Write the file's full path.")
			case 1:
				return p.try(write(found[0]).asking("Is " + found[0] + " the file that " + x.server.Name + " means? It will be run."))
			default:
				return p.advise("Write the full path of the one that you mean: %s.", phrase.List(found[:min(len(found), 4)]))
			}
		}
		return nil
	},
}

// likelyFolders are those that the entry, or the user, has pointed at.
func (x *attempt) likelyFolders() []string {
	folders := []string{x.declaredFolder(), x.server.Project}
	for _, word := range slices.Concat(x.argv, x.system.SplitPath(x.system.Get("PYTHONPATH"))) {
		if filepath.IsAbs(word) && strings.HasPrefix(word, x.Finder.UserHome) || word != x.argv[0] && filepath.IsAbs(word) {
			folders = append(folders, word, filepath.Dir(word), projectRoot(word))
		}
	}
	folders = slices.Concat(folders, x.Finder.Projects, []string{filepath.Dir(x.server.File.Path), x.Finder.UserHome})
	return slices.DeleteFunc(launch.Union(nil, folders), func(folder string) bool { return !isDir(folder) })
}

// declaredFolder is the entry's cwd, whether or not the client honours it.
func (x *attempt) declaredFolder() string {
	if x.entry.Cwd == "" {
		return ""
	}
	base := launch.System{OS: x.system.OS, Dir: cmp.Or(x.server.Project, x.Finder.UserHome)}
	return base.Abs(untilde(x.expand(x.entry.Cwd), x.Finder.UserHome))
}

// projectRoot returns the nearest folder at or above path that holds a project, or "".
func projectRoot(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		for _, mark := range []string{"package.json", "pyproject.toml", "requirements.txt", ".venv", "go.mod", "Cargo.toml", ".git"} {
			if exists(filepath.Join(path, mark)) {
				return path
			}
		}
	}
	return ""
}

// searchHome returns the files under the home folder whose path ends in the given one.
func (x *attempt) searchHome(relative string) []string {
	const deepest, mostFolders = 4, 20_000
	if x.quiet { // on macOS, looking into Documents makes the system ask the user
		return nil
	}
	var found []string
	seen := 0
	_ = filepath.WalkDir(x.Finder.UserHome, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // a folder that cannot be read is only not searched
		}
		skipped := strings.HasPrefix(entry.Name(), ".") || slices.Contains([]string{"node_modules",
			"Library", "AppData", "venv", "site-packages", "pkg"}, entry.Name())
		if seen++; seen > mostFolders {
			return fs.SkipAll
		}
		if skipped && path != x.Finder.UserHome || strings.Count(path[len(x.Finder.UserHome):], string(filepath.Separator)) > deepest {
			return fs.SkipDir
		}
		if candidate := filepath.Join(path, relative); exists(candidate) {
			found = launch.Union(found, []string{candidate})
		}
		return nil
	})
	return found
}
