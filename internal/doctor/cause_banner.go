package doctor

import (
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/protocol/jsonrpc"
)

var stdoutBanner = cause{
	ID: "stdout-banner", Title: "Something prints on stdout",
	Symptoms: []string{"Unexpected token 'S', \"Server sta\"... is not valid JSON", "invalid character", "[dotenv@17] injecting env"},
	Cure:     "Changes the entry to silence dotenv or npm run. For any other output, the proxy sends it to stderr.",
	find: func(x *attempt) *Problem {
		if x.outcome == nil || len(x.outcome.stray) == 0 {
			return nil
		}
		line := jsonrpc.Clip(x.redactor.String(x.outcome.stray[0]), 120)
		who, quieten := "The server", []repair(nil)
		switch {
		case strings.Contains(line, "dotenv") || strings.Contains(line, "injected env"):
			who, quieten = "dotenv", []repair{{step: "Set DOTENV_CONFIG_QUIET=true.", edit: x.setVariable("DOTENV_CONFIG_QUIET", "true")}}
		case slices.Contains([]string{"npm", "pnpm", "yarn"}, x.name()) && !slices.Contains(x.argv, "--silent"):
			who = x.name()
			quieten = []repair{x.rewrite("Add --silent.", func(argv []string) []string { return slices.Insert(argv, 1, "--silent") })}
		}
		// From a server that died, it is more likely the last words than the cause.
		return problem("%s printed this line on stdout, and some clients disconnect on it: %s", who, line).unless(x.outcome.answered).try(quieten...).
			try(x.viaProxy("Let Sightglass's proxy send such lines to stderr.", func(e *configfinder.Entry) { e.Options.Divert = true }))
	},
}
