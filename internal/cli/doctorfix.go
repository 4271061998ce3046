package cli

import (
	"errors"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/doctor"
)

func (run *doctorRun) offer(repair *actions.Repair, r *doctor.Report) (*configfinder.Edit, error) {
	out := run.text()
	edit, err := repair.Write(r, func(edit *configfinder.Edit) bool {
		out.diff("    ", edit.Diff())
		if note := r.Cure.ProxyNote(); note != "" {
			out.line(paint(yellow, "    "+note))
		}
		if edit.File.Project != "" {
			out.line(paint(yellow, "    "+configfinder.SharedFileWarning))
		}
		return run.confirm(run.yes, strings.TrimSpace(r.Client().BeforeEdit+" "+r.Cure.Question()))
	})
	if err != nil {
		return nil, err
	}
	if r.Status == doctor.Fixed {
		out.line(paint(green, "  ✓ fixed"), plain("  "+r.Note))
	} else if r.Note != "" {
		out.line(paint(yellow, "  "+r.Note))
	}
	return edit, nil
}

// undoFixes goes newest first, so that each file gets its exact bytes back.
func (run *doctorRun) undoFixes(c *actions.Configs, names []string) error {
	kept := slices.DeleteFunc(c.Kept(), func(k configfinder.Kept) bool {
		return run.where.Client != "" && !strings.EqualFold(k.File.Client.ID, run.where.Client) ||
			len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, k.Server) })
	})
	if len(kept) == 0 {
		return errors.New("there is no fix to undo")
	}
	report, undone := []editJSON{}, map[string]bool{}
	var clients []*configfinder.Client
	for _, k := range kept {
		if len(names) == 0 && k.Batch != kept[0].Batch || len(names) > 0 && undone[k.Server] {
			continue
		}
		undo, err := c.TakeBack(k.Edit)
		if err != nil {
			return err
		}
		undone[k.Server] = true
		report = append(report, editJSON{k.File.Client.ID, k.Server, k.File.Path, true, undo.Backup, undo.Diff()})
		run.text().line(paint(green, "Undid"), plain(" the fix of "+k.Server+" in "+k.File.Client.Name), paint(dim, "  "+k.File.Path))
		if !slices.Contains(clients, k.File.Client) {
			clients = append(clients, k.File.Client)
		}
	}
	for _, client := range clients {
		run.note("%s for this to take effect.", client.Reload)
	}
	if run.json {
		return run.out.json(report)
	}
	return nil
}
