package lint

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/rawjson"
	"sightglass/internal/redact"
)

// measureText takes the JSON of a result's content. It reckons four ASCII characters to a token, two of another alphabet, and one ideograph.
func measureText(content string) (characters, tokens int) {
	quarters, c := 0, rawjson.New(content)
	if !c.Enter('[') {
		return 0, 0
	}
	for c.Element() {
		text, escapes := blockText(&c), 0
		if strings.Contains(text, `\u`) {
			text = gjson.Parse(text).Str
		} else if text != "" { // every other escape is two ASCII bytes for one, so a large text need not be unescaped
			text, escapes = text[1:len(text)-1], strings.Count(text, `\`)-strings.Count(text, `\\`)
		}
		runes, weight := weigh(text)
		characters += runes - escapes - strings.Count(text, redact.Marker)*(len(redact.Marker)-1)
		quarters += weight - escapes
	}
	return characters, quarters / 4
}

// blockText reads a block, and returns its text or its resource's as a JSON string, or "" if it has none.
func blockText(c *rawjson.Cursor) string {
	if !c.Enter('{') {
		c.Value()
		return ""
	}
	var text, resource string
	for name := ""; c.Member(&name); {
		switch value := c.Value(); name {
		case "text":
			text = cmp.Or(text, value)
		case "resource":
			resource = cmp.Or(resource, gjson.Get(value, "text").Raw)
		}
	}
	for _, value := range [...]string{text, resource} {
		if len(value) > len(`""`) && value[0] == '"' {
			return value
		}
	}
	return ""
}

// weigh counts a text's characters, and its quarters of a token.
func weigh(text string) (runes, quarters int) {
	for text != "" {
		if len(text) >= 8 && text[0]|text[1]|text[2]|text[3]|text[4]|text[5]|text[6]|text[7] < utf8.RuneSelf {
			text, runes, quarters = text[8:], runes+8, quarters+8
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		text, runes, quarters = text[size:], runes+1, quarters+1<<min(utf8.RuneLen(r)-1, 2)
	}
	return runes, quarters
}
