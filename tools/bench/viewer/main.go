// Command viewer measures the window's back end and the diff, and makes the sessions to measure them on.
// docs/reference/performance.md describes the method.
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"
)

const usage = `usage: viewer measure SIGHTGLASS       measure the back end of that binary
       viewer diff SIGHTGLASS          measure its diff against Python
       viewer reading SIGHTGLASS       measure check against Python, and how reading grows with size
       viewer overview SIGHTGLASS      measure its overview of 20,000 sessions
       viewer folder SIGHTGLASS        measure its list of 20,000 sessions, and its pruner
       viewer configs SIGHTGLASS       measure wrapping many servers in large configs
       viewer idle SIGHTGLASS          measure its proxy and its window at rest
       viewer logs SIGHTGLASS          measure what clients' logs add to opening Servers
       viewer memory SIGHTGLASS [-h]   measure the memory of every command that reads a session
       viewer make-session FILE CALLS  write a session of that many tool calls
       viewer make-folder DIR COUNT    write that many small sessions`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "answer":
		return answer(os.Stdin, os.Stdout)
	case len(args) == 2 && args[0] == "measure":
		return measure(args[1], "| Figure | Measured | Back end's CPU | Plain read | Target |", (*report).bigSession, (*report).manySessions, (*report).live)
	case len(args) == 2 && args[0] == "diff":
		return measure(args[1], "| Command | Time | CPU | Peak memory | Target |", (*report).diffs)
	case len(args) == 2 && args[0] == "reading":
		return measure(args[1], "| Work | Time | CPU | Peak memory | Ratio | Target |", (*report).againstPython, (*report).growth)
	case len(args) == 2 && args[0] == "overview":
		return measure(args[1], "| Work | Time | CPU | Peak memory | Ratio | Target |", (*report).overview)
	case len(args) == 2 && args[0] == "folder":
		return measure(args[1], "| Work | Time | CPU | Peak memory | Ratio | Target |", (*report).folder)
	case len(args) == 2 && args[0] == "configs":
		return measure(args[1], "| Work | Time | CPU | Peak memory | Ratio | Target |", (*report).configs)
	case len(args) == 2 && args[0] == "idle":
		return measure(args[1], "| Idle for 20 s | CPU ticks | Of a core | Wake-ups | Target |", (*report).idle)
	case len(args) == 2 && args[0] == "logs":
		return measure(args[1], "| Figure | Measured | Back end's CPU | Plain read | Target |", (*report).clientLogs)
	case len(args) >= 2 && args[0] == "memory":
		return memory(args[1:])
	case len(args) >= 2 && args[0] == "play":
		return shapeNamed(args[1]).play(os.Stdin, os.Stdout, len(args) > 2)
	case len(args) != 3:
		return errors.New(usage)
	}
	count, err := strconv.Atoi(args[2])
	switch {
	case err == nil && args[0] == "make-session":
		return makeSession(args[1], "big", count, time.Now().Add(-6*time.Hour))
	case err == nil && args[0] == "make-folder":
		return makeFolder(args[1], count)
	}
	return errors.New(usage)
}
