package proctree

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// startUnit is the unit of Process.Started: the clock tick that /proc counts in.
const startUnit = 10 * time.Millisecond

// boot includes the namespace, since containers share a boot and not their process ids.
func boot() string {
	id, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return ""
	}
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return string(id) + namespace
}

// Args returns a process's command line, or nil if that is unknown.
func Args(pid int) []string {
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	if len(text) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(text), "\x00"), "\x00")
}

// Table lists the living processes.
func Table() []Process {
	entries, _ := os.ReadDir("/proc")
	var table []Process
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, ok := Lookup(pid); ok {
				table = append(table, p)
			}
		}
	}
	return table
}

// Lookup returns a process, if it is alive.
func Lookup(pid int) (Process, bool) {
	if p, alive := lookup(pid); alive {
		return p, true
	}
	return Process{}, false
}

// lookup also describes a zombie, which is not alive.
func lookup(pid int) (p Process, alive bool) {
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	stat := string(text)
	// The name is in brackets, and can hold brackets and spaces itself.
	open, closed := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[closed+1:])
	if open < 0 || closed < open || len(fields) < 31 {
		return Process{}, false
	}
	field := func(n int) int64 { // as proc(5) numbers them
		value, _ := strconv.ParseInt(fields[n-3], 10, 64)
		return value
	}
	return Process{
		PID: pid, Parent: int(field(4)), Group: int(field(5)), Name: stat[open+1 : closed],
		Started: field(22), Memory: field(24) * int64(os.Getpagesize()), ignored: uint64(field(33)),
	}, fields[0] != "Z"
}
