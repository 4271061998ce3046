package redact

import (
	"bytes"
	"slices"
	"strings"
)

// maxLevel is how often JSON may be carried in a string of JSON that is itself
// carried in a string. Deeper text is still searched, as plain text.
const maxLevel = 8

// scan adds the secrets in text to r.spans, at offsets in text.
func (r *Redactor) scan(text []byte, level int) {
	signs := signsIn(text)
	done := 0 // text before this was JSON, or has been searched as plain text
	for from := 0; level < maxLevel && signs&bracket != 0; {
		start := nextJSON(text, from)
		if start < 0 {
			break
		}
		w := walker{r: r, src: text, level: level}
		end, err := w.value(start, 0, place{})
		// What a failed walk found stands, since the JSON may only be cut short.
		if err == nil {
			r.scanPlain(text[done:start], done, signs)
			done = end
		}
		from = max(end, start+1)
	}
	r.scanPlain(text[done:], done, signs)
	if len(r.literals)+len(r.patterns)+len(r.homes) > 0 {
		r.findKnown(text)
	}
}

// nextJSON returns the start of the next thing that opens as JSON does, or -1.
func nextJSON(text []byte, from int) int {
	if from == 0 {
		if start := skipSpace(text, 0); start < len(text) && text[start] == '[' {
			return start
		}
	}
	for from < len(text) {
		i := bytes.IndexByte(text[from:], '{')
		if i < 0 {
			break
		}
		next := skipSpace(text, from+i+1)
		if next < len(text) && text[next] == '"' {
			return from + i
		}
		from = next
	}
	return -1
}

func (r *Redactor) scanPlain(text []byte, base int, signs sign) {
	if len(text) < len("pwd=x") {
		return
	}
	r.findShapes(text, base)
	if signs&colon != 0 {
		r.findPairs(text, base, ':')
	}
	if signs&equals != 0 {
		r.findPairs(text, base, '=')
	}
	if signs&hyphen != 0 {
		r.findFlags(text, base)
	}
	if signs&angle != 0 {
		for i := nextByte(text, 0, '<'); i >= 0; i = nextByte(text, i+1, '<') {
			if i+1 < len(text) && text[i+1] == '/' {
				r.elementAt(text, i, base)
			}
		}
	}
}

func (r *Redactor) findPairs(text []byte, base int, separator byte) {
	for i := nextByte(text, 0, separator); i >= 0; {
		i = nextByte(text, max(r.pairAt(text, i, base), i+1), separator)
	}
}

func (r *Redactor) findFlags(text []byte, base int) {
	user := false
	for i := nextByte(text, 0, '-'); i >= 0 && i+1 < len(text); i = nextByte(text, i+1, '-') {
		switch text[i+1] {
		case '-':
			r.flagAt(text, i, base)
		case 'u':
			user = true
		}
	}
	if user && bytes.Contains(text, []byte("curl ")) {
		r.findCurlUsers(text, base)
	}
}

// flagAt finds the secret in "--token VALUE".
func (r *Redactor) flagAt(text []byte, start, base int) {
	if start > 0 && !is(text[start-1], spaceByte) {
		return
	}
	end := runOf(text, start, nameByte)
	value := skipBlanks(text, end)
	s := r.flagSecrecy(text[start:end])
	if value == end || s == public {
		return
	}
	first, last, quoted := valueAt(text, value)
	if word := text[first:last]; s.hides(word) && isFlagValue(word) && (quoted || !readsAsProse(word) && word[0] != '<') {
		r.add(base+first, base+last, KindField)
	}
}

// pairAt finds the secret in `key: value` or `key=value`, where the separator is
// at i, as logs, URLs, YAML and printed objects have them. It returns where it got to.
func (r *Redactor) pairAt(text []byte, i, base int) int {
	const longestKey = 64
	if i+1 < len(text) && (text[i+1] == '=' || text[i+1] == ':') {
		return i + 2 // a comparison, a declaration or a namespace
	}
	separator := beforeColours(text, i)
	keyEnd := separator
	for keyEnd > 0 && separator-keyEnd < 4 && (text[keyEnd-1] == ' ' || text[keyEnd-1] == '\\' || isQuote(text[keyEnd-1])) {
		keyEnd--
	}
	keyStart := keyEnd
	for keyStart > 0 && keyEnd-keyStart < longestKey && is(text[keyStart-1], nameByte) {
		keyStart--
	}
	if keyEnd-keyStart < len("pwd") {
		return i
	}
	key := text[keyStart:keyEnd]
	s := r.secrecyOf(key)
	if s <= doubtful && spacedOrQuery(text, keyStart, keyEnd) {
		s = secret
	}
	if s == public || text[i] == ':' && namesAnother(text, keyStart, i) {
		return i
	}

	at := i + 1
	if at < len(text) && text[at] == '>' && text[i] == '=' {
		at++ // "key" => "value"
	}
	tight := text[i] == '=' && keyEnd == separator && skipBlanks(text, at) == at
	at = afterColours(text, skipBlanks(text, afterColours(text, at)))
	if s == doubtful {
		const sample = 128 // bounds the work on a long value that is then refused
		if start, end, _ := valueAt(text[:min(len(text), at+sample)], at); !generated(text[start:end]) {
			return i
		}
	} else if end := r.collectionAt(text, keyStart, at, base); end > at {
		return end
	}
	start, end, quoted := valueAt(text, at)
	header := isHeader(key)
	if !quoted && header {
		end = headerEnd(text, start, key)
	}
	value := text[start:end]
	switch {
	case !s.hides(value):
		return max(start, end-longestKey)
	case harmless(value), isFolder(key, value), header && aboutAuthorization(value):
		return end
	case quoted:
	case isCode(value) && (!tight || !isChosen(value)):
		return max(start, end-longestKey)
	case s == secretish && len(value) < shortLiteral && len(bytes.Trim(value, digits)) == 0:
		return end // a count
	case isNonValue(value):
		return end
	case s == secret && plainWord(value) && len(value) >= 6 && endsClause(text, end) && r.secrecyOf(value) == public:
		// "with password: swordfish": no sentence goes on from the word.
	case !tight && readsAsProse(value) && !ownLine(text, keyStart, end):
		return max(start, end-longestKey) // "Invalid password: try again"
	}
	r.add(base+start, base+end, KindField)
	return end
}

