package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unique"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/session"
)

// A loader turns a session's calls into steps.
type loader struct {
	script *Script
	file   *snapshot.File // if it is one that is read
	open   map[*session.Call]*draft
	pages  map[[2]string]*paged // by method and the cursor that leads on
	lists  map[*Step]*paged
	last   *draft // the client's newest call that is still open
	began  time.Time
	cut    string // the first call that was not recorded whole
	unsent int
	seq    int64 // of the newest record
}

// A draft is a call that has not settled.
type draft struct {
	step      *Step
	call      *session.Call
	during    *draft       // of a server's request: the client's call that was open
	questions gjson.Result // the inputRequests that await their responses
	outcome   jsonrpc.Message
}

type paged struct {
	step    *Step
	entries []string
}

// Load reads a session or a snapshot. It refuses one whose requests were not recorded whole.
func Load(path string) (*Script, error) { return newLoader().load(path, false) }

// LoadWhole is Load for a recording whose answers must be whole too.
func LoadWhole(path string) (*Script, error) { return newLoader().load(path, true) }

// LoadSnapshot is Load for a snapshot, which it also returns.
func LoadSnapshot(path string) (*Script, *snapshot.File, error) {
	if !snapshot.IsFile(path) {
		_, err := snapshot.Read(path) // it says what is wrong
		return nil, nil, cmp.Or(err, snapshot.ErrNotSnapshot)
	}
	l := newLoader()
	s, err := l.load(path, false)
	if err == nil && l.file == nil {
		err = fmt.Errorf("cannot read %s: %w", path, snapshot.ErrNotSnapshot)
	}
	return s, l.file, err
}

func newLoader() *loader {
	return &loader{script: Blank(), open: map[*session.Call]*draft{}, pages: map[[2]string]*paged{}, lists: map[*Step]*paged{}}
}

func (l *loader) load(path string, whole bool) (*Script, error) {
	stream, err := session.Open(path, session.Observer{
		Message: func(m *session.Sighting) { l.sighted(m, whole) }, Settled: l.settled, Snapshot: func(f *snapshot.File) { l.file = f },
	})
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	l.script.Header = stream.Header
	if err := stream.ReadAll(); err != nil {
		return nil, err
	}
	stream.Finish() // a live session is taken as far as it has come
	s := l.script
	s.Header, s.Facts, s.partial = stream.Header, stream.Facts, l.unsent > 0
	s.Protocol = cmp.Or(stream.Protocol, gjson.Get(s.hello, "protocolVersion").Str)
	switch {
	case l.cut != "" && s.Header.Capture == trace.Metadata:
		return nil, fmt.Errorf("%s was recorded without arguments and results: record it again with --capture full", s.Header.Name)
	case l.cut != "":
		return nil, fmt.Errorf("the call of %s was not recorded in full: record it again with full payloads, and a --payload-limit above its size", l.cut)
	case stream.Lost+stream.Damaged > 0:
		s.Notes = append(s.Notes, "The recording lacks "+phrase.Count(stream.Lost+stream.Damaged, "record")+", so calls may be missing.")
	}
	if l.unsent > 0 {
		s.Notes = append(s.Notes, "Calls that a rule blocked are not replayed, which leaves out "+phrase.Count(l.unsent, "call")+".")
	}
	l.finish()
	s.nameSecrets()
	answered := slices.ContainsFunc(s.Steps, func(step *Step) bool { return step.Result != "" })
	s.Bare = answered && s.hello == "" && s.Protocol == "" && s.Header.Transport == trace.Stdio && stream.Lost+stream.Damaged == 0
	if s.IsSnapshot() && l.file == nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, snapshot.ErrNotSnapshot)
	} else if s.IsSnapshot() {
		s.samples, s.Bare = l.file.Handles(), l.file.Bare
	}
	return s, nil
}

func (l *loader) sighted(m *session.Sighting, whole bool) {
	c := m.Call
	if c == nil || c.Kind != session.KindCall {
		return
	}
	l.script.rows, l.seq = max(l.script.rows, c.Index+1), m.Record.Seq
	if whole && m.Kind == jsonrpc.Response {
		m = l.withServerMasks(m)
	}
	m = l.script.secrets.sighted(m)
	d := l.open[c]
	isRequest := m.Kind == jsonrpc.Request
	if m.Record.Payload != trace.Whole && (isRequest && c.From == trace.Client || whole && m.Kind == jsonrpc.Response) && c.Method != mcp.Initialize {
		l.cut = cmp.Or(l.cut, c.Title())
	}
	switch {
	case d == nil && isRequest && len(c.Parts) == 1:
		l.begin(m)
		return
	case d == nil:
		return
	case isRequest:
		for key, response := range m.Params.Get("inputResponses").All() {
			question := d.questions.Get(gjson.Escape(key.Str))
			l.answer(d, snapshot.Answer{Method: question.Get("method").Str, Params: question.Get("params").Raw, Result: response.Raw})
		}
	case m.Result.Get("inputRequests").IsObject():
		d.questions = m.Result.Get("inputRequests")
	}
	if c.Outcome == len(c.Parts)-1 {
		d.outcome = m.Message
	}
	if d.step.ended = 0; c.Status != session.Pending {
		d.step.ended = m.Record.Seq
	}
}

