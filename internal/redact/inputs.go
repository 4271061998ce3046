package redact

import (
	"bytes"
	"slices"
)

// This file is about the fields of a page, as browser tools describe them and type into them.

// mostInputs is how many password fields are remembered by their references.
const mostInputs = 8

// secretInput returns the word that makes a field's description or reference that of a secret.
func (r *Redactor) secretInput(description []byte) (name []byte, s secrecy) {
	if slices.Contains(r.inputs, string(description)) {
		return []byte("password"), secret
	}
	if len(description) > sample {
		return nil, public
	}
	for m := range r.mentions(description, 0) {
		for piece := range pieces(m.name()) { // password-input, txtPasswordBox
			if own := r.secrecyOf(piece); own > s {
				name, s = piece, own
			}
		}
		if m.secrecy > s {
			name, s = m.name(), m.secrecy
		}
	}
	for piece := range pieces(description) {
		if s < secret && wordList(" password passwort kennwort passe senha wachtwoord pin cvv cvc ").has(piece) && !r.verdictOn(piece).kept {
			return piece, secret
		}
	}
	return name, s
}

// forgetInputs drops the references that a text mentions, since a new page gives them to other
// elements. Those that are still password fields are learnt again as the text is read.
func (r *Redactor) forgetInputs(text []byte) {
	if len(r.inputs) > 0 {
		r.inputs = slices.DeleteFunc(r.inputs, func(ref string) bool {
			return bytes.Contains(text, []byte("[ref="+ref+"]")) || bytes.Contains(text, []byte("uid="+ref+" "))
		})
	}
}

// input handles a name in the label of a field in a page's outline, such as
// `textbox "Password" [ref=e7]: hunter2`. It returns where the line ends.
func (m *mention) input() (end int, found bool) {
	text := m.text
	if !bytes.Contains(text[max(m.start-sample, 0):m.start], []byte(`textbox "`)) {
		return 0, false
	}
	from := lineStart(text, m.start, sample)
	if opening := bytes.LastIndexByte(text[from:m.start], '"'); opening < 0 || !hasSuffixFold(text[from:from+opening], "textbox ") {
		return 0, false
	}
	end = lineEnd(text, m.end, longestSeen)
	for _, key := range []string{"[ref=", "uid="} {
		if at := bytes.Index(text[from:end], []byte(key)); at >= 0 {
			at += from + len(key)
			m.r.inputs = append(m.r.inputs[max(len(m.r.inputs)-mostInputs+1, 0):], string(text[at:runOf(text[:end], at, nameByte)]))
		}
	}
	for _, lead := range []string{`]: `, `]': `, `": `, ` value=`} {
		if at := bytes.Index(text[m.end:end], []byte(lead)); at >= 0 {
			v := value{start: m.end + at + len(lead), end: end}
			if quoted, ok := quotedAt(text, v.start); ok {
				v = quoted
			}
			if lookOf(text[v.start:v.end]) != blank {
				m.remove(v)
			}
			break
		}
	}
	return end, true
}

// typingCalls put text into a field.
const typingCalls wordList = " fill fill_in type sendkeys send_keys presssequentially press_sequentially setvalue val "

// typing returns where the text is if the name is in what finds a field, and a call types into
// that: getByLabel('Password').fill('…'), or fill('input[name="password"]', '…').
func (m *mention) typing() (argument int, found bool) {
	const furthest = 64
	text := m.text
	line := text[m.end:min(len(text), m.end+furthest)]
	closing := bytes.IndexAny(line, ");(\n")
	if closing < 0 {
		closing = len(line)
	}
	if !bytes.ContainsAny(line[:closing], "'\"`") {
		return 0, false
	}
	if hasPrefix(line[closing:], ").") {
		start := m.end + closing + len(").")
		end := runOf(text, start, tokenByte)
		return end + 1, byteAt(text, end) == '(' && typingCalls.has(text[start:end])
	}
	for i := m.start - 1; i > max(m.start-furthest, 0) && text[i] != '\n'; i-- {
		if !isQuote(text[i]) || !isAny(text[i-1], "( ") {
			continue
		}
		call := lastWord(text, i-1)
		if field, ok := quotedAt(text, i); ok && field.end >= m.end && byteAt(text, field.next) == ',' {
			argument = skipBlanks(text, field.next+1)
			if hasPrefix(text[argument:], "with: ") {
				argument += len("with: ")
			}
			return argument, typingCalls.has(call[bytes.LastIndexByte(call, '.')+1:])
		}
	}
	return 0, false
}
