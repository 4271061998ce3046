package bridge

import (
	"cmp"
	"net/http"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// turnsAway answers a request of 2026-07-28 that the Server's options refuse, and reports whether it did.
func (s *Server) turnsAway(w http.ResponseWriter, r *http.Request, m jsonrpc.Message) bool {
	code, why := 0, ""
	switch version := m.Params.Get(mcp.VersionPath).Str; {
	case s.Legacy:
		code, why = mcp.CodeMethodNotFound, "This server is older than "+mcp.FirstModern+". Start with initialize."
	case !s.Strict:
	case version == "" || !m.Params.Get(mcp.CapabilitiesPath).IsObject():
		code, why = mcp.CodeInvalidParams, "The request's _meta must have the protocol version and the client's capabilities."
	default:
		want := http.Header{mcp.HeaderVersion: {version}}
		new(mirrors).describe(want, m)
		for _, name := range []string{mcp.HeaderVersion, mcp.HeaderMethod, mcp.HeaderName} {
			if got := r.Header.Get(name); want.Get(name) != "" && got != want.Get(name) {
				code, why = mcp.CodeHeaderMismatch, cmp.Or(why, "The header "+name+" must repeat the body, as "+jsonrpc.Quote(want.Get(name))+".")
			}
		}
	}
	if why != "" {
		refuse(w, http.StatusBadRequest, m.ID.Raw, code, why)
	}
	return why != ""
}
