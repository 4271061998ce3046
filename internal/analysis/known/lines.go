package known

import (
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
)

// This file tells the error that ended a server from the rest of its output. A line that it misjudges
// costs an explanation: the entry is then only a reason for an experiment.

var (
	// A log line may begin with a time and a logger's name.
	warning = lazy.Regexp(`(?i)^.{0,60}?\b(warn(ing)?|notice|debug)\b|level"?[=:]"?(warn|debug)|` +
		`\b(continuing|falling back|defaulting to|using (the )?defaults?|skipping|will be (disabled|unavailable|skipped)|\(optional\))`)
	errorWord = lazy.Regexp(`(?i)error|exception\b|\b(fatal|panic|critical|failed|unable to|cannot|could not|err!)`)
	// errorLabel is how a runtime or a logger begins the report of an error.
	errorLabel = lazy.Regexp(`^(?:Uncaught |Unhandled exception\. |Exception in thread "[^"]*" |Caused by: )?[\w.$]*(Error|Exception|Exit)\b( \[\w+\])?(:|$)|` +
		`(?i:^.{0,60}?\b(error|fatal|panic|critical|err!)\b)`)
	// sequel is an error that only says what came of an earlier one.
	sequel = lazy.Regexp(`(?i)\b(start|init|launch|exit|abort|shut|terminat|closed|config|set ?up|running|main\b|above|command failed|log of)[^:]*$|` +
		`caused? by|\[cause\]|ExceptionGroup|SystemExit|:\s*$`)
	chained = lazy.Regexp(`^(During handling of the above exception|The above exception was the direct cause)`)
	ready   = lazy.Regexp(`(?i)^[^"']*\b(running on stdio|server (is )?(started|ready|connected)|(started|connected) successfully)\b`)
	frame   = lazy.Regexp(`^\s+(at \S|File ".*", line \d|\.\.\. \d+ )`)
	caret   = lazy.Regexp(`^\s*[~^]+\s*$`)
	// filler is what runtimes print round an error.
	filler = lazy.Regexp(`^(Node\.js v\d|Traceback \(most|exit status \d|goroutine \d|For (more|further) information)|log of this run|^[\s\W]*$|` +
		`^npm (error|ERR!)( (code|errno|syscall|path)\b|\s*$)`)
)

func isWarning(line string) bool {
	at := warning.Get().FindStringSubmatchIndex(line)
	// An error may quote a level, as in "Input should be 'DEBUG' or 'WARNING'".
	return at != nil && (at[2] < 0 || !errorWord.Get().MatchString(line[:at[2]]) && !strings.ContainsAny(line[:at[2]], `'"`))
}

var demand = lazy.Regexp(`(?i)\b(required|must|missing|please|unbound)`)

// insists reports whether a line is more than a remark. "X is not set" is only one if the server goes on to say something else.
func insists(line, after string) bool {
	isLast := Telling(strings.Split(after, "\n")) == ""
	return errorWord.Get().MatchString(line) || demand.Get().MatchString(line) || isLast && !strings.ContainsAny(line, ",;")
}

var aboutArguments = lazy.Regexp(`(?i)\b(arg(ument)?s?|command|option|flag|specify|usage)\b`)

// hasOwnError reports whether a text has an error that is not about the command line.
func hasOwnError(text string) bool {
	return slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
		return line != "" && line[0] != ' ' && errorLabel.Get().MatchString(line) && !aboutArguments.Get().MatchString(line)
	})
}

// gutter is what Python draws before the errors in a group.
var gutter = lazy.Regexp(`(?m)^ +\| `)

// isSource reports whether a line is the server's code, which Node and Python quote in a stack trace.
func isSource(before, line, after string) bool {
	previous := before[strings.LastIndexByte(strings.TrimSuffix(before, "\n"), '\n')+1:]
	next, _, _ := strings.Cut(after, "\n")
	return caret.Get().MatchString(next) || strings.HasPrefix(line, "    ") && strings.HasPrefix(strings.TrimSpace(previous), `File "`)
}

// outlived reports whether the server went on after a line: it got ready, or failed with an error of its own.
func outlived(line, after string) bool {
	lines := strings.Split(after, "\n")
	for i, later := range lines {
		switch {
		case chained.Get().MatchString(later):
			return false
		case later == "" || later[0] == ' ' || later[0] == '\t' || i+1 < len(lines) && caret.Get().MatchString(lines[i+1]):
		case ready.Get().MatchString(later):
			return true
		case isTool(later) && isTool(line), isWarning(later), !errorLabel.Get().MatchString(later):
		case !sequel.Get().MatchString(later) && !repeats(later, line):
			return true
		}
	}
	return false
}

// isTool reports whether a line is from a launcher, which reports one error over many lines.
func isTool(line string) bool {
	return slices.ContainsFunc([]string{"npm ", "gyp ", "docker", "Error response from daemon"}, func(name string) bool { return strings.HasPrefix(line, name) })
}

// repeats reports whether a later line has the end of an earlier one, as when an error is logged and then thrown.
func repeats(later, earlier string) bool {
	earlier = strings.TrimSpace(earlier)
	return strings.Contains(later, earlier[max(len(earlier)-20, 0):])
}

// Telling returns the line of a failed server's output that says most about why, or "" if there is none.
// In a stack trace that is the error, which is seldom the last line.
func Telling(output []string) string {
	best, bestScore := "", 0
	for i, line := range output {
		if line = gutter.Get().ReplaceAllString(line, ""); filler.Get().MatchString(line) || frame.Get().MatchString(line) || i+1 < len(output) && caret.Get().MatchString(output[i+1]) {
			continue
		}
		score, indented := 2, line[0] == ' ' || line[0] == '\t'
		switch {
		case indented && !strings.HasPrefix(line, "  × "), isWarning(line):
			score = 1
		case errorLabel.Get().MatchString(line) && !strings.HasSuffix(strings.TrimSpace(line), ":"):
			score = 5
		case errorWord.Get().MatchString(line):
			score = 3
		}
		// A later error wins, unless it only says what came of the earlier one.
		follows := score == 5 && bestScore == 5 && (isTool(line) && isTool(best) || onlyOutcome.Get().MatchString(line))
		if score >= bestScore && !follows {
			best, bestScore = line, score
		}
	}
	return strings.TrimSpace(best)
}

var onlyOutcome = lazy.Regexp(`(?i)\b(exit(ed|ing)|aborting|shutting down|failed to start|startup failed|command failed|connection closed)\b[^:]*$`)
