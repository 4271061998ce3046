package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/analysis/known"
	"sightglass/internal/process/launch"
)

var oldRuntime = cause{
	ID: "old-runtime", Title: "The client runs an older Node, Python or Java than your terminal does",
	Symptoms: []string{"SyntaxError: Unexpected token '&&='", "Unexpected token '??='",
		"ReferenceError: fetch is not defined", "Cannot find module 'node:…'", "SyntaxError: invalid syntax"},
	Cure: "Puts the newer version's folder first on the server's PATH. A full path to npx alone does not help.",
	find: func(x *attempt) *Problem {
		if !x.failed() {
			return nil
		}
		ran := x.runtimeProgram()
		title, newer := runtimeTitle(ran), x.newerRuntimes()
		if len(newer) == 0 {
			return nil
		}
		had, has := x.releaseOf(ran), x.releaseOf(newer[0])
		p := problem("%s runs %s %s, from %s. %s %s is installed too, in %s.", x.client, title, had, filepath.Dir(ran), title, has, filepath.Dir(newer[0]))
		if theirs, _ := x.terminal().Find(filepath.Base(ran)); theirs == newer[0] {
			p = problem("%s runs %s %s, from %s. Your terminal runs %s %s.", x.client, title, had, filepath.Dir(ran), title, has)
		}
		// A mistake in the server fails in the same way on every version.
		m, shown := x.shown("old-runtime")
		return p.unless(shown).shownBy(m.Found, problem("%s", m.Message).advise("%s", m.Fix)).try(x.useRuntime(newer)...)
	},
}

// otherRuntimes returns the other installed copies of the Node, Python or Java that ran the server. The terminal's comes first.
func (x *attempt) otherRuntimes() []string {
	ran := x.runtimeProgram()
	if runtimeTitle(ran) == "" || inVenv(ran) {
		return nil
	}
	programs := x.terminal().Locate(filepath.Base(ran))
	if runtimeTitle(ran) == "Java" {
		for _, homes := range []string{x.terminal().Get("JAVA_HOME"), "/usr/lib/jvm/*", "/Library/Java/JavaVirtualMachines/*/Contents/Home"} {
			found, _ := filepath.Glob(filepath.Join(homes, "bin", filepath.Base(ran)))
			slices.Reverse(found)
			programs = launch.Union(programs, slices.DeleteFunc(found, func(path string) bool { return !filepath.IsAbs(path) }))
		}
	}
	own, _ := filepath.EvalSymlinks(ran)
	return slices.DeleteFunc(programs, func(program string) bool {
		file, _ := filepath.EvalSymlinks(program)
		return file == own
	})
}

func (x *attempt) newerRuntimes() []string {
	others := x.otherRuntimes()
	if len(others) == 0 || x.releaseOf(x.runtimeProgram()) == "" {
		return nil
	}
	return slices.DeleteFunc(others, func(program string) bool {
		return launch.CompareVersions(x.releaseOf(program), x.releaseOf(x.runtimeProgram())) <= 0
	})
}

func (x *attempt) releaseOf(program string) string {
	return release(runtimeTitle(program), x.versionOf(program, !x.quiet))
}

// useRuntime moves the command too if it is the runtime, or came with it.
func (x *attempt) useRuntime(programs []string) []repair {
	var repairs []repair
	for _, program := range programs[:min(len(programs), maxCandidates)] {
		beside, err := x.system.Find(filepath.Join(filepath.Dir(program), filepath.Base(x.program)))
		if err == nil && (x.runtimeProgram() == x.program || x.system.IsPath(x.argv[0])) {
			repairs = append(repairs, x.useProgram([]string{beside})...)
		} else {
			repairs = append(repairs, x.useFolder([]string{program})...)
		}
		// Such a client puts the entry's PATH after its own, where the other version wins.
		if paths := x.durable(program); x.habits.OwnPath == launch.PathAppended && !x.system.Windows() && len(paths) > 0 && x.name() != "env" {
			folder := filepath.Dir(paths[0])
			path := "PATH=" + x.system.JoinPath(launch.Union([]string{folder}, x.setting.basePath))
			repairs = append(repairs, x.rewrite("Start it through env, with "+folder+" first on its PATH.", func(argv []string) []string {
				return slices.Insert(argv, 0, "/usr/bin/env", path)
			}))
		}
	}
	return repairs
}

func newerRuntime(x *attempt, _ known.Match) []repair { return x.useRuntime(x.newerRuntimes()) }
func otherRuntime(x *attempt, _ known.Match) []repair { return x.useRuntime(x.otherRuntimes()) }

// dotnetRoot names the folder of a .NET that was installed for the user, or by Homebrew.
func dotnetRoot(x *attempt, _ known.Match) []repair {
	var repairs []repair
	for _, program := range append(x.terminal().Locate("dotnet"), filepath.Join(x.Finder.UserHome, ".dotnet", "dotnet")) {
		if file, err := filepath.EvalSymlinks(program); err == nil {
			repairs = append(repairs, x.withVariable("DOTNET_ROOT", filepath.Dir(file))...)
		}
	}
	return repairs
}

// release keeps the part of a version that adds syntax: 22 of Node, and 3.12 of Python.
func release(title, version string) string {
	parts := strings.Split(version, ".")
	return strings.Join(parts[:min(len(parts), 1+btoi(title == "Python"))], ".")
}
