package trace

import "slices"

// An Aspect is something that Sightglass records, and that another tool may not.
type Aspect string

// The aspects.
const (
	NoStderr         Aspect = "stderr"
	NoStrays         Aspect = "stray-lines"
	NoLaunch         Aspect = "launch" // the command may be known all the same
	NoEnding         Aspect = "ending" // the trace is whole without an `end` record
	NoTimes          Aspect = "times"
	NoPayloads       Aspect = "payloads"       // even their metadata is missing, apart from errors
	NoSchemas        Aspect = "schemas"        // only names, the start of descriptions and the root of `inputSchema` are known
	NoWholeMessages  Aspect = "whole-messages" // the truncated messages lack even their metadata
	NoHandshake      Aspect = "handshake"
	NoOtherMessages  Aspect = "other-messages"
	NoRequests       Aspect = "requests" // those in the trace are inferred from their answers
	NoUnanswered     Aspect = "unanswered"
	NoEnvelopes      Aspect = "envelopes" // those in the trace are made up
	NoIDs            Aspect = "ids"       // those in the trace are made up
	NoExactValues    Aspect = "exact-values"
	NoHTTPHeaders    Aspect = "http-headers"
	NoRoutingHeaders Aspect = "routing-headers"
)

// Words names the aspect within a sentence.
func (a Aspect) Words() string {
	switch a {
	case NoStrays:
		return "lines that are not JSON-RPC"
	case NoLaunch:
		return "the launch's details"
	case NoEnding:
		return "how the server ended"
	case NoTimes:
		return "how long calls took"
	case NoPayloads:
		return "payloads with their sizes and tool names"
	case NoSchemas:
		return "whole tool definitions"
	case NoWholeMessages:
		return "the whole of some messages"
	case NoHandshake:
		return "the handshake"
	case NoOtherMessages:
		return "messages other than tool calls"
	case NoRequests:
		return "the client's messages"
	case NoUnanswered:
		return "calls that never ended"
	case NoEnvelopes:
		return "JSON-RPC envelopes"
	case NoIDs:
		return "request ids"
	case NoExactValues:
		return "the real ids, dates and cursors in payloads"
	case NoHTTPHeaders:
		return "most HTTP headers"
	case NoRoutingHeaders:
		return "the Mcp-* headers of requests"
	}
	return string(a)
}

// Lacks reports whether any of the aspects was not captured.
func (h *Header) Lacks(aspects ...Aspect) bool {
	return slices.ContainsFunc(aspects, func(a Aspect) bool { return slices.Contains(h.NotCaptured, a) })
}
