// Package wrapped defines the command line of a wrapped entry. The config
// editor writes it and the run command reads it, both through Options.
package wrapped

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sightglass/internal/process/launch"
)

// Options are the proxy's flags that say which server this is and how to start it.
type Options struct {
	Name, Client string
	Entry        string // the id of the entry that was wrapped
	Home         string // only if the proxy would not find it by itself
	Exec, Path   string
	Split        bool
	Cwd          string
	Divert       bool     // send what is not JSON-RPC from stdout to stderr
	FromShell    []string // names of variables
	KeepAlive    bool
	Watch        []string // files and folders whose changes restart the server
	Build        string   // a shell's command to run before a restart
	// EmptyArgs remembers that the entry had "args": [], where others have no
	// args at all, so that unwrapping gives back the same bytes.
	EmptyArgs bool
	// Escaped is set for a client that joins its words with no quotes. Values are then written with no character that a shell would act on.
	Escaped bool
}

// Bind declares the flags, all but --home, which every command has.
func (o *Options) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&o.Name, "name", "", "the session's name (default: taken from the command)")
	flags.StringVar(&o.Client, "client", "", "the `id` of the client whose config names this server")
	flags.StringVar(&o.Entry, "entry", "", "the `id` of that entry, which tells it apart from others with the same name")
	flags.StringVar(&o.Exec, "exec", "", "the `program` to run if the command is not on PATH")
	flags.StringVar(&o.Path, "path", "", "`folders` to add to PATH: at the front if --exec is used, otherwise at the end")
	flags.StringVar(&o.Cwd, "cwd", "", "start the server in this `folder`")
	flags.BoolVar(&o.Divert, "divert-stdout", false, "send stdout lines that are not JSON-RPC to stderr")
	flags.StringArrayVar(&o.FromShell, "from-shell", nil, "take the variable with this `name` from your login shell; repeatable")
	o.BindUpkeep(flags)
	flags.BoolVar(&o.Split, "split", false, "split the command at spaces, as the client would have")
	flags.BoolVar(&o.EmptyArgs, "empty-args", false, "has no effect on the server; tells unwrap to leave an empty args list")
	flags.BoolVar(&o.Escaped, "escaped", false, "read +20 as a space, and so on, in the name and the paths")
	flags.Lookup("empty-args").Hidden, flags.Lookup("escaped").Hidden = true, true
}

// BindUpkeep declares only the flags that make the proxy restart its server unasked.
func (o *Options) BindUpkeep(flags *pflag.FlagSet) {
	flags.BoolVar(&o.KeepAlive, "keep-alive", false, "start the server again after a crash, while the client stays connected")
	flags.StringArrayVar(&o.Watch, "watch", nil, "restart the server when a file at this `path` changes; repeatable")
	flags.StringVar(&o.Build, "build", "", "run this `command` before a restart, and keep the old server if it fails")
}

// A flag is one option as words, of which there are none if it is not set.
type flag struct {
	name   string
	valued bool
	words  []string
}

func valued(name string, values ...string) flag {
	f := flag{name: name, valued: true}
	for _, value := range values {
		if value == "--" {
			f.words = append(f.words, name+"=--") // on its own it would read as the end of the flags
		} else if value != "" {
			f.words = append(f.words, name, value)
		}
	}
	return f
}

func toggle(name string, on bool) flag {
	if on {
		return flag{name: name, words: []string{name}}
	}
	return flag{name: name}
}

// flags lists every option, in the order in which they are written.
func (o Options) flags() []flag {
	o.escape()
	return []flag{
		valued("--name", o.Name), valued("--client", o.Client), valued("--entry", o.Entry), valued("--home", o.Home),
		valued("--exec", o.Exec), valued("--path", o.Path),
		valued("--cwd", o.Cwd), toggle("--divert-stdout", o.Divert), valued("--from-shell", o.FromShell...),
		toggle("--keep-alive", o.KeepAlive), valued("--watch", o.Watch...), valued("--build", o.Build),
		toggle("--split", o.Split), toggle("--empty-args", o.EmptyArgs), toggle("--escaped", o.Escaped),
	}
}

// Args returns the arguments that go before the server's own command.
func (o Options) Args() []string {
	args := []string{"run"}
	for _, f := range o.flags() {
		args = append(args, f.words...)
	}
	return append(args, "--")
}

// Repairs returns the flags that are set and that the server may not work
// without, each as text such as "--cwd /srv/notes".
func (o Options) Repairs() []string {
	var repairs []string
	if o.Cwd != "" {
		repairs = append(repairs, "--cwd "+o.Cwd)
	}
	if o.Divert {
		repairs = append(repairs, "--divert-stdout")
	}
	for _, name := range o.FromShell {
		repairs = append(repairs, "--from-shell "+name)
	}
	return repairs
}

// Update takes a wrapped entry's words from "run" through "--", or to the end for a remote
// one, and returns them with the options set to o. Other flags, and options that do not change,
// keep their spelling and order; a new option goes last.
func Update(args []string, o Options) []string {
	if len(args) < 2 {
		return o.Args()
	}
	words, end := args[1:], []string{}
	if last := len(words) - 1; words[last] == "--" {
		words, end = words[:last], words[last:]
	}
	before, after := ParseFlags(words).flags(), o.flags()
	written := make([]bool, len(after))
	out := []string{args[0]}
	for len(words) > 0 {
		name, _, joined := strings.Cut(words[0], "=")
		i, length := slices.IndexFunc(after, func(f flag) bool { return f.name == name }), 1
		if i >= 0 && after[i].valued && !joined {
			length = min(2, len(words))
		}
		switch {
		case i < 0 || slices.Equal(before[i].words, after[i].words):
			out = append(out, words[:length]...)
		case !written[i]:
			out, written[i] = append(out, after[i].words...), true
		}
		words = words[length:]
	}
	for i, f := range after {
		if !written[i] && !slices.Equal(before[i].words, f.words) {
			out = append(out, f.words...)
		}
	}
	return append(out, end...)
}

// Rescue returns --exec and --path as the launcher takes them.
func (o Options) Rescue(s launch.System) launch.Rescue {
	return launch.Rescue{Exec: o.Exec, Path: s.SplitPath(o.Path)}
}

// Parse recognises a wrapped entry, which bears no marker but its command. It
// returns the options and the index in args of the server's own command.
func Parse(command string, args []string) (o Options, at int, ok bool) {
	at = slices.Index(args, "--") + 1
	if !IsProxy(command) || at < 2 || at == len(args) || args[0] != "run" {
		return o, 0, false
	}
	return ParseFlags(args[1 : at-1]), at, true
}

// ParseFlags returns the options among the words that follow "run".
func ParseFlags(words []string) (o Options) {
	flags := pflag.NewFlagSet("run", pflag.ContinueOnError)
	flags.Usage = func() {}
	flags.ParseErrorsAllowlist.UnknownFlags = true // the user's own, or a newer version's
	o.Bind(flags)
	flags.StringVar(&o.Home, "home", "", "")
	_ = flags.Parse(words)
	o.Unescape()
	return o
}

// IsProxy reports whether a command is a copy of Sightglass.
func IsProxy(command string) bool { return strings.EqualFold(launch.Name(command), "sightglass") }
