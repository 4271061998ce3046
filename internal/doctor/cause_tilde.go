package doctor

import (
	"cmp"
	"path/filepath"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/lazy"
)

var tilde = cause{
	ID: "tilde", Title: "A path starts with ~, which only a shell expands",
	Symptoms: []string{"spawn ~/… ENOENT", "No such file or directory: '~/…'", "Cannot find module '/~/…'"},
	Cure:     "Writes the full path, if it exists.",
	find: func(x *attempt) *Problem {
		// Some servers expand it themselves, so in an argument it takes a failure to make it a fault.
		if x.missing == nil && !x.failed() {
			return nil
		}
		var where, written string
		expand := func(place, word string) string {
			return tildePath.Get().ReplaceAllStringFunc(word, func(found string) string {
				before, path, _ := strings.Cut(found, "~")
				if path = x.Finder.UserHome + path; !exists(filepath.Dir(x.expand(path))) {
					return found
				}
				where, written = cmp.Or(where, place), cmp.Or(written, path)
				return before + path
			})
		}
		r := x.rewrite("", func(argv []string) []string {
			for i, word := range argv {
				argv[i] = expand(argument(i), word)
			}
			return argv
		}).and(func(e *configfinder.Entry) {
			for i, variable := range e.Env {
				name, value, _ := strings.Cut(variable, "=")
				e.Env[i] = name + "=" + expand(name, value)
			}
		})
		entry := x.server.Entry()
		if r.edit(&entry); where == "" {
			return nil
		}
		r.step = "Use the full path, " + written + "."
		return problem("%s has a path that starts with ~, but %s does not expand ~ to your home folder.", where, x.client).
			unless(strings.HasPrefix(x.argv[0], "~") || x.complainsOf("~"+written[len(x.Finder.UserHome):])).try(r)
	},
}

// tildePath also finds a path after a flag, in a list, and in a container's mount.
var tildePath = lazy.Regexp(`(^|^-[\w-]+=)~$|(^|[=:,;])~[/\\][^:,;]*`)
