package diff

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/redact"
)

// carried returns the JSON object or list that a text holds, if it holds one, and
// the prose around it, such as a heading or a code fence.
func carried(text string) (inner gjson.Result, prose string, ok bool) {
	const shallow = 4096 // gjson's check recurses, so it gets only what cannot be deep
	valid := func(s string) bool {
		return len(s) < shallow && gjson.Valid(s) || len(s) >= shallow && json.Valid([]byte(s))
	}
	if whole := strings.TrimSpace(text); whole != "" && (whole[0] == '{' || whole[0] == '[') && valid(whole) {
		return gjson.Parse(whole), "", true
	}
	// Amid prose it takes an object, so that a footnote's [1] is none.
	start := strings.IndexByte(text, '{')
	if start < 0 {
		return inner, "", false
	}
	end := strings.LastIndexByte(text, '}') + 1
	if end < start {
		return inner, "", false
	}
	if before, after := strings.TrimSpace(text[:start]), strings.TrimSpace(text[end:]); strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]") {
		start, end = strings.LastIndexByte(text[:start], '['), nextIndex(text, end, "]")+1
	}
	if !strings.Contains(text[start:end], `"`) || !valid(text[start:end]) {
		return inner, "", false
	}
	return gjson.Parse(text[start:end]), text[:start] + "…" + text[end:], true
}

// binary returns the bytes of an image, a sound or a blob, and whether they are text.
func binary(at path, v gjson.Result) (data string, isText, ok bool) {
	if key := at.key(); key != "data" && key != "blob" || len(at) < 3 || at[0].name != "result" || slices.Contains(at, step{name: "text"}) || at[1].name == "structuredContent" {
		return "", false, false
	}
	decoded, err := base64.StdEncoding.DecodeString(v.Str)
	isText = utf8.Valid(decoded) && !strings.ContainsFunc(string(decoded), func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	return string(decoded), isText && at.key() == "blob", err == nil
}

func (c *comparer) strings(at path, a, b gjson.Result) {
	textA, textB := a.Str, b.Str
	if dataA, readableA, ok := binary(at, a); ok {
		dataB, readableB, ok := binary(at, b)
		switch {
		case ok && readableA && readableB:
			textA, textB = dataA, dataB
		case ok && c.Mode != Structural && dataA != dataB:
			if change := c.note(listChanged, at, a, b, ""); change != nil {
				change.Before, change.After = hashNote(dataA), hashNote(dataB)
			}
			return
		case ok:
			return
		}
	}
	jsonA, proseA, isA := carried(textA)
	jsonB, proseB, isB := carried(textB)
	switch {
	case isA && isB:
		if c.Mode != Structural && len(proseA)+len(proseB) > 0 {
			proseA, proseB = cmp.Or(proseA, "…"), cmp.Or(proseB, "…") // which stands for the JSON
			c.texts(at, proseA, proseB, text(proseA), text(proseB))
		}
		c.compare(at, jsonA, jsonB)
	case c.Mode != Structural || isA != isB:
		c.texts(at, textA, textB, a, b)
	}
}

// texts compares the texts that the values a and b stand for.
func (c *comparer) texts(at path, textA, textB string, a, b gjson.Result) {
	noise := ""
	if textA != textB {
		noise = c.noiseBetween(at, textA, textB)
	}
	if noise == "" && textA != textB && c.Mode == Semantic && len(c.Handles) > 0 {
		if restored := c.earlier(at.key(), textB); restored == textA || restored != textB && c.noiseBetween(at, textA, restored) != "" {
			noise = "handle"
		}
	}
	switch {
	case c.hides(at, textA, textB):
		c.note(listNotCompared, at, a, b, "partly redacted")
	case textA == textB && c.hasPlaceholder(textA):
		c.note(listIgnored, at, a, b, "a placeholder")
	case textA == textB:
	case noise != "":
		c.note(listIgnored, at, a, b, noise)
	default:
		if change := c.note(listChanged, at, a, b, ""); change != nil && (isLong(textA) || isLong(textB) || textA != a.Str) {
			change.Lines = c.diffText(at, textA, textB)
		}
	}
}

// hides reports whether a text has secrets taken out, and but for them and for noise is the same as the other.
func (c *comparer) hides(at path, a, b string) bool {
	if !strings.Contains(a, redact.Marker) && !strings.Contains(b, redact.Marker) {
		return false
	}
	if c.Mode == Semantic {
		b = c.levelled(at, a, c.earlier(at.key(), b))
	}
	return couldHide(a, b) || couldHide(b, a)
}

// levelled returns b with a's noise in place of its own.
func (c *comparer) levelled(at path, a, b string) string {
	inA := noiseIn(nil, at.key(), a)
	var out strings.Builder
	done := 0
	for _, y := range noiseIn(nil, at.key(), b) {
		// A secret may be a token on the side that has it.
		if len(inA) == 0 || inA[0].name != y.name {
			continue
		}
		if was, is := a[inA[0].start:inA[0].end], b[y.start:y.end]; was != is && c.isNoise(at, y.name, was, is) {
			out.WriteString(b[done:y.start] + was)
			done = y.end
		}
		inA = inA[1:]
	}
	return out.String() + b[done:]
}

func hashNote(data string) string {
	return fmt.Sprintf("%s, sha256 %.12x", phrase.Size(int64(len(data))), sha256.Sum256([]byte(data)))
}

// couldHide reports whether a text has secrets taken out, and the other text
// could be the same with them in.
func couldHide(redacted, other string) bool {
	if !strings.Contains(redacted, redact.Marker) {
		return false
	}
	parts := strings.Split(redacted, redact.Marker)
	rest, ok := strings.CutPrefix(other, parts[0])
	for i := 1; ok && i < len(parts); i++ {
		var secret string
		if after, same := strings.CutPrefix(rest, redact.Marker); same {
			rest, ok = strings.CutPrefix(after, parts[i])
			continue
		} else if i == len(parts)-1 {
			secret, ok = strings.CutSuffix(rest, parts[i])
			rest = ""
		} else {
			secret, rest, ok = strings.Cut(rest, parts[i])
		}
		// A secret is one word, and cannot stand for a sentence.
		word := strings.Trim(secret, `"'`)
		ok = ok && !strings.ContainsAny(secret, " \n") && !IsBlank(word) && passesForSecret(word)
	}
	return ok && rest == ""
}
