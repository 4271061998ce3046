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
// It returns nil unless the entry's last real launch shows that only the proxy found its program.
func (d *Doctor) Lasting(s *configfinder.Server) (_ *configfinder.Server, step string) {
	if !s.Wrapped || s.Transport != configfinder.Stdio || s.Fault != "" {
		return nil, ""
	}
	if _, launched := d.Launches[s.Key()]; !launched {
		return nil, ""
	}
	x := d.newAttempt(Subject{Server: s, File: s.File}, s, d.settings(s)[0])
	program := x.program
	if _, err := x.given.Find(x.argv[0]); errors.Is(err, launch.ErrNotOnPath) && x.missing == nil && x.setting.recorded {
		for _, r := range x.useProgram([]string{program}) {
			entry := s.Entry()
			// The proxy has also added the folders of the program's interpreter and helpers.
			others := slices.DeleteFunc(x.system.SplitPath(entry.Options.Path), func(folder string) bool { return folder == filepath.Dir(program) })
			if len(others) > 0 {
				x.leadPath(others...)(&entry)
			}
			r.edit(&entry)
			if entry.Options.Split = s.Entry().Options.Split; reflect.DeepEqual(entry.Options, s.Entry().Options) { // it leans on no flag
				return d.Finder.Revise(s, entry), r.step
			}
		}
	}
	return nil, ""
}
