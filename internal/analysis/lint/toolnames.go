package lint

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"sightglass/configfinder"
)

var toolNamePortability = Rule{
	ID: "tool-name-portability", Severity: Warning, Fault: ServerFault, Remedy: HideTool,
	Summary: "A tool's name is not 1 to 64 letters, digits, underscores and dashes or, for Gemini, starts with a digit or a dash.",
	Why:     "MCP allows more than the models' APIs do, so a client has to rename the tool or have its requests refused.",
	Fix:     "Choose a short name that starts with a letter, with underscores for dots and spaces.",
	Except:  "Claude takes up to 128 characters.",
	Source: "https://platform.claude.com/docs/agents-and-tools/tool-use/define-tools https://www.npmjs.com/package/openai " +
		"https://firebase.google.com/docs/reference/js/ai.functiondeclaration",
	Needs: needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			length := fmt.Sprintf("has a name of %d characters", len(t.name))
			switch {
			case t.name == "":
			case hasMarker(t.name):
				p.Skip(nameRedacted)
			case !consistsOf(t.name, "_-"):
				p.Report(t.hit(m, "has a character in its name that models' APIs do not accept", quoteName(t.name)))
			case len(t.name) > anthropicName:
				p.Report(t.hit(m, length, fmt.Sprint("no model's API takes more than ", anthropicName)))
			case len(t.name) > portableName:
				reportForModels(p, t.hit(m, length, fmt.Sprint("the limit is ", portableName)), configfinder.OpenAI, configfinder.Google)
			case strings.ContainsAny(t.name[:1], "-0123456789"):
				reportForModels(p, t.hit(m, "has a name that starts with a digit or a dash", quoteName(t.name)), configfinder.Google)
			}
		})
	},
}

var toolNameTooLong = Rule{
	ID: "tool-name-too-long", Severity: Warning, Fault: SetupFault, Traits: Circumstantial,
	Summary: "The server's name and a tool's are too long together: over 128 characters as mcp__server__tool in Claude Code, or 60 and more in Cursor.",
	Why:     "The client joins the two for the model, and a tool whose joined name is too long may not be usable.",
	Fix:     "Give the server a shorter name in the client's config, or shorten the tool's.",
	Except:  "The name that counts is the config's, and not the one that the server gives itself.",
	Source:  claudeCodeDocs + " https://github.com/ComposioHQ/composio/issues/2788",
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			server := p.Session.Header.Name
			if hasMarker(server + t.name) {
				p.Skip(nameRedacted)
				return
			}
			var affected audience
			var evidence []string
			for _, c := range limitedClients(p, func(c *configfinder.Client) bool { return c.QualifiedName+c.JoinedName > 0 }) {
				joined, limit := server+t.name, c.JoinedName
				if c.QualifiedName > 0 {
					joined, limit = "mcp__"+server+"__"+t.name, c.QualifiedName
				}
				if n := utf8.RuneCountInString(joined); n > limit {
					affected, evidence = append(affected, c), append(evidence, fmt.Sprintf("%d characters in %s, which takes %d", n, c.Name, limit))
				}
			}
			affected.report(p, t.hit(m, "has a name that is too long once it is joined to the server's name, "+quoteName(server), strings.Join(evidence, "; ")))
		})
	},
}
