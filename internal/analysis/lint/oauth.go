package lint

import (
	"cmp"
	"net/url"
	"strings"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
)

var oauthResourceMismatch = Rule{
	ID: "oauth-resource-mismatch", Severity: Error, Fault: ServerFault,
	Summary: "The resource in the server's OAuth metadata does not match the server's address.",
	Why:     "Clients compare the two, and abandon the sign-in.",
	Fix:     "Set resource to the address that clients use, with the same scheme, host and port.",
	Except: "The rule uses the real server's address, not the proxy's. The resource may be a parent path of that address. " +
		"Revisions before 2025-06-18 have no such metadata.",
	Source: modernSpec + "basic/authorization",
	Needs:  Needs{Transports: anyHTTP, Evidence: "No OAuth resource metadata was recorded."},
	Watch: func(p *Pass) {
		revision := ""
		p.OnRequest(func(m *Message) { revision = m.Revision })
		p.OnRecord(func(r *trace.Record) {
			resource, upstream := r.HTTP.Resource, p.Session.Header.URL
			switch {
			case resource == "":
			case revision != "" && revision < mcp.SinceResourceMetadata:
				p.Skip("No message uses protocol " + mcp.SinceResourceMetadata + " or later.")
			case upstream == "" || strings.Contains(resource+strings.Split(upstream, "?")[0], redact.Marker):
				p.Skip("The server's address was not recorded whole.")
			case resourceCovers(resource, upstream):
				p.Checked()
			default:
				p.Report(Hit{
					At: AtRecord(r), Message: "The server's OAuth metadata names a resource that is not its address.",
					Evidence: "The resource is " + resource + ", and the address " + upstream,
				})
			}
		}, trace.HTTP)
	},
}

func resourceCovers(resource, address string) bool {
	parent, err := url.Parse(resource)
	if err != nil {
		return false
	}
	child, err := url.Parse(address)
	return err == nil && webOrigin(parent) == webOrigin(child) && strings.HasPrefix(child.Path+"/", strings.TrimSuffix(parent.Path, "/")+"/")
}

func webOrigin(u *url.URL) string {
	return u.Scheme + "://" + strings.ToLower(u.Hostname()) + ":" + cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
}
