package record

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/testkit/seeds"
)

func FuzzFramer(f *testing.F) {
	f.Add(strings.Join(seeds.Messages(), "\r\n"), []byte{0, 40, 200}, uint8(100))
	f.Add("\n\nready\n{\"id\"", []byte{}, uint8(0))
	f.Fuzz(func(t *testing.T, stream string, sizes []byte, less uint8) {
		cutter := framer{hold: 1 + int(less)}
		var got, want []string
		for text := range strings.Lines(stream) {
			text = strings.TrimSuffix(text, "\n")
			var whole jsonrpc.Outline
			if len(text) > cutter.hold {
				whole.Feed([]byte(text))
			}
			want = append(want, fmt.Sprintf("%q %d %q", text[:min(len(text), cutter.hold)], len(text), whole.Bytes()))
		}
		emit := func(l line) {
			var outline []byte
			if l.outline != nil {
				outline = l.outline.Bytes()
			}
			got = append(got, fmt.Sprintf("%q %d %q", l.data, l.size, outline))
		}
		for _, piece := range seeds.Pieces(stream, sizes) {
			cutter.feed(piece, emit)
			clear(piece) // the relay uses its buffer again
		}
		if cutter.flush(emit); !slices.Equal(got, want) {
			t.Fatalf("\n got %s\nwant %s", got, want)
		}
	})
}
