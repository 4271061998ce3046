package leftover

import (
	"os"
	"slices"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/process/proctree"
)

// reuseTime is far less than a system takes to come round to an id again.
const reuseTime = 2 * time.Second

// recorded returns what one session has left, which is usually no process.
func (s *search) recorded(path string) Leftover {
	f, err := os.Open(path)
	if err != nil {
		return Leftover{}
	}
	defer f.Close()
	in, err := trace.NewReader(f)
	if err != nil || s.boot == "" || in.Header.Origin == trace.FromImport || in.Header.Recorder.Boot != s.boot {
		return Leftover{}
	}
	h := in.Header
	var (
		client = proctree.Process{PID: h.Recorder.Parent, Started: h.Recorder.ParentStarted}
		proxy  = proctree.Process{PID: h.Recorder.PID, Started: h.Recorder.Started}
		server = proctree.Process{PID: h.Launch.PID, Group: h.Launch.Group, Started: h.Launch.Started}
	)
	if proxy.Started == 0 || server.Started == 0 || server.PID <= 1 || s.alive(proxy) && (client.Started == 0 || s.alive(client)) {
		return Leftover{}
	}
	if now, used := s.byPID[server.PID]; used && !now.Is(server) {
		return Leftover{}
	}
	// The trace does not say when the server first answered, so only what began with it can be a detached server.
	mark := proctree.Mark{First: server, Pipes: h.Launch.Pipes, Answered: server.Started + 1}
	l := Leftover{Server: h.Name, Client: h.Client, Since: h.Time, processes: mark.Members(s.table)}
	if len(l.processes) == 0 {
		return Leftover{}
	}
	switch rest := readRest(in); {
	case rest.ended:
		return Leftover{} // the server ended, and what it left is not ours
	case s.alive(proxy):
		l.processes, l.Certain = append(l.processes, proxy), rest.orphaned
	case s.alive(server):
		l.Certain = true // its pipes led to the proxy, so no client can reach it
	default:
		// A pipe's name is free again once it is closed. A holder that dates from
		// the session shows that this one never was.
		l.Certain = slices.ContainsFunc(l.processes, func(p proctree.Process) bool {
			return p.StartedAfter(server) <= rest.last.Sub(h.Time)+reuseTime
		})
	}
	return l
}

// A rest is what the records after the header say.
type rest struct {
	last            time.Time // when the proxy was last known to run
	orphaned, ended bool
}

func readRest(in *trace.Reader) rest {
	r := rest{last: in.Header.Time}
	for {
		record, err := in.Next()
		if err != nil {
			return r
		}
		if record.Time.After(r.last) {
			r.last = record.Time
		}
		r.orphaned, r.ended = r.orphaned || record.Type == trace.Orphaned, record.Type == trace.End
	}
}
