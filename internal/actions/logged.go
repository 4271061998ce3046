package actions

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/analysis/inbox"
	"sightglass/internal/analysis/known"
	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/phrase"
	"sightglass/internal/doctor"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/clientlogs"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

// LogsPause is the time between two looks at the clients' logs, for a caller that waits for failures.
const LogsPause = 5 * time.Second

// A LoggedFailure is a server's last start, which failed, as its client logged it.
type LoggedFailure struct{ clientlogs.Launch }

// When says when and where, as in "failed 10 minutes ago in Claude Desktop".
func (f LoggedFailure) When() string { return FailedWhen(f.Facts.Last, f.By.Name) }

// FailedWhen words a failure that a client has logged.
func FailedWhen(at time.Time, client string) string {
	return "failed " + phrase.Ago(at) + " in " + client
}

// LogsChanged reports whether the clients' logs now say something other than they did when they were first needed.
func (c *Configs) LogsChanged() bool {
	return !slices.EqualFunc(c.logged(), c.readLogs(), func(a, b clientlogs.Launch) bool {
		return a.Path == b.Path && a.Facts.Last.Equal(b.Facts.Last) && slices.Equal(a.Facts.Stderr, b.Facts.Stderr)
	})
}

// loggedLaunches leaves out those of which Sightglass has a recording, or of whose entry it has a later one.
func (c *Configs) loggedLaunches(sessions []library.Summary) []clientlogs.Launch {
	return where(c.logged(), func(l clientlogs.Launch) bool {
		return !slices.ContainsFunc(sessions, func(s library.Summary) bool {
			if !s.Real() || s.Modified.Before(l.Started) || s.Name != l.Name {
				return false
			}
			return l.Server == nil && s.Client == l.Client || l.Server != nil && c.Index().Group(&s) == l.Server.Key()
		})
	})
}

// LoggedFailures returns what the clients' own logs say has failed, of servers that are not wrapped. It starts nothing.
func (c *Configs) LoggedFailures(sessions []library.Summary) (failures []LoggedFailure) {
	for _, l := range c.loggedLaunches(sessions) {
		if l.Trouble() != "" {
			failures = append(failures, LoggedFailure{l})
		}
	}
	return failures
}

// RecentLoggedFailures is LoggedFailures for a caller that has no list of sessions. It makes one only if it must.
func (c *Configs) RecentLoggedFailures() []LoggedFailure {
	if len(c.LoggedFailures(nil)) == 0 {
		return nil
	}
	return c.LoggedFailures(c.caller.sessions())
}

// Failed returns the newest of the failures that is of an entry.
func Failed(failures []LoggedFailure, s *configfinder.Server) (LoggedFailure, bool) {
	if at := slices.IndexFunc(failures, func(f LoggedFailure) bool { return f.Server != nil && f.Server.Key() == s.Key() }); at >= 0 {
		return failures[at], true
	}
	return LoggedFailure{}, false
}

// KnownCause returns the catalogue's explanation of why a session's server failed.
func KnownCause(f *session.Facts) (known.Match, bool) {
	output := append(slices.Clip(f.Stderr), f.Refusal)
	if m, sure := known.Explain(strings.Join(output, "\n")); sure || f.Ending == nil {
		return m, sure
	}
	return known.Explain(f.Ending.Error)
}

// Explain gives the cause and the fix that the log's text alone shows.
func (f LoggedFailure) Explain() (message, fix string) {
	message = strings.TrimSuffix(f.Trouble(), ".")
	if m, sure := KnownCause(&f.Facts); sure {
		return message + ". " + m.Message, m.Fix
	}
	if line := known.Telling(f.Facts.Stderr); line != "" {
		message += ": " + jsonrpc.Clip(line, 400)
	}
	return message, "Run the doctor (`sightglass doctor`), which starts the server as its client does and says what is wrong."
}

// WithLoggedFailures adds the failures to a list of groups, newest first.
// The doctor's Inspect, if it is given, says each one's cause where it can.
func WithLoggedFailures(groups []inbox.Group, failures []LoggedFailure, inspect func(doctor.Subject) doctor.Report) []inbox.Group {
	for _, f := range failures {
		g := inbox.Group{Kind: inbox.Start, Server: f.Name, Client: f.By.ID, Count: 1, Last: f.Facts.Last, Session: f.Path, Row: -1, Log: f.Log}
		if g.Message, g.Fix = f.Explain(); f.Facts.Answered && f.Facts.Refusal == "" {
			g.Kind, g.Crashed = inbox.Problem, true
		}
		// The key outlasts the start, so that a client which keeps trying has one cause.
		g.Key = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendln(nil, f.By.ID, f.Name, f.Entry, session.WithoutIDs(g.Message))))
		if f.Server != nil && inspect != nil {
			g.Remedy = lint.RunDoctor
			r := inspect(doctor.Subject{Server: f.Server, File: f.Server.File})
			if r.Ending != "" && len(r.Problems) > 0 && r.Problems[0].Cause != "unknown" {
				g.Message, g.Fix = r.Problems[0].Message, r.Problems[0].Fix
			}
		}
		groups = append(groups, g)
	}
	slices.SortStableFunc(groups, func(a, b inbox.Group) int { return cmp.Compare(b.Last.UnixMicro(), a.Last.UnixMicro()) })
	return groups
}
