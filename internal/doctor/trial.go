package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/configfinder"
	"sightglass/internal/analysis/known"
	"sightglass/internal/base/phrase"
	"sightglass/internal/base/wait"
	"sightglass/internal/debuglog"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
	"sightglass/internal/process/proctree"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/mcpclient"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/session"
)

const (
	// settleTime is how long a server gets to end by itself, and its last output to arrive.
	settleTime = time.Second
	// keptLines is how many lines of each stream are kept: half from its start, and half from its end.
	keptLines = 400
	maxLine   = 2000
	// keptStdout is how many bytes of stdout are kept as they came, to see how the server frames its messages.
	keptStdout = 16 << 10
	// DefaultLinger is how long a server must stay up after it has answered.
	DefaultLinger = 2 * time.Second
	clientName    = "sightglass-doctor"
)

// overtime is how long past the client's limit a server is still waited for, to
// tell one that is slow from one that never answers.
func overtime(limit time.Duration) time.Duration { return min(4*limit, 30*time.Second) }

// An outcome is what came of one launch.
type outcome struct {
	answered bool          // it shook hands and listed its tools, in time or not, and stayed up
	took     time.Duration // until the handshake
	timedOut bool
	ending   string // why there was no answer, as a sentence
	server   string // its name and version
	tools    int    // negative if it has none to list

	died     bool   // it failed after it had answered
	recorded bool   // that was in a real session, in a way that no trial repeats
	gaveUp   bool   // it was that the client timed out in a call
	status   int    // its exit status, or -1
	refusal  string // the error that it answered with

	stderr, stray []string
	// stdout is the start of that stream. lateStdout is what came there only after stdin was closed.
	stdout, lateStdout string
	matches            []known.Match // nil until they are needed
}

// launch starts the entry exactly as it is written, shakes hands, lists the
// tools and ends the whole tree. It calls no tool.
func (x *attempt) launch(ctx context.Context, limit time.Duration) *outcome {
	if x.server.Fault != "" {
		return nil
	}
	tree, pipes, err := x.start()
	debuglog.Note("trial", "server", x.server.Name, "client", x.client, "command", x.entry.Argv, "limit", limit, "error", err)
	if err != nil {
		return &outcome{ending: "The server could not be started: " + x.redactor.String(trace.Cause(err)) + ".", refusal: trace.Cause(err), status: -1}
	}
	defer pipes.Close()
	debuglog.Failure("guarding the trial", tree.Watch(x.Finder.Proxy)) // without it, only a doctor that is killed leaves the server behind
	var stderr, stray lines
	logged := make(chan struct{})
	go func() {
		defer close(logged)
		stderr.read(pipes.Stderr)
	}()
	var stdout streamStart
	client := mcpclient.New(pipes.Stdin, io.TeeReader(pipes.Stdout, &stdout), stray.add)

	handshake, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	go func() {
		// A child may hold stdout open after the server itself has gone.
		<-tree.Done()
		wait.For(client.Closed(), settleTime)
		cancel()
	}()
	o := &outcome{status: -1}
	err = o.shakeHands(handshake, client)
	_, refused := errors.AsType[*mcpclient.Error](err)
	switch o.timedOut = errors.Is(err, context.DeadlineExceeded); {
	case err == nil:
		select {
		case <-ctx.Done():
		case <-time.After(cmp.Or(x.Linger, DefaultLinger)):
		case <-client.Closed(): // a launcher may end, and leave the server running
			o.answered, o.died, o.ending = false, true, "The server answered, but closed its stdout a moment later."
			if wait.For(tree.Done(), settleTime) {
				o.ending = "The server answered, but " + o.ended(tree.Wait()) + " a moment later."
			}
		}
	case refused:
		o.ending, o.refusal = "The server "+x.redactor.String(err.Error())+".", err.Error()
	case o.timedOut:
		o.ending = "The server was still running, but had not answered after " + phrase.Duration(limit) + "."
	case wait.For(tree.Done(), settleTime):
		o.ending = "The server " + o.ended(tree.Wait()) + " before it answered."
	default:
		o.ending = "The server closed its stdout without answering."
	}
	// What a server prints as it is shut down is not why it failed.
	o.stray, o.stdout, o.stderr = stray.all(), stdout.String(), stderr.all()
	pipes.Stdin.Close()
	wait.For(tree.Done(), settleTime/2)
	tree.End()
	if wait.For(logged, settleTime); o.timedOut {
		wait.For(client.Closed(), settleTime/10)
		o.lateStdout = stdout.String()[len(o.stdout):]
	} else {
		o.stderr = stderr.all()
	}
	debuglog.Note("trial ended", "server", x.server.Name, "answered", o.answered, "how", o.ending)
	return o
}

