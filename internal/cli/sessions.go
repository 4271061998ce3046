package cli

import (
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
)

type sessionJSON struct {
	ID      string       `json:"id"`
	Name    string       `json:"name"`
	Path    string       `json:"path"`
	Live    bool         `json:"live"`
	Client  string       `json:"client"`
	Config  string       `json:"config"` // the config file of its entry, or empty if that is not known
	Started time.Time    `json:"started"`
	Calls   int64        `json:"calls"`
	Failed  int64        `json:"failed"`
	Error   string       `json:"error,omitempty"` // why the server failed as a whole
	Pinned  bool         `json:"pinned"`
	Origin  trace.Origin `json:"origin"` // empty for a real client and a real server
	Size    int64        `json:"size"`
	// Previous is the id of the session before a restart.
	Previous string `json:"previous,omitempty"`
}

func sessionsCommand(in *invocation) *cobra.Command {
	return in.reports(&cobra.Command{
		Use:   "sessions [WORDS...]",
		Short: "List the recorded sessions, newest first",
		Long: "List the recorded sessions, newest first. With WORDS, list only those that have every word in their id, server,\n" +
			"client, date or error. The words failed and live select sessions in that state.",
		Example: "  sightglass sessions cursor failed\n  sightglass sessions --json | jq -r '.[0].path'",
		RunE: func(_ *cobra.Command, words []string) error {
			l, err := in.library()
			if err != nil {
				return err
			}
			defer l.Close()
			budget.lists(l.Dir)
			debug.SetGCPercent(400) // reading makes garbage, and each collection marks every summary so far
			bar := in.startProgress("Counting calls")
			if err = l.ScanAndCount(); err == nil {
				l.Count(time.Time{})
			}
			if bar.stop(); err != nil {
				return err
			}
			for _, err := range l.Unreadable() {
				in.warn("%v", err)
			}
			return in.printSessions(l, strings.Join(words, " "))
		},
	})
}

func (in *invocation) printSessions(l *library.Library, search string) error {
	list, rows := []sessionJSON{}, [][]span{}
	pins, err := l.Pins()
	if err != nil {
		in.warn("%v", err)
	}
	matches := library.Matching(search)
	configOf := func(*library.Summary) string { return "" }
	if caller, err := in.caller(); err == nil && in.json {
		caller.Client = "" // a session's client need not be one that has configs
		if c, err := caller.ReadConfigs(); err == nil {
			configOf = func(s *library.Summary) string { return c.Index().Which(s).Config }
		}
	}
	for _, summary := range l.Selected() {
		s := &summary
		if !matches(s) {
			continue
		}
		list = append(list, sessionJSON{
			s.ID, s.Name, s.Path, s.Live, s.Client, configOf(s), s.Started, s.Facts.Calls, s.Facts.FailedCalls(), s.Trouble(), pins.Has(s), s.Origin, s.Size, s.Previous,
		})
		state := plain("")
		if s.Trouble() != "" {
			state = paint(red, s.Trouble())
		}
		if s.Live {
			state = paint(green, "live")
		}
		if pins.Has(s) {
			state.text = strings.TrimSuffix("pinned, "+state.text, ", ")
		}
		if s.Origin != "" {
			state.text = strings.TrimSuffix(string(s.Origin)+", "+state.text, ", ")
		}
		rows = append(rows, []span{
			plain(s.ID), paint(bold, s.Name), plain(library.ClientName(s.Client, s.Facts.Client.Name)), plain(s.Started.Local().Format(time.DateTime)),
			plain(phrase.Duration(max(s.Facts.Last.Sub(s.Started), 0))), plain(strconv.FormatInt(s.Facts.Calls, 10)), failures(s.Facts.FailedCalls()), state,
		})
	}
	switch {
	case in.json:
		return in.out.json(list)
	case len(rows) == 0 && search != "":
		in.note("No session matches %q.", search)
	case len(rows) == 0 && len(l.List()) > 0:
		in.note("The client %q has no sessions. Leave out --client to see those of other clients.", l.Client)
	case len(rows) == 0:
		in.note("There are no sessions in %s yet. Wrap a server, or try `sightglass demo`.", l.Dir)
	default:
		in.out.table([]string{"ID", "SERVER", "CLIENT", "STARTED", "LASTED", "CALLS", "FAILED"}, rows)
	}
	return nil
}
