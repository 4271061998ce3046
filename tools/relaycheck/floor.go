//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
)

// floor relays a server's stdin and stdout and records nothing. No proxy
// written in Go can do less, so it is the baseline for the benchmark's ratios.
func floor(args []string) error {
	if len(args) < 2 || args[0] != "--" {
		exitUsage()
	}
	server := exec.Command(args[1], args[2:]...)
	server.Stderr = os.Stderr
	toServer, err := server.StdinPipe()
	if err != nil {
		return err
	}
	fromServer, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(toServer, os.Stdin)
		toServer.Close()
	}()
	if _, err := io.Copy(os.Stdout, fromServer); err != nil {
		return err
	}
	return server.Wait()
}
