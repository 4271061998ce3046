package app

import "sightglass/internal/mcpserver"

type accessList struct {
	Clients []mcpserver.Access `json:"clients"`
}

func (a *App) listAccess(none) (accessList, error) {
	return accessList{mcpserver.Clients(a.workspace.Finder())}, nil
}

type accessChange struct {
	Client string `json:"client"`
	On     bool   `json:"on"`
}

type advice struct {
	Text string `json:"text"`
}

func (a *App) setAccess(c accessChange) (advice, error) {
	defer a.readConfigs()
	finder := a.workspace.Finder()
	edit, err := mcpserver.Plan(finder, c.Client, c.On)
	if edit == nil {
		return advice{}, err
	}
	client := edit.File.Client
	return advice{client.BeforeEdit + " " + client.Reload + " for this to take effect."}, finder.Apply(edit)
}
