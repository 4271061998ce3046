package diff

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func quoted(s string) string { return text(s).Raw }

func rulesOf(mode Mode, ignore ...string) Rules {
	rules := Rules{Mode: mode}
	for _, text := range ignore {
		p, err := ParsePattern(text)
		if err != nil {
			panic(err)
		}
		rules.Ignore = append(rules.Ignore, p)
	}
	return rules
}

// The two calls whose results the tests compare are made at these moments, a month apart, and take three seconds.
var earlyCall, lateCall = time.Date(2026, 3, 14, 9, 12, 41, 120e6, time.UTC), time.Date(2026, 4, 15, 17, 31, 7, 998e6, time.UTC)

func clockOf(asked time.Time) Clock {
	return Clock{Start: asked, Asked: asked, Answered: asked.Add(3 * time.Second)}
}

func values(mode Mode, a, b string, ignore ...string) Changes {
	return valuesAt(earlyCall, lateCall, mode, a, b, ignore...)
}

func valuesAt(before, after time.Time, mode Mode, a, b string, ignore ...string) Changes {
	w := comparer{Rules: rulesOf(mode, ignore...), around: [2]time.Time{before, after}}
	w.evidence = &evidence{before: clockOf(before), after: clockOf(after), sessionEvidence: &sessionEvidence{}}
	w.compare(root("result"), gjson.Parse(a), gjson.Parse(b))
	return w.Changes
}

var marks = map[Kind]string{Added: "+", Removed: "-", Changed: "~", Unchanged: "="}

// brief writes changes as their marks and paths, with ? for what was not compared.
func brief(c Changes) string {
	var all []string
	for _, change := range c.Changes {
		all = append(all, marks[change.Kind]+change.Path)
	}
	for _, change := range c.NotCompared {
		all = append(all, "?"+change.Path)
	}
	return strings.Join(all, " ")
}

func uuid(n int) string { return fmt.Sprintf("%08x-d9cb-469f-a165-70867728950e", n) }

