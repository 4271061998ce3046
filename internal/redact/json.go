package redact

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

// MaxDepth is the deepest nesting that JSON accepts. It leaves a trace within
// what jq reads: 256 levels, of which an object takes two.
const MaxDepth = 125

// hashed starts the marker of a value that is replaced by its hash.
const hashed = "[REDACTED sha256:"

// Errors from JSON.
var (
	ErrSyntax = errors.New("not valid JSON")
	ErrDepth  = errors.New("JSON is nested too deeply")
)

// A walker checks JSON and notes its secrets in one pass. Its methods take the
// offset of a value and return the offset after it, or that of the fault.
type walker struct {
	r        *Redactor
	src      []byte
	level    int  // how many strings this JSON is carried in
	envelope bool // src is a protocol message, whose ids and method must stay
	batch    int  // 1 if src is a list of messages
	sent     bool // the walk is in a message's params, which hold values and not labels
	columns  []column
}

// A place is what a value's surroundings say about it.
type place struct {
	key      []byte
	secrecy  secrecy
	within   bool // below a secret key
	property bool // a member of something that may be a schema's list of properties
	inSchema bool
	keep     bool
	naming   bool // a "name" here or in the elements of this list is that of a tool, a prompt or an argument
	isName   bool // the value is such a name, or a property's
	heading  bool // the value lists the columns of a table
	inList   bool // the value is an element of a list
	first    bool // and the first
}

func (w *walker) value(i, depth int, at place) (int, error) {
	if i >= len(w.src) {
		return i, ErrSyntax
	}
	switch c := w.src[i]; c {
	case '"':
		end, _, err := w.text(i, depth, &at)
		return end, err
	case '{', '[':
		if depth >= MaxDepth {
			return i, ErrDepth
		}
		if c == '[' {
			return w.array(i, depth+1, at)
		}
		return w.object(i, depth+1, at)
	case 't':
		return w.word(i, "true")
	case 'f':
		return w.word(i, "false")
	case 'n':
		return w.word(i, "null")
	}
	end, ok := numberEnd(w.src, i)
	if !ok {
		return i, ErrSyntax
	}
	const longerThanASwitch, longerThanACount = 3, 10
	number := w.src[i:end]
	switch {
	case at.keep:
		return end, nil
	case at.secrecy == private || at.secrecy == secret && len(number) >= longerThanASwitch || at.secrecy == secretish && len(number) >= longerThanACount:
		w.r.addNamed(i, end, at.key).unsure = at.within || at.secrecy == private
	case len(number) >= gramSize && w.r.known.has[string(number)] || w.r.isCustom(number):
		w.r.add(i, end, KindField)
	default:
		return end, nil
	}
	w.r.spans[len(w.r.spans)-1].with = `"` + Marker + `"`
	return end, nil
}

func (w *walker) word(i int, word string) (int, error) {
	if !bytes.HasPrefix(w.src[i:], []byte(word)) {
		return i, ErrSyntax
	}
	return i + len(word), nil
}

func (w *walker) array(i, depth int, at place) (int, error) {
	if depth == 1 {
		w.batch = 1
	}
	if i = skipSpace(w.src, i+1); i < len(w.src) && w.src[i] == ']' {
		return i + 1, nil
	}
	each := place{inSchema: at.inSchema, naming: at.naming, inList: true, isName: at.inSchema && string(at.key) == "required"}
	if !at.inSchema && at.secrecy != public {
		each.key, each.secrecy, each.within = at.key, at.secrecy, at.within
	}
	first, flagged, named := i, false, false
	var err error
	for n, more := 0, true; more && err == nil; n++ {
		element := each
		if element.first = n == 0; at.inList {
			w.underColumn(n, &element)
		}
		if i < len(w.src) && w.src[i] == '"' {
			var text []byte
			i, text, err = w.text(i, depth, &element)
			flagged = flagged || len(text) > 1 && text[0] == '-'
			named = named || (n == 0 || at.first || at.heading) && len(text) <= shortName*2 && w.r.secrecyOf(text) > doubtful
		} else {
			i, err = w.value(i, depth, element)
		}
		if err == nil {
			i, more, err = w.next(i, ']')
		}
	}
	if (flagged || named) && !at.inSchema {
		w.list(first, flagged, at) // also one that is cut short
	}
	return i, err
}

