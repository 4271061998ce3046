package configfinder

import (
	"os"
	"os/exec"
	"runtime"
	"testing"
)

func TestClaudeDesktopIsToldFromClaudeCode(t *testing.T) {
	for _, c := range []struct {
		words   []string
		desktop bool
	}{
		{[]string{"/Applications/Claude.app/Contents/MacOS/Claude"}, true},
		{[]string{`C:\Users\me\AppData\Local\AnthropicClaude\app-1.2.3\claude.exe`}, true},
		{[]string{`C:\Program Files\WindowsApps\Claude_1.2.3_x64__abc\app\Claude.exe`}, true},
		{[]string{"/usr/lib/claude-desktop/claude-desktop"}, true},
		{[]string{"/usr/lib/electron/electron", "/usr/lib/claude-desktop/resources/app.asar"}, true},
		{[]string{"/usr/lib/electron/electron", "/usr/lib/editor/app.asar"}, false},
		{[]string{"/home/me/.local/bin/claude", "/home/me/claude-desktop/app.asar"}, false},
		{[]string{`C:\Users\me\.local\bin\claude.exe`}, false},
		{[]string{`C:\Users\me\AppData\Roaming\Claude\claude-code\2.1.0\claude.exe`}, false},
		{[]string{"/Users/me/Library/Application Support/Claude/claude-code/2.1.0/claude.app/Contents/MacOS/claude"}, false},
	} {
		if got := isClaudeDesktop(c.words[0], c.words); got != c.desktop {
			t.Errorf("%q: got %v", c.words, got)
		}
	}
}

func TestOnlyThisHomesRunningClientOverwrites(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("a copy of a system program stands for the client, and only Linux lets that run")
	}
	f, neighbour := newFixture(t), newFixture(t)
	shell, err := os.ReadFile("/bin/sh")
	f.must(err)
	start := func(name, home string) (quit func()) {
		cmd := exec.Command(f.program(name, string(shell)), "-c", "read line; exit 0")
		cmd.Env = []string{"HOME=" + home}
		input, err := cmd.StdinPipe()
		f.must(err)
		f.must(cmd.Start())
		return func() {
			input.Close()
			f.must(cmd.Wait())
		}
	}
	defer start("bin/claude", f.UserHome)()
	defer start("theirs/claude-desktop", neighbour.UserHome)()
	if warning := f.WillOverwrite(&claudeDesktop); warning != "" {
		t.Errorf("with Claude Code and another home's Claude Desktop: %s", warning)
	}
	quit := start("ours/claude-desktop", f.UserHome)
	if f.WillOverwrite(&claudeDesktop) == "" || f.WillOverwrite(&cursor) != "" {
		t.Error("want a warning for Claude Desktop alone")
	}
	if quit(); f.WillOverwrite(&claudeDesktop) != "" {
		t.Error("the warning outlasted the client")
	}
}
