package lint

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"sightglass/internal/redact"
	"sightglass/internal/testkit/proptest"
)

func TestTextIsMeasuredAsIfItWereUnescaped(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "u", "eight ch", `\\`, `\"`, `\n`, "é", "語", "😀", `\u00e9`, `\ud83d\ude00`, redact.Marker})
	proptest.Check(t, func(t *rapid.T) {
		quoted := `"` + strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "text"), "") + `"`
		text, quarters := gjson.Parse(quoted).Str, 0
		for _, r := range text {
			quarters += 1 << min(utf8.RuneLen(r)-1, 2)
		}
		characters, tokens := measureText(`[{"text":` + quoted + `},1,{"data":"x"},{"text":"","resource":{"text":` + quoted + `}}]`)
		if characters != 2*leastLength(text) || tokens != 2*quarters/4 {
			t.Errorf("%d characters and %d tokens, want %d and %d", characters, tokens, 2*leastLength(text), 2*quarters/4)
		}
	})
}
