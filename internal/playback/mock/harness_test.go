package mock

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sightglass/internal/testkit/tracetest"
)

const modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`

func request(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":%q,"params":{%s}}`, id, method, params)
}

func call(id any, tool, arguments string) string {
	return request(id, "tools/call", `"name":"`+tool+`","arguments":`+arguments)
}

func result(id any, json string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"result":%s}`, id, json)
}

func notification(method, params string) string {
	return `{"jsonrpc":"2.0","method":"notifications/` + method + `","params":{` + params + `}}`
}

func hello(capabilities string) string {
	return request(0, "initialize", `"protocolVersion":"2025-11-25","capabilities":{`+capabilities+`}`)
}

// greeted starts a session with a handshake.
func greeted() *tracetest.Builder {
	return tracetest.New("notes").Client(hello("")).Server(result(0, `{"protocolVersion":"2025-11-25"}`))
}

func load(t *testing.T, path string) Server {
	t.Helper()
	r, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return Server{Recording: r}
}

func serverOf(t *testing.T, b *tracetest.Builder) Server {
	t.Helper()
	return load(t, b.End(0).Write(t, t.TempDir()))
}

// talk gives a server all its input at once, and returns its lines.
func talk(t *testing.T, s Server, lines ...string) []string {
	var out strings.Builder
	s.Serve(t.Context(), strings.NewReader(strings.Join(lines, "\r\n")), &out)
	return strings.Split(strings.TrimSpace(out.String()), "\n")
}

// converse returns the two ends of a conversation. Hear returns "" once the server has stopped.
func converse(t *testing.T, s Server) (say func(string), hear func() string, hangUp func()) {
	in, stdin := io.Pipe()
	stdout, out := io.Pipe()
	go func() {
		s.Serve(t.Context(), in, out)
		out.Close()
	}()
	t.Cleanup(func() { stdin.Close(); stdout.Close() })
	lines := bufio.NewScanner(stdout)
	return func(line string) { fmt.Fprintln(stdin, line) }, func() string { lines.Scan(); return lines.Text() }, func() { stdin.Close() }
}

// want compares one value of each line.
func want(t *testing.T, lines []string, path, values string) {
	t.Helper()
	var got []string
	for _, line := range lines {
		value := gjson.Get(line, path).String()
		if value == "" {
			value = "-"
		}
		got = append(got, value)
	}
	if strings.Join(got, " ") != values {
		t.Errorf("%s is %q, want %q, in\n%s", path, strings.Join(got, " "), values, strings.Join(lines, "\n"))
	}
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s is not in %s", part, got)
		}
	}
}
