package record

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"sightglass/internal/formats/trace"
)

func TestAStalledDiskCountsTheWholeMessagesThatItCosts(t *testing.T) {
	disk := new(slowDisk)
	disk.Lock()
	g := start(t, Options{sink: disk}, "")
	for range 2 * overflow {
		g.Message(Origin{Stream: ServerToClient, Conn: 1}, []byte("{\"jsonrpc\":\"2.0\",\n\"id\":1,\n\"result\":\""+padding+`"}`))
	}
	disk.Unlock()
	if g.finish().expectAccounted(t, 2*overflow) == 0 {
		t.Error("no gap")
	}
	g.expectOneWarning("not responding")
}

func TestAnExchangeKeepsNoArgumentOrLearntSecret(t *testing.T) {
	g := start(t, Options{Capture: trace.Metadata}, "")
	g.Learn("open-sesame")
	header := http.Header{"Mcp-Param-City": {"Lisbon"}, "Mcp-Name": {"weather"}}
	x := g.Request(g.NewConn(), &http.Request{URL: &url.URL{Path: "/open-sesame/mcp"}, Header: header})
	x.Status(http.StatusFound, http.Header{"Location": {"/next?code=4711x"}}, "")
	x.Close(trace.ServerLeft, &url.Error{Op: "Get", URL: "/mcp?pin=4711x", Err: http.ErrAbortHandler})
	x.Close("", nil)
	got := g.finish()
	if len(got.records) != 3 || got.records[0].HTTP.Headers[trace.HeaderName] != "weather" || got.records[1].HTTP.Headers["location"] != "/next" {
		t.Errorf("the trace is %s", got.text)
	}
	for _, secret := range []string{"Lisbon", "open-sesame", "4711x"} {
		if strings.Contains(got.text, secret) {
			t.Errorf("%s is in %s", secret, got.text)
		}
	}
}
