package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/tracetest"
)

func TestReadingAheadChangesNothing(t *testing.T) {
	b := tracetest.New("notes")
	for id := range 3000 {
		b.Client(fmt.Sprintf(`{"id":%d,"method":"tools/call","params":{"name":"t%d"}}`, id, id%7))
		switch answer := fmt.Sprintf(`{"id":%d,"result":{"isError":%v,"pad":%q}}`, id, id%5 == 0, strings.Repeat("x", 1+batchBytes*max(id%1000-998, 0))); id % 3 {
		case 0:
			b.Server("[" + answer + "]").Stderr("a line")
		case 1:
			b.Server(answer).Stray("noise")
		}
	}
	path := b.End(0).Write(t, t.TempDir())
	read := func(limit int) (seen []string) {
		s, err := Open(path, Observer{
			Record:  func(r *trace.Record) { seen = append(seen, fmt.Sprint(r.Seq, r.Place)) },
			Settled: func(c *Call) { seen = append(seen, fmt.Sprint(c.Index, c.Title(), c.Verdict())) },
		})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		records := 0
		for more := true; more; records += limit {
			if more, err = s.Advance(limit); err != nil {
				t.Fatal(err)
			} else if last := slices.IndexFunc(seen, func(line string) bool { return strings.HasPrefix(line, fmt.Sprint(records+limit+1, " {")) }); last >= 0 {
				t.Fatalf("it read past its limit, to %s", seen[last])
			}
		}
		return append(seen, fmt.Sprint(s.Offset(), s.Messages, s.Failed, s.Finished()))
	}
	if ahead, plain := read(aheadFrom+1), read(aheadFrom-1); !slices.Equal(ahead, plain) || len(plain) < 10_000 {
		t.Errorf("%d events, want %d", len(ahead), len(plain))
	}
}
