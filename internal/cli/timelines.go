package cli

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/timeline"
)

// timelines are the sessions that a command reads, oldest first.
type timelines []*timeline.Timeline

func (all timelines) close() {
	for _, t := range all {
		t.Close()
	}
}

// openTimeline takes a pipe, such as a shell's <(…), as well as a file.
func openTimeline(path string, follow bool) (*timeline.Timeline, error) {
	// An index is long-lived and cheap to scan, so the heap need not double between collections.
	debug.SetGCPercent(40)
	budget.reads(path)
	if path == "-" {
		return timeline.OpenPipe(os.Stdin, standardInput, follow)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
		return timeline.Open(path)
	}
	pipe, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return timeline.OpenPipe(pipe, path, follow)
}

// readTimelines reads the session that a command's optional argument names, and if merged those alongside it.
func (in *invocation) readTimelines(args []string, merged bool) (all timelines, err error) {
	bar := in.startProgress("Reading")
	defer bar.stop()
	paths := []string{"-"}
	if sessionRef(args) != "-" {
		l, err := in.library()
		if err != nil {
			return nil, err
		}
		defer l.Close()
		if paths, err = findSessions(l, sessionRef(args), merged); err != nil {
			return nil, err
		}
	}
	return openTimelines(paths, false)
}

// openTimelines reads each as far as it goes now.
func openTimelines(paths []string, follow bool) (all timelines, err error) {
	for _, path := range paths {
		t, err := openTimeline(path, follow)
		if err == nil {
			all, err = append(all, t), t.ReadAll()
		}
		if err != nil {
			all.close()
			return nil, err
		}
	}
	return all, nil
}

// findSessions merges only a session of the library. A file from elsewhere stands alone.
func findSessions(l *library.Library, ref string, merged bool) ([]string, error) {
	if merged && ref == "" && l.Scan() == nil { // a replay or a mock has no client's other sessions beside it
		list := l.Selected()
		if at := slices.IndexFunc(list, func(s library.Summary) bool { return s.Real() }); at >= 0 {
			ref = list[at].Path
		}
	}
	path, err := l.Find(ref)
	if err != nil {
		return nil, err
	}
	if path, err = filepath.Abs(path); err != nil || !merged {
		return []string{path}, err
	}
	if err := l.Scan(); err != nil {
		return nil, err
	}
	l.Count(time.Time{}) // for when each ended, and what its client calls itself
	anchor, known := l.Summary(path)
	if !known {
		return []string{path}, nil
	}
	var paths []string
	for _, s := range l.Alongside(anchor) {
		paths = append(paths, s.Path)
	}
	return paths, nil
}

// noteEndings says what the calls alone do not: gaps, damage, and a server that died.
func (in *invocation) noteEndings(all timelines) {
	for _, t := range all {
		in.noteEnding(t, len(all) > 1)
	}
}

func (in *invocation) noteEnding(t *timeline.Timeline, named bool) {
	prefix := ""
	if named {
		prefix = t.Header.Name + ": "
	}
	for _, notice := range t.Notices() {
		in.warn("%s%s", prefix, notice)
	}
	if t.Ending == nil || !t.Ending.Failed() {
		return
	}
	in.note("%sThe server %s.", prefix, t.Ending)
	for _, line := range t.Stderr {
		in.log.line(paint(dim, "  stderr: "), plain(line))
	}
}
