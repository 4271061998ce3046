package lint

import (
	"sightglass/internal/session"
	"sightglass/internal/trace"
)

var stdoutPollution = Rule{
	ID: "stdout-pollution", Severity: Error, Fault: ServerFault, Remedy: DivertStdout,
	Summary: "The server writes a line to stdout that is not JSON-RPC.",
	Why:     "Stdout carries the protocol. Some clients skip a foreign line, and others drop the connection.",
	Fix:     "Send logs and banners to stderr.",
	Source:  modernSpec + "basic/transports/stdio",
	Needs:   Needs{Transports: []string{trace.Stdio}},
	Watch: func(p *Pass) {
		p.OnSettled(func(c *session.Call) {
			if c.Kind == session.KindStray && c.From == trace.Server {
				p.Report(Hit{At: AtCall(c), Message: "The server wrote text to stdout that is not JSON-RPC.", Evidence: c.Summary()})
			}
		}, "")
	},
}
