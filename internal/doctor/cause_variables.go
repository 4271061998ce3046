package doctor

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
)

var unexpandedVariable = cause{
	ID: "unexpanded-variable", Title: "A placeholder reaches the server as text",
	Symptoms: []string{"401 Unauthorized from a server that starts", "spawn ${HOME}/… ENOENT", "Missing environment variables"},
	Cure:     "Writes out folders such as $HOME. Any other value may be a secret, so the proxy reads it from your shell at each start.",
	find: func(x *attempt) *Problem {
		for _, variable := range x.entry.Env {
			name, _, _ := strings.Cut(variable, "=")
			value := x.system.Get(name)
			// A password can hold a dollar sign, and a template a placeholder of the server's own.
			if text := x.leftover(value); text != "" {
				whole := strings.TrimPrefix(value, "Bearer ") == text || slices.Contains(folderVariables, variableIn(text))
				if _, known := x.terminal().Lookup(variableIn(text)); !known && variableIn(text) != name && !strings.ContainsAny(text, "{_") {
					whole = false
				}
				if whole || x.failed() {
					return x.unexpanded(name, text).unless(whole || strings.Contains(x.stderr(), text))
				}
			}
		}
		// Shells, and bridges such as mcp-remote, expand their arguments themselves.
		for i, word := range x.argv {
			text := x.leftover(word)
			_, set := x.system.Lookup(variableIn(text))
			// Whoever expands it needs the variable, so without that a token stays text even if the server starts.
			endsInVariable := strings.HasPrefix(text, "${") && variableName.Get().MatchString(text) && strings.HasSuffix(word, text)
			if !set && endsInVariable && !launch.RunsOthers(x.argv[0]) && !templateFlag.Get().MatchString(x.argv[max(i-1, 0)]+word) {
				return x.unexpanded(argument(i), text)
			}
			if text == "" || i > 0 && (!x.failed() || launch.RunsOthers(x.argv[0]) && set) {
				continue
			}
			return x.unexpanded(argument(i), text).unless(i == 0 || strings.Contains(x.stderr(), text))
		}
		return nil
	},
}

// leftover returns a variable's placeholder that the client would not have replaced either, or "".
func (x *attempt) leftover(text string) string {
	return firstPlaceholder(text, func(found string, isVariable bool) bool {
		return isVariable && !(x.habits.Expands & launch.Input).In(found)
	})
}

// templateFlag comes with placeholders that are the server's own.
var templateFlag = lazy.Regexp(`(?i)templ|format|pattern|prompt|^-[ce]\b|--eval`)

// folderVariables are known to hold no secret, so their values may be written out.
var folderVariables = []string{
	"HOME", "USER", "USERPROFILE", "USERNAME", "APPDATA", "LOCALAPPDATA", "PROGRAMFILES", "PATH", "TMPDIR", "TEMP",
	"XDG_CONFIG_HOME", "XDG_DATA_HOME", "userHome", "workspaceFolder",
}

func (x *attempt) unexpanded(place, text string) *Problem {
	name := variableIn(text)
	p := problem("%s reaches the server as the text %s: %s does not replace it.", place, text, x.client).given(launch.FactPlaceholders)
	if x.habits.Expands&launch.Plain != 0 && text == "${"+name+"}" {
		p = problem("%s reaches the server as the text %s, because %s is not set where %s starts.", place, text, name, x.client)
	}
	value := cmp.Or(map[string]string{
		"userHome": x.Finder.UserHome, "workspaceFolder": x.server.Project, "PATH": x.system.JoinPath(x.setting.basePath),
	}[name], x.terminal().Get(name))
	_, fallback, hasFallback := strings.Cut(strings.TrimSuffix(text, "}"), ":-")
	plain, own := "${"+name+"}", x.reference(name)
	switch {
	case strings.HasPrefix(name, "input:"):
		return p.advise("That is VS Code's way to ask for a value. Export a variable in your shell's profile, write ${NAME} here, and check again.")
	case value == "" && hasFallback:
		return p.try(repair{step: "Write the default in place of " + text + ".", edit: replacing(text, fallback)})
	case own != "" && text != own && x.terminal().Get(name) != "":
		return p.try(repair{step: "Write " + own + ", the form that " + x.client + " replaces.", edit: replacing(text, own)})
	case value != "" && slices.Contains(folderVariables, name) || x.isPaths(value):
		return p.try(repair{step: "Replace " + text + " with " + value + ".", edit: replacing(text, value)})
	}
	if x.fromShell(p, name); (hasFallback || text[0] == '{') && len(p.repairs) > 0 {
		p.repairs[0] = p.repairs[0].and(replacing(text, plain))
	}
	return p
}

func replacing(text, value string) func(*configfinder.Entry) {
	return func(e *configfinder.Entry) {
		for _, words := range [][]string{e.Argv, e.Env} {
			for i, word := range words {
				words[i] = placeholder.Get().ReplaceAllStringFunc(word, func(found string) string {
					if found == text {
						return value
					}
					return found
				})
			}
		}
	}
}

// isPaths reports whether a value only names files or folders that exist, and so is no secret.
func (x *attempt) isPaths(value string) bool {
	return value != "" && !slices.ContainsFunc(x.system.SplitPath(value), func(path string) bool {
		info, err := os.Stat(path)
		// A socket's name lasts only until the user logs out.
		return err != nil || !filepath.IsAbs(path) || !info.IsDir() && !info.Mode().IsRegular()
	})
}

// fromShell never writes the value, which may be a secret.
func (x *attempt) fromShell(p *Problem, name string) *Problem {
	if x.terminal().Get(name) == "" || slices.Contains(x.entry.Options.FromShell, name) || !x.quiet && x.profile().Get(name) == "" {
		return p.advise("Export %s in your shell's profile and check again, or give its value in the entry's \"env\".", name)
	}
	step := "Let Sightglass read " + name + " from your shell at each start. The value itself is not saved anywhere."
	return p.try(x.viaProxy(step, func(e *configfinder.Entry) { e.Options.FromShell = append(e.Options.FromShell, name) }).
		asking(x.mayGive(name)))
}

func (x *attempt) mayGive(name string) string {
	return "Give " + x.server.Name + " the value that " + name + " has in your shell?"
}
