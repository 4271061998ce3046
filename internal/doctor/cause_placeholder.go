package doctor

import (
	"path/filepath"
	"slices"

	"sightglass/internal/base/blank"
	"sightglass/internal/base/phrase"
	"sightglass/internal/process/launch"
)

var readmePlaceholder = cause{
	ID: "readme-placeholder", Title: "A README's placeholder was never filled in",
	Symptoms: []string{"Cannot find module '/absolute/path/to/…'", "401 from a server that starts", "YOUR_API_KEY_HERE"},
	Cure:     "If the placeholder is a path, looks for the project under your home folder. Otherwise asks you for the value.",
	find: func(x *attempt) *Problem {
		slots := slices.DeleteFunc(x.slots(), func(s slot) bool { return !x.isBlank(s) })
		if len(slots) == 0 {
			return nil
		}
		var labels []string
		for _, s := range slots {
			labels = append(labels, blank.In(s.value)+" in "+s.place())
		}
		p := problem("The entry still has a README's placeholder: %s.", phrase.List(labels)).advise("Replace the placeholder with the real value.")
		for _, s := range slots {
			if kind := s.kind(); kind == File || kind == Folder {
				p.advise("Replace the placeholder with the real path.").try(x.relocations(s)...)
			}
		}
		return p.try(askFor(slots...))
	},
}

func (x *attempt) isBlank(s slot) bool {
	switch {
	case !blank.Is(s.value) || exists(x.system.Abs(s.value)):
		return false
	case s.index == 0: // /path/to/uv is found as any program is
		return inVenvFolder(s.value) || len(x.terminal().Locate(filepath.Base(s.value))) == 0
	case s.index > 0 && (templateFlag.Get().MatchString(x.argv[s.index-1]) || launch.RunsOthers(x.argv[0]) && codeFlag.Get().MatchString(x.argv[s.index-1])):
		return x.launcher().kind == "docker" || x.complainsOf(blank.In(s.value)) // a template, or a line for a shell, has its own use for these signs
	case s.index > 0 && s.index == x.launcher().target && x.launcher().fetches:
		return x.failed()
	}
	return !templateFlag.Get().MatchString(s.name)
}

func inVenvFolder(path string) bool {
	return slices.Contains([]string{".venv", "venv", "env"}, filepath.Base(filepath.Dir(filepath.Dir(path))))
}
