// Package seeds gives fuzz targets the inputs that they start from.
package seeds

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// Files returns the text of each file under a folder that has one of the extensions.
func Files(f *testing.F, folder string, extensions ...string) []string {
	f.Helper()
	var texts []string
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains(extensions, filepath.Ext(path)) {
			return err
		}
		text, err := os.ReadFile(path)
		texts = append(texts, string(text))
		return err
	})
	if err != nil || len(texts) == 0 {
		f.Fatalf("%s has no %s to start from: %v", folder, extensions, err)
	}
	return texts
}

// Messages returns lines that a server or a client might write, each of which is valid JSON.
func Messages() []string {
	return []string{
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"add","arguments":{"a":[1,2]},"_meta":{"progressToken":"p","x":1}}}`,
		`{"result":{"content":[{"type":"text","text":"caf\u00e9 \"x\" \\"}],"isError":true},"jsonrpc":"2.0","id":1}`,
		`{"jsonrpc":"2.0","id":"a\u0062","error":{"code":-32602,"message":"no","data":{"supported":["2025-11-25"]}}}`,
		` [{"id":1,"method":"ping"}, {"method":"notifications/cancelled","params":{"requestId":1}}, 2] `,
		`{"id":2,"result":{"task":{"taskId":"t"},"status":"failed","statusMessage":"é","inputRequests":{"q":{"method":"roots/list"}}},"error":null}`,
		`{"id":3,"result":{"a":[[[[[[[["]"]]]]]]]],"b":[` + strings.Repeat("0,", 20) + `0]}}`,
		`{"level":"info","message":"ready"}`,
	}
}

// Pieces cuts text into pieces whose sizes, less one, are the bytes of sizes, over and over.
func Pieces(text string, sizes []byte) (pieces [][]byte) {
	for i := 0; text != ""; i++ {
		n := 1
		if len(sizes) > 0 {
			n = min(1+int(sizes[i%len(sizes)]), len(text))
		}
		pieces, text = append(pieces, []byte(text[:n])), text[n:]
	}
	return pieces
}

// Swap replaces the value of one member of a JSON text, or of lines of JSON, counted from 1.
// Changes to bytes seldom leave JSON valid, so this is how a value of the wrong kind reaches its reader.
func Swap(text string, member uint16, value string) string {
	parts := strings.SplitAfter(text, `":`)
	at := len(strings.Join(parts[:int(member)%len(parts)], ""))
	if at == 0 {
		return text
	}
	if !json.Valid([]byte(value)) {
		kinds := []string{`null`, `[]`, `{}`, `""`, `-1`, `1e999`, `9223372036854775807`, `true`, `[null]`, `{"":null}`, `"[REDACTED]"`, `[[{}]]`}
		value = kinds[len(value)%len(kinds)]
	}
	rest := strings.TrimLeft(text[at:], " ")
	return text[:at] + value + strings.TrimPrefix(rest, gjson.Parse(rest).Raw)
}
