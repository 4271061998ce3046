package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
)

// A pipeline is a session whose client sends calls without waiting for the answers. Its
// server lists one tool with three arguments, and returns them as JSON in a text block.
type pipeline struct {
	structured bool // the tool has an outputSchema, each result has structuredContent too, and ids are strings
	rows       int  // each result also holds a table of this many rows
}

const (
	echoProperties = `"text":{"type":"string","minLength":1},"count":{"type":"integer","minimum":0},"path":{"anyOf":[{"type":"string"},{"type":"null"}]}`
	echoRow        = `{"type":"object","properties":{"id":{"type":"integer"},"title":{"type":"string"},"done":{"type":"boolean"}},"required":["id"]}`
)

// write gives the trace the shape that the proxy records: requests and answers come in bursts, with over a thousand calls in flight.
func (p pipeline) write(path string, calls int, now time.Time) error {
	const burst, inFlight = 400, 1200
	w := newWriter(path, "echo", now)
	say := func(from trace.Side, text string) {
		w.Add(&trace.Record{Time: now, Type: trace.Message, From: from, Message: text, Size: int64(len(text))})
	}
	say(trace.Client, jsonrpc.NewRequest("0", "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`))
	say(trace.Server, jsonrpc.NewResult("0", `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"echo","version":"1"}}`))
	say(trace.Client, jsonrpc.NewNotification("notifications/initialized", ""))
	say(trace.Client, jsonrpc.NewRequest(`"list"`, "tools/list", ""))
	say(trace.Server, jsonrpc.NewResult(`"list"`, `{"tools":[`+p.tool()+`]}`))
	table := p.table()
	for asked, answered := 0, 0; answered < calls; now = now.Add(2 * time.Millisecond) {
		for last := min(asked+burst, calls); asked < last; asked++ {
			say(trace.Client, `{"jsonrpc":"2.0","id":`+p.id(asked)+`,"method":"tools/call","params":{"name":"echo","arguments":{`+echoArguments(asked)+`}}}`)
		}
		for ; answered < asked && (asked == calls || asked-answered > inFlight-burst); answered++ {
			value, structured := "{"+echoArguments(answered)+table+"}", ""
			if p.structured {
				structured = `,"structuredContent":` + value
			}
			say(trace.Server, `{"jsonrpc":"2.0","id":`+p.id(answered)+`,"result":{"content":[{"type":"text","text":`+jsonrpc.Quote(value)+`}]`+structured+`}}`)
		}
		if err := w.Flush(); err != nil {
			return err
		}
	}
	return w.Close(now, trace.Ending{ExitCode: new(0), Asked: trace.AskedEOF})
}

func (p pipeline) tool() string {
	output := ""
	if p.structured {
		output = `{"type":"object","properties":{` + echoProperties + `,"rows":{"type":"array","items":` + echoRow + `}},"required":["text"]}`
	}
	return jsonrpc.Object("name", `"echo"`, "description", `"Returns its arguments."`, "outputSchema", output,
		"inputSchema", `{"type":"object","properties":{`+echoProperties+`},"required":["text","count"],"additionalProperties":false}`)
}

func (p pipeline) id(call int) string {
	if p.structured {
		return `"call-` + strconv.Itoa(call) + `"`
	}
	return strconv.Itoa(call + 1)
}

func (p pipeline) table() string {
	var rows []string
	for i := range p.rows {
		rows = append(rows, fmt.Sprintf(`{"id":%d,"title":"Plans for the %s, and who does what","done":%t}`, i, words[i%len(words)], i%3 == 0))
	}
	if rows == nil {
		return ""
	}
	return `,"rows":[` + strings.Join(rows, ",") + "]"
}

func echoArguments(call int) string {
	n := strconv.Itoa(call)
	return `"text":"` + words[call%len(words)] + ` ` + n + `","count":` + n + `,"path":"/srv/notes/` + n + `.md"`
}
