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
	entries    []string // the new text of each of Servers
	added      []*Server
	removed    []*Server
	needsProxy bool
}

// plan gives change the text of each server to edit.
func plan(servers []*Server, change func(*Server, *entryText) error) ([]*Edit, error) {
	var edits []*Edit
	byFile, seen := map[*File]*Edit{}, map[*Server]bool{}
	for _, s := range slices.SortedStableFunc(slices.Values(servers), func(a, b *Server) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), a.start-b.start)
	}) {
		entry := entryText{[]byte(s.text)}
		if err := change(s, &entry); err != nil {
			return nil, err
		}
		if string(entry.text) == s.text || seen[s] {
			continue
		}
		edit := byFile[s.File]
		if edit == nil {
			edit = &Edit{File: s.File}
			byFile[s.File], edits = edit, append(edits, edit)
		}
		seen[s] = true
		edit.Servers, edit.entries = append(edit.Servers, s), append(edit.entries, string(entry.text))
	}
	for _, edit := range edits {
		if err := edit.assemble(); err != nil {
			return nil, err
		}
	}
	return edits, nil
}

// assemble splices the entries in, and reads the result back as a check.
func (e *Edit) assemble() error {
	done := 0
	for i, s := range e.Servers {
		e.after = append(append(e.after, e.File.text[done:s.start]...), e.entries[i]...)
		done = s.start + len(s.text)
	}
	e.after = append(e.after, e.File.text[done:]...)
	if result := e.result(); result.Err != nil && e.File.Err == nil || len(result.Servers) != len(e.File.Servers) {
		return fmt.Errorf("cannot edit %s safely, so nothing was written", e.File.Path)
	}
	return nil
}

// result returns the file as it will be.
func (e *Edit) result() *File {
	result := *e.File
	result.parse(e.after)
	return &result
}

// Undo plans the reverse of an applied edit. If the file has been written since,
// as clients do, only the edit's own entries go back, and only if they still
// mean what the edit left.
func (f *Finder) Undo(e *Edit) (*Edit, error) {
	now := readFile(e.File.Client, e.File.Path, e.File.Project)
	needsProxy := slices.ContainsFunc(e.Servers, func(s *Server) bool { return s.Wrapped })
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
	var servers []*Server
	before := map[*Server]string{}
	for i, was := range e.Servers {
		at := slices.IndexFunc(now.Servers, func(s *Server) bool { return s.Key() == was.Key() })
		if at < 0 || !sameValue(now.Servers[at].text, e.entries[i]) {
			return nil, fmt.Errorf("cannot undo: %s has been changed since, so nothing was written; the earlier file is at %s", was.Name, e.Backup)
		}
		servers, before[now.Servers[at]] = append(servers, now.Servers[at]), was.text
	}
	edits, err := plan(servers, func(s *Server, entry *entryText) error {
		entry.text = []byte(before[s])
		return nil
	})
	if err != nil || len(edits) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("cannot undo: %s has been changed since; the earlier file is at %s", now.Path, e.Backup))
	}
	edits[0].needsProxy = needsProxy
	return edits[0], nil
}
