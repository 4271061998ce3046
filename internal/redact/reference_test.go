package redact

import (
	"encoding/json"
	"regexp"
	"strings"
)

// The reference is a redactor with no tricks: it decodes the JSON, and runs
// regular expressions over the decoded strings. It knows the rules that need no
// judgement of what a word looks like.

const knownSecret = `zebra"crossing/é😀`

var (
	referenceRules = Rules{Env: []string{"NOTES_TOKEN=" + knownSecret}, Patterns: []*regexp.Regexp{regexp.MustCompile(`ACME-\d+`)}}

	referenceKey = regexp.MustCompile(`(?i)(password|secret|api[-_]?key|authorization)$`)

	// certain are secrets wherever they stand.
	certain = regexp.MustCompile(`gh[pour]_[[:alnum:]]{16,}|github_pat_[\w-]{20,}|glpat-[\w-]{16,}|[sr]k_(?:live|test)_[[:alnum:]]{10,}|` +
		`xox(?:e\.xox)?[abcdeoprs]-[\w-]{10,}|whsec_[[:alnum:]]{20,}|ACME-\d+|` + regexp.QuoteMeta(knownSecret))

	// The secret is what follows a pattern's first group, up to its second.
	referencePatterns = []*regexp.Regexp{
		regexp.MustCompile(`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?-----END [A-Z ]*-----()`),
		regexp.MustCompile(`()(?:` + certain.String() + `)()`),
		regexp.MustCompile(`()\b(?:sk-[\w-]{16,}|sk_[[:alnum:]]{32,}|AIza[\w-]{30,}|hf_[[:alnum:]]{30,}|ghs_[\w.-]{16,}|A[KS]IA[A-Z\d]{16}\b)()`),
		regexp.MustCompile(`()\beyJ[\w-]{7,}\.[\w-]+\.[\w-]+()`),
		regexp.MustCompile(`(Bearer +)[\w~+/=-]{16,}()`),
		regexp.MustCompile(`(://\w*:)[^\s@/]+(@)`),
		regexp.MustCompile(`(?i)(\b(?:password|api_key) ?[=:] ?|--token )\w+()`),
		regexp.MustCompile(`(<password>)\w+(</password>)`),
	}
)

func decode(src string) (value any, ok bool) {
	d := json.NewDecoder(strings.NewReader(src))
	d.UseNumber()
	ok = json.Valid([]byte(src)) && d.Decode(&value) == nil
	return value, ok
}

// unfold decodes JSON, and the objects and lists that its strings hold, so
// that two spellings of the same thing are equal.
func unfold(value any) any {
	switch v := value.(type) {
	case string:
		if inner, ok := decode(v); ok && strings.ContainsAny(v[:1], "{[") {
			return []any{"in a string", unfold(inner)}
		}
	case []any:
		for i := range v {
			v[i] = unfold(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = unfold(v[key])
		}
	}
	return value
}

// reference redacts a decoded value. All text is secret in a hidden one.
func reference(value any, hidden bool) any {
	switch v := value.(type) {
	case json.Number:
		if hidden && len(v) > 2 { // a shorter number is a switch or a version
			return Marker
		}
	case string:
		if hidden && v != "" && v != "X-Api-Key" { // a header's name is a label
			return Marker
		}
		if inner, ok := decode(v); ok && strings.ContainsAny(v[:1], "{[") {
			out, _ := json.Marshal(reference(inner, false))
			return string(out)
		}
		for _, pattern := range referencePatterns {
			v = pattern.ReplaceAllString(v, "${1}"+Marker+"${2}")
		}
		return v
	case []any:
		out := []any{}
		for i, element := range v {
			text, isText := element.(string)
			named := i > 0 && (v[i-1] == "--auth-token" || len(v) == 2 && v[0] == "X-Api-Key")
			out = append(out, reference(element, hidden || named && isText && !strings.HasPrefix(text, "--")))
		}
		return out
	case map[string]any:
		out := map[string]any{}
		name, _ := v["name"].(string)
		for key, member := range v {
			named := key == "value" && referenceKey.MatchString(name)
			// The name of a secret is a label, and stays.
			out[reference(key, false).(string)] = reference(member, hidden && key != "name" || named || referenceKey.MatchString(key))
		}
		return out
	}
	return value
}
