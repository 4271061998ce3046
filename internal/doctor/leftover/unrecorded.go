package leftover

import (
	"slices"
	"strings"

	"sightglass/internal/process/launch"
	"sightglass/internal/process/proctree"
	"sightglass/internal/redact"
)

// A Command is how a config starts a server that is not recorded.
type Command struct {
	Server, Client string
	Argv           []string // a redacted word matches any
}

// unrecorded returns the orphans whose command line is one of the commands.
// The user may have started one on purpose, so none is certain.
func (s *search) unrecorded(commands []Command) []Leftover {
	var found []Leftover
	for _, p := range s.table {
		// A desktop's systemd adopts its user's orphans.
		if len(commands) == 0 || p.Parent != 1 && s.byPID[p.Parent].Name != "systemd" {
			continue
		}
		args := s.args(p.PID)
		if i := slices.IndexFunc(commands, func(c Command) bool { return c.matches(args) }); i >= 0 {
			found = append(found, Leftover{Server: commands[i].Server, Client: commands[i].Client, processes: []proctree.Process{p}})
		}
	}
	return found
}

// matches allows for the interpreter that a #! line puts before a script.
func (c Command) matches(args []string) bool {
	at := len(args) - len(c.Argv)
	return len(c.Argv) > 0 && (at == 0 || at == 1) && sameProgram(c.Argv[0], args[at]) &&
		slices.EqualFunc(c.Argv[1:], args[at+1:], func(want, got string) bool { return want == got || want == redact.Marker })
}

// sameProgram allows for macOS's Python, which starts itself again from inside an app bundle.
func sameProgram(command, running string) bool {
	return launch.Name(command) == launch.Name(running) ||
		strings.HasPrefix(launch.Name(command), "python") && strings.HasSuffix(running, "/Python.app/Contents/MacOS/Python")
}
