package doctor

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"sightglass/internal/base/lazy"
	"sightglass/internal/base/wait"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/mcpclient"
)

const oneALine = "The server's code must write each message as one line of UTF-8 JSON on stdout, with a newline after it. The official SDKs do."

var wrongFraming = cause{
	ID: "wrong-framing", Title: "The server does not write one message per line",
	Symptoms: []string{"Unexpected token 'C', \"Content-Length\"... is not valid JSON", "the server runs, and the client times out"},
	Cure:     "Says how the server separates its messages. The fix has to be made in the server's code.",
	blocks:   true,
	find: func(x *attempt) *Problem {
		if !x.failed() || x.outcome.died || x.outcome.recorded {
			return nil
		}
		out := x.outcome.stdout
		last := out[strings.LastIndexByte(out, '\n')+1:]
		switch {
		case lengthHeader.Get().MatchString(out):
			return problem("The server frames its messages as a language server does, with a Content-Length header. MCP takes one message per line.").advise(oneALine)
		case strings.Contains(out, "j\x00s\x00o\x00n\x00r\x00p\x00c"):
			return problem("The server writes its messages in UTF-16, as PowerShell does, and MCP takes UTF-8.").advise(oneALine)
		case spreadMessage.Get().MatchString(out):
			return problem("The server spreads each message over several lines, and MCP takes one message per line.").advise(oneALine)
		case x.outcome.timedOut && isAnswer(last) && len(out) < keptStdout:
			return problem("The server answers, but writes no newline after the message, so the client goes on waiting.").advise(oneALine)
		case x.outcome.timedOut && x.outcome.lateStdout == "" && out == "" && slices.ContainsFunc(x.outcome.stderr, isBareAnswer):
			return problem("The server writes its answers to stderr, and the client reads them on stdout.").advise(oneALine)
		case x.outcome.timedOut && out == "" && x.outcome.lateStdout == "":
			p := problem("The server answers only a request that has a Content-Length header, as a language server does. MCP sends one message per line.")
			return p.advise("The server's code must read each message as one line of JSON. The official SDKs do.").provenBy(x.answersFramed)
		}
		return nil
	},
}

var (
	lengthHeader  = lazy.Regexp(`(?is)(^|\n)content-length: *\d+.*"jsonrpc"`)
	spreadMessage = lazy.Regexp(`(?s)(^|\n)\{\r?\n\s*".*"protocolVersion"`)
)

func isAnswer(text string) bool {
	return strings.Contains(text, `"jsonrpc"`) && strings.Contains(text, `"result"`)
}

func isBareAnswer(line string) bool {
	return strings.HasPrefix(line, `{"`) && isAnswer(line) && !strings.Contains(line, `"level"`)
}

// answersFramed starts the server, and reports whether it answers a handshake with a language server's header.
func (x *attempt) answersFramed(_ context.Context, limit time.Duration) bool {
	tree, pipes, err := x.start()
	if err != nil {
		return false
	}
	defer pipes.Close()
	defer tree.End()
	hello := mcpclient.Named(clientName)
	hello.Revision = mcp.LastLegacy
	request := jsonrpc.NewRequest("1", mcp.Initialize, hello.Params())
	fmt.Fprintf(pipes.Stdin, "Content-Length: %d\r\n\r\n%s", len(request), request)
	go func() { _, _ = io.Copy(io.Discard, pipes.Stderr) }()
	answered := make(chan struct{})
	go func() {
		var start streamStart
		for buffer := make([]byte, keptStdout); !isAnswer(start.String()); {
			n, err := pipes.Stdout.Read(buffer)
			if _, _ = start.Write(buffer[:n]); err != nil {
				return
			}
		}
		close(answered)
	}()
	return wait.For(answered, limit)
}

var bufferedOutput = cause{
	ID: "buffered-output", Title: "The server's answers stay in its buffer",
	Symptoms: []string{"the server works in a terminal, and the client times out"},
	Cure:     "Turns off Python's buffering. Any other program is started with stdbuf, which flushes each line.",
	find: func(x *attempt) *Problem {
		if !x.failed() || !x.outcome.timedOut || isAnswer(x.outcome.stdout) {
			return nil
		}
		const fix = "The server's code must read one line at a time, and flush stdout after each message."
		late := isAnswer(x.outcome.lateStdout)
		p := problem("The server does not flush stdout, so its answers stay in a buffer.")
		if late {
			const message = "The server answers only once its input is closed. It does not flush stdout, or it reads all of stdin first."
			p = problem(message).shownBy("", problem(message).advise(fix))
		}
		if kind := x.launcher().kind; late || kind == "python" || kind == "uv" || runtimeTitle(x.runtimeProgram()) == "Python" {
			p.try(x.withVariable("PYTHONUNBUFFERED", "1")...)
		}
		if stdbuf, err := x.system.Find("stdbuf"); err == nil && late && x.name() != "stdbuf" {
			p.try(x.rewrite("Start it with stdbuf -oL.", func(argv []string) []string { return slices.Insert(argv, 0, stdbuf, "-oL") }))
		}
		if len(p.repairs) == 0 {
			p.advise(fix)
		}
		return p.unless(late)
	},
}
