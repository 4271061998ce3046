//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

// A target is one way of reaching the server. The first is always direct.
type target struct {
	Name    string    `json:"name"`
	Prefix  []string  `json:"prefix"`
	Metrics []*metric `json:"metrics"`
	// Totals over the whole run, to compare with what the proxy recorded.
	Sessions int `json:"sessions"`
	ToServer int `json:"messages_to_server"`
	ToClient int `json:"messages_to_client"`
}

type benchRun struct {
	Baseline   string    `json:"baseline"` // the target that ratios are taken to
	Sizes      sizes     `json:"sizes"`
	CPUs       int       `json:"cpus"`
	LoadBefore string    `json:"load_before"`
	LoadAfter  string    `json:"load_after"`
	Targets    []*target `json:"targets"`
}

func bench(args []string) error {
	run := benchRun{Baseline: "direct", Sizes: fullSizes, CPUs: runtime.NumCPU(), Targets: []*target{{Name: "direct", Prefix: []string{}}}}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	asJSON := flags.Bool("json", false, "print JSON, with every sample")
	quick := flags.Bool("quick", false, "do less work, for a rough answer in seconds")
	rounds := flags.Int("rounds", 0, "number of rounds (default 5, or 3 with --quick)")
	only := flags.String("only", "startup,small,large,flood", "comma-separated `workloads` to run")
	withFloor := flags.Bool("floor", false, "also measure a relay that only copies bytes, and give ratios to it")
	flags.Func("proxy", "a proxy as `name=argv prefix`, split at spaces; repeatable", run.addProxy)
	_ = flags.Parse(args)
	if flags.NArg() > 0 || *rounds < 0 {
		exitUsage()
	}
	if *withFloor {
		if err := run.addFloor(); err != nil {
			return err
		}
	}
	if *quick {
		run.Sizes = quickSizes
	}
	if *rounds > 0 {
		run.Sizes.Rounds = *rounds
	}
	var chosen []workload
	all := workloads(run.Sizes)
	for name := range strings.SplitSeq(*only, ",") {
		i := slices.IndexFunc(all, func(w workload) bool { return w.name == name })
		if i < 0 {
			return fmt.Errorf("unknown workload %q", name)
		}
		chosen = append(chosen, all[i])
	}

	run.LoadBefore = loadAverage()
	for round := range run.Sizes.Rounds {
		for _, w := range chosen {
			if err := run.interleave(w, round); err != nil {
				return err
			}
		}
	}
	run.LoadAfter = loadAverage()
	run.summarize()
	if *asJSON {
		out := json.NewEncoder(os.Stdout)
		out.SetIndent("", "  ")
		return out.Encode(run)
	}
	return run.print(os.Stdout)
}

func (r *benchRun) target(name string) *target {
	if i := slices.IndexFunc(r.Targets, func(t *target) bool { return t.Name == name }); i >= 0 {
		return r.Targets[i]
	}
	return nil
}

func (r *benchRun) addFloor() error {
	r.Baseline = "floor"
	if r.target(r.Baseline) != nil {
		return errors.New("with --floor, no proxy can be named floor")
	}
	self, err := os.Executable()
	r.Targets = slices.Insert(r.Targets, 1, &target{Name: r.Baseline, Prefix: []string{self, "floor", "--"}})
	return err
}

func (r *benchRun) addProxy(spec string) error {
	name, command, _ := strings.Cut(spec, "=")
	words := strings.Fields(command)
	if name == "" || len(words) == 0 {
		return errors.New("want name=argv prefix")
	}
	if r.target(name) != nil {
		return errors.New("that name is taken")
	}
	prefix, err := resolve(words)
	if err != nil {
		return err
	}
	r.Targets = append(r.Targets, &target{Name: name, Prefix: prefix})
	return nil
}

// interleave runs w on every target in turn. The order rotates, so that a
// change in the machine's load falls on all of them alike.
func (r *benchRun) interleave(w workload, round int) error {
	for session := range w.sessions {
		for i := range r.Targets {
			t := r.Targets[(round+session+i)%len(r.Targets)]
			runtime.GC() // so that no target pays for the garbage of the one before
			c, err := measure(t.Prefix, w)
			if err != nil {
				return fmt.Errorf("%s, %s: %w", t.Name, w.name, err)
			}
			t.Sessions++
			t.ToServer += c.calls + c.notifications
			t.ToClient += c.calls
			for _, reading := range c.readings {
				t.addSample(w.name+": "+reading.name, reading.value)
			}
		}
	}
	return nil
}
