package diff

import (
	"strings"

	"sightglass/internal/base/lazy"
)

var (
	// tempRoot is what may come before "/tmp/", "/T/" or "\Temp\" in the system's temporary folder.
	tempRoot = lazy.Regexp(`(?:(?:/private)?/var/folders/[\w+-]+/[\w+-]+|(?:/private)?/var|/private|[A-Za-z]:(?:\\+[\w.~ -]+){0,4})$`)
	// madeName matches the names of Python's tempfile, of mktemp and of pytest, whose generated part can look like anything.
	madeName   = lazy.Regexp(`^(?:tmp([a-z0-9_]{8})|\.?tmp\.?([A-Za-z0-9]{10})|\.tmp([A-Za-z0-9]{6})|pytest-of-(.+)|pytest-(\d+))(?:\.\w+)?$`)
	namePart   = lazy.Regexp(`[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[A-Za-z0-9]{6,}`)
	chosenPart = lazy.Regexp(`^(?:[A-Z]?[a-z]+|[A-Za-z][a-z]{2,}(?:[A-Z][a-z]{3,})+|[A-Z]+)?(?:\d{0,6}|20\d\d[01]\d[0-3]\d)$`)
	dimensions = lazy.Regexp(`^\d{2,5}x\d{2,5}$`)
	// awkward matches what words seldom have, and most random letters do.
	awkward    = lazy.Regexp(`[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{2}|[jqxzJQXZ]`)
	namePiece  = lazy.Regexp(`[A-Z]?[a-z]+|[A-Z]|\d+`)
	wordAndRun = lazy.Regexp(`^([A-Za-z]+)\d{7,}$`)
)

func isSlash(b byte) bool { return b == '/' || b == '\\' }

func inFileName(b byte) bool { return isLetter(b) || isDigit(b) || strings.IndexByte("_.+@-", b) >= 0 }

// generatedPart returns the extent of what was drawn by lot in a temporary file's name, or an empty one.
func generatedPart(name string) (start, end int) {
	if m := madeName.Get().FindStringSubmatchIndex(name); m != nil {
		for i := 2; ; i += 2 {
			if m[i] >= 0 {
				return m[i], m[i+1]
			}
		}
	}
	for _, m := range namePart.Get().FindAllStringIndex(name, -1) {
		part := name[m[0]:m[1]]
		word := strings.TrimRight(part, "0123456789")
		if dimensions.Get().MatchString(part) || chosenPart.Get().MatchString(part) && (len(word) < 4 || !unpronounced.Get().MatchString(word)) {
			continue
		}
		if found := wordAndRun.Get().FindStringSubmatch(part); found != nil {
			m[0] += len(found[1])
		}
		if end == 0 {
			start = m[0]
		}
		end = m[1]
	}
	return start, end
}

func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// TempShape returns what stays of a piece of a temporary path from run to run: a slash
// for the temporary folder, and the name with a # for each character that was generated.
func TempShape(piece string) string {
	name := baseName(piece)
	start, end := generatedPart(name)
	return "/"[:btoi(name != piece)] + name[:start] + strings.Repeat("#", end-start) + name[end:]
}

// FitsTemp reports whether a piece of a temporary path has a shape. What is generated
// can look like a word by chance, so one of just the right length fits too.
func FitsTemp(shape, piece string) bool {
	name := "/"[:btoi(baseName(piece) != piece)] + baseName(piece)
	first, last := strings.IndexByte(shape, '#'), strings.LastIndexByte(shape, '#')
	if first < 0 {
		return name == shape
	}
	rest, hasPrefix := strings.CutPrefix(name, shape[:first])
	part, hasSuffix := strings.CutSuffix(rest, shape[last+1:])
	start, end := generatedPart(baseName(piece))
	return hasPrefix && hasSuffix && (end > start && end-start >= len(part) || len(name) == len(shape) && !IsBlank(part) && !isWord(part))
}

