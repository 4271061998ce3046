package main

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
)

// A shape is a kind of session. The same functions write its trace and play its server.
type shape struct {
	name   string
	calls  []int // for each size
	tools  int   // how many it lists
	result func(call int, now time.Time) string
}

var shapes = []shape{
	{"small", []int{20_000, 200_000}, 1, func(int, time.Time) string { return textResult(strings.Repeat("abc def ", 30)) }},
	{"large", []int{2}, 1, func(call int, _ time.Time) string {
		return textResult(strings.Repeat("This is a line of a long file, as call "+strconv.Itoa(call)+" read it.\n", 200_000))
	}},
	{"structured", []int{2}, 1, func(call int, _ time.Time) string {
		var rows []string
		for row := range 80_000 {
			rows = append(rows, fmt.Sprintf(`{"n":%d,"ok":true,"tags":["a","b"],"at":{"x":%d,"y":[%d]}}`, row, row%97, call))
		}
		return `{"content":[],"structuredContent":{"rows":[` + strings.Join(rows, ",") + `]}}`
	}},
	{"numbers", []int{2}, 1, func(int, time.Time) string {
		numbers := make([]string, 500_000)
		for i := range numbers {
			numbers[i] = strconv.FormatFloat(rand.Float64(), 'f', 6, 64)
		}
		return `{"content":[],"structuredContent":{"vector":[` + strings.Join(numbers, ",") + `]}}`
	}},
	{"tiny", []int{20_000, 200_000}, 1, func(int, time.Time) string { return textResult("done") }},
	{"names", []int{20_000}, 20_000, func(int, time.Time) string { return textResult("done") }},
	{"noisy", []int{20_000, 200_000}, 1, func(_ int, now time.Time) string {
		id := fmt.Sprintf("%08x-%04x-4000-8000-%012x", rand.Uint32(), rand.IntN(1<<16), rand.Int64N(1<<48))
		return textResult("Job " + id + " ran at " + now.UTC().Format(time.RFC3339) + ".")
	}},
}

const greeting = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"big","version":"1"}}`

func shapeNamed(name string) shape {
	at := slices.IndexFunc(shapes, func(s shape) bool { return s.name == name })
	if at < 0 {
		check(fmt.Errorf("there is no shape %q", name))
	}
	return shapes[at]
}

func textResult(text string) string {
	return `{"content":[{"type":"text","text":` + jsonrpc.Quote(text) + `}]}`
}

func (s shape) listing() string {
	var all []string
	for i := range s.tools {
		all = append(all, fmt.Sprintf(`{"name":"t%d","description":"Reads.","inputSchema":{"type":"object","properties":{"q":{"type":"integer"}}}}`, i))
	}
	return `{"tools":[` + strings.Join(all, ",") + `]}`
}

// write makes a finished trace, and a file of what its client sent.
func (s shape) write(path, sentPath string, calls int) {
	now := time.Now().Add(-time.Hour)
	w := trace.NewWriter(trace.Header{
		Time: now, ID: fmt.Sprintf("%012x", rand.Int64N(1<<48)), Name: "big", Client: "cursor", Transport: trace.Stdio,
		Capture: trace.Full, PayloadLimit: 16 << 20, Launch: trace.Launch{Argv: []string{"big"}},
	}, func() (trace.Sink, error) { return trace.Create(path) })
	file := must(os.Create(sentPath))
	sent := bufio.NewWriter(file)
	say := func(from trace.Side, text string) {
		now = now.Add(time.Millisecond)
		if w.Add(&trace.Record{Time: now, Type: trace.Message, From: from, Message: text, Size: int64(len(text))}); w.Buffered() > 1<<20 {
			check(w.Flush())
		}
		if from == trace.Client {
			fmt.Fprintln(sent, text)
		}
	}
	call := func(id, method, params, result string) {
		say(trace.Client, jsonrpc.NewRequest(id, method, params))
		say(trace.Server, jsonrpc.NewResult(id, result))
	}
	call(`"hello"`, "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`, greeting)
	say(trace.Client, jsonrpc.NewNotification("notifications/initialized", ""))
	call(`"list"`, "tools/list", "{}", s.listing())
	for i := range calls {
		call(strconv.Itoa(i+1), "tools/call", fmt.Sprintf(`{"name":"t%d","arguments":{"q":%d}}`, i%s.tools, i), s.result(i, now))
	}
	check(w.Close(now, trace.Ending{ExitCode: new(0), Asked: trace.AskedEOF}))
	check(sent.Flush())
	check(file.Close())
}

// play is the shape's server. With changed, the result of the second call differs.
func (s shape) play(in io.Reader, out io.Writer, changed bool) error {
	lines := bufio.NewScanner(in)
	for lines.Buffer(nil, 64<<20); lines.Scan(); {
		m, result := gjson.Parse(lines.Text()), "{}"
		switch call := int(m.Get("params.arguments.q").Int()); m.Get("method").Str {
		case "initialize":
			result = greeting
		case "tools/list":
			result = s.listing()
		case "tools/call":
			if result = s.result(call, time.Now()); changed && call == 1 {
				result = jsonrpc.With(result, "more", "true")
			}
		}
		if id := m.Get("id"); id.Exists() {
			if _, err := fmt.Fprintln(out, jsonrpc.NewResult(id.Raw, result)); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}
