package trace

// The values of Header.Transport.
const (
	Stdio      = "stdio"
	Streamable = "http"
	SSE        = "sse" // the HTTP+SSE transport of 2024-11-05
)

// A Phase says which step of an exchange a record is.
type Phase string

// The phases, in their order. Each comes before the messages of its body.
const (
	Requested Phase = "request"
	Responded Phase = "response" // absent if no status line came
	Endpoint  Phase = "endpoint" // an HTTP+SSE stream said where to post
	Closed    Phase = "close"
)

// A Break is why an exchange ended early.
type Break string

// The breaks.
const (
	NoConnection Break = "connect" // the name did not resolve, or the connection was refused or timed out
	BadTLS       Break = "tls"
	ServerLeft   Break = "server-left"
	ClientLeft   Break = "client-left"
)

// The headers that rules read, as Step.Headers spells them.
const (
	HeaderContentType  = "content-type"
	HeaderAuthenticate = "www-authenticate"
	HeaderSession      = "mcp-session-id" // its value is a hash
	HeaderVersion      = "mcp-protocol-version"
	HeaderMethod       = "mcp-method"
	HeaderName         = "mcp-name"
	HeaderParamPrefix  = "mcp-param-"
)

// A Step is the request, the response or the end of one HTTP exchange.
type Step struct {
	Phase  Phase  `json:"phase"`
	Method string `json:"method,omitempty"` // Requested only
	Path   string `json:"path,omitempty"`   // Requested and Endpoint only; without the query
	Status int    `json:"status,omitempty"` // Responded only
	// Headers has lower-case names, and never Authorization or a cookie.
	Headers map[string]string `json:"headers,omitempty"`
	// Resource is the "resource" of an OAuth metadata document, as the server sent it. Responded only.
	Resource string `json:"resource,omitempty"`
	// Rewritten says that the client was given the proxy's address for an Endpoint.
	Rewritten bool   `json:"rewritten,omitempty"`
	Break     Break  `json:"break,omitempty"` // Closed only; empty if the exchange ran to its end
	Error     string `json:"error,omitempty"` // the break in the system's words
}
