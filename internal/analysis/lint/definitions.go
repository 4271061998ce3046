package lint

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

const wholeListRejected = "Clients on the TypeScript SDK reject the whole list for one such entry, and so get no tools at all."

var toolInvalid = Rule{
	ID: "tool-invalid", Severity: Error, Fault: ServerFault, Remedy: HideTool,
	Summary: "A tool list is not a list, an entry in it is not an object, or a description or required list is null.",
	Why:     wholeListRejected,
	Fix:     "Send [] for an empty list, and leave out a member that has no value. In Go, a nil slice is written as null.",
	Source:  schemaSpec,
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onToolPage(p, func(m *Message, page *toolPage) {
			if p.Checked(); !page.list.IsArray() {
				p.Report(Hit{At: AtMessage(m), Message: "The result of tools/list has no list of tools.", Evidence: "tools is " + cmp.Or(page.list.Raw, "missing")})
			}
			for _, t := range page.fresh {
				if !t.IsObject() {
					p.Report(t.hit(m, "is not an object", t.Raw))
					continue
				}
				if d := t.Get("description"); d.Exists() && d.Type != gjson.String {
					p.Report(t.hit(m, "has a description that is not a string", "description is "+d.Raw))
				}
				for _, path := range []string{inputSchema + ".required", outputSchema + ".required"} {
					if t.Get(path).Raw == "null" {
						p.Report(t.hit(m, "has null where a list of required names belongs", path+" is null"))
					}
				}
			}
		})
	},
}

var toolNoName = Rule{
	ID: "tool-no-name", Severity: Error, Fault: ServerFault,
	Summary: "A tool's name is missing or empty.",
	Why:     "A tool is called by its name, so nothing can call this one, and a strict client drops the list.",
	Fix:     "Give the tool a name.",
	Source:  toolsSpec,
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			if t.name == "" {
				p.Report(t.hit(m, "has no name", t.Raw))
			}
		})
	},
}

var toolDuplicateName = Rule{
	ID: "tool-duplicate-name", Severity: Error, Fault: ServerFault, Remedy: HideTool,
	Summary: "One listing has the same name twice, on one page or on two.",
	Why:     "A call can reach only one of the two, and a model's API may refuse every request that offers both.",
	Fix:     "Rename one of the tools, or register it only once.",
	Except:  "A name may appear again in a new listing, or on a page that is fetched twice. Names are case-sensitive.",
	Source:  toolsSpec,
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onToolPage(p, func(m *Message, page *toolPage) {
			p.Checked()
			for _, t := range page.repeated {
				if hasMarker(t.name) {
					p.Skip(nameRedacted)
				} else {
					p.Report(t.hit(m, "is listed more than once", t.Raw))
				}
			}
		})
	},
}

const nameRedacted = "A name was redacted."

var toolNoInputSchema = Rule{
	ID: "tool-no-input-schema", Severity: Error, Fault: ServerFault, Remedy: HideTool,
	Summary: "A tool's inputSchema is missing or null.",
	Why:     wholeListRejected,
	Fix:     `Add an inputSchema. For a tool without arguments, use {"type": "object", "properties": {}}.`,
	Source:  toolsSpec,
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			if t.Get(inputSchema).Type == gjson.Null {
				p.Report(t.hit(m, "has no inputSchema", t.Raw))
			}
		})
	},
}

var toolNoDescription = Rule{
	ID: "tool-no-description", Severity: Warning, Fault: ServerFault,
	Summary: "A tool's description is missing or blank.",
	Why:     "The specification allows it, but the model then has only the tool's name to decide when to call it.",
	Fix:     "Say in a sentence or two what the tool does and when to call it.",
	Source:  toolsSpec,
	Needs:   needsListing,
	Watch: func(p *Pass) {
		onTool(p, func(m *Message, t *tool) {
			// One of another type is for tool-invalid.
			if d := t.Get("description"); !d.Exists() || d.Type == gjson.String && strings.TrimSpace(d.Str) == "" {
				p.Report(t.hit(m, "has no description", "description is "+cmp.Or(d.Raw, "missing")))
			}
		})
	},
}
