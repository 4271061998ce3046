package doctor

import (
	"context"

	"sightglass/configfinder"
)

// The slips behind these two causes are found and mended while the config is read: see configfinder's Mended.

var entryType = cause{
	ID: "entry-type", Title: "The entry's type is missing, or is one that the client does not know",
	Symptoms: []string{"command: Required", "Invalid discriminator value", "Does not adhere to MCP server configuration schema"},
	Cure: "Writes the type as the client spells it. For a URL, it connects to find out the transport. " +
		"A URL in Claude Desktop's file is bridged through the proxy.",
}

var invalidEntry = cause{
	ID: "invalid-entry", Title: "The entry is not in the form that its client reads",
	Symptoms: []string{"Expected array, received string", "Expected object, received array", "Invalid input", "a variable never reaches the server"},
	Cure: "Renames a key that is misspelt or that belongs to another client, such as environment or cmd. " +
		"Rewrites the command, arguments, variables and headers in the form that the client reads.",
	blocks: true,
	find: func(x *attempt) *Problem {
		if x.server.Fault == "" {
			return nil
		}
		for _, slip := range x.server.File.Slips() {
			if slip.Message == x.server.Fault+"." {
				return problem("%s", slip.Message).advise("%s", slip.Fix)
			}
		}
		return problem("%s cannot use this entry: %s.", x.client, x.server.Fault).advise("Correct the entry in %s, or take it out.", x.server.File.Path)
	},
}

var proxyMissing = cause{
	ID: "proxy-missing", Title: "A wrapped entry's copy of Sightglass is gone",
	Symptoms: []string{"spawn …/.sightglass/bin/sightglass ENOENT"},
	Cure:     "Puts the copy back, and points the entry at it. Settings that were synced from another machine cause this.",
	blocks:   true,
	find: func(x *attempt) *Problem {
		if _, err := x.given.Find(x.words[0]); err == nil || !x.subject.Server.Wrapped {
			return nil
		}
		stable := x.Finder.Home.Proxy()
		r := repair{step: "Put a copy of the proxy at " + stable + ", and point the entry at it.", edit: func(e *configfinder.Entry) { e.Proxy = stable }}
		r.act = func(context.Context) (func(bool), error) { return func(bool) {}, x.Finder.InstallProxy() }
		return problem("The entry runs through Sightglass at %s, which does not exist.", x.words[0]).try(r)
	},
}
