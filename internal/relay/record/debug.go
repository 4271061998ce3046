package record

import (
	"sightglass/internal/debuglog"
	"sightglass/internal/formats/trace"
)

// logLaunch writes what a redacted header says of the launch to the debug log.
func (o Options) logLaunch(h *trace.Header) {
	if !debuglog.On() {
		return
	}
	debuglog.Learn(o.Env, o.Secrets...)
	debuglog.Note("session", "session", h.ID, "name", h.Name, "client", h.Client, "transport", h.Transport, "url", h.URL, "capture", h.Capture)
	if l := h.Launch; len(l.Argv) > 0 {
		debuglog.Note("server launch", "command", l.Argv, "program", l.Program, "folder", l.Dir, "child", l.PID)
	}
}
