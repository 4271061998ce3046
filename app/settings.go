package app

import (
	"fmt"

	"sightglass/internal/formats/settings"
)

type settingList struct {
	Path   string              `json:"path"`
	Error  string              `json:"error"`
	Values map[string][]string `json:"values"` // by key; one text unless it is a list
}

func (a *App) listSettings(none) (settingList, error) {
	found := a.configs.current()
	list := settingList{a.workspace.Home.Settings(), found.settingsFault, map[string][]string{}}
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

func (a *App) changeSetting(c settingChange) (none, error) {
	defer a.readConfigs()
	return none{}, settings.Set(a.workspace.Home.Settings(), c.Key, c.Values...)
}
