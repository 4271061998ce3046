package export

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"sightglass/internal/base/version"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

var otlp = Format{Name: "otlp", About: "OpenTelemetry spans, for a file or a collector", Extensions: []string{".otlp.json", ".otlp"}, write: writeOTLP}

// The values of OTLP's enums.
const (
	kindServer  = 2
	kindClient  = 3
	statusError = 2
)

// maxAttribute keeps one span within what a collector takes in a request.
const maxAttribute = 512 << 10

// A span is OTLP's, in its JSON encoding. The protobuf runtime would slow every start of the proxy.
type span struct {
	TraceID    string     `json:"traceId"`
	SpanID     string     `json:"spanId"`
	TraceState string     `json:"traceState,omitempty"`
	Parent     string     `json:"parentSpanId,omitempty"`
	Name       string     `json:"name"`
	Kind       int        `json:"kind"`
	Start      int64      `json:"startTimeUnixNano,string"`
	End        int64      `json:"endTimeUnixNano,string"`
	Attributes attributes `json:"attributes"`
	Status     struct {
		Code    int    `json:"code,omitzero"`
		Message string `json:"message,omitempty"`
	} `json:"status"`
}

type attribute struct {
	Key   string `json:"key"`
	Value struct {
		Text    string `json:"stringValue,omitempty"`
		Integer string `json:"intValue,omitempty"`
	} `json:"value"`
}

type attributes []attribute

// add leaves out an empty value.
func (all *attributes) add(key, value string) {
	if a := (attribute{Key: key}); value != "" {
		a.Value.Text = clip(value, maxAttribute)
		*all = append(*all, a)
	}
}

const spansEnd = "]}]}]}\n"

// spansStart begins a request, up to its first span. The service is the MCP server.
func (s *source) spansStart() string {
	var resource attributes
	resource.add("service.name", cmp.Or(s.Header.Name, s.Server.Name, "mcp-server"))
	resource.add("service.version", s.Server.Version)
	return fmt.Sprintf(`{"resourceSpans":[{"resource":{"attributes":%s},"scopeSpans":[{"scope":{"name":"sightglass","version":%s},"spans":[`,
		encode(resource), encode(version.Number))
}

// writeOTLP writes one request on one line, so the file is both JSON and the JSON lines that a collector reads.
func writeOTLP(w *bufio.Writer, s *source) error {
	_, _ = w.WriteString(s.spansStart())
	separator := ""
	for c := range s.calls() {
		fmt.Fprintf(w, "%s%s", separator, encode(s.span(c)))
		separator = ","
	}
	_, err := w.WriteString(spansEnd)
	return err
}

// span follows OpenTelemetry's semantic conventions for MCP. A call has the same ids in every export.
func (s *source) span(c call) span {
	id := sha256.Sum256(fmt.Append(nil, s.Header.ID, c.Start.UnixMicro(), c.Seq, c.Parts[0].Index))
	out := span{
		TraceID: fmt.Sprintf("%x", id[:16]), SpanID: fmt.Sprintf("%x", id[16:24]), Name: c.Method, Kind: kindServer,
		Start: max(c.Start.UnixNano(), 0), End: max(cmp.Or(c.End, s.Last).UnixNano(), c.Start.UnixNano(), 0),
	}
	if c.From == trace.Server {
		out.Kind = kindClient
	}
	meta := c.request.Params.Get("_meta")
	if traceID, parent, valid := parseTraceparent(meta.Get("traceparent").Str); valid {
		out.TraceID, out.Parent, out.TraceState = traceID, parent, meta.Get("tracestate").Str
	}
	a := &out.Attributes
	a.add("mcp.method.name", c.Method)
	a.add("mcp.session.id", s.Header.ID)
	a.add("mcp.protocol.version", cmp.Or(c.Revision, s.Protocol))
	a.add("jsonrpc.request.id", c.request.ID.String())
	a.add("sightglass.status", string(c.Status))
	s.addNetwork(a)
	switch {
	case c.Method == mcp.CallTool:
		out.Name = strings.TrimSpace(c.Method + " " + c.Name)
		a.add("gen_ai.operation.name", "execute_tool")
		a.add("gen_ai.tool.name", c.Name)
	case c.Method == mcp.GetPrompt:
		out.Name = strings.TrimSpace(c.Method + " " + c.Name)
		a.add("gen_ai.prompt.name", c.Name)
	case strings.HasPrefix(c.Method, "resources/"):
		a.add("mcp.resource.uri", c.request.Params.Get("uri").Str)
	}
	if s.Payloads {
		arguments, result := "gen_ai.tool.call.arguments", "gen_ai.tool.call.result"
		if c.Method != mcp.CallTool { // the conventions name none for other methods
			arguments, result = "sightglass.params", "sightglass.result"
		}
		a.add(arguments, c.request.orAbsent(c.arguments()))
		a.add(result, c.answer.orAbsent(c.answer.Result.Raw))
	}
	if kind, message := s.errorOf(c); kind != "" {
		out.Status.Code, out.Status.Message = statusError, clip(message, 2048)
		if a.add("error.type", kind); c.Failure == session.ProtocolError {
			a.add("rpc.response.status_code", kind)
		}
	}
	return out
}

func (s *source) addNetwork(a *attributes) {
	if s.Header.Transport == trace.Stdio && s.Header.URL == "" {
		a.add("network.transport", "pipe")
		return
	}
	a.add("network.transport", "tcp")
	a.add("network.protocol.name", "http")
	if remote, err := url.Parse(s.Header.URL); err == nil && remote.Host != "" {
		a.add("server.address", remote.Hostname())
		port := attribute{Key: "server.port"}
		port.Value.Integer = cmp.Or(remote.Port(), map[string]string{"https": "443"}[remote.Scheme], "80")
		*a = append(*a, port)
	}
}

// errorOf returns a span's error.type and the description of its status, or nothing if the call did not fail.
func (s *source) errorOf(c call) (kind, message string) {
	switch {
	case c.Status == session.Blocked:
		return "blocked", c.Verdict()
	case c.Unanswered:
		return "no_response", c.Verdict()
	case c.Status != session.Failed:
		return "", ""
	case c.Failure == session.ProtocolError:
		return strconv.FormatInt(c.Code, 10), c.answer.Error.Get("message").String()
	case c.Failure == session.HTTPError || s.Payloads:
		return string(c.Failure) + "_error", c.Error
	}
	return string(c.Failure) + "_error", c.Verdict() // the tool's own words are its result, and so a payload
}

// parseTraceparent reads a W3C Trace Context header.
func parseTraceparent(header string) (traceID, parent string, valid bool) {
	fields := strings.Split(strings.ToLower(strings.TrimSpace(header)), "-")
	if len(fields) < 4 || fields[0] == "ff" || fields[0] == "00" && len(fields) > 4 {
		return "", "", false
	}
	for i, length := range [...]int{2, 32, 16, 2} {
		if len(fields[i]) != length || strings.Trim(fields[i], "0123456789abcdef") != "" || length > 2 && strings.Trim(fields[i], "0") == "" {
			return "", "", false
		}
	}
	return fields[1], fields[2], true
}
