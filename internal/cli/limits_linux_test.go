package cli

import (
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"sightglass/internal/testkit/product"
	"sightglass/internal/testkit/tracetest"
)

var huge = flag.Bool("huge", false, "try every command with a line of 1 GiB, as make bench does")

var deep = strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)

// A capped home runs commands with a cap on memory and on CPU time.
type capped struct {
	*testing.T
	*product.Home
	mib int
}

func newCapped(t *testing.T, mib int) capped {
	t.Parallel()
	return capped{t, product.NewHome(t), mib}
}

func (c capped) want(status int, words string, in io.Reader, args ...string) {
	c.Helper()
	cmd := c.Command(args...)
	caps := fmt.Sprintf(`ulimit -d %d && ulimit -t 30 && exec "$@"`, c.mib<<10)
	cmd.Path, cmd.Args, cmd.Stdin = "/bin/sh", append([]string{"sh", "-c", caps, "sh"}, cmd.Args...), in
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(out), words) || strings.Contains(string(out), "goroutine ") {
		c.Errorf("%.100s: %v, with %.500q; want status %d and %q", strings.Join(args, " "), err, out, status, words)
	}
}

// sparse writes a file with a hole of the given size, which takes no room.
func (c capped) sparse(name, before string, size int64, after string) string {
	c.Helper()
	f, err := os.OpenFile(c.Write(name, before, 0o600), os.O_WRONLY, 0)
	if err == nil {
		defer f.Close()
		_, err = f.WriteAt([]byte(after), size)
	}
	if err != nil {
		c.Fatal(err)
	}
	return f.Name()
}

type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }

