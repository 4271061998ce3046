package main

import (
	"bufio"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"sightglass/internal/base/phrase"
)

// A reader is a command line that reads a session. IN stands for its input, and SERVER for the shape's server.
type reader struct {
	line string
	from string // t for a trace, s for a snapshot and y for a transcript
	// says is what a client sends it: SENT for all that the recorded one did, or the params of a tool call.
	says string
}

// Most commands open a snapshot and a transcript by the same code, so a few of each kind stand for the rest unless -all is given.
var readers = []reader{
	{line: "snapshot IN -o out.yaml --yes", from: "tsy"},
	{line: "verify IN -- SERVER", from: "s"},
	{line: "verify IN --update -- SERVER changed", from: "s"},
	{line: "mock IN", from: "tsy", says: "SENT"},
	{line: "replay IN --yes -o out.jsonl -- SERVER", from: "ts"},
	{line: "fuzz IN --yes --count 2 --seed 1 --time 10m -- SERVER", from: "ts"},
	{line: "generate --no-call --yes -o out.yaml -- SERVER", from: "t"},
	{line: "assert --draft IN", from: "t"},
	{line: "assert --rules rules.yaml IN", from: "ts"},
	{line: "export IN --format report", from: "t"},
	{line: "export IN --format html", from: "ts"},
	{line: "export IN --format jsonl", from: "ty"},
	{line: "export IN --format yaml", from: "t"},
	{line: "export IN --format csv", from: "t"},
	{line: "export IN --format har", from: "t"},
	{line: "export IN --format otlp --payloads", from: "t"},
	{line: "import IN --log-dir imported", from: "tsy"},
	{line: "calls IN --verbose", from: "ts"},
	{line: "calls IN --json", from: "t"},
	{line: "calls IN --raw", from: "t"},
	{line: "tail IN --payloads", from: "t"},
	{line: "stats IN", from: "t"},
	{line: "tools IN --verbose", from: "t"},
	{line: "check IN", from: "tsy"},
	{line: "check IN --format json --junit out.xml --sarif out.sarif", from: "t"},
	{line: "diff IN TRACE", from: "tsy"},
	{line: "diff IN TRACE --all --json", from: "t"},
	{line: "sessions", from: "t"},
	{line: "overview", from: "t"},
	{line: "failures", from: "t"},
	{line: "launch big", from: "t"},
	{line: "doctor --linger 0s", from: "t"},
	{line: "serve", from: "t", says: `{"name":"get_trace","arguments":{"session":"big","include_payloads":true}}`},
	{line: "serve", from: "t", says: `{"name":"get_problems","arguments":{"session":"big"}}`},
	{line: "serve", from: "t", says: `{"name":"get_session_stats","arguments":{"session":"big"}}`},
	{line: "serve", from: "t", says: `{"name":"get_failures","arguments":{}}`},
	{line: "serve", from: "t", says: `{"name":"get_overview","arguments":{}}`},
	{line: "serve", from: "t", says: `{"name":"list_sessions","arguments":{}}`},
}

// title is what -only is matched against, such as "mock snapshot".
func (r reader) title(input string) string {
	line, _, _ := strings.Cut(strings.Replace(r.line, "IN", input, 1), " -- ")
	if _, tool, is := strings.Cut(r.says, `"name":"`); is {
		line += " " + tool[:strings.IndexByte(tool, '"')]
	}
	return strings.ReplaceAll(line, "TRACE", "trace")
}

// memory holds each command to four times its input plus 64 MiB, and its CPU time to growing as its input does.
func memory(args []string) error {
	flags := flag.NewFlagSet("memory", flag.ContinueOnError)
	only := flags.String("only", "", "measure only the rows whose command matches this regular `expression`, such as '^(verify|mock)'")
	names := flags.String("shapes", "small", "the `kinds` of session, of small,tiny,large,structured,numbers,names,noisy")
	usual := flags.Bool("usual", false, "leave out the size that is ten times the usual one")
	all := flags.Bool("all", false, "give a snapshot and a transcript to every command that takes them")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	chosen, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	var parts []func(*report, home, string)
	for name := range strings.SplitSeq(*names, ",") {
		s, costs := shapeNamed(name), map[string]cost{}
		for i, calls := range s.calls {
			if i == 0 || !*usual {
				parts = append(parts, func(r *report, h home, sessions string) {
					newTrial(r, h, sessions, s, calls, costs).runAll(chosen, *all)
				})
			}
		}
	}
	return measure(args[0], "| Command | Input | CPU | Peak memory | Bound |", parts...)
}

// A trial is one session, in a home of its own.
type trial struct {
	*report
	home
	shape shape
	calls int
	trace string
	usual map[string]cost // by title, at the size before this one
}

