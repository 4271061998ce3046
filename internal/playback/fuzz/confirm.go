package fuzz

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// While a hang is shrunk, a request is given up on after a share of the timeout, though not
// before leastPatience. The case that comes of it must then outlast the whole timeout.
const leastPatience = 500 * time.Millisecond

// shrink makes a suspect's trial as small as it can, and reports whether that
// gives the fault on a fresh server. When ctx ends, it keeps the best so far.
func (s *search) shrink(ctx context.Context, found *suspect) (reproduced bool) {
	s.progress("Shrinking a finding in " + found.base.subject())
	patience := s.Timeout
	if found.kind == Hang {
		patience = min(patience, max(patience/5, leastPatience, 3*s.server.slowest))
	}
	latest := found.fault
	gives := func(t trial, fresh bool, patience time.Duration) bool {
		faults, _, _ := s.server.replay(ctx, t, fresh, found.kind == Accepted, patience) // an error reproduces nothing
		i := slices.IndexFunc(faults, func(f fault) bool { return f.kind == found.kind && f.topic == found.topic })
		if i >= 0 {
			latest = faults[i]
		}
		return i >= 0
	}
	k := shrinker{
		best: found.trial, input: s.server.tool(found.base).input, exact: found.kind != Hang,
		avoid:      func(at path, c class) bool { return s.spent[found.base.spot(at, c)] },
		reproduces: func(t trial) bool { return gives(t, true, patience) },
	}
	// The fault may need no earlier call, the recorded ones, or all that the server had been sent.
	for _, before := range [][]call{nil, found.recorded, found.before} {
		if reproduced = k.try(func(t *trial) { t.before = before }); reproduced {
			break
		}
	}
	if !reproduced {
		return false
	}
	k.fewerCalls()
	if found.trial = k.best; patience == s.Timeout {
		found.fault = latest
	}
	// A server that is still running saves a start, so the outcome is confirmed on a fresh one.
	k.reproduces = func(t trial) bool { return gives(t, len(t.before) > 0, patience) }
	k.smallerRequest()
	trimmed := k.best
	k.smallerMutations()
	for _, t := range slices.CompactFunc([]trial{k.best, trimmed, found.trial}, func(a, b trial) bool { return a.last() == b.last() && a.line == b.line }) {
		if gives(t, true, s.Timeout) {
			found.trial, found.fault = t, latest
			return true
		}
	}
	return ctx.Err() != nil && patience == s.Timeout
}

// rerun plays a saved case. It fails for any fault, except that input which
// the server now copes with need not be refused unless the case is about that.
func (r *run) rerun(ctx context.Context, rec *Recording) error {
	saved, calls := rec.file.Fuzz, rec.calls()
	t := trial{before: calls[:len(calls)-1], base: calls[len(calls)-1], line: saved.Line}
	r.progress("Running " + rec.Path)
	s := newServer(rec, r.target)
	defer s.stop()
	if r.ReadOnly {
		if _, err := s.start(ctx, r.Timeout); err != nil {
			return err
		} else if i := slices.IndexFunc(calls, s.mayChange); i >= 0 {
			return fmt.Errorf("%s calls %s, which this server does not mark read-only; leave out --read-only", rec.Path, calls[i].name)
		}
	}
	faults, early, err := s.replay(ctx, t, true, Kind(saved.Finding) == Accepted, r.Timeout)
	if err != nil {
		return err
	}
	if early != nil {
		faults = []fault{*early}
	}
	if len(faults) == 0 && s.unsent != nil {
		return fmt.Errorf("cannot run %s: %w", rec.Path, s.unsent)
	} else if len(faults) == 0 {
		r.report.Fixed = append(r.report.Fixed, rec.Path)
		return nil
	}
	worst := slices.MinFunc(faults, func(a, b fault) int { return a.kind.rank() - b.kind.rank() })
	finding := (&suspect{fault: worst, trial: t, times: 1}).finding(true)
	finding.Mutation, finding.Case = saved.Mutation, rec.Path
	r.report.Findings = append(r.report.Findings, finding)
	return nil
}
