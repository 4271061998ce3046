package reread

import (
	"crypto/rand"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/base/phrase"
	"sightglass/internal/config/history"
	"sightglass/internal/redact"
	"sightglass/internal/relay/restart"
	"sightglass/internal/sessions/workspace"
	"sightglass/proxy"
)

// An Entry is a [proxy.Entry] in a client's config. Making one reads nothing.
type Entry struct {
	Home       string // overrides Sightglass's folder
	Client, ID string // from the proxy's flags; may be empty
	Started    time.Time
	Running    Launch
	// OwnFlags is set if the proxy's flags are not the entry's, because Sightglass is the client.
	OwnFlags bool
	// Backend returns the server that a launch describes.
	Backend func(Launch) (proxy.Backend, error)

	read    *configfinder.Server // as it was last seen
	certain bool                 // Running was made from that
	// offered is a launch from a project's file, and token what consents to it.
	offered Launch
	token   string
}

func (e *Entry) finder() (*configfinder.Finder, error) {
	w, err := workspace.Open(e.Home, "")
	if err != nil {
		return nil, err
	}
	return w.Finder(), nil
}

func withID(id string, files ...*configfinder.File) *configfinder.Server {
	for _, file := range files {
		if at := slices.IndexFunc(file.Servers, func(s *configfinder.Server) bool { return s.ID() == id }); at >= 0 {
			return file.Servers[at]
		}
	}
	return nil
}

// Remember reads the entry as the client did, so that a later reading shows what was taken out of it.
func (e *Entry) Remember() {
	client := configfinder.ClientByID(e.Client)
	f, err := e.finder()
	if client == nil || e.ID == "" || e.read != nil || err != nil {
		return
	}
	defer debug.FreeOSMemory() // a config can be megabytes, and the proxy is mostly idle
	files, _ := f.UserFiles(client)
	s := withID(e.ID, files...)
	if s == nil {
		s = withID(e.ID, f.InProject(f.System.Abs("."))...)
	}
	if s != nil {
		info, err := os.Stat(s.File.Path)
		e.read, e.certain = s.Alone(), err == nil && info.ModTime().Before(e.Started)
	}
}

// earlier returns the entries that the running launch may have come from, the likeliest first.
func (e *Entry) earlier(f *configfinder.Finder, now *configfinder.Server) (all []*configfinder.Server) {
	if e.certain {
		return []*configfinder.Server{e.read}
	}
	histories, _ := f.Histories([]*configfinder.File{now.File}) // one that cannot be read adds no evidence
	for _, h := range histories {
		if h.Path != now.File.Path || len(h.Versions) == 0 {
			continue
		}
		next := slices.IndexFunc(h.Versions, func(v history.Version) bool { return v.Time.After(e.Started) })
		if next < 0 {
			next = len(h.Versions)
		}
		all = append(all, h.Then(h.Versions[max(next-1, 0)], now))
	}
	return slices.DeleteFunc(append(all, e.read, now), func(s *configfinder.Server) bool { return s == nil || s.Wrapped != now.Wrapped })
}

func kept(format string, args ...any) (proxy.Backend, restart.Outcome) {
	return nil, restart.Outcome{Status: restart.Kept, Error: fmt.Sprintf(format, args...)}
}

// Reread implements [proxy.Entry].
func (e *Entry) Reread(r restart.Request) (proxy.Backend, restart.Outcome) {
	f, err := e.finder()
	if r.Config == "" || err != nil {
		return e.use(e.Running, nil, restart.Outcome{})
	}
	file := f.Open(r.Config, configfinder.ClientByID(r.Client))
	now, keepFlags := withID(r.Entry, file), e.OwnFlags
	switch {
	case now == nil && file.Err != nil:
		return kept("The server was not restarted, since %s cannot be read: %v.", file.Path, file.Err)
	case now == nil:
		return e.use(e.Running, nil, restart.Outcome{Notes: []string{"Its entry is no longer in " + file.Path + ", so it was started as before."}})
	case now.Fault != "":
		return kept("The server was not restarted, since %s.", now.Fault)
	case now.MockedBy() != "" && !e.OwnFlags:
		return kept("The entry now starts a mock. %s to use it.", file.Client.Reload)
	}
	if keepFlags = keepFlags || !now.Wrapped; keepFlags && (now.Transport != configfinder.Stdio || len(e.Running.Argv) == 0) {
		return e.use(e.Running, nil, restart.Outcome{Notes: []string{"The proxy reconnected as before, without reading the entry again."}})
	}
	change := edit{finder: f, running: e.Running, now: now, earlier: e.earlier(f, now)}
	change.before = change.earlier[0]
	next := change.apply(keepFlags)
	if change.err != nil {
		return kept("The entry has changed, and %v.", change.err)
	}
	o := restart.Outcome{Applied: next.Since(e.Running), Notes: change.notes}
	if question := actions.MayStart(f, now); question != "" && len(o.Applied) > 0 {
		if e.token == "" || len(next.Since(e.offered)) > 0 {
			e.offered, e.token = next, rand.Text()
		}
		if r.Consent != e.token {
			question = "Since the server was started, the entry has changed in " + phrase.List(o.Applied) + ". " + question
			if build := now.Entry().Options.Build; build != "" {
				question += " It is built first, with `" + redact.ForDisplay(next.System.Env, build).String(build) + "`."
			}
			return nil, restart.Outcome{Status: restart.NeedsConsent, Question: question, Token: e.token}
		}
	}
	return e.use(next, now, o)
}

// use makes a launch the running one. The entry is nil if it was not read.
func (e *Entry) use(l Launch, from *configfinder.Server, o restart.Outcome) (proxy.Backend, restart.Outcome) {
	b, err := e.Backend(l)
	if err != nil {
		return kept("The server was not restarted: %v.", err)
	}
	if e.Running, e.token = l, ""; from != nil {
		e.read, e.certain = from.Alone(), true
	}
	return b, o
}
