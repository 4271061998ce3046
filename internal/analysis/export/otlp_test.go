package export

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/testkit/tracetest"
)

const spansPath = "resourceSpans.0.scopeSpans.0.spans"

func TestSpansFollowTheConventions(t *testing.T) {
	const traceID, parent = "5a1e0c7d9b3f4e62a8d1c0b7f6e54321", "1b2c3d4e5f607182"
	b := tracetest.New("notes").
		Client(ask(1, "search", `{"q":"asked"},"_meta":{"traceparent":"00-`+traceID+`-`+parent+`-01","tracestate":"a=b"}`)).
		Wait(time.Second).Server(answer(1, "answered", true)).
		Client(`{"jsonrpc":"2.0","id":"r","method":"resources/read","params":{"uri":"note://1"}}`).
		Server(`{"jsonrpc":"2.0","id":"r","error":{"code":-32002,"message":"Not found","data":"answered"}}`).
		Server(`{"jsonrpc":"2.0","id":1,"method":"roots/list"}`).End(0)
	text := exported(t, b, &otlp, Options{})
	lacks(t, text, "asked", "answered")
	has(t, exported(t, b, &otlp, Options{Payloads: true}), "gen_ai.tool.call.arguments", "asked", "gen_ai.tool.call.result", "answered")
	spans := gjson.Get(text, spansPath).Array()
	for i, want := range []map[string]string{
		{
			"name": "tools/call search", "kind": "2", "traceId": traceID, "parentSpanId": parent, "traceState": "a=b", "status.code": "2",
			"startTimeUnixNano": "1773478800000000000", "endTimeUnixNano": "1773478801000000000",
			"@mcp.method.name": "tools/call", "@gen_ai.tool.name": "search", "@gen_ai.operation.name": "execute_tool",
			"@error.type": "tool_error", "@jsonrpc.request.id": "1", "@network.transport": "pipe",
		},
		{
			"name": "resources/read", "parentSpanId": "", "status.message": "Not found",
			"@mcp.resource.uri": "note://1", "@error.type": "-32002", "@rpc.response.status_code": "-32002", "@jsonrpc.request.id": "r",
		},
		{"name": "roots/list", "kind": "3", "@error.type": "no_response"},
	} {
		for path, value := range want {
			if key, isAttribute := strings.CutPrefix(path, "@"); isAttribute {
				path = `attributes.#(key=="` + key + `").value.stringValue`
			}
			if got := spans[i].Get(path).String(); got != value {
				t.Errorf("span %d has %q for %s, want %q", i, got, path, value)
			}
		}
	}
	for _, header := range []string{"", "00-" + traceID + "-0000000000000000-01", "ff-" + traceID + "-" + parent + "-01", "00-" + traceID + "-1b2c3d4x5f607182-01"} {
		if _, _, valid := parseTraceparent(header); valid {
			t.Errorf("took %q", header)
		}
	}
}

func send(t *testing.T, calls int, handler http.HandlerFunc) (int, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	b := tracetest.New("notes")
	for id := range calls {
		b.Client(ask(id, "a", `{}`)).Server(answer(id, "", false))
	}
	env := map[string]string{"OTEL_EXPORTER_OTLP_HEADERS": "x-team=a%20b, x-key=loses"}
	collector, err := NewCollector(server.URL, []string{"X-Key: open-sesame-1"}, func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	return prepared(t, Options{}).Send(t.Context(), collector, read(t, b.Write(t, t.TempDir())))
}

func TestSpansAreSentInBatches(t *testing.T) {
	var requests, received atomic.Int64
	sent, err := send(t, batchSpans+1, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path != "/v1/traces" || r.Header.Get("X-Team") != "a b" || r.Header.Get("X-Key") != "open-sesame-1" || !gjson.ValidBytes(body) {
			t.Errorf("%s %v", r.URL, r.Header)
		}
		if requests.Add(1) == 1 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		received.Add(gjson.GetBytes(body, spansPath+".#").Int())
	})
	if err != nil || sent != batchSpans+1 || received.Load() != batchSpans+1 || requests.Load() != 3 {
		t.Errorf("%v: sent %d, received %d in %d requests", err, sent, received.Load(), requests.Load())
	}
}

func TestACollectorsRefusalIsExplained(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{401, `{"message":"open-sesame-1 is old"}`, "([REDACTED] is old); give its key"},
		{404, "", "/v1/traces"},
		{307, "", "name that as the endpoint"},
		{200, "<!doctype html><p>Jaeger", "web page"},
		{200, `{"partialSuccess":{"rejectedSpans":"1","errorMessage":"too old"}}`, "rejected 1 span: too old"},
	} {
		_, err := send(t, 1, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d gave %v, want %q", c.status, err, c.want)
		}
	}
}
