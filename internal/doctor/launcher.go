package doctor

import (
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
)

// A launcher is the runtime or package runner in an entry's command line. It may stand behind env, wsl or cmd /c.
type launcher struct {
	kind  string // node, npx, python, uv, java, dotnet, deno or docker; empty for any other program
	flags int    // the index at which its own flags go
	// target is the index of the script, package or image, or 0 if there is none.
	target int
	// fetches is set if the target is the name of a package in a registry.
	fetches bool
}

// valueFlags are the launchers' flags that are followed by a value.
var valueFlags = []string{
	"-p", "--package", "--registry", "--prefix", "--cache", "--from", "--with", "-w", "--with-requirements", "--with-editable", "--python", "--directory",
	"--project", "--index", "--index-url", "--extra-index-url", "--default-index", "--env-file", "--extra", "--group", "--exclude-newer",
	"-r", "--require", "--import", "--loader", "-cp", "-classpath", "--class-path", "-X", "-W",
}

func (x *attempt) launcher() launcher { return launcherOf(x.argv) }

func launcherOf(argv []string) launcher {
	if c, is := containerOf(argv); is {
		return launcher{kind: "docker", flags: c.verb + 1, target: c.image % len(argv)}
	}
	at := 0
	if len(argv) > 1 && slices.Contains([]string{"cmd", "env", "wsl"}, launch.Name(argv[0])) {
		at = 1 + max(slices.IndexFunc(argv[1:], func(word string) bool {
			return !strings.HasPrefix(word, "-") && !strings.EqualFold(word, "/c") && !assignment.Get().MatchString(word)
		}), 0)
	}
	l, name, run := launcher{flags: at + 1}, launch.Name(argv[at]), slices.Index(argv, "run")
	switch {
	case name == "npx" || name == "bunx" || name == "pnpx":
		l.kind, l.fetches = "npx", true
	case name == "uvx":
		l.kind, l.fetches = "uv", true
	case (name == "uv" || name == "deno") && run > at:
		l.kind, l.flags, l.fetches = name, run+1, argv[run-1] == "tool"
	case runtimeTitle(name) != "":
		l.kind = strings.ToLower(runtimeTitle(name))
	case name == "dotnet":
		l.kind = name
	default:
		return launcher{}
	}
	for i := l.flags; i < len(argv) && l.target == 0; i++ {
		if slices.Contains(valueFlags, argv[i]) {
			i++
		} else if !strings.HasPrefix(argv[i], "-") {
			l.target = i
		}
	}
	return l
}

// addFlags gives the launcher flags. One that it has already gets the new value, unless it may be repeated.
func (x *attempt) addFlags(flags ...string) repair {
	l := x.launcher()
	return x.rewrite("Add "+launch.Join(flags)+" before the server's name.", func(argv []string) []string {
		if at := slices.Index(argv[:l.target], flags[0]); at > 0 && flags[0] == "--python" {
			return slices.Replace(argv, at, at+2, flags...)
		}
		return slices.Insert(argv, l.flags, flags...)
	})
}

func (x *attempt) addArguments(words ...string) repair {
	return x.rewrite("Add "+launch.Join(words)+" to the arguments.", func(argv []string) []string { return append(argv, words...) })
}

// giveVariable is setVariable, and also passes the variable into the entry's container.
func (x *attempt) giveVariable(name, value string) func(*configfinder.Entry) {
	return func(e *configfinder.Entry) {
		x.setVariable(name, value)(e)
		e.Argv = intoContainer(e.Argv, name)
	}
}

// packageName returns the package that npx or uvx runs, without its version, or "" if the entry names none plainly.
func (x *attempt) packageName() (name, version string) {
	l := x.launcher()
	if !l.fetches || l.target == 0 || slices.ContainsFunc(x.argv[:l.target], namesPackage) {
		return "", ""
	}
	match := packageSpec.Get().FindStringSubmatch(x.argv[l.target])
	if match == nil {
		return "", ""
	}
	return match[1], match[2]
}

func namesPackage(flag string) bool {
	flag, _, _ = strings.Cut(flag, "=")
	return flag == "--from" || flag == "--package" || flag == "-p"
}

var packageSpec = lazy.Regexp(`^((?:@[\w.-]+/)?\w[\w.-]*)(?:(?:@|==)([\w.^~-]+))?$`)
