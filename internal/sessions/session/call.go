// Package session pairs a trace's records into calls, for every protocol
// revision. It is the one place that decides whether a call succeeded.
package session

import (
	"time"

	"sightglass/internal/formats/trace"
)

// Status is how a call stands.
type Status string

// The statuses. A call that was never answered stays Pending.
const (
	OK        Status = "ok"
	Failed    Status = "failed"
	Pending   Status = "pending"
	Cancelled Status = "cancelled"
	Blocked   Status = "blocked" // by the user's rule; the server never got it
)

// Kind tells calls from the other things that take a row among them.
type Kind string

// The kinds of row.
const (
	KindCall    Kind = "call"
	KindStray   Kind = "stray"   // a line that is not JSON-RPC
	KindOrphan  Kind = "orphan"  // a response to no open request
	KindGap     Kind = "gap"     // records that were lost
	KindDamaged Kind = "damaged" // a line of the trace that cannot be read
)

// Failure says which layer reported that a call failed.
type Failure string

// The failures.
const (
	ProtocolError Failure = "protocol" // a JSON-RPC error
	ToolError     Failure = "tool"     // a result with isError
	TaskError     Failure = "task"     // a task that ended as failed
	HTTPError     Failure = "http"     // the request's POST failed, with no JSON-RPC answer
)

// Role is what a message does in its call.
type Role uint8

// The roles.
const (
	Asked    Role = iota // the request, or its repeat in a later round
	Answered             // a response, final or not
	Polled               // a request about the call's task
	Notified             // progress, cancellation or a task's status
)

// A Part is one message of a call. The payload stays in the file.
type Part struct {
	Place trace.Place
	Index int32 // within a batch
	Role  Role
}

// A Call is one logical request: all its rounds, polls and progress.
type Call struct {
	Index  int // among the session's rows
	Kind   Kind
	Seq    int64
	From   trace.Side // who asked
	ID     string     // the first request's id, as it was written
	Method string
	Name   string // the tool, prompt or URI; empty for other methods
	// Revision is that of its latest request or response; see Sighting.Revision.
	Revision string
	// Arguments is the start of the arguments' JSON, for a preview.
	Arguments string
	// Sign is equal for calls with the same method, name, recorded arguments and secrets,
	// within one process. It is 0 if the arguments were not captured whole.
	Sign uint64
	// Obscured is set if a secret in the arguments has no hash, so that an equal Sign proves nothing.
	Obscured bool
	// Retry marks a tool call, prompt get or resource read with the Sign of one of
	// the RetryWindow such calls before it.
	Retry bool

	Status  Status
	Failure Failure
	Code    int64  // of a JSON-RPC error
	Error   string // the real cause, in the peer's words; the text of a row that is no call
	Note    string // why the status is not what the messages suggest

	Start time.Time
	End   time.Time     // zero while pending
	Wait  time.Duration // between rounds, waiting for the user and not the server
	Size  int64         // bytes of the answer

	Rounds     int // requests made; more than one if the server asked for input
	Progress   int // notifications of progress
	Task       string
	Unanswered bool          // the session ended first
	Fatal      bool          // it is Unanswered because the server ended by itself, or the recording was cut off
	Late       bool          // an answer came after the call was cancelled
	Payload    trace.Payload // the least complete of its parts
	Redacted   bool
	Parts      []Part
	Outcome    int // the index in Parts of the message with the result; 0 if there is none

	settled bool
	token   key    // its progress token, if it has one
	round   *round // non-nil while the server waits for input
}

// Took returns the time from the request to the outcome, or 0 if there is none yet.
func (c *Call) Took() time.Duration {
	if c.End.IsZero() {
		return 0
	}
	return max(c.End.Sub(c.Start), 0)
}

// Settled reports whether no later record can change the call.
func (c *Call) Settled() bool { return c.settled }

// AwaitsInput reports whether the server has asked for input, and the client has yet to give it.
func (c *Call) AwaitsInput() bool { return c.round != nil }

// Title is the name that leads the call's row.
func (c *Call) Title() string {
	switch {
	case c.Kind == KindStray && c.Name != "":
		return c.Name
	case c.Kind == KindStray && c.From == trace.Client:
		return "stdin"
	case c.Kind == KindStray:
		return "stdout"
	case c.Kind == KindOrphan:
		return "response"
	case c.Kind != KindCall:
		return string(c.Kind)
	case c.Name != "":
		return c.Name
	}
	return c.Method
}

// Verdict says in a word or two how the call went.
func (c *Call) Verdict() string {
	switch {
	case c.Kind == KindStray:
		return "Not JSON-RPC"
	case c.Kind == KindOrphan:
		return "Unmatched"
	case c.Kind == KindGap:
		return "Lost"
	case c.Kind == KindDamaged:
		return "Unreadable"
	case c.Failure == ToolError:
		return "Tool error"
	case c.Failure == TaskError:
		return "Task failed"
	case c.Status == Failed:
		return "Error"
	case c.Status == Blocked:
		return "Blocked"
	case c.Status == Cancelled:
		return "Cancelled"
	case c.Unanswered:
		return "No answer"
	case c.round != nil:
		return "Needs input"
	case c.Status == Pending:
		return "Pending"
	}
	return "OK"
}

// Milliseconds is how JSON and spreadsheets give a duration.
func Milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
