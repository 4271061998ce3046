package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/mock"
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
			"Calls match by method and arguments, in any order. One that was not recorded gets an error that shows the nearest.\n" +
			"With --for, a client's entry is changed to start the mock; `sightglass unmock` puts it back.\n\n" + sessionHelp,
		Example: "  sightglass mock notes\n  sightglass mock notes.yaml --listen 8080\n  sightglass mock notes --for notes --client cursor",
		RunE:    m.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&m.timing, "timing", false, "keep the recorded delays")
	bindListen(flags, &m.listen)
	flags.StringVar(&m.entry, "for", "", "point the entry with this `name` in a client's config at the mock")
	m.where.bind(flags)
	flags.BoolVar(&m.dryRun, "dry-run", false, "with --for, print the change, and write nothing")
	flags.Bool("was-unwrapped", false, "no effect; tells unmock to take the proxy out too")
	flags.Lookup("was-unwrapped").Hidden = true
	return in.reports(cmd)
}

func (m *mocker) run(cmd *cobra.Command, args []string) error {
	if cmd.ArgsLenAtDash() == 1 {
		if o, ok := wrapped.Mocked(args[1:]); ok {
			return m.standIn(args[0], o)
		}
	}
	switch {
	case len(args) > 1:
		return errors.New("give one session, and no command: a mock starts no server")
	case m.entry != "" && m.listen.Addr != "":
		return errors.New("give either --for or --listen, not both")
	case m.entry == "" && (m.where != selection{} || m.dryRun || m.json):
		return errors.New("--client, --config, --project, --dry-run and --json go with --for NAME")
	case sessionRef(args) == "-" && m.entry+m.listen.Addr == "":
		return errors.New("a mock hears its client on standard input, so the session cannot come from there; give a file, or use --listen")
	}
	path, discard, err := m.recordingFile(cmp.Or(sessionRef(args), m.entry))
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
	if m.entry == "" {
		discard() // at once where an open file can go, since a mock is often killed
	}
	server := mock.Server{Recording: recording, Timing: m.timing, Missed: m.say}
	switch {
	case m.entry != "":
		return m.point(path)
	case m.listen.Addr != "":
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

// recordingFile returns an absolute path, which a config can hold.
func (m *mocker) recordingFile(ref string) (path string, discard func(), err error) {
	l, err := m.library()
	if err != nil {
		return "", func() {}, err
	}
	defer l.Close()
	if path, discard, err = fileOf(l, ref); err == nil {
		path, err = filepath.Abs(path)
	}
	return path, discard, err
}

// point changes a client's entry to start the mock.
func (m *mocker) point(recording string) error {
	c, err := m.readConfigs(m.where)
	if err != nil {
		return err
	}
	servers, err := c.named([]string{m.entry})
	if err != nil {
		return err
	}
	// An entry that loses to another in every project is never started.
	used := slices.DeleteFunc(slices.Clone(servers), func(s *configfinder.Server) bool {
		return slices.Contains(servers, s.ShadowedBy) && s.ShadowedBy.Project == s.Project
	})
	edits, err := c.Mock(recording, m.timing, used...)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		if edit.File.Project != "" {
			m.warn("%s: %s", edit.File.Path, configfinder.SharedFileWarning)
		}
	}
	return m.apply(c, edits, "Mocked", "to use the mock")
}

// standIn is what a mocked entry runs: the mock behind the proxy, so that its traffic is recorded.
func (m *mocker) standIn(recording string, o wrapped.Options) error {
	if _, err := os.Stat(recording); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the mock's recording is gone from %s; put the real server back with `sightglass unmock %s`", recording, o.Name)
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
		Home: cmp.Or(o.Home, m.home), LogDir: m.logDir, Header: trace.Header{Name: wrapped.MockName(o.Name), Client: o.Client, Origin: trace.FromMock},
	})
}
