package app

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/schema"
)

type draft struct {
	Arguments string `json:"arguments"`
	Schema    string `json:"schema"` // empty if the server gives none
	Title     string `json:"title"`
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
	v := draftVerdict{Sendable: true, Variables: replay.Marked(d.Title, d.Arguments)}
	if d.Schema == "" {
		v.Text = "Valid JSON. The server lists no schema to check it against."
		return v, nil
	}
	err := schema.Read(d.Schema).Validate(d.Arguments)
	mismatch, breaks := errors.AsType[*schema.Mismatch](err)
	switch v.Fits, v.Breaks = err == nil, breaks; {
	case v.Fits:
		v.Text = "Fits the schema."
	case breaks:
		v.Text = cmp.Or(mismatch.Path, "The object") + " " + mismatch.Text + "."
		for name, value := range gjson.Parse(d.Arguments).All() {
			if rest, found := strings.CutPrefix(mismatch.Path, name.Str); found && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				v.From, v.To = units(d.Arguments, value.Index), units(d.Arguments, value.Index+len(value.Raw))
			}
		}
	default:
		v.Text = "The arguments were not fully checked, because " + err.Error() + "."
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
	return draftVerdict{Text: "The arguments must be an object, between { and }."}, !gjson.ParseBytes(raw).IsObject()
}

// units converts an offset in bytes to one in UTF-16 units.
func units(text string, offset int) int {
	return len(utf16.Encode([]rune(text[:min(offset, len(text))])))
}
