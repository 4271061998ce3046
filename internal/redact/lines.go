package redact

import "bytes"

// Lines redacts a stream that arrives a line at a time, such as stderr. A
// private key spans lines, and only the first says what the rest are.
type Lines struct {
	// patience is how many more lines may pass that are no part of a key before
	// the key counts as cut short. It is 0 outside a key.
	patience int
	inBody   bool // the line before was a full line of the key
}

// keyPatience allows for a key's headers and the blank line after them.
const keyPatience = 5

// Next redacts the stream's next line, which has no line ending.
func (l *Lines) Next(r *Redactor, line []byte) (out []byte, kinds []string) {
	hide := false
	if l.patience > 0 {
		full := hasKeyLine(line)
		switch hide = full || l.inBody && endsInBase64(line); {
		case bytes.Contains(line, []byte(keyEnd)):
			hide, l.patience = true, 0
		case hide:
			l.patience = keyPatience
		default:
			l.patience--
		}
		l.inBody = full
	}
	if opensKey(line) {
		l.patience, l.inBody = keyPatience, false
	}
	if hide {
		r.spans = r.spans[:0]
		r.add(0, len(line), kindPrivate)
		return r.replace(line)
	}
	return r.Text(line)
}

func opensKey(line []byte) bool {
	if !bytes.Contains(line, []byte("PRIVATE KEY")) {
		return false
	}
	begin := bytes.LastIndex(line, []byte("-----BEGIN "))
	return begin >= 0 && !bytes.Contains(line[begin:], []byte(keyEnd))
}

// hasKeyLine allows for whatever a logger puts around each line of a key.
func hasKeyLine(line []byte) bool {
	const shortest = 20
	for start := 0; start < len(line); start++ {
		end := runOf(line, start, base64Byte)
		if end-start >= shortest && random(line[start:end]) {
			return true
		}
		start = end
	}
	return false
}

// endsInBase64 recognises the short last line of a key.
func endsInBase64(line []byte) bool {
	line = bytes.TrimSuffix(bytes.TrimRight(line, " \t\"',+}"), []byte(`\n`))
	word := line[bytes.LastIndexAny(line, " \t\"'")+1:]
	return len(word) > 0 && len(word)%4 == 0 && runOf(word, 0, base64Byte) == len(word)
}
