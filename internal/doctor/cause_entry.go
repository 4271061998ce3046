package doctor

import (
	"context"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/lazy"
)

var entryType = cause{
	ID: "entry-type", Title: "The client has no such type of entry",
	Symptoms: []string{"command: Required", "Invalid discriminator value", "Does not adhere to MCP server configuration schema"},
	Cure: "Sets the type of a local entry to stdio, or to the client's word for that. " +
		"A URL in Claude Desktop's file is only named: it belongs under Connectors.",
	blocks: true,
	find: func(x *attempt) *Problem {
		remote, kind := x.server.Transport != configfinder.Stdio, x.entry.Type
		local, web := configfinder.Stdio, configfinder.HTTP
		if types := x.habits.Types; types != nil {
			local, web = types[0], types[1]
		}
		setLocal := repair{step: `Set "type" to "` + local + `".`, edit: func(e *configfinder.Entry) { e.Type = local }}
		switch {
		case kind == "" && x.habits.NeedsLocalType && remote:
			return problem(`This entry has no "type", which %s requires.`, x.client).advise("Give it the type %q.", web)
		case kind == "" && x.habits.NeedsLocalType && len(x.argv) > 0:
			return problem(`This entry has no "type", which %s requires.`, x.client).try(setLocal)
		case remote && x.habits.LocalOnly:
			return problem("This entry has a URL, and %s's config takes only commands. It may erase every server in the file at its next start.", x.client).
				advise("Take the entry out, and add the URL in %s's settings, under Connectors.", x.client)
		case remote && kind == "" && x.habits.NeedsType:
			return problem(`This entry has a URL but no "type", so %s takes it for a local server with no command.`, x.client).
				advise(`Add "type": "http" to the entry, or "sse" for an older server.`)
		case x.failed() && x.outcome.timedOut && x.said(servesHTTP) != "":
			return problem("The server listens at %s, and %s is waiting for it on stdin and stdout.", x.said(servesHTTP), x.client).
				advise("Add the server's flag for stdio, often --stdio or --transport stdio. Or start it yourself, and give the client its URL.")
		case kind == "" || x.habits.Types == nil || len(x.argv) == 0 && !remote:
			return nil
		case remote && !slices.Contains(x.habits.Types, kind):
			return problem("%s has no entries of the type %q.", x.client, kind).advise("Use one of %s.", strings.Join(x.habits.Types[1:], ", "))
		case !remote && kind != local:
			return problem("This entry has a command, but its type is %q. %s starts a command only for the type %q.", kind, x.client, local).try(setLocal)
		}
		return nil
	},
}

var servesHTTP = lazy.Regexp(`(?i)(?:running|listening|serving) (?:on|at):? (https?://\S+|port \d+)`)

var invalidEntry = cause{
	ID: "invalid-entry", Title: "The entry is not in the form that clients read",
	Symptoms: []string{"Expected array, received string", "Expected object, received array", "Invalid input"},
	Cure:     "Names the key. Arguments that were written as one string become a list, a list of variables becomes an object, and numbers become strings.",
	blocks:   true,
	find: func(x *attempt) *Problem {
		if x.server.Fault == "" && x.entry.Unquoted != "" {
			return problem("%s is not a string, and %s refuses such an entry.", x.entry.Unquoted, x.client).
				try(repair{step: "Put each argument and variable in double quotes.", edit: func(e *configfinder.Entry) { e.Unquoted = "" }})
		}
		if key := x.entry.EnvNotMap; x.server.Fault == "" && key != "" {
			p := problem("%q must hold each variable under its name, and %s does not take a list or a single value there.", key, x.client)
			if x.entry.EnvMeant == nil {
				return p.advise(`Write it in %s as in {"NAME": "value"}.`, x.server.File.Path)
			}
			return p.try(repair{step: "Write each variable under its name.", edit: func(e *configfinder.Entry) { e.Env, e.EnvNotMap = e.EnvMeant, "" }})
		}
		if x.server.Fault == "" {
			return nil
		}
		p := problem("%s cannot use this entry: %s.", x.client, x.server.Fault)
		if args, err := x.system.Split(x.entry.ArgsText); err == nil {
			return p.try(x.rewrite("Write the arguments as a list.", func(argv []string) []string { return append(argv, args...) }))
		}
		return p.advise("Correct the entry in %s.", x.server.File.Path)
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
		return problem("The entry runs through Sightglass at %s, which is not there.", x.words[0]).try(r)
	},
}
