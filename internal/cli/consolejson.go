package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

func (c *console) json(value any) error {
	_, err := fmt.Fprintf(c.w, "%s\n", encodeJSON(value, ""))
	return err
}

// jsonLine prints a value on one line.
func (c *console) jsonLine(value any) {
	var line bytes.Buffer
	_ = json.Compact(&line, []byte(encodeJSON(value, ""))) // it has just been encoded
	fmt.Fprintln(c.w, &line)
}

// A jsonList prints an array an element at a time.
type jsonList struct {
	to    *console
	begun bool
}

func (l *jsonList) add(value any) {
	separator := "[\n  "
	if l.begun {
		separator = ",\n  "
	}
	l.begun = true
	fmt.Fprintf(l.to.w, "%s%s", separator, encodeJSON(value, "  "))
}

func (l *jsonList) close() {
	if l.begun {
		fmt.Fprintln(l.to.w, "\n]")
	} else {
		fmt.Fprintln(l.to.w, "[]")
	}
}

// encodeJSON also escapes the controls that JSON allows and terminals obey.
func encodeJSON(value any, prefix string) string {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent(prefix, "  ")
	_ = enc.Encode(value) // our own types always encode
	return escape(strings.TrimSuffix(buf.String(), "\n"), func(c rune) string {
		if c == '\n' {
			return "\n"
		}
		return fmt.Sprintf(`\u%04x`, c)
	})
}
