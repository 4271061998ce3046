//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"
)

// A session is one run of the fake server behind the proxy, seen from the client.
type session struct {
	prefix []string
	dir    string   // scratch directory, shared with the server
	cwd    string   // for the proxy; empty to inherit
	env    []string // for the proxy; nil to inherit

	cmd           *exec.Cmd
	stdin, stdout *os.File
	startedAt     time.Time
	started       atomic.Bool
	exited        chan struct{}
	step          atomic.Value // what is being waited for, to explain a timeout
}

// withSession runs fn for at most limit, then ends every process it started.
func withSession(prefix []string, limit time.Duration, fn func(*session) error) error {
	dir, err := os.MkdirTemp("", "relaycheck-")
	if err != nil {
		return err
	}
	s := &session{prefix: prefix, dir: dir, exited: make(chan struct{})}
	defer s.close()
	s.waitingFor("the proxy to start")
	done := make(chan error, 1)
	go func() { done <- fn(s) }()
	select {
	case err := <-done:
		return err
	case <-time.After(limit):
		return fmt.Errorf("timed out after %v waiting for %s", limit, s.step.Load())
	}
}

// resolve makes the proxy's path absolute, so that it starts from any directory.
func resolve(prefix []string) ([]string, error) {
	path, err := exec.LookPath(prefix[0])
	if err != nil {
		return nil, err
	}
	path, err = filepath.Abs(path)
	return append([]string{path}, prefix[1:]...), err
}

// start launches the proxy, with the fake server in the given mode behind it.
func (s *session) start(mode string, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	stderr, err := os.Create(s.path(stderrFile))
	if err != nil {
		return err
	}
	defer stderr.Close()
	childIn, stdin, err := blockingPipe()
	if err != nil {
		return err
	}
	defer childIn.Close()
	stdout, childOut, err := blockingPipe()
	if err != nil {
		stdin.Close()
		return err
	}
	defer childOut.Close()

	argv := slices.Concat(s.prefix, []string{self, serverCommand, s.dir, mode}, args)
	s.cmd = exec.Command(argv[0], argv[1:]...)
	s.cmd.Dir, s.cmd.Env = s.cwd, s.env
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = childIn, childOut, stderr
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	s.stdin, s.stdout, s.startedAt = stdin, stdout, time.Now()
	if err := s.cmd.Start(); err != nil {
		stdin.Close()
		stdout.Close()
		return err
	}
	s.started.Store(true)
	go func() {
		_ = s.cmd.Wait()
		close(s.exited)
	}()
	return nil
}

// startReady is start for the modes that announce themselves.
func (s *session) startReady(mode string) error {
	if err := s.start(mode); err != nil {
		return err
	}
	return s.expect("the server's first line", readyLine)
}

func (s *session) close() {
	if s.started.Load() {
		select {
		case <-s.exited:
		default:
			_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL)
		}
		for _, role := range []string{roleServer, roleGrandchild} {
			if pid := pidOf(s.dir, role); pid > 1 && alive(s.dir, role) {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
		s.stdin.Close()
		s.stdout.Close()
	}
	os.RemoveAll(s.dir)
}

func (s *session) path(name string) string { return filepath.Join(s.dir, name) }

func (s *session) waitingFor(what string) { s.step.Store(what) }

// direct reports whether the process started is the server itself.
func (s *session) direct() bool { return pidOf(s.dir, roleServer) == s.cmd.Process.Pid }

// sendAll writes data and closes stdin in the background. A failed write shows
// up as missing bytes at the other end.
func (s *session) sendAll(data []byte) {
	go func() {
		_, _ = s.stdin.Write(data)
		s.stdin.Close()
	}()
}

// expect reads exactly want from the proxy.
func (s *session) expect(what, want string) error {
	s.waitingFor(what)
	got := make([]byte, len(want))
	n, _ := io.ReadFull(s.stdout, got)
	return sameBytes(what, got[:n], []byte(want))
}

func (s *session) wait() *os.ProcessState {
	s.waitingFor("the proxy to exit")
	<-s.exited
	return s.cmd.ProcessState
}

func (s *session) expectExit(code int) error {
	if state := s.wait(); state.ExitCode() != code {
		return fmt.Errorf("proxy ended with %v, want exit status %d", state, code)
	}
	return nil
}

// expectLastWords checks both halves of sayLastAndExit.
func (s *session) expectLastWords() error {
	if err := s.expect("the server's last line", lastLine); err != nil {
		return err
	}
	return s.expectExit(serverExitCode)
}

func (s *session) expectServerGone() error {
	for deadline := time.Now().Add(2 * time.Second); alive(s.dir, roleServer); {
		if time.Now().After(deadline) {
			return errors.New("server still running 2s after the proxy ended")
		}
		time.Sleep(5 * time.Millisecond)
	}
	return nil
}

// sameBytes returns an error that shows the first difference, if there is one.
func sameBytes(what string, got, want []byte) error {
	if bytes.Equal(got, want) {
		return nil
	}
	i := 0
	for i < len(got) && i < len(want) && got[i] == want[i] {
		i++
	}
	return fmt.Errorf("%s: at byte %d got %.24q, want %.24q (%d of %d bytes arrived)",
		what, i, got[i:], want[i:], len(got), len(want))
}
