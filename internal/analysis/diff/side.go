package diff

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// A side is one session, reduced to what aligning takes. Payloads stay in its file.
type side struct {
	*lint.Checker
	calls    []call
	subjects map[subject]*subject
	listings map[string]*listing // by method

	listedAt time.Time // when the last listing was answered
	zone     time.Duration
	ids      idIndex
	secrets  secrets
	obstacle string // see noteObstacle

	rules  Rules
	played func(row int) bool    // nil if every call is compared
	open   session.ByCall[int32] // from a call that awaits its answer to its index
	// digests remembers those of recent arguments, by the hash of their bytes.
	digests [1 << 16]struct {
		raw uint64
		digest
	}
	// last is the message that was paired last, which spares reading it again.
	last struct {
		jsonrpc.Message
		part
		payload trace.Payload
	}
}

// A part is a session.Part in less memory.
type part struct {
	offset        int64
	length, index int32
}

func partOf(p session.Part) part { return part{p.Place.Offset, p.Place.Length, p.Index} }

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
	plainOutcome             uint64 // outcomeHash, once it is asked for
	asked, outcome           part   // outcome is zero if there is none
	began                    int64  // in Unix nanoseconds
	took                     time.Duration
	row                      int32
	status                   session.Status
	whole                    bool // nothing of it was redacted, cut, left out or replaced by a placeholder
	concurrent               bool // it overlapped another
}

// identity is equal for the same call with the same arguments.
func (c *call) identity() uint64 { return mix(c.hash, c.arguments.hash) }

// A listing is where the pages of the last list of tools, prompts or resources are.
type listing struct {
	pages    []part
	complete bool
	headless bool // its first page is not in the recording
}

func readSide(ctx context.Context, path string, size int64, o Options, played func(int) bool, progress func(read int64)) (*side, error) {
	s := &side{subjects: map[subject]*subject{}, listings: map[string]*listing{}, rules: o.Rules, played: played}
	s.ids = idIndex{}
	// In structural mode too, a call is known by the values of its arguments.
	s.rules.Mode = Semantic
	s.secrets.replayed = o.Replay != nil
	var err error
	s.Checker, err = lint.Open(path, o.Lint, session.Observer{Message: s.sighted, Settled: s.settled})
	if err != nil {
		return nil, err
	}
	s.zone = s.Header.Zone()
	for more, done := true, int64(0); more && err == nil; done = s.Offset() {
		if more, err = s.Advance(1 << 11); err == nil { // too few to be read ahead: the other side has the other core
			progress(s.Offset() - done)
			s.reserve(size)
			err = ctx.Err()
		}
	}
	for c := range s.open.Calls() { // of a live session
		s.settled(c)
	}
	markConcurrent(s.calls)
	if len(s.calls) > 0 {
		s.read(s.calls[0].asked) // the first read of a file in UTF-16 decodes it, and must not be concurrent
	}
	if err != nil {
		s.Close()
	}
	return s, err
}

// reserve makes room for as many calls as a file of that size seems to hold,
// since growing by steps would copy them all several times.
func (s *side) reserve(size int64) {
	const sample, most = 1 << 13, 1 << 20
	if n := len(s.calls); n >= sample && cap(s.calls)-n < sample && size > s.Offset() {
		s.calls = slices.Grow(s.calls, min(int(float64(n)*float64(size-s.Offset())/float64(s.Offset()))+2*sample, most))
	}
}

// message returns a part, from memory if it was the last to be paired.
func (s *side) message(p part) (trace.Payload, jsonrpc.Message) {
	if s.last.part == p {
		return s.last.payload, s.last.Message
	}
	return s.read(p)
}

// read returns a part, and how much of it was kept. It is safe for concurrent use.
func (s *side) read(p part) (trace.Payload, jsonrpc.Message) { return p.from(s) }

// A source is a side, or a cursor in it.
type source interface {
	RecordAt(trace.Place) (trace.Record, error)
}

func (p part) from(s source) (trace.Payload, jsonrpc.Message) {
	kept := p.in(p.record(s))
	return kept.payload, kept.Message
}

// record returns one with no message if there is no such part, or it cannot be read.
func (p part) record(s source) trace.Record {
	if p.length == 0 {
		return trace.Record{}
	}
	record, err := s.RecordAt(trace.Place{Offset: p.offset, Length: p.length})
	if err != nil || record.Type != trace.Message {
		return trace.Record{Payload: trace.Truncated}
	}
	return record
}

func (p part) in(record trace.Record) keptMessage {
	if record.Message == "" {
		return keptMessage{payload: record.Payload}
	}
	return keptMessage{record.Payload, nth(record.Message, p.index)}
}

func nth(raw string, index int32) jsonrpc.Message {
	if raw[0] == '{' {
		return jsonrpc.One(raw)
	}
	for m := range jsonrpc.Each(raw) {
		if index--; index < 0 {
			return m
		}
	}
	return jsonrpc.Message{}
}

