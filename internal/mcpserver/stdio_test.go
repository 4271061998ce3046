package mcpserver

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestEveryLineIsAnsweredThoughTheInputEndsAtOnce(t *testing.T) {
	const (
		hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` +
			"\r\n" + `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n\n"
		meta   = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
		cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":9}}`
	)
	call := func(id any) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%#v,"method":"tools/call","params":{"name":"list_sessions"}}`, id)
	}
	for name, c := range map[string]struct{ in, want string }{
		"calls":               {"\uFEFF" + hello + call(1) + "\n" + call("1"), `"1" 0 1`},
		"a batch":             {hello + "[" + call(1) + "," + cancel + ",7]", "0 [-32600,1]"},
		"a cancelled call":    {hello + "[" + call(9) + "," + cancel + "," + call(1) + "]", "0 [1]"},
		"no messages":         {hello + "Welcome\n[]\n{}\n" + call(1), "-32600 -32600 -32700 0 1"},
		"an unknown method":   {hello + `{"jsonrpc":"2.0","id":1,"method":"nope"}`, "0 1-32601"},
		"an id twice at once": {hello + "[" + call(1) + "," + call(1) + "]", "0 [-32600,1]"},
		"a subscription": {`{"jsonrpc":"2.0","id":"s","method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` + meta + "}}\n" +
			`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{` + meta + "}}", "1"},
	} {
		ctx, stop := context.WithTimeout(t.Context(), lastAnswers/2)
		var out strings.Builder
		if err := Serve(ctx, Options{Sessions: t.TempDir(), Slow: time.Second}, strings.NewReader(c.in), &out); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		stop()
		var got []string
		for line := range strings.Lines(out.String()) {
			var answers []string
			for _, m := range gjson.Parse(line).Array() {
				answers = append(answers, m.Get("id").Raw+m.Get("error.code").Raw)
			}
			if text := strings.Join(answers, ","); line[0] == '[' {
				got = append(got, "["+text+"]")
			} else if text != "" && !strings.HasPrefix(text, `"s"`) {
				got = append(got, text)
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}
