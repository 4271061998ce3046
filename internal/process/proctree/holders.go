package proctree

import (
	"os"
	"slices"
)

// A Mark is all that another process needs to find a server's processes.
type Mark struct {
	// First is the process that was started. Only PID, Group and Started count.
	First Process
	// Pipes names the server's ends of its input and output. It is empty on Windows.
	Pipes []string
	// Answered is when the server first sent a message, as Process.Started counts; 0 if it has not.
	Answered int64
}

// Members returns the processes of table that are the server: the first, and those
// that hold one of its pipes. A detached process counts only if it could be serving,
// since a browser or a daemon often inherits a pipe that it never uses.
func (m Mark) Members(table []Process) []Process {
	var members []Process
	for _, p := range m.candidates(table) {
		if p.PID <= 1 || p.PID == os.Getpid() {
			continue
		}
		if held := m.heldBy(p); p.Is(m.First) || len(held) > 0 && (!m.detached(p) || m.couldServe(p, held)) {
			members = append(members, p)
		}
	}
	return members
}

func (m Mark) heldBy(p Process) []string {
	open := pipesOf(p.PID)
	return slices.DeleteFunc(slices.Clone(m.Pipes), func(pipe string) bool { return !slices.Contains(open, pipe) })
}

func (m Mark) detached(p Process) bool { return p.Group != m.First.Group || underNohup(p) }

func (m Mark) couldServe(p Process, held []string) bool {
	return len(held) == len(m.Pipes) && (m.Answered == 0 || p.Started <= m.Answered && !neverWrote(p.PID))
}
