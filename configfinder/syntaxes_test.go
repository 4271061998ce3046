package configfinder

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"sightglass/internal/config/jsonedit"
	"sightglass/internal/testkit/proptest"
)

// A dialect types one client's config. Each entry is a block of whole lines.
type dialect struct {
	name       string
	client     *Client
	head, tail string
	entry      func(w typist, name string, words []string) string
	// literals are ways to write a word beside JSON's own.
	literals []string
	// decode is a parser that knows nothing of this package.
	decode func([]byte, any) error
	// launch finds the i-th entry in what it decoded.
	launch func(root map[string]any, i int) map[string]any
}

func under(key string, more ...string) func(map[string]any, int) map[string]any {
	return func(root map[string]any, i int) map[string]any {
		if list, ok := root[key].([]any); ok {
			return list[i].(map[string]any)
		}
		entry := root[key].(map[string]any)[fmt.Sprint("s", i)].(map[string]any)
		for _, key := range more {
			entry = entry[key].(map[string]any)
		}
		return entry
	}
}

func decodeJSONC(text []byte, v any) error {
	plain, err := hujson.Standardize(append([]byte(strings.ToValidUTF8(string(text), "?")), '\n'))
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, v)
}

// jsonLaunch types an object, with no arguments for a lone command if the typist so pleases.
func (w typist) jsonLaunch(key string, words []string) string {
	members := []string{w.member(`"`+key+`"`, words[0]), `"big": 12345678901234567890`}
	if len(words) > 1 || w.pick("with", "without") == "with" {
		members = append(members, w.member(`"args"`, w.list("[", words[1:], "]")))
	}
	return w.list("{", rapid.Permutation(members).Draw(w.T, "order"), "}")
}

func (w typist) tomlEntry(name string, words []string) string {
	args := "[" + strings.Join(words[1:], w.pick(",", ", ")) + "]"
	pairs := []string{"command" + w.pick("=", " = ", "   = ") + words[0], "startup_timeout_sec = 2_0"}
	form := w.pick("table", "lines")
	if form == "lines" && len(words) > 1 {
		args = "[\n  " + strings.Join(words[1:], ", # why\n  ") + w.pick("", ",") + "\n]"
	}
	if len(words) > 1 || w.pick("with", "without") == "with" {
		pairs = append(pairs, "args = "+args)
	}
	pairs = rapid.Permutation(pairs).Draw(w.T, "order")
	return "[mcp_servers." + w.pick(name, `"`+name+`"`) + "]" + w.pick("", " # mine") + "\n" + strings.Join(pairs, w.pick("\n", " # note\n", "\n\n")) + "\n"
}

func (w typist) yamlPairs(key, indent string, words []string, pairs ...string) string {
	pairs = append(pairs, key+": "+words[0])
	switch form := w.pick("flow", "block", "flush"); {
	case len(words) == 1 && form != "flow":
	case form == "flow":
		pairs = append(pairs, "args: ["+strings.Join(words[1:], w.pick(", ", " , "))+"]")
	default:
		dash := "\n" + indent + map[string]string{"block": "  "}[form] + "- "
		pairs = append(pairs, "args:"+dash+strings.Join(words[1:], w.pick("", " # why")+dash))
	}
	return strings.Join(rapid.Permutation(pairs).Draw(w.T, "order"), w.pick("", " # note", "\n")+"\n"+indent) + "\n"
}

var dialects = []dialect{
	{
		name: "JSON", client: &cline, head: `{"mcpServers": {` + "\n", tail: `"last": {"url": "http://127.0.0.1:1/"}}}` + "\n",
		entry: func(w typist, name string, words []string) string {
			w.strict = true
			return `"` + name + `": {"transport": ` + w.jsonLaunch("command", words) + "},\n"
		},
		decode: json.Unmarshal, launch: under("mcpServers", "transport"),
	},
	{
		name: "JSON with comments", client: &zed, head: "// mine\n{\"context_servers\": {\n", tail: "},}\n",
		entry: func(w typist, name string, words []string) string {
			return `"` + name + `": {"command": ` + w.jsonLaunch("path", words) + "},\n"
		},
		decode: decodeJSONC, launch: under("context_servers", "command"),
	},
	{
		name: "JSON with one list", client: &opencode, head: "{\"mcp\": {\n", tail: "}}\n",
		entry: func(w typist, name string, words []string) string {
			return `"` + name + `": {"type": "local", "command": ` + w.list("[", words, "]") + "},\n"
		},
		decode: decodeJSONC, launch: under("mcp"),
	},
	{
		name: "TOML", client: &codex, head: "# mine\nmodel = 'x'\n", entry: typist.tomlEntry, literals: []string{`'C:\a b\c.exe'`, `'a # b'`, `"""three"""`},
		decode: toml.Unmarshal, launch: under("mcp_servers"),
	},
	{
		name: "TOML inline and dotted", client: &codex, head: "[mcp_servers]\n", literals: []string{`'C:\a'`},
		entry: func(w typist, name string, words []string) string {
			pairs := []string{"command = " + words[0]}
			if len(words) > 1 {
				pairs = append(pairs, "args = ["+strings.Join(words[1:], ", ")+"]")
			}
			return w.pick(name+" = { "+strings.Join(pairs, ", ")+" }", name+"."+strings.Join(pairs, "\n"+name+".")) + w.pick("", " # note") + "\n"
		},
		decode: toml.Unmarshal, launch: under("mcp_servers"),
	},
	{
		name: "YAML map", client: &goose, head: "# mine\nextensions:\n", literals: []string{"npx", "-y", "/a/b c", `'it''s'`, "'007'"},
		entry: func(w typist, name string, words []string) string {
			return "  " + name + ":\n    " + w.yamlPairs("cmd", "    ", words, "type: stdio")
		},
		decode: yaml.Unmarshal, launch: under("extensions"),
	},
	{
		name: "YAML list", client: &continueDev, head: "---\nmcpServers:\n", tail: "rules: []\n", literals: []string{"npx", "--x=1", `'a: b'`},
		entry: func(w typist, name string, words []string) string {
			return "  - " + w.yamlPairs("command", "    ", words, "name: "+name)
		},
		decode: yaml.Unmarshal, launch: under("mcpServers"),
	},
}

