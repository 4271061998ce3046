package tomledit_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
	"sightglass/internal/config/tomledit"
	"sightglass/internal/testkit/edittest"
)

func TestEditsInAnyLayout(t *testing.T) {
	edittest.Syntax{Parse: tomledit.Parse, Write: func(t *rapid.T, root document.Value) string {
		w := &writer{T: t}
		text := w.pick("", "# réglés à la main\n") + w.pairs("", "", root) + strings.Join(w.sections, "") + strings.Join(w.apart, "")
		return strings.TrimSuffix(text, w.pick("", "\n"))
	}}.Check(t)
}

type writer struct {
	*rapid.T
	sections, apart []string // those that are apart go at the end of the file
}

func (w *writer) pick(choices ...string) string { return edittest.Pick(w.T, choices...) }

func (w *writer) lineEnd() string {
	return w.pick("\n", "\n", "  # été, [x] = 1\n", "\n\n", "\n# between\n")
}

var bare = regexp.MustCompile(`^[a-z-]+$`)

func (w *writer) key(name string) string {
	if bare.MatchString(name) {
		return w.pick(name, name, `"`+name+`"`)
	}
	return w.pick(`"`+name+`"`, "'"+name+"'")
}

// pairs returns a table's lines, and queues the sub-tables that get headers.
func (w *writer) pairs(header, dotted string, table document.Value) (lines string) {
	for _, m := range table.Members {
		key := dotted + w.key(m.Name)
		switch form := w.pick("inline", "dotted", "section", "apart"); {
		case m.Value.Kind != document.Map || form == "inline" || len(m.Value.Members) == 0 && form == "dotted":
			lines += w.pick("", "  ", "\t") + key + w.pick(" = ", "=", "   = ") + w.inline(m.Value) + w.lineEnd()
		case form == "dotted":
			lines += w.pairs(header, key+w.pick(".", " . "), m.Value)
		default:
			place := len(w.sections)
			body := w.pairs(header+key+".", "", m.Value)
			if body == "" && len(m.Value.Members) > 0 && w.pick("implied", "written") == "implied" {
				continue
			}
			section := w.pick("", "\n") + w.pick("[", "  [ ") + header + key + "]" + w.lineEnd() + body
			if form == "apart" {
				w.apart = append([]string{section}, w.apart...)
			} else {
				w.sections = append(w.sections[:place], append([]string{section}, w.sections[place:]...)...)
			}
		}
	}
	return lines
}

func (w *writer) inline(v document.Value) string {
	var items []string
	switch v.Kind {
	case document.String:
		return w.text(v.Text)
	case document.Map:
		space := w.pick(" ", "")
		return "{" + space + strings.Join(w.inlinePairs("", v), ","+space) + space + "}"
	case document.List:
		for _, item := range v.Items {
			items = append(items, w.inline(item))
		}
		if len(items) == 0 {
			return w.pick("[]", "[ ]", "[\n]", "[ # none\n]")
		}
		if w.pick("one line", "many") == "one line" {
			return w.pick("[", "[ ") + strings.Join(items, w.pick(", ", ",", " , ")) + w.pick("]", " ]", ",]")
		}
		text := "[" + w.lineEnd()
		for _, item := range items[:len(items)-1] {
			text += "  " + item + "," + w.lineEnd()
		}
		return text + "  " + items[len(items)-1] + w.pick(",", "") + w.pick(w.lineEnd(), "") + "]"
	}
	return v.Text
}

func (w *writer) inlinePairs(dotted string, table document.Value) (pairs []string) {
	for _, m := range table.Members {
		if key := dotted + w.key(m.Name); len(m.Value.Members) > 0 && w.pick("dotted", "nested") == "dotted" {
			pairs = append(pairs, w.inlinePairs(key+".", m.Value)...)
		} else {
			pairs = append(pairs, key+w.pick(" = ", "=")+w.inline(m.Value))
		}
	}
	return pairs
}

func (w *writer) text(s string) string {
	basic := jsonedit.Quote(s)
	forms := []string{basic, `"""` + "\n" + basic[1:len(basic)-1] + "\\\n  " + `"""`}
	if !strings.ContainsAny(s, "'\n\x01") {
		forms = append(forms, "'"+s+"'", "'''\n"+s+"'''")
	}
	return w.pick(forms...)
}
