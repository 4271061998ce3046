package record

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func TestAnyChunkingGivesTheSameLines(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		text, hold := rapid.StringMatching(`([aé{"\r]{0,12}\n?){0,12}`).Draw(t, "text"), rapid.IntRange(1, 20).Draw(t, "hold")
		var got, want []string
		for l := range strings.Lines(text) {
			l = strings.TrimSuffix(l, "\n")
			want = append(want, fmt.Sprintf("%q %d %v", l[:min(len(l), hold)], len(l), len(l) > hold))
		}
		f := framer{hold: hold}
		emit := func(l line) { got = append(got, fmt.Sprintf("%q %d %v", l.data, l.size, l.outline != nil)) }
		for rest := []byte(text); len(rest) > 0; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "chunk")
			f.feed(rest[:n], emit)
			rest = rest[n:]
		}
		if f.flush(emit); !slices.Equal(got, want) {
			t.Fatalf("\n got %s\nwant %s", got, want)
		}
	})
}

func TestDroppedBytesCostEachLineOnceAndLeaveNoFragment(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		lines := rapid.IntRange(1, 10).Draw(t, "lines")
		f, seen := framer{hold: 100}, int64(0)
		for rest := strings.Repeat("whole\n", lines); rest != ""; {
			chunk := rest[:rapid.IntRange(1, min(len(rest), 14)).Draw(t, "chunk")]
			if rest = rest[len(chunk):]; rapid.Bool().Draw(t, "drop") {
				seen += f.drop(dropped{any: true, lines: int64(strings.Count(chunk, "\n")), midLine: !strings.HasSuffix(chunk, "\n")})
				continue
			}
			f.feed([]byte(chunk), func(l line) {
				if seen++; string(l.data) != "whole" {
					t.Fatalf("fragment %q", l.data)
				}
			})
		}
		if seen != int64(lines) {
			t.Fatalf("%d of %d lines are accounted for", seen, lines)
		}
	})
}
