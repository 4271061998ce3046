package mend

import (
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/config/document"
)

var (
	anyQuoted    = lazy.Regexp(`"[^"]*"|'[^']*'|“[^”]*”`)
	commentStart = lazy.Regexp(`(?:^|\s)#`)
)

// cutComment splits a line of TOML or YAML.
func cutComment(line string) (code, comment string) {
	masked := anyQuoted.Get().ReplaceAllStringFunc(line, func(s string) string { return strings.Repeat("x", len(s)) })
	if at := commentStart.Get().FindStringIndex(masked); at != nil {
		line, comment = line[:at[0]], line[at[0]:]
	}
	return strings.TrimSpace(line), strings.TrimSpace(comment)
}

// KeepComments puts back the comments of a TOML or YAML text that its mended form has lost with a rewritten value.
// Each goes above the changed line that has the value which it stood by, or else with the comment before it.
func KeepComments(parse document.Parser, original, mended []byte) []byte {
	if len(original) > largestGuessed {
		return mended
	}
	before, after := slices.Collect(strings.Lines(string(original))), slices.Collect(strings.Lines(string(mended)))
	isNew := func(line string) bool { return !isRemark(line) && !slices.Contains(before, line) }
	at := slices.IndexFunc(after, isNew)
	if at < 0 {
		return mended
	}
	for i, line := range before {
		code, comment := cutComment(line)
		if comment == "" || strings.Contains(string(mended), comment) {
			continue
		}
		for next := i + 1; code == "" && next < len(before); next++ {
			code, _ = cutComment(before[next])
		}
		value := strings.Trim(code[strings.LastIndexAny(code, " =")+1:], `"',[]{}`)
		if found := slices.IndexFunc(after, func(line string) bool { return value != "" && strings.Contains(line, value) && isNew(line) }); found >= 0 {
			at = found
		}
		indent, ending := indentAt([]byte(after[at]), len(lineOf(after[at]))), "\n"
		if strings.HasSuffix(line, "\r\n") {
			ending = "\r\n"
		}
		after = slices.Insert(after, at, indent+comment+ending)
		at++
	}
	if kept := []byte(strings.Join(after, "")); means(parse, kept, mended) {
		return kept
	}
	return mended
}
