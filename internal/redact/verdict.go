package redact

import (
	"bytes"
	"slices"
)

// offer removes a value if its name, its link and its look together say that it is a secret.
func (g *reading) offer(v value) bool {
	text := g.text
	if !v.quoted {
		v = g.extent(v)
	}
	if at := bytes.Index(text[v.start:min(v.end, v.start+sample)], []byte(":-")); at > 0 && hasPrefix(text[v.start:], "${") && text[v.end-1] == '}' {
		v.start, v.end = v.start+at+len(":-"), v.end-1 // the default in ${NAME:-default}
	}
	paired := g.paired
	if user := g.userBefore(v); user > 0 {
		v.start, paired = v.start+user, true
	}
	c := candidate{reading: g, value: v, afterUser: paired, word: text[v.start:min(v.end, v.start+sample)]}
	if c.look = lookOf(c.word); !c.isSecret() {
		return false
	}
	if !v.quoted && v.end-v.start >= sample {
		v.end = max(v.end, bareAt(text, v.start, len(text)).end)
	}
	g.remove(v).unsure = !c.isCertain()
	return true
}

// userBefore returns the length of the user and the colon in a value such as that of "auth admin:X", or 0.
func (g *reading) userBefore(v value) int {
	if g.link != apart || g.closed || g.wrapped || !wordList(" auth --auth creds credentials ").has(g.name()) {
		return 0
	}
	word := g.text[v.start:min(v.end, v.start+sample)]
	if user := runOf(word, 0, nameByte); user > 0 && byteAt(word, user) == ':' && !isAny(byteAt(word, user+1), ":/\n") {
		return user + 1
	}
	return 0
}

// extent returns all of the unquoted value whose first word is v.
func (g *reading) extent(v value) value {
	text := g.text
	word := text[v.start:v.end]
	switch {
	case len(word) > 2 && isAny(word[0], "*_") && word[len(word)-1] == word[0] && !g.tight:
		v.start, v.end = v.end-len(bytes.TrimLeft(word, "*_")), v.start+len(bytes.TrimRight(word, "*_")) // Markdown's emphasis
		v.end = max(v.start, v.end)
	case g.link != assigned || g.operator == ":" && !g.startsLine():
		v.end = v.start + len(bytes.TrimRight(word, ".,:")) // the end of a sentence
	}
	if g.link != assigned {
		return v
	}
	if isHeaderName(g.name()) {
		return headerValue(text, g.name(), v)
	}
	// A line of settings has no need of quotes around several words.
	if !g.wrapped && byteAt(text, v.end) == ' ' && (lookOf(word) == wordy || g.secrecy == private) && g.startsLine() {
		rest := bytes.TrimRight(upTo(text[v.end:lineEnd(text, v.end, sample)], "#"), " ")
		if !bytes.Contains(rest, []byte(" -")) && !slices.ContainsFunc(rest, func(c byte) bool { return !is(c, tokenByte) && c != ' ' }) {
			v.end += len(rest)
		}
	}
	return v
}

// A candidate is a value that a reading has reached.
type candidate struct {
	*reading
	value value
	word  []byte // its start, which is all that is judged
	look  look
	// afterUser says that it is the second of a pair, whose first is a user.
	afterUser bool
}

// isCertain reports whether the evidence for a secret is strong enough to remove it wherever else it turns up.
// A mistake about a name in code would take that name out of the whole session.
func (c candidate) isCertain() bool {
	switch {
	case c.secrecy == private:
		return c.look == generated
	case c.look == wordy:
		return c.secrecy == secret && c.link == assigned && (!isTypeName(c.word) || !c.inCode())
	case c.value.quoted && c.link == assigned, isJumbled(c.word) && bytes.ContainsAny(c.word, digits):
		return true
	}
	return !isTypeName(c.word) || !c.inCode()
}

// isTypeName recognises three or more words that capitals divide, with no number at the end: PK11SlotInfo, _DSAPrivateKey.
func isTypeName(word []byte) bool {
	count := 0
	for piece := range pieces(word) {
		if len(piece) >= 3 && isUpper(piece[0]) && !isDigit(piece[1]) || count == 0 {
			count++
		}
	}
	return count >= 3 && runOf(word, 0, tokenByte) == len(word) && isLower(word[len(word)-1]) && bytes.IndexByte(word, '-') < 0
}

// isCode recognises a value that its place shows to be a part of a program: an unquoted
// argument or parameter, a key's type in an annotation, or a key on a keyboard.
func (c candidate) isCode() bool {
	if !c.value.quoted {
		isName := !isDigit(c.word[0]) && runOf(c.word, 0, nameByte) == len(c.word) && !isJumbled(c.word)
		return c.link == listed && c.depth > 0 && (isName || c.next() != ')' && isTypeName(c.word))
	}
	isAnnotation := c.operator == ":" && !c.closed && bytes.HasSuffix(c.word, []byte("Key")) && isTypeName(c.word) && isAny(c.next(), ",)=")
	return hasSuffixFold(c.name(), "key") && (len(c.word) == 1 || isAnnotation)
}

