package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
)

type serverJSON struct {
	ID        string             `json:"id"`
	Client    string             `json:"client"`
	Name      string             `json:"name"`
	Transport string             `json:"transport"`
	Config    string             `json:"config"`
	Wrapped   bool               `json:"wrapped"`
	Scope     configfinder.Scope `json:"scope"`
	Project   string             `json:"project,omitempty"`
	Disabled  bool               `json:"disabled"`
	Target    string             `json:"target"`
	Fault     string             `json:"fault,omitempty"`
	ReadOnly  bool               `json:"readOnly"`
	// Caution says what is wrong with a wrapped entry, or why another is left alone.
	Caution string `json:"caution,omitempty"`
	// Mock is the recording that answers in the server's place.
	Mock string `json:"mock,omitempty"`
	// ShadowedBy is the entry of the same name that the client uses instead.
	ShadowedBy *winnerJSON `json:"shadowedBy,omitempty"`
	// Clients has the id of each client that reads the file, starting with the one that owns it.
	Clients []string `json:"clients"`
}

type winnerJSON struct {
	Config  string             `json:"config"`
	Scope   configfinder.Scope `json:"scope"`
	Project string             `json:"project,omitempty"` // the only project in which it wins
}

func describeServer(c *actions.Configs, s *configfinder.Server) serverJSON {
	j := serverJSON{
		s.ID(), s.File.Client.ID, s.Name, s.Transport, s.File.Path, s.Wrapped, s.Scope, s.Project,
		s.Disabled, s.Target(), s.Fault, s.ReadOnly, c.Caution(s), s.MockedBy(), nil, nil,
	}
	for _, client := range s.File.Readers() {
		j.Clients = append(j.Clients, client.ID)
	}
	if by := s.ShadowedBy; by != nil {
		j.ShadowedBy = &winnerJSON{by.File.Path, by.Scope, by.Project}
	}
	return j
}

func serversCommand(in *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "servers",
		Short:   "List, add, edit, disable and remove the servers in your clients' configs",
		Example: "  sightglass servers --client cursor",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			c, err := in.readConfigs()
			if err != nil {
				return err
			}
			for _, f := range c.Files {
				for _, warning := range f.Warnings() {
					in.warn("%s: %s", f.Path, warning)
				}
			}
			if c.ParkedErr != nil {
				in.warn("%v", c.ParkedErr)
			}
			defer in.warnOfLosses(c)
			if !in.json {
				in.printServers(c)
				return nil
			}
			list := []serverJSON{}
			for _, s := range slices.Concat(c.Servers, c.Parked) {
				list = append(list, describeServer(c, s))
			}
			return in.out.json(list)
		},
	}
	cmd.AddCommand(addServerCommand(in), editServerCommand(in), disableCommand(in), enableCommand(in), removeCommand(in))
	in.bindSelection(cmd.Flags())
	return in.reports(cmd)
}

func (in *invocation) printServers(c *actions.Configs) {
	if len(c.Servers)+len(c.Parked) == 0 {
		in.note("No servers were found. To read another file, give --config FILE.")
		for _, path := range c.Searched {
			in.log.line(paint(dim, "  looked for "+path))
		}
	}
	first, logged := true, c.RecentLoggedFailures()
	changed := c.ChangedEntries()
	for _, f := range c.WithParked(c.Files) {
		var rows [][]span
		for _, s := range slices.Concat(c.Where(func(s *configfinder.Server) bool { return s.File == f }), c.ParkedFrom(f)) {
			state, about := paint(dim, "not recorded"), s.Target()
			switch {
			case s.Fault != "":
				state, about = paint(red, "invalid"), s.Fault
			case s.ReadOnly:
				state.text = "extension, read-only"
			case c.ProxyIsMissing(s):
				state = paint(red, "broken")
			case s.MockedBy() != "":
				state = paint(yellow, "mocked")
			case c.NeedsID(s):
				state = paint(yellow, "recorded, but its sessions are mixed with another entry's: wrap it again")
			case s.Wrapped:
				state = paint(green, "recorded")
			case s.Transport != configfinder.Stdio:
				state.text = "remote"
			}
			if standing := s.Standing(); standing != "" {
				state.text += ", " + standing
			}
			scope := string(s.Scope)
			if s.Scope == configfinder.ScopeLocal {
				scope += " " + s.Project
			}
			rows = append(rows, []span{plain("  " + s.Name), paint(dim, scope), state, plain(about)})
			if failure, failed := actions.Failed(logged, s); failed {
				rows = append(rows, []span{plain(""), plain(""), plain(""), paint(red, "It "+failure.When()+". `sightglass failures` says why.")})
			}
			if changed[s.Key()] {
				rows = append(rows, []span{plain(""), plain(""), plain(""), paint(yellow, "Its tool definitions have changed. `sightglass failures` shows how.")})
			}
			if caution := c.Caution(s); caution != "" {
				rows = append(rows, []span{plain(""), plain(""), plain(""), paint(yellow, caution)})
			}
		}
		if len(rows) == 0 {
			continue
		}
		if !first {
			in.out.line()
		}
		first = false
		in.out.line(paint(bold, f.ReaderNames()), paint(dim, "  "+f.Path))
		in.out.table(nil, rows)
	}
}