// longCall has its id last, and an argument of that size.
func longCall(size int64) io.Reader {
	return io.MultiReader(
		strings.NewReader(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"save","arguments":{"text":"`),
		io.LimitReader(endless(strings.Repeat("words ", 10_000)), size), strings.NewReader(`"}},"id":7}`+"\n"))
}

func lineSize(usual int64) int64 {
	if *huge {
		return 1 << 30
	}
	return usual
}

func calling(schema, argument string) *tracetest.Builder {
	return tracetest.New("notes").
		Client(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).
		Server(`{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"save","inputSchema":` + schema + `}]}}`).
		Client(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"save","arguments":{"a":` + argument + `}}}`)
}

const (
	object = `{"type":"object"}`
	saved  = `{"jsonrpc":"2.0","id":2,"result":{"content":[]}}`
)

func TestPastALimitTheRelayForwardsAndMarksItsCopy(t *testing.T) {
	c, size := newCapped(t, 512), lineSize(65<<20)
	c.want(0, fmt.Sprint(size+96), longCall(size), "run", "--", "wc", "-c")
	c.want(0, `"truncated"`, nil, "calls", "--json")
	nested := `{"jsonrpc":"2.0","id":1,"method":"ping","params":` + deep + "}\n"
	c.want(0, nested, strings.NewReader(nested), "run", "--out", "deep.jsonl", "--", "cat")
	c.want(0, `"truncated"`, nil, "calls", "deep.jsonl", "--json")
}

func TestPastALimitABlockedToolStaysBlocked(t *testing.T) {
	c, size := newCapped(t, 512), lineSize(65<<20)
	c.want(0, "", nil, "block", "wc", "rm")
	c.want(0, `"id":7,"error":{"code":-32603`, longCall(size), "run", "--", "wc", "-c")
	c.want(0, `"blocked"`, nil, "calls", "--json")
}

func TestPastALimitAMessageDoesNotChangeTransport(t *testing.T) {
	if !*huge {
		t.Skip("it takes seconds, so make bench runs it")
	}
	c := newCapped(t, 1024)
	c.want(0, `"cause":"over-limit"`, longCall(1<<30), "run", "--url", "http://127.0.0.1:0/mcp")
	c.want(0, `"id":7,"error"`, longCall(1<<30), "mock", calling(object, "1").Server(saved).End(0).Write(t, c.Dir))
	c.want(2, "256 MiB", nil, "mock", c.sparse("big.yaml", "sightglass: snapshot\nversion: 1\n", 1<<30, "\n"))
}

func TestPastALimitALineOfATraceIsOnlyDamaged(t *testing.T) {
	c := newCapped(t, 512)
	before, after, _ := strings.Cut(string(calling(object, "1").Stderr("HOLE").Server(saved).End(0).Bytes()), "HOLE")
	long := c.sparse("long.jsonl", before, lineSize(129<<20), after)
	nested := c.Write("nested.jsonl", before+`","more":`+deep+`,"last":"`+after, 0o600)
	for i, command := range []string{"calls", "tail", "stats", "tools", "check", "mock", "export", "export --format html", "export --format yaml"} {
		c.want(0, "damaged", nil, append(strings.Fields(command), nested)...)
		if i == 0 || *huge {
			c.want(0, "damaged", nil, append(strings.Fields(command), long)...)
		}
	}
	path := map[bool]string{false: nested, true: long}[*huge]
	c.want(0, "notes", nil, "diff", path, path)
	c.want(0, "lacks 1 record", nil, "snapshot", path, "-o", "snapshot.yaml")
	c.want(1, "damaged", nil, "assert", "--rules", c.Write("rules.yaml", "- no_errors\n", 0o600), path)
	c.want(0, "Imported", nil, "import", path)
}

func TestPastALimitAFileIsRefusedByName(t *testing.T) {
	c := newCapped(t, 512)
	session := calling(object, "1").Server(saved).End(0).Write(t, c.Dir)
	for _, each := range []struct{ name, start, command string }{
		{".cursor/mcp.json", `{"mcpServers":`, "wrap --all"},
		{".codex/config.toml", "a = ", "wrap --all"},
		{".config/goose/config.yaml", "a: ", "wrap --all"},
		{".sightglass/settings.yaml", "slow: ", "settings"},
		{".sightglass/tool-rules.json", "", "block"},
		{".sightglass/sessions/.pins.json", "", "prune"},
		{".sightglass.yaml", "check: ", "check " + session},
		{"rules.yaml", "- ", "assert --rules rules.yaml " + session},
		{"other.json", "", "import other.json"},
		{"snapshot.yaml", "sightglass: snapshot\nversion: 1\ncalls: ", "mock snapshot.yaml"},
		{"transcript.yaml", "sightglass: transcript\nversion: 1\nsession: ", "calls transcript.yaml"},
	} {
		path := c.Write(each.name, each.start+deep, 0o600)
		c.want(2, each.name, nil, strings.Fields(each.command)...)
		if !strings.HasPrefix(each.start, "sightglass:") { // those are read up to their limit
			c.sparse(each.name, each.start, 1<<30, "\n")
			c.want(2, each.name, nil, strings.Fields(each.command)...)
		}
		os.Remove(path)
	}
	c.want(2, "at most", nil, "calls", session, "--filter", deep[:100_000])
}

func TestPastALimitASchemaIsNotJudged(t *testing.T) {
	c, doubling := newCapped(t, 512), ""
	for i := range 60 {
		doubling += fmt.Sprintf(`"d%d":{"anyOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]},`, i, i+1)
	}
	for _, each := range []struct{ schema, argument, words string }{
		{`{"$ref":"#/$defs/d0"}`, `"x"`, "too long to apply"},
		{`{"pattern":"^(a+)+$"}`, `"` + strings.Repeat("a", 10_000) + `!"`, "pattern"},
	} {
		schema := `{"type":"object","$defs":{` + doubling + `"d60":{"type":"integer"}},"properties":{"a":` + each.schema + `}}`
		c.want(0, each.words, nil, "check", "--json", calling(schema, each.argument).Server(saved).End(0).Write(t, c.Dir))
	}
}

func TestAClockThatJumpsGivesNoNegativeTimeOrWrongOrder(t *testing.T) {
	t.Parallel()
	h, b := product.NewHome(t), tracetest.New("notes")
	for i, jump := range []time.Duration{-time.Hour, 2 * time.Hour, -400 * 24 * time.Hour} {
		b.Client(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"step%[1]d"}}`, i)).Wait(jump)
		b.Server(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"content":[]}}`, i))
	}
	b.End(0).Write(t, h.Path(".sightglass/sessions"))
	negative, ordered := regexp.MustCompile(`[\s:,>"(]-\d+(\.\d+)? ?([,}"\n]|ms|s\b|min|h\b|d\b)`), regexp.MustCompile(`(?s)step0.*step1.*step2`)
	for _, command := range []string{"sessions", "sessions --json", "stats", "stats --json", "calls", "calls --json", "export", "export --format csv", "export --format har", "export --format html"} {
		out, err := h.Command(strings.Fields(command)...).Output()
		// In a HAR file, -1 stands for unknown.
		text := strings.NewReplacer(": -1,", "", ": -1\n", "", ":-1,", "", ":-1}", "").Replace(string(out))
		if err != nil || negative.MatchString(text) || strings.Contains(command, "calls") && !ordered.Match(out) {
			t.Errorf("%s: %v, with %q in %.1500s", command, err, negative.FindString(text), out)
		}
	}
}
