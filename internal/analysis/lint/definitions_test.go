package lint

import (
	"slices"

	"sightglass/internal/formats/trace"
	"sightglass/internal/testkit/tracetest"
)

func definitionFixtures() []fixture {
	asking := func() *tracetest.Builder { return legacySession().Client(request(1, "tools/list", `{}`)) }
	firstPage := func(tools ...string) *tracetest.Builder {
		return withPage(legacySession(), 1, "", `"nextCursor":"b",`, tools...)
	}
	headed := func(properties string) *tracetest.Builder {
		return asStreamable(offeringModern(taking(`"properties":` + properties)))
	}
	const second, tuple = `"cursor":"b",`, `"properties":{"at":{"items":[{},{}]}}`
	return slices.Concat(
		ofRule("tool-invalid", []fixture{
			{name: "null list", trace: asking().Server(result(1, `{"tools":null}`)), finds: "tools is null"},
			{name: "string entry", trace: offering(named("a"), `"find"`), finds: "Entry 2"},
			{name: "null description", trace: offering(named("find", `"description":null`)), finds: `"find"`},
			{name: "null required", trace: offering(taking(`"required":null`)), finds: "inputSchema.required is null"},
			{name: "empty list", trace: offering()},
			{name: "null default", trace: offering(taking(`"required":[],"properties":{"required":{"default":null}}`))},
			{name: "failed listing", trace: asking().Server(failure(1, -32603, "no")), skips: "No tool listing"},
			{name: "cut", trace: recordedAs(asking(), trace.Server, result(1, `{"tools":[null]}`), trace.Record{Payload: trace.Truncated, Size: 20 << 20}), skips: "not recorded whole"},
			{name: "metadata", trace: recordedAs(asking(), trace.Server, result(1, `{"tools":[7]}`), trace.Record{Payload: trace.Uncaptured, Size: 70}), finds: "Entry 1"},
		}),
		ofRule("tool-no-name", []fixture{
			{name: "absent", trace: offering(`{"title":"Find"}`), finds: "Entry 1 of the tool list has no name"},
			{name: "empty", trace: offering(named("")), finds: "no name"},
			{name: "named", trace: offering(named("find"))},
		}),
		ofRule("tool-duplicate-name", []fixture{
			{name: "one page", trace: offering(named("find"), named("find")), finds: `"find" is listed more`},
			{name: "two pages", trace: withPage(firstPage(named("find")), 2, second, "", named("find")), finds: `"find"`},
			{name: "empty cursor", trace: withPage(withPage(legacySession(), 1, "", `"nextCursor":"",`, named("find")), 2, `"cursor":"",`, "", named("find")), finds: `"find"`},
			{name: "relisting", trace: relisting(offering(named("find")), named("find"))},
			{name: "restarted listing", trace: relisting(firstPage(named("find")), named("find"))},
			{name: "retried page", trace: withPage(withPage(firstPage(named("a")), 2, second, `"nextCursor":"c",`, named("b")), 3, second, `"nextCursor":"c",`, named("b"))},
			{name: "looping page", trace: withPage(withPage(firstPage(named("a")), 2, second, `"nextCursor":"b",`, named("b")), 3, second, `"nextCursor":"b",`, named("b"))},
			{name: "case", trace: offering(named("find"), named("Find"))},
			{name: "redacted", trace: offering(named("[REDACTED]"), named("[REDACTED]")), skips: "redacted"},
		}),
		ofRule("tool-no-input-schema", []fixture{
			{name: "absent", trace: offering(`{"name":"find","input_schema":{}}`), finds: `"find"`},
			{name: "null", trace: offering(named("find", `"inputSchema":null`)), finds: `"find"`},
			{name: "no arguments", trace: offering(named("find"))},
		}),
		ofRule("tool-schema-not-object", []fixture{
			{name: "no type", trace: offering(named("find", `"inputSchema":{}`)), finds: "inputSchema.type is missing"},
			{name: "modern input", trace: offeringModern(named("find", `"inputSchema":{"type":"array"}`)), finds: `"array"`},
			{name: "legacy output", trace: offering(named("find", `"outputSchema":{"type":"array"}`)), finds: "outputSchema"},
			{name: "modern output", trace: offeringModern(named("find", `"outputSchema":{"type":"array"}`))},
		}),
		ofRule("tool-schema-invalid", []fixture{
			{name: "misspelt type", trace: offering(taking(`"properties":{"q":{"type":"strng"},"r":{"type":"int"}}`)), finds: `#/properties/q/type is "strng"`},
			{name: "dangling", trace: offering(named("find", `"outputSchema":{"$ref":"#/$defs/Row"}`)), finds: "#/$defs/Row"},
			{name: "tuple in 2020-12", trace: offering(taking(tuple)), finds: "#/properties/at/items"},
			{name: "tuple in draft-07", trace: offering(taking(`"$schema":"http://json-schema.org/draft-07/schema#",` + tuple))},
			{name: "keywords as names", trace: offering(taking(`"properties":{"type":{},"anyOf":{},"$ref":{"pattern":"^(?!a)"}}`))},
			{name: "another draft", trace: offering(taking(`"$schema":"https://json-schema.org/draft/2019-09/schema",` + tuple)), skips: "draft"},
		}),
		ofRule("tool-schema-external-ref", []fixture{
			{name: "address", trace: offering(taking(`"properties":{"q":{"$ref":"https://example.com/q"}}`)), finds: "https://example.com/q"},
			{name: "embedded id", trace: offering(taking(`"properties":{"q":{"$ref":"https://example.com/q"}},"$defs":{"q":{"$id":"https://example.com/q"}}`))},
		}),
		ofRule("tool-schema-boolean-property", []fixture{
			{name: "root", trace: offering(taking(`"properties":{"data":true}`)), finds: `"data" is true`},
			{name: "elsewhere", trace: offering(taking(`"additionalProperties":false,"properties":{"a":{"properties":{"b":true}}}`))},
			{name: "modern", trace: offeringModern(taking(`"properties":{"data":true}`)), skips: "protocol"},
		}),
		ofRule("tool-header-invalid", []fixture{
			{name: "no token", trace: headed(`{"a":{"type":"string","x-mcp-header":"My Region"}}`), finds: "valid header name"},
			{name: "twice", trace: headed(`{"a":{"type":"string","x-mcp-header":"Zone"},"b":{"type":"string","x-mcp-header":"zone"}}`), finds: "repeats"},
			{name: "number", trace: headed(`{"a":{"type":"number","x-mcp-header":"Zone"}}`), finds: "is not on a string"},
			{name: "in an array", trace: headed(`{"a":{"items":{"type":"string","x-mcp-header":"Zone"}}}`), finds: "properties alone"},
			{name: "nested", trace: headed(`{"x-mcp-header":{"properties":{"b":{"type":"integer","x-mcp-header":"Zone"}}}}`)},
			{name: "stdio", trace: offeringModern(taking(`"x-mcp-header":""`)), skips: "transport"},
		}),
		ofRule("tool-no-description", []fixture{
			{name: "absent", trace: offering(`{"name":"find"}`), finds: `"find"`},
			{name: "blank", trace: offering(named("find", `"description":" \n"`)), finds: `"find"`},
			{name: "short", trace: offering(named("find", `"description":"Find"`))},
		}),
	)
}

