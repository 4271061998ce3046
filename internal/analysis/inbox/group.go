package inbox

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/session"
)

// Kind is what failed.
type Kind string

// The kinds.
const (
	Start   Kind = "start"      // the server never got through its handshake
	Call    Kind = "call"       // a call failed, or was never answered
	Problem Kind = "problem"    // a lint rule found an error
	Changed Kind = "definition" // an entry's definitions are not as accepted; package actions adds these
)

// A Group is the failures that have one cause. Apart from Key and Count, it describes the newest.
type Group struct {
	Key     string      `json:"key"` // identifies the failure, as --dismiss needs
	Kind    Kind        `json:"kind"`
	Server  string      `json:"server"`
	Client  string      `json:"client"` // the client's id, or else what it calls itself
	Tool    string      `json:"tool"`   // for a call: its tool, prompt or URI, or else its method
	Rule    string      `json:"rule"`   // empty unless a lint rule found it
	Message string      `json:"message"`
	Fix     string      `json:"fix"` // may be empty
	Count   int         `json:"count"`
	Last    time.Time   `json:"last"`
	Session string      `json:"session"` // the path of the trace
	Row     int         `json:"row"`     // the call's position in the session, from 0, or -1
	Remedy  lint.Remedy `json:"remedy"`
	Crashed bool        `json:"crashed,omitempty"` // the server ended by itself, after it had started
	// Cured is when a later session began, in which what had failed worked. It is zero if there is none.
	Cured      time.Time `json:"cured,omitzero"`
	Experiment bool      `json:"-"` // Sightglass played the client or the server
	// Log is the path of the client's own log, if the failure was found there.
	Log string `json:"log,omitempty"`

	entry string // so that two entries of one name are kept apart
	cause string // of a failed call
}

const (
	mostCauses = 200 // of failed calls in one session; the rest share one more group
	maxMessage = 600
)

// causes holds groups by their keys.
type causes map[string]Group

func (c causes) add(g Group) {
	if had, ok := c[g.Key]; ok {
		if g.Count += had.Count; g.Last.Before(had.Last) {
			had.Count = g.Count
			g = had
		}
	}
	c[g.Key] = g
}

// withKey gives a group its key, and keeps its message to one short line.
func withKey(g Group) Group {
	tool := g.Tool
	if strings.Contains(tool, "://") { // a resource's URI has its id in it
		tool = session.URIShape(tool)
	}
	g.Message = strings.Join(strings.Fields(g.Message), " ")
	cause := cmp.Or(g.cause, session.WithoutIDs(g.Message))
	sum := sha256.Sum256([]byte(strings.Join([]string{string(g.Kind), g.Server, g.entry, tool, g.Rule, cause}, "\x00")))
	g.Key, g.Message = hex.EncodeToString(sum[:8]), strings.Clone(jsonrpc.Clip(g.Message, maxMessage))
	return g
}
