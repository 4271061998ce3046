// Package transcript is a trace as YAML that a person can read: the same records
// with the same fields, so that it can be read back. docs/reference/export.md describes it.
package transcript

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/yamljson"
	"sightglass/internal/protocol/jsonrpc"
)

// version is the newest format that this build reads, and the one it writes.
const version = 1

// A Writer takes the lines of a trace, and writes them as a transcript.
type Writer struct {
	yaml    yamljson.Writer
	started bool
}

// NewWriter returns a Writer that holds one record at a time.
func NewWriter(out io.Writer) *Writer {
	return &Writer{yaml: yamljson.Writer{Out: bufio.NewWriter(out)}}
}

// Write takes whole lines, each of which is valid JSON.
func (w *Writer) Write(lines []byte) (int, error) {
	for line := range bytes.Lines(lines) {
		w.entry(gjson.ParseBytes(line))
	}
	return len(lines), w.yaml.Out.Flush()
}

func (w *Writer) entry(line gjson.Result) {
	if w.started {
		fmt.Fprint(w.yaml.Out, "\n", heading(line))
		w.yaml.Item(line.Raw)
		return
	}
	w.started = true
	fmt.Fprintf(w.yaml.Out, "sightglass: transcript\nversion: %d\n", version)
	w.yaml.Member("session", jsonrpc.Except(line.Raw, "sightglass", "type", "seq"))
	fmt.Fprintln(w.yaml.Out, "records:")
}

// heading is a comment that says what a message is, or nothing for another record.
func heading(line gjson.Result) string {
	raw := line.Get("message").Raw
	if raw == "" {
		return ""
	}
	var words []string
	for m := range jsonrpc.Each(raw) {
		switch {
		case m.Method != "":
			words = append(words, strings.TrimSpace(m.Method+" "+m.Params.Get("name").Str))
		case m.Error.Exists():
			words = append(words, "error for "+m.ID.String())
		default:
			words = append(words, "result for "+m.ID.String())
		}
	}
	text := jsonrpc.Clip(line.Get("from").Str+": "+strings.Join(words, ", "), 100)
	return "# " + strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text) + "\n"
}