// withServerMasks tells the markers that the server sent from those of removed secrets. It leaves a batch as it is.
func (l *loader) withServerMasks(m *session.Sighting) *session.Sighting {
	record := diff.WithServerMasks(&l.script.Header, *m.Record)
	if record.Message == m.Record.Message || record.Message[0] != '{' {
		return m
	}
	masked := *m
	masked.Record, masked.Message = &record, jsonrpc.One(record.Message)
	return &masked
}

func (l *loader) begin(m *session.Sighting) {
	c := m.Call
	tilde := slices.Contains(m.Record.Redacted, redact.KindHome)
	// Each is a part of its record's line, all of which it would keep in memory.
	method, name, params := unique.Make(c.Method).Value(), strings.Clone(m.Name), strings.Clone(m.Params.Raw)
	step := &Step{Row: c.Index, Method: method, Name: name, Params: params, sent: m.Record.Seq, tilde: tilde}
	d := &draft{step: step, call: c, during: l.last}
	switch l.open[c] = d; {
	case c.From == trace.Server || c.Method == mcp.Discover:
	case c.Method == mcp.Initialize:
		l.script.hello = cmp.Or(l.script.hello, m.Params.Raw)
	case m.Record.Blocked:
		l.unsent++
	case l.pages[[2]string{c.Method, m.Params.Get("cursor").Raw}] == nil:
		l.began = cmp.Or(l.began, m.Record.Time)
		if step.began = m.Record.Time; !l.script.IsSnapshot() { // which has no clock
			l.script.moments = append(l.script.moments, m.Record.Time)
		}
		step.at, l.last, l.script.Steps = m.Record.Time.Sub(l.began), d, append(l.script.Steps, step)
	}
}

func (l *loader) answer(during *draft, a snapshot.Answer) {
	if a.Params = jsonrpc.Except(a.Params, "_meta"); a.Params == "{}" {
		a.Params = ""
	}
	one := ask{Answer: a, given: l.seq}
	if during != nil {
		one.during = during.step
	}
	l.script.asks = append(l.script.asks, one)
	// When a server asks for roots is a matter of timing.
	if during == nil || a.Method == mcp.ListRoots && !mcp.IsModern(during.call.Revision) {
		l.script.Answers = append(l.script.Answers, a)
	} else {
		during.step.Asks = append(during.step.Asks, a)
	}
}

func (l *loader) settled(c *session.Call) {
	d := l.open[c]
	if delete(l.open, c); d == nil {
		return
	} else if l.last == d {
		l.last = nil
	}
	step := d.step
	if step.Status, step.took = c.Status, c.Took(); c.Status == session.OK || c.Status == session.Failed {
		step.Result, step.Error = diff.Outcome(d.outcome)
		step.Result, step.Error = l.shared(c, step.Result), strings.Clone(step.Error)
	}
	if c.From == trace.Server && c.Method != mcp.Ping && step.Result+step.Error != "" {
		l.answer(d.during, snapshot.Answer{Method: c.Method, Params: step.Params, Result: step.Result, Error: step.Error})
	}
	listing := snapshot.ListingOf(c.Method)
	if listing == nil || c.From != trace.Client || step.Result == "" {
		return
	}
	list := cmp.Or(l.pages[[2]string{c.Method, gjson.Get(step.Params, "cursor").Raw}], &paged{step: step})
	l.lists[list.step], list.step.ended = list, step.ended
	list.step.Result = step.Result // for its cursor, which stays if the client never followed it
	for entry := range gjson.Get(step.Result, listing.Member).Values() {
		if list.entries = append(list.entries, entry.Raw); c.Method == mcp.ListTools {
			l.script.Tools[entry.Get("name").Str] = entry.Raw
		}
	}
	if next := gjson.Get(step.Result, "nextCursor"); next.Type == gjson.String {
		l.pages[[2]string{c.Method, next.Raw}] = list
	}
}

// shared returns the snapshot's own copy of a call's result if that is the same, so that it is held once.
func (l *loader) shared(c *session.Call, result string) string {
	if number, _ := strconv.Atoi(c.ID); l.file != nil && number >= 1 && number <= len(l.file.Calls) && l.file.Calls[number-1].Result == result {
		return l.file.Calls[number-1].Result
	}
	return result
}

func (l *loader) finish() {
	for _, step := range l.script.Steps {
		step.ReadOnly = readOnly(step.Method, l.script.Tools[step.Name])
		if list := l.lists[step]; list != nil {
			step.Result = jsonrpc.With(step.Result, snapshot.ListingOf(step.Method).Member, "["+strings.Join(list.entries, ",")+"]")
		}
	}
}
