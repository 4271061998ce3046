package doctor

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
	"sightglass/internal/process/launch"
)

var packageCache = cause{
	ID: "package-cache", Title: "A package's cache is damaged",
	Symptoms: []string{"ERR_MODULE_NOT_FOUND … _npx", "npm error ENOTEMPTY", "EINTEGRITY", "Your cache folder contains root-owned files"},
	Cure:     "Asks, and then clears only that package's folder under _npx. If that does not help, the folder is put back.",
	blocks:   true,
	find: func(x *attempt) *Problem {
		if folder := x.damagedNpxFolder(); folder != "" {
			return problem("npx's copy of the package, in %s, is damaged. An install that was interrupted leaves it so.", folder).try(repair{
				step:     "Delete that folder, so that npx installs the package again.",
				question: "Delete " + folder + ", and let npx install the package again?", act: setAside(folder),
			}).shownBy("", new(Problem))
		}
		switch text := x.stderr(); {
		case strings.Contains(text, "root-owned files"):
			return problem("npm's cache has files that belong to root, from an earlier sudo.").advise("Run `sudo chown -R $(id -u) ~/.npm`.")
		case strings.Contains(text, "EINTEGRITY"):
			return problem("A download in npm's cache does not match its checksum.").advise("Run `npm cache verify`.")
		case x.said(uvCache) != "":
			return problem("uv cannot read its cache.").advise("Run `uv cache clean` with the package's name.")
		}
		return nil
	},
}

// damagedNpxFolder returns the one folder under _npx that the failure points at, or "".
func (x *attempt) damagedNpxFolder() string {
	if !x.failed() || !x.installs() {
		return ""
	}
	if folder := x.said(npxFolder); isDir(folder) && damaged().MatchString(x.stderr()) {
		return filepath.Clean(folder)
	}
	return ""
}

var (
	npxFolder = lazy.Regexp(`(?m)(?:^|[\s'"(]|file://)((?:[A-Za-z]:[\\/]|/)[^\n'"]*?[\\/]_npx[\\/][0-9a-f]{8,})`)
	// Any error's stack runs through _npx, so a missing file counts only if it is in there itself.
	damaged = lazy.Regexp(`ENOTEMPTY|MODULE_NOT_FOUND|Cannot find (module|package)|EJSONPARSE|` +
		`ERR_INVALID_PACKAGE_CONFIG|Unexpected end of input|ENOENT.*_npx|_npx.*Permission denied`)
	uvCache = lazy.Regexp(`(?i)failed to (?:read|deserialize|parse).{0,40}cache`)
)

var noSuchPackage = cause{
	ID: "no-such-package", Title: "The package cannot be fetched",
	Symptoms: []string{"npm error 404 Not Found", "npm error code ENOTFOUND", "was not found in the package registry", "could not determine executable to run"},
	Cure:     "Says whether the name or the network is at fault.",
	find: func(x *attempt) *Problem {
		switch {
		case !x.installs():
		case x.said(unknownPackage) != "":
			return problem("The registry has no such package or version, or it has no program to run: %s", x.server.Target()).
				advise("Check the name in the entry against the server's instructions.")
		case x.said(unreachable) != "":
			return problem("%s cannot reach its registry (%s).", x.name(), x.said(unreachable)).
				advise("Check the network. If your terminal uses a proxy or its own certificates, %s needs the same variables in the entry's \"env\".", x.client)
		}
		return nil
	},
}

var (
	unknownPackage = lazy.Regexp(`(?i)npm (?:error|ERR!) (?:code E404|code ETARGET|` +
		`could not determine executable)|not found in the package registry|pull access denied`)
	unreachable = lazy.Regexp(`npm (?:error|ERR!) code (ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ETIMEDOUT|ENETUNREACH|\w*CERT\w*)|(Failed to fetch)`)
)

// installs reports whether the command downloads its server when it lacks it.
func (x *attempt) installs() bool {
	return slices.ContainsFunc(x.argv, func(word string) bool { return installer().MatchString(word) })
}

var installer = lazy.Regexp(`(^|[/\\])(npx|npx-cli\.js|npm|pnpx|pnpm|yarn|bunx|uvx|uv|pipx|docker|podman|deno)(\.cmd|\.exe)?$`)

// longestInstall is how long a first download may take when no client is waiting.
const longestInstall = 10 * time.Minute

var slowStart = cause{
	ID: "slow-start", Title: "The first download, or the start itself, outlasts the client's limit",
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
		raise := "Have the server answer the handshake before it does its slow work."
		if x.installs() {
			raise = "Pin the package's version or install it, so that it starts without a download."
		}
		if x.habits.LimitVariable != "" {
			raise += " Or raise the limit: start " + x.client + " with " + x.habits.LimitVariable + " set, in milliseconds."
		}
		installing := downloading().MatchString(strings.Join(o.stderr, "\n"))
		if o.answered {
			p := problem("It answered after %s, and %s gives up at %s.", phrase.Duration(o.took), x.client, limit)
			if installing {
				p = problem("It was still installing when %s would have given up, at %s. It answered after %s.", x.client, limit, phrase.Duration(o.took))
			}
			p.given(launch.FactStartLimit).Fix = "A first start is often the slow one, so check again. " + raise
			p.shownBy("", problem("It takes about %s to answer each time, and %s gives up at %s.", phrase.Duration(o.took), x.client, limit).advise("%s", raise))
			return p.try(repair{step: "Start it again, now that the first run is over.", act: func(context.Context) (func(bool), error) { return func(bool) {}, nil }})
		}
		p := problem("It was still installing when %s would have given up, at %s.", x.client, limit).unless(installing)
		if !installing && !x.installs() {
			return nil
		}
		return p.advise("Run it once with no limit, so that the download finishes. %s", raise).try(repair{
			step: "Run it once with no limit, so that the download finishes.", question: "Let " + x.server.Name + " download what it needs, for up to 10 minutes?",
			act: func(ctx context.Context) (func(bool), error) {
				if !x.launch(ctx, longestInstall).answered {
					return nil, errors.New("it did not answer")
				}
				return func(bool) {}, nil
			},
		})
	},
}

var downloading = lazy.Regexp(`(?i)will be installed|download|installing|pulling|fetching|resolving dep|Unable to find image|npm warn deprecated`)
