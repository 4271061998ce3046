package redact

import "bytes"

// A value is a literal or a word in a text, without its quotes.
type value struct {
	start, end int
	next       int // the offset after its closing quote
	quoted     bool
}

// quotedAt returns the string that opens at i, however deeply its quotes are escaped.
// It reports false if there is no quote, or if the quote ends a string and opens none.
func quotedAt(text []byte, i int) (value, bool) {
	const longest = 8 << 10
	open := i
	for open < len(text) && open-i < 8 && text[open] == '\\' {
		open++
	}
	if open == len(text) || !isQuote(text[open]) {
		return value{}, false
	}
	quote, escapes, start := text[open], open-i, open+1
	if byteAt(text, start) == quote && byteAt(text, start+1) == quote { // Python's """
		if size := bytes.Index(text[start+2:min(len(text), start+longest)], text[open:open+3]); size >= 0 {
			return value{start + 2, start + 2 + size, start + 5 + size, true}, true
		}
	}
	v := value{start: start, quoted: true}
	for v.end = start; v.end < len(text) && text[v.end] != '\n' && v.end-start < longest; v.end++ {
		if text[v.end] != quote {
			continue
		}
		// The closing quote is escaped just as the opening one is.
		before := v.end - start - len(bytes.TrimRight(text[start:v.end], `\`))
		if before%(2*escapes+2) == escapes {
			v.end, v.next = v.end-escapes, v.end+1
			break
		}
	}
	closed := v.next > 0
	v.next = max(v.next, v.end)
	// What follows the end of a string is code: "Password: " + name + "!"
	if content := text[start:min(v.end, start+sample)]; len(content) > 0 && isAny(content[0], " \t\r,;)]}+.:>|") {
		return v, closed && (lookOf(content) == generated || isJumbled(content) && bytes.ContainsAny(content, "@#$%^~"))
	}
	return v, closed || v.end == len(text) || v.end-start == longest
}

// bareAt returns the unquoted word that starts at i, or at most limit bytes of it.
func bareAt(text []byte, i, limit int) value {
	end := i
	for unclosed := 0; end < len(text) && end-i < limit && !is(text[end], spaceByte); end++ {
		if c := text[end]; c == '(' {
			unclosed++
		} else if c == ')' && unclosed > 0 {
			unclosed--
		} else if !is(c, alnumByte) && endsValue(text, i, end) {
			break
		}
	}
	return value{start: i, end: end, next: end}
}

// endsValue reports whether the punctuation at i is followed by something new,
// and so is not part of the unquoted secret that begins at start.
func endsValue(text []byte, start, i int) bool {
	next := byteAt(text, i+1)
	switch text[i] {
	case escape:
		return true
	case '"', '\'', '`':
		return !is(next, alnumByte) || i > start && isAny(text[i-1], "([=")
	case '&', ';', ',':
		name := runOf(text[:min(len(text), i+longestName)], i+1, nameByte)
		return is(next, spaceByte) || isQuote(next) || next == '\\' || name > i+1 && isAny(byteAt(text, name), "=:")
	case '}':
		return !is(next, alnumByte) && bytes.IndexByte(text[max(start, i-longestName):i], '{') < 0
	case ')':
		return !is(next, alnumByte)
	case '<':
		return next == '/'
	case '\\':
		return next == 'n' || next == 'r' || next == '"'
	}
	return false
}

func isHeaderName(name []byte) bool {
	return hasSuffixFold(name, "authorization") || hasSuffixFold(name, "cookie")
}

// headerValue extends the first word of an unquoted header's value over the rest, which can hold spaces.
func headerValue(text, name []byte, v value) value {
	word := text[v.start:v.end]
	if hasSuffixFold(name, "cookie") && bytes.IndexByte(word, '=') > 0 {
		for v.end < len(text) && !isAny(text[v.end], "\r\n\\\"'`") {
			v.end++
		}
	} else if isScheme(word) {
		if rest := bareAt(text, skipBlanks(text, v.end), len(text)); rest.start < rest.end {
			v.end = rest.end
		}
	}
	v.next = v.end
	return v
}

// yamlBlock returns the lines after the | or > at i that are indented further than their key.
func yamlBlock(text []byte, keyStart, i int) (value, bool) {
	header, rest, ok := bytes.Cut(text[i+1:min(len(text), i+4)], []byte("\n"))
	if !ok || len(bytes.Trim(header, "+-\r")) > 0 {
		return value{}, false
	}
	at := min(len(text), i+4) - len(rest)
	column := keyStart - lineStart(text, keyStart, sample)
	v := value{start: skipBlanks(text, at), quoted: true}
	for line := range bytes.Lines(text[at:]) {
		if skipBlanks(line, 0) <= column {
			break
		}
		v.end = at + len(bytes.TrimRight(line, "\r\n"))
		at += len(line)
	}
	v.next = v.end
	return v, v.start < v.end
}

// isExpression reports whether an unquoted word opens a structure, or is a call, a look-up or a generic type.
func isExpression(word []byte) bool {
	name := 0
	for name < len(word) && (is(word[name], nameByte) || isAny(word[name], "$:?!*&@>")) {
		name++
	}
	switch {
	case name == len(word):
		return false
	case name == 0:
		return isAny(word[0], "{[(<") && lookOf(word) < generated
	}
	// Summer(2024) is a password, and argv[2] is not.
	return isAny(word[name], "([{<") && !scrambled(word[:name]) &&
		(word[len(word)-1] != ')' || len(word)-name < 5 || len(bytes.Trim(word[name:], "()"+digits)) > 0)
}

// isVariable reports whether an unquoted word reads as a name in code: key, $key, this.#key, &keys, key2.
func isVariable(word []byte) bool {
	word = bytes.TrimRight(bytes.TrimLeft(word, "&*!$@:."), "?!:")
	for _, c := range word {
		if !is(c, alnumByte) && !isAny(c, "_.$?#:>-") {
			return false
		}
	}
	if len(word) == 0 || isDigit(word[0]) || bytes.Count(word, []byte("-")) != bytes.Count(word, []byte("->")) {
		return false
	}
	words, named, numbered := 0, false, false
	for piece := range pieces(word) {
		if len(piece) >= 3 && !isDigit(piece[0]) && isCommon(piece) {
			words++
		}
		named, numbered = named || secretWords.has(piece), numbered || isDigit(piece[0]) && len(piece) > 2
	}
	switch {
	case named && words > 1 && !isDigit(word[len(word)-1]): // testRSA2048Key
		return true
	case scrambled(word):
		return false
	}
	return !isChosen(word) || bytes.IndexByte(word, '.') > 0 || !numbered && allCommon(word)
}

// inCode reports whether the text around i is a program's, where a literal has quotes.
func inCode(text []byte, i int) bool {
	const reach = 240
	around := text[max(i-reach, 0):min(len(text), i+reach)]
	for n := 1; n < len(around); n++ {
		switch c := around[n]; {
		case c == '(' && is(around[n-1], alnumByte), c == '\n' && isAny(around[n-1], ";{"):
			return true
		case c == ' ' && n >= 5 && isLower(around[n-1]):
			if start, _ := wordBefore(around, n, ""); isKeyword(around[start:n]) {
				return true
			}
		}
	}
	return around[len(around)-1] == ';'
}

func isKeyword(word []byte) bool {
	switch string(word) {
	case "const", "let", "var", "def", "func", "return", "import", "class":
		return true
	}
	return hasPrefix(word, "self.") || hasPrefix(word, "this.")
}
