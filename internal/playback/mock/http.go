package mock

import (
	"context"
	"io"

	"sightglass/internal/relay/bridge"
	"sightglass/proxy"
)

// maxSessions is generous, since a session costs no process, and tests seldom end theirs.
const maxSessions = 1024

// Listen serves Streamable HTTP until a signal says to stop. The error says why it could not listen.
func (s Server) Listen(l proxy.Listen, warn func(string)) error {
	sessions := &bridge.Server{
		Limit: maxSessions, Idle: proxy.DefaultIdle, Warn: warn, Strict: true, Legacy: s.Legacy(),
		Serve: func(in io.Reader, out io.WriteCloser, stop <-chan struct{}) string {
			ctx, cancel := context.WithCancel(context.Background())
			defer cancel()
			go func() {
				<-stop
				cancel()
			}()
			s.Serve(ctx, in, out)
			return "was stopped"
		},
	}
	defer sessions.Close()
	return l.Serve(sessions, warn)
}
