package lint

import (
	"fmt"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/protocol/schema"
)

const milderForAnyModel = "In a client that lets you pick the model, the finding is one level less severe."

var toolSchemaCombinator = Rule{
	ID: "tool-schema-combinator", Severity: Error, Fault: ServerFault, Remedy: HideTool,
	Summary: "The root of an inputSchema has anyOf, oneOf or allOf or, for OpenAI, enum, const or not.",
	Why:     "The APIs of Claude and OpenAI refuse each request that offers the tool, so the whole chat stops working.",
	Fix:     "Make the root a plain object. Move the choice into a property, or split the tool.",
	Except:  "These keywords are fine below the root. Claude Code flattens or skips the tool, so there it is a warning. " + milderForAnyModel,
	Source:  claudeCodeDocs + " https://github.com/makenotion/notion-mcp-server/issues/341 https://github.com/openai/codex/issues/30132",
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			root := t.Get(inputSchema)
			for _, keyword := range []string{"anyOf", "oneOf", "allOf", "enum", "const", "not"} {
				if !root.IsObject() || !root.Get(keyword).Exists() {
					continue
				}
				h := t.hit(m, "has "+keyword+" at the root of its inputSchema", keyword+" is "+root.Get(keyword).Raw)
				if c := knownClient(p); c != nil && c.MendsRoots {
					h.Severity = Warning
				}
				if strings.HasSuffix(keyword, "Of") {
					reportForModels(p, h, configfinder.Anthropic, configfinder.OpenAI)
				} else {
					reportForModels(p, h, configfinder.OpenAI)
				}
			}
		})
	},
}

// consistsOf reports whether a name has only ASCII letters, digits and those extra characters.
func consistsOf(name, extra string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(extra, r)
	})
}

var toolPropertyName = Rule{
	ID: "tool-property-name", Severity: Error, Fault: ServerFault, Remedy: HideTool,
	Summary: "An argument's name is not 1 to 64 letters, digits, underscores, dots and dashes.",
	Why:     "Claude's API refuses the schema, and Claude Code leaves the tool out.",
	Fix:     "Rename the argument.",
	Except:  "Names below the root are not checked. " + milderForAnyModel,
	Source:  claudeCodeDocs,
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			properties := t.Get(inputSchema + ".properties")
			if !properties.IsObject() {
				return
			}
			for key := range properties.Keys() {
				if name := key.Str; hasMarker(name) {
					p.Skip(nameRedacted)
				} else if name == "" || len(name) > anthropicProperty || !consistsOf(name, "_.-") {
					reportForModels(p, t.hit(m, "has an argument whose name Claude does not accept", quoteName(name)), configfinder.Anthropic)
				}
			}
		})
	},
}

var toolArrayNoItems = Rule{
	ID: "tool-array-no-items", Severity: Warning, Fault: ServerFault, Remedy: HideTool,
	Summary: "An array in an inputSchema has no items.",
	Why:     "It is valid JSON Schema, but VS Code and OpenAI's API refuse the tool, and the request with it.",
	Fix:     `Say what the array holds. For any value, write "items": {}.`,
	Except:  milderForAnyModel,
	Source:  "https://github.com/microsoft/vscode/issues/284536 https://github.com/spacelift-io/spacectl/issues/402",
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			for _, n := range t.nodes(p, inputSchema) {
				if !n.Is("array") || n.Has("items") || n.Has("$ref") {
					continue
				}
				h := t.hit(m, "takes an array without saying what is in it", "#"+n.Pointer+" has no items")
				if a := clientsWhere(p, func(c *configfinder.Client) bool { return c.NeedsItems || c.Vendor == configfinder.OpenAI }); a != nil {
					a.report(p, h)
				} else {
					reportForModels(p, h, configfinder.OpenAI)
				}
			}
		})
	},
}

