package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/readable"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

// maxShown is how many messages, and how many lines of stderr, a detail holds.
const maxShown = 200

type form string

const (
	formReadable form = "Readable"
	formJSON     form = "JSON"
	formRaw      form = "Raw"
)

type detailQuery struct {
	Item item `json:"item"`
	Form form `json:"form"`
}

type detail struct {
	Row      row       `json:"row"`
	Method   string    `json:"method"`
	Size     int64     `json:"size"`
	Error    string    `json:"error"`
	Notes    []string  `json:"notes"`
	Absent   bool      `json:"absent"` // the capture settings left some payload out
	Redacted bool      `json:"redacted"`
	Sections []section `json:"sections"`
	Tool     string    `json:"tool"`   // that a rule could block
	Resend   bool      `json:"resend"` // it can be sent again
	Unread   bool      `json:"unread"` // the reading has not got that far, and nothing else is set
	Final    bool      `json:"final"`  // no later record can change it
}

type section struct {
	Title  string           `json:"title"`
	Aside  string           `json:"aside"`
	Folded bool             `json:"folded"`
	Blocks []readable.Block `json:"blocks"`
}

func (ui *sessionScreen) describeItem(q detailQuery) (detail, error) {
	slow := ui.configs.current().settings.Slow
	return withTimeline(ui.sessions, q.Item.Session, func(t *timeline.Timeline) (detail, error) {
		if q.Item.Index < 0 || q.Item.Line && q.Item.Index >= len(t.Lines()) || !q.Item.Line && q.Item.Index >= len(t.Rows()) {
			if t.More {
				return detail{Unread: true}, nil
			}
			return detail{}, errors.New("that row is not in this session")
		}
		d := detail{Row: newRow(t, q.Item, slow), Final: true}
		if q.Item.Line {
			d.describeLine(t.Record(t.Lines()[q.Item.Index].Place()), q.Form)
		} else {
			d.describeCall(t, t.Call(q.Item.Index), q.Form)
		}
		d.Absent = d.Absent && !t.Header.Lacks(trace.NoPayloads, trace.NoRequests)
		return d, nil
	})
}

func (d *detail) describeLine(record trace.Record, f form) {
	var removals readable.Removals
	removals.Add(&record)
	d.Size, d.Absent, d.Notes = record.Size, record.Payload != trace.Whole, notesOn(&removals)
	if record.HTTP != nil {
		record.Text = readable.HTTP(record.HTTP)
	}
	d.Sections = []section{{Title: "As it was recorded", Blocks: messageBlocks(record, cmp.Or(record.Message, record.Text, d.Row.Summary), f)}}
}

func (d *detail) describeCall(t *timeline.Timeline, c *session.Call, f form) {
	d.Method, d.Size, d.Error, d.Absent = c.Method, c.Size, c.Error, c.Payload != trace.Whole
	d.Redacted = c.Redacted
	d.Final = t.Final(c.Index) || t.Settled(c.Index) && !t.More && time.Since(c.End) > time.Second // stderr can lag
	if c.Method == mcp.CallTool && c.From == trace.Client && c.Name != "" {
		d.Tool = c.Name
	}
	if c.Kind == session.KindCall && c.From == trace.Client && mcp.IsWork(c.Method) {
		request, _ := t.Part(c.Parts[0])
		d.Resend = request.Payload == trace.Whole
	}
	var removals readable.Removals
	for i, part := range c.Parts {
		if i >= maxShown && i != c.Outcome {
			continue
		}
		record, m := t.Part(part)
		removals.Add(&record)
		switch raw := cmp.Or(m.Raw, record.Text); {
		case f == formReadable && c.Kind == session.KindCall:
			d.addReadable(c, i, record, m)
		case raw != "" && c.Kind != session.KindGap:
			d.Sections = append(d.Sections, section{
				Title: messageLabel(record, m), Aside: "+" + phrase.Duration(max(record.Time.Sub(c.Start), 0)),
				Folded: i != 0 && i != c.Outcome && len(c.Parts) > 4, Blocks: messageBlocks(record, raw, f),
			})
		}
	}
	if steps := t.Exchange(c); len(steps) > 0 {
		var texts []string
		for _, step := range steps {
			texts = append(texts, readable.HTTP(step))
		}
		d.Sections = append(d.Sections, section{Title: "HTTP during the call", Folded: c.Status != session.Failed, Blocks: []readable.Block{{Kind: readable.Text, Text: strings.Join(texts, "\n")}}})
	}
	d.Notes = append(callNotes(c), notesOn(&removals)...)
	if lines := t.StderrDuring(c.Index); len(lines) > 0 {
		var texts []string
		for _, line := range lines[max(len(lines)-maxShown, 0):] {
			texts = append(texts, phrase.WithoutColours(t.Text(int(line))))
		}
		aside := phrase.Count(len(lines), "line")
		if len(lines) > maxShown {
			aside = fmt.Sprintf("the last %d of %s", maxShown, aside)
		}
		d.Sections = append(d.Sections, section{Title: "Stderr during the call", Aside: aside, Blocks: []readable.Block{{Kind: readable.Text, Text: strings.Join(texts, "\n")}}})
	}
}

