package convert

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// A LogStart is what a client's log says of one server, from a start to the next. Nothing in it is redacted.
type LogStart struct {
	*draft
	Client string // the client's id
	// HasArgs is set if Launch.Argv is the whole command, and not only the program.
	HasArgs bool

	log    *clientLog
	step   int       // see clientLog.step
	before *LogStart // the same server's start before this one, or nil
	last   bool      // no later start of the server is in the log

	connected, stopping, refused bool
	serverClosed                 bool // the server's side of the pipe closed before the client's
	twice                        bool // the client started the server twice at once
	hasMessages                  bool // the log has the messages, so that none need be inferred
	ending                       *trace.Ending
	ended                        time.Time
	waiting                      []openRequest // the client's, oldest first
	inferred                     int           // how many ids have been made up
}

// Failed reports whether the server did not start, refused the handshake or died.
func (s *LogStart) Failed() bool { return s.refused || s.ending != nil && s.ending.Failed() }

// Last returns the time of the newest thing that is known of the session.
func (s *LogStart) Last() time.Time {
	if len(s.records) == 0 {
		return s.Time
	}
	return s.records[len(s.records)-1].Time
}

// Trace returns the session as a trace that starts with h. With launchOnly it has no records.
func (s *LogStart) Trace(h trace.Header, scrubber *Scrubber, launchOnly bool) []byte {
	copied := draft{Header: h}
	if !launchOnly {
		copied.records = slices.Clone(s.records)
		for i, r := range copied.records {
			if r.Ending != nil {
				copied.records[i].Ending = new(*r.Ending)
			}
		}
	}
	return copied.write(scrubber)
}

func (s *LogStart) stderr(text string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" {
			s.add(trace.Record{Time: s.log.now, Type: trace.Stderr, Size: int64(len(line)), Text: strings.ToValidUTF8(line, "\uFFFD")})
		}
	}
}

func (s *LogStart) stray(text string) {
	s.add(trace.Record{Time: s.log.now, Type: trace.Stray, From: trace.Server, Size: int64(len(text)), Text: strings.ToValidUTF8(text, "\uFFFD")})
}

var (
	// These are the words of V8 and of Bun for a line that is not JSON. The first two quote its start.
	notJSON = lazy.Regexp(`"(.*)"(?:\.\.\.)? is not valid JSON|JSON Parse error: Unexpected identifier "(.*)"|` +
		`JSON Parse error|(?:in|after) JSON at position|Unexpected end of JSON input`)
	notSpawned = lazy.Regexp(`spawn (.+?) E[A-Z]+\b|not found in \$PATH: "(.+)"|posix_spawn '(.+)'`)
	justClosed = lazy.Regexp(`(?i)^(?:\w*Error: )?(?:MCP error -\d+: )?(?:connection|client) closed\.?$`)
	// A header or a JSON member stays one word, so that redaction sees its name beside its value.
	awaitsValue = lazy.Regexp(`(?i)(?::|[:= ]"?(?:bearer|basic|token))$|^bearer$`)
	address     = lazy.Regexp(`https?://[^\s"']*[^\s"':,.)]`)
)

// complaint takes an error in the client's own words. Most only follow from another, and are passed over.
func (s *LogStart) complaint(words string) {
	if m := notJSON.Get().FindStringSubmatch(words); m != nil && s.Transport == trace.Stdio {
		if quoted := m[1] + m[2]; quoted != "" {
			s.stray(quoted)
		} else {
			s.stray("A line that the client logged only as: " + words)
		}
	} else if notSpawned.Get().MatchString(words) {
		s.fail(words)
	}
}

// fail takes the client's reason for giving up. Once the server has connected, that no longer ends its session.
func (s *LogStart) fail(words string) {
	words, _, _ = strings.Cut(phrase.WithoutColours(strings.TrimSpace(words)), "\n")
	words = strings.ToValidUTF8(words, "\uFFFD")
	switch note := s.log.name + " logged: " + words; {
	case words == "" || justClosed.Get().MatchString(words):
		s.died()
	case s.stopping:
	case s.connected:
		if len(s.Notes) < 3 && !slices.Contains(s.Notes, note) {
			s.Notes = append(s.Notes, note)
		}
	case s.ending == nil || s.ending.Crashed:
		if m := notSpawned.Get().FindStringSubmatch(words); m != nil && s.Launch.Argv == nil {
			s.Launch.Argv = []string{m[1] + m[2] + m[3]}
		}
		s.ending, s.ended = &trace.Ending{Error: words}, s.log.now
	}
}

