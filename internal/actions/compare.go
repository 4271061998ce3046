package actions

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/analysis/project"
	"sightglass/internal/doctor"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/golden"
	"sightglass/internal/playback/replay"
	"sightglass/internal/process/launch"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

// Tolerance says which differences count. What it leaves empty comes from the project's file.
type Tolerance struct {
	Mode   diff.Mode `json:"mode"`
	Ignore []string  `json:"ignore"`
}

// A CompareRequest names two sessions, or snapshots, by their paths.
type CompareRequest struct {
	Before string `json:"before"`
	After  string `json:"after"`
	Tolerance
}

// A ReplayReport is what a replay's calls do not say.
type ReplayReport struct {
	Failure string   `json:"failure"` // a crash or a hang
	Stderr  []string `json:"stderr"`
	Notes   []string `json:"notes"`
}

// A Comparison is the verdict on two sessions. The caller must Close it.
type Comparison struct {
	*diff.Comparison
	// Replay is empty unless one session is a replay of the other.
	Replay ReplayReport

	scratch   string
	summaries [2]library.Summary
}

// Different is also true of a replay that crashed or hung, whatever it had answered until then.
func (c *Comparison) Different() bool { return c.Replay.Failure != "" || c.Comparison.Different() }

// Verdict also knows how a replay went.
func (c *Comparison) Verdict() string {
	switch {
	case c.Comparison.Different():
		return diff.Differ
	case c.Replay.Failure != "":
		return diff.ReplayFailed
	case len(c.Replay.Notes) > 0:
		return diff.SameAsFarAsKnown
	}
	return c.Comparison.Verdict()
}

// Close closes the sessions.
func (c *Comparison) Close() {
	if c.Comparison != nil {
		c.Comparison.Close()
	}
	os.RemoveAll(c.scratch)
}

func (t Tolerance) rules(file *project.File) (r diff.Rules, err error) {
	r.Mode, err = diff.ParseMode(cmp.Or(string(t.Mode), file.Diff.Mode, string(diff.Semantic)))
	for _, text := range slices.Concat(t.Ignore, file.Diff.Ignore) {
		pattern, bad := diff.ParsePattern(text)
		r.Ignore, err = append(r.Ignore, pattern), cmp.Or(err, bad)
	}
	return r, err
}

// DiffOptions returns those of the caller's project, with a tolerance applied.
func (c Caller) DiffOptions(t Tolerance) (diff.Options, error) { return c.diffOptions(t, nil) }

// diffOptions looks in other folders too, if the caller is in no project, as a window never is.
func (c Caller) diffOptions(t Tolerance, folders []string) (o diff.Options, err error) {
	file, err := c.project("")
	for i := 0; i < len(folders) && err == nil && file.Path == ""; i++ {
		file, err = project.Find(folders[i])
	}
	if err != nil {
		return o, err
	}
	o.Lint, o.Runtime = file.Check.Options, (&doctor.Doctor{Finder: c.Finder()}).Runtime
	o.Lint.Baseline = "" // the earlier session is the baseline
	o.Rules, err = t.rules(file)
	return o, err
}

// Compare sets two sessions side by side. Progress hears what share has been read, and may be nil.
func (c Caller) Compare(ctx context.Context, r CompareRequest, progress func(share float64)) (_ *Comparison, err error) {
	paths, headers, result := [2]string{r.Before, r.After}, [2]trace.Header{}, &Comparison{}
	for i := 0; i < len(paths) && err == nil; i++ {
		headers[i], result.summaries[i], err = c.describe(paths[i])
	}
	if err != nil {
		return nil, err
	}
	o, err := c.diffOptions(r.Tolerance, c.serverFolders(headers[1], &result.summaries[1]))
	if err != nil {
		return nil, err
	}
	for i, h := range headers {
		if kept := h.Replay; kept != nil && kept.Of == headers[1-i].ID {
			o.Replay, o.Reversed, result.Replay = kept, i == 0, ReplayReport{Failure: kept.Failure, Notes: kept.Notes}
			if kept.Failure != "" {
				result.Replay.Stderr = lastStderr(paths[i])
			}
		}
	}
	if at := slices.IndexFunc(headers[:], func(h trace.Header) bool { return h.Origin == trace.FromSnapshot }); at >= 0 {
		paths, err = c.alike(paths, paths[at], &result.scratch)
	}
	if o.Progress = progress; err == nil {
		result.Comparison, err = diff.Compare(ctx, paths[0], paths[1], o)
	}
	if err != nil {
		result.Close()
		return nil, err
	}
	return result, nil
}

// serverFolders returns where a session's server may have its project: beside each file
// that its command names, or in its working folder. A session from elsewhere has none here.
func (c Caller) serverFolders(h trace.Header, s *library.Summary) (folders []string) {
	if s.Outside || s.Origin == trace.FromImport {
		return nil
	}
	for _, word := range h.Launch.Argv {
		if path := replay.WithHome(word, c.UserHome); filepath.IsAbs(path) {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				folders = append(folders, filepath.Dir(path))
			}
		}
	}
	dir := replay.WithHome(h.Launch.Dir, c.UserHome)
	if info, err := os.Stat(dir); err == nil && info.IsDir() && filepath.IsAbs(dir) {
		folders = append(folders, dir)
	}
	return folders
}

func lastStderr(path string) []string {
	s, err := session.Open(path, session.Observer{})
	if err != nil {
		return nil
	}
	defer s.Close()
	_ = s.ReadAll() // the comparison reports a failure
	return s.Stderr
}

// alike gives both files a snapshot's form, in a new scratch folder, by the rules of the project that the snapshot is in.
func (c Caller) alike(paths [2]string, snapshot string, scratch *string) ([2]string, error) {
	rules, err := c.SnapshotRules(snapshot)
	if err == nil {
		*scratch, err = os.MkdirTemp("", "sightglass-compare-")
	}
	if err != nil {
		return paths, err
	}
	return golden.Alike(paths, rules, *scratch)
}

// Command returns the command line that makes the same comparison.
func (r CompareRequest) Command(system launch.System) string {
	words := []string{"sightglass", "diff", r.Before, r.After, "--mode", string(r.Mode)}
	for _, pattern := range r.Ignore {
		words = append(words, "--ignore", pattern)
	}
	return system.ForShell(words)
}
