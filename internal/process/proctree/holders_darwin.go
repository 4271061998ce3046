package proctree

import (
	"encoding/binary"
	"encoding/hex"
	"syscall"
	"unsafe"
)

// The calls, flavours and layouts of <sys/proc_info.h>, which Go's libraries reach only through cgo.
const (
	callPIDInfo, listDescriptors = 2, 1
	callFDInfo, pipeInfo         = 3, 6

	descriptorSize, pipeType    = 8, 6     // struct proc_fdinfo
	pipeInfoSize, pipeHandleAt  = 184, 160 // struct pipe_fdinfo
	mostDescriptors, handleSize = 4096, 8
)

// candidates returns the processes that could have inherited the pipes: those below the first,
// and later orphans. A closed pipe's handle is soon used again, perhaps by the client's next server.
func (m Mark) candidates(table []Process) []Process {
	return Descendants(table, func(p Process) bool { return p.Is(m.First) || p.Parent == 1 && p.Started >= m.First.Started })
}

func pipesOf(pid int) []string {
	var pipes []string
	list := procInfo(callPIDInfo, pid, listDescriptors, 0, mostDescriptors*descriptorSize)
	for ; len(list) >= descriptorSize; list = list[descriptorSize:] {
		if binary.NativeEndian.Uint32(list[4:]) == pipeType {
			pipes = append(pipes, pipeName(pid, int(binary.NativeEndian.Uint32(list))))
		}
	}
	return pipes
}

// pipeName names one end of a pipe, or returns "" for any other descriptor.
func pipeName(pid, fd int) string {
	info := procInfo(callFDInfo, pid, pipeInfo, fd, pipeInfoSize)
	if len(info) < pipeInfoSize {
		return ""
	}
	return hex.EncodeToString(info[pipeHandleAt : pipeHandleAt+handleSize])
}

func procInfo(call, pid, flavour, argument, size int) []byte {
	buf := make([]byte, size)
	n, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO,
		uintptr(call), uintptr(pid), uintptr(flavour), uintptr(argument), uintptr(unsafe.Pointer(&buf[0])), uintptr(size))
	if errno != 0 {
		return nil
	}
	return buf[:n]
}

// neverWrote is false, since the system does not say.
func neverWrote(int) bool { return false }
