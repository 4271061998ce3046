package doctor

import (
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
)

var containerStdin = cause{
	ID: "container-stdin", Title: "A container's flags cut off or break stdin",
	Symptoms: []string{"the input device is not a TTY", "cannot attach stdin to a TTY-enabled container", "the container exits at once"},
	Cure:     "Leaves -i, and takes out -t and -d.",
	find: func(x *attempt) *Problem {
		if x.outcome != nil && x.outcome.answered {
			return nil
		}
		switch _, flags := mendContainerFlags(x.argv); {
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
		mended, _ := mendContainerFlags(argv)
		return mended
	})
}

var containerEngines = lazy.Regexp(`(?i)(^|[/\\])(docker|podman|nerdctl|finch)(\.exe)?$`)

// switches are the long flags of run and exec that take no value.
var switches = []string{
	"--rm", "--init", "--privileged", "--read-only", "--publish-all", "--quiet", "--no-healthcheck", "--oom-kill-disable", "--sig-proxy",
	"--disable-content-trust", "--use-api-socket", "--replace", "--no-TTY", "--no-deps", "--build", "--service-ports", "--remove-orphans",
}

// mendContainerFlags returns a command whose container has stdin and no terminal.
// The flags are those of "t" and "d" that it had, or "-" if it only lacked -i.
func mendContainerFlags(argv []string) (mended []string, flags string) {
	verb := slices.IndexFunc(argv, func(word string) bool { return word == "run" || word == "exec" })
	// The engine may stand behind env, wsl or cmd /c.
	if verb < 0 || !slices.ContainsFunc(argv[:verb], containerEngines().MatchString) {
		return argv, ""
	}
	interactive := slices.Contains(argv[:verb], "compose") // there it is the default
	mended, rest := slices.Clone(argv[:verb+1]), argv[verb+1:]
	for ; len(rest) > 0 && strings.HasPrefix(rest[0], "-") && rest[0] != "--"; rest = rest[1:] {
		word, takesValue := rest[0], false
		name, value, hasValue := strings.Cut(word, "=")
		switch {
		case name == "--interactive":
			interactive = value != "false"
		case (name == "--tty" || name == "--detach") && value != "false":
			flags += name[2:3]
			continue
		case strings.HasPrefix(word, "--"):
			takesValue = !hasValue && !slices.Contains(switches, name)
		default:
			// A cluster ends at the first flag that takes a value, as in -ite NAME.
			tail := strings.TrimLeft(word[1:], "itdPqT")
			cluster := word[1 : len(word)-len(tail)]
			interactive, takesValue = interactive || strings.Contains(cluster, "i"), len(tail) == 1
			word = "-" + strings.Map(func(c rune) rune {
				if c == 't' || c == 'd' {
					flags += string(c)
					return -1
				}
				return c
			}, cluster) + tail
		}
		if word != "-" {
			mended = append(mended, word)
		}
		if takesValue && len(rest) > 1 {
			mended, rest = append(mended, rest[1]), rest[1:]
		}
	}
	if !interactive {
		mended = slices.Insert(mended, verb+1, "-i")
		if flags == "" {
			flags = "-"
		}
	}
	return append(mended, rest...), flags
}

var containerEngine = cause{
	ID: "container-engine", Title: "The container engine is not running",
	Symptoms: []string{"Cannot connect to the Docker daemon", "error during connect", "Cannot connect to Podman"},
	Cure:     "Says so.",
	find: func(x *attempt) *Problem {
		if x.said(engineDown) == "" {
			return nil
		}
		if strings.Contains(x.stderr(), "permission denied") {
			return problem("Your user is not allowed to use the container engine.").advise("Add your user to the docker group, and log in again.")
		}
		return problem("The container engine is not running.").advise("Start Docker or Podman, and then restart %s.", x.client)
	},
}

var engineDown = lazy.Regexp(`(?i)connect to (?:the docker (?:daemon|API)|podman)|error during connect`)
