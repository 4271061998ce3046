package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"

	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/stats"
	"sightglass/internal/sessions/timeline"
)

var getSessionStats = tool[statsInput]{
	name: "get_session_stats", title: "Get a session's statistics", run: (*server).getSessionStats,
	description: "Count one session's calls and failures, and say where its time and tokens went, in all and for each tool. The most called tools come first.",
}

type statsInput struct {
	choice
	paging
}

type statsReply struct {
	about
	Client   string `json:"client,omitempty"`
	Protocol string `json:"protocol,omitempty"`
	Messages int64  `json:"messages"`
	Lost     int64  `json:"lost"`
	groupItem
	Span   float64           `json:"span_ms"`
	Tokens int64             `json:"estimated_result_tokens"`
	Tools  []json.RawMessage `json:"tools"`
	Next   string            `json:"next_cursor,omitempty"`
}

type groupItem struct {
	Tool       string  `json:"tool,omitempty"`
	Calls      int     `json:"calls"`
	Failed     int     `json:"failed"`
	Unanswered int     `json:"unanswered,omitempty"`
	Blocked    int     `json:"blocked,omitempty"`
	Slow       int     `json:"slow,omitempty"`
	Output     int64   `json:"answer_bytes"`
	Median     float64 `json:"median_ms"`
	P95        float64 `json:"p95_ms"`
	Longest    float64 `json:"longest_ms"`
}

func groupOf(g *stats.Group) groupItem {
	return groupItem{
		clip(g.Name, maxName), g.Calls, g.Failed, g.Unanswered, g.Blocked, g.Slow, g.Output,
		session.Milliseconds(g.Median), session.Milliseconds(g.P95), session.Milliseconds(g.Longest),
	}
}

func (s *server) getSessionStats(ctx context.Context, in statsInput) (any, error) {
	p, err := in.open("get_session_stats")
	if err != nil {
		return nil, err
	}
	t, err := s.timeline(ctx, in.choice, p)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	all := stats.Of([]*timeline.Timeline{t}, s.Slow)
	for i := p.from.Index; i < len(all.ByTool); i++ {
		if !p.add(groupOf(all.ByTool[i]), cursor{Index: i}) {
			break
		}
	}
	return statsReply{
		describe(t.Stream), clip(cmp.Or(t.Header.Client, t.Client.Name), maxName), clip(t.Protocol, maxName), t.Messages, t.Lost,
		groupOf(&all.Group), session.Milliseconds(all.Span), all.Tokens, p.items, p.next,
	}, nil
}
