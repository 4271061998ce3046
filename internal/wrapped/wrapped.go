// Package wrapped defines the command line of a wrapped entry. The config
// editor writes it and the run command reads it, both through Options.
package wrapped

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sightglass/internal/launch"
)

// Options are the proxy's flags that say which server this is and how to start it.
type Options struct {
	Name, Client string
	Home         string // only if the proxy would not find it by itself
	Exec, Path   string
	Split        bool
	// EmptyArgs remembers that the entry had "args": [], where others have no
	// args at all, so that unwrapping gives back the same bytes.
	EmptyArgs bool
}

// Bind declares the flags, all but --home, which every command has.
func (o *Options) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&o.Name, "name", "", "the session's name (default: taken from the command)")
	flags.StringVar(&o.Client, "client", "", "the `id` of the client whose config names this server")
	flags.StringVar(&o.Exec, "exec", "", "the `program` to run if the command is not on PATH")
	flags.StringVar(&o.Path, "path", "", "`folders` to add to PATH: first if --exec runs, else last")
	flags.BoolVar(&o.Split, "split", false, "split the command at spaces, as the client would have")
	flags.BoolVar(&o.EmptyArgs, "empty-args", false, "no effect; tells unwrap to leave an empty args list")
	flags.Lookup("empty-args").Hidden = true
}

// Args returns the arguments that go before the server's own command.
func (o Options) Args() []string {
	args := []string{"run"}
	for _, flag := range [][2]string{
		{"--name", o.Name}, {"--client", o.Client}, {"--home", o.Home}, {"--exec", o.Exec}, {"--path", o.Path},
	} {
		if flag[1] == "--" {
			args = append(args, flag[0]+"=--") // on its own it would read as the end of the flags
		} else if flag[1] != "" {
			args = append(args, flag[0], flag[1])
		}
	}
	if o.Split {
		args = append(args, "--split")
	}
	if o.EmptyArgs {
		args = append(args, "--empty-args")
	}
	return append(args, "--")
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
	flags := pflag.NewFlagSet("run", pflag.ContinueOnError)
	flags.Usage = func() {}
	flags.ParseErrorsAllowlist.UnknownFlags = true // the user's own, or a newer version's
	o.Bind(flags)
	flags.StringVar(&o.Home, "home", "", "")
	_ = flags.Parse(args[1 : at-1])
	return o, at, true
}

// IsProxy reports whether a command is a copy of Sightglass.
func IsProxy(command string) bool { return strings.EqualFold(launch.Name(command), "sightglass") }
