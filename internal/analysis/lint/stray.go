package lint

import (
	"cmp"
	"strings"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

var stdoutPollution = Rule{
	ID: "stdout-pollution", Severity: Error, Fault: ServerFault,
	Summary: "The server writes a line to stdout that is not JSON-RPC, even one that is JSON.",
	Why:     "Stdout carries the protocol. Some clients skip any other line, and others drop the connection.",
	Fix:     "Send logs and banners to stderr. If you cannot change the server, `sightglass doctor --fix` has the proxy do that for you.",
	Except:  "Blank lines pass, as does a message cut short by the end of the stream. A line that the proxy diverted is reported as info.",
	Source:  modernSpec + "basic/transports/stdio",
	Needs:   Needs{Transports: stdioOnly},
	Watch: func(p *Pass) {
		watchStrays(p, trace.Server, Hit{Message: "The server wrote text to stdout that is not JSON-RPC.", Remedy: DivertStdout})
		p.OnRecord(func(r *trace.Record) {
			if r.Diverted {
				p.Report(Hit{
					At: AtRecord(r), Severity: Info, Evidence: cmp.Or(r.Text, "(not captured)"),
					Message: "The server wrote text to stdout, and the proxy kept it from the client.",
					Fix:     "Send logs and banners to stderr, so that the server works without the proxy.",
				})
			}
		}, trace.Stderr)
	},
}

var clientNonJSONRPC = Rule{
	ID: "client-non-jsonrpc", Severity: Warning, Fault: ClientFault,
	Summary: "The client writes a line to the server's stdin that is not JSON-RPC.",
	Why:     "The server cannot act on the line, and may exit.",
	Fix:     "Write one whole JSON-RPC message on each line, and nothing else.",
	Except:  "Blank lines pass, as does a message cut short by the end of the stream.",
	Source:  modernSpec + "basic/transports/stdio",
	Needs:   Needs{Transports: stdioOnly},
	Watch: func(p *Pass) {
		watchStrays(p, trace.Client, Hit{Message: "The client wrote text to the server that is not JSON-RPC."})
	},
}

// watchStrays reports one side's stray lines. The record decides, and its row, which comes next, gives the spot.
func watchStrays(p *Pass, from trace.Side, hit Hit) {
	foreign := false
	p.OnRecord(func(r *trace.Record) {
		text := strings.TrimSpace(r.Text)
		opensLikeMessage := strings.HasPrefix(text, `{"`) || strings.HasPrefix(text, `[{"`) || r.Payload == trace.Uncaptured
		switch {
		case r.From != from || text == "" && r.Payload == trace.Whole:
		case opensLikeMessage && r.Unterminated:
		case opensLikeMessage && r.Payload == trace.Truncated && strings.Contains(text, `"jsonrpc"`):
			p.Skip("A line was too long to be recorded whole.")
		default:
			foreign = true
		}
	}, trace.Stray)
	p.OnSettled(func(c *session.Call) {
		if foreign {
			foreign, hit.At, hit.Evidence = false, AtCall(c), c.Summary()
			p.Report(hit)
		}
	}, "")
}
