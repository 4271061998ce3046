package app

import (
	"cmp"
	"fmt"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/playback/mock"
)

var mockRoutes = []route{
	post("mockable", (*App).describeMockable),
	post("mock", (*App).startMock),
	post("unmock", (*App).stopMock),
}

// mostTried is how many of a server's sessions are read in the search for one with calls.
const mostTried = 20

type mockable struct {
	Name    string   `json:"name"`
	Calls   int      `json:"calls"`
	Notices []string `json:"notices"`
	Command string   `json:"command"`
	// SharedWarning is what to say beside an entry in a project's file.
	SharedWarning string `json:"sharedWarning"`
}

// describeMockable fails, with the reason, for a session that cannot be a mock.
func (a *App) describeMockable(ref sessionRef) (mockable, error) {
	if err := a.permit(ref.Session); err != nil {
		return mockable{}, err
	}
	r, err := mock.Load(ref.Session)
	if err != nil {
		return mockable{}, err
	}
	defer r.Close()
	return mockable{r.Name, r.Calls, r.Notices(), a.workspace.System.ForShell([]string{"sightglass", "mock", ref.Session}), configfinder.SharedFileWarning}, nil
}

func (a *App) mockedNames() (names []string) {
	for _, s := range a.configs.servers() {
		if s.MockedBy() != "" {
			names = append(names, s.Name)
		}
	}
	return names
}

type mockOrder struct {
	Key     string `json:"key"`
	Session string `json:"session"` // empty for the server's best
	Timing  bool   `json:"timing"`
}

func (a *App) startMock(order mockOrder) (none, error) {
	a.workspace.Terminal() // so that no wait for the shell comes between reading and writing
	s, err := a.freshServer(order.Key)
	if err != nil {
		return none{}, err
	}
	if order.Session == "" {
		order.Session, err = a.bestRecording(s)
	} else {
		_, err = a.describeMockable(sessionRef{order.Session})
	}
	if err != nil {
		return none{}, err
	}
	edits, err := a.workspace.Finder().Mock(order.Session, order.Timing, s)
	if len(edits) == 0 {
		return none{}, err
	}
	return none{}, a.apply(edits[0], order.Key, appliedEdit{edits[0], time.Now()})
}

// bestRecording returns a server's newest session in which something was called, since
// clients start servers that they never use, or else the newest that can be a mock.
func (a *App) bestRecording(s *configfinder.Server) (idle string, refusal error) {
	tried := 0
	for _, summary := range a.sessions.list() {
		if summary.Name != s.Name || summary.Client != s.File.Client.ID {
			continue
		}
		if tried++; tried > mostTried {
			break
		}
		switch m, err := a.describeMockable(sessionRef{summary.Path}); {
		case err != nil:
			refusal = cmp.Or(refusal, err)
		case m.Calls > 0:
			return summary.Path, nil
		default:
			idle = cmp.Or(idle, summary.Path)
		}
	}
	if idle != "" {
		return idle, nil
	}
	return "", cmp.Or(refusal, fmt.Errorf("%s has no session to play; record one first", s.Name))
}

func (a *App) stopMock(entry serverKey) (none, error) {
	s, err := a.freshServer(entry.Key)
	if err != nil {
		return none{}, err
	}
	edits, err := a.workspace.Finder().Unmock(s)
	if len(edits) == 0 {
		return none{}, err
	}
	return none{}, a.apply(edits[0], entry.Key, appliedEdit{at: time.Now()})
}
