package export

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/testkit/proptest"
	"sightglass/internal/testkit/tracetest"
)

// awkward are the pieces of text that YAML gives a meaning to.
var awkward = []string{
	"", " ", "\n", "\r\n", "\t", "- ", "\n- ", "---", ": ", " #", "|", ">", "&a", "*a", "<<", "!!int", "'", `"`, `\`, "~", "null", "no", "0x1F", "1e3", "007",
	"2026-03-14", "12:30", ".inf", "\x00", "\x1b", "\u0085", "\u00a0", "\u2028", "\uFEFF", "é", "😀", "word",
}

func anyText(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(awkward), rapid.StringN(0, 4, -1)), 0, 4).Draw(t, "text"), "")
}

func anyJSON(t *rapid.T, depth int) string {
	var parts []string
	switch kind := rapid.IntRange(0, min(depth, 2)+1).Draw(t, "kind"); kind {
	case 0:
		return jsonrpc.Quote(anyText(t))
	case 1:
		return rapid.SampledFrom([]string{"null", "true", "0", "-0", "1.0", "1E+2", "1e400", "0.10000000000000000001", "12345678901234567890123", "[]"}).Draw(t, "scalar")
	case 2:
		for i := range rapid.IntRange(0, 3).Draw(t, "members") {
			parts = append(parts, jsonrpc.Quote(anyText(t)+strings.Repeat("k", i))+":"+anyJSON(t, depth-1))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + anyJSON(t, depth-1) + "," + anyJSON(t, depth-1) + "]"
}

func anySession(t *rapid.T) *tracetest.Builder {
	b := tracetest.New("notes")
	b.Header.Launch.Argv = []string{"notes", anyText(t)}
	for id := range rapid.IntRange(1, 6).Draw(t, "calls") {
		b.Wait(time.Duration(rapid.IntRange(0, 1e6).Draw(t, "pause")) * time.Microsecond)
		request := ask(id, anyText(t), `{"a":`+anyJSON(t, 3)+`}`)
		response := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"structuredContent":%s}}`, id, anyJSON(t, 3))
		switch rapid.IntRange(0, 5).Draw(t, "shape") {
		case 0:
			b.Client(request).Stderr(anyText(t)).Server(answer(id, anyText(t), true))
		case 1:
			b.Client("[" + request + "]").Server("[" + response + "]")
		case 2:
			b.Client(request).Stray(anyText(t)).Gap(3)
		default:
			b.Client(request).Server(response)
		}
	}
	if rapid.Bool().Draw(t, "ends") {
		b.End(1)
	}
	return b
}

func TestATraceOrTranscriptOpensAsTheSameSession(t *testing.T) {
	dir, e := t.TempDir(), prepared(t, Options{})
	proptest.Check(t, func(rt *rapid.T) {
		b := anySession(rt)
		source := read(t, b.Write(t, dir))
		for _, f := range []*Format{&jsonl, &yaml} {
			path := filepath.Join(dir, "export"+f.Extensions[0])
			if _, err := e.Save(t.Context(), path, source, f); err != nil {
				rt.Fatal(err)
			}
			c, err := diff.Compare(t.Context(), source.Path, path, diff.Options{Rules: diff.Rules{Mode: diff.Strict}})
			if err != nil {
				rt.Fatal(err)
			}
			if c.Close(); c.Different() || c.Summary.Unchanged != int(source.Calls) {
				rt.Fatalf("%s: %+v\n%s", f.Name, c.Summary, b.Bytes())
			}
			// A diff looks at neither times nor stderr, and those come back too.
			var again strings.Builder
			back := read(t, path)
			if _, err := e.Write(t.Context(), &again, back, &jsonl); err != nil || again.String() != string(b.Bytes()) {
				rt.Fatalf("%s: %v\ngot  %q\nwant %q", f.Name, err, &again, b.Bytes())
			}
			back.Close()
		}
		source.Close()
	})
}
