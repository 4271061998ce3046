package jsonrpc

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func TestSplitNoise(t *testing.T) {
	const answer = `{"jsonrpc":"2.0","id":1,"result":{}}`
	deep := `{"jsonrpc":"2.0","id":1,"result":` + strings.Repeat("[", 50_000) + strings.Repeat("]", 50_000) + "}"
	for _, c := range [][2]string{
		{"", answer}, {"", " " + answer + "\r\n"}, {"", "[" + answer + "]"}, {"", deep},
		{"Ready", answer + "\n"}, {"\uFEFF", answer}, {`{"level":"info"}`, answer}, {`[1/2] "{`, answer},
		{"Ready", `{"result":{"text":"}\"{\\"},"jsonrpc":"2.0","id":1}`},
		{"", ""}, {"\n", ""}, {"Listening [ok]", ""}, {`{"level":"info"}`, ""}, {answer[1:], ""}, {`{"jsonrpc":2.0.0}`, ""},
		// Trying each opening bracket in turn would not finish these.
		{strings.Repeat(`{"jsonrpc":`, 400_000) + "}", ""}, {strings.Repeat(`{"a":`, 1_000_000), answer}, {strings.Repeat(`\"}`, 1_000_000), ""},
	} {
		if noise, message := SplitNoise(c[0] + c[1]); noise != c[0] || message != c[1] {
			t.Errorf("%.80q gave %.80q and %.80q", c[0]+c[1], noise, message)
		}
	}
}

func TestAnyNoiseIsSplitFromAnyMessage(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune(`{}[]"\ a`)))
	proptest.Check(t, func(t *rapid.T) {
		result, _ := json.Marshal(text.Draw(t, "result"))
		before, want := "x"+text.Draw(t, "noise"), `{"result":`+string(result)+`,"id":"a"}`
		if noise, message := SplitNoise(before + want); noise != before || message != want {
			t.Fatalf("got %q and %q", noise, message)
		}
	})
}
