package trace_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/proptest"
	"sightglass/internal/testkit/tracetest"
)

func writerTo(disk *tracetest.Memory) *trace.Writer {
	return trace.NewWriter(trace.Header{Name: "notes", Time: tracetest.Epoch}, func() (trace.Sink, error) { return disk, nil })
}

var anyRecord = rapid.Custom(func(t *rapid.T) trace.Record {
	r := trace.Record{
		Time:        tracetest.Epoch.Add(time.Duration(rapid.IntRange(0, 1e9).Draw(t, "time")) * time.Microsecond),
		Type:        rapid.SampledFrom([]trace.Type{trace.Message, trace.Stray, trace.Stderr}).Draw(t, "type"),
		From:        rapid.SampledFrom([]trace.Side{trace.Client, trace.Server}).Draw(t, "from"),
		Size:        rapid.Int64Min(0).Draw(t, "size"),
		Text:        rapid.String().Draw(t, "text"),
		Payload:     rapid.SampledFrom([]trace.Payload{trace.Whole, trace.Truncated, trace.Uncaptured}).Draw(t, "payload"),
		Redacted:    rapid.SampledFrom([][]string{nil, {"field", "jwt"}}).Draw(t, "redacted"),
		InvalidUTF8: rapid.Bool().Draw(t, "invalid"),
	}
	if r.Type == trace.Message {
		method, _ := json.Marshal(rapid.String().Draw(t, "method"))
		r.Message = `{"id": 9007199254740993,"method":` + string(method) + `}`
	}
	return r
})

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var disk tracetest.Memory
		w, records := writerTo(&disk), rapid.SliceOfN(anyRecord, 1, 20).Draw(t, "records")
		for i := range records {
			w.Add(&records[i])
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		if _, got := read(t, string(disk.Data)); !reflect.DeepEqual(got, records) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestOnAFullDiskEveryRecordIsWrittenOrCounted(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		disk := tracetest.Memory{Capacity: rapid.IntRange(1000, 3000).Draw(t, "capacity")}
		w, steps := writerTo(&disk), rapid.SliceOfN(rapid.IntRange(0, 400), 1, 60).Draw(t, "steps")
		for _, step := range steps {
			w.Add(&trace.Record{Time: tracetest.Epoch, Type: trace.Stderr, Text: strings.Repeat("x", step)})
			if step%3 == 0 && w.Flush() != nil && step%2 == 0 {
				disk.Capacity += 500
			}
		}
		err := w.Close(tracetest.Epoch, trace.Ending{Signal: "SIGTERM"})
		_, records := read(t, string(disk.Data))
		if len(records) == 0 || records[len(records)-1].Ending == nil {
			t.Fatalf("no ending (%v) in\n%s", err, disk.Data)
		}
		var seq, lost int64
		for _, r := range records {
			if seq, lost = seq+max(r.Lost, 1), lost+r.Lost; r.Seq != seq {
				t.Fatalf("record %d is numbered %d in\n%s", seq, r.Seq, disk.Data)
			}
		}
		if e := records[len(records)-1].Ending; seq != int64(len(steps)+1) || e.Lost != lost || e.Records != int64(len(records)-1) {
			t.Fatalf("of %d records:\n%s", len(steps), disk.Data)
		}
	})
}

func TestCreateIsOwnerOnlyAndLiveUntilClosed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "a.jsonl")
	sink, err := trace.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if _, err := trace.Create(path); !errors.Is(err, trace.ErrInUse) || !trace.Live(f) {
		t.Errorf("while open: a second Create gives %v, live %v", err, trace.Live(f))
	}
	if sink.Close(); trace.Live(f) {
		t.Error("live after closing")
	}
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.Chmod(path, 0o644)); err != nil {
		t.Fatal(err)
	}
	if sink, err = trace.Create(path); err != nil {
		t.Fatal(err)
	}
	sink.Close()
	file, _ := os.Stat(path)
	dir, _ := os.Stat(filepath.Dir(path))
	if file.Size() != 0 || runtime.GOOS != "windows" && (file.Mode().Perm() != 0o600 || dir.Mode().Perm() != 0o700) {
		t.Errorf("file %v of %d bytes, folder %v", file.Mode(), file.Size(), dir.Mode())
	}
}
