package record

import (
	"encoding/json"
	"strings"
	"time"

	"sightglass/internal/formats/trace"
)

// Rules records which tools are blocked and hidden from now on.
func (r *Recorder) Rules(tools trace.Tools) { r.tapTools(rulesSet, tools) }

// Hid records the tools taken out of the tools/list result that is tapped next.
func (r *Recorder) Hid(names []string) { r.tapTools(toolsHidden, trace.Tools{Hidden: names}) }

func (r *Recorder) tapTools(stream Stream, tools trace.Tools) {
	text, _ := json.Marshal(tools) // strings always encode
	r.Tap(stream, append(text, '\n'))
}

func (s *scribe) tools(stream Stream, l line, at time.Time) {
	var tools trace.Tools
	if json.Unmarshal(l.data, &tools) != nil {
		return
	}
	var sentences []string
	describe := func(lead string, names []string) {
		for i, name := range names {
			names[i] = s.redactor.String(name)
		}
		if len(names) > 0 {
			sentences = append(sentences, lead+strings.Join(names, ", ")+".")
		}
	}
	describe("Blocked: ", tools.Blocked)
	describe("Hidden from the client: ", tools.Hidden)
	r := trace.Record{Time: at, Type: trace.Rules, Tools: &tools, Text: strings.Join(sentences, " ")}
	if stream == toolsHidden {
		r.Type = trace.Hidden
	} else if r.Text == "" {
		r.Text = "No tool is blocked or hidden."
	}
	s.out.Add(&r)
}
