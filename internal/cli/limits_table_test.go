package cli

// A limit is a row of docs/reference/limits.md. Its figure is that of a constant, named by its package.
type limit struct{ what, constant, unit, past string }

var limitTables = []struct {
	heading string
	rows    []limit
}{
	{"Traffic", []limit{
		{
			"Kept of one message, by default", "formats/settings.DefaultPayloadLimit", "MiB",
			"The copy is `truncated`, and keeps its method, tool and outcome",
		},
		{"The highest `payload_limit`", "formats/settings.MaxPayloadLimit", "MiB", "The setting is refused"},
		{"Nesting of a recorded message", "redact.MaxDepth", "levels", "The copy is `truncated`"},
		{"Backlog for a stalled disk", "relay/record.hardLimit", "MiB", "Copies are dropped, and a gap counts them"},
		{"A line under `--divert-stdout`, or while a tool is hidden", "proxy.maxHeld", "MiB", "It passes as it is"},
		{
			"A request while a tool is blocked", "proxy.maxJudgedBody", "MiB",
			"**It is withheld**, since it could call that tool. It gets the error -32603, or 413 over HTTP",
		},
		{"A message that changes transport", "relay/bridge.maxBody", "MiB", "**It is not delivered**, and its call gets an error"},
		{"Pending calls from stdio to HTTP", "relay/bridge.maxInFlight", "", "The next waits for a place, and gets an error after 10 s"},
		{"Connections to a listener", "proxy.maxConnections", "", "The next waits, with one warning. An idle one is closed after 5 minutes"},
		{"Sessions from HTTP to stdio, by default", "proxy.DefaultMaxSessions", "", "The next gets 503. `--max-sessions` raises this"},
		{"Unread by a client from HTTP to stdio", "relay/bridge.maxUnread", "MiB", "Its stream is ended"},
	}},
	{"Reading sessions", []limit{
		{
			"A line of a proxy's trace, for each 16 MiB of its payload limit", "formats/trace.maxRecorded", "MiB",
			"The line shows as damaged, and the rest is read",
		},
		{"A line of any other trace", "formats/trace.MaxLine", "MiB", "The line shows as damaged"},
		{"Nesting of a line", "base/rawjson.MaxDepth", "levels", "The line shows as damaged"},
		{"Pending calls in a session", "sessions/session.maxOpen", "", "The older half count as unanswered"},
		{"Sessions merged in one view", "sessions/library.MostMerged", "", "The rest are left out"},
		{"Unaccepted listings of one entry, in one folder", "sessions/definitions.mostUnaccepted", "", "The first and the newest are kept"},
		{"Recent sessions in `failures`", "analysis/inbox.MostSessions", "", "Older ones are left out"},
		{
			"One JSON value once it is indented, if that makes it over four times as large", "sessions/readable.maxIndented", "MiB",
			"It is shown as it was recorded",
		},
		{"A filter", "sessions/filter.maxLength", "characters", "It is refused"},
		{"A schema", "protocol/schema.maxBytes", "MiB", "It is not judged"},
		{"Subschemas in a schema", "protocol/schema.maxNodes", "", "It is not judged"},
		{"Steps to apply a schema, and 4 more for each byte of the value", "protocol/schema.baseSteps", "", "It is not judged"},
	}},
	{"Files", []limit{
		{"A client's config", "configfinder.maxConfigSize", "MiB", ""},
		{"Nesting of a JSON or YAML config", "config/jsonedit.MaxDepth", "levels", ""},
		{"Values in a YAML config, once aliases are expanded", "config/yamledit.maxValues", "", ""},
		{"`settings.yaml`", "formats/settings.maxFileSize", "MiB", ""},
		{"`tool-rules.json`", "relay/toolrules.maxFileSize", "MiB", ""},
		{"`.sightglass.yaml`", "analysis/project.maxSize", "MiB", ""},
		{"`.pins.json`", "sessions/library.maxPins", "MiB", ""},
		{"A rules file, once aliases are expanded", "analysis/assert.MaxSize", "MiB", ""},
		{"Nesting of a rules file", "analysis/assert.deepest", "levels", ""},
		{"A snapshot, a transcript or another tool's file", "formats/snapshot.MaxSize", "MiB", ""},
		{"YAML in a snapshot or a transcript that cannot be read in parts, as after a `%TAG` directive", "formats/yamljson.MaxWhole", "MiB", ""},
		{"A snapshot in which `verify --update` changes a call that has flow style or an anchor", "formats/yamljson.MaxWhole", "MiB", ""},
		{"Nesting of a snapshot or a transcript", "formats/yamljson.maxDepth", "levels", ""},
		{"A YAML file of mcp-vcr", "formats/convert.maxYAML", "MiB", ""},
		{"An import from a pipe, or in UTF-16", "sessions/library.maxHeld", "MiB", ""},
	}},
	{"The window and other commands", []limit{
		{"A file dropped in a browser", "app.maxUpload", "MiB", ""},
		{"An export downloaded in a browser", "app.maxDownload", "MiB", ""},
		{"A rules file edited in the window", "app.maxRulesFile", "MiB", ""},
		{"A request to `serve`", "mcpserver.maxLine", "MiB", ""},
		{"A server's message to Try, `call`, `replay`, `verify`, `fuzz` or `doctor`", "protocol/mcpclient.maxLine", "MiB", ""},
		{"Calls that Try lists for one connection", "playback/replay.mostSent", "of its own, and 100 from earlier connections", ""},
		{"Open questions from a server in Try", "playback/replay.mostQuestions", "at a time; any more are declined", ""},
		{"Sessions of a mock over HTTP", "playback/mock.maxSessions", "", ""},
	}},
}
