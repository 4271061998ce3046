package redact

import "bytes"

// Lines redacts a stream that arrives a line at a time, such as stderr. A
// private key spans lines, and only the first says what the rest are.
type Lines struct {
	inKey bool
}

// Next redacts the stream's next line, which has no line ending.
func (l *Lines) Next(r *Redactor, line []byte) (out []byte, kinds []string) {
	if l.inKey {
		last := bytes.Contains(line, []byte(keyEnd))
		if l.inKey = !last && partOfKey(line); l.inKey || last {
			return []byte(Marker), []string{kindPrivate}
		}
	}
	out, kinds = r.Text(line)
	for _, s := range r.spans {
		l.inKey = s.kind == kindPrivate && s.end == len(line) && !bytes.Contains(line[s.start:], []byte(keyEnd))
	}
	return out, kinds
}

// partOfKey allows for a logger's prefix before each line of the key.
func partOfKey(line []byte) bool {
	line = bytes.TrimRight(line, " \t\"',+")
	word := line[bytes.LastIndexAny(line, " \t\"'")+1:]
	word = bytes.TrimSuffix(word, []byte(`\n`))
	encoded := runOf(word, 0, base64Byte) == len(word) && (len(word) >= 16 || len(word) == len(bytes.TrimSpace(line)) || bytes.HasSuffix(word, []byte("=")))
	return encoded || bytes.Contains(line, []byte("Proc-Type:")) || bytes.Contains(line, []byte("DEK-Info:"))
}
