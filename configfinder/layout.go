package configfinder

import (
	"bytes"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
)

var firstIndent = lazy.Regexp(`\n([ \t]+)"`)

// setFirst puts the first entry into a JSON file's list of servers. It has no neighbour to
// take a layout from, so it gets lines of its own, indented as the rest of the file is.
func (e *editor) setFirst(under document.Path, name string, entry document.Value) {
	root, unit, newline := e.get(nil), "  ", "\n"
	if found := firstIndent.Get().FindSubmatch(e.text); found != nil {
		unit = string(found[1])
	} else if len(root.Members) > 0 { // the file is one line
		e.set(under.To(name), entry)
		return
	}
	if bytes.Contains(e.text, []byte("\r\n")) {
		newline = "\r\n"
	}
	line := func(depth int) string { return newline + strings.Repeat(unit, depth) }
	var spread func(v document.Value, depth int) string
	spread = func(v document.Value, depth int) string {
		if v.Literal != "" || len(v.Members) == 0 {
			return document.JSONText(v)
		}
		var members []string
		for _, m := range v.Members {
			members = append(members, line(depth+1)+jsonedit.Quote(m.Name)+": "+spread(m.Value, depth+1))
		}
		return "{" + strings.Join(members, ",") + line(depth) + "}"
	}
	text := spread(entry, len(under)+1)
	// The entry is enclosed in one map after another, up to the first that the file has members in.
	for path := under.To(name); ; path = path[:len(path)-1] {
		parent := path[:len(path)-1]
		held := e.get(parent)
		if len(held.Members) > 0 || strings.Trim(held.Literal, "{} \t\r\n") != "" && held.Kind == document.Map {
			e.set(path, document.Value{Kind: document.Map, Literal: text})
			return
		}
		text = "{" + line(len(path)) + jsonedit.Quote(path[len(path)-1].(string)) + ": " + text + line(len(parent)) + "}"
		if len(parent) == 0 {
			e.text = bytes.Replace(e.text, []byte(held.Literal), []byte(text), 1)
			return
		}
	}
}
