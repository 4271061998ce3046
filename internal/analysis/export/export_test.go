package export

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/timeline"
	"sightglass/internal/testkit/tracetest"
)

func ask(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%s,"arguments":%s}}`, id, jsonrpc.Quote(tool), arguments)
}

func answer(id int, text string, failed bool) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"content":[{"type":"text","text":%s}],"isError":%t}}`, id, jsonrpc.Quote(text), failed)
}

func read(t *testing.T, path string) *timeline.Timeline {
	t.Helper()
	all, err := timeline.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(all.Close)
	if err := all.ReadAll(); err != nil {
		t.Fatal(err)
	}
	return all
}

func prepared(t *testing.T, o Options) *Export {
	t.Helper()
	e, err := New(o)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func exported(t *testing.T, b *tracetest.Builder, f *Format, o Options) string {
	t.Helper()
	var out strings.Builder
	if _, err := prepared(t, o).Write(t.Context(), &out, read(t, b.Write(t, t.TempDir())), f); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func has(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(strings.ToLower(text), strings.ToLower(part)) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func TestEveryFormatTakesAFilter(t *testing.T) {
	b := tracetest.New("notes").Client(ask(1, "wanted", `{}`)).Stderr("during").Server(answer(1, "Locked", true)).Wait(time.Minute).
		Client(ask(2, "unrelated", `{}`)).Stderr("afterwards").Server(answer(2, "fine", false)).End(0)
	for _, f := range Formats {
		text := exported(t, b, f, Options{Filter: "is:failed"})
		has(t, text, "wanted")
		lacks(t, text, "unrelated", "afterwards")
	}
	part := exported(t, b, &jsonl, Options{Filter: "is:failed"})
	has(t, part, "during", "the calls that match is:failed", `"seq":4,`, `"records":3`)
}

func TestAFilterKeepsTheHTTPOfItsCalls(t *testing.T) {
	b := tracetest.Remote("notes", "https://notes.example/mcp").
		HTTP(tracetest.Exchange{Conn: 1, Sent: ask(1, "a", `{}`), Response: trace.Step{Status: 200}, Received: answer(1, "", false)}).
		HTTP(tracetest.Exchange{Conn: 2, Sent: ask(1, "b", `{}`), Response: trace.Step{Status: 401, Headers: map[string]string{"www-authenticate": "Bearer"}}})
	part := exported(t, b, &jsonl, Options{Filter: "is:failed"})
	has(t, part, `"status":401`, `"phase":"close"`)
	lacks(t, part, `"status":200`)

	entries := gjson.Get(exported(t, b, &har, Options{}), "log.entries.#.[request.url,response.status,response.headers.#]").Raw
	if want := `[["https://notes.example/mcp#tools/call/a",200,0],["https://notes.example/mcp#tools/call/b",401,1]]`; entries != want {
		t.Errorf("got %s, want %s", entries, want)
	}
}

func TestCellsStayText(t *testing.T) {
	texts := []string{"=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1", "\x1b[1m=1"}
	b := tracetest.New("=server")
	for i, text := range append(texts, "a,\"b\"\nc", strings.Repeat("long ", 10_000)) {
		b.Client(ask(i, text, `{}`)).Server(answer(i, text, true))
	}
	rows, err := csv.NewReader(strings.NewReader(exported(t, b, &csvCalls, Options{}))).ReadAll()
	if err != nil || len(rows) != len(texts)+3 {
		t.Fatal(len(rows), err)
	}
	name := slices.Index(rows[0], "name")
	for i, row := range rows[1:] {
		if i < len(texts) && row[name][0] != '\'' || i == len(texts) && row[name] != "a,\"b\"\nc" {
			t.Errorf("the name is %q", row[name])
		}
		for _, cell := range row {
			if len(cell) > 32_767 || strings.IndexAny(cell, "=+-@\t\r") == 0 {
				t.Errorf("a spreadsheet would not show %.40q", cell)
			}
		}
	}
}

func TestLongBase64BecomesANote(t *testing.T) {
	data := strings.Repeat("Qk/D", 1024)
	for text, want := range map[string]string{
		"data:image/png;base64," + data + "== end":                  "data:image/png;base64,[base64, 3.0 KiB] end",
		`"a\n` + strings.ReplaceAll(data, "/", `\/`) + `"`:          `"a\n[base64, 3.0 KiB]"`,
		strings.Repeat(data[:64]+`\r\n`, 63) + data[:64] + "\n end": "[base64, 3.0 KiB]\n end",
		data[:200]:               data[:200],
		strings.Repeat("-", 400): strings.Repeat("-", 400),
	} {
		if got := withoutBase64(text); got != want {
			t.Errorf("got %.80q, want %.80q", got, want)
		}
	}
	b := tracetest.New("notes").Client(ask(1, "upload", `{"file":"`+data+`"}`)).
		Server(`{"jsonrpc":"2.0","id":1,"result":{"isError":true,"content":[{"type":"image","mimeType":"image/png","data":"` + data + `"}]}}`)
	for _, f := range []*Format{&csvCalls, &page, &report} {
		text := exported(t, b, f, Options{})
		if lacks(t, text, data[:24]); strings.Count(text, "[base64, 3.0 KiB]") < 2 {
			t.Errorf("%s lacks a note:\n%s", f.Name, text)
		}
	}
}

func TestSecretsThatWereNeverRedactedAreNow(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	b := tracetest.New("notes").Client(ask(1, "login", `{"password":"hunter2hunter2"}`)).Stderr("with " + token).Stray(token).
		Server(answer(1, "bad "+token+" and swordfish99", true))
	b.Header.Launch.Argv = []string{"notes", "--api-key", "swordfish99"}
	for _, f := range []*Format{&csvCalls, &page, &report, &har, &otlp} {
		text := exported(t, b, f, Options{Payloads: true})
		has(t, text, "[REDACTED]")
		lacks(t, text, token, "hunter2", "swordfish99")
	}
}

func TestSaveIsPrivateAndSparesTraces(t *testing.T) {
	dir, e := t.TempDir(), prepared(t, Options{})
	b := tracetest.New("notes").Client(ask(1, "a", `{}`)).End(0)
	source := read(t, b.Write(t, dir))
	live, _, _ := tracetest.New("other").Live(t, dir)
	link := filepath.Join(dir, "link")
	if err := os.Link(source.Path, link); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{source.Path: "being exported", link: "being exported", live: "being recorded", dir: "cannot export"} {
		if _, err := e.Save(t.Context(), path, source, &csvCalls); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", path, err, want)
		}
	}
	out := filepath.Join(dir, "out")
	if err := os.WriteFile(out, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	if calls, err := e.Save(t.Context(), out, source, &jsonl); calls != 1 || err != nil {
		t.Fatal(calls, err)
	}
	saved, _ := os.ReadFile(out)
	if info, _ := os.Stat(out); !bytes.Equal(saved, b.Bytes()) || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v:\n%s", info.Mode(), saved)
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	source := read(t, tracetest.New("notes").Client(ask(1, "a", `{}`)).End(0).Write(t, t.TempDir()))
	r, w := io.Pipe()
	r.Close()
	for _, f := range Formats {
		if _, err := prepared(t, Options{}).Write(t.Context(), w, source, f); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s gave %v", f.Name, err)
		}
	}
}
