package proxy

import (
	"os"

	"sightglass/internal/base/home"
	"sightglass/internal/base/wait"
	"sightglass/internal/formats/settings"
	"sightglass/internal/process/launch"
	"sightglass/internal/relay/opener"
)

// openWindow opens the window, beside the traffic, if the settings ask for it.
// finish gives that a moment, so that a server which fails at once is shown too.
func (s Stdio) openWindow() (finish func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if recover() != nil {
				s.Record.Warn("cannot open the window: internal error")
			}
		}()
		dir, err := home.Find(s.Record.Home)
		if err != nil || s.Record.Out == os.DevNull {
			return
		}
		// The recorder reports a fault in the file.
		if wanted, _ := settings.Load(dir.Settings()); wanted.OpenWindow {
			if err := opener.Open(dir, launch.Here()); err != nil {
				s.Record.Warn("cannot open the window: " + err.Error())
			}
		}
	}()
	return func() {
		wait.For(done, lastOutput/2)
	}
}
