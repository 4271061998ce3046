package redact

import (
	"bytes"
	"strings"
)

// A role is what a field does for the others in its object or element.
type role uint8

const (
	noRole   role = iota
	naming        // gives the value's name: {"name": "API_KEY", "value": "…"}
	locating      // describes a field on a page: {"element": "Password input", "text": "…"}
	holding       // holds the value
	typing        // holds the value if the object describes a field on a page
	heading       // lists the columns of a table
	fact          // says something about a secret, and is not one: {"secret": {"version": 2}}
)

func roleOf(key string) role {
	parts := words(key)
	if len(parts) == 0 {
		return noRole
	}
	switch last := parts[len(parts)-1]; last {
	case "name", "key", "id", "type", "variable", "header":
		return naming
	case "element", "selector", "locator", "xpath", "target", "ref", "uid", "field", "label", "placeholder":
		return locating
	case "value":
		return holding
	case "text", "input", "keys":
		return typing
	case "columns", "cols", "headers", "fields":
		return heading
	case "version", "resolved", "integrity", "license", "expires", "expiry", "at", "age", "length", "domain", "path", "scope", "scopes", "url", "uri":
		return fact
	}
	return noRole
}

// siblings holds where the strings with a role are in one object. They are read only if the object has a value.
type siblings struct {
	labels      [6]int
	count       int
	onPage      bool
	value, text int
}

func (g *siblings) see(role role, at int) {
	switch role {
	case naming, locating:
		if g.onPage = g.onPage || role == locating; g.count < len(g.labels) {
			g.labels[g.count] = at
			g.count++
		}
	case holding:
		g.value = at
	case typing:
		g.text = at
	}
}

// stringAt returns the text of a string that has been walked, and the bounds of its bytes.
func (w *walker) stringAt(i int) (text []byte, start, end int) {
	end, text, _, err := w.r.unquote(w.src, i, w.level)
	if err == nil {
		end--
	}
	return text, i + 1, end
}

// described removes an object's value if a sibling says that it is a secret.
func (w *walker) described(g *siblings) {
	value := g.value
	if value == 0 && g.onPage {
		value = g.text
	}
	if value == 0 {
		return
	}
	var at place
	for _, i := range g.labels[:g.count] {
		label, _, _ := w.stringAt(i)
		name, s := label, w.r.secrecyOf(label)
		if g.onPage {
			name, s = w.r.secretInput(label)
		}
		if s > at.secrecy {
			at.key, at.secrecy = bytes.Clone(name), s
		}
	}
	// A result has labels and texts too, and there they are for reading.
	if at.secrecy == public || value == g.text && !w.sent && w.envelope {
		return
	}
	if text, start, end := w.stringAt(value); value != g.text || w.sent || lookOf(text) >= chosen {
		w.hide(start, end, text, &at)
	}
}

// A column is a place in the rows of a table that holds secrets.
type column struct {
	index int
	name  []byte
}

func (w *walker) underColumn(index int, cell *place) {
	for _, c := range w.columns {
		if c.index == index {
			cell.key, cell.secrecy = c.name, w.r.secrecyOf(c.name)
		}
	}
}

// list looks again at a list, from its first element, that holds a flag or a secret's name.
// It may be a command, a name with its value, or the heading of a table.
func (w *walker) list(i int, flagged bool, at place) {
	var texts [][]byte
	var bounds [][2]int
	for more := true; more && i < len(w.src) && w.src[i] == '"' && len(texts) < mostWords; {
		text, start, end := w.stringAt(i)
		texts, bounds = append(texts, bytes.Clone(text)), append(bounds, [2]int{start, end})
		i, more, _ = w.next(min(end+1, len(w.src)), ']')
	}
	switch {
	case flagged:
		for s := range w.r.commandSecrets(texts, fromList) {
			start, end := bounds[s.word][0], bounds[s.word][1]
			offsets := offsetMap{raw: w.src[start:end]}
			w.r.addNamed(start+offsets.rawAt(s.from), end, s.flag).escapes = 1
		}
	case len(texts) == 2 && w.r.secrecyOf(texts[0]) != public && w.isPair(texts[0], texts[1]):
		w.hide(bounds[1][0], bounds[1][1], texts[1], &place{key: texts[0], secrecy: w.r.secrecyOf(texts[0])})
	case at.heading || at.first:
		w.columns = nil
		for n, name := range texts {
			if w.r.secrecyOf(name) > doubtful {
				w.columns = append(w.columns, column{n, name})
			}
		}
	}
}

