package export

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

var csvCalls = Format{Name: "csv", About: "A row for each call, for a spreadsheet", Extensions: []string{".csv"}, write: writeCSV}

// maxCell is within the 32,767 characters that Excel allows.
const maxCell = 32_000

func writeCSV(w *bufio.Writer, s *source) error {
	_, _ = w.WriteString("\uFEFF") // without it, Excel takes the file for the system's code page
	out := csv.NewWriter(w)
	_ = out.Write([]string{"seq", "time", "server", "from", "id", "method", "name", "status", "duration_ms", "result_bytes", "failure", "error", "arguments", "result"})
	for c := range s.calls() {
		var took, size string
		if s.timed(c) {
			took = strconv.FormatFloat(session.Milliseconds(c.Took()), 'f', -1, 64)
		}
		if c.Size > 0 {
			size = strconv.FormatInt(c.Size, 10)
		}
		failure := string(c.Failure)
		if c.Failure == session.ProtocolError {
			failure += " " + strconv.FormatInt(c.Code, 10)
		}
		_ = out.Write([]string{
			strconv.FormatInt(c.Seq, 10), c.Start.UTC().Format(timeLayout), cell(s.Header.Name), string(c.From),
			cell(c.request.ID.String()), cell(c.Method), cell(c.Name), string(c.Status), took, size, failure, cell(cmp.Or(c.Error, c.Note)),
			cell(c.request.orAbsent(c.arguments())), cell(c.answer.orAbsent(cmp.Or(c.answer.Error.Raw, c.answer.Result.Raw, c.answer.Params.Raw))),
		})
	}
	out.Flush()
	return out.Error()
}

// orAbsent says what is missing, in the place of a payload that was not kept whole.
func (p part) orAbsent(payload string) string {
	switch p.record.Payload {
	case trace.Uncaptured:
		return "[not captured]"
	case trace.Truncated:
		return strings.TrimSpace("[truncated] " + p.record.Text)
	}
	return payload
}

// cell puts an apostrophe before text that a spreadsheet would take for a formula.
func cell(text string) string {
	text = shown(text, maxCell)
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	if strings.ContainsRune("=+-@＝＋－＠", first) || strings.HasPrefix(text, "\t") || strings.HasPrefix(text, "\n") {
		return "'" + text
	}
	return text
}
