// Package trace defines the file that a session is recorded in, and reads and
// writes it. docs/reference/trace-format.md describes the format.
package trace

import (
	"fmt"
	"slices"
	"time"

	"sightglass/internal/redact"
)

// Version is the newest format that this build reads, and the one it writes.
const Version = 1

// Type says what a record holds.
type Type string

// The types of record.
const (
	Start   Type = "start"   // the first line
	Message Type = "message" // a JSON-RPC message or batch
	Stray   Type = "stray"   // a line on the protocol channel that is not JSON-RPC
	Stderr  Type = "stderr"  // a line of the server's stderr
	Gap     Type = "gap"     // records that could not be written
	// Orphaned says that the proxy's input has closed and its parent has ended, while the server runs on.
	Orphaned Type = "orphaned"
	Rules    Type = "rules"   // the tools that are blocked and hidden from here on
	Hidden   Type = "hidden"  // the tools taken out of the next tools/list result
	HTTP     Type = "http"    // a step of an HTTP exchange
	Fault    Type = "fault"   // an internal error that the proxy went on after
	Unbuilt  Type = "unbuilt" // the output of a build that failed, so that the server was not restarted
	End      Type = "end"     // the last line
	// Damaged is what a Reader gives for a line that it cannot read. Only a copy of a file holds it as such.
	Damaged Type = "damaged"
)

// Side is one end of the conversation.
type Side string

// The two sides.
const (
	Client Side = "client"
	Server Side = "server"
)

// Other returns the opposite side.
func (s Side) Other() Side {
	if s == Client {
		return Server
	}
	return Client
}

// Payload says how much of a line was kept.
type Payload string

// The states of a payload. Redaction is reported apart, since it combines with each.
const (
	Whole      Payload = ""
	Truncated  Payload = "truncated"  // over the limit on size or nesting
	Uncaptured Payload = "uncaptured" // left out by the metadata capture mode
)

// Capture is how much of each message a session keeps.
type Capture string

// The capture modes.
const (
	Full     Capture = "full"
	Metadata Capture = "metadata"
)

// A Record is one line of a trace: something that was seen, with no judgement.
type Record struct {
	Seq  int64
	Time time.Time
	Type Type
	From Side  // messages and stray lines only
	Size int64 // bytes on the wire, without the line ending

	// Message is valid JSON. Unless Payload is Whole it is only the metadata.
	Message string
	// Text is a stray or stderr line, the start of a truncated message, a gap's cause, or Tools in words.
	Text     string
	Payload  Payload
	Redacted []string // the kinds of secret taken out
	// Removed has an element for each marker in Message, or in the Text of a stray or stderr line.
	// It is empty if the payload is not Whole, and in a trace from before it was recorded.
	Removed      []redact.Removal
	InvalidUTF8  bool  // bytes that were not UTF-8 are stored as U+FFFD
	Unterminated bool  // stray only: the stream ended before the line did
	Diverted     bool  // stderr only: the server wrote the line to stdout, and the client did not get it there
	Blocked      bool  // the client sent this, and the proxy kept it from the server: for a rule, unless Refused is set
	Refused      bool  // it came before this session began, while no server was running
	Injected     bool  // the proxy sent this to the client, in the server's place
	Lost         int64 // gaps only: how many records are missing

	// Conn is the scope of a message's id: one client's session, or the one POST
	// where there is no session. It is 0 on stdio.
	Conn int64
	// Exchange numbers the HTTP request that the record is about, or that carried it.
	Exchange    int64
	Redelivered bool // the server sent this event before, and repeats it on a resumed stream

	HTTP   *Step   // HTTP only
	Tools  *Tools  // Rules and Hidden only
	Ending *Ending // End only
	Place  Place   // set by a Reader
}

// Tools names the tools that the user's rules act on.
type Tools struct {
	Blocked []string `json:"blocked,omitempty"`
	Hidden  []string `json:"hidden,omitempty"`
}

// A Place is where a record's line lies in its file.
type Place struct {
	Offset int64
	Length int32
}

