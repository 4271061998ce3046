package configfinder

import (
	"bytes"
	"fmt"
	"slices"

	"sightglass/internal/config/document"
	"sightglass/internal/config/mend"
)

// An editor changes one entry. Its paths start at the entry. After the first
// error it does nothing more.
type editor struct {
	server *Server
	keys   keys
	text   []byte
	at     document.Path // of the entry in text
	err    error

	doc    document.Document // of parsed, which is text until an edit changes that
	parsed []byte
}

// edit returns the file's text with some of its entries changed.
func (file *File) edit(servers []*Server, change func(*editor)) ([]byte, error) {
	return file.editFrom(file.text, servers, change)
}

// editMany is edit in linear time, for a change that has no other effect, since it may be made twice.
func (file *File) editMany(servers []*Server, change func(*editor)) ([]byte, error) {
	if file.doc == nil {
		return file.edit(servers, change)
	}
	text, left := file.editExcerpts(servers, change)
	return file.editFrom(text, left, change)
}

// editFrom starts from rest, which in JSON has to be the file's own text.
func (file *File) editFrom(rest []byte, servers []*Server, change func(*editor)) ([]byte, error) {
	var pieces [][]byte
	from := 0
	for _, s := range slices.SortedStableFunc(slices.Values(servers), func(a, b *Server) int { return a.start - b.start }) {
		text, err := s.editIn(rest, change)
		switch {
		case err != nil:
			return nil, fmt.Errorf("cannot edit %s in %s: %w", s.Name, file.Path, err)
		case file.syntax() == asJSON:
			pieces, from = append(pieces, file.text[from:s.start], text), s.start+len(s.text)
		default:
			rest = text
		}
	}
	return slices.Concat(append(pieces, rest[from:])...), nil
}

// editIn changes the entry in a text of its file, and returns that text. In JSON it returns the
// entry alone: each step parses again, and an entry stands on its own in what can be a huge file.
func (s *Server) editIn(text []byte, change func(*editor)) ([]byte, error) {
	e := s.editorOf(text, s.at)
	e.doc, e.parsed = s.File.doc, s.File.text
	if s.File.syntax() == asJSON {
		e.text, e.at = []byte(s.text), nil
	}
	change(e)
	return e.text, e.err
}

func (s *Server) editorOf(text []byte, at document.Path) *editor {
	return &editor{server: s, keys: s.File.Client.shape.keys(s.value), text: text, at: at}
}

func (e *editor) oneList() bool { return e.server.File.Client.shape.oneList }

func (e *editor) do(step func(document.Document) ([]byte, error)) {
	if e.err != nil {
		return
	}
	if e.doc == nil || !bytes.Equal(e.parsed, e.text) {
		e.parsed = e.text
		e.doc, e.err = e.server.File.syntax().parse(e.text)
	}
	if e.err == nil {
		e.text, e.err = step(e.doc)
	}
}

func (e *editor) get(path document.Path) (v document.Value) {
	e.do(func(d document.Document) ([]byte, error) {
		v = d.Root().Get(e.at.To(path...)...)
		return e.text, nil
	})
	return v
}

func (e *editor) set(path document.Path, v document.Value) {
	e.do(func(d document.Document) ([]byte, error) { return d.Set(e.at.To(path...), v) })
}

func (e *editor) delete(path document.Path) {
	e.do(func(d document.Document) ([]byte, error) { return d.Delete(e.at.To(path...)) })
}

// move gives a member another name or place, where there is nothing yet.
func (e *editor) move(from, to document.Path) {
	e.do(func(document.Document) ([]byte, error) {
		return mend.Move(e.server.File.syntax().parse, e.text, e.at.To(from...), e.at.To(to...))
	})
}

func (e *editor) insert(list document.Path, index int, values ...document.Value) {
	e.do(func(d document.Document) ([]byte, error) { return d.Insert(e.at.To(list...), index, values...) })
}

func (e *editor) remove(list document.Path, first, last int) {
	e.do(func(d document.Document) ([]byte, error) { return d.Remove(e.at.To(list...), first, last) })
}

// addArgs gives an entry that has no list of arguments one, after its command.
func (e *editor) addArgs(items ...document.Value) {
	e.do(func(d document.Document) ([]byte, error) {
		after := e.keys.command[len(e.keys.command)-1].(string)
		return d.Add(e.at.To(e.keys.args...), after, document.Value{Kind: document.List, Items: items})
	})
}

// setItems makes a list hold want, and touches only the items that differ.
func (e *editor) setItems(list document.Path, want []document.Value) {
	have := e.get(list).Items
	for len(have) > 0 && len(want) > 0 && have[len(have)-1].Equal(want[len(want)-1]) {
		have, want = have[:len(have)-1], want[:len(want)-1]
	}
	shared := min(len(have), len(want))
	for i := range shared {
		e.match(list.To(i), want[i])
	}
	if len(have) > shared {
		e.remove(list, shared, len(have))
	} else if len(want) > shared {
		e.insert(list, shared, want[shared:]...)
	}
}

// match makes the value at a path equal want, and touches only what differs.
func (e *editor) match(path document.Path, want document.Value) {
	switch have := e.get(path); {
	case have.Equal(want):
	case have.Kind == document.List && want.Kind == document.List:
		e.setItems(path, want.Items)
	case have.Kind == document.Map && want.Kind == document.Map:
		for _, m := range want.Members {
			e.match(path.To(m.Name), m.Value)
		}
		for _, m := range have.Members {
			if !want.Get(m.Name).Exists() {
				e.delete(path.To(m.Name))
			}
		}
	default:
		e.set(path, want)
	}
}

// become makes the entry what it was in another copy of the file: the same text
// where that fits, and else the same value.
func (e *editor) become(was *Server) {
	now := []byte(e.server.text)
	if e.at == nil {
		e.text = []byte(was.text)
		return
	}
	if bytes.Count(e.text, now) == 1 {
		trial := *e
		if trial.text = bytes.Replace(e.text, now, []byte(was.text), 1); trial.get(nil).Equal(was.value) {
			e.text = trial.text
			return
		}
	}
	e.match(nil, was.value)
}
