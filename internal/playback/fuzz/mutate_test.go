package fuzz

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"sightglass/internal/protocol/schema"
	"sightglass/internal/testkit/proptest"
)

const orderSchema = `{"type":"object","required":["lines"],"properties":{
	"size":{"anyOf":[{"enum":["s","m"]},{"type":"null"}]},
	"code":{"type":"string","minLength":2,"maxLength":3},
	"lines":{"type":"array","maxItems":1,"items":{"$ref":"#/$defs/line"}}},
	"$defs":{"line":{"type":"object","required":["n"],"properties":{"n":{"type":"integer","minimum":5,"maximum":9},"next":{"$ref":"#/$defs/line"}}}}}`

func mutated(arguments, input string) (all []string) {
	for _, m := range systematic(sitesOf(arguments, shapeOf(schema.Read(input)))) {
		all = append(all, m.apply(arguments))
	}
	return all
}

func TestMutationsFollowTheSchemaAtAnyDepth(t *testing.T) {
	all := mutated(`{"lines":[{"n":6}]}`, orderSchema)
	for i := range all {
		all[i] = gjson.Get(all[i], "@ugly").Raw
	}
	for _, want := range []string{
		`{}`, `{"lines":[]}`, `{"lines":null}`, `{"lines":"A"}`, `{"lines":[{"n":6},{"n":6}]}`, `{"lines":[{}]}`,
		`{"lines":[{"n":4}]}`, `{"lines":[{"n":5}]}`, `{"lines":[{"n":10}]}`, `{"lines":[{"n":0}]}`, `{"lines":[{"n":-1}]}`, `{"lines":[{"n":0.5}]}`,
		`{"lines":[{"n":6,"next":{"n":10}}]}`, `{"lines":[{"n":6}],"size":"unlisted"}`, `{"lines":[{"n":6}],"size":"m"}`,
		`{"lines":[{"n":6}],"code":"A"}`, `{"lines":[{"n":6}],"code":"AAAA"}`, `{"lines":[{"n":6}],"code":""}`,
	} {
		if !slices.Contains(all, want) {
			t.Errorf("no mutation gives %s", want)
		}
	}
}

func TestTextIsCutOnlyWithinItsLastName(t *testing.T) {
	for text, want := range map[string]string{
		"hello world":              "h",
		"/srv/data/notes.txt":      "/srv/data/n",
		`C:\data\..old`:            `C:\data\..o`,
		"https://example.com/page": "https://example.com/p",
		"${HOME}/notes":            "${HOME}/n",
		"https://example.com":      "",
		"db.example.com":           "",
		"127.0.0.1:8080":           "",
		"/srv/data/":               "",
		"Bearer ${KEY}":            "",
	} {
		if got, _ := cut(text, 0); got != want {
			t.Errorf("%s is cut to %q, want %q", text, got, want)
		}
	}
}

func TestHostsCommandsAndProcessesGetNothingMadeUp(t *testing.T) {
	const arguments = `{"pid":4321,"baseURL":"http://127.0.0.1/a/bcd","shell_command":"make clean","hosts":["one"]}`
	sites, r := sitesOf(arguments, shape{}), rand.New(rand.NewPCG(1, 1))
	all := mutated(arguments, `{"properties":{"url":{"type":"string"}}}`)
	for range 200 {
		all = append(all, trial{base: call{arguments: arguments}, mutations: random(r, sites, nil)}.last().arguments)
	}
	for _, text := range all {
		for _, field := range []string{"pid", "baseURL", "shell_command", "hosts.0", "url"} {
			value := gjson.Get(text, field)
			sameFolder := field == "baseURL" && strings.HasPrefix(value.Str, "http://127.0.0.1/a/b")
			if (value.Type == gjson.Number || value.Str != "") && !strings.Contains(arguments, value.Raw) && !sameFolder {
				t.Errorf("%s became %.40s", field, value.Raw)
			}
		}
	}
}

func anyJSON(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{rapid.String().AsAny(), rapid.Float64().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil)}
	if depth > 0 {
		choices = append(choices, rapid.SliceOfN(anyJSON(depth-1), 0, 2).AsAny(), rapid.MapOfN(rapid.String(), anyJSON(depth-1), 0, 2).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestMutationsAreJSONAndFollowTheSeed(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		base := call{arguments: encode(rapid.MapOfN(rapid.String(), anyJSON(2), 0, 2).Draw(t, "arguments"))}
		sites, seed := sitesOf(base.arguments, shape{}), rapid.Uint64().Draw(t, "seed")
		planned := systematic(sites)
		draw := func() string {
			return trial{base: base, mutations: random(rand.New(rand.NewPCG(seed, 0)), sites, planned)}.last().arguments
		}
		if got := draw(); got != "" && !json.Valid([]byte(got)) || got != draw() {
			t.Fatalf("%s became %.200s, and then %.200s", base.arguments, got, draw())
		}
	})
}
