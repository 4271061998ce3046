package trace

import (
	"strings"
	"testing"
)

func TestALineOfSeveralPiecesIsReadWhole(t *testing.T) {
	const start, end = `{"type":"stderr","text":"`, `"}`
	for _, length := range []int{piece - 1, piece, 2*piece + 100} {
		text := strings.Repeat("0123456", length/7+1)[:length-len(start+end)]
		r, err := NewReader(strings.NewReader(`{"sightglass":1}` + "\n" + start + text + end + "\n" + start + text + end))
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if got, err := r.Next(); err != nil || got.Text != text {
				t.Fatalf("of %d bytes, got %d: %v", len(text), len(got.Text), err)
			}
		}
	}
}
