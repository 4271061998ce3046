package mock

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// opening returns the answer that the protocol's era gives a request, whatever was recorded, or "".
func (c *conn) opening(m jsonrpc.Message, modern bool) string {
	version := m.Params.Get(mcp.VersionPath)
	switch {
	case m.Method == mcp.Ping && !version.Exists(), m.Method == mcp.SetLogLevel && !modern:
		return jsonrpc.NewResult(m.ID.Raw, "{}")
	case m.Method == mcp.Initialize && c.legacy:
		c.greeted, c.capabilities = true, m.Params.Get("capabilities")
	case m.Method == mcp.Initialize:
		return c.unsupported(m.Params.Get("protocolVersion").Str).reply(m.ID)
	case !modern && m.Method == mcp.Discover:
		return (&fault{Code: mcp.CodeMethodNotFound, Message: "This recording starts with initialize."}).reply(m.ID)
	case !modern && !c.greeted && mcp.IsModern(version.Str):
		return (&fault{Code: mcp.CodeInvalidRequest, Message: "This recording is older than " + version.Str + ". Start with initialize."}).reply(m.ID)
	case !modern:
	case version.Str == "" || !m.Params.Get(mcp.CapabilitiesPath).IsObject():
		return (&fault{Code: mcp.CodeInvalidParams, Message: "The request's _meta must have " + mcp.MetaVersion + " and clientCapabilities."}).reply(m.ID)
	case !slices.Contains(c.modern, version.Str):
		return c.unsupported(version.Str).reply(m.ID)
	}
	return ""
}

func (r *Recording) unsupported(requested string) *fault {
	return &fault{
		Code: mcp.CodeVersionUnsupported, Message: "This recording supports only protocol version " + phrase.List(r.modern) + ", which has no initialize.",
		Data: map[string]any{"supported": r.modern, "requested": requested},
	}
}

// handshakeFor prefers the recorded handshake that agreed on the version which is asked for.
func (r *Recording) handshakeFor(m jsonrpc.Message) *exchange {
	at := slices.IndexFunc(r.handshakes, func(e *exchange) bool {
		return r.read(e.answer).Result.Get("protocolVersion").Str == m.Params.Get("protocolVersion").Str
	})
	return r.handshakes[max(at, 0)]
}

// standIn returns a result for an opening that the recorded client did without, or "".
func (r *Recording) standIn(m jsonrpc.Message, recorded *exchange) string {
	if m.Method != mcp.Initialize && m.Method != mcp.Discover || recorded != nil && recorded.answer.exists() {
		return ""
	}
	capabilities := map[string]struct{}{}
	for t := range r.index.topics {
		if kind, _, _ := strings.Cut(t.method, "/"); kind == "tools" || kind == "resources" || kind == "prompts" {
			capabilities[kind] = struct{}{}
		} else if kind == "completion" {
			capabilities["completions"] = struct{}{}
		}
	}
	known := r.stream.Server
	info := map[string]string{"name": cmp.Or(known.Name, r.Name), "version": cmp.Or(known.Version, "0")}
	if m.Method == mcp.Initialize {
		version := mcp.Legacy(cmp.Or(r.stream.Protocol, m.Params.Get("protocolVersion").Str))
		return encode(map[string]any{"protocolVersion": version, "capabilities": capabilities, "serverInfo": info})
	}
	return encode(map[string]any{
		"resultType": "complete", "supportedVersions": r.modern, "capabilities": capabilities, "ttlMs": 0, "cacheScope": "private",
		"_meta": map[string]any{mcp.MetaServerInfo: info},
	})
}

// lacks returns the capability that a request from a server needs, if the client has not declared it.
func lacks(capabilities gjson.Result, method string) string {
	needed, _, _ := strings.Cut(method, "/")
	if !slices.Contains([]string{"sampling", "elicitation", "roots", "tasks"}, needed) || capabilities.Get(needed).Exists() {
		return ""
	}
	return needed
}

// unfit returns the error for a result of 2026-07-28 that the client could not take, or nil.
func unfit(result, capabilities gjson.Result) *fault {
	needs := func(name string, required any) *fault {
		return &fault{
			Code: mcp.CodeCapabilityMissing, Message: "The recorded answer needs the client capability " + name + ".",
			Data: map[string]any{"requiredCapabilities": required},
		}
	}
	switch result.Get("resultType").Str {
	case "task":
		if !capabilities.Get(mcp.TasksExtensionPath).Exists() {
			return needs(mcp.TasksExtension, map[string]any{"extensions": map[string]struct{}{mcp.TasksExtension: {}}})
		}
	case "input_required":
		for request := range result.Get("inputRequests").Values() {
			if name := lacks(capabilities, request.Get("method").Str); name != "" {
				return needs(name, map[string]struct{}{name: {}})
			}
		}
	}
	return nil
}
