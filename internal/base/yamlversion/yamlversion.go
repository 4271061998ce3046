// Package yamlversion lets the YAML library read a file that names its version. The library refuses any but 1.1,
// although programs such as ruamel.yaml write 1.2.
package yamlversion

import "bytes"

// Blank returns a text with spaces in place of its %YAML directive, so that every line and offset stays the same.
// A text that has none is not copied.
func Blank(text []byte) []byte {
	const mark = "\uFEFF"
	rest := bytes.TrimPrefix(text, []byte(mark))
	at := len(text) - len(rest)
	for line := range bytes.Lines(rest) {
		words := bytes.TrimSpace(line)
		if bytes.HasPrefix(line, []byte("%YAML 1.")) {
			text = bytes.Clone(text)
			copy(text[at:], bytes.Repeat([]byte(" "), len(words)))
			break
		} else if len(words) > 0 && words[0] != '#' && words[0] != '%' {
			break
		}
		at += len(line)
	}
	return text
}