// A Header is the first line of a trace.
type Header struct {
	Format       int       `json:"sightglass"`
	Type         Type      `json:"type"`
	Seq          int64     `json:"seq"`
	Time         time.Time `json:"time"`
	ID           string    `json:"id"`
	Name         string    `json:"name"`
	Client       string    `json:"client,omitempty"` // the id of the client whose config named the server
	Entry        string    `json:"entry,omitempty"`  // the id of that entry
	Transport    string    `json:"transport"`
	URL          string    `json:"url,omitempty"` // of a remote server, redacted
	Capture      Capture   `json:"capture"`
	PayloadLimit int64     `json:"payloadLimit"`
	Recorder     Recorder  `json:"recorder"`
	Launch       Launch    `json:"launch"`
	Notes        []string  `json:"notes,omitempty"` // what the proxy warned of at the start
	// Altered lists how the proxy was told at its start to change the traffic. If it
	// is empty and there is no Rules record, every byte passed.
	Altered []Alteration `json:"altered,omitempty"`
	Origin  Origin       `json:"origin,omitempty"` // empty for a real client and a real server
	Replay  *Replay      `json:"replay,omitempty"` // set once a replay is over
	// Restart is set if this server took another's place, behind a client that stayed connected.
	Restart *Restart `json:"restart,omitempty"`

	// ImportedClient takes the place of Client in an imported session, which belongs to no config on this machine.
	ImportedClient string `json:"importedClient,omitempty"`
	// Source names the tool that recorded the session, if that was not Sightglass.
	Source string `json:"source,omitempty"`
	// Logged is set if the session was pieced together from a client's log.
	Logged bool `json:"logged,omitempty"`
	// NotCaptured lists what that tool never recorded, so that its absence proves nothing.
	NotCaptured []Aspect `json:"notCaptured,omitempty"`
	// Incomplete is that tool's reason for having stopped early.
	Incomplete string `json:"incomplete,omitempty"`
}

// A Restart links a session to the one before it.
type Restart struct {
	Of    string `json:"of"`    // that session's id
	Cause string `json:"cause"` // one of the three below
}

// The causes of a restart.
const (
	OnRequest = "request"
	OnCrash   = "crash"
	OnChange  = "change" // to a watched file
)

// An Origin says how a session came about.
type Origin string

// The origins.
const (
	FromReplay   Origin = "replay"   // Sightglass played the client
	FromTry      Origin = "try"      // the user played the client, by hand or with one command
	FromMock     Origin = "mock"     // Sightglass played the server
	FromImport   Origin = "import"   // it comes from a file that was recorded elsewhere
	FromLog      Origin = "log"      // it is an entry's last start, as its client logged it on this machine
	FromSnapshot Origin = "snapshot" // it is a snapshot, read as a session
)

// An Alteration is a change to the traffic that the user asked for.
type Alteration string

// The alterations.
const (
	// DivertStdout sends what is not JSON-RPC from the server's stdout to stderr.
	DivertStdout Alteration = "divert-stdout"
	// StdioToHTTP carries a stdio client's messages to a remote server, and answers those that fail on the way.
	StdioToHTTP Alteration = "stdio-to-http"
	// HTTPToStdio carries the messages of HTTP clients to a stdio server.
	HTTPToStdio Alteration = "http-to-stdio"
	// KeepAlive starts the server again when it ends by itself, and Watch when its files change.
	KeepAlive Alteration = "keep-alive"
	Watch     Alteration = "watch"
	// DeclareListChanged tells the client that the list of tools can change. The trace has the server's own words.
	DeclareListChanged Alteration = "declare-list-changed"
)

// Recorder identifies the proxy that wrote a trace.
type Recorder struct {
	Version string `json:"version"`
	PID     int    `json:"pid"`
	Parent  int    `json:"parentPid"`
	// Started and ParentStarted tell each process from a later one with its id, as
	// proctree.Process.Started does. They mean nothing outside Boot. Zero is unknown.
	Started       int64  `json:"started,omitempty"`
	ParentStarted int64  `json:"parentStarted,omitempty"`
	Boot          string `json:"boot,omitempty"` // as proctree.Boot gives it
	// Zone is the machine's offset from UTC at the start, such as +09:00. It is empty if that is unknown.
	Zone string `json:"zone,omitempty"`
	// Restarts is set if the proxy takes requests to restart its server.
	Restarts bool `json:"restarts,omitempty"`
}

