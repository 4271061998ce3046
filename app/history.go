package app

import (
	"errors"
	"fmt"
	"slices"

	"sightglass/configfinder"
	"sightglass/internal/config/history"
)

type historyPanel struct{ *shared }

func (ui *historyPanel) routes() []route {
	return []route{
		getSteady("alerts", ui.listAlerts),
		post("resolveAlert", ui.resolveAlert),
		getSteady("history", ui.listVersions),
		getSteady("version", ui.describeVersion),
		post("restore", ui.restoreVersion),
	}
}

type alertAction string

const (
	actionRestore alertAction = "restore"
	actionReapply alertAction = "reapply"
	actionDismiss alertAction = "dismiss"
)

type alertList struct {
	Configs []configAlerts  `json:"configs"` // only those that have any
	Clients []runningClient `json:"clients"` // only those that overwrite edits while they run
}

type configAlerts struct {
	Path       string `json:"path"`
	Client     string `json:"client"`
	ClientName string `json:"clientName"`
	// VanishedID stands for all of Vanished at once, and VanishedText says what happened to them.
	VanishedID   string       `json:"vanishedId"`
	VanishedText string       `json:"vanishedText"`
	Vanished     []entryAlert `json:"vanished"`
	// OverwrittenID and OverwrittenText are the same for Overwritten.
	OverwrittenID   string       `json:"overwrittenId"`
	OverwrittenText string       `json:"overwrittenText"`
	Overwritten     []entryAlert `json:"overwritten"`
}

type entryAlert struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Project string `json:"project"` // of an entry that a user's file keeps for one project
	Version string `json:"version"` // from which it would be put back
}

type runningClient struct {
	ID      string `json:"id"`
	Running bool   `json:"running"`
	Warning string `json:"warning"` // empty unless it is running
}

type alertAnswer struct {
	ID     string      `json:"id"`
	Action alertAction `json:"action"`
	Agreed bool        `json:"agreed"` // to lose the lines that an earlier reply has shown
}

type resolution struct {
	advice
	// Dropped has the lines that would be lost. If there are any, nothing was written.
	Dropped []string `json:"dropped"`
}

type versionList struct {
	Versions []versionRow `json:"versions"` // newest first
}

type versionRow struct {
	ID      string   `json:"id"`
	Time    int64    `json:"time"` // Unix milliseconds
	Reason  string   `json:"reason"`
	Servers []string `json:"servers"`
	Summary string   `json:"summary"`
	// Restorable is false for a version in which the file was deleted, empty or damaged.
	Restorable bool `json:"restorable"`
}

type versionKey struct {
	Path string `json:"path"`
	ID   string `json:"id"`
}

type versionDetail struct {
	Diff    string         `json:"diff"` // from the file now to this version; empty if they are the same
	Entries []versionEntry `json:"entries"`
}

type versionEntry struct {
	Name    string `json:"name"`
	Project string `json:"project"`
	Differs bool   `json:"differs"`
	Missing bool   `json:"missing"` // the file now lacks it
}

type restoreOrder struct {
	versionKey
	Server string `json:"server"` // empty for the whole file
	// Project tells apart entries of one name, as versionEntry gives it.
	Project string `json:"project,omitzero"`
}

var errNoAlert = errors.New("the config has changed since this alert was shown, so nothing was written")

// historyOf reads the config afresh. It returns nil for one that is listed and has no history.
func (ui *historyPanel) historyOf(path string) (*configfinder.History, error) {
	found := ui.configs.current()
	all, err := found.Histories()
	if at := slices.IndexFunc(all, func(h *configfinder.History) bool { return h.Path == path }); at >= 0 {
		all[at].File = all[at].File.Reread()
		return all[at], nil
	}
	if !slices.ContainsFunc(found.listed, func(f *configfinder.File) bool { return f.Path == path }) {
		return nil, errors.New("that file is not one of the listed configs")
	}
	return nil, err
}

