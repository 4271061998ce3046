package diff

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sightglass/internal/formats/trace"
)

func tool(name, schema string) string {
	return fmt.Sprintf(`{"name":%q,"description":"Does it.","inputSchema":{"type":"object",%s}}`, name, schema)
}

const (
	takesQuery = `"properties":{"q":{"type":"string","description":"What."}}`
	needsLimit = `"properties":{"q":{"type":"string","description":"What."},"limit":{"type":"number","description":"How many."}},"required":["limit"]`
)

func definitions(c *Comparison) string {
	var all []string
	for _, d := range c.Definitions {
		all = append(all, strings.Join(append([]string{marks[d.Kind] + d.Name}, d.Breaks...), ": "))
	}
	return strings.Join(all, "; ")
}

func TestChangesThatBreakCallers(t *testing.T) {
	q := func(schema string) string { return `"properties":{"q":{` + schema + `}}` }
	for _, c := range [][3]string{
		{takesQuery, needsLimit, "~s: `s` now requires `limit`"},
		{needsLimit, takesQuery, "~s: `s` no longer takes `limit`"},
		{takesQuery + `,"required":["q"]`, takesQuery, "~s"},
		{takesQuery + `,"required":["q","r"]`, takesQuery + `,"required":["r","q"]`, ""},
		{takesQuery + `,"required":[]`, takesQuery, ""},
		{q(`"type":"string"`), q(`"type":"number"`), "~s: `s` now takes `q` as number"},
		{q(`"type":"integer"`), q(`"type":"number"`), "~s"},
		{q(`"enum":["a","b"]`), q(`"enum":["a"]`), "~s: `s` no longer takes b for `q`"},
		{q(`"enum":["a"]`), q(`"enum":["a","b"]`), "~s"},
		{q(`"maximum":100`), q(`"maximum":10`), "~s: `s` now sets maximum to 10 for `q`"},
		{q(`"maximum":10`), q(`"maximum":100`), "~s"},
		{q(`"type":"string"`), q(`"type":"string","format":"email"`), "~s: `s` now sets format to \"email\" for `q`"},
		{q(`"default":10`), q(`"default":5`), "~s: `s` no longer takes 10 as the default for `q`"},
		{q(`"anyOf":[{"type":"string"},{"type":"null"}]`), q(`"anyOf":[{"type":"string"}]`), "~s: `s` has a different anyOf for `q`"},
		{q(`"anyOf":[{"type":"string"}]`), q(`"anyOf":[{"type":"string"},{"type":"null"}]`), "~s"},
		{q(`"type":"array"`), q(`"type":"array","items":{"type":"number"}`), "~s: `s` now takes `q[]` as number"},
		{q(`"items":{}`), q(`"items":{"required":["n"]}`), "~s: `s` now requires `q[].n`"},
		{q(`"$ref":"#/$defs/Q"`) + `,"$defs":{"Q":{}}`, q(`"$ref":"#/$defs/Q"`) + `,"$defs":{"Q":{"required":["n"]}}`, "~s: `s` now requires `Q.n`"},
	} {
		if got := definitions(compare(t, legacy().lists(tool("s", c[0])), legacy().lists(tool("s", c[1])))); got != c[2] {
			t.Errorf("%s to %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestListings(t *testing.T) {
	a, b, x := tool("a", takesQuery), tool("b", takesQuery), tool("x", takesQuery)
	page := func(s *script, cursor, result string) *script {
		return s.reply(s.ask("tools/list", `"cursor":`+cursor), result)
	}
	firstPage := func() *script { return page(legacy(), "null", `{"tools":[`+b+`],"nextCursor":"2"}`) }
	for name, c := range map[string]struct {
		after *script
		want  string
		noted bool
	}{
		"another order":      {legacy().lists(b, a), "", false},
		"in pages":           {page(firstPage(), `"2"`, `{"tools":[`+a+`]}`), "", false},
		"hints that default": {legacy().lists(a, `{"annotations":{"readOnlyHint":false},`+b[1:]), "", false},
		"listed again":       {page(legacy().lists(a, b, x), "null", `{"tools":[`+a+","+b+`]}`), "", false},
		"one for another":    {legacy().lists(a, x), "-b: the tool `b` is gone; +x", false},
		"never listed":       {legacy(), "", true},
		"first page only":    {firstPage(), "", true},
		"last page only":     {page(legacy(), `"2"`, `{"tools":[`+a+`]}`), "", true},
	} {
		got := compare(t, legacy().lists(a, b), c.after)
		if definitions(got) != c.want || len(got.Notes) != btoi(c.noted) || got.Different() != (c.want != "") {
			t.Errorf("%s: got %q, %q, %+v", name, definitions(got), got.Notes, got.Findings)
		}
	}

	resources := func(ids ...int) *script {
		var all []string
		for _, id := range ids {
			all = append(all, `{"name":"run","uri":"run://`+uuid(id)+`"}`)
		}
		s := blank().opens("1", `{"resources":{}}`)
		return s.reply(s.ask("resources/list", ""), `{"resources":[`+strings.Join(all, ",")+`]}`)
	}
	if c := compare(t, resources(1, 2), resources(3, 4, 5)); definitions(c) != "+run://"+uuid(5) || len(c.Ignored) != 2 || c.Summary.Ignored != 2 {
		t.Errorf("got %q, and ignored %+v", definitions(c), c.Ignored)
	}
}

func TestABaselineFromAnotherMachine(t *testing.T) {
	run := func(s *script, took time.Duration) *script {
		id := s.lists(tool("a", takesQuery)).send("a", "{}")
		s.Wait(took)
		return s.reply(id, says("1"))
	}
	other := blank().opens("2.0.0", `{"tools":{}}`)
	other.Header.Name, other.Header.Client = "store", "cursor"
	other.Header.Launch = trace.Launch{Argv: []string{"npx", "shop"}, Program: "/opt/npx", Dir: "/ci", Path: "/opt", Env: []string{"CI"}}
	c := compare(t, run(legacy(), time.Millisecond), run(other, time.Minute))
	expect(t, c, "")
	for _, name := range []string{"session name", factVersion, factCommand, factProgram, factFolder, factPath, factVariables, "latency of a"} {
		if _, shown := c.fact(name); !shown {
			t.Errorf("the change of %s is not shown", name)
		}
	}
}

func TestCapabilitiesAndFindingsCount(t *testing.T) {
	if c := compare(t, legacy(), blank().opens("1.4.2", `{"tools":{},"logging":{}}`)); !c.Different() || len(c.Facts) != 1 {
		t.Errorf("got %+v", c.Facts)
	}
	noisy := func() *script {
		s := legacy()
		s.Stray(fmt.Sprint("ready ", s.id))
		return s
	}
	for kind, c := range map[Kind]*Comparison{Added: compare(t, legacy(), noisy()), Removed: compare(t, noisy(), legacy())} {
		if !c.Different() || len(c.Findings) != 1 || c.Findings[0].Kind != kind || c.Findings[0].Rule != "stdout-pollution" {
			t.Errorf("%s: got %+v", kind, c.Findings)
		}
	}
	expect(t, compare(t, noisy(), noisy()), "")
}
