package doctor_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func desktopConfig() string { return "AppData/Roaming/Claude/claude_desktop_config.json" }

// command runs a script as Claude Desktop does, through a bare cmd /c. The other
// clients here start only .exe files, as Node's spawn does.
func (c *client) command(e entry) (*exec.Cmd, error) {
	system := filepath.Join(os.Getenv("SystemRoot"), "System32")
	folders := slices.Concat([]string{""}, c.path, []string{system})
	argv := slices.Concat([]string{lookUp(e.Command, folders)}, e.Args)
	switch isScript := strings.HasSuffix(argv[0], ".cmd"); {
	case argv[0] == "", isScript && c.id != "claude-desktop":
		return nil, fmt.Errorf("spawn %s ENOENT", e.Command)
	case isScript:
		argv = slices.Insert(argv, 0, filepath.Join(system, "cmd.exe"), "/c")
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = c.home, []string{"USERPROFILE=" + c.home, "PATH=" + strings.Join(folders[1:], ";")}
	for name, value := range e.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd, nil
}

func lookUp(program string, folders []string) string {
	for _, folder := range folders {
		for _, extension := range []string{"", ".exe", ".cmd"} {
			if path := filepath.Join(folder, program+extension); filepath.IsAbs(path) {
				if _, err := os.Stat(path); err == nil {
					return path
				}
			}
		}
	}
	return ""
}

func end(cmd *exec.Cmd) { _ = cmd.Process.Kill() }
