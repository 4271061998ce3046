package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/base/phrase"
	"sightglass/internal/config/history"
	"sightglass/internal/process/launch"
)

type restoreRun struct {
	*invocation
	servers              []string
	dryRun, yes, dismiss bool
}

// A restoration is the part of a restore that is for one config.
type restoration struct {
	*configfinder.History
	keys []history.Key
	edit *configfinder.Edit // nil if there is nothing to write
	what string
}

type restoreJSON struct {
	Client    string   `json:"client"`
	Config    string   `json:"config"`
	Servers   []string `json:"servers"`
	Written   bool     `json:"written"`
	Dismissed bool     `json:"dismissed,omitempty"`
	Backup    string   `json:"backup,omitempty"`
	Diff      string   `json:"diff"`
}

func restoreCommand(in *invocation) *cobra.Command {
	r := &restoreRun{invocation: in}
	cmd := &cobra.Command{
		Use:   "restore [ID]",
		Short: "Bring back lost servers, or an earlier version of a config",
		Long: "With no ID, put back the servers that have vanished, and apply again the edits that a client has overwritten.\n" +
			"With an ID from `sightglass history`, restore that whole file, or with --server only those entries.\n" +
			"The change is shown first, with secrets masked, and the file is backed up.",
		Example: "  sightglass restore\n  sightglass restore 3f9a1c2e --server notes --dry-run\n  sightglass restore --dismiss",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return r.run(args) },
	}
	r.bindSelection(cmd.Flags())
	cmd.Flags().StringArrayVar(&r.servers, "server", nil, "only the server with this `name`; may be repeated")
	cmd.Flags().BoolVar(&r.dryRun, "dry-run", false, "print the change, and write nothing")
	cmd.Flags().BoolVar(&r.yes, "yes", false, "do not ask")
	cmd.Flags().BoolVar(&r.dismiss, "dismiss", false, "leave the configs as they are, and stop offering to restore what they lost")
	return in.reports(cmd)
}

func (r *restoreRun) run(args []string) error {
	if r.dismiss && len(args) > 0 {
		return errors.New("--dismiss takes no ID; --server chooses what to dismiss")
	}
	c, err := r.findConfigs()
	if err != nil {
		return err
	}
	var parts []restoration
	if len(args) > 0 {
		parts, err = r.planVersion(c, args[0])
	} else {
		parts, err = r.planLosses(c)
	}
	if len(parts) == 0 && err != nil {
		return err
	}
	// One config that cannot be put right holds up no other.
	report, failures := []restoreJSON{}, []error{err}
	for _, part := range parts {
		item, err := r.carryOut(c, part)
		report, failures = append(report, item), append(failures, err)
	}
	if len(parts) == 0 {
		r.note("No server has vanished, and no edit was overwritten. `sightglass history` lists the versions that can be restored.")
	}
	if r.json {
		failures = append(failures, r.out.json(report))
	}
	return errors.Join(failures...)
}

func (r *restoreRun) planVersion(c *actions.Configs, id string) ([]restoration, error) {
	h, v, err := findVersion(r.histories(c), id, "no version has the id %q")
	if err != nil {
		return nil, err
	}
	part := restoration{History: h}
	for _, name := range r.servers {
		if len(v.Named(name)) == 0 {
			return nil, fmt.Errorf("version %s has no server named %q: `%s` lists those that do", v.ID, name, launch.Hint("history", name))
		}
		part.keys = append(part.keys, v.Named(name)...)
	}
	if len(r.servers) > 0 {
		part.edit, err = h.RestoreEntries(v, part.keys...)
	} else {
		for _, e := range v.Entries {
			part.keys = append(part.keys, e.Key)
		}
		part.what = "version " + v.ID
		part.edit, err = h.RestoreFile(v)
	}
	if err != nil {
		return nil, err
	}
	return []restoration{part}, nil
}

func (r *restoreRun) planLosses(c *actions.Configs) ([]restoration, error) {
	var parts []restoration
	var failures []error
	unmatched := slices.Clone(r.servers)
	for _, h := range c.Alarming() {
		part := restoration{History: h}
		choose := func(key history.Key) {
			if len(r.servers) == 0 || slices.Contains(r.servers, key.Name) {
				part.keys, unmatched = append(part.keys, key), slices.DeleteFunc(unmatched, func(name string) bool { return name == key.Name })
			}
		}
		for _, loss := range h.Lost() {
			choose(loss.Key)
		}
		for _, change := range h.Overwritten() {
			choose(change.Key)
		}
		var err error
		if len(part.keys) > 0 && !r.dismiss {
			part.edit, err = h.PutBack(part.keys...)
		}
		if failures = append(failures, err); len(part.keys) > 0 && err == nil {
			parts = append(parts, part)
		}
	}
	if len(unmatched) > 0 {
		return nil, fmt.Errorf("no server named %q has vanished or been overwritten: `%s` lists its versions", unmatched[0], launch.Hint("history", unmatched[0]))
	}
	return parts, errors.Join(failures...)
}

func (r *restoreRun) carryOut(c *actions.Configs, part restoration) (restoreJSON, error) {
	client := part.File.Client
	item := restoreJSON{Client: client.ID, Config: part.Path, Servers: []string{}}
	for _, key := range part.keys {
		item.Servers = append(item.Servers, key.Name)
	}
	if part.what == "" {
		part.what = phrase.List(item.Servers)
	}
	if dropped := part.Dropped(part.edit); len(dropped) > 0 {
		r.warn("%s cannot be repaired, so these lines will be lost. The file as it is now is kept in its history.\n  %s", part.Path, strings.Join(dropped, "\n  "))
	}
	done := func(verb string) {
		if !r.json {
			r.out.line(paint(green, verb), plain(" "+part.what+" in "+client.Name), paint(dim, "  "+part.Path))
		}
	}
	switch {
	case r.dismiss && r.dryRun:
		done("Would dismiss")
		return item, nil
	case r.dismiss:
		err := part.Dismiss(part.keys...)
		if item.Dismissed = err == nil; item.Dismissed {
			done("Dismissed")
		}
		return item, err
	case part.edit == nil:
		r.note("Nothing to change in %s.", part.Path)
		return item, nil
	}
	if item.Diff = part.Preview(part.edit); !r.json {
		r.out.diff("", item.Diff)
	}
	r.warnIfRunning(c, client)
	if r.dryRun {
		return item, nil
	}
	if !r.confirm(r.yes, "Restore "+part.what+" in "+client.Name+"?") {
		return item, fmt.Errorf("%s was left as it is", part.Path)
	}
	if err := c.Apply(part.edit); err != nil {
		return item, err
	}
	item.Written, item.Backup = true, part.edit.Backup
	done("Restored")
	r.note("%s for this to take effect.", client.Reload)
	return item, nil
}
