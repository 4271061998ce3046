package doctor

import (
	"context"
	"slices"

	"sightglass/configfinder"
)

// maxLaunches bounds the search for one server's cure.
const maxLaunches = 16

// A repair is one thing to try.
type repair struct {
	step string // what it does, as a sentence
	edit func(*configfinder.Entry)
	// question is asked first, unless it is empty.
	question string
	// act changes something outside the config. Its result is called with whether
	// the change helped, to finish it or take it back.
	act func(context.Context) (settle func(keep bool), err error)
}

// A search tries repairs on copies of one server's entry.
type search struct {
	*Doctor
	ctx      context.Context
	patient  Patient
	launches int
	tried    []string
}

// A state is an examined entry, and how the search came to it.
type state struct {
	*exam
	problems []Problem
	passed   []Problem // those that the steps so far have got past
	steps    []string
}

// try starts the server in each setting that its client may give it, until one fails.
func (s *search) try(server *configfinder.Server, doing string) state {
	var st state
	var seen []string
	for _, setting := range s.settings(server) {
		x := s.examine(s.patient, server, setting)
		if resolved := x.program + "\n" + x.runtimeProgram(); !slices.Contains(seen, resolved) {
			seen = append(seen, resolved)
			s.progress(s.patient, "%s", doing)
			s.launches++
			x.outcome = x.launch(s.ctx, x.limit)
			if st = (state{exam: x, problems: x.diagnose()}); len(st.problems) > 0 {
				break
			}
		}
	}
	return st
}

// cure goes depth first, since faults come stacked: a repair that gets past its
// problem is kept while the next is looked for. It returns a state with no
// problems, or else the furthest that it got.
func (s *search) cure(from state) state {
	furthest := from
	for _, problem := range from.problems {
		for _, r := range problem.repairs {
			next, settle := s.attempt(from, problem, r)
			if next == nil {
				continue
			}
			last := s.cure(*next)
			settle(len(last.problems) == 0)
			if len(last.problems) == 0 {
				return last
			}
			if !problem.hunch && len(last.passed) > len(furthest.passed) {
				furthest = last
			}
		}
	}
	return furthest
}

// attempt returns nil if the repair is declined, or does not get past the problem.
func (s *search) attempt(from state, problem Problem, r repair) (*state, func(keep bool)) {
	server := from.server
	if r.edit != nil {
		entry := server.Entry()
		r.edit(&entry)
		if server = s.Finder.Revise(server, entry); server == nil {
			return nil, nil
		}
	}
	entry := server.Entry()
	key := r.question + "\n" + join(server.Words()) + "\n" + join(entry.Env) + entry.Type
	if s.launches >= maxLaunches || s.ctx.Err() != nil || slices.Contains(s.tried, key) {
		return nil, nil
	}
	s.tried = append(s.tried, key)
	step := from.redactor.String(r.step)
	if r.question != "" && (s.Agree == nil || !s.Agree(s.patient, from.redactor.String(r.question))) {
		return nil, nil
	}
	settle := func(bool) {}
	if r.act != nil {
		s.progress(s.patient, "%s", step)
		var err error
		if settle, err = r.act(s.ctx); err != nil {
			return nil, nil
		}
	}
	next := s.try(server, "Trying: "+step)
	if !next.isPast(problem, from) {
		settle(false)
		return nil, nil
	}
	problem.hunch, problem.Fix = false, step
	next.passed, next.steps = append(slices.Clip(from.passed), problem), append(slices.Clip(from.steps), step)
	return &next, settle
}

func (st state) isPast(problem Problem, from state) bool {
	has := func(in state, p Problem) bool {
		return slices.ContainsFunc(in.problems, func(q Problem) bool { return q.Cause == p.Cause && q.Message == p.Message })
	}
	if len(st.problems) == 0 || !problem.hunch {
		return !has(st, problem)
	}
	// A hunch earns its place only by turning up a new cause that has evidence.
	return slices.ContainsFunc(st.problems, func(p Problem) bool { return !p.hunch && p.Cause != unknown.ID && !has(from, p) })
}
