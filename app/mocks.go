package app

import (
	"sightglass/configfinder"
	"sightglass/internal/playback/mock"
)

type mockable struct {
	Name    string   `json:"name"`
	Calls   int      `json:"calls"`
	Notices []string `json:"notices"`
	Command string   `json:"command"`
	// SharedWarning is what to say beside an entry in a project's file.
	SharedWarning string `json:"sharedWarning"`
}

// describeMockable fails, with the reason, for a session that cannot be a mock.
func (ui *serversScreen) describeMockable(ref sessionRef) (mockable, error) {
	if err := ui.sessions.permit(ref.Session); err != nil {
		return mockable{}, err
	}
	r, err := mock.Load(ref.Session)
	if err != nil {
		return mockable{}, err
	}
	defer r.Close()
	return mockable{r.Name, r.Calls, r.Notices(), ui.workspace.System.ForShell([]string{"sightglass", "mock", ref.Session}), configfinder.SharedFileWarning}, nil
}

type mockOrder struct {
	Key     string `json:"key"`
	Session string `json:"session"` // empty for the server's best
	Timing  bool   `json:"timing"`
}

func (ui *serversScreen) startMock(order mockOrder) (none, error) {
	ui.workspace.Terminal() // so that no wait for the shell comes between reading and writing
	found := ui.configs.read()
	s, err := found.server(order.Key)
	if err == nil && order.Session != "" {
		err = ui.sessions.permit(order.Session)
	}
	if err != nil {
		return none{}, err
	}
	plan, err := found.PlanMock(s, order.Session, order.Timing)
	if err != nil {
		return none{}, err
	}
	return none{}, ui.configs.change(true, plan)
}

func (ui *serversScreen) stopMock(entry keyed) (none, error) {
	found := ui.configs.read()
	s, err := found.server(entry.Key)
	if err != nil {
		return none{}, err
	}
	plan, err := found.PlanUnmock([]*configfinder.Server{s}, false)
	if err != nil {
		return none{}, err
	}
	return none{}, ui.configs.change(false, plan)
}
