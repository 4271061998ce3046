package fuzz

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/schema"
)

func TestShrinkingKeepsOnlyWhatTheFaultNeeds(t *testing.T) {
	named := func(names ...string) (calls []call) {
		for _, name := range names {
			calls = append(calls, call{name: name})
		}
		return calls
	}
	s := shrinker{
		best: trial{
			before: named("a", "open", "b", "c", "lock", "d", "e"),
			base:   call{arguments: `{"id":"a rather long id","note":"n","flag":true,"rows":[{"text":"x"},{"text":"y","tag":1}]}`},
			mutations: []mutation{
				{edit: edit{path{"flag"}, "null"}, class: null},
				{edit: edit{path{"rows", 1, "text"}, `"` + filler(long) + `"`}, class: tooLong},
			},
		},
		reproduces: func(t trial) bool {
			return slices.Contains(t.before, call{name: "open"}) && slices.Contains(t.before, call{name: "lock"}) &&
				len(gjson.Get(t.last().arguments, "rows.@reverse.0.text").Str) > 10
		},
		input: schema.Read(`{"required":["id"]}`),
		avoid: func(path, class) bool { return false },
		exact: true,
	}
	s.fewerCalls()
	s.smallerRequest()
	s.smallerMutations()
	if !slices.Equal(s.best.before, named("open", "lock")) {
		t.Errorf("the earlier calls are %v", s.best.before)
	}
	if got, want := s.best.last().arguments, `{"id":"a","rows":[{"text":"AAAAAAAAAAA"}]}`; got != want {
		t.Errorf("the arguments are %.200s, want %s", got, want)
	}
	if got, want := s.best.change(), `rows[0].text is "AAAAAAAAAAA"`; got != want {
		t.Errorf("the change is %s, want %s", got, want)
	}
}
