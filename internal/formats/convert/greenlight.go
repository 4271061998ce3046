package convert

import (
	"cmp"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// greenlight logs a summary of each message, and its payload only on request.
var greenlight = format{
	name: "greenlight",
	is:   opensWith(func(f fields) bool { return f["parsed"].IsBool() && f.has("direction") }),
	read: readGreenlight,
}

// greenlightName finds the server's name, which only the file's name holds.
var greenlightName = lazy.Regexp(`^(.+)-\d{9,}-[0-9a-f]{6}\b`)

// greenlightRaw is how many characters it keeps of a line that is no JSON object.
const greenlightRaw = 500

// unstarted opens the error that it logs when the command cannot be run.
const unstarted = "can't start the server"

type greenlightLog struct {
	*draft
	payloads bool
	made     int                 // how many ids were made up
	waiting  map[asking][]string // those that await a response, by method
	failures []fields            // over HTTP, in order; a record without a type holds the place of each
}

func readGreenlight(text, path string) ([]*draft, error) {
	g := &greenlightLog{draft: newDraft(trace.NoStderr, trace.NoEnvelopes), waiting: map[asking][]string{}}
	if name := greenlightName.Get().FindStringSubmatch(filepath.Base(path)); name != nil {
		g.Name = name[1]
	}
	for line := range textLines(text) {
		g.payloads = g.payloads || gjson.Get(line, "payload").Exists()
	}
	for f := range objects(text) {
		g.line(f)
	}
	g.putRequestsFirst()
	if !g.payloads {
		g.Capture = trace.Metadata
		g.lack(trace.NoPayloads, trace.NoSchemas)
		g.aimCancellations()
	}
	g.attachFailures()
	return []*draft{g.draft}, nil
}

func (g *greenlightLog) line(f fields) {
	at, from := instant(f["ts"]), sender(f["direction"].Str)
	switch kind := f["type"].Str; {
	case from == "":
		g.damaged()
	case f["parsed"].Type == gjson.False:
		g.unparsed(at, from, f["raw"].Str)
	case kind == "proxy_error" && strings.HasPrefix(f["error"].Get("message").Str, unstarted):
		g.end(at, trace.Ending{Error: strings.TrimLeft(strings.TrimPrefix(f["error"].Get("message").Str, unstarted), ": ")})
	case kind == "proxy_error":
		g.failures = append(g.failures, f)
		g.add(trace.Record{Time: at})
	case kind == "request" || kind == "notification":
		if f["method"].Str == mcp.Discover && !g.payloads {
			g.lack(trace.NoHandshake) // whether the client went on without one is in its payloads
		}
		g.summary(at, from, f, "params", "", "id", g.id(from, f), "method", jsonrpc.Quote(f["method"].String()))
	case kind == "error":
		g.summary(at, from, f, "", "", "id", cmp.Or(g.id(from, f), "null"), "error", cmp.Or(f["error"].Raw, "{}"))
	case kind == "result" && !f.has("id") && !f.has("method") && !g.Lacks(trace.NoIDs):
		// It takes any object without a method for a result, even a line of a JSON log.
		g.add(trace.Record{Time: at, Type: trace.Stray, From: from, Payload: trace.Uncaptured})
	case kind == "result":
		g.summary(at, from, f, "result", resultOutline(f), "id", cmp.Or(g.id(from, f), "null"))
	default:
		g.damaged()
	}
}

func (g *greenlightLog) unparsed(at time.Time, from trace.Side, raw string) {
	if batch := parse(raw); batch.IsArray() {
		g.sent(at, from, batch.Raw)
	} else if cut := utf8.RuneCountInString(raw) >= greenlightRaw; cut && strings.HasPrefix(raw, "[{") && strings.Contains(raw, `"jsonrpc"`) {
		g.add(trace.Record{Time: at, Type: trace.Gap, Lost: 1, Text: "greenlight kept only the start of a batch"})
	} else if r := g.add(trace.Record{Time: at, Type: trace.Stray, From: from, Size: int64(len(raw)), Text: raw}); cut {
		r.Payload = trace.Truncated
	}
}

// id makes one up for a log from before ids were kept, in which a response names its request's method.
func (g *greenlightLog) id(from trace.Side, f fields) string {
	method := f["method"].String()
	switch kind := f["type"].Str; {
	case f.has("id") || kind == "notification":
		return f["id"].Raw
	case kind == "request":
		g.lack(trace.NoIDs)
		g.made++
		key, id := asking{side: from, id: method}, strconv.Itoa(g.made)
		g.waiting[key] = append(g.waiting[key], id)
		return id
	}
	key := asking{side: from.Other(), id: method}
	waiting := g.waiting[key]
	if len(waiting) == 0 {
		return ""
	}
	g.waiting[key] = waiting[1:]
	return waiting[0]
}

// summary adds a message whose payload, if it is whole, or else whose outline, goes under the name body.
func (g *greenlightLog) summary(at time.Time, from trace.Side, f fields, body, outline string, members ...string) {
	text := f["payload"].Str
	switch whole := parse(text).Raw; {
	case !g.payloads:
		g.outlined(at, from, jsonrpc.Envelope(append(members, body, outline)...))
	case body == "" || !f.has("payload") && body == "params":
		g.sent(at, from, jsonrpc.Envelope(members...))
	case whole != "" && !f["payload_truncated"].Bool():
		g.sent(at, from, jsonrpc.Envelope(append(members, body, whole)...))
	default:
		if f["method"].Str == mcp.ListTools && body == "result" {
			g.lack(trace.NoSchemas)
		}
		kept := leading(text)
		for name, value := range gjson.Parse(outline).All() {
			kept = jsonrpc.With(kept, name.Str, value.Raw)
		}
		r := g.outlined(at, from, jsonrpc.Envelope(append(members, body, kept)...))
		r.Payload, r.Text = trace.Truncated, text
	}
}

// leading returns the metadata among the whole members of an object that was cut short.
func leading(cut string) string {
	var members []string
	if v := gjson.Parse(cut); v.IsObject() {
		for name, value := range v.All() {
			members = append(members, name.Str, parse(value.Raw).Raw)
		}
	}
	kept, _ := mcp.Metadata(jsonrpc.Object("params", jsonrpc.Object(members...)))
	return gjson.Get(kept, "params").Raw
}

// resultOutline is as much of a result as its summary tells.
func resultOutline(f fields) string {
	switch {
	case f["tool_error"].Bool():
		text := cmp.Or(f["tool_error_message"].Str, "The tool reported an error, whose text was not captured")
		return jsonrpc.Object("content", "["+jsonrpc.Object("type", `"text"`, "text", jsonrpc.Quote(text))+"]", "isError", "true")
	case !f["tools"].IsArray():
		return "{}"
	}
	var tools []string
	for _, summary := range f["tools"].Array() {
		t, schema := fieldsOf(summary), ""
		if t["has_input_schema"].Bool() {
			members := []string{"type", t.first("input_schema_type").Raw}
			for _, keyword := range words(t["schema_combinators"]) {
				members = append(members, keyword, "[{}]")
			}
			schema = jsonrpc.Object(members...)
		}
		if t == nil || t["invalid"].Bool() {
			tools = append(tools, "null")
		} else {
			tools = append(tools, jsonrpc.Object("name", t.first("name").Raw, "description", t.first("description").Raw, "inputSchema", schema))
		}
	}
	return jsonrpc.Object("tools", "["+strings.Join(tools, ",")+"]")
}

// attachFailures makes an HTTP exchange of each failure, with the newest request before it that is never answered.
func (g *greenlightLog) attachFailures() {
	if len(g.failures) == 0 {
		return
	}
	g.Transport = trace.Streamable
	g.lack(trace.NoHTTPHeaders, trace.NoRoutingHeaders)
	pending := slices.DeleteFunc(g.unanswered(), func(i int) bool { return g.records[i].From != trace.Client })
	before, gone := map[int][]trace.Record{}, map[int]bool{}
	var earlier []int
	for i := range g.records {
		if len(pending) > 0 && pending[0] == i {
			earlier, pending = append(earlier, i), pending[1:]
		}
		if g.records[i].Type == "" {
			f := g.failures[len(gone)]
			asked, number, status := i, int64(len(gone)+1), int(f["http_status"].Int())
			request := trace.Step{Phase: trace.Requested, Method: http.MethodGet}
			if last := len(earlier) - 1; last >= 0 {
				asked, earlier, request.Method = earlier[last], earlier[:last], http.MethodPost
				g.records[asked].Exchange = number
			}
			if gone[i], before[i] = true, nil; asked != i || telling(status) {
				before[asked] = []trace.Record{step(g.records[asked].Time, number, request)}
				before[i] = append(before[i], failure(g.records[i].Time, number, status, f["error"].Get("message").Str)...)
			}
		}
	}
	g.insert(before, gone)
}

func failure(at time.Time, exchange int64, status int, cause string) []trace.Record {
	if status == 0 {
		return []trace.Record{step(at, exchange, trace.Step{Phase: trace.Closed, Break: trace.NoConnection, Error: cause})}
	}
	_, challenge, _ := strings.Cut(cause, "WWW-Authenticate: ")
	challenge, _, _ = strings.Cut(challenge, "; body: ")
	return []trace.Record{responded(at, exchange, status, challenge), step(at, exchange, trace.Step{Phase: trace.Closed})}
}
