package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
)

var workingFolder = cause{
	ID: "working-folder", Title: "The server needs its own working folder",
	Symptoms: []string{"ENOENT: no such file or directory, open 'config.json'", "FileNotFoundError",
		"Could not read package.json", "EROFS: read-only file system"},
	Cure: "Gives uv a --directory. Anything else gets a cwd in its entry, or where the client ignores that, is started through the proxy with --cwd.",
	find: func(x *attempt) *Problem {
		if x.habits.HonoursCwd && x.entry.Cwd != "" && !isDir(x.given.Dir) {
			p := problem("The entry asks for the folder %s, which does not exist.", x.given.Dir)
			if folder := x.declaredFolder(); isDir(folder) {
				return p.try(repair{step: `Write ` + folder + ` for "cwd".`, edit: func(e *configfinder.Entry) { e.Cwd = folder }})
			}
			return p.advise(`Correct "cwd" in the entry, or put the folder back.`)
		}
		if !x.failed() || x.entry.Options.Cwd != "" {
			return nil
		}
		if folder := x.declaredFolder(); isDir(folder) && folder != x.system.Dir && !x.habits.HonoursCwd {
			return problem("The entry asks for the folder %s, but %s ignores \"cwd\" and starts the server in %s.", folder, x.client, x.system.Dir).
				given(launch.FactFolder).unless(notFound().MatchString(x.stderr()) || missingModule().MatchString(x.stderr())).try(x.inFolder(folder))
		}
		folders := x.ownFolders()
		for _, folder := range slices.Concat(folders, x.Finder.Projects) {
			for _, file := range fileName().FindAllString(x.stderr(), 200) {
				// Runtimes print the path as they resolved it, from the folder they were started in.
				file = strings.TrimLeft(strings.TrimPrefix(file, x.system.Dir), `/\`)
				if !exists(x.system.Abs(file)) && exists(filepath.Join(folder, file)) && !isDir(filepath.Join(folder, file)) && !x.isScript(filepath.Join(folder, file)) {
					return problem("The server looks for %s in its working folder. That file is in %s, but %s starts the server in %s.", file, folder, x.client, x.system.Dir).
						given(launch.FactFolder).try(x.inFolder(folder))
				}
			}
		}
		if len(folders) == 0 {
			return nil
		}
		p := problem("The server works only in its own folder, and %s starts it in %s.", x.client, x.system.Dir).given(launch.FactFolder).unless(false)
		for _, folder := range folders {
			p.try(x.inFolder(folder))
		}
		return p
	},
}

var fileName = lazy.Regexp(`[\w./\\-]*\.\w+`)

func (x *attempt) isScript(path string) bool {
	return slices.Contains(x.argv, path) || path == x.program
}

// script returns the user's own file that the entry runs, or "".
func (x *attempt) script() string {
	for _, word := range x.argv[1:] {
		if path := x.system.Abs(word); filepath.Ext(word) != "" && exists(path) && !isDir(path) {
			return path
		}
	}
	if x.system.IsPath(x.argv[0]) && !slices.Contains(x.terminal().Path(), filepath.Dir(x.program)) {
		return x.program
	}
	return ""
}

// ownFolders are the script's project, and the folder that it is in.
func (x *attempt) ownFolders() []string {
	script := x.script()
	if script == "" {
		return nil
	}
	folders := launch.Union(nil, []string{projectRoot(script), filepath.Dir(script)})
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" || folder == x.system.Dir })
}

func (x *attempt) inFolder(folder string) repair {
	if x.name() == "uv" && !slices.Contains(x.argv, "--directory") {
		return x.rewrite("Give uv the folder: --directory "+folder+".", func(argv []string) []string { return slices.Insert(argv, 1, "--directory", folder) })
	}
	if x.habits.HonoursCwd {
		return repair{step: `Set "cwd" to ` + folder + ".", edit: func(e *configfinder.Entry) { e.Cwd = folder }}
	}
	return x.viaProxy("Start it in "+folder+", through Sightglass.", func(e *configfinder.Entry) { e.Options.Cwd = folder })
}

var missingFile = cause{
	ID: "missing-file", Title: "A file that the entry names does not exist",
	Symptoms: []string{"Cannot find module '/…/dist/index.js'", "No such file or directory", "None of the specified directories are accessible"},
	Cure:     "Names the file. A project that was never built is the usual reason.",
	find: func(x *attempt) *Problem {
		for i, word := range x.argv {
			if i == 0 || !filepath.IsAbs(word) || exists(word) || !strings.Contains(x.stderr(), word) || len(launch.Successors(word)) > 0 {
				continue
			}
			p := problem("%s, %s, does not exist.", argument(i), word)
			if root := projectRoot(word); exists(filepath.Join(root, "tsconfig.json")) {
				return p.advise("Build the project: run `npm install && npm run build` in %s.", root)
			}
			return p.advise("Correct the path in the entry, or put the file back.")
		}
		if name := x.said(missingPackage); name != "" && exists(filepath.Join(projectRoot(x.script()), "package.json")) {
			return problem("The server needs the package %s, which is not installed.", name).advise("Run `npm install` in %s.", projectRoot(x.script()))
		}
		return nil
	},
}

var missingPackage = lazy.Regexp(`Cannot find (?:module|package) '([@\w][\w@./-]*)'`)
