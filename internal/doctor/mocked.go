package doctor

import (
	"fmt"
	"path/filepath"

	"sightglass/internal/process/launch"
)

// mocked reports on an entry that a recording answers for. Its client does not start
// the server, so neither does the doctor, and what would cure the server is left for later.
func (p Subject) mocked() Report {
	putBack := "Put the real server back with `" + launch.Hint("unmock", p.Name()) + "`."
	r := Report{Subject: p, Status: Unchecked, Problems: p.fileProblems()}
	for i := range r.Problems {
		r.Problems[i].Repairable = false
	}
	if proxy := p.Server.Entry().Proxy; filepath.IsAbs(proxy) && !exists(proxy) {
		r.Problems = append(r.Problems, Problem{Cause: proxyMissing.ID, Message: fmt.Sprintf("The entry runs a mock through Sightglass at %s, "+
			"which does not exist.", proxy), Fix: putBack})
	}
	if recording := p.Server.MockedBy(); !exists(recording) {
		message := "The entry runs a mock of " + recording + ", which does not exist."
		r.Problems = append(r.Problems, Problem{Cause: mockMissing.ID, Message: message, Fix: putBack})
	}
	return r
}

// checkMocked is Check for such an entry.
func (p Subject) checkMocked() Report {
	r := p.mocked()
	if len(r.Problems) > 0 {
		r.Status = Broken
	} else {
		r.Note = "A mock answers in its place, so the server was not started."
	}
	return r
}

var mockMissing = cause{
	ID: "mock-missing", Title: "The recording that a mocked entry plays is gone",
	Symptoms: []string{"the mock's recording is gone"},
	Cure:     "Names the file. `sightglass unmock` puts the real server back.",
}
