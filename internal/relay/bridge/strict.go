package bridge

import (
	"cmp"
	"net/http"

	"sightglass/internal/protocol/jsonrpc"
)

const (
	codeParams         = -32602
	codeHeaderMismatch = -32020
)

// turnsAway answers a request of 2026-07-28 that the Server's options refuse, and reports whether it did.
func (s *Server) turnsAway(w http.ResponseWriter, r *http.Request, m jsonrpc.Message) bool {
	code, why := 0, ""
	switch version := m.Params.Get(versionPath).Str; {
	case s.Legacy:
		code, why = codeNoMethod, "This server is older than "+firstModern+". Start with initialize."
	case !s.Strict:
	case version == "" || !m.Params.Get(capabilitiesPath).IsObject():
		code, why = codeParams, "The request's _meta must have the protocol version and the client's capabilities."
	default:
		want := http.Header{headerVersion: {version}}
		new(mirrors).describe(want, m)
		for _, name := range []string{headerVersion, "Mcp-Method", "Mcp-Name"} {
			if got := r.Header.Get(name); want.Get(name) != "" && got != want.Get(name) {
				code, why = codeHeaderMismatch, cmp.Or(why, "The header "+name+" must repeat the body, as "+quote(want.Get(name))+".")
			}
		}
	}
	if why != "" {
		refuse(w, http.StatusBadRequest, m.ID.Raw, code, why)
	}
	return why != ""
}
