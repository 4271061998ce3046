package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/base/blank"
	"sightglass/internal/process/launch"
)

var missingFile = cause{
	ID: "missing-file", Title: "A file that the entry names does not exist",
	Symptoms: []string{"Cannot find module '/…/dist/index.js'", "No such file or directory", "None of the specified directories are accessible"},
	Cure:     "Looks for a script in the project's other folders and under your home folder, and otherwise asks for the path.",
	find: func(x *attempt) *Problem {
		if splitPath(x) != nil {
			return nil
		}
		for _, s := range x.slots()[1:] {
			absent := (filepath.IsAbs(s.value) || isWindowsPath(s.value)) && !exists(s.value)
			if !absent || blank.Is(s.value) || len(launch.Successors(s.value)) > 0 || x.outcome != nil && !x.failed() {
				continue
			}
			// The path is shown only where the server has printed it, or it is plainly no secret.
			if x.isCode(s) {
				return x.missingCode(s).try(askFor(s))
			} else if x.complainsOf(s.value) {
				return problem("%s, %s, does not exist.", s.label, s.value).advise("Correct the path in the entry, or put the file back.").try(askFor(s))
			}
		}
		m, shown := x.shown("missing-file")
		if root := projectRoot(x.script()); shown && m.Group("package") != "" && exists(filepath.Join(root, "package.json")) {
			return problem("%s", m.Message).advise("Run `npm install` in %s.", root)
		}
		return nil
	},
}

func isWindowsPath(path string) bool {
	return len(path) > 2 && (path[1:3] == `:\` || path[1:3] == ":/")
}

// isCode reports whether a slot is the script or the project that the entry's own command runs.
func (x *attempt) isCode(s slot) bool {
	l := x.launcher()
	if l.kind == "" || l.kind == "docker" || launch.Name(x.argv[0]) == "wsl" || s.index < 0 || s.index > l.target && l.target > 0 {
		return false
	}
	// Node adds an extension to a name that lacks one.
	return s.index == l.target && filepath.Ext(s.value) != "" || s.name == "--directory" || s.name == "--project"
}

func (x *attempt) missingCode(s slot) *Problem {
	p := problem("%s, %s, does not exist.", s.label, s.value).advise("Correct the path in the entry, or put the file back.")
	root := projectRoot(s.value)
	if root == "" || root == x.Finder.UserHome {
		return p.try(x.relocations(s)...)
	}
	built := builtFiles(s.value)
	if len(built) == 0 && exists(filepath.Join(root, "tsconfig.json")) {
		p.advise("Build the project: run `npm install && npm run build` in %s.", root)
	}
	for _, file := range built {
		p.advise("Use %s instead.", file).try(s.write("Use "+file+" instead.", file).asking("Is " + file + " the file that " + x.server.Name + " should run? If you agree, " +
			"it is run."))
	}
	return p
}

// builtFiles returns the JavaScript files that a project's build has made under the name of a script, which need not exist.
func builtFiles(script string) []string {
	root, name := projectRoot(script), strings.TrimSuffix(filepath.Base(script), filepath.Ext(script))
	var files []string
	for _, folder := range []string{"dist", "build", "out", "lib", "dist/src", "build/src", "src", "."} {
		for _, extension := range []string{".js", ".mjs", ".cjs"} {
			if file := filepath.Join(root, folder, name+extension); file != script && exists(file) && exists(filepath.Join(root, "package.json")) {
				files = append(files, file)
			}
		}
	}
	return slices.Clip(files[:min(len(files), maxCandidates)])
}
