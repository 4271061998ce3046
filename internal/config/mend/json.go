package mend

import (
	"slices"
	"strings"

	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
)

// JSON is the Mender for JSON with comments. Several objects become one, in which a key may then be repeated.
// A text that was cut off in the middle is not mended, since the rest of it is lost.
func JSON(text []byte) ([]byte, []string) {
	return run(text, document.JSON, func(text string) (string, []string) {
		p := &parser{text: text}
		p.scan()
		p.root()
		return p.result()
	})
}

// A parser reads tokens as the JSON that they were meant to be, and notes each edit that this takes.
type parser struct {
	text   string
	tokens []token
	at     int
	// braces and brackets count how many more of each the text opens than it closes, less those that are mended.
	braces, brackets int
	// last is the latest token that is kept, after which a missing sign belongs.
	last   token
	depth  int
	edits  []edit
	failed bool
}

type edit struct {
	start, end, line int
	with, repair     string
}

func (p *parser) replace(t token, with, repair string) {
	p.edits = append(p.edits, edit{t.start, t.end, t.line, with, repair})
	p.failed = p.failed || len(p.edits) > 10*maxMends
}

// drop takes out a token, and its line if nothing else is on that.
func (p *parser) drop(t token, repair string) {
	before, after := strings.TrimRight(p.text[:t.start], " \t"), strings.TrimLeft(p.text[t.end:], " \t\r")
	if (before == "" || strings.HasSuffix(before, "\n")) && (after == "" || after[0] == '\n') {
		t.start, t.end = len(before), min(len(p.text)-len(after)+1, len(p.text))
	}
	p.replace(t, "", repair)
}

func (p *parser) append(sign, repair string) {
	p.replace(token{start: p.last.end, end: p.last.end, line: p.last.line}, sign, repair)
}

func (p *parser) prepend(t token, sign, repair string) {
	t.end = t.start
	p.replace(t, sign, repair)
}

func (p *parser) result() (string, []string) {
	if p.failed {
		return "", nil
	}
	slices.SortStableFunc(p.edits, func(a, b edit) int { return 2*(a.start-b.start) + min(a.end-a.start, 1) - min(b.end-b.start, 1) })
	var out strings.Builder
	var repairs []string
	done := 0
	for _, e := range p.edits {
		out.WriteString(p.text[done:max(done, e.start)] + e.with)
		if done = max(done, e.end); e.repair != "" {
			repairs = append(repairs, onLine(e.line, e.repair))
		}
	}
	return out.String() + p.text[done:], repairs
}

func (p *parser) token(i int) token {
	if i < len(p.tokens) {
		return p.tokens[i]
	}
	return token{start: len(p.text), end: len(p.text), line: p.last.line}
}

func (p *parser) keep() token {
	p.last, p.at = p.token(p.at), p.at+1
	return p.last
}

func (p *parser) skip(repair string) {
	p.drop(p.token(p.at), repair)
	p.at++
}

// past returns the first token from i on that is none of some signs.
func (p *parser) past(i int, signs string) int {
	for strings.IndexByte(signs, p.token(i).kind) >= 0 {
		i++
	}
	return i
}

func (p *parser) isKey(i int) bool { return p.token(i).isScalar() && p.token(i+1).kind == ':' }

func (p *parser) root() {
	var counts [256]int
	for _, t := range p.tokens {
		counts[t.kind]++
	}
	p.braces, p.brackets = counts['{']-counts['}'], counts['[']-counts[']']
	for p.token(p.at).kind == ',' {
		p.skip("took out a stray comma")
	}
	if first := p.token(p.at); p.isKey(p.at) {
		p.prepend(first, "{"+p.newline(), "put { and } around the whole file")
		p.braces, p.depth = p.braces+1, 1
		p.members(token{kind: word, indent: -1})
	} else if first.kind == '{' || first.kind == '[' {
		p.value()
	}
	for p.token(p.at).isCloser() || p.token(p.at).kind == ',' {
		p.skip("took out a stray " + string(p.token(p.at).kind))
	}
	if rest := p.token(p.at); p.at > 0 && p.at < len(p.tokens) && !p.goesOn(p.at) {
		rest.end = p.tokens[len(p.tokens)-1].end
		p.edits = slices.DeleteFunc(p.edits, func(e edit) bool { return e.start >= rest.start && e.start < rest.end })
		p.drop(rest, "took out the text after the end")
	} else if p.at < len(p.tokens) {
		p.failed = true
	}
}

// goesOn reports whether anything from the token at i on looks like JSON, and not like a few stray words.
func (p *parser) goesOn(i int) bool {
	return p.token(p.past(i, ",}]w")).kind != endOfText
}

func (p *parser) newline() string {
	if strings.Contains(p.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (p *parser) value() {
	p.depth++
	defer func() { p.depth-- }()
	switch t := p.token(p.at); {
	case p.failed || p.depth > jsonedit.MaxDepth:
		p.failed = true
	case t.kind == '[' && p.isKey(p.at+1) && p.brackets == 0:
		p.swap("[]", "{}")
		p.members(p.keep())
	case t.kind == '{' && p.token(p.at+1).isScalar() && p.token(p.past(p.at+1, `,"w`)).kind == '}' && p.past(p.at+1, `"w`) == p.at+2:
		p.swap("{}", "[]")
		p.items(p.keep())
	case t.kind == '{':
		p.members(p.keep())
	case t.kind == '[':
		p.items(p.keep())
	case t.isScalar():
		p.quote(p.keep(), false)
		// Words that touch, or stand side by side, are one text whose quotes are in doubt.
		next := p.token(p.at)
		p.failed = p.failed || next.isScalar() && next.line == t.line && (t.kind == word || next.kind == word) && (!p.isKey(p.at) || next.start == t.end)
	default:
		p.failed = true
	}
}

// separate leaves exactly one comma before a member or an item, or none before the first.
func (p *parser) separate(needed bool) {
	if needed && p.token(p.at).kind == ',' {
		p.keep()
	} else if needed {
		p.append(",", "added a missing comma")
	}
	for p.token(p.at).kind == ',' {
		p.skip("took out a stray comma")
	}
}
