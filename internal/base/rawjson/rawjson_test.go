package rawjson

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var samples = []string{
	`{"a":[1,-0.5e+3,0,true,false,null,{}],"long enough\u00e9 name":"\"\\\/\b\f\n\r\t é! #] \ud83d\ude00","":{"b":[[]]}}`,
	" [ 123456789012345678 ,\t{ \"a\" :\r\n1E9 } , \"\x7f\xff\xa2\xdc\" ] ",
}

// walk reads a value step by step, and compares each part with what gjson finds.
func walk(t *testing.T, c *Cursor, text string) {
	switch {
	case c.Enter('{'):
		for name := ""; c.Member(&name); {
			walk(t, c, text)
		}
	case c.Enter('['):
		for c.Element() {
			walk(t, c, text)
		}
	default:
		start, raw := c.Offset(), c.Value()
		if c.Failed() {
			return
		}
		var got gjson.Result
		Span{int32(start), int32(c.Offset())}.Fill(&got, text)
		want := gjson.Parse(raw)
		if want.Index = start; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, want %+v", raw, got, want)
		}
	}
}

func agrees(t *testing.T, text string) {
	c, want := New(text), json.Valid([]byte(text))
	if walk(t, &c, text); Valid(text) != want || c.Finished() != want && len(text) < MaxDepth {
		t.Errorf("%.200q is valid: %v at once, %v in steps, want %v", text, Valid(text), c.Finished(), want)
	}
}

func TestEveryChangedByteIsJudgedAsEncodingJSONDoes(t *testing.T) {
	for _, text := range samples {
		for i := range len(text) + 1 {
			agrees(t, text[:i])
			agrees(t, text[:i]+text[min(i+1, len(text)):])
			for b := range 256 {
				agrees(t, text[:i]+string([]byte{byte(b)})+text[i:])
			}
		}
	}
}

func TestNestingIsBounded(t *testing.T) {
	for _, depth := range []int{MaxDepth, MaxDepth + 1} {
		agrees(t, strings.Repeat("[", depth)+strings.Repeat("]", depth))
	}
}

func FuzzCursor(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Fuzz(agrees)
}
