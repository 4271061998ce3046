package doctor

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/process/launch"
)

var notOnPath = cause{
	ID: "not-on-path", Title: "The program is not on the client's PATH",
	Symptoms: []string{"spawn npx ENOENT", "spawn uvx ENOENT", "spawn node ENOENT", "Executable not found in $PATH",
		"command not found", "is not recognized as an internal or external command"},
	Cure: "Uses the full path, and puts its folder first on the server's PATH. " +
		"It looks where your terminal does, and in the folders of nvm, fnm, Volta, mise, asdf, pyenv, Homebrew and per-user installers.",
	find: func(x *attempt) *Problem {
		if errors.Is(x.missing, launch.ErrNotOnPath) {
			programs := launch.Union(x.terminal().Locate(x.argv[0]), x.projectPrograms(x.argv[0]))
			if len(programs) == 0 && x.argv[0] == "python" {
				return problem("There is no program named python, only python3.").try(x.setWord("Use python3.", 0, "python3"))
			}
			if len(programs) == 0 {
				return nil
			}
			return x.offPath(programs[0], "").try(x.useProgram(programs)...)
		}
		if name := x.innerCommand(); name != "" && name != launch.Interpreter(x.program) {
			if programs := x.terminal().Locate(name); len(programs) > 0 {
				return x.offPath(programs[0], "The server runs "+name+". ").try(x.useFolder(programs)...)
			}
		}
		theirs, err := x.terminal().Find(x.argv[0])
		findsAnother := x.missing == nil && err == nil && theirs != x.program && !x.system.IsPath(x.argv[0])
		if x.failed() && findsAnother && oldRuntime.find(x) == nil {
			return problem("%s, but %s runs %s.", x.whereabouts(theirs), x.client, x.program).unless(false).try(x.useProgram([]string{theirs})...)
		}
		return nil
	},
}

// projectPrograms finds a program in the environments of the projects that the entry points at.
func (x *attempt) projectPrograms(name string) []string {
	var programs []string
	for _, folder := range x.likelyFolders() {
		// Merely running the doctor in a folder is no leave to run what is in it.
		if slices.Contains(x.Finder.Projects, folder) && !x.pointsAt(folder) {
			continue
		}
		bins := []string{filepath.Join(folder, "node_modules", ".bin")}
		for _, python := range venvPythons(x.system, folder) {
			bins = append(bins, filepath.Dir(python))
		}
		for _, bin := range launch.Union(bins, []string{filepath.Join(folder, ".venv", "bin")}) {
			if program, err := x.system.Find(filepath.Join(bin, name)); err == nil {
				programs = append(programs, program)
			}
		}
	}
	return programs
}

func (x *attempt) pointsAt(folder string) bool {
	return folder == x.server.Project || folder == x.declaredFolder() ||
		slices.ContainsFunc(x.argv, func(word string) bool { return strings.HasPrefix(word, folder) })
}

// innerCommand returns a program that the server itself could not find, or "".
func (x *attempt) innerCommand() string {
	m, _ := x.shown("not-installed")
	name := m.Group("program")
	if name == "Git" { // as uv spells it
		name = "git"
	}
	if _, err := x.system.Find(name); name == "" || err == nil {
		return ""
	}
	return name
}

var notInstalled = cause{
	ID: "not-installed", Title: "The program is not installed",
	Symptoms: []string{"spawn uv ENOENT", "spawn docker ENOENT"},
	Cure:     "Says how to install the program, but does not install it.",
	find: func(x *attempt) *Problem {
		name := x.argv[0]
		if x.missing == nil {
			if name = x.innerCommand(); name == "" || name == launch.Interpreter(x.program) || len(x.terminal().Locate(name)) > 0 {
				return nil
			}
		}
		p := problem("%s is not installed: it is not on your terminal's PATH, or in any folder that installers use. %s", name, x.terminal().Problem)
		if venv := filepath.Dir(filepath.Dir(name)); x.system.IsPath(name) && inVenv(name) {
			return problem("The virtual environment in %s has no working %s.", venv, launch.Name(name)).
				advise("Create that environment again, and install the server in it. An environment breaks when the Python that created it is removed.")
		}
		if target, err := os.Readlink(name); err == nil && x.system.IsPath(name) {
			return problem("%s is a link to %s, which no longer exists.", name, target).advise("%s", howToInstall(launch.Name(name)))
		}
		if x.system.IsPath(name) {
			p = problem("%s does not exist, and no other %s is installed.", name, launch.Name(name))
		}
		if x.missing != nil && x.system.IsPath(name) {
			if p.try(x.relocations(x.wordSlot(0))...); len(p.repairs) > 0 {
				p.Message = name + " does not exist."
			}
			p.try(askFor(x.wordSlot(0)))
		}
		p.Message = strings.TrimSpace(p.Message)
		return p.advise("%s", howToInstall(launch.Name(name)))
	},
}

func howToInstall(name string) string {
	const node = "Install Node.js, which includes npm and npx: https://nodejs.org/download"
	const uv = "Install uv, which includes uvx: https://docs.astral.sh/uv/getting-started/installation"
	const python = "Install Python: https://www.python.org/downloads"
	return cmp.Or(map[string]string{
		"node": node, "npx": node, "npm": node, "uv": uv, "uvx": uv, "python": python, "python3": python,
		"pipx":   "Install pipx: https://pipx.pypa.io",
		"pnpm":   "Install pnpm: https://pnpm.io/installation",
		"bun":    "Install Bun: https://bun.sh",
		"bunx":   "Install Bun, which includes bunx: https://bun.sh",
		"deno":   "Install Deno: https://deno.com",
		"docker": "Install Docker: https://docs.docker.com/get-started/get-docker",
		"podman": "Install Podman: https://podman.io",
		"java":   "Install a Java runtime: https://adoptium.net",
		"dotnet": "Install .NET: https://dotnet.microsoft.com/download",
		"go":     "Install Go: https://go.dev/dl",
	}[name], "Install "+name+", or correct the command in the entry.")
}
