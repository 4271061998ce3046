package jsonrpc

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func TestKinds(t *testing.T) {
	for raw, want := range map[string][]Kind{
		`{"id":0,"method":"ping"}`:                {Request},
		`{"method":"ping"}`:                       {Notification},
		`{"id":null,"method":"ping"}`:             {Notification},
		`{"id":1,"result":null}`:                  {Response},
		`{"error":{"code":-32700}}`:               {Response},
		`{"id":1,"error":null}`:                   {Invalid},
		`{"id":1,"method":7}`:                     {Invalid},
		`[{"id":1,"method":"a"},{"method":""},2]`: {Request, Notification, Invalid},
	} {
		var got []Kind
		for m := range Each(raw) {
			got = append(got, m.Kind)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", raw, got, want)
		}
	}
}

func TestKeysAreEqualOnlyForTheSameID(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{`1`, `"1"`}: false, {`9007199254740993`, `9007199254740992`}: false, {`"é"`, `"\u00e9"`}: true, {`0`, `0`}: true,
	} {
		if (Key(gjson.Parse(pair[0])) == Key(gjson.Parse(pair[1]))) != same {
			t.Errorf("%s: same must be %v", pair, same)
		}
	}
}

func TestJSONLogsAreNotMessages(t *testing.T) {
	for raw, want := range map[string]bool{
		`{"jsonrpc":"2.0"}`: true, `{"result":{},"jsonrpc":"2.0","id":12}`: true, `{"id":1,"result":{}}`: true, `[{"jsonrpc":"2.0","method":"a"}]`: true,
		`{"method":"a","params":{},"jsonrpc":"2.0"}`: true, `{"result":{},"jsonrpc":"2.0","id":"a}"}`: true,
		`{"sent":{"a":1,"jsonrpc":"2.0"}}`: false, `{"sent":{"a":1,"jsonrpc":"2.0","id":1},"n":1}`: false, `{"sent":",\"jsonrpc\":\"2.0\""}`: false,
		`{"level":"info"}`: false, `{"method":"GET","path":"/"}`: false, `{"error":"oops"}`: false, `[]`: false, `42`: false,
	} {
		if IsMessage(raw) != want {
			t.Errorf("IsMessage(%s) must be %v", raw, want)
		}
	}
}

func TestClipKeepsCharactersWhole(t *testing.T) {
	if got := Clip("aé", 2) + Clip("aé", 3); got != "a…aé" {
		t.Errorf("got %q", got)
	}
}

func payload(t *rapid.T, depth int) string {
	kind := rapid.IntRange(0, 4).Draw(t, "kind")
	switch {
	case kind == 0 || depth == 4:
		unit := rapid.SampledFrom([]string{"a", "é", `\\`, `\"`, `\u00e9`, `a\ud83d\ude00`, "}],"}).Draw(t, "unit")
		return `"` + strings.Repeat(unit, rapid.SampledFrom([]int{0, 1, 683, 4097}).Draw(t, "length")) + `"`
	case kind == 1:
		return "[" + strings.Repeat(`{"a": -1.5} , `, rapid.IntRange(0, 40).Draw(t, "width")) + payload(t, depth+1) + "]"
	case kind == 2:
		n := rapid.IntRange(1, 300).Draw(t, "nesting")
		return strings.Repeat(`{"a":[`, n) + payload(t, depth+1) + strings.Repeat("]}", n)
	}
	return `{"a":` + payload(t, depth+1) + `,"b":` + payload(t, depth+1) + "}"
}

func TestOutlineIsValidKeepsTheEnvelopeAndIgnoresChunking(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		raw := []byte(`{"result":{"content":` + payload(t, 0) + `,"isError":true},"id":"last"}`)
		var whole, chunked Outline
		whole.Feed(raw)
		for chunk := range slices.Chunk(raw, rapid.IntRange(1, 100).Draw(t, "chunk")) {
			chunked.Feed(chunk)
		}
		out := string(whole.Bytes())
		if !json.Valid([]byte(out)) || gjson.Get(out, "id").Str != "last" || !gjson.Get(out, "result.isError").Bool() {
			t.Fatalf("outline: %s", out)
		}
		if string(chunked.Bytes()) != out {
			t.Fatalf("in chunks: %s", chunked.Bytes())
		}
	})
}
