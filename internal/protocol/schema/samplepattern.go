package schema

import "regexp/syntax"

// matching returns a text that a pattern is likely to match, or "" for one that Go cannot read.
// Each repeat runs stretch times, as far as it may. With a stretch below zero, they run
// only until the text is that long. Each variant takes other characters and alternatives.
func matching(pattern string, stretch, variant int) string {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	w := speller{stretch: max(stretch, 0), variant: variant}
	w.spell(re)
	if stretch < 0 {
		w = speller{spare: -stretch - len(w.text), variant: variant}
		w.spell(re)
	}
	return string(w.text)
}

type speller struct {
	text                    []rune
	stretch, spare, variant int
	steps                   int
}

func (w *speller) spell(re *syntax.Regexp) {
	if w.steps++; w.steps > 2*sampleLength || len(w.text) > sampleLength {
		return
	}
	switch re.Op {
	case syntax.OpLiteral:
		w.text = append(w.text, re.Rune...)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.character([]rune{'a', 'z'})
	case syntax.OpCharClass:
		w.character(re.Rune)
	case syntax.OpAlternate:
		w.spell(re.Sub[w.choose(len(re.Sub))])
	case syntax.OpQuest:
		w.repeat(re.Sub[0], 0, 1)
	case syntax.OpStar:
		w.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		w.repeat(re.Sub[0], 1, -1)
	case syntax.OpRepeat:
		w.repeat(re.Sub[0], re.Min, re.Max)
	default:
		for _, sub := range re.Sub {
			w.spell(sub)
		}
	}
}

func (w *speller) repeat(re *syntax.Regexp, least, most int) {
	for i := 0; i != most && (i < max(least, w.stretch) || w.spare > 0); i++ {
		before, spare := len(w.text), w.spare
		if w.spell(re); len(w.text) == before {
			return
		}
		if i >= least {
			w.spare = spare - (len(w.text) - before)
		}
	}
}

// character adds one from a class, given as pairs of first and last: a letter or a digit if it has any.
func (w *speller) character(class []rune) {
	var allowed []rune
	for _, c := range "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ_- " {
		for i := 0; i < len(class); i += 2 {
			if class[i] <= c && c <= class[i+1] {
				allowed = append(allowed, c)
			}
		}
	}
	if allowed == nil {
		allowed = class
	}
	if len(allowed) > 0 {
		w.text = append(w.text, allowed[w.choose(len(allowed))])
	}
}

// choose takes the next digit of the variant, in base n.
func (w *speller) choose(n int) int {
	digit := w.variant % n
	w.variant /= n
	return digit
}
