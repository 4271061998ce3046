package lint

import (
	"cmp"
	"slices"
	"strings"

	"sightglass/internal/analysis/known"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

var serverCrashed = Rule{
	ID: "server-crashed", Severity: Error, Fault: ServerFault, Remedy: RunDoctor, Traits: AboutStart | AboutEnding,
	Summary: "The server cannot be started, fails before the client tells it to stop, or exits without ever answering.",
	Why:     `Its tools vanish, and most clients say no more than "connection closed".`,
	Fix:     "Run `sightglass doctor`, which starts the server as its client does and looks for the cause. `sightglass calls --stderr` shows all that it wrote.",
	Except: "A server that has answered may end in any way once the client has closed stdin or sent a signal. " +
		"If an older server exits on a probe, the client starts it again, and the rule is skipped.",
	Source: modernSpec + "basic/transports/stdio",
	Needs:  Needs{Transports: stdioOnly, Evidence: "The trace does not say how the server ended."},
	Watch: func(p *Pass) {
		probed := false
		p.OnRequest(func(*Message) { probed = true }, mcp.Discover)
		p.OnRecord(func(r *trace.Record) {
			s, end := p.Session, r.Ending
			p.Checked()
			switch {
			case end.Unknown:
				p.Report(Hit{
					At: AtRecord(r), Fault: UnknownFault, Message: "The text has an error in it, but does not say how the server ended.",
					Evidence: known.Telling(s.Stderr), Output: strings.Join(s.Stderr, "\n"),
					Fix: "Run `sightglass doctor`, which starts the server as its client does and says what is wrong.",
				})
			case end.Error != "" && s.Header.Logged: // the client's words, which the server's own may explain
				output := strings.Join(s.Stderr, "\n")
				if _, sure := known.Explain(output); !sure {
					output = end.Error
				}
				evidence := cmp.Or(known.Telling(s.Stderr), launch.Join(s.Header.Launch.Argv), s.Header.URL, end.Error)
				p.Report(Hit{At: AtRecord(r), Fault: SetupFault, Message: "The server " + end.String(), Evidence: evidence, Output: output})
			case end.Error != "":
				p.Report(Hit{
					At: AtRecord(r), Fault: SetupFault, Message: "The server " + end.String(), Evidence: launch.Join(s.Header.Launch.Argv),
					Fix: "Correct the command, or run `sightglass doctor --fix`, which looks for the program and repairs the entry.",
				})
			case !end.Failed() && (s.Answered || s.Lost > 0 || !end.Unprompted()):
			case probed && s.Calls == 1 && diedOfProbe(s, end):
				p.Skip("The server exited on a probe for a newer protocol. The client starts it again, so check the next session.")
			default:
				hit := Hit{
					At: AtRecord(r), Message: "The server " + end.String() + " before the client told it to stop.",
					Evidence: cmp.Or(known.Telling(s.Stderr), "The server wrote nothing on stderr"), Output: strings.Join(s.Stderr, "\n"),
				}
				if len(s.Stderr) == 0 && s.Header.Lacks(trace.NoStderr) {
					hit.Evidence = notCaptured(trace.NoStderr)
				}
				if !s.Answered && s.Header.Lacks(trace.NoHandshake) { // an answer may be above the excerpt
					hit.Message = "The server " + end.String() + "."
				} else if !s.Answered {
					hit.Message = "The server " + end.String() + " without answering anything."
				}
				p.Report(hit)
			}
		}, trace.End)
	},
}

// diedOfProbe tells a server that choked on its only request from one that could not
// start. With Claude Code there is no need to: it tries again either way.
func diedOfProbe(s *session.Stream, end *trace.Ending) bool {
	if end.ExitCode != nil && (*end.ExitCode == 126 || *end.ExitCode == 127) {
		return false // a shell could not run the command
	}
	log := strings.ToLower(strings.Join(s.Stderr, "\n"))
	return cmp.Or(s.Header.Client, s.Header.ImportedClient) == "claude-code" || s.Client.Name == "claude-code" || log == "" ||
		slices.ContainsFunc([]string{mcp.Discover, mcp.Initialize, "initialization", "method"}, func(word string) bool { return strings.Contains(log, word) })
}
