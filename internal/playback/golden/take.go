package golden

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// upkeep lists the methods that say nothing of a server's behaviour.
var upkeep = []string{mcp.Ping, mcp.SetLogLevel, mcp.Listen, mcp.ListTasks, mcp.GetTask, mcp.GetTaskResult, mcp.CancelTask, mcp.UpdateTask}

// Take returns the snapshot of a session.
func Take(path string, r Rules) (*snapshot.File, error) {
	f, _, err := TakeWithNotes(path, r)
	return f, err
}

// TakeWithNotes is Take, with a sentence for whatever it left out. With rows, it takes only the calls in those.
func TakeWithNotes(path string, r Rules, rows ...int) (*snapshot.File, []string, error) {
	return take(path, r, nil, rows...)
}

// take writes the session's values as another snapshot does wherever they fit that, unless it is nil.
func take(path string, r Rules, like *snapshot.File, rows ...int) (*snapshot.File, []string, error) {
	s, err := replay.LoadWhole(path)
	switch {
	case err != nil:
		return nil, nil, err
	case s.IsSnapshot():
		f, err := snapshot.Read(path)
		return f, nil, err
	case !s.Facts.Answered:
		return nil, nil, fmt.Errorf("%s never answered in this session, so there is nothing to save", s.Header.Name)
	case len(rows) > 0:
		if err := s.Only(rows); err != nil {
			return nil, nil, err
		}
	}
	notes, unfinished := slices.Clone(s.Notes), 0
	steps := slices.DeleteFunc(slices.Clone(s.Steps), func(step *replay.Step) bool {
		if !slices.Contains(upkeep, step.Method) && step.Result+step.Error == "" {
			unfinished++
		}
		return slices.Contains(upkeep, step.Method) || step.Result+step.Error == ""
	})
	if end := s.Facts.Ending; end != nil && end.Failed() {
		notes = append(notes, "The server "+end.String()+" in this session.")
	}
	if unfinished > 0 {
		notes = append(notes, "Calls that were cancelled or never answered are not saved, which leaves out "+phrase.Count(unfinished, "call")+".")
	}
	n := r.normaliser(s, nil)
	if n.findHandles(steps); like != nil {
		n.expect(like)
	}
	f := n.head()
	listed, changed := map[string]string{}, false
	f.Calls, s.Steps = slices.Grow(f.Calls, len(steps)), nil
	for i, step := range steps {
		// How often a client lists, and in which order, is not the server's behaviour.
		switch c, l := n.call(step), snapshot.ListingOf(step.Method); {
		case l == nil || c.Arguments != "":
			f.Calls = append(f.Calls, c)
		case c.Result == "" || c.Result == listed[c.Method] || gjson.Get(step.Result, "nextCursor").Str != "":
		case len(f.Calls) == 0 || listed[c.Method] == "" && !changed:
			*l.In(f), listed[c.Method] = entriesOf(c.Result, l), c.Result
		default:
			f.Calls, listed[c.Method] = append(f.Calls, c), c.Result
		}
		changed, steps[i] = changed || !step.ReadOnly, nil // a long session is not held twice
	}
	return f, notes, nil
}

// IsEmpty reports whether a snapshot has no calls and no lists, so that verifying it would prove nothing.
func IsEmpty(f *snapshot.File) bool {
	return len(f.Calls) == 0 && !slices.ContainsFunc(snapshot.Listings, func(l snapshot.Listing) bool { return *l.In(f) != nil })
}

// head returns a snapshot with no lists or calls yet.
func (n *normaliser) head() *snapshot.File {
	s := n.script
	n.clock = s.Clock(nil)
	f := &snapshot.File{Server: s.Facts.Server.Name, Protocol: s.Protocol, Bare: s.Bare, Capabilities: n.said(s.Facts.Server.Capabilities, "capabilities")}
	if own := s.Facts.Client.Capabilities; jsonrpc.Except(own) != "{}" {
		f.ClientCapabilities = n.redacted(own)
	}
	for _, a := range n.answers(s.Answers) {
		if !slices.Contains(f.Answers, a) {
			f.Answers = append(f.Answers, a)
		}
	}
	return f
}

func (n *normaliser) answers(recorded []snapshot.Answer) (all []snapshot.Answer) {
	for _, a := range recorded {
		if a.Params != "" {
			a.Params = n.said(jsonrpc.Except(a.Params, "elicitationId"), "params")
		}
		a.Result, a.Error = n.sent(nil, a.Result), n.said(a.Error, "error")
		all = append(all, a)
	}
	return all
}

func (n *normaliser) call(step *replay.Step) snapshot.Call {
	n.begin(step)
	c := snapshot.Call{Method: step.Method, Name: step.Name, Task: gjson.Get(step.Params, "task").Exists() && step.IsCall() && !mcp.IsModern(n.script.Protocol)}
	if arguments := n.sent(step, step.Arguments()); step.Method == mcp.ReadResource {
		c.Name = gjson.Get(arguments, "uri").Str
	} else if jsonrpc.Except(arguments) != "{}" || !gjson.Parse(arguments).IsObject() || step.IsCall() && gjson.Get(step.Params, "arguments").Exists() {
		c.Arguments = arguments
	}
	c.Asks, c.Error = n.answers(step.Asks), n.said(step.Error, "error")
	l := snapshot.ListingOf(step.Method)
	if l == nil || step.Result == "" {
		c.Result = n.said(step.Result, "result")
		return c
	}
	var entries []string
	for _, entry := range gjson.Get(step.Result, l.Member).Array() {
		entries = append(entries, n.said(entry.Raw, l.Member, entry.Get(l.Key).String()))
	}
	slices.SortStableFunc(entries, func(a, b string) int {
		return cmp.Or(strings.Compare(gjson.Get(a, l.Key).String(), gjson.Get(b, l.Key).String()), strings.Compare(a, b))
	})
	c.Result = `{"` + l.Member + `":[` + strings.Join(entries, ",") + `]}`
	return c
}

func entriesOf(result string, l *snapshot.Listing) []string {
	entries := []string{}
	for _, entry := range gjson.Get(result, l.Member).Array() {
		entries = append(entries, entry.Raw)
	}
	return entries
}

// Alike returns two files that can be compared. If either is a snapshot, both become traces
// with placeholders, written in a folder that the caller removes.
func Alike(paths [2]string, r Rules, dir string) ([2]string, error) {
	var files [2]*snapshot.File
	for i, path := range paths {
		if snapshot.IsFile(path) {
			files[i], _ = snapshot.Read(path) // the engine says what it cannot read
		}
	}
	if files[0] == nil && files[1] == nil {
		return paths, nil
	}
	if at := slices.Index(files[:], nil); at >= 0 {
		if files[at], _, _ = take(paths[at], r, files[1-at]); files[at] == nil {
			return paths, nil // the engine says what it cannot compare
		}
	}
	return writePair(dir, files[0], files[1])
}

// writePair writes two snapshots as traces, in a new folder within another.
func writePair(dir string, before, after *snapshot.File) (paths [2]string, err error) {
	if dir, err = os.MkdirTemp(dir, "pair"); err != nil {
		return paths, err
	}
	paths = [2]string{filepath.Join(dir, "expected.jsonl"), filepath.Join(dir, "got.jsonl")}
	now := time.Now()
	for i, f := range []*snapshot.File{before, after} {
		out, err := os.OpenFile(paths[i], os.O_WRONLY|os.O_CREATE, 0o600)
		if err == nil {
			err = errors.Join(f.WriteTraceAsWritten(out, now), out.Close())
		}
		if err != nil {
			return paths, err
		}
	}
	return paths, nil
}
