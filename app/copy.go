package app

import (
	"sightglass/internal/actions/transfer"
)

type copyTargetList struct {
	Targets []copyTarget `json:"targets"`
}

type copyTarget struct {
	Client    string `json:"client"`
	Name      string `json:"name"`
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
	Taken     bool   `json:"taken"`   // it has a server of this name, so the copy needs another
	Refusal   string `json:"refusal"` // why it cannot take this server under any name
}

type copyOrder struct {
	Key    string `json:"key"`
	Client string `json:"client"`
	Name   string `json:"name"` // empty for the server's own
}

type copyPlan struct {
	Diff  string   `json:"diff"`
	Notes []string `json:"notes"`
	Path  string   `json:"path"`
}

func (ui *serversScreen) listCopyTargets(server keyed) (copyTargetList, error) {
	var list copyTargetList
	s, err := ui.configs.current().server(server.Key)
	if err != nil {
		return list, err
	}
	for _, t := range transfer.Targets(ui.workspace.Finder(), s) {
		target := copyTarget{Client: t.Client.ID, Name: t.Client.Name, Path: t.Path, Installed: t.Installed, Taken: t.Taken}
		if t.Refusal != nil {
			target.Refusal = t.Refusal.Error()
		}
		list.Targets = append(list.Targets, target)
	}
	return list, nil
}

func (ui *serversScreen) planCopy(order copyOrder) (copyPlan, error) {
	s, err := ui.configs.current().server(order.Key)
	if err != nil {
		return copyPlan{}, err
	}
	finder := ui.workspace.Finder()
	plan, err := transfer.Plan(finder, s, order.Client, order.Name)
	if err != nil {
		return copyPlan{}, err
	}
	if warning := finder.WillOverwrite(plan.File.Client); warning != "" {
		plan.Notes = append(plan.Notes, warning)
	}
	return copyPlan{plan.Diff(), plan.Notes, plan.File.Path}, nil
}

func (ui *serversScreen) copyServer(order copyOrder) (advice, error) {
	s, err := ui.configs.read().server(order.Key)
	if err != nil {
		return advice{}, err
	}
	plan, err := transfer.Plan(ui.workspace.Finder(), s, order.Client, order.Name)
	if err != nil {
		return advice{}, err
	}
	return ui.configs.write(plan.Edit, nil)
}
