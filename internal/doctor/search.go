package doctor

import (
	"context"
	"slices"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/debuglog"
	"sightglass/internal/process/launch"
)

const (
	// maxLaunches bounds the search for one server's cure.
	maxLaunches = 20
	// experimentLimit is the most that a server gets to answer when a change is only a guess.
	experimentLimit = 10 * time.Second
)

// A search tries repairs on copies of one server's entry.
type search struct {
	*Doctor
	ctx     context.Context
	subject Subject
	// onlyHarmless is set if the user has not asked for a repair, so that nothing may be asked, installed or deleted.
	onlyHarmless bool

	launches int
	tried    []string
	answers  map[string]string
	secrets  []string // those of the answers
	// erratic is set once an entry that failed has answered with no change.
	erratic bool
}

// A state is an attempt, and how the search came to it.
type state struct {
	*attempt
	problems []Problem
	passed   []Problem // those that the steps so far have got past
	steps    []string
}

// patience is how long a launch is waited for.
type patience int

const (
	briefly patience = iota
	pastTheLimit
)

// try starts the server in each setting that its client may give it, until one fails.
func (s *search) try(server *configfinder.Server, doing string, wait patience) state {
	var st state
	var seen []string
	for _, setting := range s.settings(server) {
		x := s.newAttempt(s.subject, server, setting, s.secrets...)
		resolved := x.program + "\n" + x.runtimeProgram()
		if slices.Contains(seen, resolved) {
			continue
		}
		seen = append(seen, resolved)
		s.progress(s.subject, "%s", doing)
		s.launches++
		limit := min(x.limit, experimentLimit)
		if wait == pastTheLimit {
			limit = x.limit + time.Duration(btoi(!x.plainlyBroken()))*overtime(x.limit)
		}
		if x.outcome = x.launch(s.ctx, limit); x.outcome != nil && x.outcome.answered {
			if later := x.laterFailure(); later != nil {
				x.outcome = later
			}
		}
		st = state{attempt: x, problems: x.diagnose()}
		for _, p := range st.problems {
			debuglog.Note("cause found", "server", server.Name, "cause", p.Cause, "after", doing)
		}
		if len(st.problems) > 0 {
			break
		}
	}
	return st
}

// plainlyBroken reports whether a problem shows before anything is started.
func (x attempt) plainlyBroken() bool {
	x.quiet = true
	return slices.ContainsFunc(x.reportable(x.diagnose()), func(p Problem) bool { return p.Questions == nil })
}

// A candidate is one repair of one of a state's problems.
type candidate struct {
	problem *Problem
	repair
}

