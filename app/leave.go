package app

import (
	"errors"

	"sightglass/configfinder"
	"sightglass/internal/actions/leave"
)

// leaveRoute is the only route that answers once it has been used.
const leaveRoute = "leave"

var errLeft = errors.New("this window has deleted Sightglass's data; start it again to go on")

type leavingPlan struct {
	leave.Report
	Lasting []string `json:"lasting"` // the offer of each fix to make first
}

func (a *App) planLeaving(none) (leavingPlan, error) {
	plan, found := leavingPlan{Report: leave.Plan(a.workspace, a.prefs.get().Projects...)}, a.configs.current()
	found.PlanLasting(found.Index().Servers, func(offer string) bool { plan.Lasting = append(plan.Lasting, offer); return false })
	return plan, nil
}

func (a *App) makeAllLasting(none) (none, error) {
	return none{}, a.configs.makeLasting(func(*configfinder.Server) bool { return true })
}

// leave ends the app's work first, since that would make the folder again.
func (a *App) leave(none) (leave.Report, error) {
	a.left.Store(true)
	a.prefs.stopSaving()
	a.Close()
	return leave.Run(a.workspace, a.prefs.get().Projects...), nil
}
