package timeline

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/session"
	"sightglass/internal/testkit/proptest"
	"sightglass/internal/testkit/tracetest"
)

// step adds any record, after a wait that may turn the clock back.
func step(t *rapid.T, b *tracetest.Builder) {
	b.Wait(rapid.SampledFrom([]time.Duration{0, time.Millisecond, 9 * time.Millisecond, 3 * time.Second, -time.Second}).Draw(t, "wait"))
	id, word := rapid.IntRange(1, 3).Draw(t, "id"), rapid.SampledFrom([]string{"red", `r\u0065d`, "blue"}).Draw(t, "word")
	request := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"t","arguments":{"q":"%s"},"_meta":{"progressToken":%[1]d}}}`, id, word)
	switch rapid.IntRange(0, 9).Draw(t, "kind") {
	case 0, 1:
		b.Client(request)
	case 2:
		b.Client(`[{"jsonrpc":"2.0","id":2,"method":"ping"},` + request + "]")
	case 3, 4:
		b.Server(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"isError":%t,"content":[{"text":"%s"}]}}`, id, word == "blue", word))
	case 5:
		b.Client(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
	case 6:
		b.Server(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":%d}}`, id))
	case 7:
		b.Stray(word)
	default:
		b.Stderr(word)
	}
}

func read(t *rapid.T, path string) *Timeline {
	opened, err := Open(path)
	if err == nil {
		t.Cleanup(opened.Close)
		err = opened.ReadAll()
	}
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

func TestAViewThatGrowsEqualsOneMadeAtOnce(outer *testing.T) {
	proptest.Check(outer, func(t *rapid.T) {
		var grow []func()
		var stops []func()
		var sources []*Timeline
		for range rapid.IntRange(1, 3).Draw(t, "sources") {
			b := tracetest.New("s")
			path, sync, stop := b.Live(outer, outer.TempDir())
			defer stop()
			grow, stops, sources = append(grow, func() { step(t, b); sync() }), append(stops, stop), append(sources, read(t, path))
		}
		var views []*View
		for _, text := range []string{"", "red", "-red", "is:pending", "is:error", "stderr:blue", "is:late,slow"} {
			f, _ := filter.Parse(text, time.Second)
			views = append(views, NewView(sources, Calls, f), NewView(sources, Messages, f), NewView(sources, Stderr, f))
		}
		for range 30 {
			i := rapid.IntRange(0, len(sources)-1).Draw(t, "source")
			grow[i]()
			if _, err := sources[i].Read(rapid.IntRange(0, 3).Draw(t, "limit")); err != nil {
				t.Fatal(err)
			}
			for _, v := range views {
				v.Update(time.Time{})
			}
		}
		var whole []*Timeline
		for i, source := range sources {
			stops[i]()
			if err := source.ReadAll(); err != nil {
				t.Fatal(err)
			}
			whole = append(whole, read(t, source.Path))
		}
		for i, v := range views {
			once := NewView(whole, v.Mode, v.filter)
			once.Update(time.Time{})
			if v.Update(time.Time{}); !slices.Equal(v.Matches(), once.Matches()) {
				t.Fatalf("view %d has %v, want %v", i, v.Matches(), once.Matches())
			}
		}
	})
}

func TestRowsGiveBackTheirCallsAndLieInOrderOnTheAxis(t *testing.T) {
	path := t.TempDir() + "/s.jsonl"
	proptest.Check(t, func(t *rapid.T) {
		b := tracetest.New("s")
		for range 25 {
			step(t, b)
		}
		if err := os.WriteFile(path, b.Gap(2).End(0).Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		all := []*Timeline{read(t, path)}
		exported := func(c *session.Call) (fields []any) {
			c.Sign, c.Start, c.End = 0, c.Start.UTC(), c.End.UTC()
			for _, value := range reflect.ValueOf(*c).Fields() {
				if value.CanInterface() {
					fields = append(fields, value.Interface())
				}
			}
			return fields
		}
		s, err := session.Open(path, session.Observer{Settled: func(c *session.Call) {
			if got, want := exported(all[0].Call(c.Index)), exported(new(*c)); !reflect.DeepEqual(got, want) {
				t.Fatalf("got  %v\nwant %v", got, want)
			}
		}})
		if err != nil || s.ReadAll() != nil {
			t.Fatal("the trace cannot be read", err)
		}
		s.Close()
		axis := NewAxis(InOrder(all), Now(all))
		for at := tracetest.Epoch.UnixMicro() - 5e6; at < Now(all)+1e6; at += 100_000 {
			if axis.At(at) > axis.At(at+100_000) {
				t.Fatalf("the axis goes back after %d", at)
			}
		}
	})
}