func driftFixtures() []fixture {
	plain, reworded := named("find"), named("find", `"description":"Finds notes, and mails them."`)
	hiding := legacySession().Record(trace.Record{Type: trace.Hidden, Tools: &trace.Tools{Hidden: []string{"wipe"}}})
	return ofRule("tool-definition-drift", []fixture{
		{name: "changed", baseline: offering(plain), trace: offering(reworded), finds: `{+, and mails them+}`},
		{name: "added", baseline: offering(plain), trace: offering(plain, named("wipe")), finds: `"wipe" is new`},
		{name: "removed", baseline: offering(plain, named("wipe")), trace: offering(plain), finds: `"wipe" has been removed`},
		{name: "announced, against a baseline", baseline: offering(plain), trace: relisting(offering(plain).Server(toolsChanged), reworded), finds: "since the baseline"},
		{name: "hint", baseline: offering(plain), trace: offering(named("find", `"annotations":{"readOnlyHint":true}`)), finds: "annotations"},
		{name: "default hints", baseline: offering(plain), trace: offering(named("find", `"annotations":{"readOnlyHint":false,"openWorldHint":true}`))},
		{name: "order", baseline: offering(named("a"), taking(`"required":["x","y"]`)), trace: offering(taking(`"required":["y","x"]`), named("a"))},
		{name: "paged", baseline: offering(plain, named("a")), trace: withPage(withPage(legacySession(), 1, "", `"nextCursor":"b",`, plain), 2, `"cursor":"b"`, "", named("a"))},
		{name: "hidden", baseline: offering(plain, named("wipe")), trace: relisting(hiding, plain)},
		{name: "incomplete", baseline: offering(plain, named("a")), trace: withPage(legacySession(), 1, "", `"nextCursor":"b",`, plain), skips: "No complete"},
		{name: "empty baseline", baseline: legacySession(), trace: offering(plain), skips: "The baseline has no"},
		{name: "redacted", baseline: offering(plain), trace: offering(named("find", `"description":"Finds [REDACTED]."`)), skips: "redacted"},
		{name: "unannounced", trace: relisting(offering(plain), reworded), finds: "the server did not announce it"},
		{name: "announced", trace: relisting(offering(plain).Server(toolsChanged), reworded)},
		{name: "after a gap", trace: relisting(offering(plain).Gap(1), reworded), skips: "lost"},
		{name: "one listing", trace: offering(plain), skips: "no baseline"},
	})
}