// launchChanged starts a changed copy of the entry, for an experiment that is no repair.
func (x *attempt) launchChanged(ctx context.Context, entry configfinder.Entry, limit time.Duration) *outcome {
	server := x.Finder.Revise(x.server, entry)
	if server == nil || server.Fault != "" || x.breaksRule(x.server, server) {
		return new(outcome)
	}
	return x.newAttempt(x.subject, server, x.setting).launch(ctx, limit)
}

func (x *attempt) start() (*proctree.Tree, proctree.Pipes, error) {
	words := x.words
	if x.entry.Proxy != "" { // a trial is no session
		words = slices.Insert(slices.Clone(words), len(words)-len(x.entry.Argv)-1, "--out", os.DevNull)
	}
	program, err := x.given.Find(cmp.Or(x.loggedProgram(), words[0]))
	if words[0] == x.Finder.Home.Proxy() && !x.subject.Server.Wrapped {
		program, err = x.Finder.Proxy, nil // the stable copy is made when the cure is written
	}
	if err != nil {
		return nil, proctree.Pipes{}, err
	}
	if x.given.Windows() && launch.IsBatch(program) && x.habits.Scripts == launch.BareCmd {
		words = slices.Concat([]string{"cmd.exe", "/c", program}, words[1:])
		program = x.given.Get("SYSTEMROOT") + `\System32\cmd.exe`
	}
	return proctree.StartPiped(proctree.Command{Program: program, Argv: words, Env: x.given.Env, Dir: x.given.Dir, NoTerminal: true})
}

func (o *outcome) shakeHands(ctx context.Context, client *mcpclient.Client) error {
	began := time.Now()
	greeting, err := client.Handshake(ctx, mcpclient.Named(clientName))
	if err != nil {
		return fmt.Errorf("refused the handshake: %w", err)
	}
	hello := greeting.Result
	if !hello.Get("protocolVersion").Exists() && !hello.Get("supportedVersions").Exists() {
		flaw := &mcpclient.Error{Code: mcp.CodeInternal, Message: "no protocol version"}
		return fmt.Errorf("answered the handshake, but not as an MCP server: %w", flaw)
	}
	o.took, o.tools = time.Since(began), -1
	info := cmp.Or(hello.Get("serverInfo").Raw, hello.Get(mcp.ServerInfoPath).Raw)
	o.server = jsonrpc.Clip(strings.TrimSpace(gjson.Get(info, "name").String()+" "+gjson.Get(info, "version").String()), 100)
	if hello.Get("capabilities.tools").Exists() {
		list, err := client.Call(ctx, mcp.ListTools, nil)
		if err != nil {
			return fmt.Errorf("answered the handshake, but could not list its tools: %w", err)
		}
		o.tools = len(list.Get("tools").Array())
	}
	o.answered = true
	return nil
}

func (x *attempt) proof() string {
	return "When started as " + x.client + " starts it, " + x.outcome.proof(x.redactor, "it")
}

// proof says what a good server did. The pronoun stands for one that gave no name.
func (o *outcome) proof(r *redact.Redactor, pronoun string) string {
	proof := cmp.Or(r.String(o.server), pronoun) + " answered in " + phrase.Duration(o.took)
	if o.tools < 0 {
		return proof + "."
	}
	return proof + " and listed " + phrase.Count(o.tools, "tool") + "."
}

// ended notes how the server ended, and says it as a clause.
func (o *outcome) ended(exit proctree.Exit) string {
	if exit.Signal != "" {
		return (&trace.Ending{Signal: exit.Signal}).String()
	}
	o.status = exit.Code
	return (&trace.Ending{ExitCode: &exit.Code}).String()
}

func openSession(path string) (*session.Stream, error) { return session.Open(path, session.Observer{}) }

// recordedFailure returns the server's last real launch as an outcome, if it
// never answered and the entry's command has not changed since.
func (d *Doctor) recordedFailure(x *attempt) *outcome {
	last := d.Launches[x.server.Key()]
	if last.Trouble() == "" || last.Facts.Answered || !x.server.Wrapped && last.Origin != trace.FromLog || len(x.argv) == 0 {
		return nil
	}
	var stderr, stray lines
	s, err := session.Open(last.Path, session.Observer{Record: func(r *trace.Record) {
		switch r.Type {
		case trace.Stderr:
			stderr.add(r.Text)
		case trace.Stray:
			stray.add(r.Text)
		}
	}})
	if err != nil {
		return nil
	}
	defer s.Close()
	if argv := s.Header.Launch.Argv; s.ReadAll() != nil || !s.Header.Logged && (len(argv) != len(x.argv) || launch.Name(argv[0]) != x.name()) {
		return nil
	}
	o := &outcome{ending: "The server " + s.Ending.String() + ".", status: -1, stderr: stderr.all(), stray: stray.all()}
	if s.Header.Logged { // the catalogue knows the clients' own wording
		o.refusal = s.Ending.Error
	}
	return o
}
