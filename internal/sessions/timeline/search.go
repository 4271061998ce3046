package timeline

import (
	"slices"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/session"
)

// A probe is a row or a line as a filter sees it. A timeline uses one for them all.
type probe struct {
	filter.Subject
	t         *Timeline
	call      session.Call
	row, line int // line is negative for a row
}

// Holds reports whether a filter holds for an item of the given mode. A line has
// the state of its call, and its own text. The file is read only if a term asks for text.
func (t *Timeline) Holds(f filter.Filter, mode Mode, index int) bool {
	if mode == Stderr {
		f = f.Words()
	}
	if f.Empty() {
		return true
	}
	p := &t.probe
	if p.t, p.row, p.line = t, index, -1; mode != Calls {
		p.line = t.Line(mode, index)
		p.row = t.lines[p.line].Row()
	}
	if p.Server, p.Texts = t.Header.Name, p; p.row >= 0 {
		p.Call = t.outline(p.row, &p.call)
	} else {
		p.call, p.Call = session.Call{}, &p.call
	}
	p.Lasted = t.Lasted(p.Call)
	return f.Match(&p.Subject)
}

// Any is how a filter reads the probe's texts.
func (p *probe) Any(in filter.Scope, has func(string) bool) bool {
	t := p.t
	if p.line >= 0 {
		return t.lineHas(t.lines[p.line].Place(), in, has)
	}
	var buffer [2]session.Part
	parts, _ := t.parts(t.rows[p.row], buffer[:0])
	for _, part := range parts {
		if in&scopeOf(p.Call, part) != 0 && t.partHas(part, has) {
			return true
		}
	}
	return in&filter.Stderr != 0 && slices.ContainsFunc(t.StderrDuring(p.row), func(line int32) bool { return t.lineHas(t.lines[line].Place(), in, has) })
}

// mayHave looks at a record as it lies in the file, which rules most out without decoding them.
func (t *Timeline) mayHave(place trace.Place, has func(string) bool) bool {
	return !t.Verbatim() || filter.InJSON(string(t.file.bytes(place)), has)
}

func scopeOf(c *session.Call, part session.Part) filter.Scope {
	if c.Kind == session.KindCall && (part.Role == session.Asked || part.Role == session.Polled) {
		return filter.Arguments
	}
	return filter.Result
}

func (t *Timeline) partHas(part session.Part, has func(string) bool) bool {
	if !t.mayHave(part.Place, has) {
		return false
	}
	record, m := t.Part(part)
	return messageHas(m, has) || has(record.Text)
}

// messageHas leaves out the envelope, which every message has.
func messageHas(m jsonrpc.Message, has func(string) bool) bool {
	params := m.Params
	if mcp.HasArguments(m.Method) {
		params = params.Get("arguments")
	}
	if m.Kind == jsonrpc.Invalid {
		return filter.InJSON(m.Raw, has)
	}
	return filter.InJSON(params.Raw, has) || filter.InJSON(m.Result.Raw, has) || filter.InJSON(m.Error.Raw, has)
}

func (t *Timeline) lineHas(place trace.Place, in filter.Scope, has func(string) bool) bool {
	if !t.mayHave(place, has) {
		return false
	}
	record := t.Record(place)
	if record.Type == trace.Stderr {
		return in&filter.Stderr != 0 && has(record.Text)
	}
	return in != filter.Stderr && (filter.InJSON(record.Message, has) || has(record.Text))
}