// candidates orders the repairs: those with evidence, harmless guesses, questions for the user, and then guesses that need consent.
// Those last are left out if the cause is known.
func (s *search) candidates(problems []Problem) []candidate {
	explained := slices.ContainsFunc(problems, Problem.explains)
	rank := func(c candidate) int {
		switch {
		case c.fields != nil:
			return 2
		case !c.problem.hunch:
			return 0
		case c.harmless():
			return 1
		}
		return 3
	}
	var all []candidate
	for i := range problems {
		for _, r := range problems[i].repairs {
			c := candidate{&problems[i], r}
			unproven := c.problem.hunch && (c.problem.proof != nil || c.fields != nil || explained && !c.harmless())
			if !unproven && (c.harmless() || !s.onlyHarmless) {
				all = append(all, c)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return rank(a) - rank(b) })
	return all
}

// cure goes depth first, since faults come stacked: a repair that gets past its
// problem is kept while the next is looked for. It returns a state with no
// problems, or else the furthest that it got.
func (s *search) cure(from state) state {
	if len(from.problems) == 0 {
		return from
	}
	furthest, problems := from, s.prove(from)
	var inVain []string
	failed := map[*Problem]int{}
	for _, c := range s.candidates(problems) {
		launches := s.launches
		if next, settle := s.tryRepair(from, *c.problem, c.repair); next != nil {
			last := s.cure(*next)
			if settle(len(last.problems) == 0); len(last.problems) == 0 {
				return last
			}
			if !c.problem.hunch {
				if len(last.passed) > len(furthest.passed) {
					furthest = last
				}
				continue
			}
		}
		if s.launches > launches {
			failed[c.problem] += btoi(c.fields == nil)
			inVain = append(inVain, from.redactor.String(c.step))
			if c.fields != nil {
				c.problem.Message += " The server did not start with the value that you gave either."
			}
		}
	}
	if furthest.attempt != from.attempt {
		return furthest
	}
	furthest.problems = from.conclude(from.standing(problems, failed), inVain)
	s.adviseOnUnknown(furthest.problems)
	return furthest
}

// standing returns the problems as they are to be reported, given how many repairs of each have failed.
func (x *attempt) standing(problems []Problem, failed map[*Problem]int) []Problem {
	var standing []Problem
	for i, p := range problems {
		own := len(slices.DeleteFunc(slices.Clone(p.repairs), func(r repair) bool { return r.fields != nil }))
		if own > 0 && failed[&problems[i]] == own {
			p = x.afterFailedRepairs(p)
		}
		if p.Message != "" && p.Cause != unknown.ID {
			standing = append(standing, p)
		}
	}
	return standing
}

// adviseOnUnknown says what is left to do about a failure that nothing explains.
func (s *search) adviseOnUnknown(problems []Problem) {
	at := slices.IndexFunc(problems, func(p Problem) bool { return p.Cause == unknown.ID })
	needsConsent := func(p Problem) bool {
		return p.proof == nil && slices.ContainsFunc(p.repairs, func(r repair) bool { return !r.harmless() && r.fields == nil })
	}
	switch {
	case at < 0:
	case s.erratic:
		problems[at].Message += " The server answered when it was started again with no change."
		problems[at].Fix = "Run the doctor again, since the server does not fail every time."
	case s.onlyHarmless && slices.ContainsFunc(problems, needsConsent):
		problems[at].Fix, problems[at].Repairable = "The doctor can try another repair if you agree to it. "+problems[at].Fix, true
	}
}

// prove runs the experiments that are no repair, while nothing else explains the failure. It returns the problems as they then stand.
func (s *search) prove(from state) []Problem {
	problems := slices.Clone(from.problems)
	for i, p := range problems {
		if p.proof != nil && !slices.ContainsFunc(problems, Problem.explains) && !s.exhausted() {
			s.progress(s.subject, "Looking for the cause")
			s.launches++
			problems[i].hunch = !p.proof(s.ctx, min(from.limit, experimentLimit)) || !s.stillFails(from)
		}
	}
	return problems
}

func (s *search) exhausted() bool {
	return s.launches >= maxLaunches || s.erratic || s.ctx.Err() != nil
}

// stillFails starts the entry again as it was, so that an experiment gets no credit for a failure that has passed.
func (s *search) stillFails(from state) bool {
	s.erratic = !s.try(from.server, "Starting it again without that change", briefly).failed()
	return !s.erratic
}

// afterFailedRepairs keeps a report from advising what is known not to work.
func (x *attempt) afterFailedRepairs(p Problem) Problem {
	if p.otherwise != nil && !p.hunch {
		return Problem{Cause: p.Cause, Message: x.redactor.String(p.otherwise.Message), Fix: x.redactor.String(p.otherwise.Fix), Questions: p.Questions}
	}
	p.Repairable = false
	return p
}

// tryRepair returns nil if the repair is declined, or does not get past the problem.
func (s *search) tryRepair(from state, problem Problem, r repair) (*state, func(keep bool)) {
	if s.exhausted() {
		return nil, nil
	}
	if r.fields != nil {
		var answered bool
		if r, answered = s.filled(r, problem.Message); !answered {
			return nil, nil
		}
	}
	server := from.server
	if r.edit != nil {
		entry := server.Entry()
		r.edit(&entry)
		if server = s.Finder.Revise(server, entry); server == nil || s.breaksRule(from.server, server) {
			return nil, nil
		}
	}
	entry := server.Entry()
	key := r.question + "\n" + launch.Join(server.Words()) + "\n" + launch.Join(entry.Env) + launch.Join(entry.PassEnv) +
		entry.Limit.String() + entry.Type + entry.Cwd
	if slices.Contains(s.tried, key) {
		return nil, nil
	}
	s.tried = append(s.tried, key)
	step := from.redactor.String(r.step)
	if r.question != "" && (s.Agree == nil || !s.Agree(s.subject, from.redactor.String(r.question))) {
		return nil, nil
	}
	settle := func(bool) {}
	if r.act != nil {
		s.progress(s.subject, "%s", step)
		var err error
		if settle, err = r.act(s.ctx); err != nil {
			return nil, nil
		}
	}
	wait := pastTheLimit
	if problem.hunch && r.harmless() {
		wait = briefly
	}
	next := s.try(server, "Trying: "+step, wait)
	if !next.isPast(problem, from) || problem.hunch && r.act == nil && !s.stillFails(from) {
		settle(false)
		return nil, nil
	}
	problem.hunch, problem.Fix, problem.Repairable = false, step, r.fields == nil
	if problem.Repairable {
		problem.Questions = nil
	}
	next.passed, next.steps = append(slices.Clip(from.passed), problem), append(slices.Clip(from.steps), step)
	return &next, settle
}

func (st state) isPast(problem Problem, from state) bool {
	has := func(in state, p Problem) bool {
		return slices.ContainsFunc(in.problems, func(q Problem) bool {
			return q.Cause == p.Cause && (q.Message == p.Message || p.Cause == slowStart.ID || p.Cause == bufferedOutput.ID && !q.hunch)
		})
	}
	switch {
	case problem.evidence != "" && strings.Contains(st.stderr(), problem.evidence):
		return false
	case st.refusesAnAddition(from) && problem.Cause != commandLine.ID:
		return false
	case !st.failed() || !problem.hunch:
		return !has(st, problem)
	}
	// The repair of a hunch counts as progress only if it reveals a new cause that has evidence.
	return slices.ContainsFunc(st.problems, func(p Problem) bool { return p.explains() && !has(from, p) })
}

// refusesAnAddition reports whether the server failed on an argument that the doctor gave it, which is no fault of the entry's.
func (st state) refusesAnAddition(from state) bool {
	m, shown := st.shown("bad-argument")
	return shown && !slices.ContainsFunc(from.argv, func(word string) bool { return strings.HasPrefix(word, m.Group("argument")) })
}
