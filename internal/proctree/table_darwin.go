package proctree

import "golang.org/x/sys/unix"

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
func Lookup(pid int) (Process, bool) {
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
	}, info.Proc.P_stat != zombie
}
