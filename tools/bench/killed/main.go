// Command killed measures what a recording lacks when the proxy is killed the moment that its client has
// read the last answer. The server is cat, and a busy loop on every core competes with them.
package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"
)

const runs = 20

type workload struct {
	name        string
	lines, each int           // how many lines are sent, and how many at a time
	pause       time.Duration // between those
}

var workloads = []workload{
	{name: "A burst of 2,000 messages", lines: 2000, each: 2000},
	{name: "A burst of 20", lines: 20, each: 20},
	{name: "20 one at a time, 1 ms apart", lines: 20, each: 1, pause: time.Millisecond},
	{name: "200 one at a time, with no pause", lines: 200, each: 1},
	{name: "1,000 one at a time, with no pause", lines: 1000, each: 1},
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: killed SIGHTGLASS")
	}
	home, err := os.MkdirTemp("", "sightglass")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	var spins atomic.Int64
	for range runtime.GOMAXPROCS(2*runtime.NumCPU() + 1) {
		go func() {
			for {
				spins.Add(1)
			}
		}()
	}
	fmt.Printf("| SIGKILL after | Runs that lost a record, of %d | Most records lost |\n|---|---|---|\n", runs)
	for _, w := range workloads {
		losing, most := 0, 0
		for n := range runs {
			lost, err := w.lost(args[0], home, filepath.Join(home, fmt.Sprintf("%d-%d-%d.jsonl", w.lines, w.each, n)))
			if err != nil {
				return err
			}
			losing, most = losing+min(lost, 1), max(most, lost)
		}
		fmt.Printf("| %s | %d | %d |\n", w.name, losing, most)
	}
	return nil
}

func (w workload) lost(binary, home, out string) (int, error) {
	cmd := exec.Command(binary, "run", "--out", out, "--", "cat")
	cmd.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin"}
	in, noInput := cmd.StdinPipe()
	answers, noOutput := cmd.StdoutPipe()
	if err := errors.Join(noInput, noOutput, cmd.Start()); err != nil {
		return 0, err
	}
	err := errors.Join(w.talk(in, bufio.NewReader(answers)), cmd.Process.Kill())
	_ = cmd.Wait()               // it was killed
	trace, _ := os.ReadFile(out) // a missing file has lost every record
	return 2*w.lines - bytes.Count(trace, []byte("done\"}}}\n")), err
}

func (w workload) talk(in io.Writer, answers *bufio.Reader) error {
	const line = `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"one more step of a long job is done"}}` + "\n"
	for range w.lines / w.each {
		time.Sleep(w.pause)
		go func() { _, _ = in.Write(bytes.Repeat([]byte(line), w.each)) }() // a failed write shows as a missing answer
		if _, err := answers.Discard(w.each * len(line)); err != nil {
			return err
		}
	}
	return nil
}
