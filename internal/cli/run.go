package cli

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sightglass/configfinder"
	"sightglass/internal/actions/reread"
	"sightglass/internal/base/home"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/formats/settings"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
	"sightglass/internal/process/proctree"
	"sightglass/internal/redact"
	"sightglass/internal/relay/auth"
	"sightglass/internal/relay/record"
	"sightglass/proxy"
)

// A runner holds the flags of run.
type runner struct {
	in                  *invocation
	entry               wrapped.Options
	remote              auth.Options
	notes               wrapped.Notes
	listen              proxy.Listen
	hosted              proxy.Hosted
	out, capture, limit string
	system              launch.System // for a remote server
	given               reread.Launch // what the client has started
}

func runCommand(in *invocation) *cobra.Command {
	r := &runner{in: in}
	cmd := &cobra.Command{
		Use:   "run [flags] (-- COMMAND [ARG...] | --url URL)",
		Short: "Relay and record a server",
		Long: "Start a stdio MCP server, pass its traffic through unchanged, and record a redacted copy.\n" +
			"It exits as the server did, or with 2 if the server cannot be started.\n" +
			"With --url the server is remote, and with --listen the client connects over HTTP.",
		Example: "  sightglass run --name notes -- npx -y notes-server\n" +
			"  sightglass run --listen 8080 --url https://example.com/mcp",
		RunE: func(_ *cobra.Command, argv []string) error {
			r.given = reread.Launch{Flags: os.Args[1 : len(os.Args)-len(argv)], Argv: argv, System: launch.Here()}
			return r.run()
		},
	}
	r.bind(cmd.Flags())
	return cmd
}

func (r *runner) bind(flags *pflag.FlagSet) {
	flags.SetInterspersed(false)
	r.entry.Bind(flags)
	r.remote.Bind(flags)
	r.notes.Bind(flags)
	flags.StringVar(&r.remote.URL, "url", "", "the `URL` of a remote server, in place of a command")
	bindListen(flags, &r.listen)
	flags.IntVar(&r.hosted.MaxSessions, "max-sessions", proxy.DefaultMaxSessions, "with --listen and a command, the `number` of servers that may run at once")
	flags.DurationVar(&r.hosted.Idle, "idle", proxy.DefaultIdle, "with --listen and a command, end a session that is unused for this `time`")
	flags.StringVarP(&r.out, "out", "o", "", "record to this `file`, and not to the folder of sessions")
	flags.StringVar(&r.capture, "capture", "", "the `mode`: full, or metadata to keep no arguments or results (default: full)")
	flags.StringVar(&r.limit, "payload-limit", "", "the `size` to keep of each message, such as 64KiB (default: 16MiB)")
}

// environment is the proxy's own, as its client's HTTP would have used it: with the placeholders
// replaced that the client left to it, and without the credentials that the client withholds.
func (r *runner) environment() launch.System {
	here := r.given.System
	var held []string
	for _, header := range append([]string{"=" + r.notes.URLEnv}, r.remote.HeaderEnv...) {
		_, variable, _ := strings.Cut(header, "=")
		if _, set := here.Lookup(variable); !set {
			continue
		}
		if held = append(held, variable); r.notes.Expand {
			here = here.With(variable, launch.Habits{Expands: launch.Plain | launch.Dollar}.Expand(here.Get(variable), here, "", ""))
		}
	}
	client := configfinder.ClientByID(r.entry.Client)
	if client == nil || len(r.notes.Was) == 0 { // no entry was bridged
		return here
	}
	r.remote.HeaderEnv = client.Habits.SentHeaders(r.remote.HeaderEnv, here)
	finder := configfinder.Finder{System: client.Network(here), UserHome: home.User()}
	return finder.Withhold(client, r.given.Flags, held)
}

// settle checks the flags, and returns where the trace goes.
func (r *runner) settle() (o record.Options, err error) {
	argv := r.given.Argv
	r.entry.Home = r.in.home
	r.entry.Unescape()
	r.in.home = r.entry.Home
	if r.notes.URLEnv+r.remote.URL != "" {
		r.system = r.environment()
	}
	if r.notes.URLEnv != "" {
		if r.remote.URL = r.system.Get(r.notes.URLEnv); r.remote.URL == "" {
			return o, errors.New("the variable " + r.notes.URLEnv + ", which should hold the URL, is not set")
		}
	}
	remote, listens := r.remote.URL != "", r.listen.Addr != ""
	switch {
	case remote && len(argv) > 0:
		return o, errors.New("give either --url or the server's command, not both")
	case !remote && len(argv) == 0:
		return o, errors.New("give the server's command after --, as in `sightglass run -- npx -y notes-server`, or its address with --url")
	case listens && (r.entry.KeepAlive || len(r.entry.Watch) > 0 || r.entry.Build != ""):
		return o, errors.New("--keep-alive, --watch and --build are for a client that connects over stdio, so they cannot go with --listen")
	}
	return r.recording(argv)
}

