// Package restart carries a request to restart a server to the proxy that runs it, and the
// outcome back. Both are small files in Sightglass's folder, so no port or daemon is needed.
package restart

import (
	"fmt"

	"sightglass/internal/formats/trace"
	"sightglass/internal/process/proctree"
)

// A Request holds no command and no secret. The proxy reads the entry for itself.
type Request struct {
	// Config, Client and Entry locate the entry. If they are empty the server is started as it was.
	Config string `json:"config,omitempty"`
	Client string `json:"client,omitempty"`
	Entry  string `json:"entry,omitempty"`
	// Consent is the Token of an earlier outcome, to whose question the user has agreed.
	Consent string `json:"consent,omitempty"`
}

// A Status says how far a restart got.
type Status string

// The statuses.
const (
	Restarted    Status = "restarted" // the new server has shaken hands
	Failed       Status = "failed"    // the old server has ended, and the new one did not start
	Kept         Status = "kept"      // nothing was ended
	NeedsConsent Status = "consent"   // nothing was ended, since the user must first agree to Question
)

// An Outcome is what became of a request. Its texts are redacted.
type Outcome struct {
	Status Status `json:"status"`
	Error  string `json:"error,omitempty"` // why the restart failed or the old server was kept
	// Session is the id of the new server's session.
	Session  string `json:"session,omitempty"`
	Previous string `json:"previous,omitempty"` // the id of the old server's session
	// Applied names what had changed in the entry, such as "its arguments".
	Applied []string `json:"applied,omitempty"`
	// Tools is how the tools changed. It is absent if either server's tools are not known.
	Tools *Tools `json:"tools,omitempty"`
	// Notified is set if the client was told to list the tools again.
	Notified bool     `json:"notified"`
	Notes    []string `json:"notes,omitempty"`
	// Stderr has the last lines of the new server, or of a build that failed.
	Stderr []string `json:"stderr,omitempty"`

	Question string `json:"question,omitempty"`
	Token    string `json:"token,omitempty"`
}

// Tools names those that differ between the old server and the new.
type Tools struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	Changed []string `json:"changed"`
}

// Any reports whether there is a difference.
func (t *Tools) Any() bool { return t != nil && len(t.Added)+len(t.Removed)+len(t.Changed) > 0 }

// An Address names one proxy, through all the servers that it runs in turn.
type Address string

const addressForm = "%d-%d-%s" // the process's id and start, and the boot

// AddressOf returns that of the proxy that wrote a trace, or "" if it cannot restart its server.
func AddressOf(r trace.Recorder) Address {
	if !r.Restarts {
		return ""
	}
	return Address(fmt.Sprintf("%d-%d-%x", r.PID, r.Started, r.Boot)) // in hex, a trace's text cannot name another folder
}

// Running reports whether the proxy is a process on this machine now.
func (a Address) Running() bool {
	var p proctree.Process
	var boot string
	_, _ = fmt.Sscanf(string(a), addressForm, &p.PID, &p.Started, &boot) // what is missing matches nothing
	return p.PID > 0 && p.Alive() && boot == fmt.Sprintf("%x", proctree.Boot())
}
