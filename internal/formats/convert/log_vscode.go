package convert

import (
	"strconv"
	"strings"

	"sightglass/internal/formats/trace"
)

// VS Code keeps a log for each server, which its Output pane shows. It has the messages only at the level Debug.
var vscodeLog = logDialect{
	client: "vscode", name: "VS Code",
	fits: func(text string) bool {
		line, ok := splitLine(text, false)
		return ok && isVSCodeText(line.text) || strings.HasPrefix(text, "[server stderr] ")
	},
	read: readVSCodeLog,
}

func isVSCodeText(text string) bool {
	return hasAnyPrefix(text, "Connection state: ", "[server stderr]", "[editor -> server] ", "[server -> editor] ", "Failed to parse message: ",
		"Server exited before responding", "Waiting for server to respond to `")
}

func readVSCodeLog(l *clientLog, text string) {
	name := "" // of the server whose lines these are
	for raw := range rawLines(text) {
		line, ok := splitLine(raw, false)
		if !ok && strings.HasPrefix(raw, "[server stderr]") {
			line.text, ok = raw, true
		}
		if !ok { // VS Code marks each line of stderr, so this is the rest of one of its own, or a reporter's words
			continue
		}
		l.stamp(line.at)
		server, starts := strings.CutPrefix(line.text, "Starting server ")
		switch {
		case starts && !strings.HasSuffix(server, " extension host"):
			name = server
			l.step(name, 1)
		case line.text == "Connection state: Starting":
			if s := l.open[name]; s == nil || s.step == 0 || s.connected || s.stopping || s.ending != nil {
				l.step(name, 1)
			}
		case l.open[name] != nil || isVSCodeText(line.text) || strings.HasPrefix(line.text, "Discovered "):
			l.of(name).vscodeEvent(line.text)
		}
	}
}

func (s *LogStart) vscodeEvent(text string) {
	var rest string
	starts := func(prefix string) (does bool) {
		rest, does = strings.CutPrefix(text, prefix)
		return does
	}
	switch {
	case starts("[server stderr]"):
		s.stderr(strings.TrimPrefix(rest, " "))
	case starts("[editor -> server] "):
		s.message(trace.Client, rest)
	case starts("[server -> editor] "):
		s.message(trace.Server, rest)
	case starts("Failed to parse message: "):
		if quoted := parse(rest); quoted.Exists() {
			rest = quoted.String()
		}
		if rest = strings.TrimRight(rest, "\r\n"); rest != "" {
			s.stray(rest)
		}
	case starts("Server command line: "):
		s.command(rest)
	case starts("Discovered "):
		s.alive()
	case hasAnyPrefix(text, "Stopping server ", "Extension host shut down"):
		s.stopping = true
	case starts("Connection state: Error Process exited with code "):
		if status, err := strconv.Atoi(rest); err == nil {
			s.exited(status)
		} else {
			s.died()
		}
	case starts("Connection state: Error"):
		if address.Get().MatchString(rest) && s.Launch.Argv == nil {
			s.remote(rest)
		}
		s.fail(rest)
	case starts("Connection state: Stopped"):
		s.serverClosed = true
	case starts("Server exited before responding") && s.ending == nil && s.serverClosed: // any other status would have been logged
		s.fail("it exited with status 0 before it answered")
	case starts("Server exited before responding"):
		s.died()
	}
}