func (w *walker) object(i, depth int, at place) (int, error) {
	hidden := at.within || at.secrecy >= secret && !bytes.ContainsAny(at.key, "/@") // node_modules/cookie is a package
	within := hidden && !at.inSchema && !isSchema(w.src[i:], at.property)
	properties := string(at.key) == "properties" || string(at.key) == "$defs" || string(at.key) == "definitions"
	if i = skipSpace(w.src, i+1); i < len(w.src) && w.src[i] == '}' {
		return i + 1, nil
	}
	var group siblings
	var err error
	columns := w.columns // a table's heading holds only within its object
	for more := true; more && err == nil; {
		member := place{property: properties, inSchema: at.inSchema, within: within}
		if within {
			member.secrecy = max(at.secrecy, secret)
		}
		var role role
		if i, role, err = w.key(i, depth, &member); err != nil {
			break
		}
		switch {
		case member.secrecy != public && member.secrecy != private && !within && namesItsMembers(at.key):
			member.secrecy = public
		case at.secrecy == secretish && !at.inSchema && (string(member.key) == "value" || string(member.key) == "key"):
			member.secrecy = max(member.secrecy, secretish) // {"token": {"value": "…"}}
		case hidden && (string(member.key) == "default" || string(member.key) == "const"):
			member.secrecy = max(at.secrecy, secret) // the one place where a schema holds a value
		}
		if member.isName = at.naming && string(member.key) == "name"; i < len(w.src) && w.src[i] == '"' {
			if role != noRole {
				group.see(role, i)
			}
			i, _, err = w.text(i, depth, &member)
		} else {
			member.heading = role == heading
			i, err = w.value(i, depth, member)
		}
		if err == nil {
			i, more, err = w.next(i, '}')
		}
	}
	if w.columns = columns; group.count > 0 && group.value+group.text > 0 {
		w.described(&group) // also in an object that is cut short
	}
	return i, err
}

// namesItsMembers recognises an object whose keys are labels for things that are no secrets:
// a server's questions, and a package's dependencies and scripts.
func namesItsMembers(key []byte) bool {
	return hasSuffixFold(key, "dependencies") || wordList(" inputrequests scripts require require-dev requires resolutions ").has(key)
}

// key reads a member's key and colon, and fills in what the key says of its value.
func (w *walker) key(i, depth int, member *place) (int, role, error) {
	if i >= len(w.src) || w.src[i] != '"' {
		return i, noRole, ErrSyntax
	}
	// Nearly every key is plain, and is read without a call to unquote.
	end := plainEnd(w.src, i+1) + 1
	key, escaped := w.src[i+1:end-1], end > len(w.src) || w.src[end-1] != '"'
	if escaped {
		var err error
		if end, key, _, err = w.r.unquote(w.src, i, w.level); err != nil {
			return end, noRole, err
		}
		key = bytes.Clone(key) // its buffer is about to be reused
	}
	verdict := w.r.verdictOn(key)
	member.key = key
	// A member of a secret's object is secret too, unless it has a name of its own that says what it is.
	describes := member.secrecy < private && (verdict.role == fact || string(key) == "name" || string(key) == "type")
	if verdict.kept || describes || verdict.secrecy >= member.secrecy {
		member.secrecy, member.within = verdict.secrecy, false
	}
	if w.envelope && depth == 1+w.batch {
		member.keep = string(key) == "id" || string(key) == "method" || string(key) == "jsonrpc"
		w.sent = string(key) == "params"
		member.naming = w.sent
	}
	switch string(key) {
	case "inputSchema", "outputSchema", "requestedSchema":
		member.inSchema = true
	case "tools", "prompts":
		member.naming = w.envelope
	}
	if verdict.suspect {
		w.search(i+1, end-1, key, escaped, member.inSchema || plainWord(key))
	}
	if end = skipSpace(w.src, end); end >= len(w.src) || w.src[end] != ':' {
		return end, noRole, ErrSyntax
	}
	return skipSpace(w.src, end+1), verdict.role, nil
}

