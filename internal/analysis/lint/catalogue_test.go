package lint

import (
	"slices"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
)

func protocolFixtures() []fixture {
	return slices.Concat(messageFixtures(), endingFixtures(), handshakeFixtures(), modernFixtures(), notificationFixtures(), httpFixtures())
}

// fixturesOf names the rule of each fixture.
func fixturesOf(rule string, all ...fixture) []fixture {
	for i := range all {
		all[i].rule = rule
	}
	return all
}

// stdinClosed is the ending of a healthy session.
func stdinClosed() trace.Ending { return trace.Ending{ExitCode: new(0), Asked: trace.AskedEOF} }

func searchCall(id any) string { return request(id, "tools/call", `{"name":"search","arguments":{}}`) }

// modernSearch takes more members of params, each followed by a comma.
func modernSearch(id any, more string) string {
	return request(id, "tools/call", `{"name":"search","arguments":{},`+more+modernMeta+`}`)
}

func initializeAs(id any, revision string) string {
	return request(id, mcp.Initialize, `{"protocolVersion":"`+revision+`","capabilities":{}}`)
}

func initializedAs(id any, revision string) string {
	return result(id, `{"protocolVersion":"`+revision+`","capabilities":{"tools":{}}}`)
}

func probeRequest(id any) string { return request(id, mcp.Discover, `{`+modernMeta+`}`) }

const (
	emptyContent    = `{"content":[]}`
	completeContent = `{"resultType":"complete","content":[]}`
	confirmation    = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
)
