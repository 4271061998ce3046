package diff

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/protocol/jsonrpc"
)

// A TextLine is one line of a text's diff. One that is Unchanged is context, or
// a note of the lines that are left out.
type TextLine struct {
	Kind  Kind   `json:"kind"`
	Words []Word `json:"words"`
}

// A Word is a run of a line, and whether it is what changed.
type Word struct {
	Text    string `json:"text"`
	Changed bool   `json:"changed,omitempty"`
}

const (
	contextLines = 2
	maxTextLines = 400
	// maxRun is how much of a run of unchanged words is kept, at each of its ends.
	maxRun = 120
)

func isLong(text string) bool { return len(text) > 60 || strings.Contains(text, "\n") }

func tokensOf(texts []string, scrub bool) []uint64 {
	tokens := make([]uint64, len(texts))
	for i, text := range texts {
		if scrub {
			text = Scrub(text)
		}
		tokens[i] = xxhash.Sum64String(text)
	}
	return tokens
}

func (c *comparer) diffText(at path, before, after string) []TextLine {
	scrub := c.Mode == Semantic && !c.written
	a, b := strings.Split(before, "\n"), strings.Split(after, "\n")
	var lines []TextLine
	var same []string
	whole := func(kind Kind, text string) {
		lines = append(lines, TextLine{kind, []Word{{Text: jsonrpc.Clip(text, 4*maxShown)}}})
	}
	context := func(last bool) {
		head, tail := contextLines*btoi(len(lines) > 0), contextLines*btoi(!last)
		if hidden := len(same) - head - tail; hidden > 1 {
			same = slices.Replace(same, head, head+hidden, "… "+phrase.Count(hidden, "unchanged line"))
		}
		for _, text := range same {
			whole(Unchanged, jsonrpc.Clip(text, 2*maxRun))
		}
		same = nil
	}
	links := slices.DeleteFunc(common(tokensOf(a, scrub), tokensOf(b, scrub)), func(l link) bool {
		return a[l.a] != b[l.b] && c.noiseBetween(at, a[l.a], b[l.b]) == ""
	})
	gaps(links, len(a), len(b), func(fromA, toA, fromB, toB int, next link) {
		if toA > fromA || toB > fromB {
			context(false)
		}
		for i := 0; i < max(toA-fromA, toB-fromB) && len(lines) < maxTextLines; i++ {
			switch {
			case fromA+i >= toA:
				whole(Added, b[fromB+i])
			case fromB+i >= toB:
				whole(Removed, a[fromA+i])
			default:
				was, is := c.diffWords(at, a[fromA+i], b[fromB+i], scrub)
				lines = append(lines, TextLine{Removed, was}, TextLine{Added, is})
			}
		}
		if next.a >= 0 && len(lines) < maxTextLines {
			same = append(same, b[next.b])
		}
	})
	if context(true); len(lines) >= maxTextLines {
		whole(Unchanged, "… and more, which is not shown")
	}
	return lines
}

var wordPattern = lazy.Regexp(`<<[^<>]+>>|[\pL\pN_]+(?:[.,]\pN+)*|\s+|.`)

// wordsOf keeps each candidate for noise in one word, and gives its kind in place of its text among the shapes.
func wordsOf(line string, written bool) (words, shapes []string) {
	var spans []noiseSpan
	if !written {
		spans = noiseIn(nil, "", line)
	}
	done := 0
	for _, span := range append(spans, noiseSpan{start: len(line), end: len(line)}) {
		plain := wordPattern.Get().FindAllString(line[done:span.start], -1)
		words, shapes = append(append(words, plain...), line[span.start:span.end]), append(append(shapes, plain...), span.name)
		done = span.end
	}
	return words, shapes
}

func (c *comparer) diffWords(at path, before, after string, scrub bool) (was, is []Word) {
	a, shapesA := wordsOf(before, c.written && snapshot.HasPlaceholder(before))
	b, shapesB := wordsOf(after, c.written && snapshot.HasPlaceholder(after))
	keptA, keptB := make([]bool, len(a)), make([]bool, len(b))
	for _, l := range common(tokensOf(shapesA, false), tokensOf(shapesB, false)) {
		same := a[l.a] == b[l.b] || scrub && c.isNoise(at, shapesA[l.a], a[l.a], b[l.b])
		keptA[l.a], keptB[l.b] = same, same
	}
	return runsOf(a, keptA), runsOf(b, keptB)
}

func runsOf(words []string, kept []bool) []Word {
	var runs []Word
	for start, end := 0, 0; start < len(words) && len(runs) < maxTextLines; start = end {
		for end < len(words) && kept[end] == kept[start] {
			end++
		}
		text := strings.Join(words[start:end], "")
		if letters := []rune(text); kept[start] && len(letters) > 3*maxRun {
			text = string(letters[:maxRun]) + " … " + string(letters[len(letters)-maxRun:])
		}
		if text != "" {
			runs = append(runs, Word{jsonrpc.Clip(text, 4*maxShown), !kept[start]})
		}
	}
	return runs
}
