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
	// Phase is the step. There is no `response` if no status came. An `endpoint` is where an HTTP+SSE stream said to post.
	Phase  Phase  `json:"phase"`
	Method string `json:"method,omitempty"` // the request's method
	Path   string `json:"path,omitempty"`   // the path of a request or an endpoint, redacted and without the query
	Status int    `json:"status,omitempty"` // the response's status
	// Headers has `content-type`, `www-authenticate`, `location` without its query, and `mcp-*`, in lower case. It never has
	// `authorization` or a cookie. `mcp-session-id` is a hash, and `mcp-param-*` is redacted as arguments are.
	Headers map[string]string `json:"headers,omitempty"`
	// Resource is the `resource` in a response with OAuth metadata, as the server sent it.
	Resource string `json:"resource,omitempty"`
	// Rewritten is set if the client was given the proxy's address for an endpoint.
	Rewritten bool   `json:"rewritten,omitempty"`
	Break     Break  `json:"break,omitempty"` // why the exchange ended early, in a `close`
	Error     string `json:"error,omitempty"` // the same, in the system's words
}
