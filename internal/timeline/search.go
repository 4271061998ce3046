package timeline

import (
	"slices"

	"sightglass/internal/filter"
	"sightglass/internal/jsonrpc"
	"sightglass/internal/session"
	"sightglass/internal/trace"
)

// subject returns a row as a filter sees it. The file is read only if a term asks for text.
func (t *Timeline) subject(index int) *filter.Subject {
	c := t.outline(index)
	return &filter.Subject{Call: c, Server: t.Header.Name, Any: func(in filter.Scope, has func(string) bool) bool {
		for _, part := range c.Parts {
			if scope := scopeOf(c, part); in&scope != 0 && t.partHas(part, has) {
				return true
			}
		}
		return in&filter.Stderr != 0 && slices.ContainsFunc(t.StderrDuring(index), func(line int32) bool { return has(t.Text(int(line))) })
	}}
}

func scopeOf(c *session.Call, part session.Part) filter.Scope {
	if c.Kind == session.KindCall && (part.Role == session.Asked || part.Role == session.Polled) {
		return filter.Arguments
	}
	return filter.Result
}

func (t *Timeline) partHas(part session.Part, has func(string) bool) bool {
	record, m := t.Part(part)
	return messageHas(m, has) || has(record.Text)
}

// messageHas leaves out the envelope, which every message has.
func messageHas(m jsonrpc.Message, has func(string) bool) bool {
	params := m.Params
	if m.Method == "tools/call" || m.Method == "prompts/get" {
		params = params.Get("arguments")
	}
	if m.Kind == jsonrpc.Invalid {
		return filter.InJSON(m.Raw, has)
	}
	return filter.InJSON(params.Raw, has) || filter.InJSON(m.Result.Raw, has) || filter.InJSON(m.Error.Raw, has)
}

// lineSubject has the state of the call that a line belongs to, and the line's own text.
func (t *Timeline) lineSubject(index int) *filter.Subject {
	line, c := t.lines[index], new(session.Call)
	if line.Row() >= 0 {
		c = t.outline(line.Row())
	}
	return &filter.Subject{Call: c, Server: t.Header.Name, Any: func(in filter.Scope, has func(string) bool) bool {
		record := t.Record(line.Place())
		if record.Type == trace.Stderr {
			return in&filter.Stderr != 0 && has(record.Text)
		}
		return in != filter.Stderr && (filter.InJSON(record.Message, has) || has(record.Text))
	}}
}