func alertsOf(h *configfinder.History) configAlerts {
	id := func(kind string, key history.Key) string {
		return fmt.Sprintf("%s\n%s\n%s\n%s", kind, h.Path, key.Project, key.Name)
	}
	alerts := configAlerts{
		Path: h.Path, Client: h.File.Client.ID, ClientName: h.File.Client.Name,
		VanishedID: "all vanished\n" + h.Path, VanishedText: h.LostText(),
		OverwrittenID: "all overwritten\n" + h.Path, OverwrittenText: h.OverwrittenText(),
	}
	for _, loss := range h.Lost() {
		alerts.Vanished = append(alerts.Vanished, entryAlert{id("vanished", loss.Key), loss.Name, loss.Project, loss.Version})
	}
	for _, c := range h.Overwritten() {
		alerts.Overwritten = append(alerts.Overwritten, entryAlert{id("overwritten", c.Key), c.Name, c.Project, c.Version})
	}
	return alerts
}

func (ui *historyPanel) listAlerts(none) (alertList, error) {
	var list alertList
	for _, h := range ui.configs.current().Alarming() {
		list.Configs = append(list.Configs, alertsOf(h))
	}
	for _, id := range configfinder.ClientIDs() {
		if client := configfinder.ClientByID(id); client.Overwrites() {
			warning := ui.workspace.Finder().WillOverwrite(client)
			list.Clients = append(list.Clients, runningClient{id, warning != "", warning})
		}
	}
	return list, nil
}

func (ui *historyPanel) resolveAlert(answer alertAnswer) (reply resolution, _ error) {
	defer ui.configs.read()
	for _, h := range ui.configs.read().Alarming() {
		alerts := alertsOf(h)
		var keys []history.Key
		choose := func(all string, entries []entryAlert) {
			for _, e := range entries {
				if answer.ID == all || answer.ID == e.ID {
					keys = append(keys, history.Key{Name: e.Name, Project: e.Project})
				}
			}
		}
		choose(alerts.VanishedID, alerts.Vanished)
		choose(alerts.OverwrittenID, alerts.Overwritten)
		switch {
		case len(keys) == 0:
		case answer.Action == actionDismiss:
			return reply, h.Dismiss(keys...)
		case answer.Action == actionRestore || answer.Action == actionReapply:
			edit, err := h.PutBack(keys...)
			if dropped := h.Dropped(edit); len(dropped) > 0 && !answer.Agreed {
				return resolution{Dropped: dropped}, nil
			}
			reply.advice, err = ui.configs.write(edit, err)
			return reply, err
		default:
			return reply, fmt.Errorf("%q is not an answer to an alert", answer.Action)
		}
	}
	return reply, errNoAlert
}

func (ui *historyPanel) listVersions(file filePath) (versionList, error) {
	var list versionList
	h, err := ui.historyOf(file.Path)
	if h == nil {
		return list, err
	}
	for _, v := range h.Saved {
		list.Versions = append(list.Versions, versionRow{v.ID, v.Time.UnixMilli(), v.Why(), v.Names(), v.Summary, v.File != "" && v.Fault == ""})
	}
	return list, nil
}

func (ui *historyPanel) findVersion(key versionKey) (*configfinder.History, history.Version, error) {
	h, err := ui.historyOf(key.Path)
	if err != nil {
		return nil, history.Version{}, err
	}
	if h == nil || h.Version(key.ID) == nil {
		return nil, history.Version{}, errors.New("that version is no longer kept")
	}
	return h, *h.Version(key.ID), nil
}

func (ui *historyPanel) describeVersion(key versionKey) (versionDetail, error) {
	h, v, err := ui.findVersion(key)
	if err != nil {
		return versionDetail{}, err
	}
	var detail versionDetail
	for _, e := range v.Entries {
		now := h.Latest().Entry(e.Key)
		detail.Entries = append(detail.Entries, versionEntry{e.Name, e.Project, now != e, now.Sum == ""})
	}
	detail.Diff, err = h.Diff(v)
	return detail, err
}

func (ui *historyPanel) restoreVersion(order restoreOrder) (advice, error) {
	h, v, err := ui.findVersion(order.versionKey)
	if err != nil {
		return advice{}, err
	}
	if order.Server == "" {
		return ui.configs.write(h.RestoreFile(v))
	}
	keys := []history.Key{{Name: order.Server, Project: order.Project}}
	if order.Project == "" && !v.Holds(keys[0]) && len(v.Named(order.Server)) > 0 {
		keys = v.Named(order.Server)
	}
	return ui.configs.write(h.RestoreEntries(v, keys...))
}
