package doctor

import (
	"path/filepath"
	"strings"

	"sightglass/internal/process/launch"
)

var interpreter = cause{
	ID: "interpreter", Title: "The program is found, but its #! interpreter is not",
	Symptoms: []string{"env: node: No such file or directory", "/usr/bin/env: 'python3': No such file or directory", "bad interpreter", `env: node\r`},
	Cure:     "Follows the #! line, and adds the interpreter's folder to the server's PATH.",
	blocks:   true,
	find: func(x *attempt) *Problem {
		line := launch.Interpreter(x.program)
		if _, err := x.system.Find(line); line == "" || err == nil {
			return nil
		}
		needed, crlf := strings.CutSuffix(line, "\r")
		if crlf {
			return problem("%s has Windows line endings, so its #! line names no program.", x.program).try(x.runWith(needed)).
				advise("Start it with %s, or save it with LF line endings.", needed)
		}
		name := filepath.Base(needed)
		programs := x.terminal().Locate(name)
		// An npx belongs with the node beside it, and a moved venv's scripts with its python.
		if beside, err := x.system.Find(filepath.Join(filepath.Dir(x.program), name)); err == nil {
			programs = launch.Union([]string{beside}, programs)
		}
		switch {
		case len(programs) == 0 && name == "python":
			return problem("%s needs python, and there is only python3.", x.name()).try(x.runWith("python3"))
		case len(programs) == 0:
			return problem("%s was found, but it needs %s, which is not installed.", x.name(), needed).advise("%s", howToInstall(name))
		case x.system.IsPath(needed):
			p := problem("%s was found, but its #! line names %s, which no longer exists.", x.name(), needed)
			for _, path := range x.durable(programs[0]) {
				p.try(x.runWith(path))
			}
			return p.try(x.runWith(name))
		}
		return problem("%s was found, but it needs %s, which is not on %s's PATH. %s.", x.name(), name, x.client, x.whereabouts(programs[0])).
			try(x.useFolder(programs)...)
	},
}
