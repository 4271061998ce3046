package redact

import "bytes"

// A link is what stands between a name and a value. One reading serves every
// notation: it steps over whatever joins the two, and the link that it ends with
// decides how much the value must look like a secret.
type link uint8

const (
	apart    link = iota // blanks and small words: password is X, ENV API_KEY X, PASSWORD 'X'
	listed               // a comma, a bar or a parenthesis: ("API_KEY", "X"), | password | X |
	assigned             // an operator: password = X, password: X, <password>X
	// computed is an expression or a type, which may hold a literal or lead to one: password = decode("X").
	computed
)

// The bounds on one reading, which keep the time linear.
const (
	mostSteps    = 16
	furthestStep = 256
)

// A reading goes from a name towards its value.
type reading struct {
	*mention
	i     int
	link  link
	depth int  // how many brackets have opened since the name
	list  bool // the value is a list, all of whose strings are secret
	// operator is the last one, and tight says that it has no blank on either side.
	operator string
	tight    bool
	closed   bool // a quote has ended the string that the name is in
	wrapped  bool // the reading has left the name's line
	indexed  bool // the name has an index, as only a program's has
	paired   bool // another string has come before, as a user does before a password
}

func (m *mention) findValue() {
	if m.isOtherName() {
		return
	}
	if argument, isTyped := m.typing(); isTyped {
		if v, ok := quotedAt(m.text, argument); ok && lookOf(m.text[v.start:v.end]) != blank {
			m.remove(v)
		}
		return
	}
	if m.readFrom(m.end) {
		return
	}
	if end, found := m.sibling(); found {
		m.readFrom(end)
	}
	m.block()
}

// isOtherName reports whether the word is a host, a file, a closing tag or a test's
// verdict: http://auth:8080/, src/token:12, "PASS: TestLogin".
func (m *mention) isOtherName() bool {
	before, after := byteAt(m.text, m.start-1), byteAt(m.text, m.end)
	port := after == ':' && isDigit(byteAt(m.text, m.end+1)) && (before == '/' || before == '@')
	return port || string(m.name()) == "PASS" && after != '='
}

// readFrom reports whether it removed a value.
func (m *mention) readFrom(i int) bool {
	g, before := reading{mention: m, i: i}, len(m.r.spans)
	if byteAt(m.text, i) == ' ' && hasSuffixFold(m.text[:m.start], "ENV ") && isConstant(m.name()) && m.startsLine() {
		g.link, g.tight = assigned, true // a Dockerfile's older way to write NAME=value
	}
	for n := 0; n < mostSteps && g.i < i+furthestStep || g.list && len(m.r.spans) > before; n++ {
		if g.i = afterColours(m.text, skipBlanks(m.text, afterColours(m.text, g.i))); g.i >= len(m.text) || !g.step() {
			break
		}
	}
	return len(m.r.spans) > before
}

// step reads one token, and reports whether the value may still lie ahead.
func (g *reading) step() bool {
	text, c := g.text, g.text[g.i]
	// Rust's lifetime, C#'s accessors and a page's field are in the way, and say nothing.
	for _, filler := range []string{"&'static ", "{ get; set; }", "{ get; }", "{ get; init; }", ").value "} {
		if c == filler[0] && hasPrefix(text[g.i:], filler) {
			g.i += len(filler)
			return true
		}
	}
	if end := g.afterQualifier(); end > g.i {
		g.i = end
		return true
	}
	if v, found := g.braced(); found {
		g.remove(v)
		return false
	}
	if v, found := g.jumble(); found {
		g.remove(v)
		return false
	}
	if quote := g.quoteAhead(); quote >= 0 {
		if v, opens := quotedAt(text, quote); opens && (g.i > g.end || g.closed) && !g.endsKey() {
			return g.literal(v)
		}
		if g.link == computed || g.closed && g.link != apart {
			return false
		}
		// The name was in a string, and so was any colon after it.
		g.i, g.link, g.closed = quote+bytes.IndexAny(text[quote:], "\"'`")+1, apart, true
		return true
	}
	if g.list && !isAny(c, ",\r\n") {
		return false
	}
	if operator := g.operatorAhead(); operator != "" {
		return g.assign(operator)
	}
	switch {
	case c == '\r' || c == '\n':
		return g.nextLine()
	case c == '<' && g.link != computed && afterTags(text, g.i) > g.i:
		return g.pageText(afterTags(text, g.i))
	case c == '>' && g.link == apart:
		return g.element()
	case (c == '|' || c == '>') && g.operator == ":" && g.link == assigned:
		if v, isBlock := yamlBlock(text, g.start, g.i); isBlock {
			g.offer(v)
			return false
		}
	case g.link == assigned && g.startsBare():
		return g.word()
	}
	if is(c, alnumByte) || c >= 0x80 || g.link == apart && hasPrefix(text[g.i:], "--") {
		return g.word()
	}
	return g.sign(c)
}

