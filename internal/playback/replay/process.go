package replay

import (
	"cmp"
	"errors"
	"fmt"
	"index/suffixarray"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightglass/internal/base/wait"
	"sightglass/internal/debuglog"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/proctree"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
	"sightglass/internal/relay/record"
	"sightglass/internal/sessions/session"
)

// An Outcome is how a replay ended.
type Outcome struct {
	Path   string // the recording of it
	ID     string
	Hung   bool
	Stderr []string // the server's last lines
	trace.Replay

	unstarted error
}

// Keep writes what a comparison needs into the replay's recording, so that the verdict is the same wherever it is asked for.
func (o Outcome) Keep(t Target) error {
	var sent []byte
	s, err := session.Open(o.Path, session.Observer{Record: func(r *trace.Record) {
		if r.From == trace.Client && len(o.Handles) > 0 {
			sent = append(sent, r.Message...)
		}
	}})
	if err != nil {
		return err
	}
	err = s.ReadAll()
	s.Close()
	// A handle that the recording lacks was taken for a secret.
	kept, recorded := o.Replay, suffixarray.New(sent)
	kept.Handles = maps.Clone(o.Handles)
	maps.DeleteFunc(kept.Handles, func(live, _ string) bool {
		return recorded.Lookup([]byte(strings.Trim(jsonrpc.Quote(live), `"`)), 1) == nil
	})
	kept.Failure = redact.ForDisplay(t.System.Env).String(kept.Failure)
	if s.Header.Replay = &kept; err == nil {
		err = trace.ReplaceHeader(o.Path, s.Header)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the replay's verdict in %s: %w", o.Path, err)
	}
	return nil
}

// A process is the proxy in front of a target.
type process struct {
	tree   *proctree.Tree
	pipes  proctree.Pipes
	path   string
	id     string
	logged chan struct{}
	said   strings.Builder // the start of its stderr, for when it could not even record
}

func (t Target) start(o Options, secrets []string) (*process, error) {
	replay, file := record.NewReplay(t.Name, secrets)
	if o.live != nil {
		replay.Origin = trace.FromTry
	}
	path, err := filepath.Abs(cmp.Or(o.Out, filepath.Join(cmp.Or(o.Folder, t.Workspace.Sessions), file)))
	if err != nil {
		return nil, err
	}
	words := slices.Concat([]string{t.Workspace.Proxy, "run"}, t.Flags,
		[]string{"--name", t.Name, "--client", t.Client, "--entry", t.Entry, "--home", string(t.Workspace.Home), "--out", path, "--capture", string(trace.Full)})
	if t.Argv != nil {
		words = slices.Concat(words, []string{"--"}, t.Argv)
	}
	p := &process{path: path, id: replay.ID, logged: make(chan struct{})}
	env := t.System.With(replay.Variable()).Env
	if p.tree, p.pipes, err = proctree.StartPiped(proctree.Command{Program: t.Workspace.Proxy, Argv: words, Env: env, Dir: t.System.Dir, NoTerminal: true}); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", t.Name, err)
	}
	debuglog.Failure("guarding the server", p.tree.Watch(t.Workspace.Proxy)) // without it, the server still sees its input end
	go func() {
		defer close(p.logged)
		_, _ = io.CopyN(&p.said, p.pipes.Stderr, 4096)
		_, _ = io.Copy(io.Discard, p.pipes.Stderr)
	}()
	return p, nil
}

// Close ends the server as a client would, and says how it went. Only the first call does the work.
func (p *Player) Close() Outcome {
	p.closing.Do(func() { p.outcome = p.close() })
	return p.outcome
}

func (p *Player) close() Outcome {
	p.mu.Lock()
	o := Outcome{Path: p.path, ID: p.id, Hung: p.hung}
	o.Replay = trace.Replay{Of: p.script.Header.ID, Until: p.script.rows, Failure: p.failure, Notes: slices.Concat(p.script.Notes, p.notes)}
	left := p.left
	p.mu.Unlock()
	p.handles.mu.Lock()
	o.Handles = maps.Clone(p.handles.used)
	p.handles.mu.Unlock()

	// A server that has just died must be seen to have done so before it is asked to stop.
	if left != "" {
		wait.For(p.tree.Done(), time.Second)
	}
	wait.For(p.client.Written(), time.Second/2)
	p.pipes.Stdin.Close()
	if busy := o.Hung || p.abandoned.Load(); busy || !wait.For(p.tree.Done(), time.Second) {
		p.tree.Terminate()
		// The proxy goes on for as long as it has records to write.
		grace := 5 * time.Second
		if busy {
			grace = time.Second / 2
		}
		wait.For(p.tree.Done(), grace)
	}
	p.tree.End()
	wait.For(p.logged, time.Second)
	p.pipes.Close()
	<-p.logged

	s, err := session.Open(p.path, session.Observer{})
	if err == nil {
		defer s.Close()
		err = s.ReadAll()
	}
	switch said := strings.TrimPrefix(strings.TrimSpace(p.said.String()), "sightglass: "); {
	case err != nil || s.Header.ID != p.id:
		o.unstarted = errors.New(cmp.Or(said, "the session could not be recorded in "+p.path))
		return o
	case s.Ending != nil && s.Ending.Error != "":
		o.unstarted = fmt.Errorf("cannot start %s: %s", s.Header.Name, s.Ending.Error)
	case o.Failure != "":
	case left != "" && s.Ending != nil && s.Ending.Asked == "":
		o.Failure = "The server " + s.Ending.String() + " " + left + "."
	case left != "":
		o.Failure = "The server closed its output " + left + "."
	case s.Ending != nil && s.Ending.Failed():
		o.Failure = "The server " + s.Ending.String() + "."
	}
	o.Stderr = s.Stderr
	return o
}
