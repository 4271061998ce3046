package yamledit_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
	"sightglass/internal/config/yamledit"
	"sightglass/internal/testkit/edittest"
)

func TestEditsInAnyLayout(t *testing.T) {
	edittest.Syntax{Parse: yamledit.Parse, Write: func(t *rapid.T, root document.Value) string {
		w := &writer{t}
		body := w.block(root, "")
		if w.pick("block", "block", "block", "flow") == "flow" {
			body = w.flow(root, "") + "\n"
		}
		text := w.pick("", "# für zu Hause\n", "---\n", "%YAML 1.2\n--- # start\n") + body + w.pick("", "", "...\n")
		if strings.Contains(text, "|\n") { // the last line break may be part of a value
			return text
		}
		return strings.TrimSuffix(text, w.pick("", "\n"))
	}}.Check(t)
}

type writer struct{ *rapid.T }

func (w *writer) pick(choices ...string) string { return edittest.Pick(w.T, choices...) }

func (w *writer) lineEnd() string {
	return w.pick("\n", "\n", "   # été: [x]\n", "\n\n", "\n# between\n")
}

func (w *writer) block(v document.Value, indent string) (text string) {
	for _, item := range v.Items {
		if len(item.Items)+len(item.Members) > 0 && w.pick("compact", "compact", "apart") == "compact" {
			dash := w.pick("- ", "-   ")
			inner := indent + strings.Repeat(" ", len(dash))
			text += indent + dash + w.block(item, inner)[len(inner):]
		} else {
			text += indent + "-" + w.value(item, indent, "  ")
		}
	}
	for _, m := range v.Members {
		text += indent + w.text(m.Name, true) + w.pick(":", ":", " :") + w.value(m.Value, indent, "")
	}
	return text
}

// value returns what follows a colon or a dash. A list is indented by at least listStep.
func (w *writer) value(v document.Value, indent, listStep string) string {
	anchor, ownLines := w.pick("", "", "", " &unused"), w.pick("yes", "yes", "no") == "yes"
	switch line := strings.TrimSuffix(v.Text, "\n"); {
	case ownLines && len(v.Items) > 0:
		return anchor + w.lineEnd() + w.block(v, indent+w.pick(listStep, "  "))
	case ownLines && len(v.Members) > 0:
		return anchor + w.lineEnd() + w.block(v, indent+w.pick("  ", "    "))
	case v.Kind == document.String && line != "" && line == strings.TrimSpace(line) && !strings.Contains(line, "\x01") && w.pick("", "", "block") != "":
		header := w.pick("|-", ">-", "|- # note")
		if line != v.Text {
			header = "|"
		} else if header == ">-" {
			line = strings.ReplaceAll(line, "\n", "\n\n")
			line = strings.Replace(line, " ", "\n", 1)
		}
		return anchor + " " + header + strings.ReplaceAll("\n"+line, "\n", "\n"+indent+"  ") + "\n"
	case v.Kind == document.String:
		return anchor + w.pick(" ", " ", "   ", "\n"+indent+"  ") + w.text(v.Text, false) + w.lineEnd()
	}
	return anchor + " " + w.flow(v, indent) + w.lineEnd()
}

func (w *writer) flow(v document.Value, indent string) string {
	var items []string
	for _, item := range v.Items {
		items = append(items, w.flow(item, indent))
	}
	for _, m := range v.Members {
		items = append(items, w.text(m.Name, true)+": "+w.flow(m.Value, indent))
	}
	open, closer := "[", "]"
	switch v.Kind {
	case document.String:
		return w.text(v.Text, true)
	case document.Map:
		open, closer = "{", "}"
	case document.Bool, document.Number:
		return v.Text
	}
	switch {
	case len(items) == 0:
		return open + w.pick("", " ") + closer
	case w.pick("one line", "many") == "one line":
		return open + w.pick("", " ") + strings.Join(items, w.pick(", ", ",")) + w.pick("", " ", ",") + closer
	}
	for _, item := range items[:len(items)-1] {
		open += w.lineEnd() + indent + "  " + item + ","
	}
	return open + w.lineEnd() + indent + "  " + items[len(items)-1] + w.pick("", ",") + w.lineEnd() + indent + " " + closer
}

var plain = regexp.MustCompile(`^(--?|[\pL/$][^#\n\t]*[^ \n]|x|-y)$`)

func (w *writer) text(s string, inFlow bool) string {
	forms := []string{jsonedit.Quote(s)}
	if !strings.ContainsAny(s, "\n\x01") {
		forms = append(forms, "'"+strings.ReplaceAll(s, "'", "''")+"'")
	}
	if plain.MatchString(s) && s != "true" && s != "null" && !strings.ContainsAny(s, "\x01") && !strings.Contains(s, ": ") && (!inFlow || !strings.ContainsAny(s, ",[{")) {
		forms = append(forms, s, s)
	}
	return w.pick(forms...)
}
