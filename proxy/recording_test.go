//go:build unix

package proxy_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/product"
)

func numbered(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`+"\n", id)
}

// wantEchoes checks a trace of cat: all n messages each way, and no echo before its original.
func wantEchoes(t *testing.T, r recording, n int) {
	t.Helper()
	seen := map[trace.Side]int{}
	for _, record := range r.records {
		if record.Message+"\n" != numbered(seen[record.From]) {
			t.Fatalf("message %d from the %s is %+v", seen[record.From], record.From, record)
		}
		if seen[record.From]++; seen[trace.Server] > seen[trace.Client] {
			t.Fatalf("record %d is ahead of its request", record.Seq)
		}
	}
	if seen[trace.Server] != n || r.ending.Records != int64(2*n) || r.ending.Lost != 0 {
		t.Errorf("recorded %v of %d each way; the ending is %+v", seen, n, r.ending)
	}
}

func TestNoResponseIsRecordedBeforeItsRequest(t *testing.T) {
	const calls = 2000
	h := product.NewHome(t)
	p := startLive(t, h, "cat")
	for id := range calls {
		_, err := io.WriteString(p.stdin, numbered(id))
		must(t, err)
		_, err = p.stdout.ReadString('\n')
		must(t, err)
	}
	p.stdin.Close()
	must(t, p.Wait())
	wantEchoes(t, onlyTrace(t, h), calls)
}

func TestNothingIsLostInAFlood(t *testing.T) {
	const calls = 250_000 // both ways together, more than the recorder's queue can hold
	var flood strings.Builder
	for id := range calls {
		flood.WriteString(numbered(id))
	}
	h := product.NewHome(t)
	run(t, h, flood.String(), "--", "cat").want(t, flood.String())
	wantEchoes(t, onlyTrace(t, h), calls)
}

func TestMessagesReachTheDiskWhileTheServerRuns(t *testing.T) {
	h := product.NewHome(t)
	_, err := io.WriteString(startLive(t, h, "cat").stdin, ping)
	must(t, err)
	waitFor(t, "both messages", func() bool {
		var text []byte
		for _, path := range h.Traces() {
			text, _ = os.ReadFile(path)
		}
		return strings.Count(string(text), `"method":"ping"`) == 2
	})
}

func TestDiskTroubleWarnsOnceAndTrafficGoesOn(t *testing.T) {
	traffic := strings.Repeat(textCall(strings.Repeat("words ", 1000)), 4000)
	for name, args := range map[string]func(*testing.T, *product.Home) []string{
		"unwritable": func(_ *testing.T, h *product.Home) []string {
			h.Write(".sightglass/sessions", "a file stops even root", 0o600)
			return nil
		},
		"full": func(t *testing.T, _ *product.Home) []string {
			if _, err := os.Stat("/dev/full"); err != nil {
				t.Skip(err)
			}
			return []string{"--out", "/dev/full"}
		},
		"stalled": func(t *testing.T, h *product.Home) []string {
			must(t, syscall.Mkfifo(h.Path("never-read"), 0o600))
			return []string{"--out", h.Path("never-read")}
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := product.NewHome(t)
			got := run(t, h, traffic, append(args(t, h), "--", "cat")...)
			if got.code != 0 || got.stdout != traffic {
				t.Errorf("status %d, with %d of %d bytes", got.code, len(got.stdout), len(traffic))
			}
			got.wantOneLine(t, "cannot record")
		})
	}
}

func TestWhereTheTraceGoes(t *testing.T) {
	for _, c := range []struct{ variable, flags, want string }{
		{"", "", ".sightglass/sessions/*.jsonl"},
		{"moved", "", "moved/sessions/*.jsonl"},
		{"moved", "--home flagged", "flagged/sessions/*.jsonl"},
		{"moved", "--log-dir logs", "logs/*.jsonl"},
		{"moved", "--log-dir logs --out new/one.jsonl", "new/one.jsonl"},
	} {
		h := product.NewHome(t)
		h.Env = append(h.Env, "SIGHTGLASS_HOME="+c.variable)
		run(t, h, numbered(0), strings.Fields(c.flags+" -- cat")...).want(t, numbered(0))
		paths, _ := filepath.Glob(h.Path(c.want))
		if made, _ := os.ReadDir(h.Dir); len(paths) != 1 || len(made) != 1 {
			t.Fatalf("%+v: found %q, in a home with %v", c, paths, made)
		}
		wantEchoes(t, readTrace(t, paths[0]), 1)
		if info, err := os.Stat(paths[0]); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s is not owner-only", paths[0])
		}
	}
}

func textCall(text string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"save","arguments":{"text":"` + text + `"}}}` + "\n"
}

func TestHowMuchIsKept(t *testing.T) {
	call := textCall(strings.Repeat("words ", 1000) + "the-tail")
	for flags, want := range map[string]trace.Payload{
		"":                     trace.Whole,
		"--capture metadata":   trace.Uncaptured,
		"--payload-limit 2KiB": trace.Truncated,
	} {
		h := product.NewHome(t)
		run(t, h, call, strings.Fields(flags+" -- cat")...).want(t, call)
		r := onlyTrace(t, h).records[0]
		kept := r.Message + r.Text
		if r.Payload != want || r.Size != int64(len(call)-1) || !strings.Contains(r.Message, `"save"`) ||
			strings.Contains(kept, "the-tail") != (want == trace.Whole) || strings.Contains(kept, "words") == (want == trace.Uncaptured) {
			t.Errorf("%q: payload %q, size %d, kept %.200s", flags, r.Payload, r.Size, kept)
		}
	}
}

func TestSecretsPassButAreNotRecorded(t *testing.T) {
	const secret = "made-up-value-0001"
	h := product.NewHome(t)
	h.Env = append(h.Env, "NOTES_TOKEN="+secret)
	got := run(t, h, textCall(secret), "--", "sh", "-c", `cat; echo "using $NOTES_TOKEN" >&2`)
	if got != (outcome{stdout: textCall(secret), stderr: "using " + secret + "\n"}) {
		t.Errorf("got %+v", got)
	}
	if r := onlyTrace(t, h); len(r.records) != 3 || strings.Contains(fmt.Sprint(r), secret) {
		t.Errorf("recorded %+v", r)
	}
}

func TestBrokenSettingsCostOnlyTheRecording(t *testing.T) {
	h := product.NewHome(t)
	h.Write(".sightglass/settings.yaml", "redact: [unclosed", 0o600)
	got := run(t, h, ping, "--", "cat")
	if got.code != 0 || got.stdout != ping {
		t.Errorf("got %+v", got)
	}
	got.wantOneLine(t, "settings.yaml")
}
