// Package entries answers which config entry a session came from. It never picks:
// where the evidence does not single one out, it says why, and lists the choices.
package entries

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/config/wrapped"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
)

// An Index knows the entries that there are, and from the configs' history those that there were.
// It is safe for concurrent use.
type Index struct {
	// Servers has the entries of the given files, and of every other that Sightglass has a history of.
	Servers []*configfinder.Server

	ids    map[*configfinder.Server]string
	owners map[name][]*configfinder.Server // by client and id
	named  map[name][]*configfinder.Server // by their own client and name, and by those that their flags give
	paths  map[string]string               // the config of each id
	// wrapped has the ids of all that have ever been wrapped, by client and name.
	wrapped map[name][]string
	copies  map[string][]copied  // by the id that they carried
	changed map[string]time.Time // when each id's entry was last seen to differ from before

	finder *configfinder.Finder
	files  []*configfinder.File
	wider  sync.Map // the result of With, by folder
}

type name struct{ client, text string }

// copied is an entry that carried another's id, until a time, or with none to this day.
type copied struct {
	name
	until time.Time
}

// New indexes the files, and reads any other in which an entry may have been wrapped.
func New(f *configfinder.Finder, files []*configfinder.File) *Index {
	x := &Index{
		ids: map[*configfinder.Server]string{}, owners: map[name][]*configfinder.Server{}, named: map[name][]*configfinder.Server{},
		paths: map[string]string{}, wrapped: map[name][]string{}, copies: map[string][]copied{}, changed: map[string]time.Time{}, finder: f, files: files,
	}
	histories, _ := f.Histories(files) // one that cannot be read adds no evidence
	for _, h := range histories {
		files = append(slices.Clip(files), h.File)
		x.addHistory(h)
	}
	for _, file := range files {
		for _, s := range file.Servers {
			x.add(s)
		}
	}
	return x
}

// With returns an index that also knows the configs in the folder that a session was started in.
// That may be a project which no client lists, and it may hold a copy of a wrapped entry.
func (x *Index) With(folder string) *Index {
	if known, is := x.wider.Load(folder); is {
		return known.(*Index)
	}
	wider, path := x, folder
	if within, inHome := strings.CutPrefix(folder, "~"); inHome {
		path = filepath.Join(x.finder.UserHome, within)
	}
	if filepath.IsAbs(path) {
		files := x.finder.InProject(path)
		isNew := func(s *configfinder.Server) bool { return x.owners[name{s.File.Client.ID, s.ID()}] == nil }
		if files = slices.DeleteFunc(files, func(f *configfinder.File) bool { return !slices.ContainsFunc(f.Servers, isNew) }); len(files) > 0 {
			wider = New(x.finder, slices.Concat(x.files, files))
		}
	}
	x.wider.Store(folder, wider)
	return wider
}

func addOnce[K, V comparable](lists map[K][]V, key K, value V) {
	if !slices.Contains(lists[key], value) {
		lists[key] = append(lists[key], value)
	}
}

func (x *Index) addHistory(h *configfinder.History) {
	ids, sums := map[name]string{}, map[name]string{}
	for i, v := range h.Versions {
		for _, e := range v.Entries {
			if !e.Wrapped {
				continue
			}
			key := name{e.Project, e.Name}
			if ids[key] == "" {
				ids[key] = h.File.EntryID(e.Name, e.Project)
			}
			x.paths[ids[key]] = h.Path
			if was, seen := sums[key]; seen && was != e.Sum {
				x.changed[ids[key]] = v.Time
			}
			sums[key] = e.Sum
			addOnce(x.wrapped, name{h.Client, e.Name}, ids[key])
			if e.CopyOf != "" && i+1 < len(h.Versions) {
				addOnce(x.copies, e.CopyOf, copied{name{h.Client, ids[key]}, h.Versions[i+1].Time})
			}
		}
	}
}

func (x *Index) add(s *configfinder.Server) {
	id, client := s.ID(), s.File.Client.ID
	if s.ReadOnly || x.owners[name{client, id}] != nil { // one file can have two paths
		return
	}
	x.Servers, x.ids[s], x.paths[id] = append(x.Servers, s), id, s.File.Path
	addOnce(x.owners, name{client, id}, s)
	addOnce(x.named, name{client, s.Name}, s)
	if !s.Wrapped {
		return
	}
	stamp := stampOf(s)
	addOnce(x.named, name{stamp.Client, stamp.Name}, s)
	addOnce(x.wrapped, name{stamp.Client, stamp.Name}, id)
	if original := s.CopyOf(); original != "" {
		addOnce(x.copies, original, copied{name: name{client, id}})
	}
}

