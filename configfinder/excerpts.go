package configfinder

import (
	"slices"

	"sightglass/internal/config/document"
)

// Every step of an edit parses its text again. So that many entries of a large TOML or YAML
// file do not each cost its whole size, they are edited in excerpts, and the file is checked once.

// An editedExcerpt is an entry's new lines, and the value that they hold.
type editedExcerpt struct {
	document.Excerpt
	server *Server
	lines  []byte
	value  document.Value
}

// editExcerpt reports false if the entry has to be edited in the whole file, which is also where a refusal comes from.
func (s *Server) editExcerpt(change func(*editor)) (edited editedExcerpt, ok bool) {
	doc, ok := s.File.doc.(document.Excerpter)
	if ok {
		edited.Excerpt, ok = doc.Excerpt(s.at)
	}
	if !ok {
		return edited, false
	}
	e := s.editorOf(edited.Text(s.File.text), edited.At)
	if !e.get(nil).Equal(s.value) {
		return edited, false
	}
	change(e)
	edited.server, edited.value = s, e.get(nil)
	edited.lines, ok = edited.Lines(e.text)
	return edited, ok && e.err == nil && edited.value.Exists()
}

// editExcerpts returns the file's text with as many of the entries changed as can be in excerpts, and the entries that are left.
func (file *File) editExcerpts(servers []*Server, change func(*editor)) (text []byte, left []*Server) {
	var edits []editedExcerpt
	for _, s := range servers {
		if edited, ok := s.editExcerpt(change); ok {
			edits = append(edits, edited)
		} else {
			left = append(left, s)
		}
	}
	slices.SortFunc(edits, func(a, b editedExcerpt) int { return a.Start - b.Start })
	done := 0
	for _, edited := range edits {
		if edited.Start < done {
			return file.text, servers
		}
		text, done = append(append(text, file.text[done:edited.Start]...), edited.lines...), edited.End
	}
	if text = append(text, file.text[done:]...); len(edits) > 0 && !file.differsOnlyBy(edits, text) {
		return file.text, servers
	}
	return text, left
}

// differsOnlyBy reports whether a new text has each edited value, and is otherwise the same as the file.
func (file *File) differsOnlyBy(edits []editedExcerpt, text []byte) bool {
	doc, err := file.syntax().parse(text)
	if err != nil {
		return false
	}
	root := doc.Root() // no one else has it, so the old values can be put back in place
	for _, edited := range edits {
		value := root.Find(edited.server.at)
		if value == nil || !value.Equal(edited.value) {
			return false
		}
		*value = edited.server.value
	}
	return root.Equal(file.doc.Root())
}

// try returns the entry as a change would leave it, or why that would be refused. It does not read the rest of the file again.
func (s *Server) try(change func(*editor)) (*Server, error) {
	edited, ok := s.editExcerpt(change)
	if !ok {
		_, err := s.editIn(s.File.text, func(e *editor) {
			change(e)
			edited.value = e.get(nil)
		})
		if err != nil {
			return nil, err
		}
	}
	changed := &Server{Name: s.Name, Scope: s.Scope, Project: s.Project, File: s.File, at: s.at, value: edited.value}
	changed.read()
	return changed, nil
}
