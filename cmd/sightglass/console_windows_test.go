package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"

	"sightglass/internal/testkit/product"
)

func kernel(name string, args ...uintptr) uintptr {
	result, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc(name).Call(args...)
	return result
}

// TestMain lets the test binary play other parts, since a process can look only at its own console.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "play" {
		os.Exit(m.Run())
	}
	switch os.Args[2] {
	case "server":
		fmt.Println(os.Getpid(), os.Getppid())
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "onlooker":
		pid, _ := strconv.Atoi(os.Args[3])
		kernel("FreeConsole")
		fmt.Print(kernel("AttachConsole", uintptr(pid)) != 0 && kernel("GetConsoleWindow") != 0)
	case "terminal":
		kernel("FreeConsole")
		kernel("AllocConsole")
		proxy := exec.Command(os.Args[3], os.Args[4:]...)
		proxy.Stdin, proxy.Stdout = os.Stdin, os.Stdout
		_ = proxy.Run()
	}
}

func TestWindowsConsole(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	hasWindow := func(t *testing.T, pid string) bool {
		out, err := exec.Command(self, "play", "onlooker", pid).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out) == "true"
	}
	for name, c := range map[string]struct {
		flags    uint32
		terminal bool
	}{
		"a client that hides nothing":     {flags: windows.CREATE_NEW_CONSOLE},
		"a client that hides the console": {flags: windows.CREATE_NO_WINDOW},
		"a client with no console":        {flags: windows.DETACHED_PROCESS},
		"a pipeline in a terminal":        {flags: windows.DETACHED_PROCESS, terminal: true},
	} {
		t.Run(name, func(t *testing.T) {
			cmd := product.NewHome(t).Command("run", "--", self, "play", "server")
			if c.terminal {
				cmd.Path, cmd.Args = self, append([]string{self, "play", "terminal"}, cmd.Args...)
			}
			cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: c.flags}
			stdin, _ := cmd.StdinPipe()
			stdout, _ := cmd.StdoutPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			line, err := bufio.NewReader(stdout).ReadString('\n')
			server, proxy, _ := strings.Cut(strings.TrimSpace(line), " ")
			if err != nil {
				t.Fatal(err)
			}
			if got := hasWindow(t, server); got != c.terminal { // it shares a terminal, as it would unwrapped
				t.Errorf("whether the server has a console window is %v", got)
			}
			if got := hasWindow(t, proxy); got != c.terminal {
				t.Errorf("whether the proxy has a console window is %v", got)
			}
			stdin.Close()
			if err := cmd.Wait(); err != nil {
				t.Error(err)
			}
		})
	}
}
