package doctor

import (
	"path/filepath"
	"slices"

	"sightglass/configfinder"
	"sightglass/internal/process/launch"
)

// This file has what the causes that concern a program have in common.

// maxCandidates is how many installed copies of a program are tried.
const maxCandidates = 3

func (x *attempt) variables(e *configfinder.Entry) launch.System {
	return launch.System{OS: x.system.OS, Env: e.Env}
}

// whereabouts says where the user has a program, as the start of a sentence.
func (x *attempt) whereabouts(program string) string {
	name, place := launch.Name(program), filepath.Dir(program)
	if installer := launch.InstallerOf(program).Name; installer != "" {
		place = installer + "'s folder, " + place
	}
	if slices.Contains(x.terminal().Path(), filepath.Dir(program)) {
		return "Your terminal finds " + name + " in " + place
	}
	return name + " is installed in " + place
}

// durable returns the paths to a program that may be written into a config,
// best first. A folder named for a version will do only if upgrades leave it,
// and if none has already broken this entry.
func (x *attempt) durable(program string) []string {
	lasting := x.terminal().Lasting(program)
	paths := launch.Union(nil, []string{lasting, program})
	if launch.InstallerOf(program).RemovesOld || x.upgraded() {
		paths = []string{lasting}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// upgraded reports whether the entry names a version's folder that is gone.
func (x *attempt) upgraded() bool {
	paths := []string{x.argv[0]}
	for _, folder := range x.system.SplitPath(x.expand(x.variables(&x.entry).Get("PATH"))) {
		paths = append(paths, filepath.Join(folder, "program"))
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		above, version, _, found := launch.CutVersion(path)
		return found && filepath.IsAbs(path) && !exists(filepath.Join(above, version))
	})
}

// onPath says where leadPath puts a folder.
func (x *attempt) onPath() string {
	switch x.habits.OwnPath {
	case launch.PathIgnored:
		return "on this server's PATH, through Sightglass"
	case launch.PathAppended:
		return "on this server's PATH"
	default:
		return "first on this server's PATH"
	}
}

// leadPath puts folders on the server's own PATH, first if the client allows it.
func (x *attempt) leadPath(folders ...string) func(*configfinder.Entry) {
	if x.habits.OwnPath == launch.PathIgnored {
		return x.viaProxy("", func(e *configfinder.Entry) {
			e.Options.Path = x.system.JoinPath(launch.Union(folders, x.system.SplitPath(e.Options.Path)))
		}).edit
	}
	return func(e *configfinder.Entry) {
		rest := x.setting.basePath
		if own, set := x.variables(e).Lookup("PATH"); set {
			rest = x.system.SplitPath(own)
		} else if x.habits.OwnPath == launch.PathAppended {
			rest = nil
		} else if inherited := x.reference("PATH"); inherited != "" {
			rest = []string{inherited}
		}
		x.setVariable("PATH", x.system.JoinPath(launch.Union(folders, rest)))(e)
	}
}

// useProgram returns repairs that make the entry run one of the programs.
func (x *attempt) useProgram(programs []string) []repair {
	var repairs []repair
	for _, program := range programs[:min(len(programs), maxCandidates)] {
		paths := x.durable(program)
		for _, path := range paths {
			// Shims and launchers call their neighbours by name, so the folder goes on PATH too.
			step := "Use " + path + ", and put its folder " + x.onPath() + "."
			r := x.setWord(step, 0, path).and(x.leadPath(filepath.Dir(path)))
			if x.system.Windows() || x.habits.FromTerminal && launch.Interpreter(path) == "" {
				r = x.setWord("Use "+path+".", 0, path)
			}
			repairs = append(repairs, r)
		}
		if !slices.Contains(paths, program) {
			step := "Start " + launch.Name(program) + " through Sightglass, which finds it again after each upgrade. Its folder has a version number in its name."
			repairs = append(repairs, x.setWord(step, 0, filepath.Base(program)).and(x.rescuing(program, true)))
		}
	}
	return repairs
}

// useFolder returns repairs that let the server find one of the programs by its name.
func (x *attempt) useFolder(programs []string) []repair {
	var repairs []repair
	for _, program := range programs[:min(len(programs), maxCandidates)] {
		paths := x.durable(program)
		for _, path := range paths {
			repairs = append(repairs, repair{step: "Put " + filepath.Dir(path) + " " + x.onPath() + ".", edit: x.leadPath(filepath.Dir(path))})
		}
		if !slices.Contains(paths, program) {
			repairs = append(repairs, repair{step: "Start it through Sightglass, with " + filepath.Dir(program) + " on its PATH.", edit: x.rescuing(program, false)})
		}
	}
	return repairs
}

// rescuing wraps the entry, which gives it --exec and --path, or brings those up to date.
func (x *attempt) rescuing(program string, isCommand bool) func(*configfinder.Entry) {
	return x.viaProxy("", func(e *configfinder.Entry) {
		e.Options.Path = x.system.JoinPath(launch.Union([]string{filepath.Dir(program)}, x.system.SplitPath(e.Options.Path)))
		if isCommand {
			e.Options.Exec = program
		}
	}).edit
}