var toolObjectNoProperties = Rule{
	ID: "tool-object-no-properties", Severity: Info, Fault: ServerFault,
	Summary: "The root of an inputSchema has no properties member.",
	Why:     "The specification allows it for a tool without arguments, but OpenAI's API has refused it, and may still.",
	Fix:     `Add "properties": {}.`,
	Source:  "https://github.com/openai/openai-agents-python/pull/454",
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			if root := t.Get(inputSchema); root.Get("type").Str == "object" && !root.Get("properties").Exists() {
				reportForModels(p, t.hit(m, "has no properties in its inputSchema", root.Raw), configfinder.OpenAI)
			}
		})
	},
}

var toolSchemaOpenAIStrict = Rule{
	ID: "tool-schema-openai-strict", Severity: Info, Fault: ServerFault,
	Summary: "An inputSchema is outside the subset that OpenAI's strict mode takes.",
	Why:     "A client that asks for strict function calls has its request refused.",
	Fix: `Give each object "additionalProperties": false, require all its properties, and leave out allOf, not and if. ` +
		`Stay within 5,000 properties, 10 levels and 1,000 enum values.`,
	Source: "https://jsonschemaprofiles.unitvectorylabs.com/schemas/openai",
	Needs:  Needs{OptIn: true, Evidence: noListing},
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			for _, flaw := range strictModeFlaws(t.nodes(p, inputSchema)) {
				p.Report(t.hit(m, "does not fit OpenAI's strict mode", flaw))
			}
		})
	},
}

func strictModeFlaws(nodes []*schema.Node) (flaws []string) {
	var properties, enumValues, deepest int
	levels := map[*schema.Node]int{}
	for _, n := range nodes {
		if levels[n] = levels[n.Parent]; n.Under == "$defs" || n.Under == "definitions" {
			levels[n] = 0
		}
		if n.Is("object") {
			levels[n]++
			if n.Keywords["additionalProperties"] != false {
				flaws = append(flaws, "#"+n.Pointer+` lacks "additionalProperties": false`)
			}
		}
		required := map[string]bool{}
		names, _ := n.Keywords["required"].([]any)
		for _, name := range names {
			required[fmt.Sprint(name)] = true
		}
		for _, property := range n.Children("properties") {
			if !required[property.Name] {
				flaws = append(flaws, "#"+property.Pointer+" is optional")
			}
		}
		flaws = append(flaws, keywordsUsed(n, "allOf", "not", "if")...)
		values, _ := n.Keywords["enum"].([]any)
		properties, enumValues, deepest = properties+len(n.Children("properties")), enumValues+len(values), max(deepest, levels[n])
	}
	over := func(n, limit int, what string) {
		if n > limit {
			flaws = slices.Insert(flaws, 0, fmt.Sprintf("it has %d %s, and the limit is %d", n, what, limit))
		}
	}
	over(properties, strictProperties, "properties")
	over(deepest, strictLevels, "levels of objects")
	over(enumValues, strictEnumValues, "enum values")
	return flaws
}

func keywordsUsed(n *schema.Node, keywords ...string) (uses []string) {
	for _, keyword := range keywords {
		if n.Has(keyword) {
			uses = append(uses, "#"+n.Pointer+" uses "+keyword)
		}
	}
	return uses
}

var toolSchemaGemini = Rule{
	ID: "tool-schema-gemini", Severity: Info, Fault: ServerFault,
	Summary: "An inputSchema uses a keyword that Gemini's older parameters field does not take.",
	Why:     "Most clients strip these keywords. One that sends them in that field has its request refused.",
	Fix:     "Leave out $schema, additionalProperties, const, exclusiveMinimum, propertyNames and lists of types.",
	Source:  "https://github.com/promptfoo/promptfoo/issues/6902 https://github.com/zed-industries/zed/issues/44875",
	Needs:   Needs{OptIn: true, Evidence: noListing},
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			for _, n := range t.nodes(p, inputSchema) {
				uses := keywordsUsed(n, "$schema", "additionalProperties", "const", "exclusiveMinimum", "propertyNames")
				if _, several := n.Keywords["type"].([]any); several {
					uses = append(uses, "#"+n.Pointer+" has a list of types")
				}
				for _, use := range uses {
					p.Report(t.hit(m, "does not fit Gemini's parameters field", use))
				}
			}
		})
	},
}
