package readable

import (
	"reflect"
	"testing"

	"sightglass/internal/protocol/jsonrpc"
)

func parse(raw string) jsonrpc.Message {
	for m := range jsonrpc.Each(raw) {
		return m
	}
	return jsonrpc.Message{}
}

func TestResult(t *testing.T) {
	for result, want := range map[string][]Block{
		`{"content":[{"type":"text","text":"[not json"}]}`: {{Kind: Text, Text: "[not json"}},
		`{"content":[{"type":"text","text":"{\"n\":12345678901234567890}"}],"structuredContent":{"n":12345678901234567890}}`: {
			{Kind: JSON, Label: "JSON in a text block", Text: "{\n  \"n\": 12345678901234567890\n}"},
		},
		`{"content":[{"type":"image","mimeType":"image/png","data":"AAAA"}]}`:            {{Kind: Image, Label: "image/png, 3 B", Text: "AAAA", Media: "image/png"}},
		`{"content":[{"type":"image","mimeType":"image/svg+xml","data":"PHN2Zy8+"}]}`:    {{Kind: Text, Label: "image/svg+xml, 6 B", Text: "<svg/>"}},
		`{"contents":[{"uri":"notes://1","text":"hello"}]}`:                              {{Kind: Text, Label: "notes://1", Text: "hello"}},
		`{"messages":[{"role":"user","content":{"type":"text","text":"Summarise it"}}]}`: {{Kind: Text, Label: "user", Text: "Summarise it"}},
		`{"content":[null]}`: {{Kind: JSON, Text: "null"}},
		`{"tools":[]}`:       {{Kind: JSON, Text: "{\n  \"tools\": []\n}"}},
	} {
		if got := Result(parse(`{"id":1,"result":` + result + `}`)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", result, got, want)
		}
	}
}

func TestALongArgumentGetsItsOwnBlock(t *testing.T) {
	got := Arguments(parse(`{"id":1,"method":"tools/call","params":{"name":"write","arguments":{"content":"a\nb","path":"x"}}}`))
	want := []Block{{Kind: JSON, Text: "{\n  \"path\": \"x\"\n}"}, {Kind: Text, Label: "content", Text: "a\nb"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
