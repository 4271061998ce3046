package convert

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
)

// A logDialect is how one client writes its log of MCP servers.
type logDialect struct {
	client, name string // the client's id and name
	// fits reports whether a line can only be from this client.
	fits func(line string) bool
	read func(l *clientLog, text string)
}

var logDialects = []*logDialect{&claudeCodeLog, &claudeDesktopLog, &vscodeLog, &cursorLog}

// LogClients lists the clients whose logs are read.
func LogClients() string {
	var names []string
	for _, d := range logDialects {
		names = append(names, d.name)
	}
	slices.Sort(names)
	return phrase.List(names)
}

// clientLogs is the format of any client's log, or of an excerpt from one or several.
var clientLogs = format{
	name: "a client's log",
	is: func(head string) bool {
		return slices.ContainsFunc(logDialects, func(d *logDialect) bool { return d.isIn(head) })
	},
	read: readLogs,
}

func (d *logDialect) isIn(text string) bool {
	for line := range textLines(text) {
		if _, rest := cutMargin(line); d.fits(unfenced(rest)) {
			return true
		}
	}
	return false
}

// readLogs puts first what a reader has come for: the failures that no later start outdates, newest first, and then the other starts.
func readLogs(text, path string) (drafts []*draft, err error) {
	var starts []*LogStart
	for dialect, part := range byDialect(withoutMargins(text)) {
		starts = append(starts, dialect.starts(part, path)...)
	}
	rank := func(s *LogStart) int {
		if s.last && s.Failed() {
			return 0
		}
		return 1
	}
	slices.Reverse(starts)
	slices.SortStableFunc(starts, func(a, b *LogStart) int {
		return cmp.Or(rank(a)-rank(b), b.Time.Compare(a.Time), strings.Compare(a.Client, b.Client))
	})
	for _, s := range starts {
		drafts = append(drafts, s.draft)
	}
	if drafts == nil {
		return nil, errors.New("it does not mention any server")
	}
	return drafts, nil
}

// byDialect parts a text into what each client wrote. A line that could be anyone's stays with the one before it.
func byDialect(text string) map[*logDialect]string {
	parts := map[*logDialect]string{}
	var current *logDialect
	from, at := 0, 0
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); current == nil || !current.fits(trimmed) {
			if i := slices.IndexFunc(logDialects, func(d *logDialect) bool { return d != current && d.fits(trimmed) }); i >= 0 {
				if current != nil {
					parts[current], from = parts[current]+text[from:at], at
				}
				current = logDialects[i]
			}
		}
		at += len(line)
	}
	if current != nil {
		parts[current] += text[from:]
	}
	return parts
}

// LastStarts returns the last start of each server in a part of a client's log. The client is given by its id.
func LastStarts(client, text, path string) []*LogStart {
	for _, d := range logDialects {
		if d.client == client {
			return slices.DeleteFunc(d.starts(text, path), func(s *LogStart) bool { return !s.last })
		}
	}
	return nil
}

// A clientLog collects the starts in a log, in which the lines of several servers may alternate.
type clientLog struct {
	*logDialect
	file   LogFile
	all    []*LogStart
	open   map[string]*LogStart // the last start of each server, by the name that the lines give
	latest *LogStart            // of the line before
	now    time.Time            // of the last line that had a time
	before []string             // lines that came before any of the client's
}

func (d *logDialect) starts(text, path string) []*LogStart {
	l := &clientLog{logDialect: d, file: DescribeLog(path), open: map[string]*LogStart{}}
	d.read(l, text)
	for _, s := range l.open {
		s.last = true
	}
	// Clients often announce one start twice.
	all := slices.DeleteFunc(l.all, func(s *LogStart) bool { return !s.last && len(s.records) == 0 && s.ending == nil })
	for _, s := range all {
		s.finish()
	}
	return all
}

func (l *clientLog) stamp(at time.Time) {
	if !at.IsZero() {
		l.now = at
	}
}

// begin opens a session. The name is empty if the line gives none.
func (l *clientLog) begin(name string) *LogStart {
	s := &LogStart{draft: newDraft(), Client: l.client, log: l, before: l.open[name]}
	s.Name, s.Time, s.Source, s.ImportedClient, s.Logged = cmp.Or(strings.TrimSpace(name), l.file.Server), l.now, l.name+"'s log", l.client, true
	l.all, l.open[name], l.latest, l.before = append(l.all, s), s, s, nil
	return s
}

// withdraw takes back a server's last start, so that the one before it goes on.
func (l *clientLog) withdraw(name string) {
	if s := l.open[name]; s.before != nil {
		s.step, l.open[name], l.latest = 0, s.before, s.before
	}
}

// step returns the start that a line from the opening of a session belongs to. A new one
// begins unless the last is still opening and has not got as far. Steps count from 1.
func (l *clientLog) step(name string, step int) *LogStart {
	const together = 250 * time.Millisecond
	s := l.open[name]
	switch {
	case s == nil || s.step == 0 || s.connected || s.stopping || s.ending != nil:
		s = l.begin(name)
	case s.step < step:
	case l.now.Sub(s.Time) < together: // two processes that were started at once, whose lines cannot be told apart
		s.twice = true
		s.lack(trace.NoIDs, trace.NoHandshake)
	default:
		s = l.begin(name)
	}
	s.step, l.latest = step, s
	return s
}

// of returns the session that a server is in. One whose start was cut off begins here, with the lines above it as its stderr.
func (l *clientLog) of(name string) *LogStart {
	if l.open[name] == nil {
		before := l.before
		s := l.begin(name)
		s.lack(trace.NoHandshake, trace.NoIDs)
		for _, line := range before {
			s.stderr(line)
		}
	}
	l.latest = l.open[name]
	return l.latest
}

// plain takes a line that is not the client's own, and so is the server's.
func (l *clientLog) plain(line string) {
	switch {
	case strings.HasPrefix(strings.TrimSpace(line), "```"): // from a bug report
	case l.latest == nil:
		l.before = append(l.before, line)
	default:
		l.latest.stderr(line)
	}
}
