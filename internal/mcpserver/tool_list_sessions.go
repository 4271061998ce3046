package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightglass/internal/sessions/library"
)

var listSessions = tool[sessionsInput]{
	name: "list_sessions", title: "List sessions", run: (*server).listSessions,
	description: "List the recorded sessions, newest first, with how many calls each has and how many failed. A session is one run of one MCP server.",
}

// patience is how long a tool reads many sessions before it answers with what it has.
const patience = 3 * time.Second

type sessionsInput struct {
	Server string `json:"server,omitempty" jsonschema:"Only the sessions of the server with this name."`
	paging
}

type sessionsReply struct {
	Total    int               `json:"total"`
	Sessions []json.RawMessage `json:"sessions"`
	Next     string            `json:"next_cursor,omitempty"`
	Note     string            `json:"note,omitempty"`
}

type sessionItem struct {
	ID      string    `json:"id"`
	Server  string    `json:"server"`
	Client  string    `json:"client,omitempty"`
	Started time.Time `json:"started"`
	Live    bool      `json:"live"`
	Calls   int64     `json:"calls"`
	Failed  int64     `json:"failed"`
	Trouble string    `json:"trouble,omitempty"`
	Partial bool      `json:"partly_counted,omitempty"`
}

func (s *server) listSessions(_ context.Context, in sessionsInput) (any, error) {
	p, err := in.open("list_sessions")
	if err != nil {
		return nil, err
	}
	list, err := s.sessions()
	if err != nil {
		return nil, err
	}
	var reply sessionsReply
	if len(list) == 0 {
		reply.Note = nothingRecorded
	}
	list = slices.DeleteFunc(list, func(s library.Summary) bool { return in.Server != "" && !strings.EqualFold(s.Name, in.Server) })
	deadline := time.Now().Add(patience)
	for _, summary := range list {
		at := cursor{Time: summary.Started, Key: filepath.Base(summary.Path)}
		if p.from.Key != "" && cmp.Or(at.Time.Compare(p.from.Time), cmp.Compare(at.Key, p.from.Key)) > 0 {
			continue
		}
		if len(p.items) < p.limit {
			summary = s.counted(summary, deadline)
		}
		if !p.add(sessionItem{
			clip(summary.ID, maxName), clip(summary.Name, maxName), clip(cmp.Or(summary.Client, summary.Facts.Client.Name), maxName), summary.Started,
			summary.Live, summary.Facts.Calls, summary.Facts.FailedCalls(), clip(summary.Trouble(), maxText), !summary.Counted,
		}, at) {
			break
		}
	}
	reply.Total, reply.Sessions, reply.Next = len(list), p.items, p.next
	return reply, nil
}

// counted reads one session, where the folder's library would read them all and write its cache.
func (s *server) counted(summary library.Summary, deadline time.Time) library.Summary {
	if summary.Counted {
		return summary
	}
	l := library.New(s.Sessions, "")
	defer l.Close()
	l.Notice(summary.Path)
	l.Count(deadline)
	if read, ok := l.Summary(summary.Path); ok {
		return read
	}
	return summary
}
