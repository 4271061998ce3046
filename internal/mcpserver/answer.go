package mcpserver

import (
	"context"
	"slices"

	"sightglass/internal/actions"
	"sightglass/internal/base/version"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

type object = map[string]any

// emptyLists names the member of each list that the server does not offer. Some clients ask for them all the same.
var emptyLists = map[string]string{mcp.ListPrompts: "prompts", mcp.ListResources: "resources", mcp.ListTemplates: "resourceTemplates"}

// answer returns the response to a request in any revision of the protocol. What must go before it is given to notify.
func (s *server) answer(ctx context.Context, request jsonrpc.Message, notify func(string)) string {
	id, method, params := request.ID.Raw, request.Method, request.Params
	revision := params.Get(mcp.VersionPath).Str
	modern := mcp.IsModern(revision)
	switch {
	case modern && !slices.Contains(mcp.Revisions, revision):
		data := jsonrpc.Encode(object{"supported": mcp.Revisions, "requested": revision})
		return jsonrpc.NewError(id, mcp.CodeVersionUnsupported, "unsupported protocol version", string(data))
	case modern && !params.Get(mcp.CapabilitiesPath).IsObject():
		return jsonrpc.NewError(id, mcp.CodeInvalidParams, "_meta needs an object at "+mcp.MetaCapabilities, "")
	case slices.Contains(mcp.ListMethods, method) && params.Get("cursor").Str != "":
		return jsonrpc.NewError(id, mcp.CodeInvalidParams, "this list has one page, so no cursor is valid", "")
	}

	info, capabilities := object{"name": actions.OwnServer, "title": "Sightglass", "version": version.Number}, object{"tools": object{}}
	result, meta := object{}, object{mcp.MetaServerInfo: info}
	switch {
	case method == mcp.Initialize && !modern:
		if revision = params.Get("protocolVersion").Str; !slices.Contains(mcp.Revisions, revision) {
			revision = mcp.LastLegacy
		}
		result = object{"protocolVersion": mcp.Legacy(revision), "capabilities": capabilities, "serverInfo": info, "instructions": instructions}
	case (method == mcp.Ping || method == mcp.SetLogLevel) && !modern:
	case method == mcp.Discover && modern:
		result = object{"supportedVersions": mcp.Revisions, "capabilities": capabilities, "instructions": instructions}
	case method == mcp.Listen && modern: // nothing ever changes, so a subscription ends at once
		meta[mcp.MetaSubscription] = request.ID.Value()
		notify(jsonrpc.NewNotification(mcp.Acknowledged, jsonrpc.Object("_meta", jsonrpc.Object(mcp.MetaSubscription, id), "notifications", "{}")))
	case method == mcp.ListTools:
		result["tools"] = s.definitions()
	case emptyLists[method] != "":
		result[emptyLists[method]] = []object{}
	case method == mcp.CallTool:
		name := params.Get("name").Str
		if s.tools[name] == nil {
			return jsonrpc.NewError(id, mcp.CodeInvalidParams, "unknown tool "+jsonrpc.Quote(name), "")
		}
		text, failed := s.tools[name].call(ctx, s, params.Get("arguments").Raw)
		if result["content"] = []object{{"type": "text", "text": text}}; failed {
			result["isError"] = true
		}
	default:
		return jsonrpc.NewError(id, mcp.CodeMethodNotFound, "method not found: "+jsonrpc.Quote(method), "")
	}
	if modern {
		result["resultType"], result["_meta"] = "complete", meta
		if slices.Contains(mcp.CacheableMethods, method) {
			result["ttlMs"], result["cacheScope"] = 0, "public"
		}
	}
	return jsonrpc.NewResult(id, string(jsonrpc.Encode(result)))
}
