package lint

import (
	"errors"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/protocol/schema"
)

// ReplyFlaw judges one final response outside any session, as the rules invalid-envelope,
// content-invalid and structured-output-invalid do. output is the tool's outputSchema, or nil.
// The flaw follows the word "sent", and is empty if there is none.
func ReplyFlaw(reply jsonrpc.Message, method string, output *schema.Schema) string {
	if flaw := envelopeFlaw(&Message{Message: reply}); flaw != "" || method != mcp.CallTool || reply.Error.Exists() {
		return flaw
	}
	content := reply.Result.Get("content")
	if !content.IsArray() {
		return "a result with no content list"
	}
	for block := range content.Values() {
		if flaw := contentFlaw(&Pass{}, block); flaw != "" {
			return flaw
		}
	}
	if output == nil || reply.Result.Get("isError").Type == gjson.True {
		return ""
	}
	structured := reply.Result.Get("structuredContent")
	if !structured.Exists() {
		return "no structuredContent, although the tool has an outputSchema"
	}
	if mismatch, ok := errors.AsType[*schema.Mismatch](output.Validate(structured.Raw)); ok {
		return "structuredContent that fails the outputSchema: " + mismatch.Error()
	}
	return ""
}
