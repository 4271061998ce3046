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
	Start   Type = "start"   // the first line, which describes the session and its launch
	Message Type = "message" // a JSON-RPC message or batch
	Stray   Type = "stray"   // a line on stdin or stdout, or an HTTP body or event, that is not JSON-RPC. Blank lines are not recorded
	Stderr  Type = "stderr"  // a line of the server's stderr
	// Gap stands for records that were lost, because the disk failed or the session reached its size limit.
	// They use up sequence numbers, and the gap takes the last of those.
	Gap Type = "gap"
	// Orphaned says that the proxy's input has closed and its parent has ended, while the server runs on.
	Orphaned Type = "orphaned"
	Rules    Type = "rules"   // the tools that are blocked and hidden from here on. Before the first such record there are none
	Hidden   Type = "hidden"  // the tools taken out of the next tools/list result, which is recorded as the client got it
	HTTP     Type = "http"    // a step of an HTTP exchange
	Fault    Type = "fault"   // an internal error that the proxy survived
	Unbuilt  Type = "unbuilt" // the output of a build that failed, so that the server was not restarted
	End      Type = "end"     // the last line, which says how the server ended
	// Damaged stands for a line that could not be read. Only a copy of a file, such as an import, stores this type.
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
// Its encoder is written by hand. The tags give the manual the names that the encoder writes.
type Record struct {
	Seq  int64     `json:"seq"`  // the order in which the proxy read the lines, so a response never precedes its request
	Time time.Time `json:"time"` // in UTC
	Type Type      `json:"type"`
	From Side      `json:"from,omitempty"` // the sender of a message or a stray line
	Size int64     `json:"size,omitempty"` // bytes on the wire, without the line ending

	// Message is the message as JSON, with its key order and numbers as they were sent. If the payload is not whole, it has only the metadata.
	Message string `json:"message,omitempty" manual:"any JSON"`
	// Text is a stray or stderr line, the start of a truncated message, or the explanation of any other record.
	Text string `json:"text,omitempty"`
	// Payload is absent for a whole line. A `truncated` line was over the limit on size or nesting.
	// An `uncaptured` one was left out by metadata capture, or was an HTTP body that could not be read.
	Payload  Payload  `json:"payload,omitempty"`
	Redacted []string `json:"redacted,omitempty"` // the kinds of secret that were taken out
	// Removed has an element for each `[REDACTED]` in a whole payload, in order. The element is empty for a marker that was
	// already in the traffic. Traces of version 0.1 lack this field.
	Removed      []redact.Removal `json:"removed,omitempty"`
	InvalidUTF8  bool             `json:"invalidUtf8,omitempty"`  // bytes that were not UTF-8 are stored as U+FFFD
	Unterminated bool             `json:"unterminated,omitempty"` // the stream ended before this stray line did
	Diverted     bool             `json:"diverted,omitempty"`     // the server wrote this line to stdout, and `--divert-stdout` sent it to stderr
	// Blocked is set if the client sent this and the proxy kept it from the server. The blocked part of a batch is a record of its own.
	Blocked bool `json:"blocked,omitempty"`
	// Refused is set if the call was blocked because no server was running. It came before this session, and has the time of the session's start.
	Refused bool `json:"refused,omitempty"`
	// Injected is set if the proxy sent this in the server's place: a refusal, an error or a cancellation at a restart, or a change notification.
	Injected bool  `json:"injected,omitempty"`
	Lost     int64 `json:"lost,omitempty"` // how many records a gap stands for

	// Conn numbers the scope of ids and progress tokens over HTTP, from 1. It is never the TCP connection. All requests of one
	// MCP session share a number, as do an HTTP+SSE stream and its POSTs. A resumed stream keeps its number. Any other request has its own.
	Conn int64 `json:"conn,omitempty"`
	// Exchange numbers the HTTP request that the record is about, or that carried it, from 1.
	Exchange int64 `json:"exchange,omitempty"`
	// Redelivered is set if the server repeated this event on a resumed stream. Readers do not pair or count it again.
	Redelivered bool `json:"redelivered,omitempty"`

	HTTP   *Step   `json:"http,omitempty"`  // only in an `http` record
	Tools  *Tools  `json:"tools,omitempty"` // only in a `rules` or `hidden` record
	Ending *Ending `json:"-"`               // only in an End record, whose line has its fields at the top level
	Place  Place   `json:"-"`               // set by a Reader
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
	Format int       `json:"sightglass"` // the version of the format
	Type   Type      `json:"type"`
	Seq    int64     `json:"seq"`
	Time   time.Time `json:"time"`
	ID     string    `json:"id"`               // the session's id
	Name   string    `json:"name"`             // the server's name in its config
	Client string    `json:"client,omitempty"` // the id of the client whose config named the server
	Entry  string    `json:"entry,omitempty"`  // the id of that entry
	// Transport is `stdio`, `http` (Streamable HTTP) or `sse` (HTTP+SSE). A listener always writes `http`, since its clients choose later.
	Transport string `json:"transport"`
	// URL is a remote server's address, without its user, the values in its query, or parts of its path that look like keys.
	URL          string   `json:"url,omitempty"`
	Capture      Capture  `json:"capture"`
	PayloadLimit int64    `json:"payloadLimit"`    // the most bytes kept of one message
	Recorder     Recorder `json:"recorder"`        // the proxy that wrote the trace
	Launch       Launch   `json:"launch"`          // how the server was started
	Notes        []string `json:"notes,omitempty"` // what the proxy warned of at the start
	// Altered lists how the proxy was told to change the traffic. If it is absent, and there is no `rules` record
	// and no restart, every byte passed unchanged.
	Altered []Alteration `json:"altered,omitempty"`
	Origin  Origin       `json:"origin,omitempty"` // absent for a real client and a real server
	Replay  *Replay      `json:"replay,omitempty"` // set in a replay, once it is over
	// Restart is set if this server replaced another while the client stayed connected. The trace then starts
	// with the repeated handshake, whose ids begin with `sightglass-`.
	Restart *Restart `json:"restart,omitempty"`

	// ImportedClient replaces `client` in an imported session, which belongs to no config on this machine.
	ImportedClient string `json:"importedClient,omitempty"`
	// Source names the tool that recorded the session, if that was not Sightglass.
	Source string `json:"source,omitempty"`
	// Logged is set if the session was pieced together from a client's log, or from pasted text.
	Logged bool `json:"logged,omitempty"`
	// NotCaptured lists what that tool never recorded, so that its absence proves nothing.
	NotCaptured []Aspect `json:"notCaptured,omitempty"`
	// Incomplete is that tool's reason for having stopped early.
	Incomplete string `json:"incomplete,omitempty"`
}

