//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`

var lightCases = []faultCase{
	{"bytes: CRLF", exact(ping + "\r\n" + ping + "\r\r\n" + ping + "\r" + ping + "\n")},
	{"bytes: blank lines", exact("\n\n" + ping + "\n\n \t\n\r\n" + ping + "\n\n")},
	{"bytes: invalid UTF-8", exact(textLine("\xff\xfe \xc3\x28 \xed\xa0\x80") + "\xf0\x9f\n")},
	{"bytes: NUL", exact(textLine("a\x00b") + "\x00\x00\n" + ping + "\n")},
	{"bytes: non-JSON lines", exact("\xef\xbb\xbfListening\n{\"cut\":\n\x1b[31mred\x1b[0m\n" + ping + "\n")},
	{"bytes: unusual JSON", exact(` { "id" : 12345678901234567890 , "b":1.0E+2,"b":"\u0041\/<&>" } ` + "\n")},
	{"bytes: batches", exact("[" + ping + ", " + ping + "]\n[]\n[1,null]\n")},
	{"bytes: last line with no newline", exact(ping + "\n" + ping)},
	{"partial line is forwarded before its newline", partialLine},
	{"stderr passes through unchanged", stderrUnchanged},
	{"exit code is kept", exitCodeKept},
	{"death by signal is visible", deathBySignal},
	{"stdin EOF reaches the server, later output arrives", outputAfterEOF},
	{"server exits while stdin is open", exitsPromptly("exit")},
	{"grandchild holding stdout does not hang exit", exitsPromptly("spawn")},
	{"late reader gets all output of a finished server", lateReader},
	{"SIGTERM reaches the server", signalForwarded(syscall.SIGTERM)},
	{"SIGINT reaches the server", signalForwarded(syscall.SIGINT)},
	{"SIGKILL leaves no orphan, server obeys EOF", noOrphan("echo")},
	{"SIGKILL leaves no orphan, server ignores EOF", noOrphan("ignore-eof")},
	{"client closes its read end", clientStopsReading},
	{"env, cwd and argv are unchanged", launchUnchanged},
}

var heavyCases = []faultCase{
	{"one 64 MiB line each way", hugeLine},
	{"full-duplex flood with a slow reader", slowReader},
}

func textLine(text string) string { return idPrefix + "1" + textResult(text) }

// exact sends payload in both directions and wants it to arrive unchanged.
func exact(payload string) func(*session) error {
	return func(s *session) error {
		want := []byte(payload)
		if err := os.WriteFile(s.path(scriptFile), want, 0o600); err != nil {
			return err
		}
		if err := s.start("exchange"); err != nil {
			return err
		}
		s.sendAll(want)
		s.waitingFor("the end of the server's output")
		got, _ := io.ReadAll(s.stdout)
		if err := sameBytes("server to client", got, want); err != nil {
			return err
		}
		if err := s.expectExit(0); err != nil {
			return err
		}
		got, _ = os.ReadFile(s.path(receivedFile))
		return sameBytes("client to server", got, want)
	}
}

func hugeLine(s *session) error {
	return exact(textLine(strings.Repeat("0123456789abcdef", 4<<20)))(s)
}

func partialLine(s *session) error {
	if err := s.startReady("echo"); err != nil {
		return err
	}
	for _, part := range []string{ping[:20], ping[20:] + "\n"} {
		if _, err := s.stdin.WriteString(part); err != nil {
			return err
		}
		if err := s.expect("the echo of half a line", part); err != nil {
			return err
		}
	}
	return nil
}

// stderrUnchanged allows the proxy its own messages around the server's.
func stderrUnchanged(s *session) error {
	want := []byte("plain\n\r\n\x1b[1m\xff\x00\n" + strings.Repeat("long ", 40_000) + "\nno newline")
	if err := os.WriteFile(s.path(scriptFile), want, 0o600); err != nil {
		return err
	}
	if err := s.start("stderr"); err != nil {
		return err
	}
	s.sendAll(nil)
	s.waitingFor("the end of the server's output")
	if leaked, _ := io.ReadAll(s.stdout); len(leaked) > 0 {
		return fmt.Errorf("stdout got %.24q, want nothing", leaked)
	}
	s.wait()
	got, _ := os.ReadFile(s.path(stderrFile))
	if !bytes.Contains(got, want) {
		return sameBytes("stderr", got, want)
	}
	if extra := len(got) - len(want); extra > 0 {
		return remark(fmt.Sprintf("the proxy added %d bytes of its own", extra))
	}
	return nil
}

func exitCodeKept(s *session) error {
	if err := s.start("exit"); err != nil {
		return err
	}
	s.sendAll(nil)
	return s.expectLastWords()
}

