package doctor

import (
	"sightglass/configfinder"
	"sightglass/internal/process/launch"
)

// Launch returns the words that a local server's client would start, which may be
// the proxy's, and the environment and folder that it would give them.
func (d *Doctor) Launch(s *configfinder.Server) ([]string, launch.System) {
	settings := d.settings(s)
	x := d.newAttempt(Subject{Server: s, File: s.File}, s, settings[len(settings)-1])
	return x.words, x.given
}
