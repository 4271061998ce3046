package trace

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func TestALimitedTraceFitsAndAccountsForEveryRecord(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		const size = 16 << 10
		var sink memory
		at := time.Unix(1e9, 0)
		w := NewWriter(Header{}, func() (Sink, error) { return &sink, nil })
		w.Limit(size, "full")
		steps := rapid.SliceOfN(rapid.SampledFrom([]int{-1, 0, 1, 50, 50, 300, 3000, 20000}), 1, 300).Draw(t, "steps")
		orphanedAt := rapid.IntRange(0, len(steps)-1).Draw(t, "orphaned")
		for i, step := range steps {
			if i == orphanedAt {
				w.Add(&Record{Time: at, Type: Orphaned})
			}
			switch step {
			case -1:
				w.Lose(3, at, "stalled")
			case 0:
				_ = w.Flush()
			default:
				w.Add(&Record{Time: at, Type: Stderr, Text: strings.Repeat("x", step)})
			}
		}
		wasFull := w.Full()
		w.Add(&Record{Time: at, Type: Stderr, Text: "last words"})
		if err := w.Close(at, Ending{Signal: "SIGTERM"}); err != nil || len(sink) > size {
			t.Fatalf("%d bytes, %v", len(sink), err)
		}
		if !bytes.Contains(sink, []byte(`"orphaned"`)) || wasFull && !bytes.Contains(sink, []byte("last words")) {
			t.Fatalf("a record that must be kept is missing from %s", sink)
		}
		in, _ := NewReader(bytes.NewReader(sink))
		var seq, lines, lost int64
		for ; ; lines++ {
			r, err := in.Next()
			if seq, lost = seq+max(r.Lost, 1), lost+r.Lost; err != nil || r.Seq != seq {
				t.Fatalf("record %d is numbered %d, %v", seq, r.Seq, err)
			}
			if e := r.Ending; e != nil {
				if e.Records != lines || e.Lost != lost {
					t.Fatalf("%+v after %d lines and %d lost", e, lines, lost)
				}
				return
			}
		}
	})
}
