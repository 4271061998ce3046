package redact

import "bytes"

// This file is about what the layout of lines says: where a line's own text starts,
// which lines belong to a name, and that a value has the rest of its line to itself.

// afterGutter returns where the own text of the line at i starts, past what an editor,
// grep, diff or a comment puts before each line.
func afterGutter(text []byte, i int) int {
	text = text[:lineEnd(text, i, sample)]
	start := skipBlanks(text, i)
	word := runOf(text, start, bearerByte)
	if byteAt(text, word) == ':' && isDigit(byteAt(text, word+1)) { // file:12:
		start = word + 1
	} else if file := bytes.TrimRight(text[start:max(word-1, start)], digits); byteAt(text, word-1) == '-' && len(file) > 2 && hasSuffixFold(file, "-") {
		start += len(file) // file-12-
	}
	if number := len(text) - len(bytes.TrimLeft(text[start:], digits)); number > start {
		for _, divider := range []string{":", "-", "\t", "|", " |", "→"} {
			if hasPrefix(text[number:], divider) {
				i = number + len(divider)
			}
		}
	}
	at := skipBlanks(text, i)
	for _, mark := range []string{"+", "#", ">", "//", "-  "} {
		if hasPrefix(text[at:], mark) {
			return at + len(bytes.TrimSpace([]byte(mark)))
		}
	}
	return i
}

// indentAt returns how far i is from the start of its line's own text.
func indentAt(text []byte, i int) int {
	return i - min(afterGutter(text, lineStart(text, i, sample)), i)
}

// startsLine reports whether only indentation, a bullet or a shell's keyword stands before the name.
func (m *mention) startsLine() bool {
	from := lineStart(m.text, m.start, sample)
	if byteAt(m.text, from-1) != '\n' {
		return false
	}
	before := bytes.Trim(m.text[m.start-indentAt(m.text, m.start):m.start], " \t-#*\"'")
	return len(before) == 0 || wordList(" export set env arg ").has(before)
}

// jumble returns the rest of a line of settings if it is one word as a password manager makes them.
// Its signs would end any other unquoted value, or make it an expression.
func (g *reading) jumble() (value, bool) {
	if g.link != assigned || g.depth > 0 || g.wrapped || g.secrecy <= doubtful || g.quoteAhead() >= 0 {
		return value{}, false
	}
	line := g.text[g.i:lineEnd(g.text, g.i, sample)]
	word := upTo(line, " \t")
	if rest := bytes.TrimSpace(line[len(word):]); len(rest) > 0 && rest[0] != '#' || !isJumbled(word) || !g.startsLine() {
		return value{}, false
	}
	// A statement ends as one does, and a setting has no quotes but its own.
	isStatement := !g.isSetting() && isAny(word[len(word)-1], ",;)]") && !bytes.ContainsAny(word, "@#%^")
	isEnclosed := isQuote(byteAt(g.text, g.start-1)) || bytes.Contains(word, []byte(`\n`))
	return value{start: g.i, end: g.i + len(word), next: g.i + len(word)}, !isStatement && !isEnclosed && !isTemplate(word)
}

// mostMembers is how many lines of a block are read.
const mostMembers = 64

// block removes the secrets among the members of a list, a map or a section that a secret's name heads.
// Such a block also holds names and settings, so a member goes only if it looks like a secret itself.
func (m *mention) block() {
	text := m.text
	end := lineEnd(text, m.end, sample)
	opener := string(bytes.Trim(text[m.end:end], " \"'"))
	section := opener == "]" && byteAt(text, m.start-1) == '['
	if m.secrecy < secret || !section && (len(opener) > len(":= {") || len(bytes.Trim([]byte(opener), ":= {")) > 0 || opener == "" || !m.startsLine()) {
		return
	}
	indent := indentAt(text, m.start)
	for range mostMembers {
		if end = nextByte(text[:min(len(text), end+len("\r\n"))], end, '\n'); end < 0 {
			return
		}
		at := skipBlanks(text, afterGutter(text, end+1))
		end = lineEnd(text, at, longestSeen)
		item := hasPrefix(text[at:end], "- ")
		if depth := indentAt(text, at); at == end || text[at] == '[' || !section && (depth < indent || depth == indent && !item) {
			return
		}
		if item {
			at = skipBlanks(text[:end], at+1)
		}
		m.member(at, end, item)
	}
}

// member judges one line of a block: a value, or a key and a value.
func (m *mention) member(at, end int, item bool) {
	text := m.text[:end]
	key := bytes.Trim(upTo(text[at:], ":="), " \"'")
	if after := at + len(upTo(text[at:], ":=")); after+1 < end && runOf(key, 0, nameByte) == len(key) && text[after+1] != '=' {
		at, item = skipBlanks(text, after+1), false
	} else if key = nil; !item {
		return
	}
	v, quoted := quotedAt(text, at)
	if !quoted {
		v = bareAt(text, at, longestSeen)
	}
	word, verdict := text[v.start:v.end], m.r.verdictOn(key)
	if item && hasSuffixFold(m.name(), "passwords") && isCoined(word) {
		m.r.addNamed(m.base+v.start, m.base+v.end, m.name()).unsure = true
		return
	}
	if verdict.kept || verdict.role != noRole && verdict.role != holding && string(key) != "key" || isAboutSecret(key) || !quoted && isVariable(word) {
		return
	}
	certain := verdict.role == holding || hasSuffixFold(m.name(), "passwords") || item && !hasSuffixFold(m.name(), "secrets")
	if l := lookOf(word); l == generated && !isExpression(word) || l == chosen && certain && len(word) >= shortestSeen && !isExpression(word) {
		m.r.addNamed(m.base+v.start, m.base+v.end, m.name())
	}
}