func newTrial(r *report, h home, sessions string, s shape, calls int, usual map[string]cost) *trial {
	t := &trial{r, h, s, calls, filepath.Join(sessions, "big.jsonl"), usual}
	s.write(t.trace, filepath.Join(h.dir, "sent"), calls)
	check(os.WriteFile(filepath.Join(h.dir, "rules.yaml"), []byte("rules:\n  - tool_called: t0\n"), 0o600))
	check(os.Mkdir(filepath.Join(h.dir, ".cursor"), 0o700))
	config := fmt.Sprintf(`{"mcpServers":{"big":{"command":%q,"args":["play",%q]}}}`, must(os.Executable()), s.name)
	check(os.WriteFile(filepath.Join(h.dir, ".cursor", "mcp.json"), []byte(config), 0o600))
	return t
}

func (t *trial) runAll(chosen *regexp.Regexp, all bool) {
	for _, r := range readers {
		for _, input := range []struct{ letter, name string }{{"t", "trace"}, {"s", "snapshot"}, {"y", "transcript"}} {
			takesAny := all && strings.Contains(r.line, "IN") && strings.Contains(r.from, "t")
			if (takesAny || strings.Contains(r.from, input.letter)) && chosen.MatchString(r.title(input.name)) {
				t.row(r, input.name)
			}
		}
	}
}

// input returns the session as a trace, a snapshot or a transcript, which it makes when first asked.
func (t *trial) input(kind string) string {
	if kind == "trace" {
		return t.trace
	}
	path := filepath.Join(t.dir, kind+".yaml")
	if _, err := os.Stat(path); err != nil {
		check(t.command(map[string]string{"snapshot": "snapshot", "transcript": "export"}[kind], t.trace, "-o", path).Run())
	}
	return path
}

func (t *trial) row(r reader, kind string) {
	const growthTarget = 20 // for ten times the input; quadratic growth would be 100
	in, title := t.input(kind), r.title(kind)
	size, args := must(os.Stat(in)).Size(), []string{}
	for word := range strings.FieldsSeq(r.line) {
		switch word {
		case "IN":
			args = append(args, in)
		case "TRACE":
			args, size = append(args, t.trace), size+must(os.Stat(t.trace)).Size()
		case "SERVER":
			args = append(args, must(os.Executable()), "play", t.shape.name)
		default:
			args = append(args, word)
		}
	}
	bound := int((4*size)>>20) + 64
	c, err := t.run(t.command(args...), r.says, 3*bound)
	if slices.Contains(args, "--update") {
		check(os.Remove(in))
	}
	check(errors.Join(os.RemoveAll(filepath.Join(t.dir, "out.yaml")), os.RemoveAll(filepath.Join(t.dir, ".sightglass", "cache"))))
	cpu, steep := phrase.Duration(c.cpu), false
	if usual, is := t.usual[title]; is && c.cpu > time.Second {
		ratio := float64(c.cpu) / float64(usual.cpu)
		steep = ratio > growthTarget
		cpu += fmt.Sprintf(", %.0f× the usual%s", ratio, t.verdict(steep))
	}
	if t.usual[title] = c; err != nil {
		cpu += ", " + err.Error() + t.verdict(true)
	}
	fmt.Printf("| `%s` | %s, %s, %s | %s | %d MiB | %d MiB%s |\n",
		title, t.shape.name, phrase.Count(t.calls, "call"), phrase.Size(size), cpu, c.peak, bound, t.verdict(c.peak > bound))
}

// run ends a command that takes more than most MiB, or far too long.
func (t *trial) run(cmd *exec.Cmd, says string, most int) (c cost, err error) {
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	client := func() {}
	if says != "" {
		in, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
		sent := []byte(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}` + "\n" +
			`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":` + says + "}\n")
		if says == "SENT" {
			sent = must(os.ReadFile(filepath.Join(t.dir, "sent")))
		}
		client = func() { converse(in, out, sent) }
	}
	check(cmd.Start())
	done := make(chan struct{})
	go func() {
		client()
		_ = cmd.Wait() // the status is checked below
		close(done)
	}()
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(5 * time.Millisecond):
			if c.peak = max(c.peak, (&window{cmd: cmd}).peak()); c.peak > most || cpuOf(cmd.Process.Pid) > patience {
				err, _ = errors.New("stopped"), cmd.Process.Kill()
			}
		}
	}
	if c.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(); err == nil && cmd.ProcessState.ExitCode() > 1 {
		said := strings.TrimSpace(stderr.String())
		err = fmt.Errorf("failed with %q", said[strings.LastIndexByte(said, '\n')+1:])
	}
	return c, err
}

// converse sends lines some at a time, waits for an answer to each that has an id, and then hangs up.
func converse(in io.WriteCloser, out io.Reader, sent []byte) {
	defer in.Close()
	answers := bufio.NewScanner(out)
	answers.Buffer(nil, 64<<20)
	for batch := range slices.Chunk(slices.Collect(bytes.Lines(sent)), 50) {
		text := bytes.Join(batch, nil)
		_, _ = in.Write(text) // the command's status tells of a failure
		for range bytes.Count(text, []byte(`"id":`)) {
			if !answers.Scan() {
				return
			}
		}
	}
}