func TestValues(t *testing.T) {
	byID := func(first, a, b int) string {
		return fmt.Sprintf(`{%q:{"n":%d},%q:{"n":%d}}`, uuid(first), a, uuid(first+1), b)
	}
	stamped := func(at time.Time, numbers ...int) string {
		var all []string
		for _, n := range numbers {
			all = append(all, fmt.Sprintf(`{"n":%d,"at":%d}`, n, at.Unix()))
		}
		return "[" + strings.Join(all, ",") + "]"
	}
	for name, c := range map[string]struct {
		mode       Mode
		a, b, want string
	}{
		"key order and spelling":      {Strict, `{"a":1.0,"b":"\u00e9"}`, `{"b":"é","a":1}`, ""},
		"every digit":                 {Semantic, `{"id":9007199254740992}`, `{"id":9007199254740993}`, "~result.id"},
		"null is not absent":          {Semantic, `{"a":null}`, `{"b":null}`, "-result.a +result.b"},
		"a number as text":            {Semantic, `{"a":1}`, `{"a":"1"}`, "~result.a"},
		"inserted":                    {Semantic, `[1,2,3]`, `[0,1,2,3]`, "+result[0]"},
		"removed":                     {Semantic, `[1,2,3]`, `[1,3]`, "-result[1]"},
		"moved":                       {Semantic, `[1,2,3,4]`, `[2,3,4,1]`, "~result[3]"},
		"shifted":                     {Semantic, `[1,2,3,4]`, `[2,3,4,5]`, "-result[0] +result[3]"},
		"changed among repeats":       {Semantic, `[1,0,0,0,1]`, `[0,0,0,0,0]`, "~result[0] ~result[4]"},
		"inserted amid noise":         {Semantic, stamped(earlyCall, 1, 2), stamped(lateCall, 0, 1, 2), "+result[0]"},
		"inserted beside a change":    {Semantic, `[{"id":"a","n":1}]`, `[{"id":"z","n":7},{"id":"a","n":2}]`, "+result[0] ~result[1].n"},
		"noisy keys in another order": {Semantic, byID(1, 1, 2), byID(5, 2, 1), ""},
		"a change under a noisy key":  {Semantic, byID(1, 1, 2), byID(5, 3, 1), "~result." + uuid(2) + ".n"},
		"noisy keys, strictly":        {Strict, `{"` + uuid(1) + `":1}`, `{"` + uuid(2) + `":1}`, "-result." + uuid(1) + " +result." + uuid(2)},
		"carried":                     {Semantic, quoted(`{"a":1,"price":10}`), quoted("{\n \"price\": 9999, \"a\": 1}"), "~result.price"},
		"carried twice":               {Semantic, quoted(`{"b":` + quoted(`[1]`) + `}`), quoted(`{"b":` + quoted(`[2]`) + `}`), "~result.b[0]"},
		"carried in a fence": {Semantic, quoted("Found:\n```json\n[{\"a\":1,\"cursor\":\"Mg==\"}]\n```"),
			quoted("Found:\n```json\n[{\"cursor\":\"Mw==\",\"a\":2}]\n```"), "~result[0].a"},
		"prose beside JSON":           {Semantic, quoted(`Found 1: {"a":1}`), quoted(`Found 2: {"a":1}`), "~result"},
		"a kind's name is no id":      {Semantic, `"<uuid>"`, quoted(uuid(1)), "~result"},
		"structure: values":           {Structural, `{"a":1,"b":["x"],"c":true}`, `{"a":2,"b":["y","z"],"c":false}`, ""},
		"structure: types and keys":   {Structural, `{"a":1,"b":1}`, `{"a":"1","c":1}`, "~result.a -result.b +result.c"},
		"structure: carried":          {Structural, quoted(`{"a":1,"b":1}`), quoted(`{"a":2,"b":"1"}`), "~result.b"},
		"structure: no longer JSON":   {Structural, quoted(`{"a":1}`), `"sorry"`, "~result"},
		"structure: empty lists":      {Structural, `[{"tags":[]},{"tags":["a"]}]`, `[{"tags":["b"]}]`, ""},
		"structure: one gains a key":  {Structural, `[{"a":1},{"a":2}]`, `[{"a":1},{"a":2,"b":3}]`, "+result[1].b"},
		"structure: all rename a key": {Structural, `[{"a":1},{"a":2}]`, `[{"b":1},{"b":2},{"b":3}]`, "-result[0].a +result[0].b"},
		"redacted on both sides":      {Strict, `{"k":"[REDACTED]","n":1}`, `{"k":"[REDACTED]","n":1}`, "?result.k"},
		"redacted on one side":        {Semantic, `{"k":"[REDACTED]","n":1}`, `{"k":42,"n":2}`, "~result.n ?result.k"},
		"redacted in a list":          {Semantic, `["[REDACTED]",1]`, `["[REDACTED]",2]`, "~result[1] ?result[0]"},
		"redacted in a sentence":      {Semantic, `"key [REDACTED]."`, `"key a.b."`, "?result"},
		"a change beside a secret":    {Semantic, `"key [REDACTED] costs 1"`, `"key [REDACTED] costs 2"`, "~result"},
		"an addition after a secret":  {Semantic, `"key=[REDACTED]"`, `"key=[REDACTED]&n=2"`, "~result"},
	} {
		if got := brief(values(c.mode, c.a, c.b)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestBinaryContentIsComparedByHash(t *testing.T) {
	image := func(data string) string {
		return `{"content":[{"type":"image","data":"` + base64.StdEncoding.EncodeToString([]byte(data)) + `"}]}`
	}
	got := values(Semantic, image("\x89PNG\x00one"), image("\x89PNG\x00two")).Changes
	if len(got) != 1 || !strings.Contains(got[0].Before, "sha256") || got[0].Before == got[0].After || got[0].Lines != nil {
		t.Errorf("got %+v", got)
	}
}

func TestLongTextGetsALineAndWordDiff(t *testing.T) {
	page := func(at, price string) string {
		return quoted("Made " + at + "\n" + strings.Repeat("same\n", 20) + "At " + at + " it costs " + price + " euros")
	}
	var changed []string
	lines := values(Semantic, page("09:12:41", "10.50"), page("17:31:07", "9999")).Changes[0].Lines
	for _, line := range lines {
		for _, word := range line.Words {
			if word.Changed {
				changed = append(changed, marks[line.Kind]+word.Text)
			}
		}
	}
	if !slices.Equal(changed, []string{"-10.50", "+9999"}) || len(lines) != 5 {
		t.Errorf("got %+v", lines)
	}
}

func TestPatterns(t *testing.T) {
	inText := func(n int) string {
		return `{"content":[{"text":` + quoted(fmt.Sprintf(`{"items":[{"etag":%d}]}`, n)) + `}]}`
	}
	for pattern, ignores := range map[string]bool{
		"etag": true, "items": true, "items[*].etag": true, "items[0].etag": true, "$..etag": true, "/items/0/etag": true, "result.**.etag": true,
		"result.items[*].etag": true, "result.content[0].text.items[*].etag": true, "$.result.content": true, "items[*]['etag']": true,
		"tag": false, "items[1].etag": false, "arguments.**.etag": false, "result.etag": false,
	} {
		if got := values(Strict, inText(1), inText(2), pattern); len(got.Ignored) != btoi(ignores) || len(got.Changes) == btoi(ignores) {
			t.Errorf("%s: %+v", pattern, got)
		}
	}
	for _, bad := range []string{"", "$", "a[1"} {
		if _, err := ParsePattern(bad); err == nil {
			t.Errorf("%q is taken as a pattern", bad)
		}
	}
}

func TestHostileValues(t *testing.T) {
	list := func(n int, item func(int) string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item(i)
		}
		return strings.Join(items, ",")
	}
	for name, build := range map[string]func(leaf string) string{
		"deep lists": func(leaf string) string { return strings.Repeat("[0,", 5000) + leaf + strings.Repeat("]", 5000) },
		"deep in text": func(leaf string) string {
			return quoted(strings.Repeat(`{"a":`, 200_000) + leaf + strings.Repeat("}", 200_000))
		},
		"deep and forks": func(leaf string) string {
			return strings.Repeat(`[{"b":`+leaf+`},`, 120) + leaf + strings.Repeat("]", 120)
		},
		"long list": func(leaf string) string {
			return "[" + list(100_000, func(i int) string { return fmt.Sprint(leaf, i%7) }) + "]"
		},
		"wide object": func(leaf string) string {
			return "{" + list(50_000, func(i int) string { return fmt.Sprintf(`"%s-%d":1`, leaf, i) }) + "}"
		},
		"near noise": func(leaf string) string {
			return quoted(strings.Repeat("token", 50_000) + strings.Repeat("/tmp/1:11-eyJ", 20_000) + " " + leaf)
		},
	} {
		for _, mode := range []Mode{Semantic, Strict} {
			if got := values(mode, build("1"), build("2")); len(got.Changes) == 0 || len(got.Changes) > maxChanges {
				t.Errorf("%s, %s: %d changes", name, mode, len(got.Changes))
			}
		}
	}
}