func argumentsOf(request jsonrpc.Message) gjson.Result {
	if request.Method == mcp.ReadResource {
		return gjson.Parse(`{"uri":` + cmp.Or(request.Params.Get("uri").Raw, "null") + `}`)
	}
	if request.Method != "" && !mcp.IsWork(request.Method) {
		return gjson.Parse(jsonrpc.Except(request.Params.Raw, "_meta"))
	}
	if arguments := request.Params.Get("arguments"); arguments.Type != gjson.Null {
		return arguments
	}
	return gjson.Parse("{}")
}

func (s *side) isSnapshot() bool { return s.Header.Origin == trace.FromSnapshot }

// earlierName returns a replayed resource's URI with the handles that the recording had.
func (s *side) earlierName(c *session.Call) string {
	if c.Method != mcp.ReadResource {
		return c.Name
	}
	return s.rules.earlier("uri", c.Name)
}

func (s *side) sighted(m *session.Sighting) {
	s.ids.add(m.Raw, m.Record.From == trace.Client)
	c := m.Call
	if c == nil || len(c.Parts) == 0 || c.Parts[len(c.Parts)-1].Place != m.Record.Place {
		return
	}
	s.secrets.sighted(m)
	s.last.Message, s.last.part, s.last.payload = m.Message, partOf(c.Parts[len(c.Parts)-1]), m.Record.Payload
	if m.Kind != jsonrpc.Request || len(c.Parts) > 1 || c.From != trace.Client || s.played != nil && !s.played(c.Index) {
		return
	}
	// Whatever is among a snapshot's calls is there to be compared.
	if !mcp.IsWork(c.Method) && (!s.isSnapshot() || m.ID.Type != gjson.Number) {
		return
	}
	key := subject{method: c.Method, name: c.Name}
	of := s.subjects[key]
	if of == nil {
		of = &subject{c.Method, cmp.Or(c.Name, c.Method), xxhash.Sum64String(c.Method + "\n" + Scrub(s.earlierName(c)))}
		s.subjects[key] = of
	}
	arguments := m.Arguments
	if !arguments.IsObject() {
		arguments = argumentsOf(m.Message)
	}
	one := call{subject: of, rawArguments: xxhash.Sum64String(arguments.Raw), asked: s.last.part, row: int32(c.Index), began: c.Start.UnixNano()}
	if m.Record.Payload == trace.Whole {
		known := &s.digests[one.rawArguments%uint64(len(s.digests))]
		if known.raw != one.rawArguments {
			known.raw, known.digest = one.rawArguments, s.hasher(&one).digest(root("arguments"), arguments)
		}
		one.arguments = known.digest
	}
	s.open.Set(c, int32(len(s.calls)))
	s.calls = append(s.calls, one)
}

// hasher returns what makes the digests of a call.
func (s *side) hasher(c *call) *comparer {
	h := &comparer{Rules: s.rules, written: s.isSnapshot(), around: [2]time.Time{time.Unix(0, c.began), s.Header.Time}, supplied: s.ids}
	h.Call = c.name
	return h
}

// clock returns the zero Clock if the session has no true times.
func (s *side) clock(c *call) Clock {
	if s.Header.Lacks(trace.NoTimes) {
		return Clock{}
	}
	return Clock{Start: s.Header.Time, Asked: time.Unix(0, c.began), Answered: time.Unix(0, c.began).Add(c.took), Zone: s.zone}
}

// wholeClock is the clock of what is no call's, such as a listing.
func (s *side) wholeClock() Clock {
	whole := s.clock(&call{began: s.Header.Time.UnixNano()})
	if !whole.Start.IsZero() && s.listedAt.After(whole.Start) {
		whole.Asked, whole.Answered = s.listedAt, s.listedAt
	}
	return whole
}

func (s *side) settled(c *session.Call) {
	s.noteObstacle(c)
	at, isOpen := s.open.Get(c)
	if !isOpen {
		if _, isListing := catalogues[c.Method]; isListing && c.Status == session.OK {
			s.listed(c)
		}
		return
	}
	s.open.Delete(c)
	one := &s.calls[at]
	one.status, one.took, one.whole = c.Status, c.Took(), !c.Redacted && c.Payload == trace.Whole && !s.isSnapshot()
	// What comes after the client gave up is a matter of timing, and a task's handle is no outcome.
	if c.Outcome > 0 && c.Status != session.Cancelled && c.Status != session.Pending {
		one.outcome = partOf(c.Parts[c.Outcome])
		_, m := s.message(one.outcome)
		result, failure := outcomeOf(m)
		one.rawOutcome = mix(xxhash.Sum64String(result.Raw), xxhash.Sum64String(failure.Raw))
	}
}

func (s *side) listed(c *session.Call) {
	_, request := s.message(partOf(c.Parts[0]))
	page := partOf(c.Parts[c.Outcome])
	payload, response := s.message(page)
	l, isFirst := s.listings[c.Method], request.Params.Get("cursor").String() == ""
	if isFirst || l == nil {
		l = &listing{headless: !isFirst}
		s.listings[c.Method] = l
	}
	l.pages, s.listedAt = append(l.pages, page), c.End
	l.complete = !l.headless && response.Result.Get("nextCursor").String() == "" && payload != trace.Truncated
}

// forgetArguments leaves calls to be known by their names, for a comparison
// with a session that captured no arguments.
func (s *side) forgetArguments() {
	for i := range s.calls {
		s.calls[i].arguments = digest{}
	}
}
