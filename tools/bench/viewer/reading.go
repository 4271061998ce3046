package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"sightglass/internal/base/phrase"
)

func (r *report) costRow(what string, c cost, ratio, target string, missed bool) {
	fmt.Printf("| %s | %s | %s | %d MiB | %s | %s%s |\n", what, phrase.Duration(c.wall), phrase.Duration(c.cpu), c.peak, ratio, target, r.verdict(missed))
}

func (r *report) againstPython(h home, dir string) {
	const timeTarget, peakTarget = 0.8, 200
	path := filepath.Join(dir, "big.jsonl")
	check(makeSession(path, "big", bigCalls, time.Now().Add(-24*time.Hour)))
	python := bestOf(0, func() *exec.Cmd {
		return exec.Command("python3", "-I", "-c", "import json, sys\nfor line in open(sys.argv[1], encoding='utf-8'): json.loads(line)", path)
	})
	r.costRow("Python's `json.loads` on each line of a million messages", python, "", "", false)
	checked := h.best(0, "check", path)
	ratio := float64(checked.wall) / float64(python.wall)
	r.costRow("`check` of that file", checked, fmt.Sprintf("%.2f× the time", ratio), fmt.Sprintf("%.1f×, %d MiB", timeTarget, peakTarget), ratio > timeTarget || checked.peak > peakTarget)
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
