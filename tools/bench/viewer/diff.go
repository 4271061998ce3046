package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"sightglass/internal/base/phrase"
)

// A cost is what one run of a command took.
type cost struct {
	wall, cpu time.Duration
	peak      int // MiB; 0 if the system does not say
}

// best runs a command twice, with its output discarded, and returns the
// least times and the most memory.
func (h home) best(status int, args ...string) cost {
	return bestOf(status, func() *exec.Cmd { return h.command(args...) })
}

func bestOf(status int, command func() *exec.Cmd) cost { return bestOfRuns(2, status, command) }

func bestOfRuns(runs, status int, command func() *exec.Cmd) (best cost) {
	for run := range runs {
		cmd := command()
		var said bytes.Buffer
		cmd.Stderr = &said
		done := make(chan struct{})
		began := time.Now()
		check(cmd.Start())
		go func() {
			_ = cmd.Wait() // the status is checked below
			close(done)
		}()
		for running := true; running; {
			select {
			case <-done:
				running = false
			case <-time.After(10 * time.Millisecond):
				best.peak = max(best.peak, (&window{cmd: cmd}).peak())
			}
		}
		wall, cpu := time.Since(began), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
		if got := cmd.ProcessState.ExitCode(); got != status {
			check(fmt.Errorf("%s exited with %d, not %d: %s", cmd, got, status, &said))
		}
		if run == 0 {
			best.wall, best.cpu = wall, cpu
		}
		best.wall, best.cpu = min(best.wall, wall), min(best.cpu, cpu)
	}
	return best
}

func (r *report) diffs(h home, dir string) {
	const timeTarget, peakTarget, growthTarget = 2, 500, 8 // quadratic growth would be 16
	made := 0
	session := func(calls int, v variant) string {
		made++
		path := filepath.Join(dir, strconv.Itoa(made)+".jsonl")
		v.noisy = true
		check(makeRun(path, "big", calls, time.Now().Add(-time.Duration(made)*24*time.Hour), v))
		return path
	}
	row := func(what string, c cost, target string, missed bool) {
		fmt.Printf("| %s | %s | %s | %d MiB | %s%s |\n", what, phrase.Duration(c.wall), phrase.Duration(c.cpu), c.peak, target, r.verdict(missed || c.peak > peakTarget))
	}
	first, other := session(bigCalls, variant{}), variant{firstPage: 5000, seed: 1}
	second := session(bigCalls, variant{})
	_, name := python()
	loop := pythonLoop(first, second)
	fmt.Printf("| `json.loads` on each line of two runs of a million messages (%s each), in %s | %s | %s | | |\n",
		phrase.Size(must(os.Stat(first)).Size()), name, phrase.Duration(loop.wall), phrase.Duration(loop.cpu))

	same := h.best(0, "diff", first, second)
	ratio := float64(same.wall) / float64(loop.wall)
	row(fmt.Sprintf("`diff` of them: %.2f× the time", ratio), same, fmt.Sprintf("%d×, %d MiB", timeTarget, peakTarget), ratio > timeTarget)

	once := func(a, b string) cost { return bestOfRuns(1, 1, func() *exec.Cmd { return h.command("diff", a, b) }) }
	small := once(session(bigCalls/4, variant{}), session(bigCalls/4, other))
	row("`diff` of wholly different sessions, a quarter of the size", small, "", false)
	large := once(first, session(bigCalls, other))
	ratio = float64(large.cpu) / float64(small.cpu)
	row(fmt.Sprintf("The same at full size: %.1f× the CPU", ratio), large, fmt.Sprintf("%d×, %d MiB", growthTarget, peakTarget), ratio > growthTarget)
}
