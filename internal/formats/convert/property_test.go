package convert_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/testkit/proptest"
)

func TestHowAFileWasSavedMakesNoDifference(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		clean := fixture(t, rapid.SampledFrom(fixtures).Draw(r, "fixture").file)
		ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(r, "ending")
		var text string
		for line := range strings.Lines(clean) {
			if !strings.Contains(line, "Counts an item.\n") { // within a block of YAML, a blank line is text
				text += strings.Repeat(ending, rapid.IntRange(0, 2).Draw(r, "blank"))
			}
			text += strings.TrimSuffix(line, "\n") + ending
		}
		if rapid.Bool().Draw(r, "unterminated") {
			text = strings.TrimSuffix(text, ending)
		}
		switch rapid.IntRange(0, 2).Draw(r, "encoding") {
		case 1:
			text = "\uFEFF" + text
		case 2:
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		}
		want, _ := read(clean)
		if got, err := read(text); err != nil || !slices.EqualFunc(got, want, bytes.Equal) {
			r.Fatalf("%v\n%s\nwant\n%s", err, got, want)
		}
	})
}

// Each reader must give back the calls that were written in its format.
func TestCallsSurviveEachFormat(t *testing.T) {
	type call struct {
		n, at, took int
		tool, body  string
		failed      bool
	}
	request := func(c call) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`, c.n, c.tool)
	}
	response := func(c call) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":%s}`, c.n, c.body) }
	const epoch = 1775116800000
	writers := []struct {
		header string
		write  func(call) string
	}{
		{"", func(c call) string {
			const frame = `{"session_id":"s","server_label":"s","seq":%d,"ts":%d,"direction":%q,"raw":%s}` + "\n"
			asked, answered := 2*c.n-1, 2*c.n
			if c.took == 0 { // the answer wins the race to the log
				asked, answered = answered, asked
			}
			return fmt.Sprintf(frame+frame, asked, epoch+c.at, "c2s", request(c), answered, epoch+c.at+c.took, "s2c", response(c))
		}},
		{"", func(c call) string {
			const line = `{"ts":%.3f,"direction":%q,"parsed":true,"id":%d,"type":%q,"method":"tools/call","payload":%q}` + "\n"
			return fmt.Sprintf(line+line, float64(epoch+c.at)/1000, "client->server", c.n, "request", `{"name":"`+c.tool+`"}`,
				float64(epoch+c.at+c.took)/1000, "server->client", c.n, "result", c.body)
		}},
		{"meta: {version: 1}\nmessages:\n", func(c call) string {
			return fmt.Sprintf("- {t: %d, dir: c2s, payload: %s}\n- {t: %d, dir: s2c, payload: %s}\n", c.at, request(c), c.at+c.took, response(c))
		}},
		{`{"_type":"meta"}` + "\n", func(c call) string {
			const line = `{"t":%d,"dir":%q,"payload":%s}` + "\n"
			return fmt.Sprintf(line+line, c.at, "c2s", request(c), c.at+c.took, "s2c", response(c))
		}},
		{"", func(c call) string {
			return fmt.Sprintf(`{"type":"trace","sequence":%d,"tool":%q,"output":%s,"duration_ms":%d,"timestamp":%d}`+"\n", c.n, c.tool, c.body, c.took, epoch+c.at)
		}},
		{"{}\n", func(c call) string {
			const line = `{"step":%d,"tool":%q,"eventType":%q%s}` + "\n"
			return fmt.Sprintf(line+line, c.n, c.tool, "request", "", c.n, c.tool, "response", fmt.Sprintf(`,"latencyMs":%d,"output":%s`, c.took, c.body))
		}},
	}
	proptest.Check(t, func(r *rapid.T) {
		writer := writers[rapid.IntRange(0, len(writers)-1).Draw(r, "format")]
		text, want, clock := writer.header, []string(nil), 0
		for n := range rapid.IntRange(1, 8).Draw(r, "calls") {
			c := call{n: n + 1, at: clock, took: rapid.IntRange(0, 900).Draw(r, "took"), tool: rapid.StringMatching(`[a-zé_]{1,8}`).Draw(r, "tool"), failed: rapid.Bool().Draw(r, "failed")}
			c.body, clock = fmt.Sprintf(`{"content":[],"isError":%t}`, c.failed), clock+c.took+1
			text += writer.write(c)
			want = append(want, fmt.Sprint(c.tool, " ", map[bool]string{false: "OK", true: "Tool error"}[c.failed], " ", c.took))
		}
		if got, _ := judged(r, text); !strings.Contains(got, "| "+strings.Join(want, ", ")+" |") {
			r.Fatalf("got %s, want %s, from\n%s", got, want, text)
		}
	})
}

// survive wants any input to be refused, or to give traces that can be read and judged.
func survive(t interface{ Fatalf(string, ...any) }, text string) {
	traces, err := read(text)
	if err == nil && len(traces) == 0 {
		t.Fatalf("no session and no error")
	}
	for _, one := range traces {
		if err != nil {
			return
		}
		checker, err := lint.Read(bytes.NewReader(one), "the result", lint.Options{})
		if err != nil || checker.ReadAll() != nil || checker.Torn() {
			t.Fatalf("%v in\n%s", err, one)
		}
	}
}

func TestMangledFilesAreReadOrRefused(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		parts := strings.SplitAfter(fixture(t, rapid.SampledFrom(fixtures).Draw(r, "fixture").file), ":")
		for range rapid.IntRange(1, 6).Draw(r, "edits") {
			// The value takes the place of the one that follows, which stays under another name.
			value := rapid.SampledFrom([]string{"null", "[]", "{}", "-1", "1e300", `""`, `"\n"`, "true", "[[null]]", "\n", `"\xff`}).Draw(r, "value")
			parts[rapid.IntRange(0, len(parts)-1).Draw(r, "at")] += " " + value + `, "was": `
		}
		survive(r, strings.Join(parts, ""))
	})
}

func fuzz(f *testing.F, tool string) {
	for _, one := range fixtures {
		if strings.HasPrefix(one.file, tool) {
			f.Add(fixture(f, one.file))
		}
	}
	f.Fuzz(func(t *testing.T, text string) { survive(t, text) })
}

func FuzzGreenlight(f *testing.F) { fuzz(f, "greenlight") }
func FuzzMcpsnoop(f *testing.F)   { fuzz(f, "mcpsnoop") }
func FuzzMcpVCR(f *testing.F)     { fuzz(f, "mcp-vcr") }
func FuzzReplayMCP(f *testing.F)  { fuzz(f, "replay-mcp") }
func FuzzMcpx(f *testing.F)       { fuzz(f, "mcpx") }
