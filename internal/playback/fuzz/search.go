package fuzz

import (
	"context"
	"encoding/json"
	"hash/fnv"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// Each pass plays the recording on a fresh server, with this many mutations of a call before the call itself.
// The first passes are short, so that a small budget reaches every call.
const (
	firstQuota = 8
	fullQuota  = 64
)

// A suspect is a fault and the trial that first gave it.
type suspect struct {
	fault
	trial
	recorded []call // the recording's calls before the trial's
	times    int
}

// same reports whether a fault in a trial is likely to have the suspect's cause.
func (s *suspect) same(f fault, t trial) bool {
	switch {
	case s.kind != f.kind || s.topic != f.topic:
		return false
	case s.line != "" || t.line != "":
		return s.line != "" && t.line != ""
	case s.base.method != t.base.method || s.base.method != mcp.ReadResource && s.base.name != t.base.name:
		return false
	}
	return !f.kind.fatal() || len(s.mutations)+len(t.mutations) == 0 || slices.ContainsFunc(t.mutations, func(m mutation) bool {
		return slices.ContainsFunc(s.mutations, func(o mutation) bool { return o.at.field() == m.at.field() })
	})
}

// A spot is one class of mutation at one field of one tool.
type spot struct {
	subject, field string
	class          class
}

// anyLine is the spot of every line that is cut short.
var anyLine = spot{class: truncated}

// A search tries mutations of one recording.
type search struct {
	*run
	server   *server
	calls    []call
	skipped  map[int]bool // by source: the calls that may not be made, or that end or stall the server as recorded
	tried    map[int]int  // how many mutations each call has had
	suspects []*suspect
	limit    int // of run.report.Tried
	over     func() bool
}

// explore plays the recording as it is, and then with mutations until the count or the time is spent.
func (s *search) explore(ctx context.Context) error {
	if err := s.restart(ctx); err != nil {
		return err
	}
	for _, c := range s.calls {
		if s.skipped[c.source] = s.ReadOnly && s.server.mayChange(c); s.skipped[c.source] {
			s.remark("%s was not called, since this server does not mark it read-only.", c.name)
		}
	}
	for quota := 0; ; quota = min(max(2*quota, firstQuota), fullQuota) {
		before := s.report.Tried
		if err := s.pass(ctx, quota); err != nil || s.done() || quota == fullQuota && s.report.Tried == before {
			return err
		}
		s.server.stop()
	}
}

func (s *search) restart(ctx context.Context) error {
	opening, err := s.server.start(ctx, s.Timeout)
	s.note(opening, trial{base: s.server.listing}, func() []call { return nil })
	return err
}

func (s *search) done() bool { return s.report.Tried >= s.limit || s.over() }

func (s *search) pass(ctx context.Context, quota int) error {
	seen := map[string]int{}
	quota = min(quota, 1+(s.limit-s.report.Tried)/max(len(s.calls), 1)) // the last calls get their part of the count too
	for i, c := range s.calls {
		if s.skipped[c.source] {
			continue
		}
		// A tool that the recording calls many times does not get many times the attention.
		seen[c.subject()]++
		share := quota / seen[c.subject()]
		for t := range s.trials(i, share) {
			if s.done() {
				return nil
			}
			s.report.Tried++
			if _, err := s.attempt(ctx, i, t); err != nil {
				return err
			}
		}
		if s.done() {
			return nil
		}
		survived, err := s.attempt(ctx, i, trial{base: c})
		if err != nil {
			return err
		}
		s.skipped[c.source] = !survived && quota == 0
	}
	return nil
}

// attempt runs a trial of the call at an index, on a server that has had the recorded calls before it.
func (s *search) attempt(ctx context.Context, index int, t trial) (survived bool, err error) {
	s.progress("Fuzzing " + t.base.subject())
	madeBefore := func() []call {
		return slices.DeleteFunc(slices.Clone(s.calls[:index]), func(c call) bool { return s.skipped[c.source] })
	}
	if !s.server.running() {
		recorded := madeBefore()
		if err := s.restart(ctx); err != nil {
			return false, err
		}
		for i, c := range recorded {
			earlier := trial{before: recorded[:i], base: c}
			faults, err := s.server.try(ctx, earlier, false)
			if s.note(faults, earlier, func() []call { return recorded[:i] }); err != nil || !s.server.running() {
				return false, err
			}
		}
	}
	t.before = slices.Clip(s.server.history)
	faults, err := s.server.try(ctx, t, s.strict(t))
	s.note(faults, t, madeBefore)
	return s.server.running(), err
}

// strict reports whether success would be wrong, given arguments that fail the schema. It is not
// if the recorded ones fail too, as with a stand-in for a handle that is swapped for the live one.
func (s *search) strict(t trial) bool {
	return len(t.mutations) > 0 && !t.has(tolerated) && mismatch(s.server.tool(t.base).input, t.base.arguments) == nil
}

func (s *search) note(faults []fault, t trial, recorded func() []call) {
	for _, f := range faults {
		if f.kind.fatal() && t.line != "" {
			s.spent[anyLine] = true
		} else if f.kind.fatal() && len(t.mutations) == 1 {
			s.spent[t.base.spot(t.mutations[0].at, t.mutations[0].class)] = true
		}
		if i := slices.IndexFunc(s.known, func(k *suspect) bool { return k.same(f, t) }); i >= 0 {
			s.known[i].times++
			continue
		}
		found := &suspect{f, t, recorded(), 1}
		s.suspects, s.known = append(s.suspects, found), append(s.known, found)
	}
}

func (c call) spot(at path, cl class) spot { return spot{c.subject(), at.field(), cl} }

// trials yields the next few trials of a call: the planned ones first, and then random ones.
// Each depends only on the seed and its number, and on which earlier ones ended or stalled the server.
func (s *search) trials(index, count int) iter.Seq[trial] {
	return func(yield func(trial) bool) {
		c := s.calls[index]
		if count == 0 || !c.mutable() {
			return
		}
		sites := sitesOf(c.arguments, shapeOf(s.server.tool(c).input))
		planned := systematic(sites)
		for range count {
			n, t := s.tried[index], trial{base: c}
			s.tried[index]++
			name := fnv.New64a()
			name.Write([]byte(c.subject() + c.arguments))
			r := rand.New(rand.NewPCG(s.Seed, name.Sum64()+uint64(n)))
			switch {
			case n == lineTurn || n > len(planned) && r.IntN(20) == 0:
				t.line = cutLine(c, r.Float64())
			case n < lineTurn && n < len(planned):
				t.mutations = planned[n : n+1]
			case n > lineTurn && n <= len(planned):
				t.mutations = planned[n-1 : n]
			case len(sites) > 1:
				t.mutations = random(r, sites, planned)
			}
			t.mutations = slices.DeleteFunc(slices.Clone(t.mutations), func(m mutation) bool { return s.spent[c.spot(m.at, m.class)] })
			if (len(t.mutations) > 0 && t.savable() || t.line != "" && !s.spent[anyLine]) && !yield(t) {
				return
			}
		}
	}
}

// lineTurn is which of a call's trials is the planned cut of its line.
const lineTurn = firstQuota - 1

// cutLine returns a share of a call's request, which is never valid JSON. Variables stay unfilled.
func cutLine(c call, share float64) string {
	params := map[string]any{"name": c.name}
	if c.arguments != "" {
		params["arguments"] = json.RawMessage(c.arguments)
	}
	line := []rune(strings.TrimSuffix(jsonrpc.NewRequest(`"cut"`, c.method, encode(params)), "}"))
	return strings.TrimSpace(string(line[:1+int(share*float64(min(len(line), 1000)))]))
}
