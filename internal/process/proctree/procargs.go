package proctree

import (
	"encoding/binary"
	"slices"
	"strings"
)

// procArgs is what macOS tells of how a process was started. It is read here,
// apart from the system call, so that it is tested on every system.
type procArgs struct {
	program   string
	args, env []string
}

// parseProcArgs reads the value of kern.procargs2: the count of arguments, the
// program, padding, the arguments, the environment, and then the loader's own strings.
func parseProcArgs(raw []byte) procArgs {
	if len(raw) < 4 {
		return procArgs{}
	}
	program, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := min(uint64(len(words)), uint64(binary.NativeEndian.Uint32(raw)))
	// A program that sets its title leaves empty words where its arguments were.
	env := slices.DeleteFunc(words[count:], func(word string) bool { return word == "" })
	return procArgs{program, words[:count], env}
}

func (p procArgs) home() string {
	for _, entry := range p.env {
		if home, found := strings.CutPrefix(entry, "HOME="); found {
			return home
		}
	}
	return ""
}
