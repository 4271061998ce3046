package record

import (
	"bytes"
	"sync"
	"time"
)

// A killed proxy loses what is queued, and the last messages are those that explain a crash. So the
// client is given a line only once that line, and all before it, is written. These limits keep that from holding traffic up.
const (
	// longLine is the size from which a line is recorded while its receiver reads it.
	longLine = 128 << 10
	// Waiting doubles the time of a call that is over within quickCall of the last. So only mostQuickWaits such answers wait in a second.
	quickCall      = 200 * time.Microsecond
	mostQuickWaits = 300
	// burst is the backlog from which the others wait after all.
	burst = 4 << 10
	// midFlood is the same for the client's own lines, and for a large read that ends inside a line. More must follow those, and that waits for them.
	midFlood = 512 << 10
	// checkEvery is how often the writer is checked on. If it has finished nothing since the last check, no line waits until it does.
	checkEvery = 50 * time.Millisecond
	// After mostSlowWrites in a row that each took slowWrite, no line waits until one is quicker.
	slowWrite      = 2 * time.Millisecond
	mostSlowWrites = 3
)

// A pace lets lines wait for the writer while that is quick. The queue's lock guards it.
type pace struct {
	changed        sync.Cond
	taken, written int64        // counts of batches
	awaited        int64        // the number of the last batch that a line waited for
	long           int64        // the number of the last batch that ends a long line
	unended        [streams]int // the bytes since each stream's last line ending
	answered       time.Time    // when the server's last line went on
	asked          bool         // the client has sent a line since
	second         time.Time    // since when quickCalls counts
	quickCalls     int
	checking, late bool
	slowWrites     int
}

// await is called with the lock held, when p has been added to the batch.
func (q *queue) await(stream Stream, p []byte) {
	pace, number := &q.pace, q.pace.taken+1
	if bytes.IndexByte(p, '\n') < 0 { // far quicker than LastIndexByte within a long line
		pace.unended[stream] += len(p)
		return
	}
	end := bytes.LastIndexByte(p, '\n') + 1
	if pace.unended[stream]+end >= longLine {
		pace.long = number
	}
	pace.unended[stream] = len(p) - end
	allowed := 0 // the backlog that p may leave behind
	if stream == ClientToServer || end < len(p) && len(p) >= burst {
		allowed = midFlood
	} else if stream == ServerToClient && pace.tooQuick() {
		allowed = burst
	}
	slow := pace.long > pace.written || pace.slowWrites >= mostSlowWrites
	if !slow && len(q.batch.data) >= allowed {
		if pace.awaited = number; !pace.checking {
			q.checkLater()
		}
		for pace.written < number && !pace.late {
			pace.changed.Wait()
		}
	}
	switch stream {
	case ClientToServer:
		pace.asked = true
	case ServerToClient:
		pace.answered, pace.asked = time.Now(), false
	}
}

// tooQuick counts an answer, and reports whether it is one more quick call than may wait.
func (p *pace) tooQuick() bool {
	now := time.Now()
	if !p.asked || now.Sub(p.answered) >= quickCall {
		return false
	}
	if now.Sub(p.second) >= time.Second {
		p.second, p.quickCalls = now, 0
	}
	p.quickCalls++
	return p.quickCalls > mostQuickWaits
}

// checkLater uses one timer for all the lines of a while, since a timer for each would double a small call's time.
func (q *queue) checkLater() {
	pace, before := &q.pace, q.pace.written
	pace.checking = true
	time.AfterFunc(checkEvery, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		switch pace.checking = false; {
		case pace.awaited <= pace.written:
		case pace.written == before:
			pace.late = true
			pace.changed.Broadcast()
		default:
			q.checkLater()
		}
	})
}

// finished lets the lines of a batch go on. It reports whether any line of the session has waited.
func (q *queue) finished(lastWrite time.Duration) (awaited bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	pace := &q.pace
	pace.written, pace.late = pace.taken, false
	if pace.slowWrites++; lastWrite < slowWrite {
		pace.slowWrites = 0
	}
	pace.changed.Broadcast()
	return pace.awaited > 0
}