// died notes that the server went away. Most logs do not say with which status.
func (s *LogStart) died() {
	if s.ending == nil && !s.stopping {
		s.ending, s.ended = &trace.Ending{Crashed: true}, s.log.now
	}
}

func (s *LogStart) exited(status int) {
	if !s.stopping && (s.ending == nil || s.ending.Crashed) {
		s.ending, s.ended = &trace.Ending{ExitCode: &status}, s.log.now
	}
}

// command takes a command line that the client has joined with spaces.
func (s *LogStart) command(line string) {
	var words []string
	for word := range strings.FieldsSeq(line) {
		if last := len(words) - 1; last >= 0 && awaitsValue.Get().MatchString(words[last]) {
			words[last] += " " + word
		} else {
			words = append(words, word)
		}
	}
	s.Launch.Argv, s.HasArgs = words, true
}

// remote notes that the server is at an address, which the text may hold.
func (s *LogStart) remote(text string) {
	if s.Transport = trace.Streamable; s.URL == "" {
		s.URL = address.Get().FindString(text)
	}
	s.lack(trace.NoHTTPHeaders, trace.NoRoutingHeaders)
}

// alive takes a line which shows that the server has answered. In a log without messages, an inferred handshake stands for that.
func (s *LogStart) alive() {
	if !s.connected && !s.hasMessages {
		id := s.inferredID()
		s.outlined(s.Time, trace.Client, jsonrpc.NewRequest(id, mcp.Initialize, ""))
		s.records = slices.Insert(s.records[:len(s.records)-1], 0, s.records[len(s.records)-1])
		s.outlined(s.log.now, trace.Server, jsonrpc.NewResult(id, "{}"))
	}
	s.connected, s.ending = true, nil // what closed before was an earlier process
}

func (s *LogStart) inferredID() string {
	s.inferred++
	s.lack(trace.NoIDs)
	return `"log-` + strconv.Itoa(s.inferred) + `"`
}

// called takes a tool call in a log without messages.
func (s *LogStart) called(tool string) {
	s.alive()
	id := s.inferredID()
	s.waiting = append(s.waiting, openRequest{id: id, name: tool})
	s.outlined(s.log.now, trace.Client, jsonrpc.NewRequest(id, mcp.CallTool, jsonrpc.Object("name", jsonrpc.Quote(tool))))
}

// returned ends the oldest open call of a tool. The failure is empty if it succeeded.
func (s *LogStart) returned(tool, failure string) {
	at := slices.IndexFunc(s.waiting, func(r openRequest) bool { return r.name == tool })
	if at < 0 {
		return
	}
	result := "{}"
	if failure != "" {
		result = jsonrpc.Object("isError", "true", "content", "["+jsonrpc.Object("type", `"text"`, "text", jsonrpc.Quote(failure))+"]")
	}
	s.outlined(s.log.now, trace.Server, jsonrpc.NewResult(s.waiting[at].id, result))
	s.waiting = slices.Delete(s.waiting, at, at+1)
}

// finish writes the ending last, since stderr can reach a log after it.
func (s *LogStart) finish() {
	if !s.hasMessages {
		s.lack(trace.NoHandshake, trace.NoOtherMessages, trace.NoPayloads, trace.NoEnvelopes)
	}
	if s.step == 0 && !slices.ContainsFunc(s.records, func(r trace.Record) bool { return r.Type == trace.Stderr }) {
		s.lack(trace.NoStderr) // it may have been above the cut
	}
	for _, r := range s.records[:min(len(s.records), 3)] {
		// Claude Desktop starts servers through a helper of its own, which says this on their stderr.
		if reason, is := strings.CutPrefix(r.Text, "Failed to spawn process: "); is && s.ending != nil && s.ending.Crashed {
			s.ending = &trace.Ending{Error: strings.Join(append(slices.Clip(s.Launch.Argv[:min(len(s.Launch.Argv), 1)]), reason), ": ")}
		}
	}
	if s.ending != nil {
		s.end(slices.MaxFunc([]time.Time{s.ended, s.Last()}, time.Time.Compare), *s.ending)
	}
}
