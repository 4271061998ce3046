package proctree

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The system ends a job when its last handle closes, so no watcher is needed.
type platform struct {
	cmd *exec.Cmd
	job windows.Handle
}

var ntResumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func (t *Tree) start(c Command) error {
	t.cmd = c.build()
	// Suspended, the server cannot start a child before it is in the job.
	t.cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED, CmdLine: c.line}
	if !c.shared || !hasConsole() {
		t.cmd.SysProcAttr.CreationFlags |= windows.CREATE_NO_WINDOW
	}
	if extension := strings.ToLower(filepath.Ext(c.Program)); extension == ".cmd" || extension == ".bat" {
		line, err := batchLine(c.Program, c.Argv[1:])
		if err != nil {
			return err
		}
		system, err := windows.GetSystemDirectory()
		if err != nil {
			return err
		}
		t.cmd.Path, t.cmd.SysProcAttr.CmdLine = filepath.Join(system, "cmd.exe"), line
	}
	if err := t.cmd.Start(); err != nil {
		return err
	}
	t.pid = t.cmd.Process.Pid
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(t.PID()))
	if err != nil {
		_ = t.cmd.Process.Kill()
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	// A server that cannot be put in a job must still run.
	if job, err := windows.CreateJobObject(nil, nil); err == nil {
		t.job = job
		t.limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
		if windows.AssignProcessToJobObject(job, process) != nil {
			t.Release()
		}
	}
	if status, _, _ := ntResumeProcess.Call(uintptr(process)); status != 0 {
		t.Kill()
		return windows.NTStatus(status)
	}
	return nil
}

func (t *Tree) limit(flags uint32) {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// Without leave to break away, a child that asks to would fail to start.
	limits.BasicLimitInformation.LimitFlags = flags | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	_, _ = windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
}

// Watch does nothing: the job already ends with this process.
func (t *Tree) Watch(string) error { return nil }

// Terminate ends every process in the tree.
func (t *Tree) Terminate() {
	if t.job == 0 || windows.TerminateJobObject(t.job, 1) != nil {
		_ = t.cmd.Process.Kill()
	}
}

// End ends whatever is left of the tree.
func (t *Tree) End() { t.Kill() }

// Kill ends the tree by force.
func (t *Tree) Kill() {
	t.Terminate()
	t.Release()
}

// Release gives up the tree, and leaves it running.
func (t *Tree) Release() {
	if t.job != 0 {
		t.limit(0)
		_ = windows.CloseHandle(t.job)
		t.job = 0
	}
}

// EndWatched does nothing: Windows has no watcher.
func EndWatched([]string) error { return nil }

// Notify relays Ctrl+C and the closing of the console.
func Notify(c chan<- os.Signal) { signal.Notify(c, os.Interrupt, syscall.SIGTERM) }

// SignalName returns a name such as SIGTERM.
func SignalName(sig os.Signal) string {
	if sig == os.Interrupt {
		return "SIGINT"
	}
	return "SIGTERM"
}

func (c Command) build() *exec.Cmd {
	cmd := &exec.Cmd{Path: c.Program, Args: c.Argv, Env: append([]string{}, c.Env...), Dir: c.Dir}
	if c.Stdin != nil {
		cmd.Stdin = c.Stdin
	}
	if c.Stdout != nil {
		cmd.Stdout = c.Stdout
	}
	if c.Stderr != nil {
		cmd.Stderr = c.Stderr
	}
	return cmd
}

func (t *Tree) wait() Exit {
	_ = t.cmd.Wait() // the outcome is in ProcessState
	return Exit{Code: t.cmd.ProcessState.ExitCode()}
}

// Mirror does nothing: a Windows process ends with a code.
func (Exit) Mirror() {}
