package convert

import (
	"cmp"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
)

// Claude Desktop writes mcp-server-NAME.log, in which the server's stderr stands bare between its
// own lines, and mcp.log, which has every server's lines with the level first, and no stderr.
var claudeDesktopLog = logDialect{
	client: "claude-desktop", name: "Claude Desktop",
	fits: func(text string) bool { _, known := desktopLine(text); return known },
	read: readDesktopLog,
}

var (
	// The first builds named the server within the sentence.
	earlyDesktop = lazy.Regexp(`^(Attempting to connect to|Connected to|Could not start|Error in) MCP (?:connection to )?server (.+?)(?:\.\.\.$|!$|: (.*))|` +
		`^MCP server (.+?) (disconnected)\.`)
	desktopCommand = lazy.Regexp(`^Using MCP server command: (.+?)(?: with (?:args and )?path:(.*))?$`)
	desktopSummary = lazy.Regexp(`^(?:method=("[^"\\]*") ?)?(?:id=(\S+) ?)?(?:(result)|(error)(?:\(code=(-?\d{1,9})\))?)?`)
	desktopList    = lazy.Regexp(`(?s)\b(args|paths)"?: ?\[(.*?)(?:\[length\]|\][,\s]*(?:"?paths|\}|$)|$)`)
	quotedWord     = lazy.Regexp(`'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"`)
)

// desktopAdvice ends the line for a server that has gone. It is so long that terminals wrap it.
const desktopAdvice = "this is likely due to the process exiting early. If you are developing this MCP server you can add output to stderr " +
	"(i.e. `console.error('...')` in JavaScript, `print('...', file=sys.stderr)` in python) and it will appear in this log."

// desktopLine reports whether a line is one of those that say something of a server.
func desktopLine(text string) (line logLine, known bool) {
	line, ok := splitLine(text, true)
	if !ok && line.name == "" && line.level != "" { // a reporter has taken the level out
		line.name, line.level, ok = line.level, "", true
	}
	if !ok || line.name == "" {
		return line, ok && earlyDesktop.Get().MatchString(line.text)
	}
	return line, line.level == "error" && strings.Contains(line.text, "spawn ") || hasAnyPrefix(line.text,
		"Initializing server...", "Using MCP server command: ", "Server started and connected successfully", "Message from client: ", "Message from server: ",
		"Server transport closed", "Client transport closed", "Server disconnected", "Shutting down server...")
}

func readDesktopLog(l *clientLog, text string) {
	var details strings.Builder // of an entry that goes on over several lines
	var opened *LogStart        // whose entry that is
	closeDetails := func() {
		if opened != nil && details.Len() > 0 {
			opened.desktopLaunch(details.String())
		}
		opened = nil
		details.Reset()
	}
	for raw := range rawLines(text) {
		line, known := desktopLine(raw)
		switch bare := strings.TrimSpace(raw); {
		case known || !line.at.IsZero() && isLevel(line.level) && (l.open[line.name] != nil || line.name == l.file.Server && line.name != ""):
			closeDetails()
			l.stamp(line.at)
			s := l.desktopEntry(line)
			if m := desktopCommand.Get().FindStringSubmatch(line.text); m != nil {
				s.Launch.Argv = []string{m[1]}
				details.WriteString(m[2] + "\n")
			}
			if opened = s; !strings.HasSuffix(raw, "{") && line.text != "[" {
				closeDetails()
			}
		case bare == "} %o":
			l.before = nil // an excerpt that starts within the list of folders
			closeDetails()
		case opened != nil && raw == "}", opened != nil && raw == "]", opened != nil && strings.HasPrefix(raw, "] {") && !strings.HasSuffix(raw, "{"):
			closeDetails()
		case len(bare) > 20 && strings.Contains(desktopAdvice, strings.TrimSuffix(bare, " { metadata: undefined }")): // its own line, wrapped
		case opened == nil:
			l.plain(raw)
		case details.Len() > 0:
			details.WriteString(raw + "\n")
		}
	}
	closeDetails()
}

