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
	Cure: "Gives uv a --directory. Any other server gets a cwd in its entry. If the client ignores cwd, the server is started through the proxy with --cwd.",
	find: func(x *attempt) *Problem {
		if x.habits.HonoursCwd && x.entry.Cwd != "" && !isDir(x.given.Dir) {
			p := problem("The entry asks for the folder %s, which does not exist.", x.given.Dir)
			if folder := x.declaredFolder(); isDir(folder) {
				return p.try(repair{step: `Write ` + folder + ` for "cwd".`, edit: func(e *configfinder.Entry) { e.Cwd = folder }})
			}
			folder := slot{id: "folder", label: "The working folder", name: "cwd", index: -1, value: x.Finder.UserHome}
			folder.set = func(e *configfinder.Entry, path string) { e.Cwd = path }
			return p.advise(`Correct "cwd" in the entry, or put the folder back.`).try(askFor(folder))
		}
		if !x.failed() || x.entry.Options.Cwd != "" {
			return nil
		}
		if folder := x.declaredFolder(); isDir(folder) && folder != x.system.Dir && !x.habits.HonoursCwd {
			return problem("The entry asks for the folder %s, but %s ignores \"cwd\" and starts the server in %s.", folder, x.client, x.system.Dir).
				given(launch.FactFolder).unless(x.missedIn(folder) != "").try(x.inFolder(folder))
		}
		folders := x.ownFolders()
		for _, folder := range slices.Concat(folders, x.Finder.Projects) {
			if file := x.missedIn(folder); file != "" {
				return problem("The server looks for %s in its working folder. That file is in %s, but %s starts the server in %s.", file, folder, x.client, x.system.Dir).
					given(launch.FactFolder).try(x.inFolder(folder))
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

// missedIn returns a file of the folder's that the server looked for in its working folder, or "".
func (x *attempt) missedIn(folder string) string {
	for _, written := range fileName.Get().FindAllString(x.stderr(), 200) {
		// Runtimes print the path as they resolved it, from the folder they were started in.
		file := strings.TrimLeft(strings.TrimPrefix(written, x.system.Dir), `/\`)
		if there := filepath.Join(folder, file); !exists(x.system.Abs(file)) && exists(there) && !isDir(there) && !x.isScript(there) && x.complainsOf(written) {
			return file
		}
	}
	return ""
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
