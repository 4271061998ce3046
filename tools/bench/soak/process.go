//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"time"
)

// A home is a scratch home folder, and the binary to run in it.
type home struct{ binary, dir string }

func (h home) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = []string{"HOME=" + h.dir, "PATH=/usr/bin:/bin", "SHELL=/bin/sh", "SIGHTGLASS_KEYRING=off"}
	cmd.Dir = h.dir
	return cmd
}

// A process is a Sightglass that lasts for the whole run.
type process struct {
	*exec.Cmd
	name string
	log  *os.File // its stderr
}

func (h home) process(ctx context.Context, name string, args ...string) (*process, error) {
	log, err := os.Create(filepath.Join(h.dir, name+".log"))
	p := &process{h.command(ctx, h.binary, args...), name, log}
	p.Stderr = log
	return p, err
}

func (p *process) said() []byte {
	text, _ := os.ReadFile(p.log.Name()) // nothing is a fair answer
	return text
}

var address = regexp.MustCompile(`(http://127\.0\.0\.1:\S+)\s`)

// listen starts the process, and returns the first address that it prints.
func (p *process) listen() (string, error) {
	p.Stdout = p.log
	if err := p.Start(); err != nil {
		return "", err
	}
	for range 600 {
		if found := address.FindSubmatch(p.said()); found != nil {
			return string(found[1]), nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	return "", fmt.Errorf("the %s said %q, and not where it listens", p.name, p.said())
}

// resident leaves out the pages of the binary, which the system loads and drops as it likes.
var resident = regexp.MustCompile(`RssAnon:\s*(\d+)`)

func (p *process) sample(into *samples) error {
	dir := fmt.Sprint("/proc/", p.Process.Pid)
	status, _ := os.ReadFile(dir + "/status") // then nothing is found
	found := resident.FindSubmatch(status)
	open, err := os.ReadDir(dir + "/fd")
	if found == nil || err != nil {
		return fmt.Errorf("the %s has ended, or there is no /proc", p.name)
	}
	kib, err := strconv.ParseFloat(string(found[1]), 64)
	into.add(measure{p.name, memory}, kib/1024)
	into.add(measure{p.name, descriptors}, float64(len(open)))
	return err
}

// A dump also has the runtime's own goroutines, whose stacks name no package outside it.
var created = regexp.MustCompile(`(?m)^created by (\w+)`)

// goroutines ends the process with a dump, and counts them there. A proxy would pass SIGQUIT on.
func (p *process) goroutines() (int, error) {
	if err := p.Process.Signal(syscall.SIGABRT); err != nil {
		return 0, err
	}
	_, _ = p.Process.Wait() // an SDK's transport may be waiting too
	count := 0
	for _, found := range created.FindAllSubmatch(p.said(), -1) {
		if string(found[1]) != "runtime" {
			count++
		}
	}
	if count == 0 {
		return 0, fmt.Errorf("the %s left no dump", p.name)
	}
	return count + 1, nil
}
