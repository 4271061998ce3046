//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Each process behind the proxy writes its pid to a file named after its role
// and locks it. The lock tells the living from zombies and from reused pids.
const (
	roleServer     = "server.pid"
	roleGrandchild = "grandchild.pid"
)

func markAlive(dir, role string) error {
	// A bare descriptor, because an os.File would be closed once collected.
	fd, err := syscall.Open(filepath.Join(dir, role), syscall.O_CREAT|syscall.O_WRONLY|syscall.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	if _, err := syscall.Write(fd, []byte(strconv.Itoa(os.Getpid()))); err != nil {
		return err
	}
	return syscall.Flock(fd, syscall.LOCK_EX)
}

func alive(dir, role string) bool {
	f, err := os.Open(filepath.Join(dir, role))
	if err != nil {
		return false
	}
	defer f.Close()
	return syscall.Flock(int(f.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == syscall.EWOULDBLOCK
}

// pidOf returns 0 if the process never started.
func pidOf(dir, role string) int {
	text, _ := os.ReadFile(filepath.Join(dir, role))
	pid, _ := strconv.Atoi(string(text))
	return pid
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// peakRSS returns a live process's peak resident size in MiB, or 0 if unknown.
// The figure from wait4 will not do: it mixes in the parent and the children.
func peakRSS(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	_, _ = fmt.Sscan(rest, &kib)
	return kib / 1024
}

// loadAverage returns the one-minute load average, or "unknown".
func loadAverage() string {
	text, err := os.ReadFile("/proc/loadavg")
	if err != nil {
		return "unknown"
	}
	load, _, _ := strings.Cut(string(text), " ")
	return load
}

// blockingPipe is os.Pipe without the runtime's poller, whose wake-ups would
// add to the latencies measured.
func blockingPipe() (r, w *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	var fds [2]int
	if err := syscall.Pipe(fds[:]); err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "pipe"), os.NewFile(uintptr(fds[1]), "pipe"), nil
}
