package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/config/history"
	"sightglass/internal/process/launch"
)

type historyJSON struct {
	ID      string         `json:"id"`
	Client  string         `json:"client"`
	Config  string         `json:"config"`
	Time    time.Time      `json:"time"`
	Reason  history.Reason `json:"reason"`
	Fault   history.Fault  `json:"fault,omitempty"`
	Summary string         `json:"summary"`
	Servers []string       `json:"servers"`
	Copy    string         `json:"copy,omitempty"`
	Diff    *string        `json:"diff,omitempty"` // what restoring this version would change
}

func newHistoryJSON(h *configfinder.History, v history.Version) historyJSON {
	return historyJSON{v.ID, h.Client, h.Path, v.Time, v.Reason, v.Fault, v.Summary, v.Names(), h.Copy(v), nil}
}

func historyCommand(in *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history [NAME | ID]",
		Short: "List the kept versions of your configs",
		Long: "A version is kept before and after each edit, and at each outside change that the window sees.\n" +
			"NAME lists the versions in which that server changed. ID shows what restoring that version would change, with secrets masked.",
		Example: "  sightglass history --client claude-desktop\n  sightglass history notes\n  sightglass history 3f9a1c2e",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			c, err := in.findConfigs()
			if err != nil {
				return err
			}
			all := in.histories(c)
			if len(args) == 0 {
				defer in.warnOfLosses(c)
				return in.listVersions(all, "")
			}
			for _, h := range all {
				if slices.ContainsFunc(h.Saved, func(v history.Version) bool { return len(v.Named(args[0])) > 0 }) {
					return in.listVersions(all, args[0])
				}
			}
			h, v, err := findVersion(all, args[0], "no server in the history is named %q, and no version has that id")
			if err != nil {
				return err
			}
			return in.showVersion(h, v)
		},
	}
	in.bindSelection(cmd.Flags())
	return in.reports(cmd)
}

func (in *invocation) histories(c *actions.Configs) []*configfinder.History {
	all, err := c.Histories()
	if err != nil {
		in.warn("%v", err)
	}
	return all
}

func (in *invocation) warnOfLosses(c *actions.Configs) {
	restore := []string{"sightglass", "restore"}
	if in.where.Config != "" {
		restore = append(restore, "--config", in.where.Config)
	} else if in.where.Project != "" {
		restore = append(restore, "--project", in.where.Project)
	}
	alarming := c.Alarming()
	for _, h := range alarming {
		in.warn("%s: %s", h.Path, strings.TrimSpace(h.LostText()+" "+h.OverwrittenText()))
	}
	if len(alarming) > 0 {
		in.note("Run `%s` to undo that, or add --dismiss to accept the change.", launch.Here().ForShell(restore))
	}
}

// warnIfRunning reports whether it warned.
func (in *invocation) warnIfRunning(c *actions.Configs, client *configfinder.Client) bool {
	warning := c.WillOverwrite(client)
	if warning != "" {
		in.warn("%s If it overwrites this edit, `sightglass restore` applies it again.", warning)
	}
	return warning != ""
}

// findVersion takes an id or a unique prefix. The format words the lack of either.
func findVersion(all []*configfinder.History, id, format string) (of *configfinder.History, found history.Version, err error) {
	for _, h := range all {
		for _, v := range h.Saved {
			if id == "" || !strings.HasPrefix(v.ID, id) {
				continue
			}
			if of != nil {
				return nil, v, fmt.Errorf("several versions have an id that starts with %q: give more of the id", id)
			}
			of, found = h, v
		}
	}
	if of == nil {
		err = fmt.Errorf(format+": `sightglass history` lists them", id)
	}
	return of, found, err
}

// changedIn reports whether a server differs between two versions.
func changedIn(v, before history.Version, name string) bool {
	return slices.ContainsFunc(append(v.Named(name), before.Named(name)...), func(key history.Key) bool { return v.Entry(key) != before.Entry(key) })
}

func (in *invocation) listVersions(all []*configfinder.History, name string) error {
	list := []historyJSON{}
	for _, h := range all {
		var rows [][]span
		for i, v := range h.Saved {
			var before history.Version
			if i+1 < len(h.Saved) {
				before = h.Saved[i+1]
			}
			if name == "" || changedIn(v, before, name) {
				list = append(list, newHistoryJSON(h, v))
				rows = append(rows, []span{paint(cyan, "  "+v.ID), paint(dim, v.Time.Local().Format(time.DateTime)), plain(v.Why()), plain(v.Summary)})
			}
		}
		if len(rows) == 0 || in.json {
			continue
		}
		if len(list) > len(rows) {
			in.out.line()
		}
		in.out.line(paint(bold, h.File.Client.Name), paint(dim, "  "+h.Path))
		in.out.table(nil, rows)
	}
	if in.json {
		slices.SortStableFunc(list, func(a, b historyJSON) int { return b.Time.Compare(a.Time) })
		return in.out.json(list)
	}
	if len(list) == 0 {
		in.note("No version has been kept yet. One is kept at each edit, and of each config while the window is open.")
	}
	return nil
}

func (in *invocation) showVersion(h *configfinder.History, v history.Version) error {
	diff, err := h.Diff(v)
	if err != nil {
		return err
	}
	if in.json {
		item := newHistoryJSON(h, v)
		item.Diff = &diff
		return in.out.json(item)
	}
	in.out.line(paint(bold, h.File.Client.Name), paint(dim, "  "+h.Path))
	in.out.line(paint(cyan, v.ID), paint(dim, "  "+v.Time.Local().Format(time.DateTime)), plain("  "+v.Why()+": "+v.Summary))
	in.out.diff("", diff)
	switch {
	case v.File == "":
		in.note("There was no file to keep a copy of.")
	case diff == "":
		in.note("The file is the same as this version.")
	default:
		in.note("`sightglass restore %s` makes this change; --server NAME restores one entry.", v.ID)
	}
	return nil
}
