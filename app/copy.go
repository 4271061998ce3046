package app

import "errors"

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

var errNoCopy = errors.New("servers cannot be copied yet")

func (a *App) listCopyTargets(serverKey) (copyTargetList, error) { return copyTargetList{}, errNoCopy }
func (a *App) planCopy(copyOrder) (copyPlan, error)              { return copyPlan{}, errNoCopy }
func (a *App) copyServer(copyOrder) (advice, error)              { return advice{}, errNoCopy }
