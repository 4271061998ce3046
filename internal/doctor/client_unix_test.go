//go:build unix

package doctor_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

func desktopConfig() string {
	if runtime.GOOS == "darwin" {
		return "Library/Application Support/Claude/claude_desktop_config.json"
	}
	return ".config/Claude/claude_desktop_config.json"
}

func (c *client) command(e entry) (*exec.Cmd, error) {
	env := map[string]string{"HOME": c.home, "SHELL": "/bin/sh", "PATH": strings.Join(c.path, ":")}
	maps.Copy(env, e.Env)
	cmd := &exec.Cmd{
		Path: lookUp(e.Command, env["PATH"]), Args: slices.Concat([]string{e.Command}, e.Args), Dir: c.dir,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	if cmd.Path == "" {
		return nil, fmt.Errorf("spawn %s ENOENT", e.Command)
	}
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd, nil
}

// end kills the child's own group, whose id stays taken until Wait returns.
func end(cmd *exec.Cmd) {
	if pid := cmd.Process.Pid; pid > 1 {
		_ = syscall.Kill(-pid, syscall.SIGKILL)
	}
}

func lookUp(program, path string) string {
	if strings.Contains(program, "/") {
		return program
	}
	for _, folder := range filepath.SplitList(path) {
		if info, err := os.Stat(filepath.Join(folder, program)); err == nil && info.Mode()&0o111 != 0 {
			return filepath.Join(folder, program)
		}
	}
	return ""
}