func (c candidate) isSecret() bool {
	switch {
	case c.secrecy == private && c.link == assigned && !c.wrapped:
		return !harmless(c.word) && (c.value.quoted || !isNonValue(c.word) && !c.isVariableInCode())
	case c.look == blank, isFolder(c.name(), c.word), c.isCode():
		return false
	case c.link == apart && !c.wrapped && c.inNetrc():
		return true
	case c.wrapped && c.link == apart: // below a heading
		return c.look >= chosen && isMixed(c.word) && len(c.word) >= 8 && c.endsLine() && (c.value.quoted || !isVariable(c.word)) && !c.inCode()
	case c.look == generated && c.secrecy == doubtful && !c.value.quoted && runOf(c.word, 0, bearerByte) < len(c.word):
		return !c.inCode()
	case c.look == generated:
		return c.value.quoted || !isVariable(c.word) && (c.secrecy > doubtful || c.link == assigned || c.link == listed)
	case c.secrecy == doubtful, c.isCount():
		return false
	case c.secrecy == secretish && hasSuffixFold(c.name(), "key") && c.name()[0] != '-' && !c.isSetting() && c.inCode():
		return false // STORAGE_KEY = "cart-v2"
	case c.look == wordy && isCoined(c.word) && c.takesPassphrase():
		return true
	case c.link != assigned:
		return c.isLooseSecret()
	case !c.value.quoted:
		return c.isBareSecret()
	case c.look == chosen:
		return true
	case isLabel(c.name(), c.word), c.list && len(c.word) > 3 && (allCommon(c.word) || bytes.IndexByte(c.word, ' ') > 0):
		return false
	}
	return c.secrecy >= secret || isOddWords(c.word) && !c.inCode()
}

// takesPassphrase reports whether the name is explicit, and the value stands where nothing but its value would.
func (c candidate) takesPassphrase() bool {
	explicit := c.secrecy >= secret || c.afterUser || c.isFlag() || isConstant(c.name()) && len(c.name()) > len("TOKEN") ||
		c.link == assigned && hasSuffixFold(c.name(), "pass")
	switch {
	case !explicit, c.wrapped, isLabel(c.name(), c.word):
		return false
	case !c.value.quoted:
		ends := c.link == assigned || c.link == apart && !c.closed && (c.endsLine() || isAny(c.next(), ";-"))
		return ends && (!c.isVariableInCode() || string(lastWord(c.text, c.value.start)) == "BY")
	case c.link == listed: // not the next in a list of names
		return c.next() == ')' && (!c.closed || c.opensCall()) || hasPrefix(c.name(), "--")
	case c.link == computed: // not an index
		return isAny(c.next(), "),}")
	}
	return c.text[c.value.start-1] != '`'
}

// opensCall reports whether the string that holds the name is the first argument of a call, and not of a tuple.
func (c candidate) opensCall() bool {
	open := c.before(c.start - 1)
	return byteAt(c.text, open) == '(' && is(byteAt(c.text, open-1), alnumByte)
}

func (c candidate) isVariableInCode() bool { return isVariable(c.word) && c.inCode() }

// isCount recognises a number, or a sign, that is too short to be taken for a secret under this name.
func (c candidate) isCount() bool {
	number := len(bytes.Trim(c.word, digits+".")) == 0
	if c.secrecy == secretish {
		return len(c.word) < 3 || number && len(c.word) < 8 || isColour(c.word)
	}
	return number && !c.value.quoted && !c.isSetting() && (len(c.word) < 4 || len(c.word) < 6 && isConstant(c.name()))
}

// isLooseSecret judges a value that no operator ties to its name.
func (c candidate) isLooseSecret() bool {
	word := c.word
	scheme, credential, _ := bytes.Cut(word, []byte(" "))
	switch {
	case isHeaderName(c.name()) && c.value.quoted && isScheme(scheme):
		return lookOf(credential) >= chosen
	case c.isFlag() && c.value.quoted:
		return c.look == chosen || !isLabel(c.name(), word)
	case c.value.quoted && c.secrecy >= secret && isPassphrase(word) && c.text[c.value.start-1] != '>':
		return c.link == apart && !c.closed || c.link == listed && c.next() == ')'
	case bytes.IndexByte(word, ' ') >= 0, isConstant(word) && !isDigit(word[len(word)-1]), bytes.EqualFold(c.name(), []byte("pass")):
		return false
	case c.look == wordy:
		return c.isLooseWord()
	case c.isFlag():
		return true
	case len(word) < shortestSeen, c.secrecy == secretish && (len(word) < 8 || allCommon(word)):
		return false
	case c.value.quoted:
		return c.link != listed || !isVariable(word) || c.next() == ')' // not the next in a list of names
	}
	// In prose, a reference is written much as a password is: RFC2617, a/b=1.
	return slices.ContainsFunc(word, isLower) && bytes.ContainsAny(word, digits) && !bytes.ContainsAny(word, "/=:,;()[]") && !c.isVariableInCode()
}

