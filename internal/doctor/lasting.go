package doctor

import (
	"errors"
	"path/filepath"
	"reflect"
	"slices"

	"sightglass/configfinder"
	"sightglass/internal/process/launch"
)

// Lasting returns a wrapped entry as it must be to start without the proxy, and that change as a sentence.
// It returns nil unless the entry's last real launch shows that only the proxy found its program, or that one's interpreter.
func (d *Doctor) Lasting(s *configfinder.Server) (_ *configfinder.Server, step string) {
	if _, launched := d.Launches[s.Key()]; !launched || !s.Wrapped || s.Transport != configfinder.Stdio || s.Fault != "" {
		return nil, ""
	}
	x := d.newAttempt(Subject{Server: s, File: s.File}, s, d.settings(s)[0])
	if x.missing != nil || !x.setting.recorded {
		return nil, ""
	}
	var repairs []repair
	if x.rescued(x.argv[0]) {
		repairs = x.useProgram([]string{x.program})
	} else if interpreter := launch.Interpreter(x.program); x.rescued(interpreter) {
		found, _ := x.system.Find(interpreter)
		repairs = x.useFolder([]string{found})
	}
	for _, r := range repairs {
		entry := s.Entry()
		// The proxy has also added the folders of the program's interpreter and helpers.
		others := slices.DeleteFunc(x.system.SplitPath(entry.Options.Path), func(folder string) bool { return folder == filepath.Dir(x.program) })
		if len(others) > 0 {
			x.leadPath(others...)(&entry)
		}
		r.edit(&entry)
		if entry.Options.Split = s.Entry().Options.Split; reflect.DeepEqual(entry.Options, s.Entry().Options) { // it leans on no flag
			return d.Finder.Revise(s, entry), r.step
		}
	}
	return nil, ""
}

// rescued reports whether the proxy finds a program that the client's PATH lacks.
func (x *attempt) rescued(name string) bool {
	_, direct := x.given.Find(name)
	_, proxied := x.system.Find(name)
	return name != "" && errors.Is(direct, launch.ErrNotOnPath) && (proxied == nil || name == x.argv[0])
}
