//go:build unix

package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	serverCommand  = "fake-server" // hidden subcommand: fake-server DIR MODE [ARG...]
	serverLifetime = 3 * time.Minute
	serverExitCode = 42

	readyLine = "ready\n"
	lastLine  = "last words\n"
)

// Files in a session's directory, which let the driver and the server compare
// notes without going through the proxy.
const (
	scriptFile   = "script"   // what the server is to write
	receivedFile = "received" // what the server saw
	cpuFile      = "cpu"      // CPU time the server used
	stderrFile   = "stderr"
)

// serve is the fake server. Each mode is one behaviour that a case needs.
func serve(args []string) error {
	if len(args) < 2 {
		return errors.New("fake server: want DIR MODE")
	}
	dir, mode := args[0], args[1]
	time.AfterFunc(serverLifetime, func() { os.Exit(1) })
	role := roleServer
	if mode == "grandchild" {
		role = roleGrandchild
	}
	if err := markAlive(dir, role); err != nil {
		return err
	}

	switch mode {
	case "mcp":
		if err := serveMCP(os.Stdin, os.Stdout); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, cpuFile), []byte(ownCPU().String()), 0o600)
	case "exchange":
		return serveExchange(dir)
	case "echo":
		fmt.Print(readyLine)
		// The wrappers hide the files from io.Copy, so it uses plain reads and writes.
		_, err := io.Copy(struct{ io.Writer }{os.Stdout}, struct{ io.Reader }{os.Stdin})
		return err
	case "stderr":
		return playScript(dir, os.Stderr)
	case "describe":
		cwd, err := os.Getwd()
		if err != nil {
			return err
		}
		facts := describe(cwd, args[2:], os.Environ())
		return os.WriteFile(filepath.Join(dir, receivedFile), []byte(strings.Join(facts, "\n")), 0o600)
	case "exit":
		sayLastAndExit()
	case "after-eof":
		_, _ = io.Copy(io.Discard, os.Stdin)
		time.Sleep(300 * time.Millisecond)
		sayLastAndExit()
	case "die":
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		time.Sleep(serverLifetime)
	case "trap":
		caught := make(chan os.Signal, 1)
		signal.Notify(caught, syscall.SIGTERM, syscall.SIGINT)
		fmt.Print(readyLine)
		fmt.Println(<-caught)
		time.Sleep(100 * time.Millisecond) // a clean shutdown takes a moment
		sayLastAndExit()
	case "ignore-eof":
		fmt.Print(readyLine)
		time.Sleep(serverLifetime)
	case "chatter":
		for {
			if _, err := fmt.Print(readyLine); err != nil {
				return err
			}
			time.Sleep(time.Millisecond)
		}
	case "spawn":
		if err := spawnGrandchild(dir); err != nil {
			return err
		}
		sayLastAndExit()
	case "grandchild":
		time.Sleep(serverLifetime)
	}
	return fmt.Errorf("fake server: unknown mode %q", mode)
}

func sayLastAndExit() {
	fmt.Print(lastLine)
	os.Exit(serverExitCode)
}

// serveExchange writes the script while saving stdin, so that each direction
// is judged by itself.
func serveExchange(dir string) error {
	played := make(chan error, 1)
	go func() { played <- playScript(dir, os.Stdout) }()
	got, err := io.ReadAll(os.Stdin)
	return errors.Join(err, os.WriteFile(filepath.Join(dir, receivedFile), got, 0o600), <-played)
}

func playScript(dir string, w io.Writer) error {
	script, err := os.ReadFile(filepath.Join(dir, scriptFile))
	if err != nil {
		return err
	}
	_, err = w.Write(script)
	return err
}

// spawnGrandchild leaves behind a process that holds stdout and stderr open.
func spawnGrandchild(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, serverCommand, dir, "grandchild")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	for !alive(dir, roleGrandchild) {
		time.Sleep(time.Millisecond)
	}
	return nil
}

// describe lists how a process was started, one fact a line. Environment values
// are hashed because they may be secret.
func describe(cwd string, args, env []string) []string {
	facts := []string{fmt.Sprintf("cwd %q", cwd), fmt.Sprintf("argv %q", args)}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		sum := sha256.Sum256([]byte(value))
		facts = append(facts, fmt.Sprintf("env %q #%x", name, sum[:3]))
	}
	slices.Sort(facts)
	return facts
}
