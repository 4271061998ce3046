package launch

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"sightglass/internal/redact"
)

// Substitute fills in variables that a client left as text. It replaces
// ${NAME}, ${env:NAME}, $NAME and %NAME% in argv and in the environment's
// values, and sets each NAME that is missing, empty or still a placeholder.
// What it puts in is not searched again. Neither s nor argv is changed.
func (s System) Substitute(argv []string, values map[string]string) (System, []string) {
	argv, s.Env = slices.Clone(argv), slices.Clone(s.Env)
	if len(values) == 0 {
		return s, argv
	}
	names := slices.Sorted(maps.Keys(values))
	pattern := s.references(names...)
	replace := func(text string) string {
		return pattern.ReplaceAllStringFunc(text, func(reference string) string {
			name := strings.Trim(reference, "${}%")
			name = name[strings.IndexByte(name, ':')+1:]
			if i := slices.IndexFunc(names, func(n string) bool { return n == name || s.Windows() && strings.EqualFold(n, name) }); i >= 0 {
				return values[names[i]]
			}
			return reference
		})
	}
	for i, arg := range argv {
		argv[i] = replace(arg)
	}
	unset := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !s.Lacks(name) || pattern.MatchString(s.Get(name))
	})
	for i, entry := range s.Env {
		if name, value, ok := strings.Cut(entry, "="); ok {
			s.Env[i] = name + "=" + replace(value)
		}
	}
	for _, name := range unset {
		s = s.With(name, values[name])
	}
	return s, argv
}

// references matches each way of writing one of the variables.
func (s System) references(names ...string) *regexp.Regexp {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(strings.ToValidUTF8(name, "?"))
	}
	name := "(?:" + strings.Join(quoted, "|") + ")"
	if s.Windows() {
		name = "(?i:" + name + ")"
	}
	return regexp.MustCompile(`\$\{(?:env:)?` + name + `\}|\$` + name + `\b|%` + name + `%`)
}

// Lacks reports whether a variable is missing, empty, a placeholder, or written in terms of itself.
func (s System) Lacks(name string) bool {
	value := s.Get(name)
	return value == "" || redact.Placeholder(value) || s.references(name).MatchString(value)
}

// Without returns a copy of s in which the variables are not set.
func (s System) Without(names ...string) System {
	s.Env = slices.Clone(s.Env)
	for _, name := range names {
		for i := s.index(name); i >= 0; i = s.index(name) {
			s.Env = slices.Delete(s.Env, i, i+1)
		}
	}
	return s
}
