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

func (r *report) costRow(what string, c cost, ratio, target string, missed bool) {
	fmt.Printf("| %s | %s | %s | %d MiB | %s | %s%s |\n", what, phrase.Duration(c.wall), phrase.Duration(c.cpu), c.peak, ratio, target, r.verdict(missed))
}

// python is Debian's, where there is one: other builds differ in speed by half.
func python() (path, name string) {
	path = "/usr/bin/python3"
	if _, err := os.Stat(path); err != nil {
		path = must(exec.LookPath("python3"))
	}
	return path, fmt.Sprintf("%s (%s)", bytes.TrimSpace(must(exec.Command(path, "-V").Output())), path)
}

// pythonLoop returns the cost of json.loads on each line of some files.
func pythonLoop(files ...string) cost {
	const loop = "import json, sys\nfor name in sys.argv[1:]:\n  for line in open(name, encoding='utf-8'): json.loads(line)"
	path, _ := python()
	return bestOf(0, func() *exec.Cmd { return exec.Command(path, append([]string{"-I", "-c", loop}, files...)...) })
}

func (r *report) againstPython(h home, dir string) {
	const timeTarget, peakTarget = 0.7, 200
	_, name := python()
	path, worst := filepath.Join(dir, "big.jsonl"), 0.0
	for _, work := range []struct {
		what  string
		write func(path string, calls int, now time.Time) error
		calls int
	}{
		{"500,000 calls, one at a time", func(path string, calls int, now time.Time) error { return makeSession(path, "big", calls, now) }, bigCalls},
		{"500,000 pipelined calls of a listed tool", pipeline{}.write, bigCalls},
		{"200,000 with string ids and structuredContent", pipeline{structured: true}.write, 200_000},
		{"10,000 with a structured result of 8 KiB", pipeline{structured: true, rows: 50}.write, 10_000},
	} {
		check(os.RemoveAll(filepath.Dir(dir))) // or the last workload's listing would count as the accepted one
		check(work.write(path, work.calls, time.Now().Add(-24*time.Hour)))
		loop, checked := pythonLoop(path), h.best(0, "check", path)
		ratio := float64(checked.wall) / float64(loop.wall)
		worst = max(worst, ratio)
		r.costRow("`check` of "+work.what, checked,
			fmt.Sprintf("%.2f× Python's %s; %.2f× its CPU", ratio, phrase.Duration(loop.wall), float64(checked.cpu)/float64(loop.cpu)),
			fmt.Sprintf("%.1f×, %d MiB", timeTarget, peakTarget), ratio > timeTarget || checked.peak > peakTarget)
	}
	fmt.Printf("| The worst, against `json.loads` on each line in %s | | | | %.2f× | %.1f×; the aim is 0.3× |\n", name, worst, timeTarget)
}

// growth sets each command's CPU time at ten times a usual size against that at the usual one.
func (r *report) growth(h home, dir string) {
	const usualCalls, usualSessions, target = 20_000, 500, 15 // quadratic growth would be 100
	type input struct{ session, other, folder string }
	var inputs [2]input
	for i, times := range []int{1, 10} {
		base := filepath.Join(dir, strconv.Itoa(times))
		inputs[i] = input{base + "-a.jsonl", base + "-b.jsonl", base + "-folder"}
		check(makeRun(inputs[i].session, "big", times*usualCalls, time.Now().Add(-48*time.Hour), variant{noisy: true}))
		check(makeRun(inputs[i].other, "big", times*usualCalls, time.Now().Add(-24*time.Hour), variant{noisy: true}))
		check(makeFolder(inputs[i].folder, times*usualSessions))
	}
	for _, work := range []struct {
		what   string
		status int
		args   func(input) []string
	}{
		{"`check` of 200,000 calls", 0, func(in input) []string { return []string{"check", in.session} }},
		{"`stats` of them", 1, func(in input) []string { return []string{"stats", in.session} }},
		{"`diff` with another run", 0, func(in input) []string { return []string{"diff", in.session, in.other} }},
		{"A search with `calls --filter`", 0, func(in input) []string { return []string{"calls", in.session, "--filter", needle} }},
		// A home that cannot be written keeps no cache of summaries.
		{"`sessions`, 5,000 with no cache", 0, func(in input) []string { return []string{"sessions", "--log-dir", in.folder, "--home", in.session} }},
	} {
		usual, large := h.best(work.status, work.args(inputs[0])...), h.best(work.status, work.args(inputs[1])...)
		ratio := float64(large.cpu) / float64(usual.cpu)
		r.costRow(work.what, large, fmt.Sprintf("%.1f× the CPU of a tenth", ratio), fmt.Sprintf("%d×", target), ratio > target)
	}
}
