package app

import (
	"errors"

	"sightglass/internal/actions/leave"
)

// leaveRoute is the only route that answers once it has been used.
const leaveRoute = "leave"

var errLeft = errors.New("this window has deleted Sightglass's data; start it again to go on")

func (a *App) planLeaving(none) (leave.Report, error) {
	return leave.Plan(a.workspace, a.prefs.get().Projects...), nil
}

// leave ends the app's work first, since that would make the folder again.
func (a *App) leave(none) (leave.Report, error) {
	a.left.Store(true)
	a.prefs.stopSaving()
	a.Close()
	return leave.Run(a.workspace, a.prefs.get().Projects...), nil
}
