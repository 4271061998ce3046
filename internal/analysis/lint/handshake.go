package lint

import (
	"maps"
	"slices"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// An opening is how far one connection's handshake has come.
type opening struct {
	accepted, confirmed bool // by the result, and by notifications/initialized
	client, server      capabilities
}

type openings struct{ recentCache[int64, *opening] }

// of returns nil for a connection with no initialize.
func (all *openings) of(m *Message) *opening {
	o, _ := all.get(m.Record.Conn)
	return o
}

func trackOpenings(p *Pass) *openings {
	all := &openings{}
	p.OnRequest(func(m *Message) {
		if m.Record.From == trace.Client {
			all.set(m.Record.Conn, &opening{client: readCapabilities(m.Params.Get("capabilities"))})
		}
	}, mcp.Initialize)
	p.OnResponse(func(m *Message) {
		if o := all.of(m); o != nil && m.Result.IsObject() {
			o.accepted, o.server = true, readCapabilities(m.Result.Get("capabilities"))
		}
	}, mcp.Initialize)
	p.OnNotification(func(m *Message) {
		if o := all.of(m); o != nil {
			o.confirmed = true
		}
	}, mcp.Initialized)
	return all
}

// needsHandshake reports whether a request may only follow one.
func needsHandshake(m *Message) bool {
	return m.Record.From == trace.Client && !mcp.IsModern(m.Revision) && m.Method != mcp.Initialize && m.Method != mcp.Ping
}

var noInitialize = Rule{
	ID: "no-initialize", Severity: Warning, Fault: ClientFault,
	Summary: "Up to 2025-11-25, the client makes a request before the server has accepted initialize.",
	Why:     "No version or capabilities are agreed yet, so the server may refuse the request.",
	Fix:     "Send initialize first, and wait for its result.",
	Except:  "Pings and probes pass. A request sent just after initialize, without waiting for the result, is reported as info.",
	Source:  legacySpec + "basic/lifecycle",
	Needs:   Needs{Evidence: "No request needs a handshake."},
	Watch: func(p *Pass) {
		lost, all := Shared(p, trackLosses), Shared(p, trackOpenings)
		refused := false
		p.OnResponse(func(m *Message) { refused = m.Error.Exists() }, mcp.Initialize)
		p.OnRequest(func(m *Message) {
			if m.Method == mcp.Initialize {
				p.Checked()
				refused = false
			}
			if !needsHandshake(m) {
				return
			}
			o := all.of(m)
			switch {
			case o != nil && o.accepted || lost.excuse(p, 0):
			case o == nil && m.Record.Exchange != 0:
				p.Skip("An HTTP request belongs to no handshake in this trace.")
			case o == nil || refused:
				p.Report(bySender(m, "made requests without a successful initialize"))
			default:
				hit := bySender(m, "made requests without waiting for the result of initialize")
				hit.Severity = Info
				p.Report(hit)
			}
		})
	},
}

// confirmationGrace is how long notifications/initialized may trail the first call.
const confirmationGrace = 5 * time.Second

var initializedMissing = Rule{
	ID: "initialized-missing", Severity: Warning, Fault: ClientFault,
	Summary: "The client makes calls after initialize, and never sends notifications/initialized.",
	Why:     "Some servers refuse calls, or hold back tools, until they get that notification.",
	Fix:     "Send notifications/initialized as soon as initialize is answered.",
	Except:  "It may arrive a little after the first call, as separate HTTP requests do.",
	Source:  legacySpec + "basic/lifecycle",
	Needs:   Needs{Until: mcp.LastLegacy, Evidence: "No call follows a handshake."},
	Watch: func(p *Pass) {
		lost, all := Shared(p, trackLosses), Shared(p, trackOpenings)
		type early struct {
			opening *opening
			hit     Hit
		}
		waiting := map[int64]early{} // by connection
		judge := func(conn int64) {
			if e := waiting[conn]; !e.opening.confirmed && !lost.excuse(p, 0) {
				p.Report(e.hit)
				e.opening.confirmed = true // once is enough
			}
			delete(waiting, conn)
		}
		p.OnRequest(func(m *Message) {
			o := all.of(m)
			if o == nil || !o.accepted || !needsHandshake(m) {
				return
			}
			p.Checked()
			if e, ok := waiting[m.Record.Conn]; ok && m.Record.Time.Sub(e.hit.At.Time) > confirmationGrace {
				judge(m.Record.Conn)
			} else if !ok && !o.confirmed && len(waiting) < recentSize {
				hit := bySender(m, "made calls without sending notifications/initialized")
				hit.Evidence = keep(hit.Evidence, maxText)
				waiting[m.Record.Conn] = early{o, hit}
			}
		})
		p.OnEnd(func() {
			for _, conn := range slices.Sorted(maps.Keys(waiting)) {
				judge(conn)
			}
		})
	},
}

var versionRejected = Rule{
	ID: "version-rejected", Severity: Error, Fault: SetupFault, Traits: AboutStart | AboutCall,
	Summary: "The server answers initialize with an error, or a request with -32022, and nothing succeeds afterwards.",
	Why:     "The client and the server never agree on a protocol, so no tool is usable.",
	Fix:     "If the server refuses the protocol version, upgrade the client or the server, whichever is older. For any other error, run `sightglass doctor`.",
	Except: "The rule passes if a retry with another version succeeds, or if only a server/discover probe was declined. " +
		"A request that failed over HTTP is left to the HTTP rules.",
	Source: legacySpec + "basic/lifecycle " + modernSpec + "basic/versioning",
	Needs:  Needs{Evidence: "The server answered no request."},
	Watch: func(p *Pass) {
		const group = "rejected"
		p.OnResponse(func(m *Message) {
			if m.Record.From != trace.Server || m.Subject == "" || m.Subject == mcp.Discover || m.Subject == mcp.Ping {
				return
			}
			if p.Checked(); !m.Error.Exists() {
				p.Withdraw(group)
				return
			}
			hit := Hit{At: AtMessage(m), Group: group, Evidence: "error " + m.Error.Get("code").Raw}
			if data := m.Error.Get("data"); data.Exists() {
				hit.Evidence += ", with the data " + data.Raw
			}
			switch {
			case bridgeFailure(m) != "": // the server gave no answer, and the rules on HTTP say why
			case m.Subject == mcp.Initialize:
				hit.Message = "The server refused the handshake: " + session.ErrorOf(m.Message)
				p.Report(hit)
			case m.Error.Get("code").Int() == mcp.CodeVersionUnsupported:
				hit.Message = "The server does not speak the client's protocol version: " + session.ErrorOf(m.Message)
				p.Report(hit)
			}
		})
	},
}
