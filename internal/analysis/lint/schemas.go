package lint

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/schema"
)

var bothSchemas = []string{inputSchema, outputSchema}

var toolSchemaNotObject = Rule{
	ID: "tool-schema-not-object", Severity: Error, Fault: ServerFault, Remedy: HideTool,
	Summary: `The root of a tool's schema does not have "type": "object".`,
	Why:     wholeListRejected,
	Fix:     `Put "type": "object" at the root, and move any other shape into a property.`,
	Except:  "From 2026-07-28, an outputSchema may describe any value.",
	Source:  schemaSpec,
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			for _, member := range bothSchemas {
				switch document := t.Get(member); {
				case !document.Exists(), document.Get("type").Str == "object":
				case member == inputSchema && document.Type == gjson.Null: // for tool-no-input-schema
				case member == outputSchema && mcp.IsModern(m.Revision):
				case member == outputSchema && m.Revision == "":
					p.Skip("The protocol revision is not known.")
				default:
					evidence := member + ".type is " + cmp.Or(document.Get("type").Raw, "missing")
					if !document.IsObject() {
						evidence = member + " is " + document.Raw
					}
					p.Report(t.hit(m, "has an "+member+` whose type is not "object"`, evidence))
				}
			}
		})
	},
}

var toolSchemaInvalid = Rule{
	ID: "tool-schema-invalid", Severity: Error, Fault: ServerFault, Remedy: HideTool,
	Summary: "A tool's schema breaks the rules of its JSON Schema draft, or has a $ref that points at nothing.",
	Why:     "A client may drop the tool. If it passes the schema on, the model's API may refuse every request.",
	Fix:     "Correct the keyword. If the schema is written for draft-07, say so in $schema.",
	Except:  "A schema is read as 2020-12 unless it names draft-07. One that names another draft is skipped.",
	Source:  toolsSpec + " " + claudeCodeDocs,
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			for _, member := range bothSchemas {
				s := t.schema(member)
				if s == nil {
					continue
				}
				if s.Unjudged != nil {
					t.skip(p, s.Unjudged)
				}
				for _, problem := range s.Problems {
					if problem.Pointer == "/required" && t.Get(member+".required").Type == gjson.Null {
						continue // for tool-invalid
					}
					h := t.hit(m, "has an invalid "+member+": "+problem.String(), problem.String())
					h.Group = member
					p.Report(h)
				}
			}
		})
	},
}

var toolSchemaExternalRef = Rule{
	ID: "tool-schema-external-ref", Severity: Warning, Fault: ServerFault, Remedy: HideTool,
	Summary: "A $ref in a tool's schema points outside that schema.",
	Why:     "Clients and models do not fetch it, so they cannot tell what belongs there.",
	Fix:     "Copy what it points at into $defs, and refer to that.",
	Except:  "An address that an $id in the same schema defines is not outside it.",
	Source:  modernSpec + "server/tools",
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			for _, member := range bothSchemas {
				if t.nodes(p, member) == nil {
					continue
				}
				for _, n := range t.schema(member).External {
					p.Report(t.hit(m, "has an "+member+" that refers to another document", fmt.Sprintf("#%s/$ref is %q", n.Pointer, n.Keywords["$ref"])))
				}
			}
		})
	},
}

var toolSchemaBooleanProperty = Rule{
	ID: "tool-schema-boolean-property", Severity: Error, Fault: ServerFault, Remedy: HideTool,
	Summary: "A property at the root of a tool's schema has true or false as its schema.",
	Why:     wholeListRejected,
	Fix:     "Write {} in place of true, and leave out a property that is false.",
	Except:  "A boolean is fine deeper down, and as additionalProperties.",
	Source:  schemaSpec,
	Needs:   Needs{Until: mcp.LastLegacy, Evidence: noListing},
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			for _, member := range bothSchemas {
				if properties := t.Get(member + ".properties"); properties.IsObject() {
					for name, property := range properties.All() {
						if property.IsBool() {
							p.Report(t.hit(m, "has a boolean as a property's schema in its "+member, quoteName(name.Str)+" is "+property.Raw))
						}
					}
				}
			}
		})
	},
}

const headerKeyword = "x-mcp-header"

var toolHeaderInvalid = Rule{
	ID: "tool-header-invalid", Severity: Error, Fault: ServerFault, Remedy: HideTool,
	Summary: "An x-mcp-header in a tool's inputSchema cannot be made into an HTTP header.",
	Why:     "A client over HTTP has to leave such a tool out.",
	Fix:     "Use each header name once, without spaces or separators, on a string, integer or boolean that is reached through properties alone.",
	Except:  "The keyword has no effect over stdio.",
	Source:  modernSpec + "server/tools",
	Needs:   Needs{Transports: []string{trace.Streamable}, Since: mcp.FirstModern, Evidence: noListing},
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			taken := map[string]bool{}
			for _, n := range t.nodes(p, inputSchema) {
				if !n.Has(headerKeyword) {
					continue
				}
				name, _ := n.Keywords[headerKeyword].(string)
				if hasMarker(name) {
					p.Skip(nameRedacted)
				} else if flaw := headerKeywordFlaw(n, name, taken); flaw != "" {
					p.Report(t.hit(m, "has an x-mcp-header that "+flaw, fmt.Sprintf("#%s has %q", n.Pointer, fmt.Sprint(n.Keywords[headerKeyword]))))
				}
				taken[strings.ToLower(name)] = true
			}
		})
	},
}

func headerKeywordFlaw(n *schema.Node, name string, taken map[string]bool) string {
	top := n
	for top.Under == "properties" {
		top = top.Parent
	}
	switch {
	case !mcp.IsHeaderName(name):
		return "is not a valid header name"
	case taken[strings.ToLower(name)]:
		return "repeats the name of another"
	case top == n || top.Parent != nil:
		return "is not reached through properties alone"
	case n.Is("number") || n.Is("object") || n.Is("array") || !n.Is("string") && !n.Is("integer") && !n.Is("boolean"):
		return "is not on a string, an integer or a boolean"
	}
	return ""
}
