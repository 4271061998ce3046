package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/jsonrpc"
	"sightglass/internal/phrase"
	"sightglass/internal/readable"
	"sightglass/internal/session"
	"sightglass/internal/timeline"
	"sightglass/internal/trace"
)

// maxShown is how many messages, and how many lines of stderr, a call's detail holds.
const maxShown = 200

type callRef struct {
	Session string `json:"session"`
	Index   int    `json:"index"`
}

type detail struct {
	Row       row              `json:"row"`
	IsCall    bool             `json:"isCall"`
	Method    string           `json:"method"`
	Size      int64            `json:"size"`
	Error     string           `json:"error"`
	Notes     []string         `json:"notes"`
	Absent    bool             `json:"absent"` // some payload was not kept
	Arguments []readable.Block `json:"arguments"`
	Result    []readable.Block `json:"result"`
	Messages  []message        `json:"messages"`
	Stderr    []string         `json:"stderr"`
	// StderrCount can be more than the lines that are sent.
	StderrCount int `json:"stderrCount"`
}

type message struct {
	Label string  `json:"label"`
	At    float64 `json:"at"` // milliseconds after the call began
	Raw   string  `json:"raw"`
}

func (a *App) describeCall(ref callRef) (detail, error) {
	return withTimeline(a, ref.Session, func(t *timeline.Timeline) (detail, error) {
		if ref.Index < 0 || ref.Index >= len(t.Rows()) {
			return detail{}, errors.New("that call is not in this session")
		}
		c := t.Call(ref.Index)
		d := detail{Row: newRow(c), IsCall: c.Kind == session.KindCall, Method: c.Method, Size: c.Size, Error: c.Error, Absent: c.Payload != trace.Whole}
		d.readParts(t, c)
		lines := t.StderrDuring(ref.Index)
		d.StderrCount = len(lines)
		for _, line := range lines[max(len(lines)-maxShown, 0):] {
			d.Stderr = append(d.Stderr, t.Record(line.Place).Text)
		}
		return d, nil
	})
}

func (d *detail) readParts(t *timeline.Timeline, c *session.Call) {
	var redacted []string
	for i, part := range c.Parts {
		if i >= maxShown && i != c.Outcome {
			continue
		}
		record, m := t.Part(part)
		redacted = append(redacted, record.Redacted...)
		if raw := cmp.Or(m.Raw, record.Text); raw != "" {
			d.Messages = append(d.Messages, message{messageLabel(record, m), float64(record.Time.Sub(c.Start).Microseconds()) / 1000, raw})
		}
		switch {
		case i == 0 && d.IsCall:
			d.Arguments = payloadOf(record, readable.Arguments(m))
		case i == c.Outcome && m.Kind != jsonrpc.Invalid:
			d.Result = payloadOf(record, readable.Result(m))
		}
	}
	d.Notes = callNotes(c)
	if slices.Sort(redacted); len(redacted) > 0 {
		d.Notes = append(d.Notes, "Secrets were redacted before this was stored ("+strings.Join(slices.Compact(redacted), ", ")+").")
	}
	if len(c.Parts) > maxShown+1 {
		d.Notes = append(d.Notes, fmt.Sprintf("Only the first %d of its %s are listed, and the outcome.", maxShown, phrase.Count(len(c.Parts), "message")))
	}
}

// payloadOf says what is missing, in the place of a payload that was not kept whole.
func payloadOf(record trace.Record, whole []readable.Block) []readable.Block {
	switch record.Payload {
	case trace.Uncaptured:
		return []readable.Block{{Kind: readable.Note, Text: "Not captured: this session recorded metadata only."}}
	case trace.Truncated:
		note := readable.Block{Kind: readable.Note, Text: "Truncated: the message was " + phrase.Size(record.Size) + ", over the limit on size or nesting."}
		if record.Text == "" {
			return []readable.Block{note}
		}
		return []readable.Block{note, {Kind: readable.Text, Label: "Its first " + phrase.Size(int64(len(record.Text))), Text: record.Text}}
	}
	return whole
}

func messageLabel(record trace.Record, m jsonrpc.Message) string {
	what := cmp.Or(m.Method, "Line")
	switch {
	case m.Kind == jsonrpc.Response && m.Error.Exists():
		what = "Error"
	case m.Kind == jsonrpc.Response:
		what = "Result"
	}
	if record.From == "" {
		return what
	}
	return what + " from the " + string(record.From)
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
	add(c.Late, "The answer came after the client gave up, so a retry may do the work twice.")
	add(c.Rounds > 1, fmt.Sprintf("It took %d rounds, and waited %s of its time for input.", c.Rounds, phrase.Duration(c.Wait)))
	add(c.Progress > 0, "It reported progress "+phrase.Count(c.Progress, "time")+".")
	add(c.Task != "", "It ran as the task "+c.Task+".")
	return notes
}
