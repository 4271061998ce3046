package doctor

import (
	"slices"
	"strings"

	"sightglass/internal/analysis/known"
	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
	"sightglass/internal/redact"
)

var containerStdin = cause{
	ID: "container-stdin", Title: "A container's flags cut off or break stdin",
	Symptoms: []string{"the input device is not a TTY", "cannot attach stdin to a TTY-enabled container", "the container exits at once"},
	Cure:     "Makes sure that -i is there, and takes out -t and -d.",
	find: func(x *attempt) *Problem {
		if x.outcome != nil && x.outcome.answered {
			return nil
		}
		c, _ := containerOf(x.argv)
		switch flags := c.faults; {
		case strings.Contains(flags, "t"):
			return problem("-t needs a terminal, and MCP clients have none.").try(x.mendContainer("Use -i without -t."))
		case strings.Contains(flags, "d"):
			return problem("-d detaches the container from the stdin and stdout that %s talks through.", x.client).try(x.mendContainer("Use -i without -d."))
		case flags == "-":
			return problem("Without -i the container gets no stdin, so the server ends at once.").try(x.mendContainer("Add -i."))
		}
		return nil
	},
}

func (x *attempt) mendContainer(step string) repair {
	return x.rewrite(step, func(argv []string) []string {
		c, _ := containerOf(argv)
		return c.mended
	})
}

// engineVariable matches those that are meant for the engine's own command.
var engineVariable = lazy.Regexp(`(?i)^(DOCKER|PODMAN|CONTAINERS?|COMPOSE|XDG|REGISTRY)_|` +
	`^(PATH|HOME|USER|WSLENV|(LOCAL)?APPDATA|Program\w+|SYSTEMROOT)$|_PROXY$`)

var containerVariables = cause{
	ID: "container-variables", Title: "The entry's variables do not reach its container",
	Symptoms: []string{"… environment variable is not set, although the entry sets it", "401 Bad credentials"},
	Cure:     "Adds -e NAME for each variable, before the image.",
	find: func(x *attempt) *Problem {
		c, is := containerOf(x.argv)
		if !is {
			return nil
		}
		var left []string
		for _, s := range x.slots() {
			isUsed := slices.Contains(c.passes, s.name) ||
				slices.ContainsFunc(placeholder.Get().FindAllString(strings.Join(x.entry.Argv, " "), -1), func(found string) bool { return variableIn(found) == s.name })
			if s.index < 0 && s.value != "" && !isUsed && !engineVariable.Get().MatchString(s.name) {
				left = append(left, s.name)
			}
		}
		for i := c.image + 1; i+1 < len(x.argv); i++ {
			if name := variableName.Get().FindString(x.argv[i+1]); x.argv[i] == "-e" && name != "" && strings.HasPrefix(x.argv[i+1], name+"=") {
				left = append(left, name)
			}
		}
		// A key that goes nowhere is a fault even if the server starts.
		m, _ := x.shown("missing-variable")
		proven := slices.ContainsFunc(left, func(name string) bool { return strings.Contains(m.Line, name) || redact.SecretName(name) && !c.hasFile })
		if len(left) == 0 || !proven && !x.failed() {
			return nil
		}
		p := problem("The entry sets %s, but a container gets only the variables that -e names before the image.", phrase.List(left)).unless(proven)
		return p.try(x.rewrite("Add -e for "+phrase.List(left)+".", func(argv []string) []string {
			for _, name := range left {
				argv = intoContainer(argv, name)
			}
			return argv
		}))
	},
}

func unnamedContainer(x *attempt, _ known.Match) []repair {
	at := slices.IndexFunc(x.argv[:x.launcher().target], func(word string) bool { return word == "--name" || strings.HasPrefix(word, "--name=") })
	if at < 0 {
		return nil
	}
	return []repair{x.rewrite("Take --name out of the arguments.", func(argv []string) []string {
		return slices.Delete(argv, at, at+1+btoi(argv[at] == "--name"))
	})}
}

// hostFromContainer points a server in a container at this machine.
func hostFromContainer(x *attempt, _ known.Match) []repair {
	const host = "host.docker.internal"
	if x.launcher().kind != "docker" || strings.Contains(strings.Join(x.argv, " "), "--net") {
		return nil
	}
	repairs := slices.Concat(x.substituting("localhost", host), x.substituting("127.0.0.1", host))
	for i, r := range repairs {
		if x.system.OS == "linux" { // only Docker Desktop has the name by itself
			repairs[i] = r.and(x.addFlags("--add-host=" + host + ":host-gateway").edit)
		}
	}
	return repairs
}
