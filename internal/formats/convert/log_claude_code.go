package convert

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/trace"
)

// Claude Code writes a line of JSON for each event, in a folder that is named after the server. Early
// versions wrote one JSON list, and `claude --debug` prints the same events as text. None has the messages.
var claudeCodeLog = logDialect{
	client: "claude-code", name: "Claude Code",
	fits: func(line string) bool {
		return strings.Contains(line, `] MCP server "`) && codeDebugLine.Get().MatchString(line) ||
			hasAnyPrefix(line, `{"debug":`, `{"error":`) && strings.Contains(line, `"sessionId":`) && strings.Contains(line, `"timestamp":`) ||
			hasAnyPrefix(line, `{"`, `"debug"`, `"error"`) && codeOpening.Get().MatchString(line[:min(len(line), 80)])
	},
	read: readCodeLog,
}

var (
	codeOpening   = lazy.Regexp(`^\{?"(?:debug|error)": ?"(?:Starting connection with|Server stderr: |Connection failed)`)
	codeDebugLine = lazy.Regexp(`^(?:(\S+Z) )?\[(?:DEBUG|ERROR)\] MCP server "([^"]+)":? (.*)`)
	codeFailure   = lazy.Regexp(`(?s)^Connection failed(?: after [^:(]*)?(?: ?\([A-Z_\d-]+\))?: (.*)`)
	codeReturn    = lazy.Regexp(`(?s)^Tool '(.+?)' (?:completed successfully|failed after [^:]*: (.*))`)
	codeRemote    = lazy.Regexp(`^(?:Initializing \w+ transport to|\w+ transport initialized(?::| to)) \w+://`)
)

func readCodeLog(l *clientLog, text string) {
	if list := strings.TrimSpace(text); strings.HasPrefix(list, "[") && parse(list).IsArray() {
		for entry := range gjson.Parse(strings.ToValidUTF8(list, "\uFFFD")).Values() {
			l.codeEntry(fieldsOf(entry))
		}
		return
	}
	inStderr := false
	for raw := range rawLines(text) {
		line := strings.TrimSpace(strings.TrimPrefix(raw, "\uFEFF"))
		if strings.HasPrefix(line, `"debug"`) || strings.HasPrefix(line, `"error"`) { // an excerpt of the early list
			line = "{" + strings.TrimSuffix(line, ",") + "}"
		}
		if hasAnyPrefix(line, `{"debug"`, `{"error"`) {
			// What was cut within its text still has that text's start.
			if entry := cmp.Or(parse(line).Raw, parse(strings.TrimRight(line, `\`)+`"}`).Raw); entry != "" {
				l.codeEntry(fieldsOf(gjson.Parse(entry)))
			} else {
				l.codeEntry(fieldsOf(gjson.Parse(strings.ToValidUTF8(line, "\uFFFD"))))
			}
		} else if m := codeDebugLine.Get().FindStringSubmatch(line); m != nil {
			l.stamp(instant(gjson.Result{Type: gjson.String, Str: m[1]}))
			l.codeEvent(m[2], m[3])
			inStderr = strings.HasPrefix(m[3], "Server stderr: ")
		} else if inStderr = inStderr && !strings.Contains(line, "[DEBUG] ") && !strings.Contains(line, "[ERROR] "); inStderr {
			l.plain(raw)
		}
	}
}

func (l *clientLog) codeEntry(f fields) {
	l.stamp(instant(f["timestamp"]))
	if l.codeEvent("", f.first("debug", "error").Str); l.latest != nil {
		l.latest.Launch.Dir = cmp.Or(f["cwd"].Str, l.latest.Launch.Dir)
	}
}

// codeEvent passes over a connection that closes after it was made: Claude Code logs that alike when it quits.
func (l *clientLog) codeEvent(name, text string) {
	if stderr, is := strings.CutPrefix(text, "Server stderr: "); is {
		l.of(name).stderr(stderr)
	} else if codeRemote.Get().MatchString(text) {
		l.step(name, 1).remote(text)
	} else if hasAnyPrefix(text, "Starting connection with", "Starting connection attempt") {
		l.step(name, 2)
	} else if hasAnyPrefix(text, "Successfully connected", "Connection established") {
		l.of(name).alive()
	} else if m := codeFailure.Get().FindStringSubmatch(text); m != nil {
		l.of(name).fail(m[1])
	} else if tool, is := strings.CutPrefix(text, "Calling MCP tool: "); is {
		l.of(name).called(tool)
	} else if m := codeReturn.Get().FindStringSubmatch(text); m != nil {
		l.of(name).returned(m[1], m[2])
	}
	if l.latest != nil {
		l.latest.lack(trace.NoStrays)
	}
}
