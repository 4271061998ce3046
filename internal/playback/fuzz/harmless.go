package fuzz

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A mutated value must not point the server at a folder, host, command or process that the
// recording did not name. New text is filler, and these rules say what recorded text may become.

func filler(n int) string { return strings.Repeat("A", n) }

// pointsAtSomething reports whether a field's name says that any text or number in it would
// be taken for a host, a command or a process. Such a field gets no made-up text or number.
func pointsAtSomething(name string) bool {
	var spaced strings.Builder
	last := ' '
	for _, c := range name {
		if !unicode.IsLetter(c) || unicode.IsUpper(c) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		if last = c; unicode.IsLetter(c) {
			spaced.WriteRune(unicode.ToLower(c))
		}
	}
	words := strings.Fields(spaced.String())
	if len(words) == 0 {
		return false
	}
	switch strings.TrimSuffix(words[len(words)-1], "s") {
	case "host", "hostname", "domain", "ip", "addr", "port", "url", "uri", "endpoint", "command", "cmd", "script", "shell", "sql", "pid", "pgid":
		return true
	}
	return false
}

// loose returns the offset from which text may be cut or added to: within the last name of a
// path or a URL, and after any variable. It is -1 for text that must stay whole, such as a host.
func loose(text string) int {
	if _, rest, isURL := strings.Cut(text, "://"); isURL && !strings.Contains(rest, "/") {
		return -1
	}
	from := strings.LastIndexAny(text, `/\`) + 1
	if strings.Contains(text, "${") {
		if end := strings.LastIndex(text, "}") + 1; end > from {
			return -1
		}
	}
	name := text[from:]
	if from == 0 && !strings.Contains(name, " ") && strings.ContainsAny(name, ".:@") {
		return -1
	}
	// Cutting before the name's first letter could leave a folder, "..", "~" or a bare "*".
	first := strings.IndexFunc(name, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
	if first < 0 {
		return -1
	}
	_, width := utf8.DecodeRuneInString(name[first:])
	return from + first + width
}

// sameFolder reports whether text is the recorded URL with only its last name changed.
func sameFolder(recorded, text string) bool {
	from := loose(recorded)
	return from >= 0 && strings.Contains(recorded, "://") && !strings.Contains(recorded, " ") && strings.HasPrefix(text, recorded[:from])
}

// cut returns text with a share, from 0 to 1, of its loose end, or false if it cannot be cut.
func cut(text string, share float64) (string, bool) {
	from := loose(text)
	if from < 0 || from == len(text) {
		return "", false
	}
	end := []rune(text[from:])
	return text[:from] + string(end[:int(share*float64(len(end)))]), true
}
