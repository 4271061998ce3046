package fuzz

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"sightglass/internal/config/jsonedit"
	"sightglass/internal/protocol/schema"
)

// exactUpTo is the size below which a threshold is sought exactly. A larger one is
// likely to be a limit of memory or time, and a case right at it would come and go.
const exactUpTo = 4096

// A shrinker makes a trial smaller for as long as it gives the same finding.
type shrinker struct {
	best       trial
	reproduces func(trial) bool
	input      *schema.Schema // of the last call, or nil
	// avoid reports whether a change to a field has a finding of its own, which shrinking could slip into.
	avoid func(path, class) bool
	exact bool // seek a threshold to the unit
}

func (s *shrinker) try(change func(*trial)) bool {
	t := s.best
	t.before, t.mutations = slices.Clone(t.before), slices.Clone(t.mutations)
	change(&t)
	ok := s.reproduces(t)
	if ok {
		s.best = t
	}
	return ok
}

// fewerCalls drops ever smaller runs of the earlier calls.
func (s *shrinker) fewerCalls() {
	for run := len(s.best.before); run > 1; {
		run = (run + 1) / 2
		for i := 0; i < len(s.best.before); {
			end := min(i+run, len(s.best.before))
			if end-i == len(s.best.before) || !s.try(func(t *trial) { t.before = slices.Delete(t.before, i, end) }) {
				i = end
			}
		}
	}
}

// smallerRequest drops the mutations and the arguments that the fault does not need.
func (s *shrinker) smallerRequest() {
	if s.best.line != "" {
		s.try(func(t *trial) { t.line, t.base.arguments = "{", "" })
		return
	}
	// An earlier call may have done the harm, so that this one needs no mutation at all.
	for i := len(s.best.mutations) - 1; i >= 0 && len(s.best.mutations)+len(s.best.before) > 1; i-- {
		s.try(func(t *trial) { t.mutations = slices.Delete(t.mutations, i, i+1) })
	}
	s.smallerValue(nil)
}

func (s *shrinker) smallerMutations() {
	for i := range s.best.mutations {
		s.smallerMutation(i)
	}
}

// smallerMutation shortens the text or the list that a mutation puts in, or takes its number towards zero.
func (s *shrinker) smallerMutation(i int) {
	m := s.best.mutations[i]
	if m.class != tooLong && m.class != huge && m.class != negative && m.class != outside {
		return
	}
	var size float64
	var sized func(n int64) string
	switch value := parse(m.json); {
	case value.IsString():
		stem := strings.TrimRight(value.String(), filler(1))
		size, sized = float64(len(value.String())-len(stem)), func(n int64) string { return jsonedit.Quote(stem + filler(int(n))) }
	case value.IsArray() && len(value.Elements()) > 0:
		elements := value.Elements()
		size, sized = float64(len(elements)), func(n int64) string {
			return "[" + strings.Join(slices.Repeat([]string{elements[0].Raw()}, int(n)), ",") + "]"
		}
	default:
		number, _ := strconv.ParseFloat(m.json, 64)
		size, sized = math.Abs(number), func(n int64) string { return encode(math.Copysign(float64(n), number)) }
	}
	fits := func(n int64) bool {
		return s.try(func(t *trial) { t.mutations[i].json, t.mutations[i].what = sized(n), "is "+describe(sized(n)) })
	}
	// Going up from the smallest, only the last attempt costs a restart or a timeout.
	low, high := int64(0), int64(1)
	for float64(high) < min(size, 1<<53) && !fits(high) {
		low, high = high, high*2
	}
	for high = int64(min(float64(high), size)); s.exact && high <= exactUpTo && high-low > 1; {
		if middle := (low + high) / 2; fits(middle) {
			high = middle
		} else {
			low = middle
		}
	}
}

// smallerValue shrinks what the mutations leave alone at a path. It keeps valid arguments
// valid, so that the case still tests the same thing once the server checks its input.
func (s *shrinker) smallerValue(at path) {
	if slices.ContainsFunc(s.best.mutations, func(m mutation) bool { return at.within(m.at) }) {
		return
	}
	switch value := at.find(parse(s.best.base.arguments)); {
	case value.IsObject():
		for _, m := range value.Members() {
			inner := at.to(m.Name.String())
			if shapeOf(s.input).at(at).requires(m.Name.String()) || s.leadsToMutation(inner) || !s.tryEdit(missing, edit{inner, ""}) {
				s.smallerValue(inner)
			}
		}
	case value.IsArray():
		s.shorterList(at, value.Elements())
	case !value.Exists() || pointsAtSomething(at.name()):
	case value.IsString():
		if short, ok := cut(value.String(), 0); ok && len(value.String()) > 8 {
			s.tryEdit(truncated, edit{at, jsonedit.Quote(short)})
		}
	}
}

func (s *shrinker) leadsToMutation(at path) bool {
	return slices.ContainsFunc(s.best.mutations, func(m mutation) bool { return m.at.within(at) })
}

// shorterList tries the one element that is mutated, or else the first.
func (s *shrinker) shorterList(at path, elements []jsonedit.Node) {
	var kept []int
	for i := range elements {
		if s.leadsToMutation(at.to(i)) {
			kept = append(kept, i)
		}
	}
	if kept == nil {
		kept = []int{0}
	}
	if len(elements) > 1 && len(kept) == 1 && s.tryEdit(truncated, edit{at, "[" + elements[kept[0]].Raw() + "]"}) {
		elements = elements[:1]
	}
	for i := range min(len(elements), 10) {
		s.smallerValue(at.to(i))
	}
}

// tryEdit changes the base call. A mutation within a list that it replaces moves to the first element.
func (s *shrinker) tryEdit(c class, e edit) bool {
	arguments := e.apply(s.best.base.arguments)
	if s.avoid(e.at, c) || mismatch(s.input, arguments) != nil && mismatch(s.input, s.best.base.arguments) == nil {
		return false
	}
	moved := func(other edit) edit {
		if len(other.at) > len(e.at) && other.at.within(e.at) {
			other.at = slices.Clone(other.at)
			other.at[len(e.at)] = 0
		}
		return other
	}
	return s.try(func(t *trial) {
		t.base.arguments = arguments
		for i, m := range t.mutations {
			m.edit, m.setup = moved(m.edit), slices.Clone(m.setup)
			for j := range m.setup {
				m.setup[j] = moved(m.setup[j])
			}
			t.mutations[i] = m
		}
	})
}
