// Package doctor starts a server as its client would, names the cause when that
// fails, and finds a repair that it has seen work. Each cause has a file.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
)

// Status is how a server stands.
type Status string

// The statuses.
const (
	OK        Status = "ok"
	Broken    Status = "broken"
	Fixed     Status = "fixed"
	Unchecked Status = "unchecked"
)

// A Report is what the doctor found out about one server.
type Report struct {
	Subject
	Status   Status
	Problems []Problem
	// Note is what proved a server good, or why it was not checked.
	Note string
	// Ending, Stderr and Stdout describe the last launch that failed. Stdout leaves out its messages.
	Ending         string
	Stderr, Stdout []string
	// Cure is a repair that has been seen to work. Apply writes it.
	Cure *Cure
}

// quote adds how a launch failed, if it did.
func (r *Report) quote(x *attempt) {
	if x.failed() {
		r.Ending, r.Stderr, r.Stdout = x.outcome.ending, x.last(x.outcome.stderr), x.last(x.outcome.stray)
	}
}

// A Doctor examines the servers of one user.
type Doctor struct {
	Finder *configfinder.Finder
	// Launches holds the last real launch of each server that has one, by its key.
	Launches map[string]library.Summary
	// Limit replaces each client's limit on the handshake, unless it is zero.
	Limit time.Duration
	// Agree asks the user before anything is installed or deleted, or a program
	// that the config does not name is run. Nil answers no.
	Agree func(p Subject, question string) bool
	// Ask asks the user for a value, such as a key or a path, because of a problem. An empty answer declines, as does nil.
	Ask func(p Subject, problem string, q Question) string
	// Linger replaces DefaultLinger, unless it is zero.
	Linger time.Duration
	// Progress hears what is being done to a server. It may be nil.
	Progress func(p Subject, doing string)

	versions sync.Map // by program
	turns    sync.Map // a lock for each command line
}

// Inspect returns the problems that show without starting the server: those in
// its config and files, and those in its last real launch if that failed.
func (d *Doctor) Inspect(p Subject) Report {
	r := Report{Subject: p, Status: Unchecked, Problems: p.fileProblems()}
	if p.Server == nil || p.Server.Disabled || p.Server.OnlyInClient {
		return r
	}
	if found := d.ruleProblem(p.Server); found != nil {
		r.Problems = append(r.Problems, *found)
		return r
	}
	if p.Server.MockedBy() != "" {
		return p.mocked()
	}
	if p.Server.Transport != configfinder.Stdio {
		v, _ := d.prepare(p.Server)
		if found := v.placeholderProblem(); found != nil && !found.hunch {
			v.askAgain(context.Background(), p, found, false)
			r.Problems = append(r.Problems, *found)
		}
		if d.Finder.ProxyIsMissing(p.Server) {
			message := "The entry runs through Sightglass at " + p.Server.Entry().Proxy + ", which does not exist."
			r.Problems = append(r.Problems, Problem{Cause: proxyMissing.ID, Message: message, Fix: "Wrap it again."})
		}
		if p.Server.Wrapped { // to its client it is a local entry, and the proxy wrote it
			return r
		}
	}
	x := d.newAttempt(p, p.Server, d.settings(p.Server)[0])
	if x.outcome = d.recordedFailure(x); x.outcome == nil && len(x.argv) > 0 {
		x.outcome = x.laterFailure()
	}
	r.quote(x)
	x.quiet = true
	// A real launch had the values that only the client knows.
	if problems := x.reportable(x.diagnose()); x.outcome != nil || !x.inconclusive(problems) {
		r.Problems = append(r.Problems, problems...)
	}
	return r
}

// Check starts the server once. With repair it goes on to look for a cure, but
// writes none. The caller must have the user's consent for a Shared subject.
func (d *Doctor) Check(ctx context.Context, p Subject, repair bool) Report {
	if p.Server == nil || p.NeedsMending() {
		return d.checkMended(ctx, p, repair)
	}
	r := Report{Subject: p, Status: Broken, Problems: p.fileProblems()}
	if found := d.ruleProblem(p.Server); found != nil {
		r.Problems = append(r.Problems, *found)
		return r
	}
	if p.Server.MockedBy() != "" {
		return p.checkMocked()
	}
	if p.Server.Transport != configfinder.Stdio {
		return d.checkRemote(ctx, p, repair)
	}
	// Two installs of one package at once can damage its cache.
	turn, _ := d.turns.LoadOrStore(strings.Join(p.Server.Entry().Argv, " "), new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()

	s := search{Doctor: d, ctx: ctx, subject: p, onlyHarmless: !repair, answers: map[string]string{}}
	first := s.try(p.Server, "Starting it as "+p.Client().Name+" would", pastTheLimit)
	last := first
	if len(r.Problems) == 0 && ctx.Err() == nil && last.inconclusive(last.problems) {
		r.Status = Unchecked
		r.Note = fmt.Sprintf("The server did not start without %s, whose value only %s knows. Wrap it to see how it really starts.", last.withheld(), last.client)
		return r
	}
	// Unless a repair is asked for, experiments are run only to find the cause.
	if repair || last.failed() && !last.outcome.recorded && !slices.ContainsFunc(last.problems, func(p Problem) bool { return p.explains() && p.Repairable }) {
		last = s.cure(last)
	}
	if ctx.Err() != nil {
		return Report{Subject: p, Status: Unchecked, Note: "The check was cancelled."}
	}
	r.Problems = slices.Concat(r.Problems, last.passed, last.reportable(last.problems))
	switch {
	case len(last.problems) > 0:
		r.quote(last.attempt)
		// A placeholder that the user has not filled in is no reason to leave the server unable to start.
		onlyBlanks := !slices.ContainsFunc(last.problems, func(p Problem) bool { return p.Cause != readmePlaceholder.ID })
		if repair && onlyBlanks && last.outcome.answered && len(last.steps) > 0 && p.curable() {
			r.Cure = &Cure{Steps: last.steps, Proof: last.proof(), from: p.Server, to: last.server, secrets: s.secrets, left: last.problems}
		}
	case len(r.Problems) == 0:
		if r.Status, r.Note = OK, last.proof(); p.Server.Disabled {
			r.Note += " But it is disabled, so " + last.client + " does not start it: `sightglass servers enable` switches it on."
		}
	case repair && p.curable():
		r.Cure = &Cure{Steps: last.steps, Proof: last.proof(), from: p.Server, to: last.server, secrets: s.secrets}
		if first.failed() && first.outcome.recorded {
			r.Cure.Proof += " The doctor calls no tool, so try the call that failed again."
		}
	}
	if r.onlyUnlikely() {
		r.Status, r.Note = Unchecked, "The server may start anyway, because recent versions of "+p.Client().Name+" search more folders. "+
			"A full path works in every version."
	}
	return r
}

func (d *Doctor) progress(p Subject, format string, args ...any) {
	if d.Progress != nil {
		d.Progress(p, fmt.Sprintf(format, args...))
	}
}

// lastLaunch returns the header of the server's last real launch, or nil.
func (d *Doctor) lastLaunch(s *configfinder.Server) *trace.Header {
	last, found := d.Launches[s.Key()]
	if !found {
		return nil
	}
	stream, err := openSession(last.Path)
	if err != nil {
		return nil
	}
	stream.Close()
	return &stream.Header
}
