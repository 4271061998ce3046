package mock

import (
	"hash/maphash"
	"slices"

	"sightglass/internal/redact"
)

// An index finds the recorded exchanges that answer a question.
type index struct {
	seeds [2]maphash.Seed
	exact map[sum]*series
	// loose has the series whose question has unknown parts, by its sum without them.
	loose map[sum][]*series
	// holes has each distinct list of the paths to such parts.
	holes  map[topic][][]string
	topics map[topic][]*series
}

// A series is every time that one question was asked, in order.
type series struct {
	name      string // of the tool, prompt or resource
	exchanges []*exchange
	patterns  []pattern // one for each of its holes
}

func (q question) name() string {
	name, _ := q.params["name"].(string)
	if uri, is := q.params["uri"].(string); is {
		return uri
	}
	return name
}

func (x *index) add(q question, e *exchange, words vocabulary) {
	if x.exact == nil {
		*x = index{
			seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()},
			exact: map[sum]*series{}, loose: map[sum][]*series{}, holes: map[topic][][]string{}, topics: map[topic][]*series{},
		}
	}
	whole := x.sum(q, nil)
	if s := x.exact[whole]; s != nil {
		s.exchanges = append(s.exchanges, e)
		return
	}
	s := &series{name: q.name(), exchanges: []*exchange{e}}
	x.exact[whole], x.topics[q.topic] = s, append(x.topics[q.topic], s)
	// People and models seldom give the same input twice. Failing that, a round is known by its state.
	const input = `"inputResponses"`
	if !words.hasUnknowns() && q.params["inputResponses"] == nil {
		return
	}
	var holes []string
	for _, l := range q.leaves([]string{input}) {
		p := words.pattern(l.value)
		if l.path == input {
			p = words.pattern(redact.Marker)
		}
		if p != nil {
			holes, s.patterns = append(holes, l.path), append(s.patterns, p)
		}
	}
	if len(holes) == 0 {
		return
	}
	rest := x.sum(q, holes)
	x.loose[rest] = append(x.loose[rest], s)
	if !slices.ContainsFunc(x.holes[q.topic], func(known []string) bool { return slices.Equal(known, holes) }) {
		x.holes[q.topic] = append(x.holes[q.topic], holes)
	}
}

// find returns the series of a question, or else those whose unknown parts it could fill.
func (x *index) find(q question) (found []*series) {
	if s := x.exact[x.sum(q, nil)]; s != nil {
		return []*series{s}
	}
	for _, holes := range x.holes[q.topic] {
		values := slices.DeleteFunc(q.leaves(holes), func(l leaf) bool { return !slices.Contains(holes, l.path) })
		for _, s := range x.loose[x.sum(q, holes)] {
			if slices.EqualFunc(s.patterns, values, func(p pattern, l leaf) bool { return p.matches(l.value) }) {
				found = append(found, s)
			}
		}
	}
	return found
}

// A position is how far one client has got in each series.
type position map[*series]int

// next returns the first exchange that has yet to be played, or else the last one
// again. One with no answer is played only if none has any.
func (p position) next(found []*series) (e *exchange, again bool) {
	for _, s := range found {
		for p[s] < len(s.exchanges) {
			e, p[s] = s.exchanges[p[s]], p[s]+1
			if e.why == "" {
				return e, false
			}
		}
	}
	for _, s := range slices.Backward(found) {
		for _, e = range slices.Backward(s.exchanges) {
			if e.why == "" {
				return e, true
			}
		}
	}
	return e, true
}
