package lint

import (
	"io"
	"reflect"
	"slices"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

// Options adjusts a check. The zero value runs every rule that is not opt-in.
type Options struct {
	Client string // the id of the client to judge for, in place of the session's
	// Off and On are rule ids. On adds opt-in rules, and Off wins over it.
	Off, On []string
	Thresholds
	Baseline   string // the path of a trace whose tool definitions are the accepted ones
	OtherTools int    // how many tools the client has from its other servers
	// Setup, if set, is asked once what else is known of the session in a file.
	Setup func(path string, h trace.Header) Setup
}

// Thresholds replace the limits that rules come with. Zero keeps a rule's own.
type Thresholds struct {
	SlowStart      time.Duration
	SlowCall       time.Duration
	MaxTools       int
	MaxDescription int   // characters
	MaxResult      int   // characters
	MaxMessage     int64 // bytes
}

// A Checker judges a session as its Stream reads it. It is not safe for concurrent use.
type Checker struct {
	*session.Stream
	Setup Setup

	options   Options
	passes    []*Pass // one for each rule
	hooks     hooks
	trackers  map[reflect.Type]any
	blamed    map[int]Fault // by row, the side that the first finding on an open call blames
	revisions []string      // of the messages so far
	err       error         // from Pass.Fail
}

// Open starts on a trace file, which may be live. also hears of the session too.
func Open(path string, o Options, also session.Observer) (*Checker, error) {
	s, err := session.Open(path, session.Observer{})
	if err != nil {
		return nil, err
	}
	return start(s, o, also)
}

// Read is Open for a trace that is not a file. The name appears in errors.
func Read(r io.Reader, name string, o Options) (*Checker, error) {
	s, err := session.Read(r, name, session.Observer{})
	if err != nil {
		return nil, err
	}
	return start(s, o, session.Observer{})
}

func start(s *session.Stream, o Options, also session.Observer) (*Checker, error) {
	c := &Checker{Stream: s, options: o, trackers: map[reflect.Type]any{}, blamed: map[int]Fault{}}
	for _, id := range slices.Concat(o.Off, o.On) {
		if _, err := Find(id); err != nil {
			s.Close()
			return nil, err
		}
	}
	if o.Setup != nil {
		c.Setup = o.Setup(s.Path, s.Header)
	}
	for _, r := range Rules {
		p := c.newPass(r)
		if p.barred = c.bar(r); p.barred == "" {
			r.Watch(p)
		}
		c.passes = append(c.passes, p)
	}
	if c.err != nil {
		s.Close()
		return nil, c.err
	}
	s.Observer = session.Observer{
		Record:  both(c.record, also.Record),
		Message: both(c.message, also.Message),
		Started: also.Started,
		Settled: both(c.settled, also.Settled),
		Ended: func() {
			if c.ended(); also.Ended != nil {
				also.Ended()
			}
		},
	}
	return c, nil
}

func both[T any](first, second func(T)) func(T) {
	if second == nil {
		return first
	}
	return func(v T) { first(v); second(v) }
}

// bar returns why a rule cannot run on this session at all, or "".
func (c *Checker) bar(r *Rule) string {
	switch {
	case slices.Contains(c.options.Off, r.ID):
		return "The rule is switched off."
	case r.Needs.OptIn && !slices.Contains(c.options.On, r.ID):
		return "The rule runs only when it is switched on with --on."
	case r == &serverCrashed && c.Header.Logged: // a log's ending is also how a remote server could not be reached
	case r.Needs.Transports != nil && !slices.Contains(r.Needs.Transports, c.Header.Transport):
		return "The rule does not apply to the " + c.Header.Transport + " transport."
	case r.Needs.Payloads && c.Header.Capture == trace.Metadata:
		return "Payloads were not captured."
	}
	return uncaptured(&c.Header, r)
}
