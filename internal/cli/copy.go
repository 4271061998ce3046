package cli

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/actions/transfer"
	"sightglass/internal/base/phrase"
)

type copyJSON struct {
	editJSON
	Notes []string `json:"notes"`
}

func copyCommand(in *invocation) *cobra.Command {
	var to, as string
	var dryRun, yes bool
	cmd := &cobra.Command{
		Use:   "copy NAME --to CLIENT",
		Short: "Copy a server to another client",
		Long: "Add the server to the other client's own config, in that client's shape and with its kind of placeholders.\n" +
			"The change is shown first, with secrets masked and a note for each thing that cannot be carried over.\n" +
			"--client, --config and --project say where the server is now.",
		Example: "  sightglass copy notes --to codex\n  sightglass copy notes --client cursor --to claude-desktop --as my-notes --dry-run",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if to = strings.ToLower(to); to == "" {
				return errors.New("name the client that gets the copy with --to: one of " + strings.Join(configfinder.ClientIDs(), ", "))
			}
			c, err := in.readConfigs()
			if err != nil {
				return err
			}
			s, err := original(c, args[0], to)
			if err != nil {
				return err
			}
			plan, err := transfer.Plan(c.Finder, s, to, as)
			if errors.Is(err, transfer.ErrTaken) {
				return fmt.Errorf("%w; give the copy another name with --as", err)
			} else if err != nil {
				return err
			}
			return in.makeCopy(c, plan, dryRun, yes)
		},
	}
	in.bindSelection(cmd.Flags())
	cmd.Flags().StringVar(&to, "to", "", "the `id` of the client that gets the copy")
	cmd.Flags().StringVar(&as, "as", "", "the copy's `name` (default: the server's own)")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the change, and write nothing")
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask")
	return in.reports(cmd)
}

// original returns the entry to copy. The target's own counts only if no other client has the
// name, and of one client's several, the one that wins in the chosen project.
func original(c *actions.Configs, name, to string) (*configfinder.Server, error) {
	others := *c
	others.Servers = c.Where(func(s *configfinder.Server) bool { return s.File.Client.ID != to })
	if !slices.ContainsFunc(others.Servers, func(s *configfinder.Server) bool { return strings.EqualFold(s.Name, name) }) {
		others = *c
	}
	matches, err := others.Named(name)
	if err != nil {
		return nil, err
	}
	applies := func(s *configfinder.Server) bool { return s.Project == "" || slices.Contains(c.Projects, s.Project) }
	if here := slices.DeleteFunc(slices.Clone(matches), func(s *configfinder.Server) bool {
		return !applies(s) || s.ShadowedBy != nil && applies(s.ShadowedBy) && slices.Contains(matches, s.ShadowedBy)
	}); len(here) > 0 {
		matches = here
	}
	var places []string
	differ := false
	for _, s := range matches {
		places, differ = append(places, strings.TrimSpace(s.File.Path+" "+s.Project)), differ || !reflect.DeepEqual(s.Definition(), matches[0].Definition())
	}
	if differ {
		return nil, fmt.Errorf("%q means different servers in %s: choose one with --config or --project", name, phrase.List(places))
	}
	return matches[0], nil
}

func (in *invocation) makeCopy(c *actions.Configs, plan *transfer.Copy, dryRun, yes bool) error {
	client := plan.File.Client
	if !in.json {
		in.out.diff("", plan.Diff())
		for _, note := range plan.Notes {
			in.note("Note: %s", note)
		}
	}
	in.warnIfRunning(c, client)
	if !dryRun {
		if !in.confirm(yes, "Add "+plan.Name+" to "+client.Name+"?") {
			return errors.New("nothing was copied")
		}
		if err := c.Apply(plan.Edit); err != nil {
			return err
		}
		if !in.json {
			in.out.line(paint(green, "Copied"), plain(" "+plan.Name+" to "+client.Name), paint(dim, "  "+plan.File.Path))
		}
		in.note("%s to use it.", client.Reload)
	}
	if in.json {
		return in.out.json(copyJSON{editJSON{client.ID, plan.Name, plan.File.Path, !dryRun, plan.Backup, plan.Diff()}, append([]string{}, plan.Notes...)})
	}
	return nil
}