// afterQualifier steps over a word that says how the value after it is stored: a YAML
// anchor or tag, as in "password: &main X", or a cipher's number, as in "secret 0 X".
func (g *reading) afterQualifier() int {
	text, c := g.text, g.text[g.i]
	end := g.i + 1
	switch {
	case isDigit(c) && g.link == apart && !g.closed && g.secrecy >= secret:
	case isAny(c, "&!") && g.link == assigned && g.operator == ":" && g.startsLine():
		if hasPrefix(text[g.i:], "!!") {
			end++
		} else if c == '!' {
			return g.i // a program's own tag, such as !Ref, is followed by a name
		}
		if end = runOf(text[:min(len(text), end+longestName)], end, tokenByte); wordList(" &mut &dyn &impl ").has(text[g.i:end]) {
			return g.i
		}
	default:
		return g.i
	}
	if next := byteAt(text, end+1); byteAt(text, end) == ' ' && (is(next, alnumByte) || isQuote(next)) {
		return end
	}
	return g.i
}

// braced returns a value that a connection string quotes with braces: Uid=sa;Pwd={X};
func (g *reading) braced() (value, bool) {
	if g.text[g.i] != '{' || !g.tight || g.link != assigned || g.secrecy < secret || byteAt(g.text, g.before(g.start)) != ';' {
		return value{}, false
	}
	line := g.text[g.i:lineEnd(g.text, g.i, sample)]
	for end := 1; end < len(line); end++ {
		if hasPrefix(line[end:], "}}") {
			end++
		} else if word := line[1:end]; line[end] == '}' {
			isLiteral := lookOf(word) != blank && !isVariable(word) && !isExpression(word) // not a format's {password}
			return value{start: g.i + 1, end: g.i + end, next: g.i + end + 1}, isLiteral
		}
	}
	return value{}, false
}

// yieldsLiteral reports whether a block that holds nothing but a string starts at i, past any blanks: { "X" }.
func yieldsLiteral(text []byte, i int) bool {
	text = text[:min(len(text), i+sample)]
	if i = skipBlanks(text, i); byteAt(text, i) != '{' {
		return false
	}
	v, quoted := quotedAt(text, skipBlanks(text, i+1))
	return quoted && byteAt(text, skipBlanks(text, v.next)) == '}'
}

// endsKey reports whether the quote at hand closes a key that stands for the name, as in "value": "…".
func (g *reading) endsKey() bool {
	return g.link == apart && !g.closed && is(byteAt(g.text, g.i-1), alnumByte)
}

// quoteAhead returns where the quote at hand starts, past a prefix such as b, N or @, or -1.
func (g *reading) quoteAhead() int {
	i := g.i
	if isAny(g.text[i], "bfruNEL@") && !is(byteAt(g.text, i-1), alnumByte) {
		if i++; g.text[g.i] == 'r' && byteAt(g.text, i) == '#' {
			i++
		}
	}
	quote := i
	for quote-i < 8 && byteAt(g.text, quote) == '\\' {
		quote++
	}
	if !isQuote(byteAt(g.text, quote)) {
		return -1
	}
	return i
}

func (g *reading) operatorAhead() string {
	rest := g.text[g.i:]
	if !isAny(rest[0], "=:!|?<") || g.link == assigned && g.tight {
		return ""
	}
	for _, operator := range []string{"===", "!==", "||=", "??=", "==", "!=", ":=", "?=", "?:", "=>", "<-", "||", "??", ":-", "::", "=", ":"} {
		if hasPrefix(rest, operator) {
			return operator
		}
	}
	return ""
}

