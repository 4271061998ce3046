package convert

import (
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/trace"
)

// Cursor keeps a log for each server, with its stderr at the level of errors, and no messages. Earlier
// versions kept one for all, and began each line with the last four characters of the server's name.
var cursorLog = logDialect{
	client: "cursor", name: "Cursor",
	fits: func(text string) bool { _, known := cursorLine(text); return known },
	read: readCursorLog,
}

var (
	cursorText = lazy.Regexp(`^(?:(.{1,4}): )?(?:\[V2(?: FSM)?\] )?(Handling \w+ action|Starting new stdio process|Client (?:error|closed) for |` +
		`Error in MCP: |No server info found|Failed to (?:reload|create) client|Pending server creation failed|Successfully connected to \w+ server|` +
		`Connected to \w+ server, fetching|Creating \w+ transport|Error connecting to \w+ server|connection:connect_|connecting \w+ for ")`)
	cursorConnecting = lazy.Regexp(`^(\w+) for "(.+?)" \(`)
	cursorTag        = lazy.Regexp(`^(.{1,4}): |^(?:user|project-\d+)-[^:]*?([^:]{1,4}): `)
	cursorFailure    = lazy.Regexp(`^(?:Connection failed|Failed to (?:reload|create) client|Pending server creation failed|` +
		`Error connecting to SSE server[^:]*): ?(.*)`)
	cursorReturn   = lazy.Regexp(`^(?:Successfully called tool '(.+?)'|Error calling tool '(.+?)':? ?(.*))`)
	cursorStored   = lazy.Regexp(`^Storing \w+ client:? (?:user|project-\d+)-(.+)`)
	cursorOwnWords = lazy.Regexp(`^(?:\[V2|Error in MCP|No server info found|Server not yet created|Error (?:listing|connecting to)|Client (?:error|closed) for)`)
)

func cursorLine(text string) (line logLine, known bool) {
	line, ok := splitLine(text, false)
	if !ok {
		return logLine{}, false
	}
	return line, cursorText.Get().MatchString(line.text[:min(len(line.text), 100)])
}

func readCursorLog(l *clientLog, text string) {
	inStderr := true
	for raw := range rawLines(text) {
		line, known := cursorLine(raw)
		if !known && line.at.IsZero() {
			if inStderr {
				l.plain(strings.TrimSuffix(raw, " undefined"))
			}
			continue
		}
		l.stamp(line.at)
		tag := ""
		if m := cursorTag.Get().FindStringSubmatch(line.text); m != nil && (known || l.open[m[1]+m[2]] != nil) {
			tag, line.text = m[1]+m[2], line.text[len(m[0]):]
			if whole, is := strings.CutPrefix(m[0], "user-"); is {
				l.of(tag).Name = strings.TrimSuffix(whole, ": ")
			}
		}
		inStderr = l.cursorEvent(tag, line)
	}
}

// cursorEvent reports whether the line is the server's stderr, which may go on below.
func (l *clientLog) cursorEvent(tag string, line logLine) (isStderr bool) {
	text, rest := strings.TrimPrefix(line.text, "[V2] "), ""
	starts := func(prefix string) (does bool) {
		rest, does = strings.CutPrefix(text, prefix)
		return does
	}
	switch {
	case starts("Handling CreateClient action"):
		l.step(tag, 1)
	case starts("Reusing existing "):
		if s := l.open[tag]; s != nil && s.step == 1 && len(s.records) == 0 && s.ending == nil { // what it announced was no start
			l.withdraw(tag)
		}
	case starts("connecting ") && cursorConnecting.Get().MatchString(rest):
		m, s := cursorConnecting.Get().FindStringSubmatch(rest), l.step(tag, 2)
		if s.Name = m[2]; m[1] != trace.Stdio {
			s.remote("")
		}
	case starts("[V2 FSM] connection:connect_start"):
		l.step(tag, 3)
	case starts("Starting new stdio process with command: "):
		l.step(tag, 4).command(rest)
	case starts("Creating ") && strings.HasSuffix(rest, " transport") && !strings.HasPrefix(rest, "stdio"):
		l.of(tag).remote("")
	case hasAnyPrefix(text, "Handling DeleteClient", "Handling ReloadClient", "Cleaning up", "stopped connection: "):
		if s := l.open[tag]; s != nil {
			s.stopping = true
		}
	case hasAnyPrefix(text, "Successfully connected to ", "Connected to ", "[V2 FSM] connection:connect_success"):
		l.of(tag).alive()
	case starts("Client error for command"):
		l.of(tag).complaint(strings.TrimSuffix(rest, " {"))
	case starts("Client closed for command"):
		if s := l.of(tag); s.Transport == trace.Stdio || !s.connected {
			s.died()
		}
	case starts("Handling CallTool action for tool '"):
		l.of(tag).called(strings.TrimSuffix(rest, "'"))
	default:
		return l.cursorDetail(tag, line.level, text)
	}
	return false
}

func (l *clientLog) cursorDetail(tag, level, text string) (isStderr bool) {
	if m := cursorFailure.Get().FindStringSubmatch(text); m != nil {
		if strings.HasPrefix(text, "Error connecting") {
			l.of(tag).remote(text)
		}
		if l.of(tag).fail(m[1]); strings.Trim(m[1], "[{ ") == "" && l.latest.ending != nil { // the reason is a dump over many lines
			l.latest.ending = &trace.Ending{Error: "the connection failed"}
		}
	} else if m := cursorReturn.Get().FindStringSubmatch(text); m != nil {
		l.of(tag).returned(m[1]+m[2], m[3])
	} else if m := cursorStored.Get().FindStringSubmatch(text); m != nil && l.file.Server == "" {
		l.of(tag).Name = m[1]
	} else if isStderr = level == "error" && !cursorOwnWords.Get().MatchString(text); isStderr {
		l.of(tag).stderr(strings.TrimSuffix(text, " undefined"))
	}
	return isStderr
}
