package snapshot

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// WriteTrace writes the snapshot as the session that it describes, with samples for
// its placeholders. Its calls have numbers for ids, and all else has strings.
func (f *File) WriteTrace(out io.Writer, at time.Time) error { return f.trace(out, at, withSamples) }

// WriteTraceAsWritten is WriteTrace with the placeholders left in, for comparing.
func (f *File) WriteTraceAsWritten(out io.Writer, at time.Time) error {
	return f.trace(out, at, func(json string) string { return json })
}

// id is the same for the same calls and tools.
func (f *File) id() string {
	hash, space := sha256.New(), ""
	fmt.Fprint(hash, "[")
	for _, c := range f.Calls {
		fmt.Fprintf(hash, "%s%v", space, c)
		space = " "
	}
	fmt.Fprintf(hash, "] %v", f.Tools)
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}

func (f *File) trace(out io.Writer, at time.Time, fill func(json string) string) error {
	protocol := cmp.Or(f.Protocol, mcp.LastLegacy)
	t := &transcript{fill: fill, at: at, modern: mcp.IsModern(protocol)}
	t.out = trace.NewStreamWriter(trace.Header{
		Time: at, ID: f.id(), Name: cmp.Or(f.Server, "snapshot"),
		Transport: trace.Stdio, Capture: trace.Full, Origin: trace.FromSnapshot,
	}, out)
	hello := mcp.Hello{Revision: protocol, Capabilities: f.ClientCapabilities, Info: mcp.Info("sightglass", "1")}
	server, offers := mcp.Info(cmp.Or(f.Server, "snapshot"), "snapshot"), cmp.Or(f.Capabilities, f.impliedCapabilities())
	switch version := jsonrpc.Quote(protocol); {
	case t.modern:
		t.meta = hello.Meta()
		result := jsonrpc.Object("supportedVersions", "["+version+"]", "capabilities", offers, "_meta", jsonrpc.Object(mcp.MetaServerInfo, server))
		t.call(`"hello"`, Call{Method: mcp.Discover, Result: result})
	case f.Bare:
		t.ask(f.Answers)
	default:
		result := jsonrpc.Object("protocolVersion", version, "capabilities", offers, "serverInfo", server)
		t.call(`"hello"`, Call{Method: mcp.Initialize, Arguments: hello.Params(), Result: result})
		t.add(trace.Client, jsonrpc.NewNotification(mcp.Initialized, ""))
		t.ask(f.Answers)
	}
	for _, l := range Listings {
		if entries := *l.In(f); entries != nil {
			t.call(jsonrpc.Quote(l.Section), Call{Method: l.Method, Result: `{"` + l.Member + `":[` + strings.Join(entries, ",") + `]}`})
		}
	}
	for i, c := range f.Calls {
		t.call(strconv.Itoa(i+1), c)
	}
	return t.out.End(at, trace.Ending{ExitCode: new(0), Asked: trace.AskedEOF})
}

// impliedCapabilities are for a snapshot whose session never asked for them.
func (f *File) impliedCapabilities() string {
	all := "{}"
	for _, l := range Listings {
		area, _, _ := strings.Cut(l.Method, "/")
		used := *l.In(f) != nil
		for _, c := range f.Calls {
			used = used || strings.HasPrefix(c.Method, area+"/")
		}
		if used {
			all = jsonrpc.With(all, area, "{}")
		}
	}
	return all
}

type transcript struct {
	out    *trace.StreamWriter
	fill   func(json string) string
	at     time.Time
	modern bool
	meta   string
	asked  int
}

func (t *transcript) add(from trace.Side, message string) {
	message = t.fill(message)
	t.out.Add(&trace.Record{Time: t.at, Type: trace.Message, From: from, Size: int64(len(message)), Message: message})
}

func (t *transcript) request(from trace.Side, id, method, params string) {
	if t.modern {
		params = jsonrpc.With(params, "_meta", t.meta)
	}
	t.add(from, jsonrpc.NewRequest(id, method, cmp.Or(params, "{}")))
}

func (t *transcript) respond(from trace.Side, id, result, failure string) {
	if failure != "" {
		t.add(from, jsonrpc.Envelope("id", id, "error", failure))
	} else if result != "" {
		t.add(from, jsonrpc.NewResult(id, result))
	}
}

func (t *transcript) newID() string {
	t.asked++
	return `"ask-` + strconv.Itoa(t.asked) + `"`
}

func (t *transcript) ask(answers []Answer) {
	for _, a := range answers {
		id := t.newID()
		t.request(trace.Server, id, a.Method, a.Params)
		t.respond(trace.Client, id, a.Result, a.Error)
	}
}

func (t *transcript) call(id string, c Call) {
	t.request(trace.Client, id, c.Method, c.Params())
	if !t.modern {
		t.ask(c.Asks)
		t.respond(trace.Server, id, c.Result, c.Error)
		return
	}
	for _, a := range c.Asks {
		next := t.newID()
		question := `{` + next + `:{"method":` + jsonrpc.Quote(a.Method) + `,"params":` + cmp.Or(a.Params, "{}") + `}}`
		t.respond(trace.Server, id, `{"resultType":"input_required","requestState":`+next+`,"inputRequests":`+question+`}`, "")
		id = next
		t.request(trace.Client, id, c.Method, jsonrpc.With(jsonrpc.With(c.Params(), "requestState", id), "inputResponses", `{`+id+`:`+cmp.Or(a.Result, "{}")+`}`))
	}
	if gjson.Parse(c.Result).IsObject() {
		c.Result = jsonrpc.With(c.Result, "resultType", `"complete"`)
		if slices.Contains(mcp.CacheableMethods, c.Method) {
			c.Result = jsonrpc.With(jsonrpc.With(c.Result, "ttlMs", "0"), "cacheScope", `"private"`)
		}
	}
	t.respond(trace.Server, id, c.Result, c.Error)
}
