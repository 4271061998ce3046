package proctree

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// startUnit is the unit of Process.Started.
const startUnit = 100 * time.Nanosecond

// boot needs only the machine, since start times here are dates and never repeat.
func boot() string {
	name, _ := os.Hostname()
	return name
}

// Args returns nil: command lines are not read on Windows.
func Args(int) []string { return nil }

// Table lists the living processes.
func Table() []Process {
	var table []Process
	buf := make([]uint64, 64<<10) // words, for their alignment
	for {
		err := windows.NtQuerySystemInformation(windows.SystemProcessInformation, unsafe.Pointer(&buf[0]), uint32(len(buf)*8), nil)
		if err == nil {
			break
		}
		if len(buf) > 16<<20 {
			return nil
		}
		buf = make([]uint64, 4*len(buf))
	}
	for at := unsafe.Pointer(&buf[0]); ; {
		info := (*windows.SYSTEM_PROCESS_INFORMATION)(at)
		if info.NumberOfThreads > 0 {
			table = append(table, Process{
				PID: int(info.UniqueProcessID), Parent: int(info.InheritedFromUniqueProcessID),
				Name: info.ImageName.String(), Started: info.CreateTime, Memory: int64(info.WorkingSetSize),
			})
		}
		if info.NextEntryOffset == 0 {
			return table
		}
		at = unsafe.Add(at, info.NextEntryOffset)
	}
}

// Lookup returns a process, if it is alive.
func Lookup(pid int) (Process, bool) {
	for _, p := range Table() {
		if p.PID == pid {
			return p, true
		}
	}
	return Process{}, false
}
