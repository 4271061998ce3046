package manual

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"sightglass/internal/testkit/product"
)

const (
	// The guides show these in place of the test's own home and the address that its listener was given.
	shownHome    = "/home/you"
	shownAddress = "127.0.0.1:8080"
	// keepsRunning ends a line that the reader leaves running in a second terminal.
	keepsRunning = "# keeps running"
)

// TestGeneratedOutputOfTheGuides follows each guide as a reader does: it sets up the practice server in an empty
// home, and runs every sh block in order. A text block must be what the sh block before it prints.
// With UPDATE=1, as in `make generate`, a text block that differs is rewritten.
func TestGeneratedOutputOfTheGuides(t *testing.T) {
	install := readPage(t, installGuide).blocks
	practice := slices.IndexFunc(install, func(b block) bool { return strings.Contains(b.text(), "examples/notes") })
	if practice < 0 {
		t.Fatalf("%s does not set up the practice server", installGuide)
	}
	for _, guide := range pages(t, "docs/guides/*.md") {
		if !guide.isFollowed() {
			continue
		}
		t.Run(filepath.Base(guide.name), func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			r.run(install[practice].text(), false)
			r.folder = r.home.Path("notes-server")
			r.follow(guide)
		})
	}
}

// A reader types a guide's commands in a home of their own.
type reader struct {
	t       *testing.T
	home    *product.Home
	folder  string
	address string
}

// newReader starts in a folder that has the examples, as a clone does.
func newReader(t *testing.T) *reader {
	home := product.NewHome(t)
	home.Env = append(home.Env, "PATH="+filepath.Dir(product.Binary(t))+":/usr/bin:/bin")
	sources, _ := filepath.Glob(filepath.Join(root, "examples/notes/*.*"))
	for _, source := range append(sources, filepath.Join(root, "examples/notes/snapshots/notes.yaml")) {
		if text, err := os.ReadFile(source); err == nil { // the others are folders
			home.Write("clone"+strings.TrimPrefix(source, root), string(text), 0o644)
		}
	}
	return &reader{t: t, home: home, folder: home.Path("clone"), address: "127.0.0.1:0"}
}

func (r *reader) follow(guide page) {
	var printed string
	var outputs []string
	for i, b := range guide.blocks {
		switch b.language {
		case "sh":
			printed = r.run(b.text(), i+1 < len(guide.blocks) && guide.blocks[i+1].language == "text")
		case "text":
			shown := b.text()
			if steady(shown) != steady(printed) {
				if os.Getenv("UPDATE") == "" {
					r.t.Errorf("run `make generate`, since %s shows\n%s\nand the command prints\n%s", guide.name, shown, printed)
				}
				shown = printed
			}
			outputs = append(outputs, shown)
		}
	}
	if len(outputs) == 0 {
		r.t.Errorf("%s shows no output", guide.name)
	}
	if os.Getenv("UPDATE") != "" {
		rewriteOutputs(r.t, filepath.Join(root, guide.name), outputs)
	}
}

var (
	exitStatus = regexp.MustCompile(`\[exit (\d+)\]\n`)
	listening  = regexp.MustCompile(`127\.0\.0\.1:\d+`)
)

// run returns what a block prints. A line that fails ends the test, except that sightglass may report a fault
// with status 1 if the guide shows that output.
func (r *reader) run(script string, shown bool) string {
	if outside.MatchString(strings.ReplaceAll(script, "http://"+shownAddress+"/mcp", "")) {
		r.t.Fatalf("this would reach outside the test; use a relative path, a plain port or http://%s/mcp:\n%s", shownAddress, script)
	}
	script = fixedPort.ReplaceAllString(strings.ReplaceAll(script, shownAddress, r.address), "$1 0")
	if before, last, found := strings.Cut(script, keepsRunning); found && strings.TrimSpace(last) == "" {
		at := strings.LastIndex(before, "\n") + 1
		r.run(before[:at], false)
		r.leaveRunning(before[at:])
		return ""
	}
	output, err := r.shell(`set -e; sightglass() { command sightglass "$@" || echo "[exit $?]"; }; ` + script).CombinedOutput()
	statuses := captures(exitStatus.String(), string(output))
	if err != nil || slices.ContainsFunc(statuses, func(status string) bool { return status != "1" || !shown }) {
		r.t.Fatalf("failed (the shell's error: %v)\n%s\n%s", err, script, output)
	}
	return strings.NewReplacer(r.home.Dir, shownHome, r.address, shownAddress).Replace(exitStatus.ReplaceAllString(string(output), ""))
}

// leaveRunning starts a line, waits until it prints something, and ends it with the test.
func (r *reader) leaveRunning(line string) {
	sessions := len(r.home.Traces())
	cmd := r.shell("exec " + line)
	input, _ := cmd.StdinPipe() // Start fails if these have
	output, _ := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) }
	if err := cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _, _ = input.Close(), cmd.Wait() })
	first, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		r.t.Fatalf("%s printed no line: %v", line, err)
	}
	if address := listening.FindString(first); address != "" {
		r.address = address
	} else {
		// It is a client. Its server can be restarted once the session is on disk, which follows the traffic.
		for deadline := time.Now().Add(time.Minute); len(r.home.Traces()) == sessions && time.Now().Before(deadline); {
			time.Sleep(10 * time.Millisecond)
		}
	}
	go func() { _, _ = io.Copy(io.Discard, output) }()
}

// shell has the home's folder, environment and time limit.
func (r *reader) shell(script string) *exec.Cmd {
	cmd := r.home.Command()
	cmd.Path, cmd.Args, cmd.Dir = "/bin/sh", []string{"sh", "-c", script}, r.folder
	return cmd
}

// varying matches what differs between two runs: ids, dates, times and durations.
var varying = regexp.MustCompile(`\b[0-9a-f]{8}[0-9a-f-]*\b|\d{4}-\d\d-\d\d[T ][\d:.+]+|\d\d:\d\d:[\d.]+|\b[\d.]+ ?m?s\b`)

// steady leaves out what varies, the mark of a slow call, and the padding.
func steady(output string) string {
	return strings.Join(strings.Fields(varying.ReplaceAllString(strings.ReplaceAll(output, "[SLOW]", ""), "_")), " ")
}

func rewriteOutputs(t *testing.T, path string, outputs []string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text = regexp.MustCompile("(?ms)^```text\n.*?^```").ReplaceAllFunc(text, func([]byte) []byte {
		output := outputs[0]
		outputs = outputs[1:]
		return []byte("```text\n" + output + "```")
	})
	if err := os.WriteFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}
}