func (d *detail) addReadable(c *session.Call, i int, record trace.Record, m jsonrpc.Message) {
	switch i {
	case 0:
		d.Sections = append(d.Sections, section{Title: "Arguments", Blocks: readable.OrAbsent(record, readable.Arguments(m))})
	case c.Outcome:
		d.Sections = slices.Insert(d.Sections, 1, section{Title: "Result", Blocks: readable.OrAbsent(record, readable.Result(m))})
	default:
		if len(d.Sections) == 1 || d.Sections[len(d.Sections)-1].Title == "Result" {
			d.Sections = append(d.Sections, section{Title: "Along the way", Folded: c.Status != session.Pending, Blocks: []readable.Block{{Kind: readable.Text}}})
		}
		along := &d.Sections[len(d.Sections)-1].Blocks[0]
		along.Text = strings.TrimPrefix(along.Text+fmt.Sprintf("\n+%s %s", phrase.Duration(max(record.Time.Sub(c.Start), 0)), readable.Step(m)), "\n")
	}
}

func messageBlocks(record trace.Record, raw string, f form) []readable.Block {
	block := readable.Block{Kind: readable.Text, Text: raw}
	if f != formRaw && record.Message == "" {
		block.Text = phrase.WithoutColours(raw)
	} else if f != formRaw {
		block = readable.Block{Kind: readable.JSON, Text: readable.Indent(raw)}
	}
	if record.Payload == trace.Whole || record.Message == "" && raw == "" {
		return readable.OrAbsent(record, []readable.Block{block})
	}
	if block.Label = "The part that was kept"; record.Message == "" {
		return readable.OrAbsent(record, nil)
	}
	return append(readable.OrAbsent(record, nil), block)
}

func messageLabel(record trace.Record, m jsonrpc.Message) string {
	what := map[jsonrpc.Kind]string{jsonrpc.Invalid: "Line", jsonrpc.Request: "Request", jsonrpc.Notification: "Notification", jsonrpc.Response: "Result"}[m.Kind]
	if m.Error.Exists() {
		what = "Error"
	}
	if record.From == "" {
		return what
	}
	return what + " from the " + string(record.From)
}

func notesOn(removals *readable.Removals) []string {
	if note := removals.Note(); note != "" {
		return []string{note}
	}
	return nil
}

func callNotes(c *session.Call) []string {
	var notes []string
	add := func(when bool, text string) {
		if when {
			notes = append(notes, text)
		}
	}
	add(c.Note != "", c.Note)
	add(c.Kind == session.KindStray, "This line is not JSON-RPC, and some clients disconnect on such a line. Logs belong on stderr.")
	add(c.Kind == session.KindGap, "The traffic went on, but its copy could not be written. Calls near here may lack their request or answer.")
	add(c.Retry, "An earlier call had the same tool and arguments.")
	add(c.Late, "The answer came after the client gave up, so a retry may do the work twice.")
	add(c.Rounds > 1, fmt.Sprintf("The call took %d rounds, and spent %s waiting for input.", c.Rounds, phrase.Duration(c.Wait)))
	add(c.Task != "", "It ran as the task "+c.Task+".")
	add(len(c.Parts) > maxShown+1, fmt.Sprintf("Only the first %d of its %s are shown, and the outcome.", maxShown, phrase.Count(len(c.Parts), "message")))
	return notes
}
