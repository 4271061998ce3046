package golden

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"time"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/playback/replay"
	"sightglass/internal/process/launch"
)

// Options say how to verify.
type Options struct {
	Rules
	Mode    diff.Mode
	Timeout time.Duration // for each call; 0 for the default
	System  launch.System // fills the variables
	Dir     string        // for the files of the run; the caller removes it
	Keep    string        // a folder for the recording of the run; empty for Dir
	// BreakingOnly passes the differences that cannot break a caller.
	BreakingOnly bool
}

// Status is how a snapshot fared.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed" // a difference, a crash or a hang
	Updated Status = "updated"
	Error   Status = "error" // it could not be run
)

// A Result is what came of one snapshot.
type Result struct {
	Path    string
	Status  Status
	Problem string   // a crash or a hang, or why it could not be run
	Stderr  []string // after a crash or a hang
	Notes   []string
	// Before and After are snapshots of what was expected and of what happened. They are empty if there is nothing to compare.
	Before, After string
	Session       string // the recording of the run, if there was one
	Summary       diff.Summary
	// NewErrors names the calls that the snapshot has as successes, and that now fail.
	NewErrors []string

	// want is the snapshot as it was read, and next what Update would make of it. Both are nil if nothing differs.
	want, next *snapshot.File
}

// Diff returns the options with which a Result's files are compared.
func (o Options) Diff() diff.Options {
	return diff.Options{Rules: diff.Rules{Mode: cmp.Or(o.Mode, diff.Semantic), Ignore: o.Ignore}}
}

// Verify replays one snapshot against a fresh start of the target, and compares.
func Verify(ctx context.Context, path string, t replay.Target, o Options) Result {
	r := Result{Path: path}
	if err := r.verify(ctx, t, o); err != nil {
		r.Status, r.Problem = Error, err.Error()
	}
	return r
}

func (r *Result) verify(ctx context.Context, t replay.Target, o Options) error {
	script, want, err := replay.LoadSnapshot(r.Path)
	if err != nil {
		return err
	}
	if want.Fuzz != nil {
		return errors.New("it is a case that fuzz saved: run it with `sightglass fuzz`")
	}
	if IsEmpty(want) {
		return errors.New("it has no calls and no lists, so there is nothing to verify")
	}
	if err := script.Fill(Lookup(o.System)); err != nil {
		return unset(err)
	}
	dir, err := os.MkdirTemp(o.Dir, "run")
	if err != nil {
		return err
	}
	outcome, err := replay.Run(ctx, script, t, replay.Options{Timeout: o.Timeout, Folder: cmp.Or(o.Keep, dir)})
	if err != nil {
		return err
	}
	if r.Session, r.Notes = outcome.Path, outcome.Notes; outcome.Failure != "" {
		r.Status, r.Problem, r.Stderr = Failed, outcome.Failure, outcome.Stderr
		return nil
	}
	return r.judge(ctx, want, script.With(), outcome, o) // the steps are done with
}

// judge compares a snapshot with the recording of its replay.
func (r *Result) judge(ctx context.Context, want *snapshot.File, script *replay.Script, outcome replay.Outcome, o Options) error {
	got, err := Replayed(want, script, outcome, o.Rules)
	if err != nil {
		return err
	}
	pair, err := writePair(o.Dir, want, got)
	if err != nil {
		return err
	}
	r.Before, r.After = pair[0], pair[1]
	changed := changedCalls(want, got, o.Diff().Rules)
	got.Calls = nil // the rest need not be held while the files are compared
	c, err := diff.Compare(ctx, r.Before, r.After, o.Diff())
	if err != nil {
		return err
	}
	defer c.Close()
	if r.Summary, r.Status = c.Summary, Passed; !c.Different() {
		return nil
	}
	if !o.BreakingOnly || c.Breaking() {
		r.Status = Failed
	}
	r.want, r.next = want, updated(want, got, changed, c)
	r.NewErrors = newErrors(want, r.next)
	return nil
}

// unset words a MissingError for a snapshot.
func unset(err error) error {
	missing, _ := errors.AsType[replay.MissingError](err)
	var each []string
	for _, v := range missing {
		each = append(each, v.Name+" (the "+v.Where+")")
	}
	return fmt.Errorf("set %s in the environment: the snapshot needs the value, and does not store it", phrase.List(each))
}

// Replayed returns a snapshot with the outcomes that its replay had.
func Replayed(want *snapshot.File, script *replay.Script, outcome replay.Outcome, r Rules) (*snapshot.File, error) {
	live, err := replay.LoadWhole(outcome.Path)
	if err != nil {
		return nil, err
	}
	n := r.normaliser(live, script.Secrets())
	maps.Copy(n.handles, script.Samples())
	for value, sample := range outcome.Handles {
		if placeholder, is := script.Samples()[sample]; is {
			n.bind(value, placeholder)
		} else if diff.IsPlainID(value) && diff.IsPlainID(sample) {
			n.earlier[value] = sample
		}
	}
	n.expect(want)
	got := n.head()
	got.Bare = want.Bare
	if got.ClientCapabilities, got.Answers = want.ClientCapabilities, want.Answers; want.Capabilities == "" {
		got.Capabilities = ""
	}
	// The replay made the same calls in the same order, and listed again only where a list had just changed.
	steps := live.Steps
	live.Steps = nil
	next := func(method string, repeats bool) snapshot.Call {
		var step *replay.Step
		for len(steps) > 0 && (step == nil || repeats && steps[0].Method == method) {
			step, steps[0] = steps[0], nil // a long session is not held twice
			if steps = steps[1:]; step.Method != method {
				step = nil
			}
		}
		if step == nil {
			return snapshot.Call{}
		}
		return n.call(step)
	}
	follows := func(i int, method string) bool { return i < len(want.Calls) && want.Calls[i].Method == method }
	for _, l := range snapshot.Listings {
		if *l.In(want) != nil {
			*l.In(got) = entriesOf(next(l.Method, !follows(0, l.Method)).Result, &l)
		}
	}
	for i, c := range want.Calls {
		made := next(c.Method, snapshot.ListingOf(c.Method) != nil && !follows(i+1, c.Method))
		if c.Asks, c.Error = made.Asks, made.Error; made.Result != c.Result { // else the two share it
			c.Result = made.Result
		}
		got.Calls = append(got.Calls, c)
	}
	return got, nil
}
