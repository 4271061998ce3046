package proctree

import (
	"time"

	"golang.org/x/sys/unix"
)

// startUnit is the unit of Process.Started.
const startUnit = time.Microsecond

func boot() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}

// Args returns a process's command line, or nil if that is unknown.
func Args(pid int) []string { return procArgsOf(pid).args }

func procArgsOf(pid int) procArgs {
	raw, _ := unix.SysctlRaw("kern.procargs2", pid) // it is refused for another user's process
	return parseProcArgs(raw)
}

// Table lists the living processes.
func Table() []Process {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []Process
	for i := range all {
		if p, ok := fromKernel(&all[i]); ok {
			table = append(table, p)
		}
	}
	return table
}

// Lookup returns a process, if it is alive.
func Lookup(pid int) (Process, bool) { return lookup(pid) }

// lookup also describes a zombie, which is not alive.
func lookup(pid int) (p Process, alive bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Process{}, false
	}
	return fromKernel(info)
}

func fromKernel(info *unix.KinfoProc) (Process, bool) {
	const zombie = 5
	return Process{
		PID: int(info.Proc.P_pid), Parent: int(info.Eproc.Ppid), Group: int(info.Eproc.Pgid),
		Name: unix.ByteSliceToString(info.Proc.P_comm[:]), Started: info.Proc.P_starttime.Nano() / 1000,
		ignored: uint64(info.Proc.P_sigignore),
	}, info.Proc.P_stat != zombie
}
