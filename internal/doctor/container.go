package doctor

import (
	"cmp"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
)

var containerEngines = lazy.Regexp(`(?i)(^|[/\\])(docker|podman|nerdctl|finch)(\.exe)?$`)

// switches are the long flags of run and exec that take no value.
var switches = []string{
	"--rm", "--init", "--privileged", "--read-only", "--publish-all", "--quiet", "--no-healthcheck", "--oom-kill-disable", "--sig-proxy",
	"--disable-content-trust", "--use-api-socket", "--replace", "--no-TTY", "--no-deps", "--build", "--service-ports", "--remove-orphans",
}

// A container is a command line that runs a server with a container engine.
type container struct {
	verb  int // the index of run or exec
	image int // the index of the first word after the engine's flags
	// mended is the command with stdin and no terminal. Its faults are those of "t" and "d"
	// that the line had, or "-" if it only lacked -i.
	mended []string
	faults string
	// passes has the variables that -e names. With an --env-file there may be more.
	passes  []string
	hasFile bool
}

func containerOf(argv []string) (c container, is bool) {
	c.verb = slices.IndexFunc(argv, func(word string) bool { return word == "run" || word == "exec" })
	// The engine may stand behind env, wsl or cmd /c.
	if c.verb < 0 || !slices.ContainsFunc(argv[:c.verb], containerEngines.Get().MatchString) {
		return c, false
	}
	interactive := slices.Contains(argv[:c.verb], "compose") // there it is the default
	c.mended, c.hasFile = slices.Clone(argv[:c.verb+1]), interactive
	rest := argv[c.verb+1:]
	for ; len(rest) > 0 && strings.HasPrefix(rest[0], "-") && rest[0] != "--"; rest = rest[1:] {
		word, takesValue := rest[0], false
		name, value, hasValue := strings.Cut(word, "=")
		switch {
		case name == "--interactive":
			interactive = value != "false"
		case (name == "--tty" || name == "--detach") && value != "false":
			c.faults += name[2:3]
			continue
		case strings.HasPrefix(word, "--"):
			takesValue = !hasValue && !slices.Contains(switches, name)
		default:
			// A cluster ends at the first flag that takes a value, as in -ite NAME.
			tail := strings.TrimLeft(word[1:], "itdPqT")
			cluster := word[1 : len(word)-len(tail)]
			interactive, takesValue = interactive || strings.Contains(cluster, "i"), len(tail) == 1
			word = "-" + strings.Map(func(flag rune) rune {
				if flag == 't' || flag == 'd' {
					c.faults += string(flag)
					return -1
				}
				return flag
			}, cluster) + tail
			if tail != "" {
				name, value = "-"+tail[:1], strings.TrimLeft(tail[1:], "= ")
			}
		}
		if word != "-" {
			c.mended = append(c.mended, word)
		}
		if takesValue && len(rest) > 1 {
			value, c.mended, rest = rest[1], append(c.mended, rest[1]), rest[1:]
		}
		if variable, _, _ := strings.Cut(value, "="); name == "-e" || name == "--env" {
			c.passes = append(c.passes, variable)
		}
		c.hasFile = c.hasFile || name == "--env-file" || name == "--env-host"
	}
	if !interactive {
		c.mended, c.faults = slices.Insert(c.mended, c.verb+1, "-i"), cmp.Or(c.faults, "-")
	}
	c.mended, c.image = append(c.mended, rest...), len(argv)-len(rest)
	return c, true
}

// intoContainer returns a command that passes a variable into its container, if it has one.
// A -e for it after the image, which the engine leaves to the server, is moved.
func intoContainer(argv []string, name string) []string {
	c, is := containerOf(argv)
	if !is || slices.Contains(c.passes, name) {
		return argv
	}
	for i := c.image + 1; i+1 < len(argv); i++ {
		if argv[i] == "-e" && (argv[i+1] == name || strings.HasPrefix(argv[i+1], name+"=")) {
			word := argv[i+1]
			return slices.Insert(slices.Delete(argv, i, i+2), c.image, "-e", word)
		}
	}
	return slices.Insert(argv, c.image, "-e", name)
}
