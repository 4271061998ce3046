package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/diff"
	"sightglass/internal/analysis/project"
	"sightglass/internal/sessions/library"
)

// bindTolerance adds the flags that say which differences count.
func bindTolerance(flags *pflag.FlagSet, t *actions.Tolerance) {
	flags.StringVar((*string)(&t.Mode), "mode", "", "structural (keys, types and shapes), semantic (values, "+
		"without clock times and fresh ids; the default) or strict")
	flags.StringArrayVar(&t.Ignore, "ignore", nil, "a `path` to leave out, such as etag or result.items[*].rank; repeatable")
}

type diffRun struct {
	*invocation
	actions.Tolerance
	lastGood         string
	showIgnored, all bool
}

func diffCommand(in *invocation) *cobra.Command {
	run := &diffRun{invocation: in}
	cmd := &cobra.Command{
		Use:   "diff BEFORE AFTER | --last-good SERVER",
		Short: "Compare two sessions, or say what changed since a server last worked",
		Long: "Pair the calls of two sessions by name and arguments, and show what differs in the calls, tools, versions,\n" +
			"launch and findings. It exits 1 if they differ, and 0 if not. BEFORE and AFTER are each a SESSION.\n" +
			"Defaults come from the nearest " + project.FileName + ".",
		Example: "  sightglass diff good.jsonl notes --ignore 'items[*].etag'\n  sightglass diff --last-good notes",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 && run.lastGood == "" || len(args) > 0 && run.lastGood != "" {
				return errors.New("give two sessions, or --last-good and a server's name")
			}
			return run.compare(cmd.Context(), args)
		},
	}
	flags := cmd.Flags()
	bindTolerance(flags, &run.Tolerance)
	flags.StringVar(&run.lastGood, "last-good", "", "compare this `server`'s newest session with its last good one")
	flags.BoolVar(&run.showIgnored, "show-ignored", false, "list the fields that differ and were ignored")
	flags.BoolVar(&run.all, "all", false, "list unchanged calls too")
	return in.reports(cmd)
}

func (run *diffRun) compare(ctx context.Context, refs []string) error {
	caller, err := run.caller()
	if err != nil {
		return err
	}
	bar := run.startProgress("Comparing")
	defer bar.stop()
	var paths []string
	var configs *actions.Configs
	if run.lastGood != "" {
		paths, configs, err = run.sinceLastGood(caller, run.lastGood)
	}
	for _, ref := range refs {
		path, remove, failure := run.sessionFile(ref)
		defer remove()
		paths, err = append(paths, path), cmp.Or(err, failure)
	}
	if err != nil {
		return err
	}
	// Most of what is allocated is one payload's, so collecting is put off until memory matters.
	debug.SetGCPercent(150)
	budget.atMost(420 << 20)
	c, err := caller.Compare(ctx, actions.CompareRequest{Before: paths[0], After: paths[1], Tolerance: run.Tolerance}, func(share float64) {
		bar.set(fmt.Sprintf("Comparing: %.0f%% read", 100*share))
	})
	if bar.stop(); err != nil {
		return err
	}
	defer c.Close()
	var cause diff.Cause
	if run.lastGood != "" {
		cause = configs.LikelyCause(c)
	}
	if run.json {
		run.out.comparisonJSON(c, cause)
	} else {
		run.out.comparison(c, cause, run.all, run.showIgnored)
	}
	if c.Different() {
		return exitFailed
	} else if c.NoTraffic() {
		return exitCouldNotRun
	}
	return nil
}

func (run *diffRun) sinceLastGood(caller actions.Caller, ref string) ([]string, *actions.Configs, error) {
	l := caller.Library()
	defer l.Close()
	path, err := l.Find(ref)
	if err == nil {
		err = l.Scan()
	}
	if err != nil {
		return nil, nil, err
	}
	l.Count(time.Time{})
	path, _ = filepath.Abs(path)
	now, known := l.Summary(path)
	if !known {
		return nil, nil, fmt.Errorf("%s is not in the folder of sessions, so there is no earlier session to compare it with", ref)
	}
	active, isActive := l.NewestActive(ref)
	caller.Client = "" // it has chosen the session
	configs, err := caller.ReadConfigs()
	if err != nil {
		return nil, nil, err
	}
	if tried, is := failedByHand(l.Selected(), ref, now, active); is {
		run.note("Using session %s, in which a call that you made by hand failed.", tried.ID)
		now, path, isActive = tried, tried.Path, false
	}
	// An idle session is still worth comparing if the one before it has nothing to be set against.
	if isActive && active.Path != now.Path {
		if good, err := configs.LastGood(l.List(), active); err == nil {
			run.note("Using session %s, since the later sessions of %s have no calls.", active.ID, active.Name)
			return []string{good.Path, active.Path}, configs, nil
		}
	}
	good, err := configs.LastGood(l.List(), now)
	return []string{good.Path, path}, configs, err
}

// failedByHand returns a server's newest session if the user made it by hand and it failed, while the client's sessions show no failure.
func failedByHand(newestFirst []library.Summary, name string, now, active library.Summary) (library.Summary, bool) {
	if !now.Real() || !now.Good() || active.Path != "" && !active.Good() {
		return library.Summary{}, false
	}
	for _, s := range newestFirst {
		if strings.EqualFold(s.Name, name) && (s.Real() || s.ByHand()) {
			return s, s.ByHand() && !s.Good()
		}
	}
	return library.Summary{}, false
}
