package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"sightglass/internal/formats/trace"
)

// folder measures `sessions` and the pruner on 20,000 sessions, against the CPU time of `cat` on the same files.
func (r *report) folder(h home, dir string) {
	const sessions = 20_000
	check(makeFolder(dir, sessions))
	plain := bestOf(0, func() *exec.Cmd { return exec.Command("find", dir, "-type", "f", "-exec", "cat", "{}", "+") })
	r.costRow("`cat` of 20,000 sessions", plain, "", "", false)
	row := func(what string, c cost) {
		r.costRow(what, c, fmt.Sprintf("%.1f× the CPU", float64(c.cpu)/float64(plain.cpu)), "", false)
	}
	row("`sessions` of them, with no cache", bestOf(0, func() *exec.Cmd {
		check(os.RemoveAll(filepath.Join(h.dir, ".sightglass", "cache")))
		return h.command("sessions")
	}))
	row("The same, cached", h.best(0, "sessions"))

	// A session is live while its file is locked and has no last line.
	live := filepath.Join(dir, "live.jsonl")
	check(pipeline{}.write(live+".whole", 200_000, time.Now()))
	text := must(os.ReadFile(live + ".whole"))
	check(os.Remove(live + ".whole"))
	recording := must(trace.Create(live))
	defer recording.Close()
	must(recording.Write(text[:bytes.LastIndex(text, []byte(`{"seq"`))]))

	// Before each pruning, the limit is lowered by about ten sessions.
	var size int64
	for _, file := range must(os.ReadDir(dir)) {
		size += must(file.Info()).Size()
	}
	step := 10 * (size - int64(len(text))) / sessions
	prune := func() *exec.Cmd {
		size -= step
		settings := fmt.Sprintf("retention:\n  max_size: %dKiB\n", size>>10)
		check(os.WriteFile(filepath.Join(h.dir, ".sightglass", "settings.yaml"), []byte(settings), 0o600))
		return h.command("prune", "--unattended")
	}
	row("The background pruner, over its limit, beside a live session of 100 MiB", bestOfRuns(1, 0, prune))
	row("Each later pruning", bestOf(0, prune))
	if kept := len(must(os.ReadDir(dir))); kept > sessions-20 || kept < sessions-40 {
		check(fmt.Errorf("the pruner left %d files", kept))
	}
}