// ZoneLayout is how Recorder.Zone is written.
const ZoneLayout = "-07:00"

// Zone returns the recorder's offset from UTC. A trace that does not say is taken to be from this machine.
func (h Header) Zone() time.Duration {
	at, err := time.Parse(ZoneLayout, h.Recorder.Zone)
	if err != nil {
		at = h.Time.Local()
	}
	_, seconds := at.Zone()
	return time.Duration(seconds) * time.Second
}

// Launch is how the server was really started.
type Launch struct {
	Argv    []string `json:"argv"`
	Program string   `json:"program,omitempty"` // empty if the command was not found
	Dir     string   `json:"cwd"`
	Path    string   `json:"path"` // the server's PATH
	// ClientDir is the folder that the client started the proxy in, if that is not Dir.
	ClientDir string `json:"clientCwd,omitempty"`
	// ClientPath is the PATH that the client gave the proxy, before any folder was added.
	ClientPath string   `json:"clientPath"`
	Env        []string `json:"env"` // names only
	// Unexpanded names the variables whose value was still a placeholder such as ${TOKEN}.
	Unexpanded []string `json:"unexpanded,omitempty"`
	// FromShell names the variables whose value came from the user's shell.
	FromShell []string `json:"fromShell,omitempty"`
	PID       int      `json:"pid,omitempty"`
	Started   int64    `json:"started,omitempty"` // as Recorder.Started
	// Group is the server's process group, and Pipes the system's names for its input and output.
	Group int      `json:"group,omitempty"`
	Pipes []string `json:"pipes,omitempty"`
}

// An Ending is how the server ended. Exactly one of ExitCode, Signal, Error, Crashed and Unknown is set.
type Ending struct {
	ExitCode *int   `json:"exitCode,omitempty"`
	Signal   string `json:"signal,omitempty"`
	Error    string `json:"error,omitempty"` // why the server could not start
	// Crashed is all that another tool's file says of how the server died.
	Crashed bool `json:"crashed,omitempty"`
	// Unknown is for an error's text alone, which does not say whether the server ended at all.
	Unknown bool `json:"unknown,omitempty"`
	// Asked is how the client first told the server to stop: "eof" or a signal's
	// name. It is "restart" if the proxy did, for another server. It is empty if the server ended by itself.
	Asked string `json:"asked,omitempty"`
	// Remote says that the server is a URL, so that it is the proxy that ended.
	Remote  bool  `json:"remote,omitempty"`
	Records int64 `json:"records"` // lines between the first and the last
	Lost    int64 `json:"lost"`
}

// AskedEOF is Ending.Asked when the client closed one of the server's pipes.
const AskedEOF = "eof"

// AskedRestart is Ending.Asked when the proxy ended the server in order to start another.
const AskedRestart = "restart"

// Failed reports whether the server never started, or died without being asked to stop.
func (e *Ending) Failed() bool {
	if e.Error != "" {
		return true
	}
	return e.Asked == "" && (e.ExitCode == nil || *e.ExitCode != 0)
}

// Unprompted reports whether the ending was the server's own doing. Input from a pipe closes at once,
// so a failing status or a fault counts even after that. From 128 on, a status stands for the client's signal.
func (e *Ending) Unprompted() bool {
	faulted := slices.Contains([]string{"SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL"}, e.Signal)
	return e.Asked == "" || e.Asked == AskedEOF && (faulted || e.ExitCode != nil && *e.ExitCode > 0 && *e.ExitCode < 128)
}

// String describes the ending as a clause about the server.
func (e *Ending) String() string {
	switch {
	case e.Error != "":
		return "could not start: " + e.Error
	case e.Crashed:
		return "crashed"
	case e.Unknown:
		return "or its client reported an error"
	case e.Asked == AskedRestart:
		return "was restarted"
	case e.Remote:
		return "was disconnected"
	case e.ExitCode != nil:
		return fmt.Sprintf("exited with status %d", *e.ExitCode)
	}
	return "was ended by " + e.Signal
}
