package doctor

import (
	"errors"
	"path/filepath"
	"slices"

	"sightglass/internal/process/launch"
)

var stalePath = cause{
	ID: "stale-path", Title: "An upgrade removed the path that the entry names",
	Symptoms: []string{"spawn /…/v18.17.0/bin/node ENOENT", "spawn /opt/homebrew/Cellar/… ENOENT"},
	Cure:     "Uses a link or shim that the installer keeps up to date. Where there is none, as with nvm, the proxy finds the program again after each upgrade.",
	find: func(x *attempt) *Problem {
		if command := x.argv[0]; errors.Is(x.missing, launch.ErrMissing) && filepath.IsAbs(command) {
			return staleCommand(x, command)
		}
		for i, word := range x.argv {
			successors := launch.Successors(word)
			if !x.failed() || !filepath.IsAbs(word) || exists(word) || len(successors) == 0 {
				continue
			}
			p := problem("%s, %s, no longer exists. An upgrade moved it to %s.", argument(i), word, successors[0])
			if lasting := x.terminal().Lasting(successors[0]); lasting != "" {
				return p.try(x.setWord("Use "+lasting+", which keeps working after an upgrade.", i, lasting))
			}
			return p.advise("Start the package by its name, as with npx or uvx. The new path would work only until the next upgrade.")
		}
		return nil
	},
}

func staleCommand(x *attempt, command string) *Problem {
	installer := launch.InstallerOf(command).Name
	programs := x.terminal().Locate(filepath.Base(command))
	programs = launch.Union(programs, launch.Successors(command))
	// Whoever installed the old one most likely has the new one.
	kin := func(path string) int {
		return btoi(!slices.Contains(launch.Successors(command), path) && (installer == "" || launch.InstallerOf(path).Name != installer))
	}
	slices.SortStableFunc(programs, func(a, b string) int { return kin(a) - kin(b) })
	if len(programs) == 0 || inVenv(command) { // no other program has that environment's packages
		return nil
	}
	p := problem("%s does not exist. %s.", command, x.whereabouts(programs[0]))
	if x.upgraded() {
		p = problem("%s no longer exists: an upgrade removed that version. %s.", command, x.whereabouts(programs[0]))
	}
	return p.try(x.useProgram(programs)...)
}