// isLooseWord accepts only a word that is no everyday one, in a place that takes nothing else.
func (c candidate) isLooseWord() bool {
	word := c.word
	if c.link == computed || c.secrecy < secret && !c.isFlag() || len(word) < shortestSeen || !plainWord(word) || isLabel(c.name(), word) {
		return false
	}
	if isCommon(word) && (!stockPasswords.has(word) || c.link == listed) {
		return false
	}
	switch {
	case c.value.quoted && c.link == listed: // setPassword("X"), define('PASSWORD', 'X')
		return c.next() == ')' && (!c.closed || c.opensCall())
	case c.value.quoted:
		return c.text[c.value.start-1] != '`'
	case c.isFlag():
		return c.value.start == c.end+1 && (c.endsLine() || c.next() == '-')
	}
	return c.link == apart && !c.closed && c.value.end == c.value.next && c.endsLine() && isLower(word[0]) && c.startsLine() && !c.inCode()
}

// isBareSecret judges an unquoted value after an operator.
func (c candidate) isBareSecret() bool {
	word := c.word
	switch {
	case c.wrapped:
		return c.look == chosen && c.endsLine() && len(word) >= shortestSeen && !bytes.ContainsAny(word, ":=") && !isVariable(word) && !c.inCode()
	case c.isSetting():
		return !c.isArgument() || !isVariable(word)
	case isHeaderName(c.name()) && bytes.ContainsAny(word, " ="):
		first, rest, _ := bytes.Cut(word, []byte(" "))
		return isScheme(first) && !isEnglish(rest) || c.operator == ":" && !isScheme(first) && bytes.IndexByte(first, '=') > 0
	case c.look == chosen && !isVariable(word):
		if c.secrecy == secretish && c.operator != ":" && !c.tight && len(word) < 8 {
			return false // a rule of a grammar
		}
		return isMixed(word) || !c.inCode() || c.tight && len(word) >= shortestSeen && c.endsLine()
	case bytes.IndexByte(word, '.') > 0 && isVariable(word), !is(word[0], alnumByte), c.look == wordy && isLabel(c.name(), word):
		return false
	}
	return c.isBareWord()
}

// isBareWord judges an unquoted value that could as well be a variable, a type or the start of a sentence.
func (c candidate) isBareWord() bool {
	word := c.word
	ordinary := c.look == wordy && allCommon(word) && !stockPasswords.has(word) && !isBoast(word)
	inPairs := c.tight && !c.isArgument() && !c.endsLine() && isAny(byteAt(c.text, c.start-1), " ?&;\"'") && bytes.IndexByte(c.name(), '.') < 0
	switch {
	case inPairs && !ordinary && len(word) >= shortestSeen && (c.secrecy >= secret || isOddWords(word) && !c.inCode()):
		return true // a query, a connection string or a log
	case c.inCode(), c.secrecy == secretish && c.look == wordy && (!isOddWords(word) || !c.tight && !c.startsLine()):
		return false
	case c.tight || c.look == chosen:
		return !c.isArgument() || !ordinary
	case ordinary:
		return false
	case c.endsLine() && c.startsLine():
		return true
	}
	endsClause := isAny(c.next(), "\r\n,}") && c.value.end == c.value.next
	return endsClause && plainWord(word) && len(word) >= shortestSeen && !isCommon(word)
}

// isMixed reports whether a word has letters and digits, and nothing that an expression would have.
func isMixed(word []byte) bool {
	hasLetter := slices.ContainsFunc(word, func(c byte) bool { return isLower(c) || isUpper(c) })
	return len(word) > 3 && hasLetter && bytes.ContainsAny(word, digits) && is(word[0], alnumByte) && !bytes.ContainsAny(word, "()[]{},;|<>=")
}

// next returns the first byte after the value and any blanks.
func (c candidate) next() byte {
	return byteAt(c.text, skipBlanks(c.text[:min(len(c.text), c.value.next+sample)], max(c.value.next, c.value.end)))
}

func (c candidate) endsLine() bool   { return isAny(c.next(), "\r\n#") }
func (c candidate) isArgument() bool { return isAny(c.next(), ",)") }
func (c candidate) inCode() bool     { return c.indexed || inCode(c.text, c.value.start) }

func (g *reading) isFlag() bool {
	return hasPrefix(g.name(), "-") && len(g.name()) > 2 && g.link == apart && !g.closed
}

// before returns the offset of the last byte before i that is no space.
func (g *reading) before(i int) int {
	_, end := wordBefore(g.text, max(i, 0), " ")
	return end - 1
}

// isSetting recognises NAME=value as a shell and a .env file have it, where whatever follows is a literal.
func (g *reading) isSetting() bool { return g.tight && isConstant(g.name()) && g.startsLine() }

// inNetrc recognises "machine HOST login USER password", on one line or several.
func (g *reading) inNetrc() bool {
	if string(g.name()) != "password" {
		return false
	}
	words := bytes.Fields(g.text[max(g.start-sample, 0):g.start])
	n := len(words)
	return n >= 3 && string(words[n-2]) == "login" && (string(words[n-3]) == "default" || n >= 4 && string(words[n-4]) == "machine")
}
