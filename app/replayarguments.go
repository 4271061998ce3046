package app

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/schema"
)

// A field is one argument, as its tool's schema describes it.
type field struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Required    bool   `json:"required"`
	Description string `json:"description"`
}

func fieldsOf(input gjson.Result) (fields []field) {
	for name, property := range input.Get("properties").All() {
		var kinds []string
		for _, choice := range property.Get("enum").Array() {
			kinds = append(kinds, choice.Raw)
		}
		if kinds == nil {
			for _, kind := range property.Get("type").Array() {
				kinds = append(kinds, kind.Str)
			}
		}
		required := slices.ContainsFunc(input.Get("required").Array(), func(r gjson.Result) bool { return r.Str == name.Str })
		fields = append(fields, field{name.Str, strings.Join(kinds, " | "), required, property.Get("description").Str})
	}
	return fields
}

type draft struct {
	Arguments string `json:"arguments"`
	Schema    string `json:"schema"` // empty if none was recorded
	Title     string `json:"title"`
	Snapshot  bool   `json:"snapshot"` // so ${NAME} is a variable
}

// A draftVerdict says whether arguments can be sent, and whether they fit. Those
// that break the schema can be sent: that is how a server's errors are tried.
type draftVerdict struct {
	Sendable bool   `json:"sendable"`
	Fits     bool   `json:"fits"`
	Breaks   bool   `json:"breaks"`
	Text     string `json:"text"`
	// From and To mark the fault, in UTF-16 units, as the page counts.
	From      int               `json:"from"`
	To        int               `json:"to"`
	Variables []replay.Variable `json:"variables"`
}

func checkArguments(d draft) (draftVerdict, error) {
	if v, broken := syntaxFault(d.Arguments); broken {
		return v, nil
	}
	blank := replay.Blank()
	if d.Snapshot {
		blank.Header.Origin = trace.FromSnapshot
	}
	v := draftVerdict{Sendable: true, Variables: blank.With(blank.NewStep(mcp.CallTool, d.Title, d.Arguments)).Variables()}
	if d.Schema == "" {
		v.Text = "Valid JSON. No schema was recorded to check it against."
		return v, nil
	}
	var marks []string
	for _, one := range v.Variables {
		marks = append(marks, "${"+one.Name+"}")
	}
	err := schema.Read(d.Schema).Validate(d.Arguments, marks...)
	mismatch, breaks := errors.AsType[*schema.Mismatch](err)
	switch v.Fits, v.Breaks = err == nil, breaks; {
	case v.Fits:
		v.Text = "Fits the tool's schema."
	case breaks:
		v.Text = cmp.Or(mismatch.Path, "The object") + " " + mismatch.Text + "."
		for name, value := range gjson.Parse(d.Arguments).All() {
			if rest, found := strings.CutPrefix(mismatch.Path, name.Str); found && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				v.From, v.To = units(d.Arguments, value.Index), units(d.Arguments, value.Index+len(value.Raw))
			}
		}
	default:
		v.Text = "Not wholly checked, because " + err.Error() + "."
	}
	return v, nil
}

func syntaxFault(text string) (v draftVerdict, broken bool) {
	var raw json.RawMessage
	if fault, bad := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &raw)); bad {
		end := int(fault.Offset)
		v.Text = fmt.Sprintf("Not JSON, on line %d: %v.", 1+strings.Count(text[:max(min(end, len(text))-1, 0)], "\n"), fault)
		v.To = units(text, end)
		v.From = max(v.To-1, 0)
		return v, true
	}
	return draftVerdict{Text: "Arguments are an object, between { and }."}, !gjson.ParseBytes(raw).IsObject()
}

// units converts an offset in bytes to one in UTF-16 units.
func units(text string, offset int) int {
	return len(utf16.Encode([]rune(text[:min(offset, len(text))])))
}
