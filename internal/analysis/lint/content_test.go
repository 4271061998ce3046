package lint

import "testing"

func TestOnlyOneTextBlockTakesTheShortWay(t *testing.T) {
	for result, want := range map[string]bool{
		`{"content":[{"type":"text","text":""}]}`:                         true,
		`{"content": [{"type": "text", "text": "a\"b\\"}], "isError": 1}`: true,
		`{"content":[{"type":"text","text":"\"}]"},{"type":"x"}]}`:        false,
		`{"content":[{"type":"text","text":"a"},{"type":"x"}]}`:           false,
		`{"content":[{"type":"text","text":1}]}`:                          false,
	} {
		if onlyText(result) != want {
			t.Errorf("%s: want %v", result, want)
		}
	}
}
