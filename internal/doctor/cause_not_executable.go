package doctor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"sightglass/internal/debuglog"
	"sightglass/internal/process/launch"
)

var notExecutable = cause{
	ID: "not-executable", Title: "The command is not executable",
	Symptoms: []string{"spawn … EACCES", "Permission denied", "spawn ENOEXEC"},
	Cure:     "Starts a script through its interpreter. For any other file, asks you and then makes it executable.",
	find: func(x *attempt) *Problem {
		if errors.Is(x.missing, launch.ErrFolder) {
			return problem("The command %s is a folder, not a program.", x.argv[0]).advise("Name the program or script in that folder which starts the server.")
		}
		runner := launch.Interpreter(x.program)
		byExtension := map[string]string{".js": "node", ".mjs": "node", ".cjs": "node", ".py": "python3", ".sh": "sh"}[filepath.Ext(x.program)]
		p := problem("%s is not executable.", x.program)
		switch {
		case errors.Is(x.missing, launch.ErrNotExecutable):
		case x.failed() && x.missing == nil && runner == "" && byExtension != "" && byExtension != "sh":
			p = problem("%s has no #! line, so the system does not know to run it with %s.", x.program, byExtension)
		default:
			return nil
		}
		if runner == "" {
			runner = byExtension
		}
		if runner != "" {
			p.try(x.runWith(runner))
		}
		if x.missing == nil || x.system.Windows() {
			return p.advise("Name the program that runs this file in \"command\", and the file in \"args\".")
		}
		return p.try(repair{step: "Make it executable: chmod +x " + x.program, question: "Make " + x.program + " executable?", act: makeExecutable(x.program)})
	},
}

// runWith returns a repair that gives the entry's script to an interpreter.
func (x *attempt) runWith(runner string) repair {
	return x.rewrite("Start it with "+runner+".", func(argv []string) []string {
		if !x.system.IsPath(argv[0]) {
			argv[0] = x.program
		}
		return slices.Insert(argv, 0, runner)
	})
}

func makeExecutable(path string) func(context.Context) (func(bool), error) {
	return func(context.Context) (func(bool), error) {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		mode := info.Mode().Perm()
		return func(keep bool) {
			if !keep {
				debuglog.Failure("putting a mode back", os.Chmod(path, mode))
			}
		}, os.Chmod(path, mode|mode&0o444>>2) // for whoever may read it
	}
}
