package proctree

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// candidates returns the processes that could have inherited the pipes.
func (m Mark) candidates(table []Process) []Process {
	return slices.DeleteFunc(slices.Clone(table), func(p Process) bool { return p.Started < m.First.Started })
}

func pipesOf(pid int) []string {
	var pipes []string
	entries, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if pipe := pipeName(pid, fd); pipe != "" {
			pipes = append(pipes, pipe)
		}
	}
	return pipes
}

// pipeName names one end of a pipe, or returns "" for any other descriptor.
// Both ends have one inode, and the link's mode tells them apart.
func pipeName(pid, fd int) string {
	link := "/proc/" + strconv.Itoa(pid) + "/fd/" + strconv.Itoa(fd)
	target, _ := os.Readlink(link)
	inode, isPipe := strings.CutPrefix(strings.TrimSuffix(target, "]"), "pipe:[")
	if !isPipe {
		return ""
	}
	if info, err := os.Lstat(link); err == nil && info.Mode()&0o200 != 0 {
		return "w" + inode
	}
	return "r" + inode
}

// neverWrote reports whether a process is known to have written nothing, anywhere.
func neverWrote(pid int) bool {
	counts, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/io")
	return strings.Contains(string(counts), "\nwchar: 0\n")
}
