package session

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// An Observer hears of a session as it is read. Any of its functions may be nil.
type Observer struct {
	Record func(*trace.Record) // every record, before it is paired; valid only during the call
	// Message gets every message once it is paired, and before any call that it ends is Settled.
	Message func(*Sighting)
	Ended   func()      // the session is over, and every call is settled
	Started func(*Call) // a new row, which later records may change
	Settled func(*Call) // a row that will not change again
	// Snapshot is given the snapshot that is being read as a session, if it is one, before any message.
	Snapshot func(*snapshot.File)
}

// A key is the hash of an id, a progress token or a task's id, in the scope of the side that asked. It is never 0.
type key uint64

func keyOf(side trace.Side, id string, conn int64) key {
	scope := uint64(conn) << 8
	if side != "" {
		scope |= uint64(side[0])
	}
	return key(mix(maphash.String(seed, id), scope) | 1)
}

// taskKey has no connection, since a task can be polled from another.
func taskKey(side trace.Side, id string) key { return keyOf(side, id, 0) }

// proxySide scopes the ids of blocked requests, which only the proxy answers.
const proxySide trace.Side = "proxy"

// An exchange is one request that awaits its response.
type exchange struct {
	call     *Call
	method   string // differs from the call's when polling its task
	sign     uint64 // see signature
	revision string // that the request itself names
	next     *exchange
	last     *exchange // in the first of a chain
}

// A Pairer turns records into calls. It holds only the calls that are still open.
type Pairer struct {
	Facts
	Observer

	rows         int
	open         map[key]*exchange // a reused id is answered in order
	tokens       map[key]*Call
	tasks        map[key]*Call
	waiting      map[uint64][]*Call // for input, by the mark that their next round will bear
	active       ByCall[struct{}]   // all unsettled calls
	recent       recent
	hidden       string   // what the proxy took out of the next tools/list result
	gapAt        int64    // the number of the newest gap
	seen         Sighting // the message being paired
	held         []*Call  // settled by that message, and not yet reported
	revisions    revisions
	method, name string          // of the last request
	posts        map[int64]*post // the open HTTP exchanges
}

// NewPairer returns a Pairer that reports to o.
func NewPairer(o Observer) *Pairer {
	return &Pairer{
		Observer: o, open: map[key]*exchange{}, tokens: map[key]*Call{}, tasks: map[key]*Call{},
		waiting: map[uint64][]*Call{}, posts: map[int64]*post{},
	}
}

// add takes the next record.
func (p *Pairer) add(next *prepared) {
	r := &next.Record
	if p.active.Len() > maxOpen {
		p.shed()
	}
	if p.Record != nil {
		p.Record(r)
	}
	if !r.Time.IsZero() {
		p.Last = r.Time
	}
	switch r.Type {
	case trace.Message:
		if !r.Redelivered {
			p.messages(next)
		}
	case trace.Stderr:
		p.addStderr(r.Text)
	case trace.Stray:
		p.Stray++
		p.mention(KindStray, &Sighting{Record: r}, r.Text)
	case trace.Gap:
		p.Lost, p.gapAt = p.Lost+r.Lost, r.Seq
		p.mention(KindGap, &Sighting{Record: r}, fmt.Sprintf("%s not recorded: %s", phrase.Count(r.Lost, "record"), r.Text))
	case trace.Damaged:
		p.Damaged++
		p.mention(KindDamaged, &Sighting{Record: r}, "A line of the trace is damaged and was skipped")
	case trace.HTTP:
		p.step(r)
	case trace.Hidden:
		p.hidden = keep(r.Text, maxError)
	case trace.Unbuilt:
		p.Unbuilt = keep(r.Text, 2*maxError)
	case trace.End:
		p.Ending = r.Ending
	}
}

// messages takes a record's message, or each of its batch.
func (p *Pairer) messages(next *prepared) {
	r, l := &next.Record, &next.layout
	if r.Message[0] != '[' {
		if !next.scanned {
			l.scan(r.Message)
		}
		p.message(r, r.Message, l, 0)
		return
	}
	var index int32
	for element := range gjson.Parse(r.Message).Values() {
		l.scan(element.Raw)
		p.message(r, element.Raw, l, index)
		index++
	}
}