// isPair tells ["X-Api-Key", "…"] from a list of names, such as ["password", "user"].
func (w *walker) isPair(name, value []byte) bool {
	isHeader := func(text []byte) bool { return strings.HasPrefix(strings.ToLower(string(text)), "x-") }
	return !isHeader(value) && (isHeader(name) || isHeaderName(name) && !allCommon(value) || lookOf(value) >= chosen && !isVariable(value))
}

// sibling returns the end of the word that introduces the value, if the name at m is
// itself a value, as in key="ApiKey" value="…". That word then stands for the name.
func (m *mention) sibling() (end int, found bool) {
	const furthest = 240
	text := m.text
	start, keyEnd := wordBefore(text, m.start, " =:>\"'\\")
	if byteAt(text, m.start-1) == '/' { // the name ends a path: /prod/db/password
		start, keyEnd = wordBefore(text, bytes.LastIndexAny(text[max(m.start-longestName, 0):m.start], " \"'=")+max(m.start-longestName, 0)+1, " =:\"'\\")
	}
	joined := len(bytes.TrimSpace(text[keyEnd:m.start])) > 0 || hasPrefix(text[start:], "--")
	if !joined || m.r.verdictOn(text[start:keyEnd]).role != naming {
		return 0, false
	}
	if hasSuffixFold(text[:start], "form-data; ") { // the part's body follows its headers
		return skipSpace(text[:min(len(text), m.end+furthest)], min(m.end+len(`"`), len(text))), true
	}
	indent, depth := indentAt(text, start), 0
	for i := m.end; i < len(text) && i < m.end+furthest; i++ {
		switch c := text[i]; {
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c == '}' || c == ')' || c == '/' && byteAt(text, i+1) == '>':
			return m.earlierSibling(start)
		case c == '\n':
			next := skipBlanks(text, afterGutter(text, i+1))
			if ends := indentAt(text, next) < indent || isAny(byteAt(text, next), "-\r\n"); ends && byteAt(text, next) != '<' && !m.inTag(start) {
				return m.earlierSibling(start)
			}
			i = next - 1
		case c == '>' && !isAny(byteAt(text, skipSpace(text[:min(len(text), i+furthest)], i+1)), "<\n"):
			return i, true // the element's own text
		case c == '<' && byteAt(text, i+1) != '/':
			word := runOf(text, i+1, nameByte)
			if tag := text[i+1 : word]; !hasSuffixFold(tag, "type") && !hasSuffixFold(tag, "description") {
				return word, m.r.verdictOn(tag).role == holding || string(tag) == "string"
			}
			i = min(word+len(upTo(text[word:min(len(text), word+furthest)], "/")), len(text)-1) // past another field of the same entry
		case is(c, alnumByte):
			word := runOf(text[:min(len(text), i+longestName)], i, nameByte)
			if m.isValueKey(i, word) {
				return word, true
			}
			i = word - 1
		}
	}
	return m.earlierSibling(start)
}

func (m *mention) inTag(i int) bool {
	before := m.text[max(i-sample, 0):i]
	return bytes.LastIndexByte(before, '<') > bytes.LastIndexByte(before, '>')
}

func (m *mention) isValueKey(start, end int) bool {
	word, next := m.text[start:end], end
	if start >= len("--") && isValueFlag(m.text[start-len("--"):end]) {
		return true
	}
	if isQuote(byteAt(m.text, next)) {
		next++
	}
	return isAny(byteAt(m.text, skipBlanks(m.text, next)), "=:") && (m.r.verdictOn(word).role == holding || wordList(" default content ").has(word))
}

// earlierSibling is sibling for a value that comes before its name, whose key is at i.
func (m *mention) earlierSibling(i int) (end int, found bool) {
	from := max(i-sample, 0)
	opening := max(bytes.LastIndexAny(m.text[from:i], "<>{}()"), bytes.LastIndex(m.text[from:i], []byte("- ")))
	if opening < 0 || isAny(m.text[from+opening], ">})") {
		return 0, false
	}
	from += opening
	at := bytes.LastIndex(m.text[from:i], []byte("value"))
	end = from + at + len("value")
	return end, at >= 0 && m.isValueKey(from+at, end)
}
