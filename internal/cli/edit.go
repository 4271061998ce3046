package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
)

// An editCommand is what the commands that edit entries share.
type editCommand struct {
	*invocation
	all, dryRun, yes bool
}

type editJSON struct {
	Client  string `json:"client"`
	Name    string `json:"name"`
	Config  string `json:"config"`
	Written bool   `json:"written"`
	Backup  string `json:"backup,omitempty"`
	Diff    string `json:"diff"` // the change to the file, as a diff
}

// A planner is an action that edits servers, which the user has named unless all is set.
type planner func(c *actions.Configs, servers []*configfinder.Server, all bool) (*actions.Change, error)

func (e *editCommand) command(plan planner, done, purpose string, cmd *cobra.Command) *cobra.Command {
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		if e.all == (len(names) > 0) {
			return errors.New("give either the names of servers or --all; `sightglass servers` lists them")
		}
		c, err := e.readConfigs()
		if err != nil {
			return err
		}
		servers := c.Servers
		if !e.all {
			if servers, err = c.Named(names...); err != nil {
				return err
			}
		} else if len(servers) == 0 && slices.ContainsFunc(c.Files, func(f *configfinder.File) bool { return f.Err != nil }) {
			return errors.New("no config could be read, so nothing was changed")
		}
		change, err := plan(c, servers, e.all)
		if err != nil {
			return err
		}
		return e.apply(c, change, done, purpose)
	}
	e.bindSelection(cmd.Flags())
	cmd.Flags().BoolVar(&e.all, "all", false, "every server")
	cmd.Flags().BoolVar(&e.dryRun, "dry-run", false, "print the change, and write nothing")
	return e.reports(cmd)
}

const didWrap = "Wrapped"

// apply goes on past a file that cannot be written, since the others are independent of it.
func (e *editCommand) apply(c *actions.Configs, change *actions.Change, done, purpose string) error {
	for _, text := range change.Skipped {
		e.note("%s", text)
	}
	for _, text := range change.Warnings {
		e.warn("%s", text)
	}
	report := []editJSON{}
	var failures []error
	var touched []*configfinder.Client
	purposes := map[*configfinder.Client]string{} // why a client must read its config again, if it must
	for _, edit := range change.Edits {
		diff := edit.Diff()
		if !e.json && (e.dryRun || edit.File.Project != "") {
			e.out.diff("", diff)
		}
		if !e.dryRun {
			if err := c.Apply(edit); err != nil {
				failures = append(failures, err)
				continue
			}
		}
		written := sync.OnceValues(e.findConfigs)
		for _, s := range edit.Servers {
			report = append(report, editJSON{s.File.Client.ID, s.Name, s.File.Path, !e.dryRun, edit.Backup, diff})
			if !e.json && !e.dryRun {
				e.out.line(paint(green, done), plain(fmt.Sprintf(" %s in %s", s.Name, s.File.Client.Name)), paint(dim, "  "+actions.Place(s)))
			}
			client := edit.File.Client
			switch touched = append(touched, client); {
			case e.dryRun || e.offerRestartIn(written, s):
			case done == didWrap && s.Wrapped: // it is recorded already, and only its options change
				purposes[client] = cmp.Or(purposes[client], "for this to take effect")
			default:
				purposes[client] = purpose
			}
		}
	}
	for _, client := range slices.Compact(touched) {
		if !e.warnIfRunning(c, client) && client.BeforeEdit != "" {
			e.note("%s", client.BeforeEdit)
		}
		if purposes[client] != "" {
			e.note("%s %s.", client.Reload, purposes[client])
		}
	}
	if len(change.Edits) == 0 {
		e.note("Nothing to change.")
	}
	if e.json {
		failures = append(failures, e.out.json(report))
	}
	return errors.Join(failures...)
}