// spacedOrQuery recognises "API key" as two words, and short names that are
// secret only in a URL's query.
func spacedOrQuery(text []byte, keyStart, keyEnd int) bool {
	key := text[keyStart:keyEnd]
	if keyStart > 0 && (text[keyStart-1] == '?' || text[keyStart-1] == '&') {
		const shortest = 16 // ?key=name is a look-up
		named := string(key) == "key" || string(key) == "sig" || bytes.HasSuffix(key, []byte("ignature"))
		return named && runOf(text[:min(len(text), keyEnd+1+shortest)], keyEnd+1, bearerByte) == keyEnd+1+shortest
	}
	return len(key) == 3 && keyStart >= 4 && key[0]|0x20 == 'k' && bytes.EqualFold(text[keyStart-4:keyEnd], []byte("api key"))
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// valueAt returns the bounds of the value that starts at i, without its quotes.
func valueAt(text []byte, i int) (start, end int, quoted bool) {
	// Python and Rust print b'…', SecretStr('…') and Some("…").
	for _, wrapper := range []string{"b'", `b"`, "u'", "SecretStr('", `Some("`} {
		if bytes.HasPrefix(text[i:], []byte(wrapper)) {
			i += len(wrapper) - 1
			break
		}
	}
	open := i
	for open < len(text) && open-i < 8 && text[open] == '\\' {
		open++
	}
	if open == len(text) || !isQuote(text[open]) {
		end = i
		for unclosed := 0; end < len(text) && !is(text[end], spaceByte); end++ {
			switch {
			case text[end] == '(':
				unclosed++
			case text[end] == ')' && unclosed > 0:
				unclosed--
			case endsValue(text, end):
				return i, end, false
			}
		}
		return i, end, false
	}
	// The closing quote is escaped just as the opening one is.
	escapes := open - i
	start = open + 1
	for end = start; end < len(text) && text[end] != '\n'; end++ {
		if text[end] != text[open] {
			continue
		}
		before := len(text[start:end]) - len(bytes.TrimRight(text[start:end], `\`))
		if before%(2*escapes+2) == escapes {
			return start, end - escapes, true
		}
	}
	return start, end, true
}

// endsValue reports whether the punctuation at i is followed by something new,
// and so is not part of an unquoted secret.
func endsValue(text []byte, i int) bool {
	switch text[i] {
	case escape:
		return true
	case '"', '\'', '`':
		return i+1 == len(text) || !is(text[i+1], alnumByte)
	case '&', ';', ',':
		next := runOf(text, i+1, nameByte)
		return i+1 == len(text) || is(text[i+1], spaceByte) || isQuote(text[i+1]) || next > i+1 && next < len(text) && text[next] == '='
	case '}', ')':
		return i+1 == len(text) || !is(text[i+1], alnumByte) && !bytes.Contains(text[max(0, i-64):i], []byte("${"))
	case '\\':
		return i+1 < len(text) && (text[i+1] == 'n' || text[i+1] == 'r' || text[i+1] == '"')
	}
	return false
}

func isHeader(key []byte) bool {
	return hasSuffixFold(key, "authorization") || hasSuffixFold(key, "cookie")
}

func hasSuffixFold(s []byte, suffix string) bool {
	return len(s) >= len(suffix) && bytes.EqualFold(s[len(s)-len(suffix):], []byte(suffix))
}

// headerEnd returns the end of an unquoted header's value, which can hold spaces.
func headerEnd(text []byte, start int, key []byte) int {
	_, end, _ := valueAt(text, start)
	if hasSuffixFold(key, "cookie") && bytes.Contains(text[start:end], []byte("=")) {
		for end < len(text) && text[end] != '\n' && text[end] != '\r' && text[end] != '\\' && !isQuote(text[end]) {
			end++
		}
	} else if isScheme(text[start:end]) {
		if first, last, quoted := valueAt(text, skipBlanks(text, end)); first < last && !quoted {
			return last
		}
	}
	return end
}

func isScheme(word []byte) bool {
	return len(word) <= len("negotiate") &&
		slices.Contains([]string{"bearer", "basic", "token", "digest", "apikey", "bot", "negotiate"}, strings.ToLower(string(word)))
}
