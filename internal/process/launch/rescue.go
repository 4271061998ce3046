package launch

import (
	"fmt"
	"path/filepath"
	"slices"
)

// A Rescue is what a wrapped entry carries so that its server starts even when
// the client's PATH is too short: the --exec and --path flags.
type Rescue struct {
	Exec string   // the program that the terminal finds; empty if the command is a path
	Path []string // the folders that it needs
}

// Rescue works out what a command needs from the terminal's PATH.
func (t Terminal) Rescue(command string) (Rescue, error) {
	program, err := t.Find(command)
	if err != nil {
		return Rescue{}, err
	}
	var r Rescue
	needed := map[string]bool{}
	if !t.IsPath(command) {
		r.Exec, needed[filepath.Dir(program)] = program, true
	}
	interpreter := Interpreter(program)
	if interpreter != "" && !t.IsPath(interpreter) {
		// An npx named by its path belongs with the node beside it.
		_, err := t.Find(filepath.Join(filepath.Dir(program), interpreter))
		if err == nil && t.IsPath(command) {
			r.Path = append(r.Path, filepath.Dir(program))
		} else if found, err := t.Find(interpreter); err == nil {
			needed[filepath.Dir(found)] = true
		}
	}
	// There is no telling what a shell script will call.
	everything := RunsOthers(program) || RunsOthers(interpreter)
	for _, folder := range t.Path() {
		if folder = filepath.Clean(folder); needed[folder] || everything && !t.systemFolder(folder) && existing(folder) != "" {
			r.Path = Union(r.Path, []string{folder})
		}
	}
	return r, nil
}

// Reaching returns t, with a folder added to its PATH if only an installer's folder has the command.
func (t Terminal) Reaching(command string) Terminal {
	if _, err := t.Find(command); err != nil && !t.IsPath(command) {
		if found := t.Locate(command); len(found) > 0 {
			t.System = t.WithPath(Union([]string{filepath.Dir(found[0])}, t.Path()))
		}
	}
	return t
}

func (s System) systemFolder(folder string) bool {
	return slices.Contains([]string{"/usr/bin", "/bin", "/usr/sbin", "/sbin", "/usr/local/sbin", "/usr/games", "/usr/local/games"}, folder)
}

// A Plan is a program to start, and the system to start it in.
type Plan struct {
	System
	Program string
	Argv    []string
	Note    string // something to tell the user; usually empty
}

// Resolve decides what the proxy starts. A command that is found on the given
// PATH runs as it would have without the proxy, with the rescue's folders
// last; only a command that is not found gets the rescue's program.
func (s System) Resolve(argv []string, r Rescue, terminal func() Terminal) (Plan, error) {
	plan := Plan{System: s, Argv: argv}
	program, err := s.Find(argv[0])
	if err == nil {
		plan.Program = program
		if len(r.Path) > 0 {
			plan.System = s.WithPath(Union(s.Path(), r.Path))
		}
		return plan, nil
	}
	program, gone := s.Find(r.Exec)
	if r.Exec == "" || gone != nil {
		var lost error
		if program, lost = s.WithPath(r.Path).Find(argv[0]); lost != nil {
			program = "" // Find also names a file that cannot be run
		}
	}
	if program == "" && r.Exec != "" {
		if again, lost := terminal().Reaching(argv[0]).Rescue(argv[0]); lost == nil && again.Exec != "" {
			program, r.Path = again.Exec, again.Path
		}
	}
	switch {
	case program == "" && r.Exec != "":
		return plan, fmt.Errorf("%w, and %s is gone", err, r.Exec)
	case program == "":
		return plan, err
	case r.Exec != "" && gone != nil:
		plan.Note = fmt.Sprintf("%s is gone, so %s runs instead; unwrap and wrap this server again to update its entry", r.Exec, program)
	}
	plan.Program, plan.Argv = program, append([]string{program}, argv[1:]...)
	if len(r.Path) > 0 {
		plan.System = s.WithPath(Union(r.Path, s.Path()))
	}
	return plan, nil
}
