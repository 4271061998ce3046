package app

import (
	"fmt"

	"sightglass/internal/actions"
	"sightglass/internal/formats/settings"
)

type settingsSheet struct{ *shared }

func (ui *settingsSheet) routes() []route {
	return []route{
		get("settings", ui.listSettings),
		post("changeSetting", ui.changeSetting),
		getSteady("access", ui.listAccess),
		post("setAccess", ui.setAccess),
		getSteady("storage", ui.describeStorage),
		post("prune", ui.pruneSessions),
	}
}

type settingList struct {
	Path   string              `json:"path"`
	Error  string              `json:"error"`
	Values map[string][]string `json:"values"` // by key; one text unless it is a list
}

func (ui *settingsSheet) listSettings(none) (settingList, error) {
	found := ui.configs.current()
	list := settingList{ui.workspace.Home.Settings(), found.settingsFault, map[string][]string{}}
	for _, key := range settings.Keys {
		if texts, isList := key.Value(found.settings).([]string); isList {
			list.Values[key.Name] = texts
		} else {
			list.Values[key.Name] = []string{fmt.Sprint(key.Value(found.settings))}
		}
	}
	return list, nil
}

type settingChange struct {
	Key    string   `json:"key"`
	Values []string `json:"values"` // none for the default
}

func (ui *settingsSheet) changeSetting(c settingChange) (none, error) {
	defer ui.configs.read()
	return none{}, settings.Set(ui.workspace.Home.Settings(), c.Key, c.Values...)
}

type accessList struct {
	Clients []actions.Access `json:"clients"`
}

func (ui *settingsSheet) listAccess(none) (accessList, error) {
	return accessList{actions.ListAccess(ui.workspace.Finder())}, nil
}

type accessChange struct {
	Client string `json:"client"`
	On     bool   `json:"on"`
}

func (ui *settingsSheet) setAccess(c accessChange) (advice, error) {
	edit, err := actions.PlanAccess(ui.workspace.Finder(), c.Client, c.On)
	reply, err := ui.configs.write(edit, err)
	if edit != nil {
		reply.Text = edit.File.Client.BeforeEdit + " " + reply.Text
	}
	return reply, err
}