func (r *runner) run() error {
	o, err := r.settle()
	argv, remote, listens := r.given.Argv, r.remote.URL != "", r.listen.Addr != ""
	switch {
	case err != nil:
		return err
	case remote && listens:
		return r.httpToHTTP(o)
	case remote:
		return r.stdioToHTTP(o)
	case listens:
		return r.httpToStdio(argv, o)
	}
	return r.stdioToStdio(argv, o)
}

func (r *runner) recording(argv []string) (o record.Options, err error) {
	o = record.Options{
		Home: r.in.home, LogDir: r.in.logDir, Out: r.out, Pruner: pruner(),
		Header: trace.Header{Name: r.entry.Name, Client: r.entry.Client, Entry: r.entry.Entry, URL: r.remote.URL},
	}
	o.TakeReplay()
	if len(argv) > 0 {
		o.Header.Name = cmp.Or(o.Header.Name, launch.ServerName(argv))
	} else if u, err := url.Parse(r.remote.URL); err == nil {
		o.Header.Name = cmp.Or(o.Header.Name, u.Hostname())
	}
	if r.capture != "" {
		if o.Capture, err = settings.ParseCapture(r.capture); err != nil {
			return o, err
		}
	}
	if r.limit != "" {
		o.PayloadLimit, err = settings.ParsePayloadLimit(r.limit)
	}
	return o, err
}

// credentials returns the transport to the remote server that o records.
func (r *runner) credentials(o record.Options) (*auth.Credentials, error) {
	options := r.remote
	options.Name = o.Header.Name
	options.Home, _ = home.Find(o.Home) // without one there is no stored sign-in
	return auth.Client(options, r.system)
}

// server describes the stdio server that argv starts.
func (r *runner) server(argv []string, o record.Options) proxy.Stdio {
	return proxy.Stdio{
		Argv: argv, Split: r.entry.Split, Rescue: r.entry.Rescue(launch.Here()),
		Dir: r.entry.Cwd, FromShell: r.entry.FromShell, Divert: r.entry.Divert, Record: o,
		Upkeep: r.upkeep(), System: r.given.System,
	}
}

func (r *runner) stdioToStdio(argv []string, o record.Options) error {
	o.Pruner = pruner() // a mock comes here too
	server := r.server(argv, o)
	server.Entry = r.source(o)
	exit, err := server.Run()
	if err != nil {
		redactor := redact.ForDisplay(os.Environ(), argv...)
		return errors.New(visible(redactor.String("cannot start " + o.Header.Name + ": " + err.Error())))
	}
	exit.Mirror()
	return exitStatus(exit.Code)
}

func (r *runner) httpToHTTP(o record.Options) error {
	credentials, err := r.credentials(o)
	if err != nil {
		return err
	}
	// A key in --url is no secret from local processes, but one in a variable is.
	keyInURL := r.notes.URLEnv != "" && redact.URL(r.remote.URL) != r.remote.URL
	listen, err := r.listening(credentials.Adds() || keyInURL)
	if err != nil {
		return err
	}
	if listen.Secret == "" {
		credentials.AddNothing()
	}
	return proxy.Reverse{Listen: listen, URL: r.remote.URL, Transport: credentials, OnSecret: credentials.OnSecret, Record: o}.Run()
}

func (r *runner) stdioToHTTP(o record.Options) error {
	bridge, err := r.bridge(o)
	if err != nil {
		return err
	}
	bridge.Entry = r.source(o)
	exit, err := bridge.Run()
	if err != nil {
		return err
	}
	exit.Mirror()
	return exitStatus(exit.Code)
}

func (r *runner) httpToStdio(argv []string, o record.Options) (err error) {
	if r.hosted.MaxSessions < 1 || r.hosted.Idle <= 0 {
		return errors.New("give --max-sessions and --idle values above zero")
	}
	if r.hosted.Listen, err = r.listening(false); err != nil {
		return err
	}
	r.hosted.Server = r.server(argv, o)
	return r.hosted.Run()
}

// endTreeCommand is run by the watcher of a proxy that was killed.
func endTreeCommand(*invocation) *cobra.Command {
	return &cobra.Command{
		Use: proctree.WatcherCommand + " WHAT...", Hidden: true, Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return proctree.EndWatched(args) },
	}
}
