package session

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/testkit/proptest"
)

// jsonOf draws JSON whose objects have the given names, and sometimes one of them twice.
func jsonOf(depth int, names ...string) *rapid.Generator[string] {
	leaf := rapid.SampledFrom([]string{`null`, `true`, `7`, `-1.5`, `"text"`, `"a\"\u0062"`, `[]`, `[{"type":"text","text":"a"}]`})
	if depth == 0 {
		return leaf
	}
	inner := jsonOf(depth-1, "content", "structuredContent", "type", "text", "_meta", "progressToken", "arguments")
	member := rapid.Custom(func(t *rapid.T) string {
		return `"` + rapid.SampledFrom(names).Draw(t, "name") + `": ` + inner.Draw(t, "value")
	})
	object := rapid.Map(rapid.SliceOfN(member, 0, 4), func(members []string) string { return "{" + strings.Join(members, " ,") + "}" })
	return rapid.OneOf(object, object, leaf, rapid.Map(object, func(element string) string { return "[" + element + "]" }))
}

func TestALayoutFindsWhatAWalkOfTheMessageDoes(t *testing.T) {
	messages := jsonOf(3, "jsonrpc", "id", `\u0069d`, "method", "params", "result", "error")
	proptest.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(messages, 10, 10).Draw(t, "messages") {
			s := Sighting{layout: new(layout)}
			if length := s.layout.scan(text + ",1"); length != len(text) {
				t.Fatalf("%s is %d bytes long", text, length)
			}
			s.layout.envelope.Fill(&s.Message, text)
			if want := jsonrpc.One(text); !reflect.DeepEqual(s.Message, want) {
				t.Fatalf("got %+v, want %+v", s.Message, want)
			}
			if s.Content() != s.Result.Get("content").Raw || s.Structured() != s.Result.Get("structuredContent").Raw {
				t.Fatalf("%s has %q and %q", text, s.Content(), s.Structured())
			}
		}
	})
}

func TestOnlyWellFormedTextBlocksCountAsText(t *testing.T) {
	for content, want := range map[string]bool{
		`[]`: true,
		`[{"type":"text","text":""}, {"text": "a\"b\\", "type": "text", "annotations": {}}]`: true,
		`[{"type":"text","text":"\"}]"},{"type":"x"}]`:                                       false,
		`[{"type":"text","text":1}]`:                                                         false,
		`[{"type":"text"}]`:                                                                  false,
		`[{"text":"a"}]`:                                                                     false,
		`["a"]`:                                                                              false,
		`{"type":"text","text":"a"}`:                                                         false,
	} {
		var l layout
		if l.scan(`{"result":{"content":` + content + `}}`); l.result.onlyText != want {
			t.Errorf("%s: want %v", content, want)
		}
	}
}

func TestByCallIsAMap(t *testing.T) {
	calls := []*Call{{Index: 1}, {Index: 1 + byCallSlots}, {Index: 1 + 2*byCallSlots}, {Index: 2}}
	proptest.Check(t, func(t *rapid.T) {
		var m ByCall[int]
		want := map[*Call]int{}
		for step := range 20 {
			if c := rapid.SampledFrom(calls).Draw(t, "call"); rapid.Bool().Draw(t, "set") {
				m.Set(c, step)
				want[c] = step
			} else {
				m.Delete(c)
				delete(want, c)
			}
			got := map[*Call]int{}
			for c := range m.Calls() {
				got[c], _ = m.Get(c)
			}
			if !reflect.DeepEqual(got, want) || m.Len() != len(want) {
				t.Fatalf("%d calls, %v, want %v", m.Len(), got, want)
			}
		}
	})
}
