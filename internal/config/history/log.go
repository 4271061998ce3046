// Package history keeps copies of configs, and works out from them which servers
// have vanished and which edits were overwritten. It knows no client and no syntax:
// the caller says which entries a file holds.
package history

import (
	"io/fs"
	"slices"
	"time"

	"sightglass/internal/base/phrase"
)

// Format is the version of the logs that this release writes.
const Format = 1

// A Log is all that is known of one config.
type Log struct {
	Format   int       `json:"version"`
	Client   string    `json:"client"`
	Path     string    `json:"path"`
	Project  string    `json:"project,omitempty"`
	Versions []Version `json:"versions"` // oldest first
	// Vanished are the servers that something else took out, until they are back or dismissed.
	Vanished []Loss `json:"vanished,omitempty"`
	// Edited are the entries that are as Sightglass left them, or back to what they were before.
	Edited []Change `json:"edited,omitempty"`

	unsaved map[string][]byte // copies, by their file's name
	dropped []string          // files that no version needs any more
}

// A Key names a server within one config.
type Key struct {
	Name    string `json:"name"`
	Project string `json:"project,omitempty"`
}

// An Entry is one server of a version.
type Entry struct {
	Key
	// Sum is the same for two entries that differ only in layout.
	Sum     string `json:"sum"`
	Wrapped bool   `json:"wrapped,omitempty"`
	// CopyOf is the id that the entry was wrapped with, if that is another entry's.
	CopyOf string `json:"copyOf,omitempty"`
}

// A Fault is what is wrong with a file as a whole.
type Fault string

// The faults. A sound file has none.
const (
	Emptied Fault = "emptied"
	Damaged Fault = "damaged"
	Deleted Fault = "deleted"
)

// A State is what a config holds at one moment.
type State struct {
	Entries []Entry     `json:"servers"`
	Fault   Fault       `json:"fault,omitempty"`
	Mode    fs.FileMode `json:"mode,omitempty"`
}

// A Reason is why a version was kept.
type Reason string

// The reasons.
const (
	FirstSeen  Reason = "first-seen"
	Outside    Reason = "outside"     // something else changed the servers
	BeforeEdit Reason = "before-edit" // the servers are those of the version before, and other bytes are not
	Edit       Reason = "edit"        // as Sightglass left the file
)

// A Version is a state of a config, and a copy of its bytes.
type Version struct {
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	Reason Reason    `json:"reason"`
	// Summary says how the servers differ from those of the version before.
	Summary string `json:"summary"`
	State
	// File is the copy, from the store's folder. It is empty if there were no bytes to keep.
	File string `json:"file,omitempty"`
	Size int64  `json:"size"`
	Hash string `json:"hash,omitempty"`
	// Before is the version that an Edit started from.
	Before string `json:"before,omitempty"`
	Undo   *Undo  `json:"undo,omitempty"`
}

// An Undo marks an edit that a later run of the program offers to reverse.
type Undo struct {
	Server  string   `json:"server"`
	Batch   string   `json:"batch"`
	Repairs []string `json:"repairs,omitempty"`
}

// A Loss is a server that is no longer in its config.
type Loss struct {
	Key
	Version string    `json:"version"` // the last that holds it
	Noticed time.Time `json:"noticed"`
}

// A Change is what Sightglass last did to an entry.
type Change struct {
	Key
	Did     string   `json:"did"`     // "wrapped", "unwrapped" or "changed"
	Version string   `json:"version"` // that it made
	Before  []string `json:"before"`  // the entry's sums before each of an unbroken run of edits
	After   string   `json:"after"`
}

// Entry returns the zero Entry for a server that the state lacks.
func (s State) Entry(key Key) Entry {
	if at := slices.IndexFunc(s.Entries, func(e Entry) bool { return e.Key == key }); at >= 0 {
		return s.Entries[at]
	}
	return Entry{}
}

// Holds reports whether the state has a server.
func (s State) Holds(key Key) bool { return s.Entry(key).Sum != "" }

// Names lists the servers.
func (s State) Names() []string {
	names := []string{}
	for _, e := range s.Entries {
		names = append(names, e.Name)
	}
	return names
}

// Named returns the servers that have a name, of which each project may have one.
func (s State) Named(name string) []Key {
	var keys []Key
	for _, e := range s.Entries {
		if e.Name == name {
			keys = append(keys, e.Key)
		}
	}
	return keys
}

// Same ignores the file's mode, and the order of its servers.
func (s State) Same(other State) bool {
	return s.Fault == other.Fault && len(s.Entries) == len(other.Entries) &&
		!slices.ContainsFunc(s.Entries, func(e Entry) bool { return !slices.Contains(other.Entries, e) })
}

// Why puts the reason into words.
func (v Version) Why() string {
	switch {
	case v.Reason == FirstSeen:
		return "First seen"
	case v.Reason == BeforeEdit:
		return "Before an edit by Sightglass"
	case v.Reason == Edit:
		return "Edited by Sightglass"
	case v.Fault != "":
		return map[Fault]string{Emptied: "Emptied", Damaged: "Damaged", Deleted: "Deleted"}[v.Fault] + " outside Sightglass"
	}
	return "Changed outside Sightglass"
}

// Latest returns the zero Version if the log has none.
func (l *Log) Latest() Version {
	if len(l.Versions) == 0 {
		return Version{}
	}
	return l.Versions[len(l.Versions)-1]
}

// Version returns nil for an id that the log lacks.
func (l *Log) Version(id string) *Version {
	if at := slices.IndexFunc(l.Versions, func(v Version) bool { return v.ID == id }); at >= 0 {
		return &l.Versions[at]
	}
	return nil
}

// Mode returns the permissions that the file last had, or else owner-only ones.
func (l *Log) Mode() fs.FileMode {
	for _, v := range slices.Backward(l.Versions) {
		if v.Mode != 0 {
			return v.Mode
		}
	}
	return 0o600
}

// did says what became of an entry that changed.
func did(was, now Entry) string {
	switch {
	case was.Sum == "":
		return "added"
	case now.Wrapped && !was.Wrapped:
		return "wrapped"
	case was.Wrapped && !now.Wrapped:
		return "unwrapped"
	}
	return "changed"
}

func summarise(was, now State) string {
	names := map[string][]string{}
	for _, e := range now.Entries {
		if old := was.Entry(e.Key); old != e {
			names[did(old, e)] = append(names[did(old, e)], e.Name)
		}
	}
	for _, e := range was.Entries {
		if !now.Holds(e.Key) {
			names["removed"] = append(names["removed"], e.Name)
		}
	}
	summary := ""
	for _, verb := range []string{"removed", "added", "wrapped", "unwrapped", "changed"} {
		if len(names[verb]) > 0 {
			summary += "; " + verb + " " + phrase.List(names[verb])
		}
	}
	if summary == "" {
		return "no server changed"
	}
	return summary[2:]
}
