package lint

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

var contentInvalid = Rule{
	ID: "content-invalid", Severity: Error, Fault: ServerFault,
	Summary: "A tool's result has no content list, or has a block that is of an unknown type, lacks its text or mimeType, or has data that is not base64.",
	Why:     "A client that validates results fails the call. Other clients show the model nothing.",
	Fix:     "Return a content list of text, image, audio, resource or resource_link blocks. Give media a mimeType, and its data as bare base64.",
	Except:  "A result that asks for input, or that starts a task, needs no content.",
	Source:  toolsSpec,
	Needs:   Needs{Payloads: true, Evidence: noToolResult},
	Watch: func(p *Pass) {
		onToolResult(p, func(m *Message) {
			if m.OnlyText() {
				p.Checked()
				return
			}
			content := m.Result.Get("content")
			if p.Checked(); !content.IsArray() {
				p.Report(toolCallHit(m, "returned no content list", m.Result.Raw))
				return
			}
			for block := range content.Values() {
				if flaw := contentFlaw(p, block); flaw != "" {
					p.Report(toolCallHit(m, "returned "+flaw, block.Raw))
				}
			}
		})
	},
}

func contentFlaw(p *Pass, block gjson.Result) string {
	var data gjson.Result
	switch kind := block.Get("type"); kind.Str {
	case "text":
		if block.Get("text").Type != gjson.String {
			return "a text block whose text is not a string"
		}
		return ""
	case "resource_link":
		return ""
	case "image", "audio":
		if data = block.Get("data"); block.Get("mimeType").Str == "" {
			return "an " + kind.Str + " block with no mimeType"
		}
	case "resource":
		if data = block.Get("resource.blob"); !data.Exists() {
			return ""
		}
	default:
		if hasMarker(kind.Str) {
			p.Skip("Part of a result was redacted.")
			return ""
		}
		return "a block whose type is " + keep(cmp.Or(kind.Raw, "missing"), 80)
	}
	if hasMarker(data.Str) {
		p.Skip("Part of a result was redacted.")
	} else if data.Type != gjson.String || !decodesAsBase64(data.Str) {
		return "binary data that is not base64"
	}
	return ""
}

// decodesAsBase64 is as lenient as JavaScript's atob: line breaks pass, and so does missing padding.
func decodesAsBase64(data string) bool {
	const spaces = " \t\r\n\f"
	body := strings.TrimRight(data, "="+spaces)
	digits, padding := len(body), strings.Count(data[len(body):], "=")
	for _, space := range spaces {
		digits -= strings.Count(body, string(space))
	}
	return consistsOf(body, "+/"+spaces) && digits%4 != 1 && (padding == 0 || padding <= 2 && (digits+padding)%4 == 0)
}
