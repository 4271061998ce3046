package actions

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/analysis/project"
	"sightglass/internal/debuglog"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/golden"
)

// A VerifyRequest names snapshots, or folders of them, and what to run them against.
type VerifyRequest struct {
	Paths   []string
	Against Against
	Tolerance
	Timeout time.Duration
	Keep    string // a folder for the recording of each run
	// BreakingOnly passes the differences that cannot break a caller, such as a new tool.
	BreakingOnly bool
}

// A VerifyPlan is what running one snapshot would start.
type VerifyPlan struct {
	Path   string
	Target Target
	// Fault says why it cannot be run. It is a Doubt if the user has yet to choose its entry.
	Fault error
	// Hash differs if the file or the target does, so that only what the user saw is run.
	Hash string

	configs *Configs
	server  string // as the snapshot names it
	options golden.Options
}

// PlanVerify finds each snapshot's server and its project's rules.
func (c *Configs) PlanVerify(r VerifyRequest) (plans []*VerifyPlan, err error) {
	var given Target
	if r.Against.given() {
		if given, err = c.caller.GivenTarget(r.Against); err != nil {
			return nil, err
		}
	}
	for _, root := range r.Paths {
		paths, err := golden.Find(root)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			p := &VerifyPlan{Path: path, Target: given, configs: c}
			p.options = golden.Options{Timeout: r.Timeout, Keep: r.Keep, System: c.System, BreakingOnly: r.BreakingOnly}
			if err := p.readRules(r.Tolerance); err != nil {
				return nil, err
			}
			if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
				p.Fault = errors.New("it is not a file")
			} else if !r.Against.given() {
				p.Fault = p.findTarget(r.Against)
			}
			p.Hash, plans = p.hash(), append(plans, p)
		}
	}
	return plans, nil
}

func (p *VerifyPlan) readRules(t Tolerance) error {
	file, err := p.configs.caller.project(p.Path)
	if err != nil {
		return err
	}
	asked, bad := t.rules(&project.File{Diff: project.Diff{Mode: file.Diff.Mode}})
	p.options.Rules, err = golden.RulesOf(file, p.options.System)
	p.options.Mode, p.options.Ignore = asked.Mode, append(p.options.Ignore, asked.Ignore...)
	return cmp.Or(err, bad)
}

// ErrNoSnapshot is the fault of a plan for a session.
var ErrNoSnapshot = errors.New("it is a session: save it as a snapshot first")

func (p *VerifyPlan) findTarget(a Against) error {
	h, _, err := p.configs.caller.describe(p.Path)
	if err != nil {
		return err
	} else if h.Origin != trace.FromSnapshot {
		return ErrNoSnapshot
	}
	p.server = h.Name
	p.Target, err = p.configs.targetOf(p.Path, h, a)
	return err
}

func (p *VerifyPlan) hash() string {
	if p.Fault != nil {
		return ""
	}
	hash := sha256.New()
	if f, err := os.Open(p.Path); err == nil { // one that cannot be read fails when it is run
		_, _ = io.Copy(hash, io.LimitReader(f, snapshot.MaxSize))
		f.Close()
	}
	fmt.Fprintf(hash, "%q%v%t", p.Path, p.Target.TargetInfo, p.options.BreakingOnly)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// ErrPlanChanged means that what would be run is no longer what the user was shown.
var ErrPlanChanged = errors.New("a snapshot or its server's entry has just changed, so it was not run. Check the calls, and try again")

// A VerifyOrder is the user's word to run a plan.
type VerifyOrder struct {
	Trusted bool              `json:"trusted"` // as in Consent
	Values  map[string]string `json:"values"`  // of the variables that the environment lacks
}

// Permits returns an error if the plan needs more than the user has agreed to.
func (p *VerifyPlan) Permits(o VerifyOrder) error {
	if p.Target.FromFile && !o.Trusted {
		return errUntrusted
	}
	return nil
}

// Run verifies the snapshot, with the files of the run in dir. The comparison is nil if
// nothing was compared, and else the caller must Close it.
func (p *VerifyPlan) Run(ctx context.Context, order VerifyOrder, dir string) (golden.Result, *Comparison) {
	o, err := p.options, cmp.Or(p.Fault, p.Permits(order), ctx.Err(), os.MkdirAll(dir, 0o700))
	if err == nil && p.hash() != p.Hash {
		err = ErrPlanChanged
	}
	if err != nil {
		return golden.Result{Path: p.Path, Status: golden.Error, Problem: err.Error()}, nil
	}
	for name, value := range order.Values {
		o.System = o.System.With(name, value)
	}
	o.Dir = dir
	r := golden.Verify(ctx, p.Path, p.Target.Server, o)
	p.rememberEntry(false)
	if r.After == "" || r.Status == golden.Error {
		return r, nil
	}
	compared, err := diff.Compare(ctx, r.Before, r.After, o.Diff())
	if err != nil {
		r.Status, r.Problem = golden.Error, err.Error()
		return r, nil
	}
	return r, &Comparison{Comparison: compared}
}

// Update saves a result of Run in the snapshot, and starts nothing. The error is golden.ErrNewErrors
// if a call that worked now fails, and the user has not accepted that.
func (p *VerifyPlan) Update(r *golden.Result, acceptErrors bool) error {
	if err := r.Update(acceptErrors); err != nil {
		return fmt.Errorf("%s was not updated: %w", p.Path, err)
	}
	p.Hash = p.hash()
	p.rememberEntry(true)
	return nil
}

// rememberEntry keeps the entry that was run, unless the snapshot has another whose answers it still holds.
func (p *VerifyPlan) rememberEntry(updated bool) {
	ran, own := p.Target.entry, p.configs.rememberedEntry(p.Path, p.server)
	if ran != nil && (own == nil || own.ID() == ran.ID() || updated) {
		debuglog.Failure("remembering the entry", p.configs.remember(p.Path, p.server, ran)) // else the user is asked again
	}
}

// VerifyCommand returns the command lines that run the plans of one file or folder, a line for each server.
func VerifyCommand(root string, plans []*VerifyPlan) string {
	var lines []string
	done := map[TargetInfo]bool{}
	for _, p := range plans {
		if p.Fault != nil || done[p.Target.TargetInfo] {
			continue
		}
		done[p.Target.TargetInfo] = true
		var paths []string
		for _, other := range plans {
			if other.Target.TargetInfo == p.Target.TargetInfo {
				paths = append(paths, other.Path)
			}
		}
		if len(paths) == len(plans) {
			paths = []string{root}
		}
		if p.options.BreakingOnly {
			paths = append(paths, "--breaking-only")
		}
		lines = append(lines, p.configs.System.ForShell(slices.Concat([]string{"sightglass", "verify"}, paths, p.Target.flags())))
	}
	return strings.Join(lines, "\n")
}
