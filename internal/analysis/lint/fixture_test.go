package lint

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
	"sightglass/internal/testkit/tracetest"
)

// A fixture is a session, and what one rule must make of it. With neither finds
// nor skips it is a near miss: the rule must run, and find nothing.
type fixture struct {
	rule, name string
	trace      *tracetest.Builder
	options    Options
	baseline   *tracetest.Builder // becomes Options.Baseline
	live       bool

	finds    string   // part of the message or evidence of the rule's only finding
	severity Severity // of that finding, if not the rule's own
	fault    Fault    // likewise
	skips    string   // part of the reason why the rule is skipped
}

func fixtures() []fixture { return slices.Concat(protocolFixtures(), toolFixtures()) }

// handshake opens a session of a revision up to 2025-11-25, using the id 0. The capabilities are JSON.
func handshake(revision, ofClient, ofServer string) *tracetest.Builder {
	return tracetest.New("notes").
		Client(request(0, "initialize", `{"protocolVersion":"`+revision+`","capabilities":`+ofClient+`,"clientInfo":{"name":"probe","version":"1"}}`)).
		Server(result(0, `{"protocolVersion":"`+revision+`","capabilities":`+ofServer+`,"serverInfo":{"name":"notes","version":"1"}}`)).
		Client(notification("notifications/initialized", `{}`))
}

// legacySession is a healthy opening of 2025-11-25, with a server that has tools.
func legacySession() *tracetest.Builder { return handshake(mcp.LastLegacy, `{}`, `{"tools":{}}`) }

func withRoots() *tracetest.Builder { return handshake(mcp.LastLegacy, `{"roots":{}}`, `{"tools":{}}`) }

// modernSession is the same for 2026-07-28. Its requests need modernMeta among their params.
func modernSession() *tracetest.Builder {
	return tracetest.New("notes").
		Client(request(0, mcp.Discover, `{`+modernMeta+`}`)).
		Server(result(0, `{"resultType":"complete","ttlMs":0,"cacheScope":"public","supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`))
}

const modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`

func request(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":%q,"params":%s}`, id, method, params)
}

func notification(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":%s}`, method, params)
}

func result(id any, value string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"result":%s}`, id, value)
}

func failure(id any, code int, message string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"error":{"code":%d,"message":%q}}`, id, code, message)
}

// report checks the fixture's session.
func (f fixture) report(t *testing.T) Report {
	t.Helper()
	if f.baseline != nil {
		f.options.Baseline = f.baseline.Write(t, t.TempDir())
	}
	var c *Checker
	var err error
	if f.live {
		path, _, _ := f.trace.Live(t, t.TempDir())
		c, err = Open(path, f.options, session.Observer{})
	} else {
		c, err = Read(bytes.NewReader(f.trace.Bytes()), "fixture", f.options)
	}
	if err == nil {
		defer c.Close()
		err = c.ReadAll()
	}
	if err != nil {
		t.Fatal(err)
	}
	return c.Report()
}

func TestFixtures(t *testing.T) {
	for _, f := range fixtures() {
		t.Run(f.rule+"/"+f.name, func(t *testing.T) {
			rule, err := Find(f.rule)
			if err != nil {
				t.Fatal(err)
			}
			report, reason := f.report(t), ""
			for _, skip := range report.Skipped {
				if skip.Rule == f.rule {
					reason = skip.Reason
				}
			}
			if (reason == "") != (f.skips == "") || !strings.Contains(reason, f.skips) {
				t.Fatalf("the reason for skipping is %q, want %q", reason, f.skips)
			}
			found := slices.DeleteFunc(report.Findings, func(x Finding) bool { return x.Rule != f.rule })
			if want := min(len(f.finds), 1); len(found) != want {
				t.Fatalf("there are %d findings, want %d: %+v", len(found), want, found)
			}
			for _, x := range found {
				if text := fmt.Sprint(x.Message, x.Evidence); !strings.Contains(text, f.finds) {
					t.Errorf("the finding says %q, want %q in it", text, f.finds)
				}
				if severity, fault := cmp.Or(f.severity, rule.Severity), cmp.Or(f.fault, rule.Fault); x.Severity != severity || x.Fault != fault {
					t.Errorf("the finding is the %s's %s, want the %s's %s", x.Fault, x.Severity, fault, severity)
				}
			}
		})
	}
}

func TestEveryRuleHasATriggerAndANearMiss(t *testing.T) {
	triggered, missed := map[string]bool{}, map[string]bool{}
	for _, f := range fixtures() {
		triggered[f.rule] = triggered[f.rule] || f.finds != ""
		missed[f.rule] = missed[f.rule] || f.finds == "" && f.skips == ""
	}
	for _, r := range Rules {
		if !triggered[r.ID] || !missed[r.ID] {
			t.Errorf("%s is listed twice, or lacks a fixture: trigger %t, near miss %t", r.ID, triggered[r.ID], missed[r.ID])
		}
		delete(triggered, r.ID)
	}
	for id := range triggered {
		t.Errorf("%s has fixtures and is not in the catalogue", id)
	}
}
