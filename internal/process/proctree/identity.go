package proctree

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"sightglass/internal/debuglog"
)

// Boot names the machine and boot within which an id and a start time mean one
// process. It is a hash, since traces are shared, and "" if that is unknown.
func Boot() string {
	name := boot()
	if name == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:8])
}

// Is reports whether p and q are one process, and not two that had one id.
func (p Process) Is(q Process) bool {
	return p.PID == q.PID && p.Started == q.Started && p.Started != 0
}

// Alive reports whether this very process is still running.
func (p Process) Alive() bool {
	now, ok := Lookup(p.PID)
	return ok && now.Is(p)
}

// StartedAfter returns how long after q started p did.
func (p Process) StartedAfter(q Process) time.Duration {
	return time.Duration(p.Started-q.Started) * startUnit
}

// EndProcesses ends processes that the caller did not start, and all that is attached
// below them: politely, and then by force. One whose id has passed to another process
// is left alone, as is the caller. The error names those that live on.
func EndProcesses(processes []Process) error {
	return endAll(func() []Process {
		known := processes
		processes = slices.DeleteFunc(Attached(Table(), func(p Process) bool { return slices.ContainsFunc(known, p.Is) }),
			func(p Process) bool { return p.PID <= 1 || p.PID == os.Getpid() })
		return processes
	})
}

// endAll ends the processes that find returns, until it returns none.
func endAll(find func() []Process) error {
	var processes []Process
	survey := func() bool {
		processes = find()
		return len(processes) > 0
	}
	for _, sig := range []os.Signal{syscall.SIGTERM, os.Kill, os.Kill} {
		if !survey() {
			return nil
		}
		for _, p := range processes {
			p.signal(sig)
		}
		for deadline := time.Now().Add(grace); survey() && time.Now().Before(deadline); {
			time.Sleep(20 * time.Millisecond)
		}
	}
	if len(processes) > 0 {
		return fmt.Errorf("process %d (%s) did not end; it may belong to another user", processes[0].PID, processes[0].Name)
	}
	return nil
}

// signal takes hold of the process before it checks who that is. On Linux and
// Windows the handle then cannot come to mean another.
func (p Process) signal(sig os.Signal) {
	handle, err := os.FindProcess(p.PID)
	if err != nil {
		return
	}
	defer func() { _ = handle.Release() }()
	debuglog.Note("signal sent", "signal", sig, "child", p.PID, "name", p.Name)
	if p.Alive() && handle.Signal(sig) != nil {
		_ = handle.Kill() // Windows has no polite way
	}
}
