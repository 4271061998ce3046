package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/testkit/seeds"
)

func TestMetadataKeepsNoArgumentsOrResults(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{`{"id":1,"params":{"name":"a","arguments":{"q":1},"_meta":{"progressToken":2,"x":3}}}`, `{"id":1,"params":{"name":"a","_meta":{"progressToken":2}}}`},
		{`[{"id":1,"result":{"content":[{"text":"x"}],"structuredContent":{}}}]`, `[{"id":1,"result":{}}]`},
		{`{"result":{"content":[{"type":"text","text":"no"},{"data":"x"}],"isError":true}}`, `{"result":{"content":[{"type":"text","text":"no"},{}],"isError":true}}`},
		{`{"error":{"code":1,"message":"no","data":{"q":1}}}`, `{"error":{"code":1,"message":"no"}}`},
		{`{"params":{"inputResponses":{"k":{"content":{"a":1}}}}}`, `{"params":{"inputResponses":{"k":{}}}}`},
		{`{"params":["positional"]}`, `{"params":null}`},
		{`{"result":{"tools":[{"name":"a"}]}}`, `{"result":{"tools":[{"name":"a"}]}}`},
	} {
		if got, dropped := Metadata(c.in); got != c.want || dropped != (c.in != c.want) {
			t.Errorf("%s\n got %s, dropped %v\nwant %s", c.in, got, dropped, c.want)
		}
	}
}

// outlineString is how much of a string a jsonrpc.Outline keeps.
const outlineString = 4096

// envelopes returns what pairing needs of each message. An id or a method that is cut in an outline is left out.
func envelopes(raw string) (all []string) {
	for m := range jsonrpc.Each(raw) {
		if m.ID.IsObject() || m.ID.IsArray() || len(m.ID.Raw) > outlineString || len(m.Method) > outlineString/6 {
			return nil
		}
		all = append(all, fmt.Sprintf("%d %s %q", m.Kind, jsonrpc.Key(m.ID), m.Method))
	}
	return all
}

func FuzzReductions(f *testing.F) {
	for _, raw := range seeds.Messages() {
		f.Add(raw, []byte{0, 5}, uint16(0))
		f.Add(raw, []byte{255}, uint16(outlineString-3))
	}
	f.Fuzz(func(t *testing.T, raw string, sizes []byte, padding uint16) {
		// Texts near the limits are too long to be found by chance.
		raw = strings.Replace(raw, `"text":"`, `"text":"`+strings.Repeat("x", int(padding)%(2*outlineString)), 1)
		var whole, pieced jsonrpc.Outline
		whole.Feed([]byte(raw))
		for _, piece := range seeds.Pieces(raw, sizes) {
			pieced.Feed(piece)
		}
		if !bytes.Equal(whole.Bytes(), pieced.Bytes()) {
			t.Fatalf("whole %q\nin pieces %q", whole.Bytes(), pieced.Bytes())
		}
		if !json.Valid([]byte(raw)) {
			return
		}
		kept, _ := Metadata(raw)
		for name, reduced := range map[string]string{"outline": string(whole.Bytes()), "metadata": kept} {
			if !json.Valid([]byte(reduced)) {
				t.Fatalf("the %s is not JSON: %q", name, reduced)
			}
			if got, want := envelopes(reduced), envelopes(raw); want != nil && !slices.Equal(got, want) {
				t.Fatalf("the %s has %q, want %q", name, got, want)
			}
		}
	})
}
