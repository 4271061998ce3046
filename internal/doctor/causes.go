package doctor

import (
	"slices"
	"strings"

	"sightglass/internal/analysis/known"
	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
)

// A cause is one reason why servers do not start. The manual's page is generated from them.
type cause struct {
	ID, Title string
	Symptoms  []string // what clients and servers print
	Cure      string
	// find returns nil unless the cause is there. Without x.outcome it may use
	// only the config and the file system.
	find func(x *attempt) *Problem
	// blocks is set if nothing else can be known until the cause is dealt with.
	blocks bool
}

// fileCauses are about a config as a whole, or a file that it names.
var fileCauses = []*cause{&configSyntax, &configBOM, &configComments, &misplacedEntry, &repeatedKey, &entryType, &wrongFile, &mockMissing, &clientRule}

// causes are in the order that a launch meets them, and their repairs are tried in it.
var causes = []*cause{
	&invalidEntry, &proxyMissing,
	&commandLine, &readmePlaceholder, &tilde, &unexpandedVariable, &stalePath, &notExecutable, &relativePath,
	&notOnPath, &notInstalled, &interpreter,
	&windowsScript, &windowsSpaces, &windowsAppData, &containerStdin, &containerVariables, &missingFile,
	&callTimeout, &silentRegistry, &wrongFraming, &bufferedOutput, &servesHTTP, &neverServes, &linkedScript, &bridgeTransport,
	&oldRuntime, &pythonEnvironment, &missingVariable, &workingFolder, &unsaidVariable,
	&stdoutBanner, &slowStart, &brokenRelease,
}

var unknown = cause{
	ID: "unknown", Title: "Sightglass does not recognise the cause",
	Symptoms: []string{"Server disconnected", "MCP error -32000: Connection closed", "Failed to connect"},
	Cure:     "Shows how the server ended, what it wrote and which repairs were tried. Most of the causes above also give these symptoms.",
}

// diagnose returns no problems only if there is nothing wrong, as far as x shows.
func (x *attempt) diagnose() []Problem {
	var problems []Problem
	for _, c := range causes {
		if len(x.argv) == 0 && c != &invalidEntry {
			break
		}
		p := c.find(x)
		if p == nil || p.hunch && len(p.repairs) == 0 && p.proof == nil {
			continue
		}
		// Any cause that explains why there is no program is the whole story.
		if problems = append(problems, x.finish(c.ID, p)); !p.hunch && (c.blocks || x.missing != nil) {
			return x.conclude(problems, nil)
		}
	}
	if len(x.argv) > 0 {
		problems = append(problems, x.fromCatalogue(x.explainedBy(problems))...)
	}
	return x.conclude(problems, nil)
}

// explainedBy reports whether the problems account for the launch's output. Those that show in the
// entry alone need not, so they yield to a text that is specific to another cause.
func (x *attempt) explainedBy(problems []Problem) bool {
	all := x.matches()
	return slices.ContainsFunc(problems, func(p Problem) bool {
		inEntry := p.Cause == readmePlaceholder.ID || p.Cause == containerVariables.ID
		return p.explains() && (!inEntry || len(all) == 0 || all[0].General || all[0].ID == "key-refused" || all[0].ID == "backend-sign-in")
	})
}

// explains reports whether a problem can be why a launch failed.
func (p Problem) explains() bool {
	return !p.hunch && p.Cause != stdoutBanner.ID && p.Cause != unknown.ID
}

// finish fills in what a problem's cause and repairs imply, and takes out secrets.
func (x *attempt) finish(cause string, p *Problem) Problem {
	p.Cause = cause
	if x.failed() && x.outcome.recorded && !p.hunch {
		p.Message = x.outcome.ending + " " + p.Message
	}
	if !x.subject.keepsSecrets() && slices.ContainsFunc(p.repairs, repair.asksForSecret) {
		if p.repairs = slices.DeleteFunc(p.repairs, repair.asksForSecret); len(p.repairs) == 0 {
			p.Fix += " " + sharedAdvice
		}
	}
	for _, r := range p.repairs {
		p.Repairable = p.Repairable || r.fields == nil
		for _, f := range r.fields {
			p.Questions = append(p.Questions, f.Question)
		}
	}
	x.hedge(p)
	if p.Fix == "" && len(p.repairs) > 0 {
		p.Fix = p.repairs[0].step
	}
	p.Message, p.Fix = x.redactor.String(p.Message), x.redactor.String(p.Fix)
	return *p
}

// conclude puts evidence before hunches, and adds an unknown cause for a failure that nothing explains.
// The steps are those that were tried in vain.
func (x *attempt) conclude(problems []Problem, steps []string) []Problem {
	if x.failed() && x.outcome.recorded { // no experiment can repeat a call
		problems = x.reportable(problems)
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return btoi(a.hunch) - btoi(b.hunch) })
	if x.failed() && !slices.ContainsFunc(problems, Problem.explains) {
		problems = append(problems, x.unknown(steps))
	}
	return problems
}

const unrecognised = "Sightglass does not recognise the cause."

func (x *attempt) unknown(steps []string) Problem {
	o := x.outcome
	seen, verdict := o.ending, unrecognised
	if line := known.Telling(x.last(o.stderr)); line != "" {
		seen += " On stderr it wrote: " + phrase.Sentence(jsonrpc.Clip(line, 300))
	} else if o.refusal == "" {
		seen += " It wrote nothing on stderr."
	}
	if line := known.Telling(x.last(o.stray)); line != "" {
		verdict = "On stdout it wrote: " + phrase.Sentence(jsonrpc.Clip(line, 300)) + " " + verdict
	}
	if len(steps) > 0 {
		verdict += " These changes were tried, and none helped: " + strings.Join(steps, " ")
	}
	p := Problem{Cause: unknown.ID, Message: seen + " " + verdict, brief: verdict, Fix: "Run the command in a terminal to see more: " + x.server.Target()}
	if o.recorded {
		p.Fix = "Open that session in the window, or run `sightglass calls`, to see the call. " +
			"The doctor reports this until the server has run again, or its entry or script has changed."
	}
	return p
}

func (x *attempt) reportable(problems []Problem) []Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p Problem) bool { return p.hunch })
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}