// A Restart links a session to the one before it.
type Restart struct {
	Of    string `json:"of"`    // the id of the previous session
	Cause string `json:"cause"` // `request`, `crash` or `change`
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
	FromTry      Origin = "try"      // the user played the client, in Try or with `call`, `tools` or `check`
	FromMock     Origin = "mock"     // Sightglass played the server
	FromImport   Origin = "import"   // the session comes from a file that was recorded elsewhere, and has no process ids
	FromLog      Origin = "log"      // the session is an entry's last start, as its client logged it on this machine
	FromSnapshot Origin = "snapshot" // a snapshot is being read as a session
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
	// KeepAlive starts the server again when it ends by itself.
	KeepAlive Alteration = "keep-alive"
	// Watch restarts the server when its files change.
	Watch Alteration = "watch"
	// DeclareListChanged tells the client that the list of tools can change. The trace keeps what the server itself declared.
	DeclareListChanged Alteration = "declare-list-changed"
)

// Recorder identifies the proxy that wrote a trace.
type Recorder struct {
	Version string `json:"version"`
	PID     int    `json:"pid"`
	Parent  int    `json:"parentPid"`
	// Started is when the proxy started, in the system's own unit. It tells the proxy from a later process with the same id.
	Started       int64  `json:"started,omitempty"`
	ParentStarted int64  `json:"parentStarted,omitempty"` // the same for the proxy's parent
	Boot          string `json:"boot,omitempty"`          // a hash that names the machine and the boot in which those ids and times hold
	// Zone is the machine's offset from UTC at the start, such as +09:00. A server's times without a zone are read in it.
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
	Argv    []string `json:"argv"`              // the command, redacted
	Program string   `json:"program,omitempty"` // the program that ran, unless none was found
	Dir     string   `json:"cwd"`
	Path    string   `json:"path"` // the server's PATH
	// ClientDir is the folder in which the client started the proxy, if `--cwd` named another.
	ClientDir string `json:"clientCwd,omitempty"`
	// ClientPath is the PATH that the client gave the proxy, before any folder was added.
	ClientPath string   `json:"clientPath"`
	Env        []string `json:"env"` // the names of the variables, without their values
	// Unexpanded names the variables whose value was still a placeholder such as ${TOKEN}.
	Unexpanded []string `json:"unexpanded,omitempty"`
	// FromShell names the variables that `--from-shell` took from the user's shell. The command keeps their placeholders.
	FromShell []string `json:"fromShell,omitempty"`
	PID       int      `json:"pid,omitempty"`
	Started   int64    `json:"started,omitempty"` // when the server started, in the system's own unit
	Group     int      `json:"group,omitempty"`   // the server's process group
	Pipes     []string `json:"pipes,omitempty"`   // the system's names for its stdin and stdout, which find a leftover process
}

// An Ending is how the server ended. Exactly one of ExitCode, Signal, Error, Crashed and Unknown is set.
type Ending struct {
	ExitCode *int   `json:"exitCode,omitempty"`
	Signal   string `json:"signal,omitempty"` // the name of the signal that ended the server
	Error    string `json:"error,omitempty"`  // why the server could not start
	// Crashed is set if another tool recorded only that the server crashed.
	Crashed bool `json:"crashed,omitempty"`
	// Unknown is set if the session is only the text of an error, which does not say whether the server ended.
	Unknown bool `json:"unknown,omitempty"`
	// Asked is how the client first told the server to stop: `eof` or a signal's name. It is `restart` if the proxy
	// ended the server in order to start another, and absent if the server ended by itself.
	Asked string `json:"asked,omitempty"`
	// Remote is set if the server is a URL, so that the ending is that of the proxy.
	Remote  bool  `json:"remote,omitempty"`
	Records int64 `json:"records"` // the number of lines between the first and the last
	Lost    int64 `json:"lost"`    // the number of records in all gaps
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
