package doctor

import (
	"context"
	"slices"
	"strings"

	"sightglass/configfinder"
)

// WhyHung names the cause for a server that has already kept the user waiting. Unlike Check it starts
// the server only briefly, and runs no experiments. It returns nil if no known cause shows.
func (d *Doctor) WhyHung(ctx context.Context, p Subject) []Problem {
	if p.Server.Transport != configfinder.Stdio {
		return d.Inspect(p).Problems
	}
	s := search{Doctor: d, ctx: ctx, subject: p}
	st := s.try(p.Server, "Starting it as "+p.Client().Name+" would", briefly)
	if ctx.Err() != nil {
		return nil
	}
	// So short a wait cannot show that the client's limit is passed.
	return slices.DeleteFunc(st.problems, func(p Problem) bool { return !p.explains() || p.Cause == slowStart.ID })
}

// Silent says what its stderr alone shows of a local server that runs and does not answer.
func Silent(stderr []string) Problem {
	if m := listening.Get().FindStringSubmatch(strings.Join(stderr, "\n")); m != nil {
		return Problem{Cause: servesHTTP.ID, Message: "The server listens at " + m[1] + m[2] + ", and not on stdin and stdout.", Fix: useStdio}
	}
	return Problem{
		Cause: unknown.ID, Message: "The server runs, but does not answer on stdout.",
		Fix: "Check that it serves MCP on stdin and stdout, flushes each message, and is not waiting for a prompt, a download or a sign-in.",
	}
}