// deathBySignal accepts the same signal, or the shell's 128 plus its number.
func deathBySignal(s *session) error {
	if err := s.start("die"); err != nil {
		return err
	}
	s.sendAll(nil)
	const shellCode = 128 + int(syscall.SIGKILL)
	state := s.wait()
	if state.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL && state.ExitCode() != shellCode {
		return fmt.Errorf("proxy ended with %v, want SIGKILL or exit status %d", state, shellCode)
	}
	return nil
}

func outputAfterEOF(s *session) error {
	if err := s.start("after-eof"); err != nil {
		return err
	}
	s.sendAll([]byte(ping + "\n"))
	return s.expectLastWords()
}

// exitsPromptly keeps stdin open while the server ends by itself.
func exitsPromptly(mode string) func(*session) error {
	return func(s *session) error {
		if err := s.start(mode); err != nil {
			return err
		}
		if err := s.expect("the server's last line", lastLine); err != nil {
			return err
		}
		since := time.Now()
		if err := s.expectExit(serverExitCode); err != nil {
			return err
		}
		if lag := time.Since(since); lag > 3*time.Second {
			return fmt.Errorf("proxy outlived the server by %v", lag.Round(time.Millisecond))
		}
		return nil
	}
}

// lateReader catches a proxy that gives up on pending output soon after the
// server exits. The output overflows one pipe but fits in two.
func lateReader(s *session) error {
	want := strings.Repeat(ping+"\n", 100<<10/len(ping))
	if err := os.WriteFile(s.path(scriptFile), []byte(want), 0o600); err != nil {
		return err
	}
	if err := s.start("exchange"); err != nil {
		return err
	}
	s.sendAll(nil)
	time.Sleep(2500 * time.Millisecond)
	if err := s.expect("the server's output", want); err != nil {
		return err
	}
	return s.expectExit(0)
}

// signalForwarded signals the proxy alone and wants a clean shutdown of the server.
func signalForwarded(sig syscall.Signal) func(*session) error {
	return func(s *session) error {
		if err := s.startReady("trap"); err != nil {
			return err
		}
		if err := s.cmd.Process.Signal(sig); err != nil {
			return err
		}
		if err := s.expect("the server's report of the signal", sig.String()+"\n"); err != nil {
			return err
		}
		return s.expectLastWords()
	}
}

func noOrphan(mode string) func(*session) error {
	return func(s *session) error {
		if err := s.startReady(mode); err != nil {
			return err
		}
		if s.direct() {
			return errNoProxy
		}
		if err := s.cmd.Process.Kill(); err != nil {
			return err
		}
		s.wait()
		return s.expectServerGone()
	}
}

// clientStopsReading wants a server that keeps writing to end, as it would on
// a broken pipe, and the proxy with it.
func clientStopsReading(s *session) error {
	if err := s.startReady("chatter"); err != nil {
		return err
	}
	s.stdout.Close()
	s.wait()
	return s.expectServerGone()
}

func launchUnchanged(s *session) error {
	args := []string{"", "two words", "--", "--help", "-v", "$HOME", "*", `"'\`, "a\nb", "\xff"}
	dir, err := filepath.EvalSymlinks(s.dir)
	if err != nil {
		return err
	}
	s.cwd = filepath.Join(dir, "work dir")
	if err := os.Mkdir(s.cwd, 0o700); err != nil {
		return err
	}
	if s.env == nil {
		s.env = os.Environ()
	}
	s.env = append(s.env, "PWD="+s.cwd, "RELAYCHECK_EMPTY=", "RELAYCHECK_ODD=a=b \n\xff")
	if err := s.start("describe", args...); err != nil {
		return err
	}
	s.sendAll(nil)
	if err := s.expectExit(0); err != nil {
		return err
	}
	text, _ := os.ReadFile(s.path(receivedFile))
	got, want := strings.Split(string(text), "\n"), describe(s.cwd, args, s.cmd.Environ())
	if !slices.Equal(got, want) {
		return fmt.Errorf("server lacks %v and has instead %v", without(want, got), without(got, want))
	}
	return nil
}

func without(all, drop []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(drop, s) })
}

// slowReader fills every pipe in the loop, then drains it in small steps.
func slowReader(s *session) error {
	var want []byte
	for id := 1; len(want) < 16<<20; id++ {
		want = appendMessage(want, id, smallCall.request)
	}
	if err := s.startReady("echo"); err != nil {
		return err
	}
	s.sendAll(want)
	s.waitingFor("the echo of the flood")
	time.Sleep(300 * time.Millisecond)
	var got bytes.Buffer
	for {
		if _, err := io.CopyN(&got, s.stdout, 32<<10); err != nil {
			break
		}
		time.Sleep(time.Millisecond)
	}
	if err := sameBytes("echo", got.Bytes(), want); err != nil {
		return err
	}
	return s.expectExit(0)
}
