package record

import (
	"os"
	"time"

	"sightglass/internal/base/version"
	"sightglass/internal/base/wait"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/proctree"
)

// identify notes what tells the proxy and its parent from later
// processes with their ids. What it cannot be sure of it leaves as zero.
func identify(h *trace.Header) {
	r := trace.Recorder{Version: version.Number, PID: os.Getpid(), Parent: os.Getppid(), Boot: proctree.Boot()}
	r.Zone, r.Restarts = time.Now().Format(trace.ZoneLayout), h.Recorder.Restarts
	self, _ := proctree.Lookup(r.PID)
	r.Started = self.Started
	if parent, ok := proctree.Lookup(r.Parent); ok && parent.Started <= self.Started {
		r.ParentStarted = parent.Started
	}
	h.Recorder = r
}

// awaitOrphaning runs once the client's input has closed, and records the end of
// the proxy's parent. Neither fact alone shows that the client is gone: it may
// be reading still, or have started the proxy through a launcher that exits.
func (r *Recorder) awaitOrphaning(id trace.Recorder) {
	parent := proctree.Process{PID: id.Parent, Started: id.ParentStarted}
	if parent.Started == 0 {
		return
	}
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		if wait.For(r.done, pause) {
			return
		}
		if !parent.Alive() {
			r.queue.put(chunk{stream: orphaned}, nil)
			return
		}
	}
}
