package doctor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/lazy"
)

// A cause is one reason why servers do not start. The manual's page is generated from them.
type cause struct {
	ID, Title string
	Symptoms  []string // what clients and servers print
	Cure      string
	// find returns nil unless the cause is there. Without x.outcome it may use
	// only the config and the file system.
	find func(x *exam) *Problem
	// blocks is set if nothing else can be known until the cause is dealt with.
	blocks bool
}

// fileCauses are about a config as a whole, or a file that it names.
var fileCauses = []*cause{&configSyntax, &configBOM, &configComments, &misplacedEntry, &repeatedKey, &wrongFile, &mockMissing}

// causes are in the order that a launch meets them, and their repairs are tried in it.
var causes = []*cause{
	&entryType, &invalidEntry, &proxyMissing,
	&commandLine, &tilde, &unexpandedVariable, &stalePath, &notExecutable, &relativePath,
	&notOnPath, &notInstalled, &interpreter,
	&windowsScript, &windowsSpaces, &windowsAppData, &containerStdin, &containerEngine,
	&packageCache, &noSuchPackage, &oldRuntime, &pythonEnvironment, &missingVariable, &workingFolder, &missingFile,
	&stdoutBanner, &slowStart,
}

var unknown = cause{
	ID: "unknown", Title: "No known cause fits",
	Symptoms: []string{"Server disconnected", "MCP error -32000: Connection closed", "Failed to connect"},
	Cure:     "Says so, and shows the exit status and the last of stderr. These symptoms go with most causes above.",
}

// diagnose returns no problems only if there is nothing wrong, as far as x shows.
func (x *exam) diagnose() []Problem {
	var problems []Problem
	for _, c := range causes {
		if len(x.argv) == 0 && c != &entryType && c != &invalidEntry {
			break
		}
		p := c.find(x)
		if p == nil {
			continue
		}
		p.Cause, p.Repairable = c.ID, len(p.repairs) > 0
		if p.Fix == "" {
			p.Fix = p.repairs[0].step
		}
		p.Message, p.Fix = x.redactor.String(p.Message), x.redactor.String(p.Fix)
		// Any cause that explains why there is no program is the whole story.
		if problems = append(problems, *p); !p.hunch && (c.blocks || x.missing != nil) {
			break
		}
	}
	return x.conclude(problems)
}

// conclude puts evidence before hunches, and owns up to a failure that nothing explains.
func (x *exam) conclude(problems []Problem) []Problem {
	slices.SortStableFunc(problems, func(a, b Problem) int { return btoi(a.hunch) - btoi(b.hunch) })
	if x.failed() && !slices.ContainsFunc(problems, func(p Problem) bool { return !p.hunch && p.Cause != stdoutBanner.ID }) {
		problems = append(problems, x.unknown(problems))
	}
	return problems
}

func (x *exam) unknown(others []Problem) Problem {
	p := Problem{Cause: unknown.ID, Message: "No known cause fits. " + x.outcome.ending, Fix: "Run the command in a terminal to see more: " + x.server.Target()}
	if last := x.lastStderr(); len(last) > 0 {
		// Runtimes follow an error with its details and their own version.
		from := max(len(last)-3, 0)
		if at := slices.IndexFunc(last, errorLine().MatchString); at >= 0 && !slices.ContainsFunc(last[from:], errorLine().MatchString) {
			last, from = last[at:at+1], 0
		}
		p.Message += " Its stderr has: " + strings.Join(last[from:], " | ")
	} else {
		p.Message += " It wrote nothing on stderr."
	}
	for _, other := range others {
		if other.hunch && other.Repairable && !p.Repairable {
			p.Repairable, p.Fix = true, "This may or may not be the cause: "+other.Message+" "+other.Fix
		}
	}
	return p
}

var errorLine = lazy.Regexp(`^[\w.]*(Error|Exception)\b|^(?i:error|fatal|panic)\b`)

func (x *exam) reportable(problems []Problem) []Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p Problem) bool { return p.hunch })
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

func problem(format string, args ...any) *Problem {
	return &Problem{Message: fmt.Sprintf(format, args...)}
}

// advise sets what the user should do, where that is not just the first repair.
func (p *Problem) advise(format string, args ...any) *Problem {
	p.Fix = fmt.Sprintf(format, args...)
	return p
}

func (p *Problem) try(repairs ...repair) *Problem {
	p.repairs = append(p.repairs, repairs...)
	return p
}

// unless makes the problem a hunch if there is no evidence for it.
func (p *Problem) unless(evidence bool) *Problem {
	p.hunch = !evidence
	return p
}

// shownBy notes the evidence for a problem, and what to report if it outlasts every repair.
func (p *Problem) shownBy(evidence string, otherwise *Problem) *Problem {
	p.evidence, p.otherwise = evidence, otherwise
	return p
}

// said returns the first group that the pattern catches in a failed launch's
// output, or all of its match if it has no group, or "".
func (x *exam) said(p func() *regexp.Regexp) string {
	match := p().FindStringSubmatch(x.stderr())
	for i, text := range match {
		if text != "" && (i > 0 || len(match) == 1) {
			return text
		}
	}
	return ""
}

// rewrite returns a repair that changes the server's own words. It splits a
// command that the client would have split, and keeps placeholders in the words.
func (x *exam) rewrite(step string, change func(argv []string) []string) repair {
	return repair{step: step, edit: func(e *configfinder.Entry) {
		if words, err := x.system.Words(e.Argv[0]); e.Split && err == nil {
			e.Argv, e.Split = append(words, e.Argv[1:]...), false
		}
		e.Argv = change(e.Argv)
	}}
}

func (x *exam) setWord(step string, index int, word string) repair {
	return x.rewrite(step, func(argv []string) []string {
		argv[index] = word
		return argv
	})
}

// viaProxy returns a repair that only the proxy can make.
func (x *exam) viaProxy(step string, change func(*configfinder.Entry)) repair {
	return repair{step: step, edit: func(e *configfinder.Entry) {
		if e.Proxy == "" {
			e.Proxy = x.Finder.Home.Proxy()
		}
		change(e)
	}}
}

// and adds a second edit to a repair.
func (r repair) and(more func(*configfinder.Entry)) repair {
	first := r.edit
	r.edit = func(e *configfinder.Entry) {
		first(e)
		more(e)
	}
	return r
}

func (r repair) asking(question string) repair {
	r.question = question
	return r
}

func (x *exam) setVariable(name, value string) func(*configfinder.Entry) {
	return func(e *configfinder.Entry) { e.Env = x.variables(e).With(name, value).Env }
}

// argument names a word of the command line for a person.
func argument(index int) string {
	if index == 0 {
		return "The command"
	}
	return fmt.Sprintf("Argument %d", index)
}
