package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/base/blank"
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
			named := i > 0 && x.complainsOf(strings.TrimPrefix(cmp.Or(path, word), "./"))
			// Any other argument may name a file that the server is going to make.
			sure := path != "" && (i == 0 || named || launch.IsScript(path)) && !blank.Is(path)
			if path == "" && (named || i == 0 && x.missing != nil && filepath.Ext(word) != "") && !filepath.IsAbs(word) && !strings.ContainsAny(word[:1], "-~$%") {
				path = word
			}
			if path == "" || !sure && !x.failed() && i > 0 || exists(x.system.Abs(path)) || x.outcome != nil && x.outcome.answered {
				continue
			}
			p := problem("%s, %s, is a relative path, and %s starts the server in %s, where there is no such file.", argument(i), path, x.client, x.system.Dir).
				given(launch.FactFolder).unless(sure || named || i == 0)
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
				p.advise("Write the file's full path in the entry.")
			case 1:
				p.try(write(found[0]).asking("Is " + found[0] + " the file that " + x.server.Name + " should run? If you agree, it is run."))
			default:
				p.advise("Write the full path of the one that you mean: %s.", phrase.List(found[:min(len(found), 4)]))
			}
			s := x.wordSlot(i)
			s.value = x.system.Abs(path)
			return p.try(askFor(s))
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
