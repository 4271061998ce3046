//go:build unix

package proxy_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/testkit/product"
)

const callRemove = `{"jsonrpc":"2.0","id":"r","method":"tools/call","params":{"name":"rm","arguments":{"path":"/"}}}` + "\n"

func sightglass(t *testing.T, h *product.Home, args ...string) string {
	t.Helper()
	out, err := h.Command(args...).Output()
	must(t, err)
	return string(out)
}

func refused(reply string) bool {
	return gjson.Get(reply, "[id,result.isError]").Raw == `["r",true]` && strings.Count(reply, "\n") == 1
}

func TestARunningProxyObeysTheNextCall(t *testing.T) {
	h := product.NewHome(t)
	l := startLive(t, h, "cat")
	sightglass(t, h, "block", "cat", "rm", "--client", "cursor")
	sightglass(t, h, "block", "another", "rm")
	for range 3 {
		if got := l.exchange(t, callRemove); got != callRemove {
			t.Fatalf("with no rule, got %q", got)
		}
		sightglass(t, h, "block", "cat", "rm")
		if got := l.exchange(t, callRemove); !refused(got) {
			t.Fatalf("with a rule, got %q", got)
		}
		sightglass(t, h, "unblock", "cat", "rm")
	}
}

func TestALongCallInManyReadsIsBlocked(t *testing.T) {
	h := product.NewHome(t)
	sightglass(t, h, "block", "cat", "rm")
	long := `{"params":{"arguments":{"x":"` + strings.Repeat("x", 17<<20) + `"},"name":"rm"},"method":"tools/call","id":"r"}`
	if got := run(t, h, long, "--", "cat"); !refused(got.stdout) {
		t.Errorf("got %.200q", got.stdout)
	}
	if got := gjson.Get(sightglass(t, h, "calls", "--json"), "#.status").Raw; got != `["blocked"]` {
		t.Errorf("the calls are %s", got)
	}
}

func TestTheTraceShowsWhatTheRulesDid(t *testing.T) {
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n"
	const server = `read l; echo 'Ready{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"ls"},{"name":"mv"}]}}'; cat >&2`
	for _, capture := range []string{"full", "metadata"} {
		h := product.NewHome(t)
		sightglass(t, h, "block", "files", "rm")
		sightglass(t, h, "hide", "files", "mv")
		got := run(t, h, list+callRemove, "--name", "files", "--capture", capture, "--divert-stdout", "--", "sh", "-c", server)
		if !strings.Contains(got.stdout, `"tools":[{"name":"ls"}]}}`+"\n") || got.stderr != "Ready\n" {
			t.Errorf("%s: got %+v", capture, got)
		}
		var facts []string
		for _, r := range onlyTrace(t, h).records {
			if r.Tools != nil {
				facts = append(facts, fmt.Sprint(r.Type, " ", *r.Tools))
			}
		}
		if want := []string{"rules {[rm] [mv]}", "hidden {[] [mv]}"}; !slices.Equal(facts, want) {
			t.Errorf("%s: the trace has %q", capture, facts)
		}
		if got := gjson.Get(sightglass(t, h, "calls", "--json"), "#.status").Raw; got != `["ok","blocked"]` {
			t.Errorf("%s: the calls are %s", capture, got)
		}
	}
}

func TestBrokenRulesCostOneWarning(t *testing.T) {
	h := product.NewHome(t)
	h.Write(".sightglass/tool-rules.json", "{", 0o600)
	got := run(t, h, callRemove, "--", "cat")
	if got.wantOneLine(t, "tool-rules.json"); got.stdout != callRemove {
		t.Errorf("got %q", got.stdout)
	}
}

func TestRulesOutlastDamageToTheirFile(t *testing.T) {
	h := product.NewHome(t)
	sightglass(t, h, "block", "cat", "rm")
	l := startLive(t, h, "cat")
	l.exchange(t, ping)
	h.Write(".sightglass/tool-rules.json", "{", 0o600)
	out, _ := h.Command("unblock", "cat", "rm").CombinedOutput()
	if got := l.exchange(t, callRemove); !refused(got) || !bytes.Contains(out, []byte("damaged")) {
		t.Errorf("got %q, and the command said %q", got, out)
	}
}

func TestNoNotificationWithoutTheCapability(t *testing.T) {
	h := product.NewHome(t)
	l := startLive(t, h, "cat")
	l.exchange(t, `{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}}}}`+"\n")
	l.exchange(t, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	sightglass(t, h, "hide", "cat", "rm")
	if got := l.exchange(t, ping) + l.exchange(t, ping); got != ping+ping {
		t.Errorf("got %q", got)
	}
}
