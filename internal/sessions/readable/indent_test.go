package readable

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"sightglass/internal/testkit/seeds"
)

func FuzzIndent(f *testing.F) {
	for _, text := range append(seeds.Messages(), ` [ [ ], { }, [[[-1.50e+3]]], {"a\"[": "\\", "b" :null} ] `, `"a"`, `{"a":`, "") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := bytes.NewBufferString("")
		if json.Indent(want, []byte(strings.TrimSpace(text)), "", "  ") != nil {
			want = bytes.NewBufferString(text)
		}
		if got := Indent(text); got != want.String() && want.Len() <= maxIndented {
			t.Errorf("%q gives %q, not %q", text, got, want)
		}
	})
}

func TestWhatIndentingWouldSwellStaysAsItIs(t *testing.T) {
	text := strings.Repeat("[", 1000) + strings.Repeat("1,", 20_000) + "1" + strings.Repeat("]", 1000)
	if got := Indent(text); got != text {
		t.Errorf("%d bytes became %d", len(text), len(got))
	}
}