// desktopEntry returns nil for a line that belongs to no session.
func (l *clientLog) desktopEntry(line logLine) (s *LogStart) {
	text := line.text
	if at := strings.LastIndex(text, " { metadata: "); at >= 0 {
		text = text[:at]
	}
	switch {
	case line.name == "":
		return l.earlyDesktopEntry(text)
	case strings.HasPrefix(text, "Initializing server"):
		s = l.step(line.name, 1)
	case strings.HasPrefix(text, "Using MCP server command"):
		s = l.step(line.name, 2)
	case strings.HasPrefix(text, "Server started and connected"): // it says so of a server that is not there, too
		s = l.step(line.name, 3)
	case l.open[line.name] == nil && (line.level != "error" && !hasAnyPrefix(text, "Message from", "Server ")):
		return nil
	default:
		if s = l.of(line.name); s.connected && !s.twice && isDesktopHello(text) { // it has connected again
			s = l.begin(line.name)
		}
		s.desktopEvent(line.level, text)
	}
	if line.nameLast && l.file.Server == "" {
		s.lack(trace.NoStderr)
	}
	return s
}

func isDesktopHello(text string) bool {
	start, fromClient := strings.CutPrefix(text[:min(len(text), 80)], "Message from client: ")
	return fromClient && (strings.Contains(start, `method":"initialize"`) || strings.Contains(start, `method="initialize"`))
}

func (s *LogStart) desktopEvent(level, text string) {
	if rest, isMessage := strings.CutPrefix(text, "Message from "); isMessage {
		side, body, _ := strings.Cut(rest, ": ")
		if from := sender(side); from != "" && hasAnyPrefix(body, "{", "[") {
			s.message(from, body)
		} else if from != "" {
			s.desktopSummary(from, body)
		}
		return
	}
	switch {
	case hasAnyPrefix(text, "Shutting down server", "Server transport closed ("):
		s.stopping = true
	case strings.HasPrefix(text, "Client transport closed"):
		if s.stopping = s.stopping || !s.serverClosed; !s.connected && !s.twice && s.step > 0 {
			s.died() // an excerpt may stop before the line that says so
		}
	case hasAnyPrefix(text, "Server transport closed unexpectedly", "Server disconnected"):
		s.died()
	case strings.HasPrefix(text, "Server transport closed"):
		s.serverClosed = true
	case level == "error" && text == "[": // the list of ways in which a message fits no schema
		s.stray("A message that the client refused, since it is not valid JSON-RPC")
	case level == "error":
		words, _, _ := strings.Cut(strings.TrimSuffix(text, " {"), ` {"`)
		s.complaint(words)
	}
}

// desktopSummary takes what newer builds log in a message's place, such as: method="tools/call" id=3 params.
func (s *LogStart) desktopSummary(from trace.Side, text string) {
	m := desktopSummary.Get().FindStringSubmatch(text)
	method, id, outline := parse(m[1]).Raw, m[2], ""
	if id != "" {
		id = cmp.Or(parse(id).Raw, jsonrpc.Quote(id))
	}
	switch {
	case method != "":
		outline = jsonrpc.Envelope("id", id, "method", method)
	case id != "" && m[3] != "":
		outline = jsonrpc.NewResult(id, "{}")
	case id != "" && m[4] != "":
		code := cmp.Or(parse(m[5]).Raw, "0")
		outline = jsonrpc.Envelope("id", id, "error", jsonrpc.Object("code", code, "message", jsonrpc.Quote("Error "+code+". Its text was not captured")))
	default:
		s.damaged()
		return
	}
	s.lack(trace.NoPayloads, trace.NoEnvelopes)
	s.outlined(s.log.now, from, outline)
	s.follow(from)
}

// desktopLaunch reads the arguments and the folders of PATH, as Node prints them.
func (s *LogStart) desktopLaunch(details string) {
	unescape := strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`).Replace
	for _, list := range desktopList.Get().FindAllStringSubmatch(details, 2) {
		var words []string
		for _, m := range quotedWord.Get().FindAllStringSubmatch(list[2], -1) {
			words = append(words, strings.ToValidUTF8(unescape(m[1]+m[2]), "\uFFFD"))
		}
		separator := ":"
		if strings.Contains(list[2], `:\`) {
			separator = ";"
		}
		if list[1] == "args" {
			s.Launch.Argv, s.HasArgs = append(s.Launch.Argv, words...), true
		} else {
			s.Launch.Path = strings.Join(words, separator)
			s.Launch.ClientPath = s.Launch.Path
		}
	}
}

func (l *clientLog) earlyDesktopEntry(text string) *LogStart {
	m := earlyDesktop.Get().FindStringSubmatch(text)
	if m == nil {
		return nil
	}
	if m[1] == "Attempting to connect to" {
		l.step(m[2], 1)
	}
	s := l.of(m[2] + m[4])
	switch s.lack(trace.NoStderr); m[1] + m[5] {
	case "Connected to":
		s.alive()
	case "Could not start":
		s.fail(m[3])
	case "Error in":
		s.complaint(m[3])
	case "disconnected":
		s.died()
	}
	return s
}
