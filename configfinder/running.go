package configfinder

import (
	"os"
	"os/user"
	"path"
	"slices"
	"strings"

	"sightglass/internal/process/proctree"
)

// Overwrites reports whether the client, while it runs, saves its own copy over its config.
func (c *Client) Overwrites() bool { return c.overwrites }

// WillOverwrite returns a warning if the client is running, for this user and this home
// folder, and will save its own copy over an edit. It only reads the table of processes.
func (f *Finder) WillOverwrite(c *Client) string {
	if !c.Overwrites() {
		return ""
	}
	for _, p := range proctree.Table() {
		if name := strings.ToLower(p.Name); !strings.HasPrefix(name, "claude") && !strings.HasPrefix(name, "electron") {
			continue
		}
		if program, home, ours := proctree.Whose(p.PID); ours && isClaudeDesktop(program, proctree.Args(p.PID)) && f.isHome(home) {
			return c.Name + " is running, and will save its own copy over changes to its config. Quit it before an edit."
		}
	}
	return ""
}

// isClaudeDesktop goes by the program's path, since Claude Code's program is named claude
// too, and Claude Desktop carries a copy of that.
func isClaudeDesktop(program string, args []string) bool {
	program = strings.ToLower(strings.ReplaceAll(program, `\`, "/"))
	name := path.Base(program)
	switch {
	case name == "claude-desktop":
		return true
	case strings.Contains(program, "claude-code"):
		return false
	case name == "claude.exe":
		return strings.Contains(program, "/anthropicclaude/") || strings.Contains(program, "/windowsapps/claude_")
	case name == "claude":
		return strings.HasSuffix(program, "/claude.app/contents/macos/claude") || path.Base(path.Dir(program)) == "claude-desktop"
	}
	// Repackaged for Linux, it is an archive that Electron runs.
	return strings.HasPrefix(name, "electron") && (strings.Contains(program, "/claude-desktop/") ||
		slices.ContainsFunc(args, func(arg string) bool {
			return strings.Contains(arg, "/claude-desktop/") && strings.Contains(arg, "app.asar")
		}))
}

// isHome takes an unknown home for the account's: Electron writes its title over its environment.
func (f *Finder) isHome(home string) bool {
	if home == "" {
		if account, err := user.Current(); err == nil {
			home = account.HomeDir
		}
	}
	info, err := os.Stat(home)
	return err == nil && sameFile(f.UserHome, info)
}
