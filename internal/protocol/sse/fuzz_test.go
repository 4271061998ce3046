package sse

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sightglass/internal/testkit/seeds"
)

// plainEvents reads a whole stream as the HTML standard describes it.
func plainEvents(stream string) (events []Event) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(stream, byteOrderMark)), "\n")
	var e Event
	for _, line := range lines[:len(lines)-1] {
		name, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		field := value[:min(len(value), maxField)]
		switch ms, err := strconv.ParseUint(field, 10, 31); {
		case line == "":
			e.Data = bytes.TrimSuffix(e.Data, []byte("\n"))
			e.Size = int64(len(e.Data))
			events, e = append(events, e), Event{}
		case name == "data":
			e.Data = append(e.Data, value+"\n"...)
		case name == "event":
			e.Type = field
		case name == "id" && !strings.Contains(field, "\x00"):
			e.ID, e.HasID = field, true
		case name == "retry" && err == nil:
			e.Retry = time.Duration(ms) * time.Millisecond
		}
	}
	return events
}

func parsed(limit int, pieces ...[]byte) (events []string) {
	p := Parser{Limit: limit}
	for _, piece := range pieces {
		for len(piece) > 0 {
			n, e, ok := p.Next(piece)
			if piece = piece[n:]; ok {
				events = append(events, describe(e))
			}
		}
	}
	return events
}

func FuzzEvents(f *testing.F) {
	f.Add("\uFEFFdata:a\rdata\r\ndata:  b\n\n", []byte{}, uint16(4))
	f.Add(": ping\n\nid: 7\nretry: 20\nevent: endpoint\ndatas: x\ndata: /m\r\n\r\nid: a\x00\n\ndata: never ended\n", []byte{2, 7}, uint16(100))
	f.Fuzz(func(t *testing.T, stream string, sizes []byte, limit uint16) {
		var want []string
		var written []byte
		for _, e := range plainEvents(stream) {
			written = Append(written, e)
			e.Data = e.Data[:min(len(e.Data), int(limit))]
			want = append(want, describe(e))
		}
		for how, pieces := range map[string][][]byte{"whole": {[]byte(stream)}, "in pieces": seeds.Pieces(stream, sizes), "written again": {written}} {
			if got := parsed(int(limit), pieces...); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", how, got, want)
			}
		}
	})
}
