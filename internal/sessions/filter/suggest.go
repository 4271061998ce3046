package filter

import (
	"strings"
	"unicode"
)

// A Suggestion is a way to finish the term that is being typed.
type Suggestion struct {
	Term  string `json:"term"`
	About string `json:"about"`
	// Filter is the whole filter once the suggestion is taken.
	Filter string `json:"filter"`
}

// Exactly returns the term that picks one name under a key, such as tool.
func Exactly(key, name string) string {
	if strings.ContainsAny(name, `,"“”`) || strings.ContainsFunc(name, unicode.IsSpace) {
		return key + `:="` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return key + ":=" + name
}

// Suggest completes the end of a filter. Names gives what a key such as tool can match.
func Suggest(text string, names func(key string) []string) []Suggestion {
	const most = 14
	text, last := straighten(text), ""
	if words := split(text); len(words) > 0 && strings.HasSuffix(text, words[len(words)-1]) {
		last = strings.TrimPrefix(words[len(words)-1], "-")
	}
	var found []Suggestion
	add := func(term, about string) {
		if term != last && len(found) < most {
			whole := text[:len(text)-len(last)] + term
			if !strings.HasSuffix(term, ":") {
				whole += " "
			}
			found = append(found, Suggestion{term, about, whole})
		}
	}
	name, value, hasKey := strings.Cut(strings.ToLower(last), ":")
	for _, k := range keys {
		if !hasKey && strings.HasPrefix(k.name, name) {
			add(k.name+":", k.about+", as in "+k.example)
		}
	}
	for _, st := range states {
		if name == "is" && hasKey && strings.HasPrefix(st.name, value) || !hasKey && len(name) > 1 && strings.HasPrefix(st.name, name) {
			add("is:"+st.name, st.about)
		}
	}
	if !hasKey {
		return found
	}
	for _, example := range map[string][]string{"took": {">100ms", ">1s", ">10s", "<10ms"}, "size": {">10KB", ">100KB", ">1MB"}, "from": {"client", "server"}}[name] {
		if strings.HasPrefix(strings.ToLower(example), value) {
			add(name+":"+example, "")
		}
	}
	for _, known := range names(name) {
		if strings.Contains(strings.ToLower(known), strings.TrimPrefix(unquote(value), "=")) {
			add(Exactly(name, known), "")
		}
	}
	return found
}
