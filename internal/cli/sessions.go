package cli

import (
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/library"
	"sightglass/internal/phrase"
)

type sessionJSON struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Path    string    `json:"path"`
	Live    bool      `json:"live"`
	Client  string    `json:"client"`
	Started time.Time `json:"started"`
	Calls   int64     `json:"calls"`
	Failed  int64     `json:"failed"`
	Error   string    `json:"error,omitempty"` // why the server failed as a whole
}

func sessionsCommand(in *invocation) *cobra.Command {
	return in.reports(&cobra.Command{
		Use:     "sessions",
		Short:   "List the recorded sessions, newest first",
		Example: "  sightglass sessions --json | jq -r '.[0].path'",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			w, err := in.workspace()
			if err != nil {
				return err
			}
			l := w.Library()
			defer l.Close()
			if err := l.Scan(); err != nil {
				return err
			}
			bar := in.startProgress("Counting calls")
			l.Count(time.Time{})
			bar.stop()
			for _, err := range l.Unreadable() {
				in.warn("%v", err)
			}
			return in.printSessions(l)
		},
	})
}

func (in *invocation) printSessions(l *library.Library) error {
	list, rows := []sessionJSON{}, [][]span{}
	for _, s := range l.List() {
		list = append(list, sessionJSON{s.ID, s.Name, s.Path, s.Live, s.Client, s.Started, s.Facts.Calls, s.Facts.Failed, s.Trouble()})
		failed, state := plain(""), paint(red, s.Trouble())
		if s.Facts.Failed > 0 {
			failed = paint(red, strconv.FormatInt(s.Facts.Failed, 10))
		}
		if s.Live {
			state = paint(green, "live")
		}
		rows = append(rows, []span{
			plain(s.ID), paint(bold, s.Name), plain(s.Client), plain(s.Started.Local().Format(time.DateTime)),
			plain(phrase.Duration(max(s.Facts.Last.Sub(s.Started), 0))), plain(strconv.FormatInt(s.Facts.Calls, 10)), failed, state,
		})
	}
	switch {
	case in.json:
		return in.out.json(list)
	case len(rows) == 0:
		in.note("There are no sessions in %s yet. Wrap a server, or try `sightglass demo`.", l.Dir)
	default:
		in.out.table([]string{"ID", "SERVER", "CLIENT", "STARTED", "LASTED", "CALLS", "FAILED"}, rows)
	}
	return nil
}
