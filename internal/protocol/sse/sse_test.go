package sse

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func describe(e Event) string {
	return fmt.Sprintf("%s|%s|%t|%v|%s|%d", e.Type, e.ID, e.HasID, e.Retry, e.Data, e.Size)
}

func TestEvents(t *testing.T) {
	for stream, want := range map[string][]string{
		"\uFEFFdata:a\rdata\r\ndata:  b\n\n":        {"||false|0s|a\n\n b|5"},
		": ping\n\nid: 7\nretry: 20\ndata:\n\n":     {"||false|0s||0", "|7|true|20ms||0"},
		"event: endpoint\ndatas: x\ndata: /m\n\n":   {"endpoint||false|0s|/m|2"},
		"id: a\x00\nretry: -1\ndata: 123456789\n\n": {"||false|0s|12345678|9"},
		"data: never ended\n":                       nil,
	} {
		var got []string
		for e, err := range Events(iotest.OneByteReader(strings.NewReader(stream)), 8) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, describe(e))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", stream, got, want)
		}
	}
	var last error
	for _, last = range Events(iotest.ErrReader(io.ErrUnexpectedEOF), 8) {
		continue
	}
	if !errors.Is(last, io.ErrUnexpectedEOF) {
		t.Errorf("a broken stream ends with %v", last)
	}
}

func TestAnyCutAndLineEndingGiveTheEventsThatWereWritten(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[a-z :é]{0,5}`)
		limit, ending := rapid.IntRange(0, 20).Draw(t, "limit"), rapid.SampledFrom([]string{"\n", "\r", "\r\n"}).Draw(t, "ending")
		var wire, wantSunk []byte
		var want, got []string
		for range rapid.IntRange(0, 5).Draw(t, "events") {
			e := Event{
				Type: word.Draw(t, "type"), ID: word.Draw(t, "id"), Retry: time.Duration(rapid.IntRange(0, 3).Draw(t, "retry")) * time.Second,
				Data: []byte(strings.Join(rapid.SliceOfN(word, 0, 4).Draw(t, "data"), "\n")),
			}
			e.HasID, e.Size = e.ID != "", int64(len(e.Data))
			wire, wantSunk = Append(append(wire, ":"+word.Draw(t, "comment")+"\n"...), e), append(wantSunk, e.Data...)
			e.Data = e.Data[:min(len(e.Data), limit)]
			want = append(want, describe(e))
		}
		var sunk bytes.Buffer
		p := Parser{Limit: limit, Sink: &sunk}
		for wire = bytes.ReplaceAll(wire, []byte("\n"), []byte(ending)); len(wire) > 0; {
			n, e, ok := p.Next(wire[:rapid.IntRange(1, len(wire)).Draw(t, "piece")])
			if wire = wire[n:]; ok {
				got = append(got, describe(e))
			}
		}
		if !slices.Equal(got, want) || !bytes.Equal(sunk.Bytes(), wantSunk) || !p.Between() {
			t.Fatalf("got %q and the data %q; want %q and %q", got, sunk.Bytes(), want, wantSunk)
		}
	})
}
