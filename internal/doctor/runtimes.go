package doctor

import (
	"io"
	"path/filepath"
	"slices"
	"time"

	"sightglass/internal/base/lazy"
	"sightglass/internal/base/wait"
	"sightglass/internal/process/launch"
	"sightglass/internal/process/proctree"
)

var (
	nodeName   = lazy.Regexp(`^node(js)?$`)
	pythonName = lazy.Regexp(`^(python[\d.]*w?|py)$`)
	version    = lazy.Regexp(`\d+\.\d+(\.\d+)?`)
)

// runtimeTitle returns "Node", "Python" or "Java", or "" for any other program.
func runtimeTitle(program string) string {
	switch name := launch.Name(program); {
	case nodeName.Get().MatchString(name):
		return "Node"
	case pythonName.Get().MatchString(name):
		return "Python"
	case name == "java":
		return "Java"
	}
	return ""
}

// runtimeOf returns the interpreter that a program runs on in a system, or "".
func runtimeOf(program string, in launch.System) string {
	name := launch.Interpreter(program)
	switch {
	case runtimeTitle(program) != "":
		return program
	case slices.Contains([]string{"npx", "npm", "pnpm", "yarn"}, launch.Name(program)) && runtimeTitle(name) == "":
		name = "node" // behind a shim or a batch file
	case name == "":
		return ""
	}
	found, err := in.Find(name)
	if err != nil {
		return ""
	}
	return found
}

func (x *attempt) runtimeProgram() string { return runtimeOf(x.program, x.system) }

// versionOf returns the version of a runtime, or "". Unless mayRun is
// set, it goes only by the names of folders and links.
func (d *Doctor) versionOf(program string, mayRun bool) string {
	if known, ok := d.versions.Load(program); ok {
		return known.(string)
	}
	if !mayRun {
		real, _ := filepath.EvalSymlinks(program)
		_, folder, _, _ := launch.CutVersion(real)
		return version.Get().FindString(folder + " " + filepath.Base(real))
	}
	tree, pipes, err := proctree.StartPiped(proctree.Command{Program: program, Argv: []string{program,
		"--version"}, Env: d.Finder.Terminal().Env, NoTerminal: true})
	if err != nil {
		return ""
	}
	defer pipes.Close()
	pipes.Stdin.Close()
	wait.For(tree.Done(), 3*time.Second)
	tree.Kill()
	// Python 2 prints it on stderr.
	out, _ := io.ReadAll(io.LimitReader(io.MultiReader(pipes.Stdout, pipes.Stderr), 200))
	found := version.Get().FindString(string(out))
	d.versions.Store(program, found)
	return found
}
