package record

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/tracetest"
)

// A slowDisk does not answer while its lock is held.
type slowDisk struct {
	tracetest.Memory
	sync.Mutex
}

func (d *slowDisk) Write(p []byte) (int, error) {
	d.Lock()
	defer d.Unlock()
	return d.Memory.Write(p)
}

var padding = strings.Repeat("x ", 2000)

// overflow is enough lines to fill the queue.
const overflow = hardLimit/4000 + 2000

func (g *rig) flood(stream Stream, lines int) {
	for i := range lines {
		g.say(stream, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":"%s"}`, i, padding))
	}
}

// expectAccounted checks that each line is either a record or counted in a gap.
func (r recording) expectAccounted(t *testing.T, lines int) (lost int64) {
	t.Helper()
	var kept int64
	for _, record := range r.records {
		if lost += record.Lost; record.Type == trace.Message {
			kept++
		}
	}
	if kept+lost != int64(lines) || r.ending.Lost != lost {
		t.Errorf("of %d lines, %d are kept and %d in gaps; the ending says %d", lines, kept, lost, r.ending.Lost)
	}
	return lost
}

func TestAFloodLosesNothing(t *testing.T) {
	g := start(t, Options{sink: new(slowDisk)}, "")
	var both sync.WaitGroup
	both.Go(func() { g.flood(ClientToServer, overflow) })
	both.Go(func() { g.flood(ServerToClient, overflow) })
	both.Wait()
	got := g.finish()
	if lost := got.expectAccounted(t, 2*overflow); lost > 0 || len(g.warnings) > 0 {
		t.Fatalf("%d lost; warnings %q", lost, g.warnings)
	}
	next := map[trace.Side]int{}
	for _, r := range got.records {
		if !strings.HasPrefix(r.Message, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,`, next[r.From])) {
			t.Fatalf("record %d is out of order", r.Seq)
		}
		next[r.From]++
	}
}

func TestAFloodOfSingleBytesLosesNothing(t *testing.T) {
	const lines = hardLimit / 64 / 10
	g := start(t, Options{sink: new(slowDisk)}, "")
	for text, i := []byte(strings.Repeat(ping+"\n", lines)), 0; i < len(text); i++ {
		g.Tap(ClientToServer, text[i:i+1])
	}
	if lost := g.finish().expectAccounted(t, lines); lost > 0 {
		t.Errorf("%d lost", lost)
	}
}

func TestAFullDiskLeavesAGapAndAnEnding(t *testing.T) {
	g := start(t, Options{sink: &slowDisk{Memory: tracetest.Memory{Capacity: 20_000}}}, "")
	g.flood(ServerToClient, 100)
	if g.finish().expectAccounted(t, 100) == 0 {
		t.Error("no gap")
	}
	g.expectOneWarning("no space left")
}

func TestAStalledDiskLetsTrafficPassAndLosesNothingOnceItRecovers(t *testing.T) {
	disk := new(slowDisk)
	disk.Lock()
	g := start(t, Options{sink: disk}, "")
	g.flood(ServerToClient, 2*overflow)
	disk.Unlock()
	eventually(t, "the disk to count as working", func() bool { return !g.queue.slow.Load() })
	g.flood(ClientToServer, overflow)
	got := g.finish()
	if got.expectAccounted(t, 3*overflow) == 0 {
		t.Error("no gap")
	}
	if n := strings.Count(got.text, `"from":"client"`); n != overflow {
		t.Errorf("%d of %d lines were kept after the disk recovered", n, overflow)
	}
	g.expectOneWarning("not responding")
}

func TestAStalledDiskDoesNotHoldUpTheExit(t *testing.T) {
	disk := new(slowDisk)
	disk.Lock()
	g := start(t, Options{sink: disk}, "")
	g.Close(trace.Ending{})
	g.expectOneWarning("not responding")
	disk.Unlock()
	<-g.done
}

func TestAnUnwritableFolderIsTriedAgain(t *testing.T) {
	obstacle := filepath.Join(t.TempDir(), "logs")
	if err := os.WriteFile(obstacle, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	g := start(t, Options{LogDir: obstacle}, "")
	g.flood(ServerToClient, overflow)
	if err := os.Remove(obstacle); err != nil {
		t.Fatal(err)
	}
	g.say(ClientToServer, ping)
	got := g.finish()
	if got.expectAccounted(t, overflow+1); got.records[0].Type != trace.Gap || got.records[len(got.records)-1].Message != ping {
		t.Errorf("%.2000s", got.text)
	}
	g.expectOneWarning("cannot record")
}

func TestASecondProxyWithTheSameOutRecordsBesideIt(t *testing.T) {
	dir := t.TempDir()
	path, _, _ := tracetest.New("first").Live(t, dir)
	g := start(t, Options{Out: path}, "")
	g.Close(trace.Ending{})
	g.expectOneWarning("another proxy")
	first, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); len(files) != 2 || !strings.Contains(string(first), `"name":"first"`) {
		t.Errorf("files %v, the first holds %s", files, first)
	}
}
