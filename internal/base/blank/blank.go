// Package blank finds the placeholders that a README leaves for its reader to fill in,
// such as YOUR_API_KEY_HERE, <token> and /path/to/notes. A variable such as ${TOKEN} is not one:
// a program fills that in.
package blank

import (
	"cmp"
	"strings"

	"sightglass/internal/base/lazy"
)

// maxLength is longer than any placeholder with the URL or path round it. Longer values are documents or prompts.
const maxLength = 400

// nouns are what a README asks its reader for.
const nouns = `(?:key|token|secret|password|pass|pwd|pat|id|url|uri|host|hostname|domain|subdomain|email|user|username|name|account|org|organization|` +
	`project|workspace|instance|site|server|database|db|bucket|region|endpoint|path|folder|directory|dir|vault|` +
	`credentials?|string|value|company|tenant|team|file|port|repo|address)`

var (
	// The group of each is the placeholder.
	inBrackets = lazy.Regexp(`(?:^|[\s=:/\\@_-])(<(?:(?i:[\w ./'-]*(?:your|insert|enter|paste|` + nouns + `)[\w ./'-]*)|` +
		`[A-Z][A-Z0-9_ -]{2,})>)(?:$|[\s:/\\@&?.,])`)
	inPath    = lazy.Regexp(`(<[A-Za-z][\w .-]*>)[/\\@]|[/\\](<[A-Za-z][\w .-]*>)`)
	addressed = lazy.Regexp(`(?i)(?:^|[^a-z0-9$])((?:(?:add|enter|insert|paste|put|replace[-_ ]with)[-_ ])?your(?:[-_ ][a-z0-9]+){0,4}?[-_ ]?(?:api)?` +
		nouns + `(?:[-_ ](?:goes[-_ ])?here)?)(?:$|[^a-z0-9])`)
	ordered = lazy.Regexp(`(?i)^(?:bearer )?([\[{]?(?:[a-z]+[-_ ]){0,5}` + nouns + `[-_ ](?:goes[-_ ])?here[\]}]?|` +
		`replace[-_ ]?(?:me|this)|(?:replace[-_ ]with|insert|paste)(?:[-_ ][a-z]+){0,4}[-_ ]` + nouns + `)$`)
	crossedOut = lazy.Regexp(`^(?i:bearer )?((?:[A-Za-z]+[-_]){0,3}(?:(?:[xX]{4,}[-_]?)+|\.\.\.|…))$`)
	starredOut = lazy.Regexp(`(?:^|[\s="])([A-Za-z]+[-_]\*{4,})(?:$|[\s"])`)
	pathTo     = lazy.Regexp(`(?i)(?:^|[\s=:])((?:[a-z]:)?[/\\]*(?:(?:absolute|abs|full|your|the)[-_/\\ ]+)*path[-_/\\ ]+to)(?:$|[-_/\\ ])`)
	variable   = lazy.Regexp(`\$\{[^}]*\}+|\{(?:env|file):[^}]*\}|\$\w+|%\w+%`)
)

// Is reports whether a value is a placeholder, or has one in it.
func Is(value string) bool { return In(value) != "" }

// In returns the first placeholder in a value, or "".
func In(value string) string {
	value = strings.TrimSpace(variable.Get().ReplaceAllString(value, ""))
	// Markup and sentences use the same signs and words.
	if len(value) > maxLength || strings.Contains(value, "</") || strings.Count(value, " ") > 6 {
		return ""
	}
	for _, pattern := range []func(string) []string{
		inBrackets.Get().FindStringSubmatch, inPath.Get().FindStringSubmatch, pathTo.Get().FindStringSubmatch, addressed.Get().FindStringSubmatch,
		ordered.Get().FindStringSubmatch, crossedOut.Get().FindStringSubmatch, starredOut.Get().FindStringSubmatch,
	} {
		if match := pattern(value); match != nil {
			return cmp.Or(match[1:]...)
		}
	}
	return ""
}
