//go:build unix

package proxy_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/product"
)

// onDisk returns the text of all the sessions.
func onDisk(h *product.Home) (all string) {
	for _, path := range h.Traces() {
		text, _ := os.ReadFile(path)
		all += string(text)
	}
	return all
}

func TestRecordingGoesOnAfterItsFolderIsDeleted(t *testing.T) {
	t.Parallel()
	h := product.NewHome(t)
	l := startLive(t, h, "cat")
	for id := range 3 {
		same(t, "the echo", l.exchange(t, numbered(id)), numbered(id))
		waitFor(t, "both messages", func() bool { return strings.Count(onDisk(h), strings.TrimSpace(numbered(id))) == 2 })
		if id < 2 {
			must(t, os.RemoveAll(h.Path(".sightglass")))
		}
	}
	l.stdin.Close()
	must(t, l.Wait())
	r := onlyTrace(t, h)
	same(t, "the records", r.story(), "gap: client server")
	if r.records[0].Lost != 4 || r.ending.Lost != 4 || len(r.Notes) != 1 || !strings.Contains(sightglass(t, h, "calls"), "was deleted") {
		t.Errorf("%+v", r)
	}
}

func TestAnEndingAloneDoesNotBringADeletedFolderBack(t *testing.T) {
	t.Parallel()
	h := product.NewHome(t)
	l := startLive(t, h, "cat")
	waitFor(t, "the header", func() bool { return onDisk(h) != "" })
	must(t, os.RemoveAll(h.Path(".sightglass")))
	l.stdin.Close()
	must(t, l.Wait())
	same(t, "the sessions", len(h.Traces()), 0)
}

func TestADiskThatFillsMidSession(t *testing.T) {
	t.Parallel()
	h := product.NewHome(t)
	traffic := strings.Repeat(textCall(strings.Repeat("words ", 100)), 500)
	cmd := h.Command("run", "--", "cat")
	var stderr bytes.Buffer
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 128 && exec "$@"`, "sh"}, cmd.Args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(traffic), &stderr
	out, err := cmd.Output()
	must(t, err)
	same(t, "the traffic", string(out), traffic)
	outcome{stderr: stderr.String()}.wantOneLine(t, "cannot record")
	r := onlyTrace(t, h)
	if kept := int64(strings.Count(r.story(), "client") + strings.Count(r.story(), "server")); kept == 0 || r.ending.Lost == 0 || kept+r.ending.Lost != 1000 {
		t.Errorf("%d are kept, and the ending is %+v", kept, r.ending)
	}
}

func TestAProxyKilledAtAnyPointLeavesATraceThatReads(t *testing.T) {
	t.Parallel()
	const kills = 12
	h, random := product.NewHome(t), rand.New(rand.NewPCG(1, 2))
	for n := range kills {
		l := startLive(t, h, "cat")
		waitFor(t, "the header", func() bool {
			return strings.Count(sightglass(t, h, "sessions", "--json"), `"path"`) > n
		})
		go func() {
			for id, err := 0, error(nil); err == nil; id++ {
				_, err = io.WriteString(l.stdin, numbered(id))
			}
		}()
		_, err := io.CopyN(io.Discard, l.stdout, random.Int64N(100_000))
		must(t, err)
		must(t, l.Process.Kill())
		_ = l.Wait() // it was killed
	}
	same(t, "the sessions", len(h.Traces()), kills)
	for _, path := range h.Traces() {
		text, err := os.ReadFile(path)
		must(t, err)
		in, err := trace.NewReader(bytes.NewReader(text))
		must(t, err)
		for seq := int64(1); ; seq++ {
			if r, err := in.Next(); err != nil {
				break
			} else if r.Type != trace.Message || r.Seq != seq {
				t.Fatalf("record %d is %+v", seq, r)
			}
		}
		said, err := h.Command("calls", path).CombinedOutput()
		if err != nil || !bytes.Contains(said, []byte("no ending")) && !bytes.Contains(said, []byte("cut short")) {
			t.Errorf("%v: %.300s", err, said)
		}
	}
}

func TestFiftyProxiesAtOnce(t *testing.T) {
	t.Parallel()
	const proxies, calls = 50, 20
	h := product.NewHome(t)
	var all []live
	for range proxies {
		all = append(all, startLive(t, h, "cat"))
	}
	for id := range calls {
		for _, l := range all {
			same(t, "the echo", l.exchange(t, numbered(id)), numbered(id))
		}
	}
	for _, l := range all {
		l.stdin.Close()
	}
	for _, l := range all {
		must(t, l.Wait())
	}
	same(t, "the sessions", len(h.Traces()), proxies)
	for _, path := range h.Traces() {
		wantEchoes(t, readTrace(t, path), calls)
	}
}

func TestTheStableCopyIsReplacedUnderARunningProxy(t *testing.T) {
	t.Parallel()
	h := product.NewHome(t)
	binary, err := os.ReadFile(product.Binary(t))
	must(t, err)
	config := h.Write(".cursor/mcp.json", `{"mcpServers":{"a":{"command":"/bin/cat"},"b":{"command":"/bin/cat"}}}`, 0o600)
	sightglass(t, h, "wrap", "a")
	text, err := os.ReadFile(config)
	must(t, err)
	cmd := h.Command("run", "--", "cat")
	cmd.Path = gjson.GetBytes(text, "mcpServers.a.command").Str
	// Another process makes the older copy: one that this test had open for writing could be inherited, and not start.
	older := h.Command()
	older.Path, older.Args = "/bin/sh", []string{"sh", "-c", `echo older >> "$0"`, cmd.Path}
	must(t, older.Run())
	l := startCommand(t, cmd)
	l.exchange(t, numbered(0))
	sightglass(t, h, "wrap", "b")
	if now, _ := os.ReadFile(cmd.Path); len(now) != len(binary) {
		t.Error("the copy was not replaced")
	}
	same(t, "the echo", l.exchange(t, numbered(1)), numbered(1))
	l.stdin.Close()
	must(t, l.Wait())
	wantEchoes(t, onlyTrace(t, h), 2)
}

func TestEditorsOfOneConfigLoseNoEdit(t *testing.T) {
	t.Parallel()
	h := product.NewHome(t)
	names := strings.Split("abcdefgh", "")
	entries := `"` + strings.Join(names, `":{"command":"/bin/cat"},"`) + `":{"command":"/bin/cat"}`
	config := h.Write(".cursor/mcp.json", `{"mcpServers":{`+entries+`}}`, 0o600)
	said, errs := make([][]byte, len(names)), make([]error, len(names))
	var editors sync.WaitGroup
	for i, name := range names {
		cmd := h.Command("wrap", name)
		editors.Go(func() { said[i], errs[i] = cmd.CombinedOutput() })
	}
	editors.Wait()
	text, err := os.ReadFile(config)
	if err != nil || !gjson.ValidBytes(text) || !bytes.Contains(text, []byte(`"run"`)) {
		t.Fatalf("%v: %s", err, text)
	}
	for i, name := range names {
		wrapped := gjson.GetBytes(text, "mcpServers."+name+".args").Exists()
		if wrapped != (errs[i] == nil) || !wrapped && !bytes.Contains(said[i], []byte("changed")) {
			t.Errorf("%s is wrapped: %v, though its editor ended with %v and said %s", name, wrapped, errs[i], said[i])
		}
	}
}