func (g *reading) assign(operator string) bool {
	at := g.i
	g.i += len(operator)
	switch operator {
	case "::":
		return g.link == computed
	case "==", "===", "!=", "!==", "||", "??":
		// A comparison or a fallback has a literal or nothing.
		if g.i = skipBlanks(g.text, g.i); g.link == computed && isAny(operator[0], "|?") {
			g.link = apart
		}
		if g.i == len(g.text) || g.quoteAhead() < 0 || g.link != apart {
			return false
		}
		if isAny(operator[0], "|?") && g.secrecy >= secret {
			g.link = assigned
		}
		return g.link == assigned || g.operator != "" || operator[1] == '='
	}
	switch {
	case g.link == listed:
		return false
	case g.link == computed && (g.depth > 0 || operator != "=" || g.operator == "=" || g.operator == ":="):
		return g.depth > 0 && operator == "=" && hasSuffixFold(g.text[:at], "default")
	}
	// After a type, the value is assigned as it is straight after the name.
	g.link, g.operator = assigned, operator
	g.tight = operator != ":" && beforeColours(g.text, at) == g.end && !is(byteAt(g.text, afterColours(g.text, g.i)), spaceByte)
	return true
}

// startsBare reports whether a sign after an operator starts an unquoted value, and not Markdown or an expression.
func (g *reading) startsBare() bool {
	v := bareAt(g.text, g.i, sample)
	word := g.text[v.start:v.end]
	return len(bytes.Trim(word, "*_")) > 0 && !isExpression(word)
}

// sign steps over punctuation.
func (g *reading) sign(c byte) bool {
	g.i++
	switch c {
	case '(', '[', '{':
		g.depth++
		g.indexed = g.indexed || c == '[' && g.i == g.end+1
		switch {
		case c == '{' && yieldsLiteral(g.text, g.i-1):
			g.link = computed
		case c == '[' && g.link == assigned && isQuote(byteAt(g.text, skipSpace(g.text[:min(len(g.text), g.i+sample)], g.i))):
			g.list = true
		case c == '(' && g.link == assigned: // the value may be alone in parentheses
		case c == '{' && !isQuote(byteAt(g.text, g.i)):
			return false
		case c == '(' && g.link == apart && g.i == g.end+1 && !isLookUp(g.name()):
			g.link = listed
		case g.link == apart && c == '(':
			return false
		default:
			g.link = computed
		}
	case ')', ']', '}':
		if g.depth == 0 {
			return g.link == apart && (c != ')' || g.closed && yieldsLiteral(g.text, g.i)) // the end of env["KEY"], or a look-up with a default
		}
		g.depth--
		return g.link == computed
	case ',':
		if g.link == apart && g.i == g.end+1 && is(byteAt(g.text, g.i), alnumByte) && g.startsLine() { // a row of a name and a value
			g.link = listed
			return true
		}
		if g.link == apart && g.closed {
			g.link = listed
		}
		return g.list || g.depth > 0 || g.link == listed && !is(byteAt(g.text, g.i-2), alnumByte)
	case '|':
		if g.link == apart && isAny(byteAt(g.text, g.i), " \t") {
			g.link = listed
			return true
		}
		return g.link == computed
	case '*', '-':
		if c == '-' && g.closed && g.link == apart && hasPrefix(g.text[g.i:], "> ") { // "password" -> "X"
			g.i, g.link = g.i+1, listed
			return true
		}
		return g.link == computed || isAny(byteAt(g.text, g.i), " *:") // Markdown, or a dash
	default:
		return g.link == computed && isAny(c, ".&<>?_$")
	}
	return true
}

// isLookUp reports whether a function's argument is the name of a secret and not its value: getSecret("db").
func isLookUp(name []byte) bool {
	for piece := range pieces(name[bytes.LastIndexByte(name, '.')+1:]) {
		return wordList(" get read query find fetch load delete remove expect eat match parse ").has(piece)
	}
	return false
}