// stampOf returns what a session would record if a wrapped entry were started now.
func stampOf(s *configfinder.Server) *library.Summary {
	o := s.Entry().Options
	return &library.Summary{Client: o.Client, Name: s.RecordedAs(), Entry: o.Entry, Started: time.Now()}
}

// A Match is what is known of a session's entry. With neither an Entry nor Choices, it has none here.
type Match struct {
	Entry *configfinder.Server // nil unless it is certain
	// Doubt says why it is not, as a clause, and Choices are the entries that it may be.
	Doubt   string
	Choices []*configfinder.Server
	// Config is the path of the entry's file, even if the entry is gone. It is empty if that is not known.
	Config string
}

// Which finds the entry that a session came from.
func (x *Index) Which(s *library.Summary) Match {
	x = x.With(s.Folder)
	called := s.Name
	if s.Origin == trace.FromMock {
		called = strings.TrimSuffix(called, wrapped.MockSuffix)
	}
	own := x.owners[name{s.Client, s.Entry}]
	var copies []*configfinder.Server
	wasCopied := false
	for _, c := range x.copies[s.Entry] {
		if c.until.IsZero() || s.Started.Before(c.until) {
			copies, wasCopied = append(copies, x.owners[c.name]...), true
		}
	}
	switch {
	case wasCopied:
		return Match{Doubt: "its entry was copied or moved while it was wrapped", Choices: slices.Compact(slices.Concat(own, copies))}
	case own != nil:
		return Match{Entry: own[0], Config: own[0].File.Path}
	case s.Entry != "" && x.paths[s.Entry] != "":
		return Match{Doubt: "its entry is no longer in " + x.paths[s.Entry], Choices: x.Named(called), Config: x.paths[s.Entry]}
	case s.Origin == trace.FromSnapshot:
		return Match{Doubt: "no entry has been chosen for it on this machine", Choices: x.Named(called)}
	case s.Entry != "" || s.Origin == trace.FromImport || s.Outside && s.Client != "":
		return Match{Doubt: "it may have been recorded elsewhere", Choices: x.Named(called)}
	}
	return x.withoutID(name{s.Client, called})
}

// withoutID is certain only if no other entry can have made a session with that client and name.
func (x *Index) withoutID(key name) Match {
	choices, suspects := x.named[key], x.wrapped[key]
	for _, s := range choices {
		onlySuspect := !slices.ContainsFunc(suspects, func(id string) bool { return id != x.ids[s] })
		if key.client != "" && onlySuspect && (len(choices) == 1 || s.Wrapped && s.Entry().Options.Entry == "") {
			return Match{Entry: s, Config: s.File.Path}
		}
	}
	return Match{Doubt: "it does not record which entry it came from", Choices: choices}
}

// ChangedSince reports whether a wrapped entry has been edited after a time, so that a launch from then says nothing of it.
// An edit can be noticed late, so its file must be newer too.
func (x *Index) ChangedSince(s *configfinder.Server, at time.Time) bool {
	if !x.changed[s.ID()].After(at) {
		return false
	}
	info, err := os.Stat(s.File.Path)
	return err == nil && info.ModTime().After(at)
}

// Named returns the entries of every client that have a name.
func (x *Index) Named(text string) []*configfinder.Server {
	return slices.DeleteFunc(slices.Clone(x.Servers), func(s *configfinder.Server) bool { return !strings.EqualFold(s.Name, text) })
}

// Untraceable reports whether the sessions that a wrapped entry would make now cannot be traced to it.
// An entry that was wrapped by hand, with no client among its flags, is left to its author.
func (x *Index) Untraceable(s *configfinder.Server) bool {
	stamp := stampOf(s)
	return s.Wrapped && stamp.Client != "" && x.Which(stamp).Entry == nil
}

// Group is the same for the sessions of one entry. Those whose entry is not certain
// are grouped by all that they do record.
func (x *Index) Group(s *library.Summary) string {
	m := x.Which(s)
	switch {
	case m.Entry != nil:
		return m.Entry.Key()
	case len(m.Choices) > 1:
		return strings.Join([]string{s.Client, s.Name, s.Entry, s.Folder}, "\x00")
	}
	return strings.Join([]string{s.Client, s.Name, s.Entry}, "\x00")
}

// Latest returns each entry's newest session of an origin, by the entry's key. A live one wins.
func (x *Index) Latest(newestFirst []library.Summary, origin trace.Origin) map[string]library.Summary {
	latest := map[string]library.Summary{}
	for _, s := range slices.Backward(newestFirst) {
		if s.Origin != origin {
			continue
		}
		if e := x.Which(&s).Entry; e != nil && (s.Live || !latest[e.Key()].Live) {
			latest[e.Key()] = s
		}
	}
	return latest
}
