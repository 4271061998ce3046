package record

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sightglass/internal/formats/settings"
	"sightglass/internal/formats/trace"
	"sightglass/internal/redact"
	"sightglass/internal/testkit/product"
	"sightglass/internal/testkit/tracetest"
)

const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`

// A rig is a recorder with a home of its own.
type rig struct {
	*Recorder
	t       *testing.T
	options Options

	mu       sync.Mutex
	warnings []string
}

func start(t *testing.T, o Options, settingsFile string) *rig {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", "/home/sam")
	t.Setenv("USERPROFILE", "/home/sam")
	t.Setenv("SIGHTGLASS_HOME", home)
	if err := os.WriteFile(filepath.Join(home, "settings.yaml"), []byte(settingsFile), 0o600); err != nil {
		t.Fatal(err)
	}
	g := &rig{t: t}
	o.Header.Time, o.Header.Name = tracetest.Epoch, cmp.Or(o.Header.Name, "notes")
	o.Warn = func(text string) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.warnings = append(g.warnings, text)
	}
	g.Recorder, g.options = Start(o), o
	return g
}

func (g *rig) say(stream Stream, lines ...string) {
	for chunk := range slices.Chunk([]byte(strings.Join(lines, "\n")+"\n"), 64<<10) {
		g.Tap(stream, chunk)
	}
}

// file returns the trace's path, or "" if there is none yet.
func (g *rig) file() string {
	found, _ := filepath.Glob(filepath.Join(cmp.Or(g.options.LogDir, filepath.Join(os.Getenv("SIGHTGLASS_HOME"), "sessions")), "*.jsonl"))
	return cmp.Or(append([]string{g.options.Out}, found...)...)
}

type recording struct {
	trace.Header
	records []trace.Record // without the ending
	ending  *trace.Ending
	text    string
}

func (g *rig) finish() recording {
	g.t.Helper()
	g.Close(trace.Ending{ExitCode: new(0)})
	<-g.done
	text, err := os.ReadFile(g.file())
	if disk, ok := g.options.sink.(*slowDisk); ok {
		text, err = disk.Data, nil
	}
	if err != nil {
		g.t.Fatal(err)
	}
	reader, err := trace.NewReader(bytes.NewReader(text))
	if err != nil {
		g.t.Fatal(err)
	}
	got := recording{Header: reader.Header, text: string(text)}
	for {
		r, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF) && got.ending != nil:
			return got
		case err != nil || r.Type == trace.Damaged:
			g.t.Fatalf("after %d records: %v, %v", len(got.records), r.Type, err)
		case r.Type == trace.End:
			got.ending = r.Ending
		default:
			got.records = append(got.records, r)
		}
	}
}

func (r recording) expect(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, r := range r.records {
		got = append(got, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s %.40s", r.Type, r.From, r.Payload, r.Message, r.Text)), " "))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func (g *rig) expectOneWarning(about string) {
	g.t.Helper()
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.warnings) != 1 || !strings.Contains(g.warnings[0], about) {
		g.t.Errorf("want one warning about %q, got %q", about, g.warnings)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func TestEachLineBecomesARecordOfItsType(t *testing.T) {
	g := start(t, Options{}, "")
	g.say(ClientToServer, ping+"\r", "", "["+ping+"]")
	g.say(ServerToClient, "Listening", `{"level":"info"}`, `{"jsonrpc":`)
	g.say(Stderr, ping)
	g.Tap(Stderr, []byte("no ending"))
	g.finish().expect(t, "message client "+ping, "message client ["+ping+"]",
		"stray server Listening", `stray server {"level":"info"}`, `stray server {"jsonrpc":`, "stderr "+ping, "stderr no ending")
}

func TestAnAnswerNeverPrecedesARequestThatLacksItsNewline(t *testing.T) {
	g := start(t, Options{}, "")
	g.Tap(ClientToServer, []byte(ping))
	g.say(ServerToClient, `{"id":1,"result":{}}`)
	g.Tap(ClientToServer, []byte("\n"))
	g.finish().expect(t, "message client "+ping, `message server {"id":1,"result":{}}`)
}

func TestRecordsReachAnOwnerOnlyFileWhileTheSessionRuns(t *testing.T) {
	for name, o := range map[string]Options{
		"home":    {Header: trace.Header{Name: "../odd/name"}},
		"log-dir": {LogDir: filepath.Join(t.TempDir(), "logs")},
		"out":     {Out: filepath.Join(t.TempDir(), "new", "one.jsonl")},
	} {
		t.Run(name, func(t *testing.T) {
			g := start(t, o, "")
			g.say(ClientToServer, ping)
			eventually(t, "the record", func() bool {
				text, _ := os.ReadFile(g.file())
				return bytes.Contains(text, []byte(ping))
			})
			g.finish()
			file, _ := os.Stat(g.file())
			dir, _ := os.Stat(filepath.Dir(g.file()))
			if runtime.GOOS != "windows" && (file.Mode().Perm() != 0o600 || dir.Mode().Perm() != 0o700) {
				t.Errorf("file %v, folder %v", file.Mode(), dir.Mode())
			}
		})
	}
}

func TestNoSecretReachesTheDisk(t *testing.T) {
	g := start(t, Options{
		Env:    []string{"NOTES_TOKEN=hush-env", "OTHER_KEY=${OTHER_KEY}"},
		Header: trace.Header{Launch: trace.Launch{Argv: []string{"notes", "--password", "hush-arg"}, Dir: "/home/sam/app"}},
	}, "redact:\n  fields: [ssn]\n  patterns: ['hush-\\d+']\n  homePaths: true")
	g.say(ClientToServer, `{"jsonrpc":"2.0","id":1,"method":"a","params":{"apiKey":"hush-key","ssn":"hush-field","q":"hush-42"}}`)
	g.say(ServerToClient, `{"password":"hush-stray",`)
	g.say(Stderr, "using hush-env and hush-arg", "-----BEGIN "+"PRIVATE KEY-----", strings.Repeat("hush", 16))
	got := g.finish()
	if strings.Contains(got.text, "hush") || got.Launch.Dir != "~/app" || !slices.Equal(got.Launch.Unexpanded, []string{"OTHER_KEY"}) {
		t.Error(got.text)
	}
	for _, r := range got.records {
		if len(r.Redacted) == 0 {
			t.Errorf("record %d does not say that it was redacted", r.Seq)
		}
	}
}

func TestMetadataCapture(t *testing.T) {
	g := start(t, Options{Capture: trace.Metadata}, "capture: full")
	g.say(ClientToServer, ping, `{"id":2,"method":"tools/call","params":{"name":"a","arguments":{"q":"private"}}}`, `{"id":3,"params":{"q":"private"`)
	g.say(ServerToClient, `{"id":2,"result":{"a":`+strings.Repeat("[", 300)+`"private"`+strings.Repeat("]", 300)+`}}`)
	g.finish().expect(t, "message client "+ping, `message client uncaptured {"id":2,"method":"tools/call","params":{"name":"a"}}`,
		"stray client uncaptured", `message server uncaptured {"id":2,"result":{}}`)
}

func TestBrokenSettingsCostThePayloadsAndSaySo(t *testing.T) {
	g := start(t, Options{}, "redact:\n  patterns: ['(']")
	if got := g.finish(); got.Capture != trace.Metadata || len(got.Notes) != 1 {
		t.Error(got.text)
	}
	g.expectOneWarning("settings.yaml")
}

func TestThePayloadLimitCutsAfterRedacting(t *testing.T) {
	g := start(t, Options{PayloadLimit: 40}, "")
	long := `{"result":{"content":"and gh` + `p_0123456789abcdefghijklmnopqrstuvwxyz"},"id":1}`
	g.say(ServerToClient, ping, long)
	got := g.finish()
	got.expect(t, "message server "+ping, `message server truncated {"result":{},"id":1} {"result":{"content":"and [REDACTED]"},"`)
	if got.records[1].Size != int64(len(long)) {
		t.Errorf("size = %d", got.records[1].Size)
	}
}

func TestAHugeMessageKeepsItsEnvelope(t *testing.T) {
	g := start(t, Options{PayloadLimit: 100}, "")
	huge := `{"result":{"requestState":"hush","x":"` + strings.Repeat("x", settings.DefaultPayloadLimit+1<<20) + `","isError":true},"id":7}`
	g.say(ServerToClient, huge, ping)
	got := g.finish()
	if r := got.records[0]; r.Payload != trace.Truncated || r.Size != int64(len(huge)) || len(r.Text) != 100 ||
		!strings.HasSuffix(r.Message, `"isError":true},"id":7}`) || strings.Contains(got.text, "hush") || got.records[1].Message != ping {
		t.Errorf("%.2000s", got.text)
	}
}

func TestDeepMessagesLeaveATraceThatJqReads(t *testing.T) {
	g := start(t, Options{}, "")
	for _, depth := range []int{redact.MaxDepth, redact.MaxDepth + 1, 100_000} {
		g.say(ServerToClient, `{"id":1,"result":`+strings.Repeat(`{"a":`, depth-1)+"1"+strings.Repeat("}", depth))
	}
	got := g.finish()
	for i, want := range []trace.Payload{trace.Whole, trace.Truncated, trace.Truncated} {
		if r := got.records[i]; r.Type != trace.Message || r.Payload != want {
			t.Errorf("record %d is a %s, %q", i, r.Type, r.Payload)
		}
	}
	if out, err := exec.Command(product.Runtime(t, "jq"), "empty", g.file()).CombinedOutput(); err != nil {
		t.Errorf("jq: %s", out)
	}
}

func TestInvalidUTF8IsRepairedAndFlagged(t *testing.T) {
	g := start(t, Options{}, "")
	g.say(ServerToClient, "{\"id\":1,\"result\":\"caf\xe9\"}")
	g.say(Stderr, "caf\xe9")
	got := g.finish()
	got.expect(t, "message server {\"id\":1,\"result\":\"caf\uFFFD\"}", "stderr caf\uFFFD")
	if !got.records[0].InvalidUTF8 || !got.records[1].InvalidUTF8 || got.records[1].Size != 4 {
		t.Error(got.text)
	}
}
