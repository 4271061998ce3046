package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"sightglass/internal/config/wrapped"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/mock"
	"sightglass/internal/process/launch"
	"sightglass/internal/relay/record"
	"sightglass/proxy"
)

// A mocker holds the flags of mock.
type mocker struct {
	editCommand
	listen proxy.Listen
	entry  string
	timing bool
	saying sync.Mutex
}

func mockCommand(in *invocation) *cobra.Command {
	m := &mocker{editCommand: editCommand{invocation: in}}
	cmd := &cobra.Command{
		Use:   "mock [SESSION]",
		Short: "Play the server from a session or a snapshot",
		Long: "Answer an MCP client from a recording, over standard input and output or with --listen over HTTP. No server runs.\n" +
			"Calls match by method and arguments, in any order. Any other call gets an error that names the closest recorded one.\n" +
			"With --for, a client's entry is changed to start the mock; `sightglass unmock` puts it back.\n\n" + sessionHelp,
		Example: "  sightglass mock notes\n  sightglass mock notes.yaml --listen 8080\n  sightglass mock notes --for notes --client cursor",
		RunE:    m.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&m.timing, "timing", false, "keep the recorded delays")
	bindListen(flags, &m.listen)
	flags.StringVar(&m.entry, "for", "", "point the entry with this `name` or id in a client's config at the mock")
	m.bindSelection(flags)
	flags.BoolVar(&m.dryRun, "dry-run", false, "with --for, print the change, and write nothing")
	flags.Bool("was-unwrapped", false, "has no effect on the mock; tells unmock to take the proxy out too")
	flags.Lookup("was-unwrapped").Hidden = true
	return in.reports(cmd)
}

func (m *mocker) run(cmd *cobra.Command, args []string) error {
	if cmd.ArgsLenAtDash() == 1 && len(args) > 1 && args[1] == "run" {
		return m.standIn(args[0], wrapped.ParseFlags(args[2:]))
	}
	switch {
	case len(args) > 1:
		return errors.New("give one session, and no command: a mock starts no server")
	case m.entry != "" && m.listen.Addr != "":
		return errors.New("give either --for or --listen, not both")
	case m.entry == "" && (m.where.Config+m.where.Project != "" || m.dryRun || m.json):
		return errors.New("--config, --project, --dry-run and --json go with --for NAME")
	case sessionRef(args) == "-" && m.entry+m.listen.Addr == "":
		return errors.New("a mock reads its client's messages from standard input, so the session cannot come from there; give a file, or use --listen")
	}
	if m.entry != "" {
		return m.point(sessionRef(args))
	}
	path, discard, err := m.sessionFile(sessionRef(args))
	defer discard()
	if err != nil {
		return err
	}
	recording, err := mock.Load(path)
	if err != nil {
		return err
	}
	defer recording.Close()
	for _, notice := range recording.Notices() {
		m.warn("%s", notice)
	}
	discard() // at once where an open file can go, since a mock is often killed
	server := mock.Server{Recording: recording, Timing: m.timing, Missed: m.say}
	if m.listen.Addr != "" {
		m.listen.Secret = os.Getenv(proxy.SecretVariable)
		return server.Listen(m.listen, m.say)
	}
	m.say("playing " + recording.Name + " on standard input and output")
	server.Serve(context.Background(), os.Stdin, os.Stdout)
	return nil
}

func (m *mocker) say(line string) {
	m.saying.Lock()
	defer m.saying.Unlock()
	m.log.line(plain("sightglass: " + line))
}

// point changes a client's entry to start the mock of a session, or with none of the entry's own.
func (m *mocker) point(ref string) error {
	c, err := m.readConfigs()
	if err != nil {
		return err
	}
	s, err := c.ToMock(m.entry)
	if err != nil {
		return withChoices(err, "--for", "--client, --config or --project")
	}
	path := ""
	if ref != "" {
		var discard func()
		if path, discard, err = m.sourceFile(ref); err != nil {
			return err
		}
		defer discard()
	}
	change, err := c.PlanMock(s, path, m.timing)
	if err != nil {
		return err
	}
	return m.apply(c, change, "Mocked", "to use the mock")
}

// standIn is what a mocked entry runs: the mock behind the proxy, so that its traffic is recorded.
func (m *mocker) standIn(recording string, o wrapped.Options) error {
	if _, err := os.Stat(recording); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the mock's recording is gone from %s; put the real server back with `%s`", recording, launch.Hint("unmock", o.Name))
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	argv := []string{self, "mock", recording}
	if m.timing {
		argv = append(argv, "--timing")
	}
	if o.Home != "" {
		argv = append(argv, "--home", o.Home)
	}
	return (&runner{in: m.invocation}).stdioToStdio(argv, record.Options{
		Home: cmp.Or(o.Home, m.home), LogDir: m.logDir,
		Header: trace.Header{Name: o.Name + wrapped.MockSuffix, Client: o.Client, Entry: o.Entry, Origin: trace.FromMock},
	})
}
