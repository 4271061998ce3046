package convert

import (
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/analysis/known"
	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/trace"
)

// errorText is a stack trace or an error message with no log around it. It opens as the stderr
// of a session, so that it is explained as any other failure is.
var errorText = format{name: "pasted text", read: readErrorText}

var troubleWords = lazy.Regexp(`(?i:error|exception|traceback|fatal|panic|failed|disconnected|connection closed)|\bE[A-Z]{4,}\b|(?m:^\s+at \S)`)

// isErrorText goes by the name too, so that a program's source or a broken trace is never taken for a crash.
func isErrorText(head, path string) bool {
	if !slices.Contains([]string{"", ".txt", ".log", ".err", ".out"}, strings.ToLower(filepath.Ext(path))) ||
		strings.ContainsRune(head, 0) || strings.Contains(head, `"seq":`) || strings.HasPrefix(head, "#!") {
		return false
	}
	return len(known.All(head)) > 0 || !strings.HasPrefix(strings.TrimSpace(head), "{") && troubleWords.Get().MatchString(head)
}

func readErrorText(text, _ string) ([]*draft, error) {
	l := &clientLog{logDialect: &logDialect{}, open: map[string]*LogStart{}}
	s := l.begin("pasted text")
	s.Source, s.Notes = "the pasted text", []string{"This text is not a log of a known client, so it is shown as a server's stderr. " +
		"It does not say how the server ended."}
	for line := range rawLines(text) {
		l.plain(line)
	}
	s.lack(trace.NoStrays, trace.NoTimes)
	s.ending = &trace.Ending{Unknown: true}
	s.finish()
	return []*draft{s.draft}, nil
}
