package fuzz

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/schema"
)

// TestMain lets the test binary be a server, given "serve" and the names of the bugs that it is to have.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		servePlanted(os.Args[2:])
		return
	}
	os.Exit(m.Run())
}

const plantedTools = `[
{"name":"open","inputSchema":{"type":"object","properties":{"book":{"type":"string"}},"required":["book"]}},
{"name":"find","annotations":{"readOnlyHint":true},
 "inputSchema":{"type":"object","required":["query"],"properties":{"query":{"type":"string"},"key":{"type":"string"},"limit":{"type":"integer","maximum":100}}},
 "outputSchema":{"type":"object","properties":{"count":{"type":"integer"}},"required":["count"]}},
{"name":"add","inputSchema":{"type":"object","required":["rows"],"properties":{"note":{"type":"string"},"rows":{"type":"array","items":{"$ref":"#/$defs/row"}}},
 "$defs":{"row":{"type":"object","required":["share"],"properties":{"share":{"type":"number"},"label":{"type":"string"}}}}}}]`

// servePlanted checks its input, and ignores a line that is not JSON, unless a bug says otherwise.
func servePlanted(bugs []string) {
	has := func(bug string) bool { return slices.Contains(bugs, bug) }
	if has("banner") {
		fmt.Println("Listening on stdio")
	}
	opened, nameless, in := false, false, bufio.NewReader(os.Stdin)
	for {
		line, err := in.ReadString('\n')
		if err != nil {
			return
		}
		if !gjson.Valid(line) && has("line") {
			panic("unexpected end of JSON")
		}
		id, name, arguments := gjson.Get(line, "id"), gjson.Get(line, "params.name").Str, gjson.Get(line, "params.arguments")
		if !gjson.Valid(line) || !id.Exists() {
			continue
		}
		answer := `"result":{"content":[],"structuredContent":{"count":1}}`
		input := schema.Read(gjson.Get(plantedTools, `#(name=="`+name+`").inputSchema`).Raw)
		switch method, limit := gjson.Get(line, "method").Str, arguments.Get("limit"); {
		case method == "initialize":
			answer = `"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"planted","version":"1"}}`
		case method == "tools/list":
			answer = `"result":{"tools":` + strings.ReplaceAll(plantedTools, "\n", "") + "}"
		case method != "tools/call":
			answer = `"error":{"code":-32601,"message":"no such method"}`
		case has("lax") && limit.Num > 100 && limit.Num < 1000:
		case mismatch(input, arguments.Raw) != nil:
			answer = `"error":{"code":-32602,"message":"invalid arguments"}`
		case name == "open":
			opened, nameless = true, nameless || arguments.Get("book").Str == ""
		case has("poison") && nameless && name == "add":
			os.Exit(5)
		case has("crash") && opened && arguments.Get("rows.#(share==0)").Exists():
			fmt.Fprintln(os.Stderr, "division by zero")
			os.Exit(3)
		case has("hang") && limit.Num < 0:
			_, _ = io.Copy(io.Discard, in)
		case has("output") && arguments.Get("query").Raw == `""`:
			answer = `"result":{"content":[],"structuredContent":{"count":null}}`
		case has("stray") && len(arguments.Get("note").Str) > 200:
			fmt.Println("the note is long")
		case has("key") && arguments.Get("key").Str == "hunter2-hunter2" && limit.Raw == "0":
			os.Exit(4)
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", id.Raw, answer)
	}
}
