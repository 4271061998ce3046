package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
)

// An Aspect is one side of a launch, as the client had it and as the terminal would.
type Aspect struct {
	Name     string  `json:"name"`
	Client   []Value `json:"client"`
	Terminal []Value `json:"terminal"`
	Differs  bool    `json:"differs"`
}

// A Value is one line of an aspect.
type Value struct {
	Text string `json:"text"`
	Only bool   `json:"only"` // only this side has it
}

// shellOwn matches the variables that only matter to a shell or a terminal.
var shellOwn = lazy.Regexp(`^(_|PWD|OLDPWD|SHLVL|PS\d|HIST.*|LS_?COLORS|COLORTERM|TERM.*|LESS.*|PAGER|EDITOR|VISUAL|MAIL|LINES|COLUMNS|TMUX.*|ZSH.*|BASH.*|VTE_.*|WINDOWID|MOTD_SHOWN|__.*)$`)

// Compare sets a recorded launch beside the one that the user's terminal would
// make now. A trace may come from anyone, so of the programs that it names, only
// a Node or Python that is installed in a usual place is asked for its version.
func (d *Doctor) Compare(l trace.Launch) []Aspect {
	terminal := d.Finder.Terminal()
	client := launch.System{OS: terminal.OS, Dir: l.Dir}.With("PATH", l.Path)
	theirs := ""
	if len(l.Argv) > 0 {
		command := l.Argv[0]
		if !strings.HasPrefix(l.Path, l.ClientPath) && !slices.Contains(client.SplitPath(l.ClientPath), filepath.Dir(command)) {
			command = filepath.Base(command) // the proxy put the rescued program in its place
		}
		theirs, _ = terminal.Find(command)
	}
	describe := func(program string, in launch.System) string {
		runtime := runtimeOf(program, in)
		if title := runtimeTitle(runtime); title != "" {
			return runtime + " (" + strings.TrimSpace(title+" "+d.recordedVersion(runtime)) + ")"
		}
		if needed := launch.Interpreter(program); runtime == "" && needed != "" {
			return needed + " (not found)"
		}
		return cmp.Or(runtime, "none")
	}
	missing := slices.DeleteFunc(terminal.Names(), func(name string) bool { return slices.Contains(l.Env, name) || shellOwn.Get().MatchString(name) })
	unexpanded := slices.Clone(l.Unexpanded)
	for _, word := range l.Argv {
		unexpanded = append(unexpanded, placeholder.Get().FindAllString(word, -1)...)
		if strings.HasPrefix(word, "~/") && !strings.HasPrefix(l.Dir, "~") {
			unexpanded = append(unexpanded, word)
		}
	}
	one := func(text string) []string { return []string{text} }
	return []Aspect{
		aspect("Program", one(cmp.Or(l.Program, "not found")), one(cmp.Or(theirs, "not found"))),
		aspect("Interpreter", one(describe(l.Program, client)), one(describe(theirs, terminal.System))),
		aspect("PATH", client.Path(), terminal.Path()),
		aspect("Folder", one(l.Dir), one(d.Finder.System.Abs("."))),
		aspect("Missing variables", nil, missing),
		aspect("Unexpanded placeholders", unexpanded, nil),
	}
}

func (d *Doctor) recordedVersion(runtime string) string {
	return d.versionOf(runtime, slices.Contains(d.Finder.Terminal().Locate(filepath.Base(runtime)), runtime))
}

// Runtime names the Node or Python of a recorded launch, as in "Node 22", or returns "".
func (d *Doctor) Runtime(l trace.Launch) string {
	runtime := runtimeOf(l.Program, launch.System{OS: d.Finder.System.OS, Dir: l.Dir}.With("PATH", l.Path))
	title := runtimeTitle(runtime)
	if title == "" {
		return ""
	}
	if version := d.recordedVersion(runtime); version != "" {
		return title + " " + release(title, version)
	}
	return ""
}

func aspect(name string, client, terminal []string) Aspect {
	mark := func(texts, others []string) []Value {
		values := []Value{}
		for _, text := range texts {
			values = append(values, Value{text, !slices.Contains(others, text)})
		}
		return values
	}
	return Aspect{name, mark(client, terminal), mark(terminal, client), !slices.Equal(client, terminal)}
}
