// Package leave takes Sightglass out of every config, and deletes its data.
package leave

import (
	"fmt"
	"os"
	"slices"
	"time"

	"sightglass/internal/base/home"
	"sightglass/internal/base/phrase"
	"sightglass/internal/debuglog"
	"sightglass/internal/formats/trace"
	"sightglass/internal/relay/opener"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/workspace"
)

// A Report says what leaving would do, or what it did.
type Report struct {
	Folder  string  `json:"folder"`
	Entries []Entry `json:"entries"`
	// Sessions is the number of sessions that are deleted.
	Sessions int   `json:"sessions"`
	Bytes    int64 `json:"bytes"` // the size of all the deleted files
	// Kept names what stays in the data folder. If there is no reason, those files do not belong to Sightglass.
	Kept    []string `json:"kept"`
	Reasons []string `json:"reasons"` // why they stay
	// Again is the command that finishes the job once the reasons are gone. It works with the app removed.
	Again string `json:"again,omitempty"`
	// Notes are what the user should know before agreeing, and what each client needs afterwards.
	Notes []string `json:"notes"`
}

// Plan changes nothing. Projects are looked in beside those that the clients and the history list.
func Plan(w *workspace.Workspace, projects ...string) Report {
	c := findConfigs(w.Finder(projects...))
	r := newReport(w)
	r.Entries, r.Notes = c.entries(), append(r.Notes, c.lost()...)
	r.clear(w, c.obstacles(), true)
	return r
}

// Run unwraps every entry that it can, and then deletes the data. While any entry
// may still start the proxy, all that such an entry needs is kept.
func Run(w *workspace.Workspace, projects ...string) Report {
	c := findConfigs(w.Finder(projects...))
	r := newReport(w)
	var failures []string
	for _, file := range c.files {
		done, err := c.release(file)
		if r.Entries = append(r.Entries, done...); err != nil {
			failures = append(failures, fmt.Sprintf("An entry of %s may still start Sightglass: %v.", file.Client.Name, err))
		}
		if note := file.Client.Reload + " for the change to take effect."; len(done) > 0 && !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
	if len(r.Entries) > 0 {
		awaitRestarts(w)
	}
	r.clear(w, append(failures, c.obstacles()...), false)
	deleteWebViewFiles(w)
	return r
}

// awaitRestarts gives clients that watch their config a moment to end the proxies.
func awaitRestarts(w *workspace.Workspace) {
	l := library.New(w.Home.Sessions(), "")
	defer l.Close()
	_ = l.Scan() // deleting reports a failure
	var live []string
	for s := range l.All() {
		if s.Live {
			live = append(live, s.Path)
		}
	}
	for range 30 {
		if live = slices.DeleteFunc(live, isOver); len(live) == 0 {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func isOver(session string) bool {
	f, err := os.Open(session)
	if err != nil {
		return true
	}
	defer f.Close()
	return !trace.Live(f)
}

func newReport(w *workspace.Workspace) Report {
	return Report{Folder: string(w.Home), Entries: []Entry{}, Kept: []string{}, Reasons: []string{}, Notes: []string{}}
}

// clear deletes the data, or with dry only measures it. With any obstacle, what wrapped entries need stays.
func (r *Report) clear(w *workspace.Workspace, obstacles []string, dry bool) {
	f := &folder{home: w.Home, dry: dry, gone: map[string]bool{}}
	if !dry {
		debuglog.CloseFile()
	}
	if live := f.deleteSessions(); len(live) > 0 {
		obstacles = append(obstacles, fmt.Sprintf("Still running through the proxy: %s. Restart the client afterwards, or it may start the proxy again.",
			phrase.List(live)))
	}
	if f.delete(derived); dry || !opener.IsOpen(w.Home) {
		f.delete(ofWindow)
	} else {
		f.faults = append(f.faults, "Sightglass's window is open, and would create the data folder again. Close it.")
	}
	if len(obstacles) == 0 {
		f.forgetSignIns(w.System)
		f.delete(needed())
	}
	r.Sessions, r.Bytes = f.sessions, f.bytes
	if dry && f.pinned > 0 {
		r.Notes = append(r.Notes, "That includes "+phrase.Count(f.pinned, "pinned session")+". Export what you still need.")
	}
	r.Kept = append(r.Kept, f.finish()...)
	r.Reasons = append(append(r.Reasons, obstacles...), f.faults...)
	if len(r.Reasons) > 0 {
		r.Again = again(w, len(obstacles) > 0)
	}
	if w.Sessions != w.Home.Sessions() {
		r.Notes = append(r.Notes, "The sessions in "+w.Sessions+" are outside Sightglass's folder, and stay.")
	}
}

func again(w *workspace.Workspace, proxyKept bool) string {
	words := []string{"sightglass", "uninstall"}
	if _, err := os.Stat(w.Home.Proxy()); err == nil && proxyKept {
		words[0] = w.Home.Proxy()
	}
	if w.Home != home.Default(w.UserHome) {
		words = append(words, "--home", string(w.Home))
	}
	return w.System.ForShell(words)
}
