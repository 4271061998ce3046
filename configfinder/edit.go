package configfinder

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
)

// An Edit is a planned change to one file. Nothing is written until it is applied.
type Edit struct {
	File    *File
	Servers []*Server // those that change, as they were before
	// Repairs describes the changes that are to the file as a whole, and no one entry.
	Repairs []string
	// Backup is where Apply saved the file as it was.
	Backup string

	after      []byte
	entries    []*Server // each of Servers as it will be
	added      []*Server
	removed    []*Server
	needsProxy bool

	copies      map[string]string // recordings to copy first, by where they go
	dropsCopies bool
	// parks are put into the store of disabled entries, and unparks are taken out of it.
	parks, unparks []parkedEntry
	concealed      []string // texts that Diff hides, each before what it shows
}

// plan lets change edit each server's entry.
func plan(servers []*Server, change func(*editor)) ([]*Edit, error) {
	var files []*File
	chosen := map[*Server]bool{}
	for _, s := range servers {
		if chosen[s] = true; !slices.Contains(files, s.File) {
			files = append(files, s.File)
		}
	}
	slices.SortStableFunc(files, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	var edits []*Edit
	for _, file := range files {
		own := slices.DeleteFunc(slices.Clone(file.Servers), func(s *Server) bool { return !chosen[s] })
		text, err := file.editMany(own, change)
		if err != nil {
			return nil, err
		}
		if bytes.Equal(text, file.text) {
			continue
		}
		edit, err := checked(file, text, own, 0)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// checked reads a new text back, and returns the edit that writes it if no entry
// but the given ones has changed, and their number has grown as expected.
func checked(file *File, text []byte, changing []*Server, growth int) (*Edit, error) {
	result := file.holding(text)
	e := between(file, result)
	stray := func(s *Server) bool { return !slices.Contains(changing, s) }
	if result.Err != nil && file.Err == nil || len(result.Servers) != len(file.Servers)+growth ||
		slices.ContainsFunc(e.removed, stray) || slices.ContainsFunc(e.Servers, func(s *Server) bool { return stray(s) && !s.value.Equal(result.server(s).value) }) {
		return nil, fmt.Errorf("cannot edit %s safely, so nothing was written", file.Path)
	}
	return e, nil
}

// between returns the edit from one text of a file to another.
func between(before, after *File) *Edit {
	e := &Edit{File: before, after: after.text}
	for _, s := range after.Servers {
		switch was := before.server(s); {
		case was == nil:
			e.added = append(e.added, s)
		case !was.value.Equal(s.value) || was.text != s.text && before.syntax() == asJSON:
			e.Servers, e.entries = append(e.Servers, was), append(e.entries, s)
		default:
			continue
		}
		e.needsProxy = e.needsProxy || s.Wrapped
	}
	for _, s := range before.Servers {
		if after.server(s) == nil {
			e.removed = append(e.removed, s)
		}
	}
	return e
}

// Propose returns the edit that turns a file, as it was read, into a revised
// copy of it. It returns nil if they are the same.
func Propose(file, revised *File) *Edit {
	if slices.Equal(file.text, revised.text) {
		return nil
	}
	// The entries of a file that cannot be read are compared as they will be once it can.
	before := file
	if len(revised.repairs) > 0 && file.Err != nil {
		before = cmp.Or(file.Mended(), file)
	}
	e := between(before, revised)
	e.File, e.Repairs = file, revised.repairs
	return e
}

// Results returns each of Servers as it will be.
func (e *Edit) Results() []*Server { return e.entries }

// Added returns the new entries.
func (e *Edit) Added() []*Server { return e.added }

// Removed returns the entries that are taken out.
func (e *Edit) Removed() []*Server { return e.removed }

// result returns the file as it will be.
func (e *Edit) result() *File { return e.File.holding(e.after) }

// Undo plans the reverse of an applied edit. If the file has been written since,
// as clients do, only the edit's own entries go back, and only if they still
// mean what the edit left.
func (f *Finder) Undo(e *Edit) (*Edit, error) {
	undo, err := f.undo(e)
	if err == nil {
		undo.parks, undo.unparks = e.unparks, e.parks
	}
	return undo, err
}

func (f *Finder) undo(e *Edit) (*Edit, error) {
	if e.File.parked {
		return Propose(e.result(), e.File), nil
	}
	now := readFile(e.File.Client, e.File.Path, e.File.Project)
	needsProxy := slices.ContainsFunc(slices.Concat(e.Servers, e.removed), func(s *Server) bool { return s.Wrapped })
	if bytes.Equal(now.text, e.after) {
		undo := Propose(now, e.File)
		undo.needsProxy = needsProxy
		return undo, nil
	}
	// A fault in one project's list leaves the file's other servers editable.
	if now.Err != nil && len(now.Servers) == 0 {
		return nil, fmt.Errorf("cannot undo: %s: %w", now.Path, now.Err)
	}
	if len(e.Repairs) > 0 {
		return nil, fmt.Errorf("cannot undo: %s has been changed since, so nothing was written; the earlier file is at %s", now.Path, e.Backup)
	}
	if len(e.Servers) == 0 && len(e.added)+len(e.removed) > 0 {
		return f.undoMembers(e, now)
	}
	var servers []*Server
	before := map[*Server]*Server{}
	for i, was := range e.Servers {
		at := slices.IndexFunc(now.Servers, func(s *Server) bool { return s.Key() == was.Key() })
		if at < 0 || !now.Servers[at].value.Equal(e.entries[i].value) {
			return nil, fmt.Errorf("cannot undo: %s has been changed since, so nothing was written; the earlier file is at %s", was.Name, e.Backup)
		}
		servers, before[now.Servers[at]] = append(servers, now.Servers[at]), was
	}
	edits, err := plan(servers, func(e *editor) { e.become(before[e.server]) })
	if err != nil || len(edits) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("cannot undo: %s has been changed since; the earlier file is at %s", now.Path, e.Backup))
	}
	edits[0].needsProxy = needsProxy
	return edits[0], nil
}
