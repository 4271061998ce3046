package proxy

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func call(id, name string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"name":"` + name + `"}}`
}

func TestNoSpellingGetsABlockedCallThrough(t *testing.T) {
	for name, c := range map[string]struct{ line, rest, ids string }{
		"plain":          {call("1", "rm"), "", "1"},
		"a large id":     {call("12345678901234567890", "rm") + "\r", "", "12345678901234567890"},
		"an escaped id":  {call(`"\u0061"`, "rm"), "", `"\u0061"`},
		"escapes":        {`{"id":1,"m\u0065thod":"tools\/call","params":{"n\u0061me":"\u0072m"}}`, "", "1"},
		"name first":     {call("1", `rm","name":"ls`), "", "1"},
		"name last":      {call("1", `ls","name":"rm`), "", "1"},
		"two methods":    {`{"id":1,"method":"tools/call","method":"ping","params":{},"params":{"name":"rm"}}`, "", "1"},
		"letter case":    {`{"jsonrpc":"2.0","id":1,"Method":"tools/call","PARAMS":{"Name":"rm"}}`, "", "1"},
		"a notification": {`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"rm"}}`, "", ""},
		"a whole batch":  {"[" + call("1", "rm") + "," + call("2", "rm") + "]", "", "1 2"},
		"a mixed batch":  {" [ " + call("1", "rm") + ", " + call("2", "ls") + " ," + call("3", "rm") + " ]", " [ " + call("2", "ls") + " ]\n", "1 3"},
		"NaN":            {`{"id":1,"method":"tools/call","params":{"name":"rm","arguments":{"n":NaN}}}`, "", "1"},
		"a BOM":          {"\uFEFF" + call("1", "rm"), "", "1"},
		"two on a line":  {call("1", "rm") + "\r" + call("2", "rm"), "", "1 2"},
		"between CRs":    {`{"jsonrpc":"2.0","x":` + "\r" + call("1", "rm") + "\r}", "", ""},
		"indented JSON":  {`    "name": "rm",`, "", ""},
		"deep nesting":   {`{"id":1,"method":"tools/call","params":{"arguments":` + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000) + `,"name":"rm"}}`, "", "1"},
	} {
		b, found := block([]byte(c.line+"\n"), []string{"rm"})
		var ids []string
		gjson.ForEachLine(b.reply, func(reply gjson.Result) bool {
			for _, m := range reply.Array() {
				ids = append(ids, m.Get("id").Raw)
			}
			return true
		})
		if !found || string(b.rest) != c.rest || strings.Join(ids, " ") != c.ids {
			t.Errorf("%s: found %v, forwarded %.200q, answered %q", name, found, b.rest, ids)
		}
	}
}

func TestOtherLinesAreNotBlocked(t *testing.T) {
	for _, line := range []string{
		call("1", "rmdir"), call("1", "RM"), call("1", `ls","arguments":{"name":"rm"},"x":"`), "", "not JSON", "[]",
		`{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"rm"}}`,
	} {
		if _, found := block([]byte(line+"\n"), []string{"rm"}); found {
			t.Errorf("%s was blocked", line)
		}
	}
}

func TestTheRefusalSuitsTheRevision(t *testing.T) {
	for more, want := range map[string]string{
		`"arguments":{}`: `[true]`,
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}`: `[true,"complete"]`,
		`"task":{"ttl":1}`: `[-32602]`,
	} {
		b, _ := block([]byte(`{"id":1,"method":"tools/call","params":{"name":"rm",`+more+`}}`), []string{"rm"})
		if got := gjson.Get(b.reply, "[result.isError,result.resultType,error.code]").Raw; got != want || !gjson.Valid(b.reply) {
			t.Errorf("%s: %s", more, b.reply)
		}
	}
}

func TestHidingKeepsEveryOtherByte(t *testing.T) {
	const a, x = `{"name" : "a", "n":1.0}`, `{"name":"\u0078"}`
	for tools, want := range map[string]string{
		a: a, x: "", x + " , " + x: "", x + ", " + a: a, a + " ," + x: a, a + ", " + x + ",  " + a: a + ",  " + a,
	} {
		for _, frame := range []string{` {"result":{"tools":[ @ ],"nextCursor":""},"id":1}` + "\r\n", `[{"id":2,"result":{"tools":[` + x + `]}}, {"id":1,"result":{"tools":[@]}}]`} {
			var l listings
			l.note([]byte(`{"id":1.0,"method":"tools/list"}`))
			l.filter([]byte(`{"id":1,"method":"ping"}`), []string{"x"}) // the server's own ids are apart
			got, removed := l.filter([]byte(strings.Replace(frame, "@", tools, 1)), []string{"x"})
			if string(got) != strings.Replace(frame, "@", want, 1) || len(removed) != strings.Count(tools, x) || len(l.open) > 0 {
				t.Errorf("%s gave %s, without %q", tools, got, removed)
			}
		}
	}
}
