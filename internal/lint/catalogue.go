package lint

import "slices"

// Rules is the catalogue, in the order of the manual.
var Rules = slices.Concat(messageRules, definitionRules, limitRules, callRules)

var messageRules = []*Rule{&stdoutPollution}

// The addresses of the specification, for Rule.Source.
const (
	legacySpec = "https://modelcontextprotocol.io/specification/2025-11-25/"
	modernSpec = "https://modelcontextprotocol.io/specification/2026-07-28/"
)
