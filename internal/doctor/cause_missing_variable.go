package doctor

import (
	"io"
	"os"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
	"sightglass/internal/process/launch"
)

var missingVariable = cause{
	ID: "missing-variable", Title: "The server needs a variable that the client does not pass",
	Symptoms: []string{"environment variable is required", "is not set", "KeyError: 'API_KEY'", "unbound variable"},
	Cure: "If your shell's profile sets it, a path is written into the entry, and any other value is taken from there at each launch, " +
		"by the client if it can and else by the proxy. Otherwise the variable is named.",
	find: func(x *attempt) *Problem {
		for _, variable := range x.entry.Env {
			if name, value, _ := strings.Cut(variable, "="); x.failed() && x.habits.Ignores.Has(name, value) && x.system.Get(name) == "" {
				return problem("The entry sets %s, and %s leaves that variable out.", name, x.client).
					advise("Install the server so that it needs no %s, or set the variable in a script that starts it.", name)
			}
		}
		for line := range strings.Lines(x.stderr()) {
			if !wantsVariable().MatchString(line) || onlyWarns().MatchString(line) {
				continue
			}
			for _, name := range variableName().FindAllString(line, -1) {
				known := x.terminal().Get(name) != ""
				if x.system.Get(name) != "" || notVariable().MatchString(name) || !known && !strings.Contains(name, "_") && !namesVariable().MatchString(line) {
					continue
				}
				p := problem("The server needs %s, and %s does not pass it. It said: %s", name, x.client, strings.TrimSpace(line))
				if known {
					p = problem("The server needs %s. Your terminal has it, but %s does not pass it on.", name, x.client).given(launch.FactEnvironment)
				}
				return x.supply(p, name)
			}
		}
		return unnamedVariables(x)
	},
}

// supply gives the server a variable of the terminal's.
func (x *attempt) supply(p *Problem, name string) *Problem {
	if value := x.terminal().Get(name); x.isPaths(value) {
		return p.try(repair{step: "Set " + name + " to " + value + ` in the entry's "env".`, edit: x.setVariable(name, value)})
	}
	switch reference := x.reference(name); {
	case x.terminal().Get(name) == "":
	case x.habits.PassesNamed && !slices.Contains(x.entry.PassEnv, name):
		step := "List " + name + " in the entry, so that " + x.client + " passes it on. Its value is written nowhere."
		return p.try(repair{step: step, question: x.mayGive(name), edit: func(e *configfinder.Entry) { e.PassEnv = append(e.PassEnv, name) }})
	case reference != "":
		step := "Set " + name + " to " + reference + " in the entry, which " + x.client + " fills in. Its value is written nowhere."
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
	mentioned := slices.Concat(variableName().FindAllString(strings.ToUpper(x.stderr())+"\n"+head(x.script()), -1), runtimeVariables)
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
	if each := slices.Clone(p.repairs); len(each) > 1 {
		p.try(repair{step: "Give it " + phrase.List(names) + " from your shell.",
			question: "Give " + x.server.Name + " all of them?", edit: func(e *configfinder.Entry) {
				for _, r := range each {
					r.edit(e)
				}
			}})
	}
	return p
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

var (
	wantsVariable = lazy.Regexp(`(?i)not set|n't set|unset|is required|are required|required (env|var)|requires|missing|must (be )?(set|provide|define)|` +
		`not (defined|provided|configured)|undefined|please (set|provide)|^\W*set |KeyError|unbound variable|env(ironment)? var`)
	onlyWarns     = lazy.Regexp(`(?i)^\W*(\d\S*\W+){0,2}(warn|info|debug|note)|using (the )?default|defaulting|falling back|optional|skipping`)
	namesVariable = lazy.Regexp(`(?i)env(ironment)? var|KeyError|unbound variable|parameter (null or )?not set`)
	variableName  = lazy.Regexp(`\b[A-Z][A-Z0-9_]{2,}\b`)
	notVariable   = lazy.Regexp(`^(ERR_\w+|MODULE_NOT_FOUND|ERROR|ERR|FATAL|WARN|WARNING|INFO|DEBUG|CRITICAL|MCP|API|URL|JSON|HTTP|ENOENT)$`)
)
