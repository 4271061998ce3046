package doctor

import (
	"cmp"
	"strings"

	"sightglass/internal/base/blank"
	"sightglass/internal/base/lazy"
)

// placeholder matches what stands in for a value. Its group catches the forms that name a variable;
// the others are filled in by some client, or by hand.
var placeholder = lazy.Regexp(`(\$\{(?:env:|input:)?[A-Za-z_][\w-]*(?::-[^{}]*)?\}|\{env:\w+\}|\$[A-Z_][A-Z0-9_]{2,}\b|%[A-Z_][A-Z0-9_]{2,}%\B)` +
	`|\$\{\{?[^{}]+\}\}?|\{(?:env|file):[^{}]+\}|<[A-Za-z_ -]+>|\bYOUR_[A-Z_]+`)

// firstPlaceholder returns the first placeholder in text that is wanted, or "".
func firstPlaceholder(text string, wanted func(found string, isVariable bool) bool) string {
	for _, match := range placeholder.Get().FindAllStringSubmatch(text, -1) {
		if wanted(match[0], match[1] != "") {
			return match[0]
		}
	}
	return ""
}

// remotePlaceholderIn returns the first placeholder in a URL or a header's value, or "".
// A token can hold a dollar sign, so $NAME counts only as the last word, and not if it looks like $ECRET2024.
func remotePlaceholderIn(text string) string {
	return cmp.Or(firstPlaceholder(text, func(found string, _ bool) bool {
		if found[0] != '$' || found[1] == '{' {
			return true
		}
		isLast := strings.HasSuffix(" "+text, " "+found) || strings.HasSuffix(text, "="+found)
		return isLast && (strings.Contains(found, "_") || !strings.ContainsAny(found, "0123456789"))
	}), blank.In(text))
}

// variableIn returns the name of the variable that a placeholder stands for.
func variableIn(placeholder string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.Trim(placeholder, "${}%"), "env:"), ":-")
	return name
}
