package record

import (
	"bytes"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/tracetest"
)

// A timedDisk takes a set time for each write.
type timedDisk struct {
	tracetest.Memory
	takes time.Duration
	lines chan int
}

func (d *timedDisk) Write(p []byte) (int, error) {
	time.Sleep(d.takes)
	d.lines <- bytes.Count(p, []byte(`"type":"message"`))
	return d.Memory.Write(p)
}

func (d *timedDisk) written() (n int) {
	for len(d.lines) > 0 {
		n += <-d.lines
	}
	return n
}

func TestWhatTheClientIsGivenIsAlreadyWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := &timedDisk{takes: slowWrite / 4, lines: make(chan int, 100)}
		g := start(t, Options{sink: disk}, "")
		exchange := func(what string, answers int, want int) {
			t.Helper()
			g.say(ClientToServer, ping)
			g.say(ServerToClient, strings.Repeat(ping+"\n", answers))
			if got := disk.written(); got != want {
				t.Errorf("%s: %d messages were written when the answer went on, want %d", what, got, want)
			}
		}
		exchange("the first call", 1, 2)
		time.Sleep(quickCall)
		exchange("a call after a pause", 1, 2)
		for range mostQuickWaits {
			exchange("a call with no pause", 1, 2)
		}
		exchange("a burst with no pause", 200, 201)
		exchange("one call too many with no pause", 1, 0)
		g.say(ServerToClient, ping)
		if got := disk.written(); got != 3 {
			t.Errorf("a second answer went on with %d of 3 messages written", got)
		}
		g.Close(trace.Ending{})
	})
}

func TestTrafficDoesNotKeepWaitingForASlowDisk(t *testing.T) {
	for _, takes := range []time.Duration{5 * slowWrite, 10 * checkEvery} {
		synctest.Test(t, func(t *testing.T) {
			g := start(t, Options{sink: &timedDisk{takes: takes, lines: make(chan int, 1000)}}, "")
			var waited time.Duration
			for range 100 {
				began := time.Now()
				g.say(ServerToClient, ping)
				waited += time.Since(began)
				time.Sleep(2 * takes)
			}
			if most := mostSlowWrites * min(2*takes, 2*checkEvery); waited > most {
				t.Errorf("with writes of %v, the lines waited %v in all, and may wait %v", takes, waited, most)
			}
			g.Close(trace.Ending{})
		})
	}
}
