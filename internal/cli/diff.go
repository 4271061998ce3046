package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/analysis/project"
	"sightglass/internal/doctor"
	"sightglass/internal/playback/golden"
	"sightglass/internal/sessions/library"
)

const (
	modeHelp   = "structural (keys, types and shapes), semantic (values without noise, the default) or strict"
	ignoreHelp = "a `path` to leave out, such as etag or result.items[*].rank; repeatable"
)

type diffRun struct {
	*invocation
	mode, lastGood   string
	ignore           []string
	showIgnored, all bool
}

func diffCommand(in *invocation) *cobra.Command {
	run := &diffRun{invocation: in}
	cmd := &cobra.Command{
		Use:   "diff BEFORE AFTER | --last-good SERVER",
		Short: "Compare two sessions, or say what changed since a server last worked",
		Long: "Align two sessions' calls by what they are, and show what differs in them, and in the tools, versions,\n" +
			"launch and findings. It exits 0 for no difference and 1 for any. BEFORE and AFTER are each a SESSION.\n" +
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
	flags.StringVar(&run.mode, "mode", "", modeHelp)
	flags.StringArrayVar(&run.ignore, "ignore", nil, ignoreHelp)
	flags.StringVar(&run.lastGood, "last-good", "", "compare this `server`'s newest session with its last good one")
	flags.BoolVar(&run.showIgnored, "show-ignored", false, "list the fields that differ and were ignored")
	flags.BoolVar(&run.all, "all", false, "list unchanged calls too")
	return in.reports(cmd)
}

func (run *diffRun) options() (o diff.Options, err error) {
	file, err := project.Find(".")
	if err != nil {
		return o, err
	}
	o.Lint = file.Check.Options
	o.Lint.Baseline = "" // BEFORE is the baseline
	o.Rules, err = diffRules(file, run.mode, run.ignore)
	return o, err
}

// diffRules are a project's, with the flags applied.
func diffRules(file *project.File, mode string, ignore []string) (r diff.Rules, err error) {
	r.Mode, err = diff.ParseMode(cmp.Or(mode, file.Diff.Mode, string(diff.Semantic)))
	for _, text := range slices.Concat(ignore, file.Diff.Ignore) {
		pattern, bad := diff.ParsePattern(text)
		r.Ignore, err = append(r.Ignore, pattern), cmp.Or(err, bad)
	}
	return r, err
}

// alike is golden.Alike, with the project's rules and a temporary folder.
func alike(paths [2]string) (_ [2]string, remove func(), err error) {
	var dir string
	remove = func() { os.RemoveAll(dir) }
	_, rules, err := snapshotRules(".")
	if err == nil {
		paths, err = golden.Alike(paths, rules, func() (_ string, err error) {
			dir, err = os.MkdirTemp("", "sightglass-compare-")
			return dir, err
		})
	}
	return paths, remove, err
}

func (run *diffRun) compare(ctx context.Context, refs []string) error {
	o, err := run.options()
	if err != nil {
		return err
	}
	w, err := run.workspace()
	if err != nil {
		return err
	}
	l := w.Library()
	defer l.Close()
	bar := run.startProgress("Comparing")
	defer bar.stop()
	var paths []string
	if run.lastGood != "" {
		paths, err = sinceLastGood(l, run.lastGood)
	}
	for _, ref := range refs {
		path, remove, failure := fileOf(l, ref)
		defer remove()
		paths, err = append(paths, path), cmp.Or(err, failure)
	}
	if err != nil {
		return err
	}
	pair, remove, err := alike([2]string(paths))
	defer remove()
	if err != nil {
		return err
	}
	o.Runtime = (&doctor.Doctor{Finder: w.Finder()}).Runtime
	o.Progress = func(share float64) { bar.set(fmt.Sprintf("Comparing: %.0f%% read", 100*share)) }
	// Most of what is allocated is one payload's, so collecting is put off until memory matters.
	debug.SetGCPercent(150)
	debug.SetMemoryLimit(420 << 20)
	c, err := diff.Compare(ctx, pair[0], pair[1], o)
	if bar.stop(); err != nil {
		return err
	}
	defer c.Close()
	cause := ""
	if run.lastGood != "" {
		cause = c.LikelyCause()
	}
	if run.json {
		run.out.comparisonJSON(c, cause)
	} else {
		run.out.comparison(c, cause, run.all, run.showIgnored)
	}
	if c.Different() {
		return exitFailed
	}
	return nil
}

func sinceLastGood(l *library.Library, ref string) ([]string, error) {
	path, err := l.Find(ref)
	if err == nil {
		err = l.Scan()
	}
	if err != nil {
		return nil, err
	}
	l.Count(time.Time{})
	path, _ = filepath.Abs(path)
	now, known := l.Summary(path)
	if !known {
		return nil, fmt.Errorf("%s is not in the folder of sessions, so it has no earlier ones", ref)
	}
	good, err := diff.LastGood(l.List(), now)
	return []string{good.Path, path}, err
}
