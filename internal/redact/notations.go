package redact

import "bytes"

// elementAt finds the secret in <password>VALUE</password>, whose closing tag is at end.
func (r *Redactor) elementAt(text []byte, end, base int) {
	name := text[end+2 : runOf(text, end+2, nameByte)]
	s := r.secrecyOf(name)
	if s == public {
		return
	}
	start := bytes.LastIndexAny(text[:end], "<>") + 1
	if value := text[start:end]; bytes.HasSuffix(text[:start], []byte("<"+string(name)+">")) && s.hides(value) && !harmless(bytes.TrimSpace(value)) {
		r.add(base+start, base+end, KindField)
	}
}

// findCurlUsers finds the password in curl's -u USER:PASSWORD.
func (r *Redactor) findCurlUsers(text []byte, base int) {
	const longest = 512
	for _, flag := range []string{" -u ", " --user "} {
		for at := range occurrences(text, []byte(flag)) {
			start, end, _ := valueAt(text[:min(len(text), at+longest)], at+len(flag))
			if _, password, _ := bytes.Cut(text[start:end], []byte(":")); !harmless(password) && password[0] != '/' && password[0] != '$' {
				r.add(base+end-len(password), base+end, KindField)
			}
		}
	}
}

// collectionAt redacts a secret key's value at i if it is a printed list of
// strings or a YAML block. It returns where that ends, or i if it is neither.
func (r *Redactor) collectionAt(text []byte, keyStart, i, base int) int {
	switch {
	case i == len(text):
	case text[i] == '[':
		for next := skipSpace(text, i+1); next < len(text) && isQuote(text[next]); {
			start, end, _ := valueAt(text, next)
			if !harmless(text[start:end]) {
				r.add(base+start, base+end, KindField)
			}
			if i = end; i+1 >= len(text) || text[i+1] != ',' {
				break
			}
			next = skipSpace(text, i+2)
		}
	case text[i] == '|' || text[i] == '>':
		if start, end := yamlBlock(text, keyStart, i); start < end {
			if !harmless(text[start:end]) {
				r.add(base+start, base+end, KindField)
			}
			return end
		}
	}
	return i
}

// yamlBlock returns the bounds of the lines after the sign at i that are
// indented further than their key.
func yamlBlock(text []byte, keyStart, i int) (start, end int) {
	header, rest, ok := bytes.Cut(text[i+1:min(len(text), i+4)], []byte("\n"))
	if !ok || len(bytes.Trim(header, "+-\r")) > 0 {
		return i, i
	}
	at := min(len(text), i+4) - len(rest)
	column := keyStart - (bytes.LastIndexByte(text[:keyStart], '\n') + 1)
	start = skipBlanks(text, at)
	for line := range bytes.Lines(text[at:]) {
		if skipBlanks(line, 0) <= column {
			break
		}
		end = at + len(bytes.TrimRight(line, "\r\n"))
		at += len(line)
	}
	return start, end
}
