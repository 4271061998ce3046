package golden

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/testkit/proptest"
	"sightglass/internal/testkit/tracetest"
)

// A run is one start of an imaginary server. It counts the real values that it writes, and gets one of them wrong.
type run struct {
	now            time.Time
	lots           *rand.Rand
	written, wrong int
}

func (r *run) either(right, wrong any) any {
	if r.written++; r.written == r.wrong {
		return wrong
	}
	return right
}

func (r *run) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", r.lots.Uint32(), r.lots.IntN(1<<16), r.lots.IntN(1<<12), r.lots.IntN(1<<12), r.lots.Int64N(1<<48))
}

// A value is what the server writes in one place, in any run.
type value func(*run) any

var (
	anyKey      = rapid.SampledFrom([]string{"id", "createdAt", "expiresAt", "checkIn", "dateTime", "timestamp", "cursor", "path", "Abflug", "value"})
	anyTimeForm = rapid.SampledFrom([]func(time.Time) any{
		func(at time.Time) any { return at.Format(time.RFC3339) },
		func(at time.Time) any { return at.In(time.FixedZone("", 9*3600)).Format(time.RFC3339Nano) },
		func(at time.Time) any { return at.Add(-5 * time.Hour).Format(time.DateTime) },
		func(at time.Time) any { return at.Format("Your flight leaves on January 2, 2006 at 3:04:05 PM.") },
		func(at time.Time) any { return at.Format("Geändert am 02.01.2006 um 15:04:05") },
		func(at time.Time) any { return at.Unix() },
		func(at time.Time) any { return at.UnixMilli() },
	})
	anyMove = rapid.SampledFrom([]time.Duration{time.Second, time.Minute, time.Hour, 7 * 24 * time.Hour, -24 * time.Hour})
	anyPair = rapid.SampledFrom([][2]any{
		{12, 13}, {0.5, "0.5"}, {true, false}, {nil, ""}, {"in stock", "sold out"}, {"2026-09-01", "2026-09-08"}, {"v1.4.2", "v1.4.3"},
		{"/tmp/report.pdf", "/tmp/undefined"}, {"ORD-1001", "ORD-1002"}, {"page-2", "page-3"}, {"retry in 30 s", "retry in 60 s"},
		{"1970-01-01T00:00:00Z", "2026-09-01T00:00:00Z"},
	})
)

func anyLeaf(t *rapid.T) value {
	switch write := anyTimeForm.Draw(t, "form"); rapid.SampledFrom([]string{"plain", "fixed time", "clock", "id", "temporary"}).Draw(t, "kind") {
	case "fixed time":
		at, move := time.Unix(rapid.Int64Range(1_790_000_000, 1_890_000_000).Draw(t, "at"), 0).UTC(), anyMove.Draw(t, "move")
		return func(r *run) any { return r.either(write(at), write(at.Add(move))) }
	case "clock":
		ahead := rapid.SampledFrom([]time.Duration{0, time.Hour, 30 * 24 * time.Hour}).Draw(t, "ahead")
		return func(r *run) any { return r.either(write(r.now.Add(ahead)), write(r.now.Add(ahead+9*24*time.Hour))) }
	case "id":
		return func(r *run) any { return r.either(r.uuid(), "00000000-0000-0000-0000-000000000000") }
	case "temporary":
		return func(r *run) any { return fmt.Sprint("Saved /tmp/job-", r.uuid(), r.either("/a.txt", "/b.txt")) }
	}
	pair := anyPair.Draw(t, "pair")
	return func(r *run) any { return r.either(pair[0], pair[1]) }
}

func anyValue(t *rapid.T, depth int) value {
	shape := rapid.SampledFrom([]string{"leaf", "object", "list", "text"}).Draw(t, "shape")
	if depth == 0 || shape == "leaf" {
		return anyLeaf(t)
	}
	keys := rapid.SliceOfNDistinct(anyKey, 1, 3, rapid.ID).Draw(t, "keys")
	var parts []value
	for range keys {
		parts = append(parts, anyValue(t, depth-1))
	}
	return func(r *run) any {
		list, object := []any{}, map[string]any{}
		for i, part := range parts {
			list = append(list, part(r))
			object[keys[i]] = list[i]
		}
		return map[string]any{"list": list, "object": object, "text": encoded(object)}[shape]
	}
}

func encoded(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// recording writes a session with one call for each result, and returns how many real values they hold.
func recording(t *testing.T, dir string, results []value, start time.Time, pause time.Duration, wrong int) (path string, written int) {
	r := &run{now: start, lots: rand.New(rand.NewPCG(uint64(start.Unix()), 1)), wrong: wrong}
	b := tracetest.New("shop").ID(fmt.Sprint(start.Unix(), "x", wrong)).At(start)
	b.Client(jsonrpc.NewRequest("0", "initialize", `{"protocolVersion":"2025-11-25","capabilities":{}}`))
	b.Server(jsonrpc.NewResult("0", `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"shop"}}`))
	b.Client(jsonrpc.NewNotification("notifications/initialized", ""))
	for i, result := range results {
		id := strconv.Itoa(i + 1)
		r.now = r.now.Add(pause)
		b.Wait(pause).Client(jsonrpc.NewRequest(id, "tools/call", `{"name":"tool`+id+`"}`))
		b.Server(jsonrpc.NewResult(id, `{"content":[],"structuredContent":{"answer":`+encoded(result(r))+`}}`))
	}
	return b.EndWith(trace.Ending{ExitCode: new(0), Asked: trace.AskedEOF}).Write(t, dir), r.written
}

func TestOneWrongValueAnywhereFailsDiffAndVerify(t *testing.T) {
	dir := t.TempDir()
	proptest.Check(t, func(r *rapid.T) {
		must := func(err error) {
			if err != nil {
				r.Fatal(err)
			}
		}
		results := rapid.SliceOfN(rapid.Custom(func(r *rapid.T) value { return anyValue(r, 3) }), 1, 3).Draw(r, "results")
		start := tracetest.Epoch.Add(time.Duration(rapid.Int64Range(0, 86_400_000).Draw(r, "start")) * time.Millisecond)
		later := start.Add(rapid.SampledFrom([]time.Duration{47 * time.Second, 26*time.Hour + 11*time.Second, 749*time.Hour + 77*time.Second}).Draw(r, "later"))
		recorded, values := recording(t, dir, results, start, 3*time.Second, 0)
		saved := filepath.Join(dir, "shop.yaml")
		want, err := Take(recorded, Rules{})
		must(err)
		must(want.Write(saved))
		want, err = snapshot.Read(saved)
		must(err)
		script, err := replay.Load(saved)
		must(err)

		for _, wrong := range []int{0, rapid.IntRange(1, values).Draw(r, "wrong")} {
			again, _ := recording(t, dir, results, later, time.Millisecond, wrong)
			c, err := diff.Compare(t.Context(), recorded, again, diff.Options{})
			must(err)
			if c.Close(); c.Different() != (wrong > 0) {
				r.Fatalf("with value %d wrong, diff says %+v of\n%s", wrong, c.Summary, want.Bytes())
			}
			result := Result{Path: saved}
			if must(result.judge(t.Context(), want, script, replay.Outcome{Path: again}, Options{Dir: dir})); (result.Status == Failed) != (wrong > 0) {
				got, _ := Take(again, Rules{})
				r.Fatalf("with value %d wrong, verify has %s of\n%s\n%s", wrong, result.Status, want.Bytes(), got.Bytes())
			}
		}
	})
}
