package proctree

import (
	"os"
	"strconv"
	"strings"
)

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
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	stat := string(text)
	// The name is in brackets, and can hold brackets and spaces itself.
	open, closed := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[closed+1:])
	if open < 0 || closed < open || len(fields) < 22 || fields[0] == "Z" {
		return Process{}, false
	}
	field := func(n int) int64 { // as proc(5) numbers them
		value, _ := strconv.ParseInt(fields[n-3], 10, 64)
		return value
	}
	return Process{
		PID: pid, Parent: int(field(4)), Group: int(field(5)), Name: stat[open+1 : closed],
		Started: field(22), Memory: field(24) * int64(os.Getpagesize()),
	}, true
}
