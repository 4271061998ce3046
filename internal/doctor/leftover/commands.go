package leftover

import (
	"sightglass/configfinder"
	"sightglass/internal/process/launch"
)

// Commands returns those of the servers that are local and not recorded.
func Commands(system launch.System, servers []*configfinder.Server) []Command {
	var commands []Command
	for _, s := range servers {
		if s.Wrapped || s.Transport != configfinder.Stdio {
			continue
		}
		if argv, err := system.Words(s.Target()); err == nil {
			commands = append(commands, Command{Server: s.Name, Client: s.File.Client.ID, Argv: argv})
		}
	}
	return commands
}
