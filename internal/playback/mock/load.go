package mock

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/session"
)

// A loader gives each of the server's messages to the exchange that it belongs to.
type loader struct {
	*Recording
	at       ref // of the message being read
	open     []*draft
	latest   map[*session.Call]*draft
	asking   map[*session.Call]*draft // by the server's own call
	last     map[int64]*draft         // the newest that is over, in each connection
	given    givenNoise
	answered bool
	probed   string // the revision of a probe that was accepted
	cut      *trace.Record
}

// A draft is an exchange while it is being read.
type draft struct {
	*exchange
	call       *session.Call
	id, method string
	conn, post int64
	clock      time.Time // of its newest message
	asks       bool      // the server awaits the client
	told       []string  // the methods among after
}

func newLoader(r *Recording) *loader {
	return &loader{
		Recording: r, latest: map[*session.Call]*draft{}, asking: map[*session.Call]*draft{}, last: map[int64]*draft{},
		given: givenNoise{},
	}
}

func (l *loader) read() error {
	if l.stream.Header.Capture == trace.Metadata {
		return errors.New("it was recorded as metadata only, without full payloads; record it again with `sightglass run --capture full -- COMMAND`, " +
			"or after `sightglass settings capture full`")
	}
	if err := l.stream.ReadAll(); err != nil {
		return err
	}
	if !l.stream.Finished() {
		l.stream.Finish()
	}
	switch {
	case l.cut != nil:
		return fmt.Errorf("it lacks full payloads: record %d, of %s, is %s; "+
			"record it again with `sightglass run --capture full --payload-limit SIZE -- COMMAND` and a size above that",
			l.cut.Seq, phrase.Size(l.cut.Size), l.cut.Payload)
	case !l.answered:
		return errors.New("the server answered nothing in it; choose another session, as `sightglass sessions` lists them")
	case !l.legacy && l.Legacy() && l.probed != "":
		l.modern = []string{l.probed}
	}
	l.legacy = l.legacy || l.Legacy()
	return nil
}

func (l *loader) message(s *session.Sighting) {
	if l.at.index++; l.at.place != s.Record.Place {
		l.at = ref{place: s.Record.Place}
	}
	if s.Record.Payload != trace.Whole && l.cut == nil {
		l.cut = &trace.Record{Seq: s.Record.Seq, Size: s.Record.Size, Payload: s.Record.Payload}
	}
	switch {
	case s.Record.Injected || s.Kind == jsonrpc.Invalid:
	case s.Record.From == trace.Client && s.Kind == jsonrpc.Response:
		l.replied(s)
	case s.Record.From == trace.Client:
		l.asked(s)
	case s.Kind == jsonrpc.Response:
		l.answer(s)
	default:
		l.aside(s)
	}
	if s.Record.From == trace.Server && l.isSnapshot() {
		l.given.add(s.Raw)
	}
}

func (r *Recording) isSnapshot() bool { return r.stream.Header.Origin == trace.FromSnapshot }

func (l *loader) asked(s *session.Sighting) {
	d := &draft{
		exchange: &exchange{request: l.at}, call: s.Call, id: strings.Clone(jsonrpc.Key(s.ID)), method: strings.Clone(s.Method),
		conn: s.Record.Conn, post: s.Record.Exchange, clock: s.Record.Time,
	}
	switch {
	case s.Method == mcp.Cancelled || s.Method == mcp.Progress || s.Method == mcp.Ping:
		return
	case s.Kind == jsonrpc.Notification:
		l.last[d.conn] = d
	default:
		l.open, l.latest[s.Call], d.why = append(l.open, d), d, "The server never answered it"
	}
	words := vocabulary{marker: strings.Contains(s.Raw, redact.Marker), home: slices.Contains(s.Record.Redacted, redact.KindHome)}
	if l.isSnapshot() {
		words.given = l.given
	}
	l.index.add(newQuestion(s.Message, mcp.IsModern(s.Revision)), d.exchange, words)
}

func (l *loader) answer(s *session.Sighting) {
	i := slices.IndexFunc(l.open, func(d *draft) bool { return d.call == s.Call && d.id == jsonrpc.Key(s.ID) })
	if i < 0 {
		l.answered = l.answered || s.Subject == mcp.Ping
		return
	}
	d := l.open[i]
	l.open = slices.Delete(l.open, i, i+1)
	d.answer, d.took, d.why = l.at, d.tick(s), ""
	l.noteTask(s, d)
	switch modern := mcp.IsModern(s.Revision); {
	case d.method == mcp.Discover && !s.OffersModern():
		return
	case d.method == mcp.Discover:
		l.probed = s.Revision
	case d.method == mcp.Initialize && s.Result.Exists():
		l.handshakes, l.legacy = append(l.handshakes, d.exchange), true
	case d.method == mcp.Initialize && !l.Legacy():
	case modern && !slices.Contains(l.modern, s.Revision):
		l.modern = append(l.modern, s.Revision)
	}
	if l.answered = true; d.method != mcp.Listen {
		l.last[l.scope(s)] = d
	}
}

