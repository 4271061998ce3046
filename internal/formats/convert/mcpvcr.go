package convert

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/trace"
	"sightglass/internal/formats/yamljson"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
)

// mcp-vcr keeps whole messages and their offsets in time, as YAML or as JSON lines.
// Its golden files are the same, with placeholders for what varies.
var (
	vcrYAML  = format{name: "mcp-vcr", is: isVCR, read: readVCRYAML}
	vcrLines = format{name: "mcp-vcr", is: opensWith(func(f fields) bool { return f["_type"].Str == "meta" }), read: readVCRLines}
)

// maxYAML is lower than maxSize, since a parsed document takes some 30 times its size.
const maxYAML = 64 << 20

var vcrMarks = sync.OnceValue(func() [3]*regexp.Regexp {
	return [3]*regexp.Regexp{
		regexp.MustCompile(`(?m)^(?:meta|[{ ]*"meta")\s*:`), regexp.MustCompile(`(?m)^(?:messages|[{ ]*"messages")\s*:`),
		regexp.MustCompile(`\b(?:dir"?:\s*["']?(?:c2s|s2c)|server_command|recorded_at)\b`),
	}
})

// unknownValue matches what a golden file has for a value that varies. In a result it is
// taken as redacted, so that a comparison with a real session passes over it.
var unknownValue = lazy.Regexp(`"NORM_(?:TIMESTAMP|UUID_\d+|ID_\d+)"`)

// isVCR does not ask for both keys, since the second may lie far into the file.
func isVCR(head string) bool {
	marks := vcrMarks()
	meta, messages := marks[0].MatchString(head), marks[1].MatchString(head)
	return meta && messages || (meta || messages) && marks[2].MatchString(head)
}

func readVCRYAML(text, _ string) (all []*draft, err error) {
	if len(text) > maxYAML {
		return nil, tooLarge(maxYAML)
	}
	decoder, reader := yaml.NewDecoder(strings.NewReader(text)), yamljson.NewReader(len(text))
	for {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) && len(all) > 0 {
			return all, nil
		} else if err != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
		}
		converted, err := reader.JSON(&node)
		if err != nil {
			return nil, err
		} else if converted == "null" {
			continue
		}
		document := fieldsOf(parse(converted))
		if document == nil || document.has("messages") && !document["messages"].IsArray() {
			return nil, errors.New("it needs meta, and a list under messages")
		}
		t, err := newTape(fieldsOf(document["meta"]))
		if err != nil {
			return nil, err
		}
		for _, entry := range document["messages"].Array() {
			t.entry(fieldsOf(entry))
		}
		all = append(all, t.finish())
	}
}

func readVCRLines(text, _ string) (all []*draft, err error) {
	t, _ := newTape(nil)
	named := false
	for f := range objects(text) {
		if f["_type"].Str != "meta" {
			t.entry(f)
			continue
		}
		next, err := newTape(f)
		if err != nil {
			return nil, err
		} else if named {
			all = append(all, t.finish())
		}
		t, named = next, true
	}
	return append(all, t.finish()), nil
}

// A tape is one transcript.
type tape struct {
	*draft
	start      time.Time
	normalised bool // its ids are placeholders
}

func newTape(meta fields) (*tape, error) {
	if version := meta["version"].Int(); version > 1 {
		return nil, fmt.Errorf("it is in format %d, and this Sightglass reads up to format 1: upgrade Sightglass", version)
	}
	t := &tape{draft: newDraft(trace.NoStderr, trace.NoStrays)}
	t.ID, t.Time, t.Launch.Argv = meta["session_id"].String(), instant(meta["recorded_at"]), words(meta["server_command"])
	if t.start, t.undated = t.Time, t.Time.IsZero(); t.undated {
		t.start = time.Unix(0, 0)
	}
	if meta["incomplete"].Bool() {
		t.Incomplete = cmp.Or(meta["incomplete_reason"].Str, "no reason is given")
	}
	return t, nil
}

func (t *tape) entry(f fields) {
	from, payload := sender(f.first("dir", "direction").Str), f["payload"]
	if from == "" || !payload.Exists() {
		t.damaged()
		return
	}
	var at time.Time
	if f.has("t") && f.has("dir") {
		at = t.start.Add(span(f["t"], time.Millisecond))
	} else if offset := f.first("t", "timestamp"); offset.Exists() { // version 0
		at = t.start.Add(span(offset, time.Second))
	}
	r := t.sent(at, from, payload.Raw)
	if placeholders := strings.Count(payload.Raw, `"NORM_`); placeholders > 0 {
		if strings.HasPrefix(payload.Get("id").Str, "NORM_") {
			t.normalised = true
			placeholders--
		}
		if placeholders > 0 {
			t.lack(trace.NoExactValues)
			r.Message = jsonrpc.Replaced(r.Message, "result", unknownValue.Get().ReplaceAllLiteralString(payload.Get("result").Raw, `"`+redact.Marker+`"`))
		}
	}
}

func (t *tape) finish() *draft {
	sentBy := func(side trace.Side) bool {
		return slices.ContainsFunc(t.records, func(r trace.Record) bool { return r.From == side })
	}
	if sentBy(trace.Server) && !sentBy(trace.Client) {
		t.inferRequests()
	} else if t.normalised {
		t.aimCancellations() // a requestId keeps its real value, which no request then has
	}
	if t.Incomplete == "server_crash" {
		t.end(time.Time{}, trace.Ending{Crashed: true})
	}
	return t.draft
}

// inferRequests is for the output of a replay, which has only the server's side.
func (t *tape) inferRequests() {
	t.lack(trace.NoRequests, trace.NoTimes, trace.NoUnanswered)
	before := map[int][]trace.Record{}
	for i, m := range t.messages() {
		if m.Kind == jsonrpc.Response && m.ID.Type != gjson.Null {
			before[i] = append(before[i], trace.Record{
				Time: t.records[i].Time, Type: trace.Message, From: trace.Client, Payload: trace.Uncaptured,
				Message: jsonrpc.Envelope("id", m.ID.Raw, "method", jsonrpc.Quote(methodAnswered(m.Result))),
			})
		}
	}
	t.insert(before, nil)
}

// methodAnswered tells a method by the member that only its result has.
func methodAnswered(result gjson.Result) string {
	members := fieldsOf(result)
	for _, sign := range [][2]string{
		{"protocolVersion", mcp.Initialize}, {"supportedVersions", mcp.Discover}, {"content", mcp.CallTool}, {"tools", mcp.ListTools},
		{"resources", mcp.ListResources}, {"resourceTemplates", mcp.ListTemplates}, {"contents", mcp.ReadResource},
		{"prompts", mcp.ListPrompts}, {"messages", mcp.GetPrompt}, {"completion", mcp.Complete},
	} {
		if members.has(sign[0]) {
			return sign[1]
		}
	}
	return "(not captured)"
}