func (p *Pairer) message(r *trace.Record, text string, l *layout, index int32) {
	s := &p.seen
	*s = Sighting{}
	l.envelope.Fill(&s.Message, text)
	s.Record, s.Subject, s.index, s.layout = r, s.Method, index, l
	p.Messages++
	switch s.Kind {
	case jsonrpc.Request:
		p.request(s)
	case jsonrpc.Response:
		p.response(s)
	case jsonrpc.Notification:
		p.notification(s)
	case jsonrpc.Invalid:
		p.Stray++
		p.mention(KindStray, s, s.Raw)
	}
	if s.Revision == "" {
		s.Revision = p.revisionOf(s.Record)
	}
	if s.Call != nil && (s.Kind == jsonrpc.Request || s.Kind == jsonrpc.Response) {
		s.Call.Revision = s.Revision
	}
	if p.Message != nil {
		p.Message(s)
	}
	s.Record = nil
	for _, c := range p.held {
		p.Settled(c)
	}
	clear(p.held)
	p.held = p.held[:0]
}

// mention adds a row that is no call.
func (p *Pairer) mention(kind Kind, s *Sighting, text string) {
	c := &Call{Kind: kind, Error: keep(text, maxError), Size: s.Record.Size}
	if kind == KindStray && s.Record.Exchange != 0 {
		c.Name = "HTTP body"
	}
	p.start(c, s)
	p.settle(c)
}

func (p *Pairer) start(c *Call, s *Sighting) {
	c.Index, c.Seq, c.From, c.Start = p.rows, s.Record.Seq, s.Record.From, p.Last
	c.Parts = make([]Part, 0, 2)
	c.add(s, Asked)
	p.rows++
	p.active.Set(c, struct{}{})
	if p.Started != nil {
		p.Started(c)
	}
}

func (c *Call) add(s *Sighting, role Role) {
	s.Call = c
	c.Parts = append(c.Parts, Part{s.Record.Place, s.index, role})
	c.Redacted = c.Redacted || len(s.Record.Redacted) > 0
	switch s.Record.Payload {
	case trace.Uncaptured:
		c.Payload = trace.Uncaptured
	case trace.Truncated:
		c.Payload = cmp.Or(c.Payload, trace.Truncated)
	}
}

func (p *Pairer) settle(c *Call) {
	if c.settled {
		return
	}
	c.settled = true
	p.active.Delete(c)
	p.forgetToken(c)
	if c.Task != "" {
		delete(p.tasks, taskKey(c.From, c.Task))
	}
	switch {
	case p.Settled == nil:
	case p.seen.Record != nil:
		p.held = append(p.held, c)
	default:
		p.Settled(c)
	}
}

func (p *Pairer) forgetToken(c *Call) {
	if c.token != 0 && p.tokens[c.token] == c {
		delete(p.tokens, c.token)
	}
}

// conclude sets a call's status, and keeps the count of failures in step.
func (p *Pairer) conclude(c *Call, status Status, at time.Time) {
	if c.Status == Failed {
		p.Failed--
	}
	if c.Status = status; status == Failed {
		p.Failed++
	} else {
		c.Failure, c.Error = "", ""
	}
	if c.End.IsZero() {
		c.End = at
	}
}

// Finish settles the calls that are still open, once no more records will come.
func (p *Pairer) Finish() {
	for _, c := range p.activeInOrder() {
		switch {
		case c.Status != Pending:
		case c.Method == mcp.Listen && p.Answered:
			p.conclude(c, OK, p.Last)
			c.Note = "The subscription stayed open until the session ended."
		case c.Method == mcp.Discover && p.Answered:
			p.conclude(c, OK, c.Start)
			c.Note = "The server ignored this probe for a newer protocol, which is normal."
		default:
			c.Unanswered, c.Error = true, p.whyUnanswered(c)
			owed := c.From == trace.Client && c.Method != mcp.Discover && c.round == nil && p.gapAt <= c.Seq
			c.Fatal = owed && (p.Ending == nil || p.Ending.Unprompted())
			if owed && p.Ending != nil && c.End.IsZero() { // without an ending, nothing says how long it waited
				c.End = p.Last
			}
			if p.Unanswered++; c.Fatal {
				p.Fatal++
			}
		}
		p.settle(c)
	}
	if p.Ended != nil {
		p.Ended()
	}
}

func (p *Pairer) activeInOrder() []*Call {
	return slices.SortedFunc(p.active.Calls(), func(a, b *Call) int { return a.Index - b.Index })
}

func (p *Pairer) whyUnanswered(c *Call) string {
	switch {
	case p.gapAt > c.Seq:
		return "The answer may be among the records that were lost"
	case c.round != nil:
		return "The server asked for input, and the client gave none"
	case p.Ending == nil:
		return "The recording stops before any answer"
	case c.From == trace.Server:
		return "The client had not answered when the session ended"
	case c.Task != "":
		return "The server " + p.Ending.String() + " before the task ended"
	}
	return "The server " + p.Ending.String() + " before it answered"
}
