package app

import (
	"errors"
	"slices"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/actions"
)

// manageDialogs edits, switches, removes and adds the entries of the Servers screen.
type manageDialogs struct {
	*shared
	proofs jobs[addOutcome]
}

func (ui *manageDialogs) routes() []route {
	return []route{
		getSteady("entryForm", ui.describeEntry),
		getSteady("planEntry", ui.previewEntry),
		post("changeEntry", ui.changeEntry),
		getSteady("addTargets", ui.listAddTargets),
		getSteady("planAdd", ui.previewAdd),
		post("addServer", ui.addServer),
		post("cancelAdd", ui.proofs.cancel),
	}
}

type entryVerb string

const (
	verbEdit    entryVerb = "edit"
	verbDisable entryVerb = "disable"
	verbEnable  entryVerb = "enable"
	verbRemove  entryVerb = "remove"
)

type entryOrder struct {
	Key  string     `json:"key"`
	Verb entryVerb  `json:"verb"`
	Form *entryForm `json:"form"` // for verbEdit
}

func (f found) manageable(key string) (*configfinder.Server, error) {
	servers := f.Manageable()
	if at := slices.IndexFunc(servers, func(s *configfinder.Server) bool { return s.Key() == key }); at >= 0 {
		return servers[at], nil
	}
	return nil, errEntryGone
}

func (order entryOrder) plan(f found) (*actions.Change, error) {
	s, err := f.manageable(order.Key)
	switch {
	case err != nil:
		return nil, err
	case order.Verb == verbRemove:
		return f.PlanRemove(s)
	case order.Verb == verbDisable || order.Verb == verbEnable:
		return f.PlanSwitch(s, order.Verb == verbEnable)
	case order.Verb != verbEdit || order.Form == nil:
		return nil, errors.New("that is not a known way to change an entry")
	}
	revision, err := order.Form.revision(s)
	if err != nil {
		return nil, err
	}
	return f.PlanEdit(s, revision)
}

func (ui *manageDialogs) previewEntry(order entryOrder) (change, error) {
	plan, err := order.plan(ui.configs.current())
	if err != nil || len(plan.Edits) == 0 {
		return change{}, err
	}
	return change{Diff: plan.Edits[0].Diff(), Warning: strings.Join(plan.Warnings, " ")}, nil
}

func (ui *manageDialogs) changeEntry(order entryOrder) (advice, error) {
	if order.Verb == verbEdit {
		ui.workspace.Terminal() // so that no wait for the shell comes between reading and writing
	}
	plan, err := order.plan(ui.configs.read())
	if err != nil || len(plan.Edits) == 0 {
		return advice{}, err
	}
	reply, err := ui.configs.write(plan.Edits[0], nil)
	if err == nil {
		ui.configs.remember(order.Key, appliedEdit{plan.Edits[0], time.Now()})
	}
	return reply, err
}

// A removedRow stands for an entry that was removed in this run, and offers to undo that.
type removedRow struct {
	Key    string `json:"key"`
	Name   string `json:"name"`
	Reload string `json:"reload"`
	Change change `json:"change"`
}

// addAbsent adds to a listed file the entries that have been taken out of it: the parked ones and the removed ones.
func (c *configs) addAbsent(file *configFile, found found, from *configfinder.File) {
	for _, s := range found.ParkedFrom(from) {
		row := serverRow{
			Key: s.Key(), Name: s.Name, Scope: string(s.Scope), Project: s.Project, Target: s.Target(), Remote: s.Transport != configfinder.Stdio,
			Standing: s.Standing(), Disabled: true, Parked: true, Refusal: "it is disabled", State: stateOff, Reload: s.File.Client.Reload,
		}
		if edit := c.lastEdit(s.Key()); edit.Edit != nil {
			row.Change = &change{Diff: edit.Diff(), Backup: edit.Backup}
		}
		file.Servers = append(file.Servers, row)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, edit := range c.edits {
		if edit.Edit == nil || edit.File.Path != from.Path || slices.ContainsFunc(file.Servers, func(row serverRow) bool { return row.Key == key }) {
			continue
		}
		if at := slices.IndexFunc(edit.Removed(), func(s *configfinder.Server) bool { return s.Key() == key }); at >= 0 {
			file.Removed = append(file.Removed, removedRow{key, edit.Removed()[at].Name, from.Client.Reload, change{Diff: edit.Diff(), Backup: edit.Backup}})
		}
	}
	slices.SortFunc(file.Removed, func(a, b removedRow) int { return strings.Compare(a.Key, b.Key) })
}