// nextLine goes on to the next line if this one ends where a value must follow, or is a heading.
func (g *reading) nextLine() bool {
	isHeading := g.link == apart && !g.closed && g.secrecy >= secret && g.i-g.end <= len("**") && g.startsLine()
	if !g.list && (g.wrapped || g.link != assigned && !isHeading || g.tight) {
		return false
	}
	g.i, g.wrapped = skipSpace(g.text[:min(len(g.text), g.i+sample)], g.i), true
	return true
}

func (g *reading) literal(v value) bool {
	if inner, ok := quotedAt(g.text[:v.end], v.start); ok && inner.next == v.end && g.text[v.start] == '\\' {
		v.start, v.end = inner.start, inner.end // a string in a string
	}
	g.i = v.next
	next := skipBlanks(g.text, v.next)
	if g.wrapped && !g.list && isAny(byteAt(g.text, next), ":=") {
		return false // the next line has a key of its own
	}
	// Of the strings in a call, the secret is the last: login("sam", "X").
	if g.depth > 0 && !g.list && byteAt(g.text, next) == ',' && isQuote(byteAt(g.text, skipBlanks(g.text, next+1))) {
		g.link, g.paired = listed, true
		return true
	}
	if open := v.start - len(`("`); g.link == computed && byteAt(g.text, open) == '(' && isLookUp(lastWord(g.text, open)) {
		return true // the name of what is looked up
	}
	taken := g.offer(v)
	if g.link == computed && g.depth == 0 && hasPrefix(g.text[v.next:], " : ") { // the other branch of a condition
		g.i += len(" : ")
		return true
	}
	return g.list || !taken && g.link == computed
}

// word reads an unquoted word: the value, a word that leads to it, or a part of a type or an expression.
func (g *reading) word() bool {
	text := g.text
	name := text[g.i:runOf(text[:min(len(text), g.i+longestName)], g.i, nameByte)]
	if g.link == listed && string(name) == "default" { // add_argument("--password", default="X")
		g.i, g.link = g.i+len(name), apart
		return true
	}
	isFor := string(name) == "for" || hasSuffixFold(name, "ed") && hasPrefix(text[g.i+len(name):], " for ")
	if g.link == apart && !g.wrapped && g.secrecy >= secret && isFor { // the password generated for the old router is X
		clause := upTo(text[g.i:lineEnd(text, g.i, longestName)], ",;(")
		for _, verb := range []string{" is ", ": "} {
			if at := bytes.Index(clause, []byte(verb)); at >= 0 {
				g.i += at + len(verb)
				return true
			}
		}
	}
	if g.link == apart && isConstant(g.name()) && isValueFlag(name) { // secret set API_KEY --body X
		g.i += len(name)
		return true
	}
	if g.link == apart && string(name) == "As" { // Dim password As String = "X"
		g.i, g.link = g.i+len("As"), computed
		return true
	}
	if g.link != assigned && wordList(" is was to by or default lazy ").has(name) {
		if g.i += len(name); g.link == computed && !hasSuffixFold(name, "is") {
			g.link = apart
		}
		return g.link != listed
	}
	if g.link == assigned && wordList(" some secretstr secret string ").has(name) && byteAt(text, g.i+len(name)) == '(' {
		g.i += len(name) // a wrapper that adds nothing to its value
		return true
	}
	if v := bareAt(text, g.i, sample); g.link != computed && !isExpression(text[v.start:v.end]) && g.offer(v) {
		return false
	}
	declares := g.link == apart && !g.closed && g.operator == "" && inCode(text, g.i) // var password string = "X"
	followsWord := is(byteAt(text, g.i-2), alnumByte) && text[g.i-1] == ' '
	switch {
	case g.wrapped, g.link == apart && !declares, g.link == listed && g.depth == 0:
		return false
	case g.tight && g.link == assigned && !isAny(byteAt(text, g.i+len(name)), "(["):
		return false
	case g.link == computed && g.depth == 0 && followsWord && !wordList(" new await static as ").has(lastWord(text, g.i)):
		return false // two words in a row are prose
	}
	g.i, g.link = g.i+max(len(name), 1), computed
	return true
}

func lastWord(text []byte, i int) []byte {
	start, end := wordBefore(text, i, " ")
	return text[start:end]
}

func isValueFlag(word []byte) bool { return wordList(" --value --body --secret-string ").has(word) }
