package diff

import "strings"

var (
	// tempRoot is what may come before "/tmp/", "/T/" or "\Temp\" in the system's temporary folder.
	tempRoot   = lazily(`(?:(?:/private)?/var/folders/[\w+-]+/[\w+-]+|(?:/private)?/var|/private|[A-Za-z]:(?:\\+[\w.~ -]+){0,4})$`)
	randomName = lazily(`^\.?tmp\.?\w{6}|\d{5}|[A-Za-z]\d+[A-Za-z]+\d|\d[A-Za-z]+\d+[A-Za-z]|[a-z][A-Z]+[a-z]?[A-Z]\w?[A-Z]`)
)

func isSlash(b byte) bool { return b == '/' || b == '\\' }

func inFileName(b byte) bool { return isLetter(b) || isDigit(b) || strings.IndexByte("_.+@-", b) >= 0 }

// findTempPaths finds a temporary folder with the first name in it, and the
// generated names below. It keeps those that a program chose, so that a.txt and
// b.txt in two temporary folders still differ.
func findTempPaths(spans []noiseSpan, text string) []noiseSpan {
	for _, folder := range [...]string{"/tmp/", "/T/", `\Temp\`} {
		for i := nextIndex(text, 0, folder); i >= 0; i = nextIndex(text, i, folder) {
			start := i
			if inFileName(byteAt(text, i-1)) || folder != "/tmp/" {
				start -= len(tempRoot().FindString(strings.TrimSuffix(text[max(i-80, 0):i], `\`)))
			}
			i += len(folder) - 1
			if folder[0] == '/' && inFileName(byteAt(text, start-1)) || folder == "/T/" && !strings.Contains(text[start:i], "/folders/") {
				continue // a folder of that name somewhere else
			}
			for first := true; isSlash(byteAt(text, i)); first = false {
				i = skip(text, i, isSlash)
				name := strings.TrimRight(text[i:skip(text, i, inFileName)], ".")
				isFolder := isSlash(byteAt(text, i+len(name)))
				switch {
				case first && name != "":
					spans = append(spans, noiseSpan{start, i + len(name), "temp"})
				case isFolder && strings.ContainsAny(name, "0123456789") || randomName().MatchString(name):
					spans = append(spans, noiseSpan{i, i + len(name), "temp"})
				}
				i += len(name)
			}
		}
	}
	return spans
}
