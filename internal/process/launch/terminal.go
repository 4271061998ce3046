package launch

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"sightglass/internal/debuglog"
	"sightglass/internal/process/proctree"
)

// ShellLimit is how long the user's shell gets to start and answer.
const ShellLimit = 4 * time.Second

// A Terminal is the system as the user's terminal has it: a desktop app's PATH
// lacks whatever a shell profile adds.
type Terminal struct {
	System
	// Problem says why the shell gave no answer. System is then the asker's own.
	Problem string
}

// AskTerminal starts the user's shell and reads its environment.
func AskTerminal(s System) Terminal {
	if s.Windows() {
		return Terminal{System: s} // desktop apps and terminals share one PATH
	}
	shell := loginShell(s)
	t := Terminal{System: s}
	var path []string
	ask := func(limit time.Duration, flags ...string) bool {
		env := askShell(s, limit, append([]string{shell}, flags...))
		debuglog.Note("asked the login shell", "shell", shell, "flags", flags, "answered", env != nil)
		if env == nil {
			return false
		}
		if path == nil {
			t.Env = env
		}
		path = Union(path, System{OS: s.OS, Env: env}.Path())
		return true
	}
	switch name := filepath.Base(shell); {
	case name == "csh" || name == "tcsh":
		ask(ShellLimit) // these take -l only on its own
	case !ask(ShellLimit, "-l", "-i"):
		// What hangs or exits is nearly always the interactive part of a profile.
		ask(ShellLimit/2, "-l")
	case name == "bash":
		// A Linux terminal starts bash without -l, and only then is .bashrc sure to be read.
		ask(ShellLimit/2, "-i")
	}
	if path == nil {
		t.Problem = "Your shell, " + shell + ", exited or hung before it answered, so only Sightglass's own PATH was searched."
	}
	path = slices.DeleteFunc(Union(path, s.Path()), func(folder string) bool { return !filepath.IsAbs(folder) })
	for i, folder := range path {
		path[i] = lasting(folder)
	}
	t.System = t.WithPath(Union(nil, path))
	return t
}

// lasting replaces the link that fnm makes for each shell by what it points at.
func lasting(folder string) string {
	link, rest := folder, ""
	if filepath.Base(folder) == "bin" {
		link, rest = filepath.Dir(folder), "bin"
	}
	if target, err := os.Readlink(link); err == nil && filepath.IsAbs(target) && strings.Contains(link, "fnm_multishells") {
		return filepath.Join(target, rest)
	}
	return folder
}

func loginShell(s System) string {
	if shell := s.Get("SHELL"); shell != "" {
		return shell
	}
	if s.OS == "darwin" {
		return "/bin/zsh"
	}
	accounts, _ := os.ReadFile("/etc/passwd")
	for line := range strings.Lines(string(accounts)) {
		if fields := strings.Split(strings.TrimSpace(line), ":"); len(fields) == 7 && fields[2] == strconv.Itoa(os.Getuid()) {
			return fields[6]
		}
	}
	return "/bin/sh"
}

// askShell returns nil if the shell gives no environment within limit.
func askShell(s System, limit time.Duration, argv []string) []string {
	// Markers fence the answer off from whatever a profile prints. The line is
	// valid in sh, zsh, fish and csh, and holds neither marker as it is printed.
	const script = `/usr/bin/printf '\0%s-%s\0' sightglass begin; /usr/bin/env -0; /usr/bin/printf '%s-%s\0' sightglass end`
	out, shellOut, err := os.Pipe()
	if err != nil {
		return nil
	}
	defer out.Close()
	program, _ := s.Find(argv[0])
	shell, err := proctree.Start(proctree.Command{
		Program: program, Argv: append(argv, "-c", script), Env: s.Env, Dir: existing(s.Get("HOME")), Stdout: shellOut, NoTerminal: true,
	})
	shellOut.Close()
	if err != nil {
		return nil
	}
	_ = out.SetReadDeadline(time.Now().Add(limit))
	env := readFenced(out)
	if env == nil {
		shell.Kill()
	} else {
		// What a profile starts in the background, such as an agent, is the user's.
		shell.Release()
	}
	return env
}

func existing(dir string) string {
	if _, err := os.Stat(dir); err != nil {
		return ""
	}
	return dir
}

func readFenced(r io.Reader) []string {
	const most = 16 << 20
	in := bufio.NewReader(io.LimitReader(r, most))
	var env []string
	for begun := false; ; {
		item, err := in.ReadString(0)
		switch item = strings.TrimSuffix(item, "\x00"); {
		case err != nil:
			return nil
		case item == "sightglass-begin":
			begun = true
		case item == "sightglass-end":
			return env
		case begun:
			env = append(env, item)
		}
	}
}
