package actions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/blank"
	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
	"sightglass/internal/redact"
)

// A Blank is a value that a pasted entry leaves for the user to fill in.
type Blank struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Example is the text that the answer replaces.
	Example string `json:"example"`
	Secret  bool   `json:"secret"`
	Path    bool   `json:"path"`
	// Optional is set for a variable or a header, which an empty answer leaves out.
	Optional bool `json:"optional"`
}

// withVisibleBlanks writes as <NAME> each placeholder that the client could not fill in, so that it is asked for like a README's own.
func withVisibleBlanks(d configfinder.Definition, to *configfinder.Client) configfinder.Definition {
	expands := to.Habits.Expands
	eachText(&d, func(_ string, text *string) {
		*text = launch.Rewrite(*text, func(placeholder string, form launch.Syntax, name string) string {
			name, fallback, hasFallback := strings.Cut(name, ":-")
			isVariable := form&(launch.Plain|launch.EnvPrefix|launch.Braced) != 0 && name != "HOME" && name != "USERPROFILE"
			// Some clients have no placeholders, and can instead be told to pass a variable on, or to take a header from one.
			isOwnValue := placeholder == *text && slices.Contains(d.Env, [2]string{strings.TrimPrefix(name, "env:"), *text})
			passes := to.NamesVariables() && (isOwnValue || d.URL != "" && text != &d.URL)
			switch stranded := isVariable && expands.Reference(name) == "" && !passes; {
			case stranded && hasFallback:
				return fallback
			case stranded, form == launch.Input, form == launch.Secrets && expands&form == 0, name == "workspaceFolder" && expands&form == 0:
				return "<" + strings.TrimSpace(name[strings.IndexAny(name, ":.")+1:]) + ">"
			}
			return placeholder
		})
	})
	return d
}

// eachText visits the texts of a definition, each with a label. It first copies the lists that hold them.
func eachText(d *configfinder.Definition, visit func(label string, text *string)) {
	d.Args, d.Env, d.Headers = slices.Clone(d.Args), slices.Clone(d.Env), slices.Clone(d.Headers)
	visit("Command", &d.Command)
	for i := range d.Args {
		label := fmt.Sprint("Argument ", i+1)
		if name, _, has := strings.Cut(d.Args[i], "="); has && lead.Get().MatchString(d.Args[i]) {
			label += " (" + name + ")"
		} else if i > 0 && strings.HasPrefix(d.Args[i-1], "--") && !strings.Contains(d.Args[i-1], "=") {
			label += " (" + d.Args[i-1] + ")"
		}
		visit(label, &d.Args[i])
	}
	visit("Folder", &d.Cwd)
	visit("URL", &d.URL)
	for _, pairs := range [][][2]string{d.Env, d.Headers} {
		for i := range pairs {
			visit(pairs[i][0], &pairs[i][1])
		}
	}
}

var (
	// lead matches what comes before a value: a flag, a variable's name, a header's, or a token's scheme.
	lead     = lazy.Regexp(`^(?:-{0,2}[\w.-]+=)?(?:[\w-]{2,}: ?)??(?i:(?:bearer|basic|token) )|^-{0,2}[\w.-]+=|^[\w-]{2,}: `)
	ofPath   = lazy.Regexp(`(?i)(?:\b|_|[a-z])(?:path|dir|directory|folder|file|vault|root)s?(?:\b|_)`)
	ofSecret = lazy.Regexp(`(?i)key|token|secret|pass|pwd|\bpat\b|auth|credential|xxxx|\*{4}`)
)

// span returns the part of a text that the answer to its first placeholder replaces, or -1.
func span(text string) (start, end int) {
	placeholder := blank.In(text)
	if start = strings.Index(text, placeholder); placeholder == "" || start < 0 {
		return -1, -1
	}
	value := len(lead.Get().FindString(text))
	switch end = start + len(placeholder); {
	case strings.Contains(text[:start], "://") || strings.HasPrefix(text[value:], "{") || placeholder[0] == '<' && end < len(text):
		return start, end
	case strings.ContainsAny(text[min(value, start):], `/\`): // a path, which may be one part of a container's mount
		from := strings.LastIndexAny(text[:start], "=,") + 1
		return from, end + len(text[end:]) - len(strings.TrimLeftFunc(text[end:], func(c rune) bool { return c != ',' && c != ':' }))
	}
	return min(value, start), len(text)
}

// fillBlanks returns a definition with the answers in it, and lists its blanks. An id starts with the name.
func fillBlanks(name string, d configfinder.Definition, answers map[string]string) (_ configfinder.Definition, blanks []Blank) {
	var unset []string
	eachText(&d, func(label string, text *string) {
		isNamed := slices.ContainsFunc(slices.Concat(d.Env, d.Headers), func(pair [2]string) bool { return pair[0] == label })
		filled, rest := "", *text
		for count := 0; ; count++ {
			start, end := span(rest)
			if isNamed && *text == "" && count == 0 && redact.SecretName(label) {
				start, end = 0, 0
			} else if start < 0 {
				break
			}
			b := Blank{ID: fmt.Sprint(name, "\n", label, "\n", count), Label: label, Example: rest[start:end], Optional: isNamed}
			inURL := strings.Contains(filled+rest[:start], "://")
			b.Path = !inURL && !strings.Contains(b.Example, "://") && (strings.ContainsAny(b.Example, `/\`) || ofPath.Get().MatchString(b.Example+" "+label))
			b.Secret = !b.Path && (redact.SecretName(label) || ofSecret.Get().MatchString(b.Example+" "+label))
			answer, answered := answers[b.ID]
			if answer = strings.TrimSpace(answer); answered && answer == "" && isNamed {
				unset = append(unset, label)
			}
			if strings.HasSuffix(strings.ToLower(rest[:start]), "bearer ") {
				answer = strings.TrimPrefix(answer, "Bearer ")
			}
			blanks, filled, rest = append(blanks, b), filled+rest[:start]+cmp.Or(answer, b.Example), rest[end:]
		}
		*text = filled + rest
	})
	return configfinder.Revision{Unset: unset}.Applied(d), blanks
}
