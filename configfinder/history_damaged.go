package configfinder

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/config/history"
	"sightglass/internal/config/jsonedit"
)

func (h *History) mended() *File {
	if h.Latest().Fault != history.Damaged {
		return nil
	}
	return h.File.Mended()
}

// withServersOf returns a damaged JSON file with the list of servers of a sound copy, or nil if that does not mend it.
func (file *File) withServersOf(sound *File) *File {
	key := file.under()[len(file.under())-1].(string)
	// The list ends at the first brace that is indented as its key is.
	opening := regexp.MustCompile(`(?m)^([ \t]+)` + regexp.QuoteMeta(jsonedit.Quote(key)) + `\s*:\s*`).FindSubmatchIndex(file.text)
	doc, err := sound.syntax().parse(sound.text)
	if opening == nil || err != nil || file.syntax() != asJSON || file.Err == nil {
		return nil
	}
	closing := slices.Concat([]byte("\n"), file.text[opening[2]:opening[3]], []byte("}"))
	_, rest, closed := bytes.Cut(file.text[opening[1]:], closing)
	if result := file.holding(slices.Concat(file.text[:opening[1]], []byte(doc.Root().Get(file.under()...).Literal), rest)); closed && result.Err == nil {
		return result
	}
	return nil
}

// Dropped lists the lines of a damaged file that a plan of PutBack would drop. Any value may be a secret, so only keys are shown.
func (h *History) Dropped(e *Edit) (lines []string) {
	if e == nil || h.Latest().Fault != history.Damaged || h.mended() != nil {
		return nil
	}
	trimmed := func(line string) string { return strings.Trim(line, " \t\r\n,") }
	kept := map[string]bool{}
	for line := range strings.Lines(string(e.after)) {
		kept[trimmed(line)] = true
	}
	for i, line := range slices.Collect(strings.Lines(string(h.File.text))) {
		if line = trimmed(line); !kept[line] && strings.Trim(line, "{}[]") != "" {
			lines = append(lines, fmt.Sprintf("line %d: %s …", i+1, leadingKey.Get().FindString(line)))
		}
	}
	return lines
}

var leadingKey = lazy.Regexp(`^(\[[\w.-]+\]|"?[\w.-]{1,60}"?\s*[:=])`)