// scope is the connection that a message belongs to. Without sessions there is only one.
func (l *loader) scope(s *session.Sighting) int64 {
	if mcp.IsModern(s.Revision) {
		return 0
	}
	return s.Record.Conn
}

// tick returns the time since the draft's last message.
func (d *draft) tick(s *session.Sighting) time.Duration {
	delay := max(s.Record.Time.Sub(d.clock), 0)
	d.clock = s.Record.Time
	return delay
}

// aside takes a notification or a request of the server's.
func (l *loader) aside(s *session.Sighting) {
	ofACall := s.Kind == jsonrpc.Notification && s.Call != nil
	if s.Method == mcp.Cancelled || s.Method == mcp.Ping || s.Method == mcp.Progress && !ofACall {
		return
	}
	d := l.latest[s.Call]
	if !ofACall {
		d = l.owner(s)
	}
	if d == nil {
		return
	}
	l.noteTask(s, d)
	st := step{ref: l.at, delay: d.tick(s)}
	if slices.Contains(l.open, d) {
		st.once = !ofACall && s.Kind == jsonrpc.Notification && s.Method != mcp.LogMessage && s.Method != mcp.Acknowledged
		if d.during = append(d.during, st); s.Kind == jsonrpc.Request {
			d.asks, l.asking[s.Call] = true, d
		}
		return
	}
	news := s.Method + " " + s.Params.Get("uri").Str
	st.once, st.idle = !ofACall, !ofACall && (s.Method == mcp.LogMessage || slices.Contains(d.told, news))
	if d.after = append(d.after, st); !st.idle && !ofACall {
		d.told = append(d.told, news)
	}
}

// owner returns the exchange that most likely caused a message which names none. Over
// stdio nothing says so, and work that is under way is likelier than a listing.
func (l *loader) owner(s *session.Sighting) *draft {
	var best *draft
	highest := 0
	for _, d := range l.open {
		rank := 1
		switch {
		case s.Method == mcp.Acknowledged:
			if d.method == mcp.Listen && d.id == jsonrpc.Key(s.Params.Get(mcp.SubscriptionPath)) && d.conn == s.Record.Conn {
				return d
			}
			continue
		case d.method == mcp.Listen || d.method == mcp.Discover || d.call.Status == session.Cancelled || d.call.Status == session.Blocked:
			continue
		case d.post != 0 && d.post == s.Record.Exchange:
			return d
		case d.conn != s.Record.Conn && !s.Params.Get(mcp.SubscriptionPath).Exists():
			continue
		case mcp.IsWork(d.call.Method) && d.asks:
			rank = 2
		case mcp.IsWork(d.call.Method):
			rank = 3
		}
		if rank >= highest {
			best, highest = d, rank
		}
	}
	if s.Method == mcp.Acknowledged {
		return nil
	}
	return cmp.Or(best, l.last[l.scope(s)])
}

// replied takes the client's answer to a request of the server's.
func (l *loader) replied(s *session.Sighting) {
	d := l.asking[s.Call]
	if d == nil || d.answer.exists() {
		return
	}
	for i, st := range d.during {
		d.during[i].awaited = st.awaited || st.ref == ref{s.Call.Parts[0].Place, s.Call.Parts[0].Index}
	}
	d.asks = false
	d.tick(s) // the live client takes its own time
}

func (l *loader) settled(c *session.Call) {
	d := l.latest[c]
	delete(l.latest, c)
	delete(l.asking, c)
	if d == nil {
		return
	}
	if t := l.tasks[c.Task]; t != nil && c.Status != session.Pending {
		t.ending = map[session.Status]string{session.OK: "completed", session.Failed: "failed", session.Cancelled: "cancelled"}[c.Status]
	}
	if mcp.IsWork(c.Method) && c.Outcome > 0 {
		l.Calls++
	}
	if d.answer.exists() || d.method != c.Method {
		return
	}
	l.open = slices.DeleteFunc(l.open, func(other *draft) bool { return other == d })
	if d.why = cmp.Or(c.Error, c.Note, d.why); c.Status == session.Cancelled {
		// Kept to time, a client that cancels as it did then is in time to do so.
		d.why, d.took = "The client cancelled it", c.End.Sub(d.clock)+time.Second
	}
}
