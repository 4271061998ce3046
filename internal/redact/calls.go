package redact

import "bytes"

// secretArgument returns which argument, counted from 1, is the secret of a function that takes one by position, or 0.
func secretArgument(name []byte) int {
	switch {
	case hasSuffixFold(name, "connect"), hasSuffixFold(name, "connection"), string(name) == "PDO":
		return 3 // after an address and a user
	case hasPrefix(name, "jwt."):
		return 2 // after the claims or the token
	}
	return 0
}

// positional removes the literal that a call has in its secret's position, if it looks like a secret.
func (m *mention) positional() {
	position := secretArgument(m.name())
	if position == 0 || byteAt(m.text, m.end) != '(' {
		return
	}
	text := m.text[:min(len(m.text), m.end+furthestStep)]
	v, quoted := quotedAt(text, argumentAt(text, m.end, position))
	if !quoted || !isAny(byteAt(text, skipSpace(text, v.next)), ",)") || v.next == len(text) {
		return
	}
	word := text[v.start:v.end]
	if l := lookOf(word); l >= chosen && len(word) >= shortestSeen && !isVariable(word) && bytes.IndexByte(word, ':') < 0 || l == wordy && isCoined(word) {
		m.r.addNamed(m.base+v.start, m.base+v.end, m.name()).unsure = l == wordy
	}
}

// argumentAt returns where an argument starts in the call that opens at i, or the end of the text if there are too few.
func argumentAt(text []byte, i, position int) int {
	for depth := 0; i < len(text); i++ {
		switch c := text[i]; {
		case isQuote(c):
			if v, ok := quotedAt(text, i); ok {
				i = v.next - 1
			}
		case isAny(c, "([{"):
			depth++
		case isAny(c, ")]}"):
			if depth--; depth == 0 {
				return len(text)
			}
		case c == ',' && depth == 1:
			if position--; position == 1 {
				return skipSpace(text, i+1)
			}
		}
	}
	return len(text)
}
