//go:build unix

package manual

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"sightglass/internal/testkit/oauthtest"
	"sightglass/internal/testkit/product"
)

// helpTexts returns what --help prints, by command. The program's own is under "".
func helpTexts(t *testing.T) map[string]string {
	home := product.NewHome(t)
	help := func(args ...string) string {
		text, err := home.Command(append(args, "--help")...).Output()
		if err != nil {
			t.Fatalf("%s --help: %v", args, err)
		}
		return string(text)
	}
	texts := map[string]string{"": help()}
	for _, name := range captures(`(?m)^  ([a-z-]+) +[A-Z]`, texts[""]) {
		texts[name] = help(name)
	}
	for _, name := range captures(`(?m)^  ([a-z-]+) +[A-Z]`, texts["servers"]) {
		texts["servers "+name] = help("servers", name)
	}
	if texts["wrap"] == "" {
		t.Fatalf("the commands cannot be read from:\n%s", texts[""])
	}
	return texts
}

// commands returns the lines that run sightglass, without their comments. In YAML they are a job's steps.
func (b block) commands() []string {
	if !slices.Contains([]string{"", "sh", "bash", "yaml"}, b.language) {
		return nil
	}
	return captures(`(?m)^ *(?:- )?((?:\w+=\S+ )*sightglass .*?)(?: +#.*)?$`, b.text())
}

// TestExamplesRun runs the lines of each block in order, in a home of the block's own.
// The guides that are followed from top to bottom have a test of their own.
// A line that stops at a question is run again with --yes.
func TestExamplesRun(t *testing.T) {
	examples := map[string][]string{}
	for _, p := range manual(t) {
		for i, b := range p.blocks {
			// commands.md repeats the help, beside synopses that are not meant to run.
			if lines := b.commands(); lines != nil && p.name != "docs/reference/commands.md" && !p.isFollowed() {
				examples[fmt.Sprint(p.name, "#", i+1)] = lines
			}
		}
	}
	for name, text := range helpTexts(t) {
		lines := block{lines: captures(`(?s)\nExamples:\n(.*?)\n\n`, text)}.commands()
		if lines == nil && name != "help" && name != "completion" { // those two are Cobra's
			t.Errorf("`sightglass %s --help` has no example", name)
		}
		examples["help/"+name] = lines
	}

	w := newWorld(t)
	// Most of the time is spent waiting, so more run at once than t.Parallel would allow.
	slots := make(chan struct{}, 8)
	var running sync.WaitGroup
	for name, lines := range examples {
		running.Go(func() {
			slots <- struct{}{}
			defer func() { <-slots }()
			t.Run(name, func(t *testing.T) {
				home := w.newHome(t)
				for _, line := range lines {
					line = w.fit(t, home, line)
					if asked(run(t, home, line)) && asked(run(t, home, commandWord.ReplaceAllString(line, "$0 --yes"))) {
						t.Errorf("--yes does not answer the question of: %s", line)
					}
				}
			})
		})
	}
	running.Wait()
}

// TestCommandsInProseExist covers what cannot be run, since it has placeholders or lacks arguments.
func TestCommandsInProseExist(t *testing.T) {
	help := helpTexts(t)
	for _, p := range manual(t) {
		for _, span := range captures(`(?m)^sightglass ([a-z].*)$`, strings.Join(p.spans(), "\n")) {
			own, _, _ := strings.Cut(span, " -- ")
			text, known := help[strings.Fields(own)[0]]
			if !known {
				t.Errorf("%s: `sightglass %s` is no command", p.name, span)
				continue
			}
			for _, flag := range captures(`[ \[](--?[a-z][a-z-]*)`, own) {
				if !regexp.MustCompile(` ` + flag + `[ ,]`).MatchString(text) {
					t.Errorf("%s: `sightglass %s` has no flag %s", p.name, span, flag)
				}
			}
		}
	}
}

// prelude has the shell report each status of sightglass, even from a pipeline or after SIGTERM.
const prelude = `trap : TERM; sightglass() { command sightglass "$@"; echo "[exit $?]" >&2; }; `

// handshake is the input of every line, for those that are servers.
const handshake = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"manual","version":"1"}}}` + "\n"

func asked(output string) bool { return strings.Contains(output, "There is no terminal to ask in") }

var (
	commandWord = regexp.MustCompile(`\bsightglass [a-z]+`)
	endless     = regexp.MustCompile(`sightglass (ui\b|tail .*(-f|--follow)\b|.* --listen )`)
	// up is what an endless command prints once it works: its address, or a call.
	up     = regexp.MustCompile(`http://127\.0\.0\.1:\d+|[✓✗]`)
	signIn = regexp.MustCompile(`^http://127\.0\.0\.1:\d+/authorize\?\S+$`)
)

// run fails the test if a line could not run, for any reason but a question that it had no terminal for.
// It plays the user who agrees to a sign-in, and who stops an endless command.
func run(t *testing.T, home *product.Home, line string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", prelude+line)
	cmd.Dir, cmd.Env, cmd.Stdin = home.Dir, home.Env, strings.NewReader(handshake)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // no terminal, and a process group of its own
	signal := func(s syscall.Signal) error {
		if cmd.Process.Pid <= 1 {
			return os.ErrProcessDone
		}
		return syscall.Kill(-cmd.Process.Pid, s)
	}
	cmd.Cancel = func() error { return signal(syscall.SIGKILL) }
	pipe, err := cmd.StdoutPipe()
	if cmd.Stderr = cmd.Stdout; err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}

	var output strings.Builder
	stopped := false
	for printed := bufio.NewScanner(pipe); printed.Scan(); {
		fmt.Fprintln(&output, printed.Text())
		if signIn.Match(printed.Bytes()) {
			if err := oauthtest.Browse(printed.Text()); err != nil {
				t.Errorf("signing in: %v", err)
				cancel()
			}
		} else if !stopped && endless.MatchString(line) && up.Match(printed.Bytes()) {
			stopped = signal(syscall.SIGTERM) == nil
		}
	}
	err = cmd.Wait()

	text := output.String()
	statuses := captures(`\[exit (\d+)\]\n`, text)
	couldNotRun := func(status string) bool {
		return status != "0" && status != "1" && (status != "2" || !asked(text)) && (status != "143" || !stopped)
	}
	if err != nil || len(statuses) == 0 || slices.ContainsFunc(statuses, couldNotRun) {
		t.Fatalf("could not run (the shell's error: %v)\n$ %s\n%s", err, line, text)
	}
	t.Logf("$ %s\n%s", line, text)
	return text
}
