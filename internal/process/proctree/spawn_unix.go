//go:build unix

package proctree

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// spawn starts the program, which the caller must later pass to waitFor. It does without os/exec,
// which on Linux first starts a process of its own to try out pidfds, and so adds a tenth to a proxy's start.
func (c Command) spawn() (pid int, err error) {
	defer runtime.KeepAlive(c) // its files
	var files []uintptr
	for _, file := range []*os.File{c.Stdin, c.Stdout, c.Stderr} {
		if file == nil {
			if file, err = os.OpenFile(os.DevNull, os.O_RDWR, 0); err != nil {
				return 0, err
			}
			defer file.Close()
		}
		files = append(files, file.Fd())
	}
	if len(c.Argv) == 0 {
		c.Argv = []string{c.Program}
	}
	env := (&exec.Cmd{Env: append([]string{}, c.Env...)}).Environ() // in which the last of two values holds
	group := &syscall.SysProcAttr{Setpgid: !c.NoTerminal && !c.shared, Setsid: c.NoTerminal}
	if pid, err = syscall.ForkExec(c.Program, c.Argv, &syscall.ProcAttr{Dir: c.Dir, Env: env, Files: files, Sys: group}); err != nil {
		return 0, &fs.PathError{Op: "fork/exec", Path: c.Program, Err: err}
	}
	return pid, nil
}

func waitFor(pid int) Exit {
	var status syscall.WaitStatus
	_, err := syscall.Wait4(pid, &status, 0, nil)
	for errors.Is(err, syscall.EINTR) {
		_, err = syscall.Wait4(pid, &status, 0, nil)
	}
	switch {
	case err != nil:
		return Exit{Code: -1}
	case status.Signaled():
		return Exit{Code: 128 + int(status.Signal()), Signal: SignalName(status.Signal())}
	}
	return Exit{Code: status.ExitStatus()}
}
