package configfinder

import (
	"fmt"
	"slices"
	"strconv"

	"sightglass/internal/config/document"
	"sightglass/internal/config/mend"
)

// A Slip is a part of a config that its client does not read as it was meant. Each is found while the
// file is read, and carries its own correction if it has one likely reading. Mended applies those.
type Slip struct {
	Name string // of the server that it concerns, or empty if that is all of them
	Kind SlipKind
	// Message and Fix are sentences. They quote keys, and no values.
	Message, Fix string

	// mend may be nil. Its paths start at the entry in, or if that is nil at the root.
	mend func(*editor)
	in   *Server
}

// A SlipKind is one way in which a config misses its meaning.
type SlipKind int

// The kinds.
const (
	Misplaced SlipKind = iota // an entry or a key is in the wrong place
	Repeated                  // a later key of the same name replaces it
	Misshapen                 // a key or a value is not in the client's form
	WrongType                 // the entry's type is missing, or not one of the client's
)

// Slips lists what the client misreads or passes over.
func (file *File) Slips() []Slip { return slices.Clone(file.slips) }

func (r reader) note(slip Slip, format string, args ...any) {
	slip.Message = fmt.Sprintf(format, args...)
	r.file.slips = append(r.file.slips, slip)
}

// onLine names a line, unless the text is a mended one, whose lines the user cannot look up.
func (r reader) onLine(line int) string {
	if len(r.file.repairs) > 0 {
		return ""
	}
	return " on line " + strconv.Itoa(line)
}

// noteRepeatedLists looks for a second list of servers, and for two servers of one name.
func (r reader) noteRepeatedLists(at document.Path) {
	client := r.file.Client.Name
	for depth := len(at) - len(r.file.under()); depth < len(at); depth++ {
		step := at[depth]
		members, lines := document.JSONOverridden(r.doc, at[:depth])
		for i, m := range members {
			for _, lost := range m.Value.Get(at[depth+1:]...).Members {
				if m.Name == step && !lost.Value.Equal(r.root.Get(at...).Get(lost.Name)) {
					slip := Slip{Name: lost.Name, Kind: Repeated, Fix: fmt.Sprintf("Put all the servers in one %q.", step)}
					slip.mend = func(e *editor) { e.joinRepeated(at[:depth+1]) }
					r.note(slip, "%q is written twice, and %s reads only the last, so it does not see %q in the earlier one%s.", step, client, lost.Name, r.earlier(lines[i]))
				}
			}
		}
	}
	members, lines := document.JSONOverridden(r.doc, at)
	for i, m := range members {
		r.note(Slip{Name: m.Name, Kind: Repeated, Fix: "Rename one of them, or take it out."},
			"Two servers are named %q, and %s reads only the last, so it does not see the earlier one%s.", m.Name, client, r.earlier(lines[i]))
	}
}

func (r reader) earlier(line int) string {
	if where := r.onLine(line); where != "" {
		return where
	}
	return " before"
}

// noteRepeatedKeys looks in an entry, and in its variables and headers.
func (r reader) noteRepeatedKeys(s *Server) {
	sh := r.file.Client.shape
	for _, inner := range []document.Path{nil, sh.keys(s.value).env, sh.headersPath()} {
		if len(s.value.Get(inner...).Members) == 0 {
			continue
		}
		members, lines := document.JSONOverridden(r.doc, s.at.To(inner...))
		for i, m := range members {
			slip := Slip{Name: s.Name, Kind: Repeated, Fix: "Join the two, or take one out.", in: s}
			if last := s.value.Get(inner.To(m.Name)...); last.Kind == document.Map && joins(m.Value, last) {
				slip.Fix, slip.mend = "Join the two.", func(e *editor) { e.joinRepeated(inner.To(m.Name)) }
			}
			r.note(slip, "%q is written twice in %q, and %s reads only the last, not the earlier one%s.", m.Name, s.Name, r.file.Client.Name, r.earlier(lines[i]))
		}
	}
}

// joins reports whether a map can be added to another, or to nothing, with no value lost.
func joins(v, into document.Value) bool {
	return v.Kind == document.Map && (into.Kind == document.Map || !into.Exists()) && !slices.ContainsFunc(v.Members, func(m document.Member) bool {
		return into.Get(m.Name).Exists() && !into.Get(m.Name).Equal(m.Value)
	})
}

// join moves what one map or list holds into another, and takes the first out. A member that the other has with another value stays behind.
func (e *editor) join(from, to document.Path) {
	if !e.get(to).Exists() {
		e.move(from, to)
		return
	}
	if list, there := e.get(from), e.get(to); list.Kind == document.List && there.Kind == document.List {
		for _, item := range slices.Backward(list.Items) {
			if !slices.ContainsFunc(there.Items, item.Equal) {
				e.insert(to, 0, item)
			}
		}
		e.delete(from)
		return
	}
	for _, m := range e.get(from).Members {
		if there := e.get(to.To(m.Name)); !there.Exists() {
			e.move(from.To(m.Name), to.To(m.Name))
		} else if there.Equal(m.Value) {
			e.delete(from.To(m.Name))
		}
	}
	if left := e.get(from); left.Kind == document.Map && len(left.Members) == 0 {
		e.delete(from)
	}
}

// joinRepeated joins the first of the JSON members that have one name to the last.
func (e *editor) joinRepeated(at document.Path) {
	const alias = "\x00earlier"
	before, earlier := e.text, at[:len(at)-1].To(alias)
	e.do(func(document.Document) ([]byte, error) { return mend.Unhide(e.text, e.at.To(at...), alias) })
	left := e.get(earlier)
	if e.join(earlier, at); e.get(earlier).Equal(left) {
		e.text = before
	} else if e.get(earlier).Exists() {
		e.move(earlier, at)
	}
}
