package launch

import (
	"fmt"
	"strings"

	"github.com/mattn/go-shellwords"

	"sightglass/internal/base/lazy"
)

var windowsPath = lazy.Regexp(`[A-Za-z]:\\|\\\\\w|\.\\\w`)

// Split breaks a command line into words at spaces, honouring quotes. No shell
// is involved, so & in a URL and \ in a Windows path are ordinary characters.
func (s System) Split(line string) ([]string, error) { return s.split(line, `\'`) }

var openingQuote = lazy.Regexp(`(^|[\s=])'`)

// SplitWritten is Split for a line that a person wrote for a shell, as in a README. PowerShell
// and sh both have single quotes, so one that starts a word or a value is a quote on Windows too.
func (s System) SplitWritten(line string) ([]string, error) {
	if openingQuote.Get().MatchString(line) {
		return s.split(line, `\`)
	}
	return s.Split(line)
}

func (s System) split(line, ordinaryOnWindows string) ([]string, error) {
	ordinary := "&|;<>()`#"
	if s.Windows() || windowsPath.Get().MatchString(line) {
		ordinary += ordinaryOnWindows
	}
	// The parser gives those characters a meaning, so they pass through it
	// disguised as characters that Unicode reserves for private use.
	const disguise = 0x10FF00
	words, err := shellwords.Parse(strings.Map(func(c rune) rune {
		if strings.ContainsRune(ordinary, c) {
			return c + disguise
		}
		return c
	}, line))
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("the command %q cannot be split into words: check its quotes", line)
	}
	for i, word := range words {
		words[i] = strings.Map(func(c rune) rune {
			if c > disguise && strings.ContainsRune(ordinary, c-disguise) {
				return c - disguise
			}
			return c
		}, word)
	}
	return words, nil
}

// Words returns the words of a command that a client splits. A program whose
// path has a space in it stays whole.
func (s System) Words(command string) ([]string, error) {
	if _, err := s.Find(command); err == nil || !strings.ContainsAny(command, " \t") {
		return []string{command}, nil
	}
	return s.Split(command)
}

// standIns matches what is left for a client or a person to fill in.
var standIns = lazy.Regexp(`\$\{[\w:]+\}|\[REDACTED\]`)

// Join writes the words of a config or a recording, which may be of another system, as one line that a shell
// takes apart in the same way. It leaves ~ and variables for the shell to fill in.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		special := "\"$`!&|;<>()[]{}*?#"
		if !windowsPath.Get().MatchString(word) {
			special += `\`
		}
		switch quoted[i] = word; {
		case strings.ContainsAny(standIns.Get().ReplaceAllString(word, ""), special):
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		case word == "" || strings.ContainsAny(word, " \t\n'"):
			quoted[i] = `"` + word + `"`
		}
	}
	return strings.Join(quoted, " ")
}
