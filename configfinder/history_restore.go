package configfinder

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"sightglass/internal/base/phrase"
	"sightglass/internal/config/history"
)

// LostText says what became of the servers that have vanished, or is empty.
func (h *History) LostText() string {
	var names []string
	for _, loss := range h.Lost() {
		names = append(names, loss.Name)
	}
	switch fault := h.Latest().Fault; {
	case len(names) == 0:
		return ""
	case fault != "":
		return fmt.Sprintf("%s's config was %s, and lost %s.", h.File.Client.Name, fault, phrase.List(names))
	}
	return fmt.Sprintf("%s vanished from %s's config.", phrase.List(names), h.File.Client.Name)
}

// OverwrittenText says which edits were overwritten, or is empty.
func (h *History) OverwrittenText() string {
	var edits []string
	for _, c := range h.Overwritten() {
		edits = append(edits, c.Did+" "+c.Name)
	}
	if len(edits) == 0 {
		return ""
	}
	return fmt.Sprintf("Sightglass %s, and that has been overwritten in %s's config.", phrase.List(edits), h.File.Client.Name)
}

// Diff shows what restoring a version would change, with secrets masked.
func (h *History) Diff(v history.Version) (string, error) {
	if v.File == "" {
		return "", nil
	}
	then, err := h.finder.version(h.File, v)
	if err != nil {
		return "", err
	}
	return diffFiles(h.File, then), nil
}

// Preview shows one of the history's plans, with secrets masked.
func (h *History) Preview(e *Edit) string { return diffFiles(h.File, e.result()) }

// RestoreFile plans giving the file a version's bytes. It returns nil if it has them.
func (h *History) RestoreFile(v history.Version) (*Edit, error) {
	then, err := h.finder.version(h.File, v)
	if err != nil {
		return nil, err
	}
	return h.become(then)
}

// RestoreEntries plans making some entries what they were in a version, and leaves the
// rest of the file alone. It returns nil if they are that already.
func (h *History) RestoreEntries(v history.Version, keys ...history.Key) (*Edit, error) {
	from := map[history.Key]history.Version{}
	for _, key := range keys {
		from[key] = v
	}
	return h.restoreOnto(h.File, keys, from)
}

// PutBack plans the return of servers that have vanished, and of edits that were overwritten.
// A damaged file is mended if it can be. Otherwise its list of servers goes back to the last sound one, and the whole file
// only if the damage lies elsewhere, or it lost everything and is to get everything. Dropped says what that costs.
func (h *History) PutBack(keys ...history.Key) (*Edit, error) {
	from, all := map[history.Key]history.Version{}, true
	for _, c := range h.Overwritten() {
		if v := h.Version(c.Version); v != nil {
			from[c.Key] = *v
		}
	}
	for _, loss := range h.Lost() {
		if v := h.Version(loss.Version); v != nil {
			from[loss.Key], all = *v, all && slices.Contains(keys, loss.Key)
		}
	}
	base, wiped := h.File, string(bytes.Join(bytes.Fields(h.File.text), nil)) == "{}"
	if mended := h.mended(); mended != nil {
		// What the user has changed in an entry since is theirs.
		return h.restoreOnto(mended, slices.DeleteFunc(slices.Clone(keys), mended.state().Holds), from)
	}
	if fault := h.Latest().Fault; fault == history.Damaged || (fault != "" || wiped) && all {
		for _, v := range h.Saved {
			if v.Fault == "" && (!wiped || slices.ContainsFunc(keys, v.Holds)) {
				var err error
				if base, err = h.finder.version(h.File, v); err != nil {
					return nil, err
				}
				base = cmp.Or(h.File.withServersOf(base), base)
				break
			}
		}
	}
	return h.restoreOnto(base, keys, from)
}

func (h *History) restoreOnto(file *File, keys []history.Key, from map[history.Key]history.Version) (*Edit, error) {
	if fault := file.state().Fault; fault == history.Deleted || fault == history.Emptied {
		file = file.holding(file.blank())
	}
	copies := map[string]*File{}
	for _, key := range keys {
		v := from[key]
		if !v.Holds(key) {
			return nil, fmt.Errorf("that version of %s has no server named %q", h.Path, key.Name)
		}
		if file.state().Entry(key) == v.Entry(key) {
			continue
		}
		if file.Err != nil {
			return nil, fmt.Errorf("cannot put one server into %s: %w; restore the whole file", h.Path, file.Err)
		}
		if copies[v.ID] == nil {
			var err error
			if copies[v.ID], err = h.finder.version(h.File, v); err != nil {
				return nil, err
			}
		}
		servers := copies[v.ID].Servers
		at := slices.IndexFunc(servers, func(s *Server) bool { return s.historyKey() == key })
		if at < 0 {
			return nil, fmt.Errorf("%s does not read %s in that version of %s; restore the whole file", file.Client.Name, key.Name, h.Path)
		}
		e, err := h.finder.Restore(file, servers[at])
		if err != nil {
			return nil, err
		}
		if e != nil {
			file = e.result()
		}
	}
	return h.become(file)
}

// become plans giving the config another file's bytes.
func (h *History) become(then *File) (*Edit, error) {
	now := *h.File
	now.missing = now.state().Fault == history.Deleted
	switch {
	case !now.missing && now.text == nil:
		return nil, fmt.Errorf("cannot back up %s, so nothing was written: %w", now.Path, now.Err)
	case !now.missing && bytes.Equal(now.text, then.text):
		return nil, nil
	}
	return &Edit{File: &now, after: then.text, needsProxy: slices.ContainsFunc(then.Servers, func(s *Server) bool { return s.Wrapped })}, nil
}
