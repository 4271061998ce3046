// Package fuzz plays a recording against a server with seeded mutations, and saves
// each fault that it finds as a small case that can be run again.
package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/jsonrpc"
)

// Options bound a run.
type Options struct {
	Seed       uint64
	Count      int           // of mutated requests
	Time       time.Duration // for the whole run, shrinking included
	Timeout    time.Duration // for one request
	ReadOnly   bool          // skip each tool that the live server does not mark read-only
	WholeLines bool          // never send a line that is cut short
	Out        string        // the folder for cases
	Progress   func(tried, found int, doing string)
}

// A Finding is one fault, however many mutations gave it.
type Finding struct {
	Kind     Kind     `json:"kind"`
	Method   string   `json:"method"`
	Name     string   `json:"name"` // the name of the tool or prompt, or the resource's URI
	Mutation string   `json:"mutation"`
	Problem  string   `json:"problem"`
	Sent     string   `json:"sent"`   // the arguments, or the line; clipped, since the case has them whole
	Before   []string `json:"before"` // the earlier calls that it needs
	Stderr   []string `json:"stderr"`
	Times    int      `json:"times"`
	// Reproduced says that the case gave the fault on a fresh server. It is false if that failed, or if time ran out.
	Reproduced bool   `json:"reproduced"`
	Case       string `json:"case"`
}

// A Report is the outcome of a run. No slice in it is nil.
type Report struct {
	Seed     uint64    `json:"seed"`
	Tried    int       `json:"tried"`
	Findings []Finding `json:"findings"` // worst first
	Fixed    []string  `json:"fixed"`    // the saved cases that no longer fail
	Notes    []string  `json:"notes"`
}

type run struct {
	Options
	target replay.Target
	report Report
	known  []*suspect    // of all recordings
	spent  map[spot]bool // what has ended or stalled the server
}

func (r *run) progress(doing string) {
	if r.Progress != nil {
		r.Progress(r.report.Tried, len(r.known), doing)
	}
}

func (r *run) remark(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.report.Notes, note) {
		r.report.Notes = append(r.report.Notes, note)
	}
}

// Run runs each saved case again, and fuzzes the other recordings, which share the count and the time.
// If ctx is cancelled or the server stops starting, the report has what was found until then.
func Run(ctx context.Context, recordings []*Recording, target replay.Target, o Options) (Report, error) {
	r := &run{Options: o, target: target, spent: map[spot]bool{anyLine: o.WholeLines}}
	r.report = Report{Seed: o.Seed, Findings: []Finding{}, Fixed: []string{}, Notes: []string{}}
	var err error
	var fresh []*Recording
	for _, rec := range recordings {
		if !rec.IsCase() {
			fresh = append(fresh, rec)
		} else if err == nil {
			err = r.rerun(ctx, rec)
		}
	}
	end := time.Now().Add(o.Time)
	for i := 0; i < len(fresh) && err == nil; i++ {
		left := len(fresh) - i
		err = r.fuzz(ctx, fresh[i], (o.Count-r.report.Tried+left-1)/left, time.Until(end)/time.Duration(left))
	}
	if err == nil && len(fresh) > 0 && r.report.Tried == 0 && len(r.known) == 0 {
		err = errors.New("the time ran out before any mutation was tried; give a longer --time")
	}
	slices.SortStableFunc(r.report.Findings, func(a, b Finding) int { return a.Kind.rank() - b.Kind.rank() })
	return r.report, err
}

// fuzz searches one recording, and then shrinks and saves what it found.
func (r *run) fuzz(outer context.Context, rec *Recording, count int, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(outer, limit)
	defer cancel()
	end, _ := ctx.Deadline()
	s := &search{
		run: r, server: newServer(rec, r.target), calls: rec.calls(),
		skipped: map[int]bool{}, tried: map[int]int{}, limit: r.report.Tried + count,
	}
	defer s.server.stop()
	// Once there is something to shrink, the last third of the time is kept for that.
	s.over = func() bool { return ctx.Err() != nil || len(s.suspects) > 0 && time.Until(end) < limit/3 }
	err := s.explore(ctx)
	if ctx.Err() != nil {
		err = nil
	}
	if err == nil && outer.Err() == nil && s.over() {
		r.remark("The time ran out before all the mutations were tried. Raise --time to try more.")
	}
	if err != nil && len(r.known) > 0 {
		r.remark("The run stopped early, since the server is gone: %s.", strings.TrimSuffix(err.Error(), "."))
		cancel()
		err = nil
	}
	slices.SortStableFunc(s.suspects, func(a, b *suspect) int { return a.kind.rank() - b.kind.rank() })
	for _, found := range s.suspects {
		reproduced := s.shrink(ctx, found)
		finding := found.finding(reproduced)
		if !reproduced && ctx.Err() != nil {
			r.remark("Not every case could be shrunk and confirmed before the run ended.")
		}
		file, name := rec.caseOf(found, r.Seed)
		finding.Case = filepath.Join(r.Out, name)
		if i := slices.IndexFunc(r.report.Findings, func(f Finding) bool { return f.Case == finding.Case }); i >= 0 {
			r.report.Findings[i].Times += finding.Times
			continue
		}
		if err := file.Write(finding.Case); err != nil {
			return fmt.Errorf("cannot save a case in %s: %w; choose another folder with --out", r.Out, err)
		}
		r.report.Findings = append(r.report.Findings, finding)
	}
	return errors.Join(err, outer.Err())
}

func (s *suspect) finding(reproduced bool) Finding {
	f := Finding{
		Kind: s.kind, Method: s.base.method, Name: s.base.name, Mutation: s.change(), Problem: s.problem,
		Sent:   jsonrpc.Clip(cmp.Or(s.line, s.last().arguments), 1000),
		Before: []string{}, Stderr: append([]string{}, s.stderr...), Times: s.times, Reproduced: reproduced,
	}
	for _, c := range s.before {
		f.Before = append(f.Before, c.subject())
	}
	return f
}
