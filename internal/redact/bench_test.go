package redact

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// BenchmarkJSON measures a tool's result of each common sort, and a small call.
func BenchmarkJSON(b *testing.B) {
	result := func(unit string) string {
		return `{"jsonrpc":"2.0","id":7,"result":{"content":[{"type":"text","text":` + unescapedHTML.Replace(quote(strings.Repeat(unit, 1<<20/len(unit)))) + `}]}}`
	}
	const row = `{"id":48211,"title":"Fix the release checklist","state":"open","url":"https://example.com/notes/issues/48211","labels":["docs","release"],"user":{"login":"sam","admin":false},"updated_at":"2026-07-28T09:15:00Z"},`
	image := make([]byte, 768<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(image)
	for _, c := range [][2]string{
		{"small", `{"jsonrpc":"2.0","id":4821,"method":"tools/call","params":{"name":"search","arguments":{"query":"how is the release checklist ordered, and who signs it off","folder":"notes/engineering","limit":10}}}`},
		{"answer", `{"jsonrpc":"2.0","id":4821,"result":{"content":[{"type":"text","text":"notes/engineering/release.md: freeze, test, tag, publish. The maintainer on duty signs off each of the steps."}],"isError":false}}`},
		{"prose", result("The release is frozen on Monday, and the maintainer on duty signs off each step. Beware: a hook that bears no basic check is skipped, so ask before you publish a second time (see the well-known section on secrets).\n\n")},
		{"code", result("\tif err := load(\"notes/engineering/release.md\"); err != nil { return err }\n")},
		{"script", result("export async function read(path: string, options = {}) {\n  const reply = await fetch(`https://example.com/${path}`, { method: \"GET\", ...options });\n  return <div className=\"note\">{reply.status === 200 ? reply.body : null}</div>;\n}\n")},
		{"rows", `{"jsonrpc":"2.0","id":7,"result":{"structuredContent":[` + strings.Repeat(row, 1<<20/len(row)) + `0]}}`},
		{"rows-in-text", result("[" + strings.Repeat(row, 1<<20/len(row)-1) + "0]")},
		{"image", `{"jsonrpc":"2.0","id":7,"result":{"content":[{"type":"image","data":"` + base64.StdEncoding.EncodeToString(image) + `"}]}}`},
		{"non-ascii", result("リリースは月曜日に凍結されます。Выпуск замораживают в понедельник. La version est gelée 😀\n")},
		{"escaped", `{"jsonrpc":"2.0","id":7,"result":{"text":"` + strings.Repeat(`\u30ea\u30ea\u30fc\u30b9 \u0412\u044b\u043f gel\u00e9e \ud83d\ude00\n`, 1<<14) + `"}}`},
	} {
		b.Run(c[0], func(b *testing.B) {
			r, src := New(Rules{Home: "/home/sam", Env: []string{"NOTES_TOKEN=" + noise}}), []byte(c[1])
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				if _, kinds, err := r.JSON(src); err != nil || len(kinds) > 0 {
					b.Fatal(kinds, err)
				}
			}
		})
	}
}

// unescapedHTML undoes the escapes that only Go's encoder makes.
var unescapedHTML = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

func BenchmarkNew(b *testing.B) {
	env := []string{"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=/home/sam", "LANG=en_GB.UTF-8", "XDG_RUNTIME_DIR=/run/user/1000", "NOTES_TOKEN=" + noise}
	for b.Loop() {
		New(Rules{Home: "/home/sam", Env: env})
	}
}

// BenchmarkHostile shows that time is linear: the two sizes go at the same speed.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range hostile {
		for _, size := range []int{64 << 10, 512 << 10} {
			b.Run(fmt.Sprintf("%.12q,%d", unit, size), func(b *testing.B) {
				r, src := New(Rules{}), []byte(quote(strings.Repeat(unit, size/len(unit))))
				b.SetBytes(int64(len(src)))
				for b.Loop() {
					if _, _, err := r.JSON(src); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
