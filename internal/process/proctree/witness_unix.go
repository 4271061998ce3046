//go:build unix

package proctree

import (
	"os"
	"syscall"
)

// A witness is an idle shell in this process's group, which dies of any signal that the
// whole group is sent, as by Ctrl-C. Go cannot tell who a signal was meant for.
type witness struct {
	shell *Tree
	input *os.File
}

// startWitness returns nil if it cannot, and every signal is then passed on.
func startWitness() *witness {
	in, input, err := os.Pipe()
	if err != nil {
		return nil
	}
	defer in.Close()
	// Bash would ignore SIGQUIT, and other shells would dump core.
	shell, err := Start(Command{Program: "/bin/sh", Argv: []string{"sh", "-c", `trap 'exit 131' QUIT; read _`, "witness"}, Dir: "/", Stdin: in, shared: true})
	if err != nil {
		input.Close()
		return nil
	}
	return &witness{shell, input}
}

// testify ends the witness, and returns the signal that had reached it, or nil.
func (w *witness) testify() os.Signal {
	w.input.Close()
	if code := w.shell.Wait().Code; code > 128 {
		return syscall.Signal(code - 128)
	}
	return nil
}