// drawnPart returns the generated part of a name, unless a counter, a clock or a known library made it. Those need not differ much.
func drawnPart(piece string) string {
	name := baseName(piece)
	start, end := generatedPart(name)
	if part := name[start:end]; !madeName.Get().MatchString(name) && skip(part, 0, isDigit) < len(part) && findIDs(nil, part) == nil {
		return part
	}
	return ""
}

// spelling counts the letters of a name that are in words, and its pieces that are neither words nor numbers.
func spelling(part string) (inWords, others int) {
	for _, piece := range namePiece.Get().FindAllString(part, -1) {
		if len(piece) >= 3 && strings.ContainsAny(strings.ToLower(piece), "aeiouy") && skip(piece, 0, isHex) < len(piece) {
			inWords += len(piece)
		} else if !isDigit(piece[0]) {
			others++
		}
	}
	return inWords, others
}

// DoubtfulName returns a temporary name if what seems generated in it may as well have been chosen, as in Q3Report.pdf.
func DoubtfulName(piece string) string {
	part := drawnPart(piece)
	if inWords, _ := spelling(part); part == "" || 2*inWords < len(part) {
		return ""
	}
	return baseName(piece)
}

// DrawnApart reports whether two temporary names differ as two random draws do: in most of their characters, and not by spelling other words.
func DrawnApart(a, b string) bool {
	partA, partB := drawnPart(a), drawnPart(b)
	if a, b = baseName(a), baseName(b); a == b || partA == "" && partB == "" {
		return true
	}
	reads := func(part string) bool {
		inWords, others := spelling(part)
		return part != "" && 3*inWords >= 2*len(part) && others <= 1 && !awkward.Get().MatchString(part)
	}
	if reads(partA) && reads(partB) {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	// A prefix may run into the six characters that mkdtemp draws, of which one can be equal by chance.
	const shortestDraw = 5
	differing := min(len(a), len(b))
	return differing >= shortestDraw || 2*differing > max(len(partA), len(partB))
}

// isWord reports whether a text is all small letters, which one in hundreds of generated ones is.
func isWord(text string) bool { return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == "" }

// findTempPaths finds a temporary folder with the first name in it, and the generated names below.
// A name that holds one of the times among the spans is left to that.
func findTempPaths(spans []noiseSpan, text string) []noiseSpan {
	timed := map[int]bool{}
	for _, span := range spans {
		if span.name == KindTime {
			timed[span.start] = true
		}
	}
	for _, folder := range [...]string{"/tmp/", "/T/", `\Temp\`} {
		for i := nextIndex(text, 0, folder); i >= 0; i = nextIndex(text, i, folder) {
			start := i
			if inFileName(byteAt(text, i-1)) || folder != "/tmp/" {
				start -= len(tempRoot.Get().FindString(strings.TrimSuffix(text[max(i-80, 0):i], `\`)))
			}
			i += len(folder) - 1
			if folder[0] == '/' && inFileName(byteAt(text, start-1)) || folder == "/T/" && !strings.Contains(text[start:i], "/folders/") {
				continue // a folder of that name somewhere else
			}
			for first := true; isSlash(byteAt(text, i)); first = false {
				i = skip(text, i, isSlash)
				name := strings.TrimRight(text[i:skip(text, i, inFileName)], ".")
				hasTime := false
				for at := i; at < i+len(name); at++ {
					hasTime = hasTime || timed[at] && !wordAndRun.Get().MatchString(name) && !isEpoch(text[at:skip(text, at, isDigit)])
				}
				switch from, to := generatedPart(name); {
				case first && hasTime:
					spans = append(spans, noiseSpan{start, i, KindTemp})
				case first && name != "":
					spans = append(spans, noiseSpan{start, i + len(name), KindTemp})
				case to > from && !hasTime:
					spans = append(spans, noiseSpan{i, i + len(name), KindTemp})
				}
				i += len(name)
			}
		}
	}
	return spans
}
