package app

import (
	"cmp"
	"fmt"
	"log"
	"slices"
	"strings"
	"unicode"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/inbox"
	"sightglass/internal/debuglog"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/library"
)

// mostNotices is how many are shown at once. More become one, as when every server of a client fails to start.
const mostNotices = 3

// A Notice is a native notification. It names a server and its client, and holds nothing that either has sent.
type Notice struct {
	Title, Body string
	Key         string // of the failure that a click opens; empty for the whole list
}

// notify tells the desktop of the causes that are new, if the user wants that.
func (ui *problemsTab) notify(groups []inbox.Group) {
	if ui.notices == nil {
		return
	}
	causes := ui.caller().Causes(groups, ui.surveyor.survey.Load())
	// What happens while the setting is off is not told later.
	if fresh := ui.news.Take(causes); ui.configs.current().settings.Notify {
		for _, notice := range noticesOf(fresh) {
			select {
			case ui.notices <- notice:
			default: // the desktop is not taking them, and Failures has them all
			}
		}
	}
}

// deliver runs apart, and nothing waits for it: a desktop may take minutes to answer, as when macOS asks the user.
func (ui *problemsTab) deliver(to Desktop) {
	for {
		select {
		case notice := <-ui.notices:
			if err := to.Notify(notice); err != nil {
				log.Printf("cannot show a notification: %v", err)
				debuglog.Failure("showing a notification", err)
			}
		case <-ui.ctx.Done():
			return
		}
	}
}

func noticesOf(causes []actions.Cause) (notices []Notice) {
	var crashed []string // a crash fails every call that is open, and is told once
	for _, c := range causes {
		what := map[inbox.Kind]string{inbox.Start: "failed to start", inbox.Changed: "has changed its definitions"}[c.Kind]
		if what == "" && c.Crashed && !slices.Contains(crashed, c.Session) {
			what, crashed = "crashed", append(crashed, c.Session)
		}
		if what == "" {
			continue
		}
		body := "Click to see what happened."
		if client := plainName(library.ClientName(c.Client, "")); client != "" {
			body = "In " + client + ". " + body
		}
		notices = append(notices, Notice{cmp.Or(plainName(c.Server), "A server") + " " + what, body, c.Key})
	}
	if len(notices) > mostNotices {
		return []Notice{{Title: fmt.Sprint(len(notices), " new problems with your servers"), Body: "Click to see them."}}
	}
	return notices
}

// plainName keeps of a name what no desktop reads as markup or as a script. A project's config may have chosen it.
func plainName(name string) string {
	return strings.TrimSpace(jsonrpc.Clip(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.M, unicode.N) || strings.ContainsRune("-_./", r) {
			return r
		}
		return ' '
	}, name), 60))
}
