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
}

// A place is what a value's surroundings say about it.
type place struct {
	key      []byte
	secrecy  secrecy
	within   bool // below a secret key
	property bool // a member of something that may be a schema's list of properties
	inSchema bool
	keep     bool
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
	const longerThanACount = 10
	if !at.keep && (at.secrecy == secret || at.secrecy == secretish && end-i >= longerThanACount || w.r.isLiteral(w.src[i:end]) || w.r.isCustom(w.src[i:end])) {
		w.r.spans = append(w.r.spans, span{i, end, KindField, `"` + Marker + `"`})
	}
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
	each := place{inSchema: at.inSchema}
	if !at.inSchema {
		each.secrecy, each.within = at.secrecy, at.within
	}
	afterFlag := public // what the element before, such as "--token", says of this one
	for first, more := true, true; more; first = false {
		var err error
		if i < len(w.src) && w.src[i] == '"' {
			element := each
			if afterFlag != public && !w.isFlag(i) {
				element.secrecy = max(element.secrecy, afterFlag)
			}
			var text []byte
			i, text, err = w.text(i, depth, &element)
			if afterFlag = w.r.flagSecrecy(text); first && !at.inSchema && isHeaderName(text) {
				if named := w.r.secrecyOf(text); named != public && w.endsList(i) {
					afterFlag = named // ["X-Api-Key", "…"]
				}
			}
		} else {
			i, err = w.value(i, depth, each)
			afterFlag = public
		}
		if err == nil {
			i, more, err = w.next(i, ']')
		}
		if err != nil {
			return i, err
		}
	}
	return i, nil
}

func (w *walker) object(i, depth int, at place) (int, error) {
	hidden := at.within || at.secrecy == secret
	within := hidden && !at.inSchema && !isSchema(w.src[i:], at.property)
	properties := string(at.key) == "properties" || string(at.key) == "$defs" || string(at.key) == "definitions"
	if i = skipSpace(w.src, i+1); i < len(w.src) && w.src[i] == '}' {
		return i + 1, nil
	}
	var pair namedValue
	var err error
	for more := true; more && err == nil; {
		member := place{property: properties, inSchema: at.inSchema, within: within}
		if i, err = w.key(i, depth, &member); err != nil {
			break
		}
		switch {
		case string(at.key) == "inputRequests" && !within:
			member.secrecy = public // the server's label for a question, which holds no answer
		case at.secrecy == secretish && !at.inSchema && (string(member.key) == "value" || string(member.key) == "key"):
			member.secrecy = max(member.secrecy, secretish) // {"token": {"value": "…"}}
		case hidden && (string(member.key) == "default" || string(member.key) == "const"):
			member.secrecy = secret // the one place where a schema holds a value
		}
		if start := i; i < len(w.src) && w.src[i] == '"' {
			var text []byte
			i, text, err = w.text(i, depth, &member)
			pair.see(w.r, member.key, text, start)
		} else {
			i, err = w.value(i, depth, member)
		}
		if err == nil {
			i, more, err = w.next(i, '}')
		}
	}
	if pair.secrecy != public && pair.start > 0 {
		w.hideNamed(pair) // also in an object that is cut short
	}
	return i, err
}

// key reads a member's key and colon, and fills in what the key says of its value.
func (w *walker) key(i, depth int, member *place) (int, error) {
	if i >= len(w.src) || w.src[i] != '"' {
		return i, ErrSyntax
	}
	// Nearly every key is plain, and is read without a call to unquote.
	end := plainEnd(w.src, i+1) + 1
	key, escaped := w.src[i+1:end-1], end > len(w.src) || w.src[end-1] != '"'
	if escaped {
		var err error
		if end, key, _, err = w.r.unquote(w.src, i, w.level); err != nil {
			return end, err
		}
		key = bytes.Clone(key) // its buffer is about to be reused
	}
	verdict := w.r.verdictOn(key)
	member.key, member.secrecy = key, verdict.secrecy
	if member.within {
		member.secrecy = secret
	}
	if w.envelope && depth == 1+w.batch {
		member.keep = string(key) == "id" || string(key) == "method" || string(key) == "jsonrpc"
	}
	switch string(key) {
	case "inputSchema", "outputSchema", "requestedSchema":
		member.inSchema = true
	}
	if verdict.suspect {
		w.search(i+1, end-1, key, escaped)
	}
	if end = skipSpace(w.src, end); end >= len(w.src) || w.src[end] != ':' {
		return end, ErrSyntax
	}
	return skipSpace(w.src, end+1), nil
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
	case at.secrecy.hides(text) && !isFolder(at.key, text):
		if !harmless(text) && !aboutAuthorization(text) {
			w.r.add(i+1, last, KindField)
		}
	case string(at.key) == "requestState" && depth == 2+w.batch:
		if !bytes.HasPrefix(text, []byte(hashed)) {
			sum := sha256.Sum256(text)
			w.r.spans = append(w.r.spans, span{i + 1, last, KindState, fmt.Sprintf("%s%x]", hashed, sum[:12])})
		}
	case (string(at.key) == "data" || string(at.key) == "blob") && w.r.isMedia(text):
	default:
		w.search(i+1, last, text, escaped)
	}
	return end, text, err
}

// search scans the decoded text of the string src[start:end], and moves what it
// finds to offsets in src.
func (w *walker) search(start, end int, text []byte, escaped bool) {
	first := len(w.r.spans)
	if w.r.scan(text, w.level+1); len(w.r.spans) > first {
		relocate(w.r.merge(first), w.src, start, end, escaped)
	}
}

func relocate(found []span, src []byte, start, end int, escaped bool) {
	offsets := offsetMap{raw: src[start:end]}
	for n := range found {
		s := &found[n]
		if escaped {
			s.start, s.end = offsets.rawAt(s.start), offsets.rawAt(s.end)
		}
		quoted := gjson.AppendJSONString(nil, s.with)
		s.start, s.end, s.with = start+s.start, start+s.end, string(quoted[1:len(quoted)-1])
	}
}

// isMedia reports whether text is base64, in which any shape would be chance.
func (r *Redactor) isMedia(text []byte) bool {
	const shortest = 24
	return len(text) >= shortest && len(text)%4 == 0 && runOf(text, 0, base64Byte) == len(text) && !r.isLiteral(text)
}

func (r *Redactor) isCustom(text []byte) bool {
	for _, pattern := range r.patterns {
		if len(pattern.Find(text)) > 0 {
			return true
		}
	}
	return false
}

func (r *Redactor) isLiteral(text []byte) bool {
	for _, l := range r.literals {
		if bytes.Equal(l.text, text) {
			return true
		}
	}
	return false
}
