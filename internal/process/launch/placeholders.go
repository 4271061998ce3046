package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
)

// Syntax is a set of the forms of placeholder that a client replaces.
type Syntax int

// The forms.
const (
	Plain      Syntax = 1 << iota // ${NAME} and ${NAME:-default}; an unset one stays as text
	EnvPrefix                     // ${env:NAME}; an unset one becomes empty
	Editor                        // ${userHome}, ${workspaceFolder} and their like
	FilePrefix                    // ${file:PATH}
	Dollar                        // $NAME; an unset one stays as text
	Braced                        // {env:NAME} and {file:PATH}; an unset one becomes empty
	Input                         // ${input:ID}, for which the client asks the user
	Secrets                       // ${{ secrets.NAME }}, from the client's own store
	Tilde                         // ~ at the start
)

// Reference returns how to write a variable's value in this syntax, or "" if there is no way.
func (s Syntax) Reference(name string) string {
	switch {
	case s&Plain != 0:
		return "${" + name + "}"
	case s&EnvPrefix != 0:
		return "${env:" + name + "}"
	case s&Braced != 0:
		return "{env:" + name + "}"
	case s&Secrets != 0:
		return "${{ secrets." + name + " }}"
	}
	return ""
}

var placeholders = lazy.Regexp(`\$\{\{[^{}]+\}\}|\$\{[^{}]+\}|\{(?:env|file):[^{}]+\}|\$[A-Za-z_]\w*|^~(?:[/\\]|$)`)

var editorNames = []string{"userHome", "workspaceFolder", "workspaceFolderBasename", "/", "pathSeparator"}

// form returns which form a placeholder has, and what it names.
func form(placeholder string) (Syntax, string) {
	inner := strings.TrimSpace(strings.Trim(placeholder, "${}"))
	switch prefix, _, _ := strings.Cut(inner, ":"); {
	case placeholder[0] == '~':
		return Tilde, placeholder[1:]
	case placeholder[0] == '{':
		return Braced, inner
	case placeholder[1] != '{':
		return Dollar, inner
	case placeholder[2] == '{':
		return Secrets, inner
	case prefix == "env":
		return EnvPrefix, inner
	case prefix == "file":
		return FilePrefix, inner
	case prefix == "input":
		return Input, inner
	case slices.Contains(editorNames, inner):
		return Editor, inner
	}
	return Plain, inner
}

// First returns the first placeholder in text that has one of the forms, or "".
func (s Syntax) First(text string) string {
	for _, placeholder := range placeholders.Get().FindAllString(text, -1) {
		if kind, _ := form(placeholder); s&kind != 0 {
			return placeholder
		}
	}
	return ""
}

// In reports whether text has a placeholder of one of the forms.
func (s Syntax) In(text string) bool { return s.First(text) != "" }

// Rewrite replaces all that any client would take for a placeholder. The name is what
// is inside its marks, prefix included; for Tilde it is the separator that follows.
func Rewrite(text string, with func(placeholder string, form Syntax, name string) string) string {
	return placeholders.Get().ReplaceAllStringFunc(text, func(placeholder string) string {
		kind, name := form(placeholder)
		return with(placeholder, kind, name)
	})
}

// Expand replaces the placeholders that the client would, but for those whose
// values only it knows. The project may be empty.
func (h Habits) Expand(text string, terminal System, userHome, project string) string {
	return Rewrite(text, func(placeholder string, kind Syntax, name string) string {
		switch kind & h.Expands {
		case Tilde:
			return userHome + name
		case EnvPrefix, FilePrefix, Braced:
			if variable, ok := strings.CutPrefix(name, "env:"); ok {
				return terminal.Get(variable)
			}
			contents, _ := os.ReadFile(strings.Replace(strings.TrimPrefix(name, "file:"), "~", userHome, 1))
			return strings.TrimSpace(string(contents))
		case Editor:
			folder, separator := cmp.Or(project, userHome), string(filepath.Separator)
			return []string{userHome, folder, filepath.Base(folder), separator, separator}[slices.Index(editorNames, name)]
		case Plain, Dollar:
			name, fallback, hasFallback := strings.Cut(name, ":-")
			if value, set := terminal.Lookup(name); h.Withholds.Has(name, value) {
				return ""
			} else if set || hasFallback {
				return cmp.Or(value, fallback)
			}
		}
		return placeholder
	})
}

// ExpandValue is Expand for the value of a variable or a header.
func (h Habits) ExpandValue(text string, terminal System, userHome, project string) string {
	h.Expands |= h.ExpandsValues
	return Rewrite(text, func(placeholder string, kind Syntax, _ string) string {
		value := h.Expand(placeholder, terminal, userHome, project)
		if value == placeholder && h.EmptiesValues && kind&h.Expands != 0 {
			return ""
		}
		return value
	})
}

// Sources names each variable and file from which the client would take part of text.
func (h Habits) Sources(text string, terminal System) []string {
	return slices.DeleteFunc(h.named(text), func(name string) bool { return h.Withholds.Has(name, terminal.Get(name)) })
}

// Withheld names each variable in text for which the client would put nothing.
func (h Habits) Withheld(text string, terminal System) []string {
	return slices.DeleteFunc(h.named(text), func(name string) bool { return !h.Withholds.Has(name, terminal.Get(name)) })
}

func (h Habits) named(text string) (names []string) {
	for _, placeholder := range placeholders.Get().FindAllString(text, -1) {
		kind, name := form(placeholder)
		name, _, _ = strings.Cut(strings.TrimPrefix(name, "env:"), ":-")
		if path, isFile := strings.CutPrefix(name, "file:"); isFile {
			name = "the file " + path
		}
		if kind&h.Expands&^(Tilde|Editor) != 0 {
			names = append(names, name)
		}
	}
	return names
}
