package doctor

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/analysis/known"
	"sightglass/internal/base/blank"
	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
	"sightglass/internal/process/launch"
	"sightglass/internal/redact"
)

var missingVariable = cause{
	ID: "missing-variable", Title: "The server needs a variable that the client does not pass",
	Symptoms: []string{"environment variable is required", "is not set", "KeyError: 'API_KEY'", "unbound variable"},
	Cure: "If your shell's profile sets the variable to a path, writes that path into the entry. Any other value is read from your shell at each start, " +
		"by the client if it can and otherwise by the proxy. If your shell does not set it, asks you for the value.",
	find: func(x *attempt) *Problem {
		for _, variable := range x.entry.Env {
			if name, value, _ := strings.Cut(variable, "="); x.failed() && x.habits.Ignores.Has(name, value) && x.system.Get(name) == "" {
				return problem("The entry sets %s, and %s leaves that variable out.", name, x.client).
					advise("Install the server so that it needs no %s, or set the variable in a script that starts it.", name)
			}
		}
		if m, shown := x.shown("missing-variable"); shown {
			return x.namedVariables(m)
		}
		return unnamedVariables(x)
	},
}

// wanted returns the variables that the server says it lacks.
func (x *attempt) wanted(m known.Match) []string {
	names := []string{cmp.Or(m.Group("variable"), x.withPrefix(m.Group("setting")))}
	for _, name := range variableName.Get().FindAllString(m.Line, -1) {
		if strings.Contains(name, "_") && !strings.HasPrefix(name, "ERR_") {
			names = launch.Union(names, []string{name})
		}
	}
	return names
}

func (x *attempt) namedVariables(m known.Match) *Problem {
	names := slices.DeleteFunc(x.wanted(m), func(name string) bool { return x.system.Get(name) != "" })
	if len(names) == 0 {
		return nil
	}
	p := problem("The server needs %s, which the entry does not give it.", phrase.List(names))
	if !slices.ContainsFunc(names, func(name string) bool { return x.terminal().Get(name) == "" }) {
		p = problem("The server needs %s. Your terminal has it, but %s does not pass it on.", phrase.List(names), x.client).given(launch.FactEnvironment)
	}
	var slots []slot
	for _, name := range names {
		x.supply(p, name).try(x.misspelt(name)...)
		slots = append(slots, x.variableSlot(name))
	}
	if len(names) == 1 {
		p.shownBy(m.Found, nil)
	}
	if p.Fix = ""; len(p.repairs) == 0 {
		p.advise("Give %s a value in the entry, or export it in your shell's profile and check again.", phrase.List(names))
	}
	return p.try(askFor(slots...))
}

// withPrefix returns the variable from which pydantic reads a setting.
func (x *attempt) withPrefix(setting string) string {
	if match := envPrefix.Get().FindStringSubmatch(head(x.script())); match != nil {
		setting = match[1] + setting
	}
	return strings.ToUpper(setting)
}

var envPrefix = lazy.Regexp(`env_prefix\s*=\s*["'](\w+)`)

// misspelt gives a variable the value of one in the entry whose name has only some of its words, or another case.
func (x *attempt) misspelt(name string) []repair {
	words := strings.Split(name, "_")
	for _, variable := range x.entry.Env {
		other, value, _ := strings.Cut(variable, "=")
		own := strings.FieldsFunc(strings.ToUpper(other), func(c rune) bool { return c == '_' || c == '-' })
		isPart := len(own) > 1 && own[len(own)-1] == words[len(words)-1] && !slices.ContainsFunc(own, func(word string) bool { return !slices.Contains(words, word) })
		if other != name && value != "" && !blank.Is(value) && (isPart || strings.Join(own, "") == strings.Join(words, "")) {
			step := "Set " + name + " to the value that the entry has for " + other + "."
			return []repair{{step: step, question: "Is the entry's " + other + " meant to be " + name + "?", edit: x.giveVariable(name, value)}}
		}
	}
	return nil
}

