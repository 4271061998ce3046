//go:build unix

package proctree

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// The guard is asked, never acted on: no signal goes to these ids.
func TestGroupsThatAreNeverSignalled(t *testing.T) {
	for _, id := range []int{-1, 0, 1, syscall.Getpgrp()} {
		if (&group{id: id}).safe() {
			t.Errorf("group %d counts as safe", id)
		}
	}
}

func start(t *testing.T, argv ...string) (*Tree, Pipes) {
	t.Helper()
	tree, pipes, err := StartPiped(Command{Program: argv[0], Argv: argv, Env: []string{"PATH=/usr/bin:/bin"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pipes.Close)
	return tree, pipes
}

func TestExit(t *testing.T) {
	bare := filepath.Join(t.TempDir(), "no-first-line")
	if err := os.WriteFile(bare, []byte("exit $1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for want, argv := range map[Exit][]string{
		{Code: 7}:                      {bare, "7"},
		{Code: 143, Signal: "SIGTERM"}: {"/bin/sh", "-c", "kill $$"},
	} {
		if tree, _ := start(t, argv...); tree.Wait() != want {
			t.Errorf("%q: got %+v, want %+v", argv, tree.Wait(), want)
		}
	}
}

func TestTreeIsEndedBelowItsFirstProcess(t *testing.T) {
	for name, end := range map[string]func(*Tree){
		"End":  (*Tree).End,
		"Kill": (*Tree).Kill,
		"a watcher with no helper": func(tree *Tree) {
			if err := tree.Watch(""); err != nil {
				t.Error(err)
				tree.Kill()
				return
			}
			tree.watcher.leash.Close() // as the death of its owner does
			waitFor(tree.watcher.pid)
		},
	} {
		tree, pipes := start(t, "/bin/sh", "-c", `trap '' TERM; sleep 60 & echo $!; wait`)
		var pid int
		if _, err := fmt.Fscan(pipes.Stdout, &pid); err != nil {
			t.Fatal(err)
		}
		end(tree)
		for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
			if _, alive := Lookup(pid); !alive {
				break
			} else if time.Now().After(deadline) {
				t.Fatalf("%s left the grandchild running", name)
			}
		}
	}
}
