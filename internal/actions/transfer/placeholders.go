package transfer

import (
	"path/filepath"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/process/launch"
)

// A field is one text of an entry, with the forms that each client replaces in it.
type field struct {
	*conversion
	name          string
	reads, writes launch.Syntax
}

// variable returns the environment variable that a placeholder stands for, or "".
func variable(form launch.Syntax, name string) string {
	if form == launch.Plain || form == launch.Dollar {
		name, _, _ = strings.Cut(name, ":-")
		return name
	}
	if name, ok := strings.CutPrefix(name, "env:"); ok {
		return name
	}
	return ""
}

// onlyVariable returns the variable that is the whole of a text, with no default, or "".
func (f field) onlyVariable(text string) (only string) {
	launch.Rewrite(text, func(placeholder string, form launch.Syntax, name string) string {
		if placeholder == text && form&f.reads != 0 && !strings.Contains(name, ":-") {
			only = variable(form, name)
		}
		return placeholder
	})
	return only
}

// reference writes a variable for a target that has a way to.
func (f field) reference(name string) string {
	if f.writes == launch.Secrets {
		f.note("%s takes %s from its own secrets: define it there.", f.to.Name, name)
	}
	// Goose fills in only the variables that the entry lists.
	if f.to.NamesVariables() {
		f.pass(name)
	}
	return f.writes.Reference(name)
}

func (f field) convert(text string) string {
	return launch.Rewrite(text, func(placeholder string, form launch.Syntax, name string) string {
		switch {
		case form&f.reads == 0:
			// It may be part of a password, so the note does not quote it.
			if form&f.writes != 0 {
				f.note("%s will take part of %s for a placeholder, where %s passes it on as text.", f.to.Name, f.name, f.from.Name)
			}
			return placeholder
		case form == launch.Editor || form == launch.Tilde:
			return f.folder(placeholder, form, name)
		case form == launch.Input || form == launch.Secrets:
			return f.asked(placeholder, form, name)
		case form&f.writes != 0 && !f.to.NamesVariables():
			return placeholder
		case variable(form, name) != "":
			return f.fromEnvironment(placeholder, variable(form, name), strings.Contains(name, ":-"))
		case f.writes&launch.FilePrefix != 0:
			return "${" + name + "}"
		case f.writes&launch.Braced != 0:
			return "{" + name + "}"
		}
		return f.stranded(placeholder, placeholder)
	})
}

func (f field) stranded(placeholder, shown string) string {
	f.note("%s has no placeholder like %s, so it stays as plain text in %s: put the value there yourself.", f.to.Name, shown, f.name)
	return placeholder
}

func (f field) fromEnvironment(placeholder, name string, hasDefault bool) string {
	switch {
	case f.writes.Reference(name) == "" && (name == "HOME" || name == "USERPROFILE"):
		return f.userHome
	case f.writes.Reference(name) == "":
		return f.stranded(placeholder, "the placeholder for "+name)
	case hasDefault:
		f.note("%s has no defaults for variables, so %s must be set.", f.to.Name, name)
	}
	return f.reference(name)
}

// folder spells out a place that the target cannot name. None of them is a secret.
func (f field) folder(placeholder string, form launch.Syntax, name string) string {
	switch inProject := strings.HasPrefix(name, "workspace"); {
	case inProject && f.project != "" && name == "workspaceFolder":
		return f.project
	case inProject && f.project != "":
		return filepath.Base(f.project)
	case form&f.writes != 0:
		return placeholder
	case inProject:
		return f.stranded(placeholder, placeholder)
	case form == launch.Tilde:
		return f.userHome + name
	case name == "userHome":
		return f.userHome
	}
	return string(filepath.Separator)
}

var notInNames = lazy.Regexp(`\W`)

// asked turns a value that the source asks for, or keeps in its own store, into a variable.
func (f field) asked(placeholder string, form launch.Syntax, name string) string {
	if form&f.writes != 0 {
		if form == launch.Input {
			f.note("The file's \"inputs\" are not copied: make sure that %s is defined there.", placeholder)
		}
		return placeholder
	}
	name = notInNames.Get().ReplaceAllString(name[strings.IndexAny(name, ":.")+1:], "_")
	if form == launch.Input {
		name = strings.ToUpper(name)
	}
	if f.writes.Reference(name) == "" {
		return f.stranded(placeholder, placeholder)
	}
	f.note("Only %s knows the value of %s, so the copy reads it from the variable %s, which you need to set.", f.from.Name, placeholder, name)
	return f.reference(name)
}