// supply gives the server a variable of the terminal's.
func (x *attempt) supply(p *Problem, name string) *Problem {
	if value := x.terminal().Get(name); x.isPaths(value) {
		return p.try(repair{step: "Set " + name + " to " + value + ` in the entry's "env".`, edit: x.setVariable(name, value)})
	}
	switch reference := x.reference(name); {
	case x.terminal().Get(name) == "":
	case x.habits.PassesNamed && !slices.Contains(x.entry.PassEnv, name):
		step := "List " + name + " in the entry, so that " + x.client + " passes it on. The value itself is not saved anywhere."
		return p.try(repair{step: step, question: x.mayGive(name), edit: func(e *configfinder.Entry) { e.PassEnv = append(e.PassEnv, name) }})
	case reference != "":
		step := "Set " + name + " to " + reference + " in the entry, which " + x.client + " fills in. The value itself is not saved anywhere."
		return p.try(repair{step: step, question: x.mayGive(name), edit: x.setVariable(name, reference)})
	}
	return x.fromShell(p, name)
}

// runtimeVariables change what a runtime finds, with no word from the server.
var runtimeVariables = []string{"PYTHONPATH", "NODE_PATH", "JAVA_HOME", "DOTNET_ROOT",
	"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"}

// unnamedVariables suspects those of the terminal's variables that the server
// lacks, and that its script or its stderr mentions.
func unnamedVariables(x *attempt) *Problem {
	if !x.failed() || x.quiet {
		return nil
	}
	mentioned := slices.Concat(variableName.Get().FindAllString(strings.ToUpper(x.stderr())+"\n"+head(x.script()), -1), runtimeVariables)
	names := slices.DeleteFunc(x.terminal().Names(), func(name string) bool {
		return !strings.Contains(name, "_") && name != "PYTHONPATH" || !slices.Contains(mentioned, name) || x.system.Get(name) != "" || x.profile().Get(name) == ""
	})
	if len(names) == 0 {
		return nil
	}
	names = names[:min(len(names), maxCandidates)]
	p := problem("Your terminal has %s, which %s does not pass on.", phrase.List(names), x.client).given(launch.FactEnvironment).unless(false)
	for _, name := range names {
		x.supply(p, name)
	}
	if len(p.repairs) > 1 {
		p.try(x.supplyAll(names, slices.Clone(p.repairs)))
	}
	return p
}

var unsaidVariable = cause{
	ID: "missing-variable", Title: "The server needs a variable, and its error is not one that Sightglass knows",
	Symptoms: []string{"an error that mentions a name such as NOTES_TOKEN"},
	Cure:     "Starts the server with a made-up value, which is not saved. If the server then answers, asks you for the real one.",
	find: func(x *attempt) *Problem {
		if _, shown := x.shown("missing-variable"); shown || !x.failed() || x.quiet || x.outcome.timedOut {
			return nil
		}
		// A name in the script counts only if it is a key's, since a made-up folder or address could do harm.
		names := slices.DeleteFunc(variableName.Get().FindAllString(head(x.script()), -1), func(name string) bool { return !redact.SecretName(name) })
		names = launch.Union(nil, slices.Concat(variableName.Get().FindAllString(x.outcome.telling(), -1), names))
		if at := slices.IndexFunc(x.matches(), func(m known.Match) bool { return m.ID == "missing-variable" }); at >= 0 {
			names = slices.Concat(x.wanted(x.matches()[at]), names)
		}
		at := slices.IndexFunc(names, func(name string) bool {
			return strings.Contains(name, "_") && !strings.HasPrefix(name, "ERR_") && x.system.Get(name) == "" && x.variableSlot(name).kind() != Folder
		})
		if at < 0 {
			return nil
		}
		name := names[at]
		p := problem("The server starts only if %s is set, and the entry does not set it.", name)
		return x.supply(p, name).try(askFor(x.variableSlot(name))).provenBy(func(ctx context.Context, limit time.Duration) bool {
			entry := x.server.Entry()
			x.giveVariable(name, "sightglass-trial")(&entry)
			return x.launchChanged(ctx, entry, limit).answered
		})
	},
}

// head returns the start of a file, or "".
func head(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	return string(text)
}

var variableName = lazy.Regexp(`\b[A-Z][A-Z0-9_]{2,}\b`)
