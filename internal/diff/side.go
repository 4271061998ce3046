package diff

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"sightglass/internal/jsonrpc"
	"sightglass/internal/lint"
	"sightglass/internal/session"
	"sightglass/internal/trace"
)

// compared lists the methods whose calls are aligned: those that a model makes.
var compared = []string{"tools/call", "resources/read", "prompts/get"}

// A side is one session, reduced to what aligning takes. Payloads stay in its file.
type side struct {
	*lint.Checker
	calls    []call
	subjects map[subject]*subject
	listings map[string]*listing // by method

	rules   Rules
	current *trace.Record // the one being paired
	open    map[int]int32 // from a row to its call
	running int           // calls that await their answer
}

// A subject is what a call is of, and stands for it in many calls.
type subject struct {
	method, name string
	hash         uint64
}

type call struct {
	*subject
	arguments digest
	// rawArguments and rawOutcome hash the bytes, so that most calls are found the same without a read.
	rawArguments, rawOutcome uint64
	asked, outcome           session.Part // outcome is zero if there is none
	took                     time.Duration
	row                      int32
	status                   session.Status
	whole                    bool // nothing of it was redacted, cut or left out
	concurrent               bool // it overlapped another
}

// identity is equal for the same call with the same arguments.
func (c *call) identity() uint64 { return mix(c.hash, c.arguments.hash) }

// A listing is where the pages of the last list of tools, prompts or resources are.
type listing struct {
	pages    []session.Part
	complete bool
}

func readSide(ctx context.Context, path string, o Options, progress func(read int64)) (*side, error) {
	s := &side{subjects: map[subject]*subject{}, listings: map[string]*listing{}, open: map[int]int32{}, rules: o.Rules}
	// In structural mode too, a call is known by the values of its arguments.
	s.rules.Mode = Semantic
	unsettled := map[int]*session.Call{}
	var err error
	s.Checker, err = lint.Open(path, o.Lint, session.Observer{
		Record: func(r *trace.Record) { s.current = r },
		Started: func(c *session.Call) {
			unsettled[c.Index] = c
			s.started(c)
		},
		Settled: func(c *session.Call) {
			delete(unsettled, c.Index)
			s.settled(c)
		},
	})
	if err != nil {
		return nil, err
	}
	for more, done := true, int64(0); more && err == nil; done = s.Offset() {
		if more, err = s.Advance(1 << 13); err == nil {
			progress(s.Offset() - done)
			err = ctx.Err()
		}
	}
	for _, c := range unsettled { // of a live session
		s.settled(c)
	}
	if err != nil {
		s.Close()
	}
	return s, err
}

// message returns a part, from memory if it is the record being paired.
func (s *side) message(p session.Part) (trace.Record, jsonrpc.Message) {
	if s.current != nil && s.current.Place == p.Place {
		return *s.current, nth(s.current.Message, p.Index)
	}
	return s.read(p)
}

// read is safe for concurrent use.
func (s *side) read(p session.Part) (trace.Record, jsonrpc.Message) {
	if p.Place.Length == 0 {
		return trace.Record{}, jsonrpc.Message{}
	}
	record, err := s.RecordAt(p.Place)
	if err != nil {
		return trace.Record{Payload: trace.Truncated}, jsonrpc.Message{}
	}
	return record, nth(record.Message, p.Index)
}

func nth(raw string, index int32) jsonrpc.Message {
	for m := range jsonrpc.Each(raw) {
		if index--; index < 0 {
			return m
		}
	}
	return jsonrpc.Message{}
}

func argumentsOf(request jsonrpc.Message) gjson.Result {
	if request.Method == "resources/read" {
		return gjson.Parse(`{"uri":` + request.Params.Get("uri").Raw + `}`)
	}
	if arguments := request.Params.Get("arguments"); arguments.Type != gjson.Null {
		return arguments
	}
	return gjson.Parse("{}")
}

// outcomeOf returns a response's result or error, or those in a task's last status.
func outcomeOf(m jsonrpc.Message) (result, failure gjson.Result) {
	if result, failure = m.Result, m.Error; m.Kind == jsonrpc.Notification {
		result = m.Params
	}
	if strings.Contains(result.Raw, `"taskId"`) && result.Get("taskId").Exists() && result.Get("status").Exists() {
		return result.Get("result"), result.Get("error")
	}
	return result, failure
}

func (s *side) started(c *session.Call) {
	if c.From != trace.Client || !slices.Contains(compared, c.Method) {
		return
	}
	key := subject{method: c.Method, name: c.Name}
	if s.subjects[key] == nil {
		s.subjects[key] = &subject{c.Method, c.Name, xxhash.Sum64String(c.Method + "\n" + Scrub(c.Name))}
	}
	_, request := s.message(c.Parts[0])
	arguments, hasher := argumentsOf(request), comparer{Rules: s.rules}
	if s.running > 0 {
		s.calls[len(s.calls)-1].concurrent = true
	}
	s.open[c.Index] = int32(len(s.calls))
	s.calls = append(s.calls, call{
		subject: s.subjects[key], arguments: hasher.digest(path{{name: "arguments"}}, arguments), rawArguments: xxhash.Sum64String(arguments.Raw),
		asked: c.Parts[0], row: int32(c.Index), concurrent: s.running > 0,
	})
	s.running++
}

func (s *side) settled(c *session.Call) {
	if _, isListing := catalogues[c.Method]; isListing && c.Status == session.OK {
		s.listed(c)
	}
	at, isOpen := s.open[c.Index]
	if !isOpen {
		return
	}
	delete(s.open, c.Index)
	s.running--
	one := &s.calls[at]
	one.status, one.took, one.whole = c.Status, c.Took(), !c.Redacted && c.Payload == trace.Whole
	// What comes after the client gave up is a matter of timing.
	if c.Outcome > 0 && c.Status != session.Cancelled {
		one.outcome = c.Parts[c.Outcome]
		_, m := s.message(one.outcome)
		result, failure := outcomeOf(m)
		one.rawOutcome = mix(xxhash.Sum64String(result.Raw), xxhash.Sum64String(failure.Raw))
	}
}

func (s *side) listed(c *session.Call) {
	_, request := s.message(c.Parts[0])
	record, response := s.message(c.Parts[c.Outcome])
	l := s.listings[c.Method]
	if !request.Params.Get("cursor").Exists() || l == nil {
		l = &listing{}
		s.listings[c.Method] = l
	}
	l.pages = append(l.pages, c.Parts[c.Outcome])
	l.complete = response.Result.Get("nextCursor").Str == "" && record.Payload != trace.Truncated
}