// next steps over the comma or the closing bracket after an element.
func (w *walker) next(i int, closer byte) (after int, more bool, err error) {
	switch i = skipSpace(w.src, i); {
	case i >= len(w.src):
	case w.src[i] == ',':
		return skipSpace(w.src, i+1), true, nil
	case w.src[i] == closer:
		return i + 1, false, nil
	}
	return i, false, ErrSyntax
}

// text handles a string value, and also returns its decoded text.
func (w *walker) text(i, depth int, at *place) (int, []byte, error) {
	end, text, escaped, err := w.r.unquote(w.src, i, w.level)
	last := end - 1
	if err != nil {
		last = end // a string that is cut short is searched as far as it goes
	}
	switch {
	case at.keep:
	case at.secrecy != public && w.hide(i+1, last, text, at):
	case string(at.key) == "requestState" && depth == 2+w.batch:
		if !bytes.HasPrefix(text, []byte(hashed)) {
			sum := sha256.Sum256(text)
			w.r.spans = append(w.r.spans, span{start: i + 1, end: last, kind: KindState, with: fmt.Sprintf("%s%x]", hashed, sum[:12])})
		}
	case (string(at.key) == "data" || string(at.key) == "blob") && w.r.isMedia(text):
	default:
		w.search(i+1, last, text, escaped, at.isName)
	}
	return end, text, err
}

// hide removes the string src[start:end] if its place and its text together say that it is a secret.
func (w *walker) hide(start, end int, text []byte, at *place) bool {
	l := lookOf(text)
	switch {
	case harmless(text):
		return false
	case at.secrecy == private:
	case at.secrecy == secret && nextJSON(text, 0) == 0 && bytes.IndexByte(text, '"') > 0:
		// Credentials are often JSON in a string, whose brackets make no template of it.
	case w.sent && at.secrecy == secret && isPasswordName(at.key) && !isFolder(at.key, text) && !isMask(text):
		// What a call gives as a password is one, however it looks.
	case at.secrecy == secretish && !w.sent && l < generated && !isASCII(text):
		return false // a translation
	case l == blank, at.secrecy == doubtful && l < generated, isFolder(at.key, text):
		return false
	case l == wordy && (!w.sent || bytes.IndexByte(text, ' ') >= 0 && at.secrecy < secret) && isLabel(at.key, text):
		return false
	case l == wordy && !w.sent && at.secrecy == secretish && !isOddWords(text):
		return false // "auth": "user", "token": "keyword"
	}
	s := w.r.addNamed(start, end, at.key)
	s.escapes, s.unsure = 1, (at.within || at.secrecy == private) && l < generated || at.secrecy == secretish && l == wordy && !w.sent
	return true
}

func isPasswordName(name []byte) bool {
	for piece := range pieces(name) {
		if wordList(" password passwd pwd passphrase passcode ").has(piece) {
			return true
		}
	}
	return false
}

// isFolder recognises "pwd" as the working folder.
func isFolder(key, value []byte) bool { return hasSuffixFold(key, "pwd") && isPath(value) }

// search scans the decoded text of the string src[start:end], and moves what it
// finds to offsets in src.
func (w *walker) search(start, end int, text []byte, escaped, isName bool) {
	first := len(w.r.spans)
	w.r.scanUnknown(text, w.level+1)
	if w.r.findKnown(text, isName); len(w.r.spans) > first {
		relocate(w.r.merge(first), w.src, start, end, escaped)
	}
}

func relocate(found []span, src []byte, start, end int, escaped bool) {
	offsets := offsetMap{raw: src[start:end]}
	for n := range found {
		s := &found[n]
		if escaped {
			s.start, s.end = offsets.rawAt(s.start), offsets.rawAt(s.end)
			s.escapes++
		}
		quoted := gjson.AppendJSONString(nil, s.with)
		s.start, s.end, s.with = start+s.start, start+s.end, string(quoted[1:len(quoted)-1])
	}
}

// isMedia reports whether text is base64, in which any shape would be chance.
func (r *Redactor) isMedia(text []byte) bool {
	const shortest = 24
	return len(text) >= shortest && len(text)%4 == 0 && runOf(text, 0, base64Byte) == len(text) && !r.known.has[string(text)]
}

func (r *Redactor) isCustom(text []byte) bool {
	for _, pattern := range r.patterns {
		if len(pattern.Find(text)) > 0 {
			return true
		}
	}
	return false
}
