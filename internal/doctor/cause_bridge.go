package doctor

import (
	"slices"
	"strings"

	"sightglass/internal/analysis/known"
	"sightglass/internal/base/lazy"
)

var bridgeTransport = cause{
	ID: "wrong-transport", Title: "A bridge such as mcp-remote uses the wrong transport or path for its URL",
	Symptoms: []string{"Unexpected content type", "Client error '400 Bad Request'"},
	Cure:     "Tries the bridge's other transports, and /mcp and /sse on the same host.",
	find: func(x *attempt) *Problem {
		// Any other known error, such as a refused sign-in, would only be met again.
		if all := x.matches(); !x.failed() || len(all) > 0 && all[0].Sure {
			return nil
		}
		return problem("The bridge does not reach the server with the transport or the path that it uses.").unless(false).try(otherEndpoint(x, known.Match{})...)
	},
}

var bridgeName = lazy.Regexp(`(?:^|[/\\])(mcp-remote|mcp-proxy)(?:@[\w.]+|\.exe|\.cmd)?$`)

// otherEndpoint tries a bridge's other transports, and then the usual paths in its URL.
func otherEndpoint(x *attempt, _ known.Match) []repair {
	bridge := slices.IndexFunc(x.argv, bridgeName.Get().MatchString)
	at := slices.IndexFunc(x.argv, func(word string) bool {
		return strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://")
	})
	if bridge < 0 || at < bridge {
		return nil
	}
	transports := []string{"sse-only", "http-only"}
	if strings.Contains(x.argv[bridge], "mcp-proxy") {
		transports = []string{"streamablehttp", "sse"}
	}
	var repairs []repair
	for _, transport := range transports {
		if flag := slices.Index(x.argv, "--transport"); flag < 0 {
			repairs = append(repairs, x.addArguments("--transport", transport))
		} else if flag+1 < len(x.argv) && x.argv[flag+1] != transport {
			repairs = append(repairs, x.setWord("Write "+transport+" for the transport.", flag+1, transport))
		}
	}
	for _, address := range usualEndpoints(x.argv[at]) {
		repairs = append(repairs, x.setWord("Use "+address+".", at, address))
	}
	return repairs
}
