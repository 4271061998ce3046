package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sightglass/configfinder"
	"sightglass/internal/base/phrase"
	"sightglass/internal/sessions/workspace"
)

// A selection is the flags that say which configs a command works on.
type selection struct{ client, config, project string }

func (s *selection) bind(flags *pflag.FlagSet) {
	flags.StringVar(&s.client, "client", "", "only this client, by `id`: "+strings.Join(configfinder.ClientIDs(), ", "))
	flags.StringVar(&s.config, "config", "", "only this config `file`")
	flags.StringVar(&s.project, "project", "", "also look in this project `folder` (default: the current one)")
}

// configs are the files that a selection found.
type configs struct {
	*configfinder.Finder
	workspace *workspace.Workspace
	files     []*configfinder.File
	servers   []*configfinder.Server
	searched  []string
}

func (in *invocation) findConfigs(s selection) (*configs, error) {
	client := configfinder.ClientByID(strings.ToLower(s.client))
	if s.client != "" && client == nil {
		return nil, fmt.Errorf("%q is not a client: use one of %s", s.client, strings.Join(configfinder.ClientIDs(), ", "))
	}
	w, err := in.workspace()
	if err != nil {
		return nil, err
	}
	project := w.System.Abs(cmp.Or(s.project, "."))
	if info, err := os.Stat(project); s.project != "" && (err != nil || !info.IsDir()) {
		return nil, fmt.Errorf("the project %s is not a folder", s.project)
	}
	c := &configs{Finder: w.Finder(project), workspace: w}
	if s.config != "" {
		c.files = []*configfinder.File{c.Open(s.config, client)}
	} else {
		c.files, c.searched = c.Find()
	}
	c.files = slices.DeleteFunc(c.files, func(f *configfinder.File) bool { return client != nil && f.Client != client })
	for _, f := range c.files {
		c.servers = append(c.servers, f.Servers...)
	}
	return c, nil
}

// readConfigs is findConfigs for a command that cannot use a broken file. It
// fails if that is the one file that the user named, and else warns.
func (in *invocation) readConfigs(s selection) (*configs, error) {
	c, err := in.findConfigs(s)
	if err != nil {
		return nil, err
	}
	for _, f := range c.files {
		if f.Err != nil && s.config != "" {
			return nil, fmt.Errorf("cannot read %s: %w", f.Path, f.Err)
		} else if f.Err != nil {
			in.warn("cannot read %s: %v", f.Path, f.Err)
		}
	}
	return c, nil
}

// named returns the entries with each name, in all the scopes of one client.
func (c *configs) named(names []string) ([]*configfinder.Server, error) {
	var chosen []*configfinder.Server
	for _, name := range names {
		matches := c.where(func(s *configfinder.Server) bool { return s.Name == name })
		if len(matches) == 0 {
			matches = c.where(func(s *configfinder.Server) bool { return strings.EqualFold(s.Name, name) })
		}
		var clients []string
		for _, s := range matches {
			clients = append(clients, s.File.Client.ID)
		}
		switch clients = slices.Compact(clients); len(clients) {
		case 0:
			return nil, noSuchServer(name)
		case 1:
			chosen = append(chosen, matches...)
		default:
			return nil, fmt.Errorf("%s each have a server named %q: choose one with --client", phrase.List(clients), name)
		}
	}
	return chosen, nil
}

func (c *configs) where(keep func(*configfinder.Server) bool) []*configfinder.Server {
	return slices.DeleteFunc(slices.Clone(c.servers), func(s *configfinder.Server) bool { return !keep(s) })
}

func noSuchServer(name string) error {
	return fmt.Errorf("no server is named %q: `sightglass servers` lists them", name)
}
