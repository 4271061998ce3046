package fuzz

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
)

// A server is the target through all its restarts.
type server struct {
	rec      *Recording
	target   replay.Target
	redactor *redact.Redactor
	// listing follows every trial: its answer shows that the server is still there, and flushes what it wrote.
	listing call
	tools   map[string]tool // as the server lists them now, or else as they were recorded

	player   *replay.Player // nil while the server is not running
	folder   string         // holds the player's recording, which is not kept
	patience time.Duration
	history  []call        // since the start
	unsent   error         // why a call could not be made, if one could not
	slowest  time.Duration // of the unchanged calls
}

func newServer(rec *Recording, target replay.Target) *server {
	s := &server{rec: rec, target: target, listing: call{method: mcp.ListTools, source: -1}, tools: map[string]tool{}}
	s.redactor = redact.ForDisplay(os.Environ())
	for _, secret := range rec.Script.Secrets() {
		s.redactor.Learn(secret)
	}
	for name, definition := range rec.Script.Tools {
		s.tools[name] = toolOf(gjson.Parse(definition))
	}
	// A server need not answer for what it does not offer.
	if calls := rec.calls(); !slices.ContainsFunc(calls, func(c call) bool { return c.method == mcp.CallTool }) {
		if i := slices.IndexFunc(calls, call.mutable); i >= 0 {
			area, _, _ := strings.Cut(calls[i].method, "/")
			s.listing.method = area + "/list"
		}
	}
	return s
}

func (s *server) running() bool { return s.player != nil }

func (s *server) tool(c call) tool {
	if c.method != mcp.CallTool {
		return tool{}
	}
	return s.tools[c.name]
}

// mayChange reports whether a call is of a tool that is not marked read-only.
func (s *server) mayChange(c call) bool { return c.method == mcp.CallTool && !s.tool(c).readOnly }

// start replaces any running server by a fresh one, and returns what is wrong before any call.
func (s *server) start(ctx context.Context, patience time.Duration) (opening []fault, err error) {
	if s.stop(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if s.folder, err = os.MkdirTemp("", "sightglass-fuzz-"); err != nil {
		return nil, err
	}
	s.patience, s.history = patience, nil
	if s.player, err = replay.Start(ctx, s.rec.Script, s.target, replay.Options{Timeout: patience, Out: filepath.Join(s.folder, "run.jsonl")}); err != nil {
		return nil, err
	}
	reply, lost, err := s.play(ctx, s.listing)
	if err != nil {
		return nil, err
	} else if lost != nil {
		return nil, errors.New(strings.Join(append([]string{"the server fails before any call. " + lost.problem}, lost.stderr...), "\n  "))
	}
	for _, definition := range reply.Result.Get("tools").Array() {
		s.tools[definition.Get("name").Str] = toolOf(definition)
	}
	return s.oddities(false), nil
}

func (s *server) stop() (outcome replay.Outcome) {
	if s.player != nil {
		outcome = s.player.Close()
	}
	if s.folder != "" {
		_ = os.RemoveAll(s.folder) // it is in the temporary folder
	}
	s.player, s.folder = nil, ""
	return outcome
}

// play makes one call. If the server ends or stalls, it is stopped, and lost says how.
func (s *server) play(ctx context.Context, c call) (reply jsonrpc.Message, lost *fault, err error) {
	reply, err = s.player.Play(ctx, s.rec.step(c))
	if errors.Is(err, replay.ErrHung) || errors.Is(err, replay.ErrEnded) {
		outcome := s.stop()
		lost = &fault{kind: Crash, problem: cmp.Or(outcome.Failure, "The server ended."), stderr: outcome.Stderr}
		if errors.Is(err, replay.ErrHung) {
			lost.kind = Hang
		}
		return reply, lost, nil
	}
	if cutOff(reply) {
		s.stop()
		return reply, &fault{kind: Crash, problem: s.redactor.String(reply.Error.Get("message").Str)}, nil
	}
	return reply, nil, err
}

// try sends the last request of a trial to the running server, and judges what follows.
func (s *server) try(ctx context.Context, t trial, strict bool) (faults []fault, err error) {
	if t.line != "" {
		s.player.Send(t.line)
	} else {
		c, began := t.last(), time.Now()
		s.history = append(s.history, c)
		reply, lost, err := s.play(ctx, c)
		if _, unknown := errors.AsType[replay.MissingError](err); unknown {
			s.unsent = err // the call that issues its token was left out or refused
			return nil, nil
		} else if err != nil {
			return nil, err
		} else if lost != nil {
			return []fault{*lost}, nil
		}
		if len(t.mutations) == 0 {
			s.slowest = max(s.slowest, time.Since(began))
		}
		if reply.Raw != "" {
			faults = s.tool(c).judge(c, reply, strict)
		}
	}
	for i := range faults {
		faults[i].problem = s.redactor.String(faults[i].problem)
	}
	switch _, lost, err := s.play(ctx, s.listing); {
	case err != nil:
		return nil, err
	case lost != nil:
		return append(faults, *lost), nil
	}
	return append(faults, s.oddities(t.line != "")...), nil
}

// oddities returns what the server wrote that was no reply. An error is a fit answer to a broken line.
func (s *server) oddities(afterLine bool) (faults []fault) {
	for _, odd := range s.player.Oddities() {
		topic := string(odd.Kind)
		if refusal := afterLine && odd.IsError; !refusal && !slices.ContainsFunc(faults, func(f fault) bool { return f.topic == topic }) {
			faults = append(faults, fault{kind: InvalidReply, problem: "The server " + topic + ": " + s.redactor.String(odd.Text), topic: topic})
		}
	}
	return faults
}

// replay plays a whole trial, on a fresh server if asked or if none is running. If the
// server is lost to one of the earlier calls, that fault is returned as early.
func (s *server) replay(ctx context.Context, t trial, fresh, strict bool, patience time.Duration) (faults []fault, early *fault, err error) {
	if fresh || !s.running() || s.patience != patience {
		if faults, err = s.start(ctx, patience); err != nil || t.line == "" && t.base.method == s.listing.method && len(t.before) == 0 {
			return faults, nil, err
		}
	}
	for _, c := range t.before {
		if faults, err = s.try(ctx, trial{base: c}, false); err != nil {
			return nil, nil, err
		} else if !s.running() {
			return nil, &faults[len(faults)-1], nil
		}
	}
	faults, err = s.try(ctx, t, strict)
	return faults, nil, err
}
