package proctree

import (
	"os"
	"slices"
	"testing"
)

func TestDescendantsSkipsAReusedID(t *testing.T) {
	var got []int
	for _, p := range Descendants([]Process{
		{PID: 30, Parent: 20, Started: 7},
		{PID: 20, Parent: 10, Started: 6},
		{PID: 10, Parent: 1, Started: 5},
		{PID: 40, Parent: 10, Started: 2},
		{PID: 50, Parent: 1, Started: 8},
	}, func(p Process) bool { return p.PID == 10 }) {
		got = append(got, p.PID)
	}
	if !slices.Equal(got, []int{10, 20, 30}) {
		t.Errorf("got %v", got)
	}
}

func TestLookupFindsThisProcess(t *testing.T) {
	if p, ok := Lookup(os.Getpid()); !ok || p.Parent != os.Getppid() || p.Name == "" {
		t.Errorf("got %+v, %t", p, ok)
	}
}
