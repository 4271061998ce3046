package doctor

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/analysis/known"
	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
	"sightglass/internal/process/launch"
)

// longestInstall is how long a first download may take when no client is waiting.
const longestInstall = 10 * time.Minute

var slowStart = cause{
	ID: "slow-start", Title: "The server takes longer to download or start than the client waits",
	Symptoms: []string{"MCP error -32001: Request timed out", "Connection to MCP server timed out after 30000ms", "unavailable at first, fine later"},
	Cure:     "Runs it once with no client waiting, so that the download finishes, and checks again under the limit. Otherwise it says how to raise the limit.",
	find: func(x *attempt) *Problem {
		o := x.outcome
		if o == nil || o.answered && o.took <= x.limit || !o.answered && !o.timedOut {
			return nil
		}
		if strings.Contains(x.stderr(), "Ok to proceed?") && x.name() == "npx" {
			return problem("npx is waiting for someone to confirm the install.").try(
				x.rewrite("Add -y before the package's name.", func(argv []string) []string { return slices.Insert(argv, 1, "-y") }).asking("Let npx install the package?"))
		}
		limit := phrase.Duration(x.limit)
		raise := "Change the server so that it answers the handshake before it does its slow work."
		if x.installs() {
			raise = "Pin the package's version or install it, so that it starts without a download."
		}
		key := x.server.LimitKey()
		if key != "" {
			raise += " Or raise the entry's " + key + "."
		} else if x.habits.LimitVariable != "" {
			raise += " Or raise the limit: start " + x.client + " with " + x.habits.LimitVariable + " set, in milliseconds."
		}
		installing := x.installs() && downloading.Get().MatchString(strings.Join(o.stderr, "\n"))
		if last := x.last(o.stderr); installing && !o.answered { // a server that has written since is past its install
			installing = downloading.Get().MatchString(last[len(last)-1])
		}
		if o.answered {
			p := problem("The server answered after %s, but %s gives up after %s.", phrase.Duration(o.took), x.client, limit)
			if installing {
				p = problem("The server was still installing when %s would have given up, after %s. It answered after %s.", x.client, limit, phrase.Duration(o.took))
			}
			p.given(launch.FactStartLimit).Fix = "A first start is often the slow one, so check again. " + raise
			p.shownBy("", problem("The server takes about %s to answer each time, but %s gives up after %s.", phrase.Duration(o.took), x.client, limit).
				advise("%s", raise))
			p.try(repair{step: "Start it again, now that the first run is over.", act: func(context.Context) (func(bool), error) { return func(bool) {}, nil }})
			if enough := (2*o.took + time.Minute).Truncate(time.Minute); key != "" && x.Limit == 0 {
				p.try(repair{step: "Set " + key + " to allow " + phrase.Duration(enough) + ".", edit: func(e *configfinder.Entry) { e.Limit = enough }})
			}
			return p
		}
		p := problem("The server was still installing when %s would have given up, after %s.", x.client, limit).unless(installing)
		if !x.installs() {
			return nil
		}
		longest := longestInstall
		if x.Limit > 0 {
			longest = min(longest, 10*x.Limit)
		}
		return p.advise("Run the server once with no time limit, so that the download finishes. %s", raise).try(repair{
			step:     "Run the server once with no time limit, so that the download finishes.",
			question: "Let " + x.server.Name + " download what it needs, for up to " + phrase.Duration(longest) + "?",
			act: func(ctx context.Context) (func(bool), error) {
				if !x.launch(ctx, longest).answered {
					return nil, errors.New("it did not answer")
				}
				return func(bool) {}, nil
			},
		})
	},
}

var downloading = lazy.Regexp(`(?i)will be installed|download|installing|pulling|fetching|resolving dep|Unable to find image|npm warn deprecated`)

var silentRegistry = cause{
	ID: "no-such-package", Title: "npm's registry never answers",
	Symptoms: []string{"npx prints nothing, and the client times out"},
	Cure:     "Starts npx with a short limit on its requests, and names the registry if a request times out.",
	find: func(x *attempt) *Problem {
		if !x.failed() || !x.outcome.timedOut || x.launcher().kind != "npx" || x.outcome.telling() != "" {
			return nil
		}
		p := problem("npx is waiting for its registry, which does not answer.").
			advise("Check the network, and the registry and the proxy that `npm config list` shows. They come from .npmrc.")
		return p.provenBy(func(ctx context.Context, limit time.Duration) bool {
			const patience = 4 * time.Second
			entry := x.server.Entry()
			x.setVariable("npm_config_fetch_retries", "0")(&entry)
			x.setVariable("npm_config_fetch_timeout", strconv.FormatInt(patience.Milliseconds(), 10))(&entry)
			m, sure := known.Explain(strings.Join(x.launchChanged(ctx, entry, limit+2*patience).stderr, "\n"))
			return sure && m.Group("code") != ""
		})
	},
}

var callTimeout = cause{
	ID: "call-timeout", Title: "The client gives up on the server's calls",
	Symptoms: []string{"MCP error -32001: Request timed out"},
	Cure:     "Finds the timeouts in the last session, and names the client's setting for that limit.",
	blocks:   true,
	find: func(x *attempt) *Problem {
		if !x.failed() || !x.outcome.gaveUp {
			return nil
		}
		fix := "Make the server report progress or answer sooner, and check what the call is waiting for."
		if key := x.server.File.Client.IdleKey; key != "" {
			fix += " Or raise the entry's " + key + "."
		}
		return problem("The server takes longer than %s waits.", x.client).advise("%s", fix)
	},
}
