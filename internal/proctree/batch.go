package proctree

import (
	"errors"
	"strings"
)

// batchLine returns the command line with which cmd.exe runs a batch file and
// passes its arguments on unchanged. cmd reads each argument twice, here and
// where the file says %*, so each is quoted, which both readings respect.
func batchLine(program string, args []string) (string, error) {
	var line strings.Builder
	line.WriteString(`cmd.exe /e:on /v:off /d /s /c "`)
	for i, word := range append([]string{program}, args...) {
		if strings.ContainsAny(word, "\r\n") {
			return "", errors.New("a batch file cannot be given an argument that has a line break")
		}
		if i > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(batchWord(word))
	}
	return line.String() + `"`, nil
}

func batchWord(word string) string {
	plain := func(c rune) bool {
		return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.ContainsRune(`-_./\:@+`, c)
	}
	if word != "" && !strings.ContainsFunc(word, func(c rune) bool { return !plain(c) }) {
		return word
	}
	var out strings.Builder
	out.WriteByte('"')
	slashes := 0
	for _, c := range word {
		switch c {
		case '"':
			// Doubling keeps cmd inside the quotes, and programs read it as one quote.
			out.WriteString(strings.Repeat(`\`, slashes) + `""`)
		case '%':
			// Quotes do not stop %NAME%. An empty part of %cd% after each % does.
			out.WriteString("%%cd:~,%")
		default:
			out.WriteRune(c)
		}
		if slashes++; c != '\\' {
			slashes = 0
		}
	}
	return out.String() + strings.Repeat(`\`, slashes) + `"`
}
