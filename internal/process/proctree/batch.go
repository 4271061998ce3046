package proctree

import (
	"errors"
	"strings"
)

// batchLine returns the command line with which cmd.exe runs a batch file and
// passes its arguments on unchanged. cmd reads each argument twice, here and
// where the file says %*, so each is quoted, which both readings respect.
//
// An argument with % has not been tried on real Windows. One with an odd number of
// quotes is misread if the batch file passes it on to a Go program.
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
	slashes := 0
	quote := func(spelling string) {
		out.WriteString(strings.Repeat(`\`, slashes) + spelling)
		slashes = 0
	}
	// Every program reads \" as a quote, but cmd reads it as the end of its own
	// quotes, and is exposed until the next. So that suits only an even number.
	paired := strings.Count(word, `"`)%2 == 0
	exposed, shielded := false, false
	quote(`"`)
	for _, c := range word {
		// While cmd is exposed, a plain quote shields it, and takes the program out of its quotes.
		if shield := exposed && !plain(c) && !strings.ContainsRune("\" \t", c); shield != shielded {
			quote(`"`)
			shielded = shield
		}
		switch {
		case c == '"' && paired:
			quote(`\"`)
			exposed = !exposed
		case c == '"':
			// The C runtime reads this as one quote. Go programs also end their quotes at it.
			quote(`""`)
		case c == '%':
			// Quotes do not stop %NAME%. An empty part of %cd% after each % does.
			out.WriteString("%%cd:~,%")
		default:
			out.WriteRune(c)
		}
		if slashes++; c != '\\' {
			slashes = 0
		}
	}
	quote(`"`)
	return out.String()
}
