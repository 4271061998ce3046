package convert

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
)

// mcpsnoop logs whole frames, each with its session and a number.
var mcpsnoop = format{
	name: "mcpsnoop",
	is:   opensWith(func(f fields) bool { return f["server_label"].Exists() && f.has("seq") }),
	read: readSnoop,
}

// A frame is a line that waits for its turn. Its text is empty if it is damaged.
type frame struct {
	seq  int64
	text string
}

func readSnoop(text, _ string) ([]*draft, error) {
	found := sessions{begin: func() *draft { return newDraft() }}
	frames := map[*draft][]frame{}
	for line := range textLines(text) {
		v := parse(line)
		d, f := found.of(v.Get("session_id").Str), frame{v.Get("seq").Int(), v.Raw}
		if !v.IsObject() || f.seq <= 0 {
			if f = (frame{}); len(frames[d]) > 0 {
				f.seq = frames[d][len(frames[d])-1].seq
			}
		}
		frames[d] = append(frames[d], f)
	}
	for _, d := range found.all {
		// Frames are numbered before they are written, so the file may have them in another order.
		slices.SortStableFunc(frames[d], func(a, b frame) int { return cmp.Compare(a.seq, b.seq) })
		s := &snoopLog{draft: d, posts: map[string]*snoopPost{}}
		for _, f := range slices.Compact(frames[d]) {
			s.frame(f)
		}
		if d.Transport == trace.Stdio {
			d.putRequestsFirst()
		} else if d.lack(trace.NoStderr, trace.NoHTTPHeaders); !s.routed {
			d.lack(trace.NoRoutingHeaders)
		}
	}
	return found.all, nil
}

type snoopLog struct {
	*draft
	seq       int64
	exchanges int64
	posts     map[string]*snoopPost // the latest of each TCP connection, or by the log's own number
	routed    bool                  // this version logs the Mcp-* headers
}

type snoopPost struct {
	number int64
	status int
}

func (s *snoopLog) frame(line frame) {
	f := fieldsOf(gjson.Parse(line.text))
	if f == nil {
		s.damaged()
		s.seq++
		return
	}
	at, from := instant(f["ts"]), sender(f["direction"].Str)
	if lost := line.seq - s.seq - 1; lost > 0 {
		s.add(trace.Record{Time: at, Type: trace.Gap, Lost: min(lost, 1<<32), Text: "mcpsnoop dropped frames"})
	}
	s.seq, s.Name = line.seq, cmp.Or(s.Name, f["server_label"].Str)
	if f["transport"].Str == "http" {
		s.Transport = trace.Streamable
	}
	switch direction := f["direction"].Str; {
	case direction == "meta":
		s.Time, s.URL = at, f["raw"].Get("target").Str
		s.Launch = trace.Launch{Argv: words(f["raw"].Get("command")), Dir: f["raw"].Get("cwd").Str}
	case direction == "stderr":
		s.add(trace.Record{Time: at, Type: trace.Stderr, Size: int64(len(f["text"].Str)), Text: f["text"].Str})
	case from == "":
		s.damaged()
	case s.Transport == trace.Stdio:
		s.body(at, from, f, 0)
	case from == trace.Client:
		s.body(at, from, f, s.post(at, f))
	default:
		s.reply(at, f)
	}
}

func (s *snoopLog) body(at time.Time, from trace.Side, f fields, exchange int64) {
	switch text := f["text"].Str; {
	case f["raw"].Exists():
		s.sent(at, from, f["raw"].Raw).Exchange = exchange
	case f["truncated"].Bool():
		if outline := salvage(text); outline != "" {
			r := s.outlined(at, from, outline)
			r.Payload, r.Text, r.Size, r.Exchange = trace.Truncated, text, int64(len(text)), exchange
		} else {
			s.add(trace.Record{Time: at, Type: trace.Gap, Lost: 1, Text: "mcpsnoop cut a long frame before its id"})
		}
	case strings.TrimSpace(text) != "":
		s.add(trace.Record{Time: at, Type: trace.Stray, From: from, Size: int64(len(text)), Text: text, Exchange: exchange})
	}
}

// salvage returns the outline of a message that was cut short, or "" if it cannot be paired.
func salvage(text string) string {
	id, method := parse(gjson.Get(text, "id").Raw).Raw, parse(gjson.Get(text, "method").Raw).Raw
	switch {
	case id == "":
		return ""
	case method != "":
		return jsonrpc.Envelope("id", id, "method", method, "params", leading(gjson.Get(text, "params").Raw))
	case gjson.Get(text, "error").Exists():
		code := cmp.Or(parse(gjson.Get(text, "error.code").Raw).Raw, "0")
		return jsonrpc.Envelope("id", id, "error", jsonrpc.Object("code", code, "message", `"The error was cut short"`))
	}
	return jsonrpc.Envelope("id", id, "result", leading(gjson.Get(text, "result").Raw))
}

func (s *snoopLog) key(f fields) string { return f.first("exchange", "conn_id").String() }

// post opens the exchange that carries a client's frame, and returns its number.
func (s *snoopLog) post(at time.Time, f fields) int64 {
	earlier := s.posts[s.key(f)]
	if earlier != nil && earlier.status == 0 && f["batch"].Bool() {
		return earlier.number
	} else if earlier != nil {
		s.add(step(at, earlier.number, trace.Step{Phase: trace.Closed}))
	}
	headers := map[string]string{}
	for member, name := range map[string]string{"mcp_method": trace.HeaderMethod, "mcp_name": trace.HeaderName, "mcp_protocol_version": trace.HeaderVersion} {
		if f[member].Str != "" {
			headers[name], s.routed = f[member].Str, true
		}
	}
	for _, h := range f["mcp_param_headers"].Array() {
		headers[trace.HeaderParamPrefix+strings.TrimPrefix(strings.ToLower(h.Get("name").Str), trace.HeaderParamPrefix)] = h.Get("value").Str
	}
	return s.open(at, f, http.MethodPost, headers).number
}

func (s *snoopLog) open(at time.Time, f fields, method string, headers map[string]string) *snoopPost {
	request := trace.Step{Phase: trace.Requested, Method: method, Headers: headers}
	if target, err := url.Parse(s.URL); err == nil {
		request.Path = target.Path
	}
	s.exchanges++
	s.add(step(at, s.exchanges, request))
	s.posts[s.key(f)] = &snoopPost{number: s.exchanges}
	return s.posts[s.key(f)]
}

// reply takes a server's frame, which may be no more than a status.
func (s *snoopLog) reply(at time.Time, f fields) {
	post, status := s.posts[s.key(f)], int(f["status"].Int())
	if post == nil || post.status != 0 && status != 0 && status != post.status {
		// It answers a request without a body, which is not logged.
		if status == 0 || !telling(status) {
			s.body(at, trace.Server, f, 0)
			return
		}
		post = s.open(at, f, http.MethodGet, nil)
	}
	if post.status == 0 && status != 0 {
		s.add(responded(at, post.number, status, f["auth_challenge"].Str))
	}
	post.status = cmp.Or(status, post.status, http.StatusOK)
	if s.body(at, trace.Server, f, post.number); status >= 300 {
		s.add(step(at, post.number, trace.Step{Phase: trace.Closed}))
		delete(s.posts, s.key(f))
	}
}
