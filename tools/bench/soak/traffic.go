//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// pace is the pause between the calls of one client.
const pace = 300 * time.Millisecond

type order struct {
	Kind  string `json:"kind"`
	N     int    `json:"n"`
	Token string `json:"token"`
}

func newServer(stderr io.Writer) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "soak", Version: "1.0.0"}, nil)
	tool := &mcp.Tool{Name: "work", Description: "Does work of the given kind."}
	mcp.AddTool(server, tool, func(ctx context.Context, call *mcp.CallToolRequest, in order) (*mcp.CallToolResult, any, error) {
		text := fmt.Sprint("Order ", in.N, " is done. ")
		switch in.Kind {
		case "large":
			text = strings.Repeat(text, 512<<10/len(text))
		case "error":
			return nil, nil, fmt.Errorf("order %d is out of stock", in.N)
		case "stderr":
			fmt.Fprintln(stderr, "WARN", text)
		case "progress":
			for step := range 3 {
				progress := &mcp.ProgressNotificationParams{ProgressToken: call.Params.GetProgressToken(), Progress: float64(step)}
				if err := call.Session.NotifyProgress(ctx, progress); err != nil {
					return nil, nil, err
				}
			}
		case "cancelled":
			select {
			case <-ctx.Done():
			case <-time.After(2 * time.Second):
			}
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
	})
	return server
}

func kindOf(n int) string {
	switch n % 100 {
	case 3:
		return "large"
	case 6:
		return "cancelled"
	}
	return []string{"small", "progress", "small", "small", "error", "stderr", "small"}[n%7]
}

func connect(ctx context.Context, transport mcp.Transport) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "soak-client", Version: "1.0.0"}, nil)
	session, err := client.Connect(ctx, transport, nil)
	if err == nil {
		_, err = session.ListTools(ctx, nil)
	}
	return session, err
}

func call(ctx context.Context, session *mcp.ClientSession, n int) error {
	kind, patience := kindOf(n), time.Minute
	if kind == "cancelled" {
		patience = pace
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	params := &mcp.CallToolParams{Name: "work", Arguments: order{kind, n, fmt.Sprint("hidden-", n)}, Meta: mcp.Meta{"progressToken": n}}
	result, err := session.CallTool(ctx, params)
	switch {
	case kind == "cancelled" && errors.Is(err, context.DeadlineExceeded):
		return nil
	case err == nil && result.IsError != (kind == "error"):
		return fmt.Errorf("a %s call got the wrong answer", kind)
	}
	return err
}

// visit is a short session.
func visit(ctx context.Context, transport mcp.Transport) error {
	session, err := connect(ctx, transport)
	for n := 0; n < 6 && err == nil; n++ {
		err = call(ctx, session, n)
	}
	if session != nil {
		_ = session.Close() // a server that was slow to end was ended
	}
	return err
}

// repeat works, with pauses, until the end or an error, and returns how often.
func repeat(ctx context.Context, end time.Time, pause time.Duration, work func(n int) error) (n int, err error) {
	for ; err == nil && time.Now().Before(end); n++ {
		if err = work(n); err == nil {
			select {
			case <-ctx.Done():
				err = ctx.Err()
			case <-time.After(min(pause, time.Until(end))):
			}
		}
	}
	return n, err
}
