package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sightglass/internal/actions"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

// recordsAtOnce is how many records are read between looks at whether the client has given up.
const recordsAtOnce = 4096

// sessions lists the folder, newest first. Library.Scan would follow links out of it.
func (s *server) sessions() ([]library.Summary, error) {
	entries, err := os.ReadDir(s.Sessions)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	l := library.New(s.Sessions, s.Cache)
	defer l.Close()
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			l.Notice(filepath.Join(s.Sessions, entry.Name()))
		}
	}
	return l.List(), nil
}

// choice is the part of a tool's input that names a session.
type choice struct {
	Session string `json:"session,omitempty" jsonschema:"A session's id, the start of one, or a server's name for its newest session. By default, the newest session."`
}

// find returns the path of the session that a page is of, and ties the page's cursors to it.
// A reference is only ever compared with the folder's list and the logged failures, and never opened.
func (s *server) find(c choice, p *page) (string, error) {
	list, err := s.sessions()
	if err != nil {
		return "", err
	}
	at, err := choose(list, c, p)
	if err != nil {
		if configs, unread := s.Caller.ReadConfigs(); unread == nil {
			list = withLogged(list, configs.LoggedFailures(list))
			at, err = choose(list, c, p)
		}
	}
	if err != nil {
		return "", err
	}
	p.from.Session = filepath.Base(list[at].Path)
	return list[at].Path, nil
}

// withLogged adds the sessions of the failures that clients have logged.
func withLogged(list []library.Summary, failures []actions.LoggedFailure) []library.Summary {
	for _, f := range failures {
		list = append(slices.Clip(list), f.Summary)
	}
	return list
}

func choose(list []library.Summary, c choice, p *page) (int, error) {
	if p.from.Session == "" {
		return pick(list, strings.TrimSpace(c.Session))
	}
	if at := slices.IndexFunc(list, func(s library.Summary) bool { return filepath.Base(s.Path) == p.from.Session }); at >= 0 {
		return at, nil
	}
	return 0, errors.New("the cursor's session has been deleted: start again without a cursor")
}

func pick(list []library.Summary, ref string) (int, error) {
	// If this server is itself being recorded, the newest session is its own.
	if at := slices.IndexFunc(list, func(s library.Summary) bool { return s.Name != actions.OwnServer }); ref == "" && at >= 0 {
		return at, nil
	}
	switch found := library.Pick(list, ref); {
	case len(found) > 1:
		return 0, fmt.Errorf("several sessions have an id that starts with %q: give more of the id", ref)
	case len(found) == 1:
		return slices.IndexFunc(list, func(s library.Summary) bool { return s.Path == found[0].Path }), nil
	case len(list) == 0:
		return 0, errors.New(nothingRecorded)
	}
	return 0, fmt.Errorf("%q is not a session id or a server name, and paths are not accepted: list_sessions shows what there is", clip(ref, maxName))
}

const nothingRecorded = "no session has been recorded: the user can run `sightglass wrap NAME` for a server, and restart its client"

// timeline reads a whole session. The caller closes it.
func (s *server) timeline(ctx context.Context, c choice, p *page) (*timeline.Timeline, error) {
	path, err := s.find(c, p)
	if err != nil {
		return nil, err
	}
	return readTimeline(ctx, path)
}

func readTimeline(ctx context.Context, path string) (*timeline.Timeline, error) {
	t, err := timeline.Open(path)
	if err != nil {
		return nil, err
	}
	for t.More {
		if _, err := t.Read(recordsAtOnce); err != nil || ctx.Err() != nil {
			t.Close()
			return nil, errors.Join(err, ctx.Err())
		}
	}
	return t, nil
}

// about leads every reply that is of one session.
type about struct {
	Session string   `json:"session"`
	Server  string   `json:"server"`
	Live    bool     `json:"live"`
	Ending  string   `json:"ending,omitempty"`
	Notices []string `json:"notices,omitempty"` // what makes the recording less than whole
}

func describe(s *session.Stream) about {
	const mostNotices = 5
	a := about{Session: clip(s.Header.ID, maxName), Server: clip(s.Header.Name, maxName), Live: s.Live}
	if s.Ending != nil {
		a.Ending = clip("The server "+s.Ending.String(), maxText)
	}
	notices := s.Notices()
	for _, notice := range notices[max(len(notices)-mostNotices, 0):] {
		a.Notices = append(a.Notices, clip(notice, maxName))
	}
	return a
}
