// Package debuglog is Sightglass's log of its own work, for bug reports. It is off unless SIGHTGLASS_DEBUG is set.
//
// Every value passes the redactor on its way out. That cannot recognise every secret,
// so never log a payload, a header or the value of a variable.
//
// The logger is not slog's default one, so a program that uses the Go API gets none of these lines.
package debuglog

import (
	"io"
	"log/slog"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"sightglass/internal/base/home"
	"sightglass/internal/base/version"
	"sightglass/internal/redact"
)

// Variable names the environment variable that turns the log on.
const Variable = "SIGHTGLASS_DEBUG"

type log struct {
	*slog.Logger
	secrets *concealer
	file    *file
}

// current is nil while the log is off.
var current atomic.Pointer[log]

// Wanted reports whether the environment asks for the log.
func Wanted() bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(os.Getenv(Variable)))
}

// Start turns the log on for this process. Each line names the part, such as "run" or "window".
// Lines go to the file that all processes share in dir, and also to echo unless that is nil.
func Start(part string, dir home.Dir, rules redact.Rules, echo io.Writer) {
	l := &log{secrets: newConcealer(rules), file: &file{dir: dir}}
	var to io.Writer = l.file
	if echo != nil {
		to = io.MultiWriter(l.file, echo)
	}
	handler := slog.NewTextHandler(to, &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: l.secrets.conceal})
	l.Logger = slog.New(handler).With("pid", os.Getpid(), "part", part)
	current.Store(l)
	Note("started", "version", version.Number, "system", runtime.GOOS+"/"+runtime.GOARCH, "log", dir.DebugLog())
}

// On reports whether the log is on. Ask it before work that only the log needs, and before a Note for each message.
func On() bool { return current.Load() != nil }

// Note logs an event, with keys and values as slog takes them. A nil value is left out, and a []string is redacted as a command line.
func Note(event string, pairs ...any) {
	if l := current.Load(); l != nil {
		l.Debug(event, pairs...)
	}
}

// Failure logs an error that the caller goes on without, and nothing if err is nil. Doing names the work, as in "saving the cache".
func Failure(doing string, err error) {
	if l := current.Load(); l != nil && err != nil {
		l.Warn(doing+" failed", "error", err)
	}
}

// Learn keeps out of later lines the secrets in a server's environment, and the given ones.
func Learn(env []string, secrets ...string) {
	if l := current.Load(); l != nil {
		l.secrets.learn(env, secrets)
	}
}

// Env returns the variables that turn the log on in a helper process, if it is on in this one.
func Env() []string {
	if !On() {
		return nil
	}
	return []string{Variable + "=1"}
}

// CloseFile ends the writing of the file, so that one which is about to be deleted does not come back.
func CloseFile() {
	if l := current.Load(); l != nil {
		l.file.closed.Store(true)
	}
}