func TestWrappingChangesOnlyTheEntryInEverySyntax(t *testing.T) {
	f := newFixture(t)
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) { proptest.Check(t, func(t *rapid.T) { d.check(f.Finder, typist{T: t}) }) })
	}
}

func (d dialect) check(f *Finder, w typist) {
	blocks := make([]string, rapid.IntRange(1, 3).Draw(w.T, "servers"))
	for i := range blocks {
		words := make([]string, rapid.IntRange(1, 4).Draw(w.T, "words"))
		for j := range words {
			made := jsonedit.Quote(rapid.StringMatching(`w[ -~é日]{0,6}`).Draw(w.T, "word"))
			words[j] = w.pick(append([]string{made, `"--"`, `"run"`, `"\u006epx"`, `"${input:a}"`, `"{env:HOME}/x"`}, d.literals...)...)
		}
		blocks[i] = d.entry(w, fmt.Sprint("s", i), words)
	}
	chosen := rapid.IntRange(0, len(blocks)-1).Draw(w.T, "chosen")
	ending := strings.NewReplacer("\r\n", "\n")
	if rapid.Bool().Draw(w.T, "CRLF") {
		ending = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
	}
	before := w.pick("", jsonedit.BOM) + ending.Replace(d.head+strings.Join(blocks[:chosen], ""))
	after := strings.TrimSuffix(ending.Replace("\n"+strings.Join(blocks[chosen+1:], "")+d.tail), w.pick("", ending.Replace("\n")))
	text := before + ending.Replace(strings.TrimSuffix(blocks[chosen], "\n")) + after

	file := d.client.parse("config", "", []byte(text))
	if file.Err != nil {
		w.Fatalf("%v in %q", file.Err, text)
	}
	edits, err := f.Wrap(file.Servers[chosen])
	if err != nil {
		w.Fatalf("%v in %q", err, text)
	}
	wrapped := string(edits[0].after)
	if !strings.HasPrefix(wrapped, before) || !strings.HasSuffix(wrapped, after) {
		w.Fatalf("more than the entry changed:\n%q\n%q", text, wrapped)
	}

	var want, got map[string]any
	for text, into := range map[string]any{text: &want, wrapped: &got} {
		if err := d.decode([]byte(strings.TrimPrefix(text, jsonedit.BOM)), into); err != nil {
			w.Fatalf("%v in %q", err, text)
		}
	}
	expectWrapped(d.launch(want, chosen), f.Home.Proxy(), fmt.Sprint("s", chosen), d.client.ID, file.Servers[chosen].ID())
	if !reflect.DeepEqual(got, want) {
		w.Fatalf("%q means\n%q\nwant\n%q", wrapped, got, want)
	}
	if edits, err = f.Unwrap(edits[0].result().Servers...); err != nil || string(edits[0].after) != text {
		w.Fatalf("error %v, or not the same bytes:\n%q\n%q", err, text, edits[0].after)
	}
}

// expectWrapped changes a decoded entry as wrapping should.
func expectWrapped(entry map[string]any, proxy, name, client, id string) {
	flags := []any{"run", "--name", name, "--client", client, "--entry", id}
	if words, oneList := entry["command"].([]any); oneList {
		entry["command"] = append(append(append([]any{proxy}, flags...), "--"), words...)
		return
	}
	args, had := entry["args"].([]any)
	if had && len(args) == 0 {
		flags = append(flags, "--empty-args")
	}
	for _, key := range []string{"command", "cmd", "path"} {
		if command, found := entry[key]; found {
			entry[key], entry["args"] = proxy, append(append(flags, "--", command), args...)
		}
	}
}
