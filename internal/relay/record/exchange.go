package record

import (
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
)

// maxFact is how much of a path, a header or an error is kept.
const maxFact = 8 << 10

// An Exchange records one HTTP request and its response. Call each method
// before forwarding what it records. The methods are safe for concurrent use.
type Exchange struct {
	Conn, Number int64

	recorder *Recorder
	closed   atomic.Bool
}

// NewConn returns a scope for ids that nothing else has.
func (r *Recorder) NewConn() int64 { return r.lastConn.Add(1) }

// Request records the start of an exchange in conn. Of the headers it keeps only
// the protocol's own, and of the URL only the path, redacted.
func (r *Recorder) Request(conn int64, req *http.Request) *Exchange {
	x := &Exchange{Conn: conn, Number: r.lastExchange.Add(1), recorder: r}
	x.step(&trace.Step{Phase: trace.Requested, Method: cmp.Or(req.Method, http.MethodGet), Path: req.URL.EscapedPath(), Headers: facts(req.Header)})
	return x
}

// Response records the status and headers of the response.
func (x *Exchange) Response(resp *http.Response) { x.Status(resp.StatusCode, resp.Header, "") }

// Status is Response by its parts, with the resource that the body names if it is OAuth metadata.
func (x *Exchange) Status(status int, header http.Header, resource string) {
	x.step(&trace.Step{Phase: trace.Responded, Status: status, Headers: facts(header), Resource: resource})
}

// Origin returns the place of a message that x carries.
func (x *Exchange) Origin(stream Stream) Origin {
	return Origin{Stream: stream, Conn: x.Conn, Exchange: x.Number}
}

// Message is Recorder.Message for a message that x carries.
func (x *Exchange) Message(stream Stream, data []byte) { x.recorder.Message(x.Origin(stream), data) }

// Unread records that x carried a body which could not be read, as a stray record with only its size.
func (x *Exchange) Unread(stream Stream, size int64) {
	if size > 0 {
		x.recorder.put(event{Origin: x.Origin(stream), size: size, unread: true}, nil)
	}
}

// Endpoint records where an HTTP+SSE stream says to post, and whether the client was given another address for it.
func (x *Exchange) Endpoint(address *url.URL, rewritten bool) {
	x.step(&trace.Step{Phase: trace.Endpoint, Path: address.EscapedPath(), Rewritten: rewritten})
}

// Close records the end of x, which is early unless why is empty. Err may be nil. Only the first call counts.
func (x *Exchange) Close(why trace.Break, err error) {
	if x.closed.Swap(true) {
		return
	}
	step := &trace.Step{Phase: trace.Closed, Break: why}
	if err != nil {
		step.Error = Cause(err)
	}
	x.step(step)
}

func (x *Exchange) step(step *trace.Step) {
	x.recorder.put(event{Origin: Origin{Conn: x.Conn, Exchange: x.Number}, step: step}, nil)
}

// BreakOf names the failure of a request that got no response, and that its caller did not cancel.
func BreakOf(err error) trace.Break {
	var certificate *tls.CertificateVerificationError
	switch text := Cause(err); {
	case errors.As(err, &certificate), errors.Is(err, http.ErrSchemeMismatch), strings.Contains(text, "tls: "), strings.Contains(text, "TLS handshake"):
		return trace.BadTLS
	case strings.Contains(text, "dial "), strings.Contains(text, "proxyconnect "), strings.Contains(text, "socks connect "):
		return trace.NoConnection
	}
	return trace.ServerLeft
}

// Cause returns the text of an HTTP client's error without the URL, which may hold a secret.
func Cause(err error) string {
	var withURL *url.Error
	for errors.As(err, &withURL) {
		err = withURL.Err
	}
	return err.Error()
}

func facts(header http.Header) (kept map[string]string) {
	for name, values := range header {
		if name == "Content-Type" || name == "Www-Authenticate" || name == "Location" || strings.HasPrefix(name, mcp.HeaderPrefix) {
			if kept == nil {
				kept = map[string]string{}
			}
			kept[name] = jsonrpc.Prefix(strings.Join(values, ", "), maxFact+margin)
		}
	}
	return kept
}

func (s *scribe) scrubStep(step *trace.Step) {
	scrub := func(text string) string {
		if text == "" {
			return ""
		}
		return jsonrpc.Prefix(s.redactor.String(text), maxFact)
	}
	step.Path, step.Error = scrub(redact.Path(step.Path)), scrub(step.Error)
	if step.Resource != "" {
		step.Resource = scrub(redact.URL(step.Resource))
	}
	headers := make(map[string]string, len(step.Headers))
	for name, value := range step.Headers {
		switch lower := strings.ToLower(name); {
		case name == mcp.HeaderSession:
			sum := sha256.Sum256([]byte(value))
			headers[lower] = hex.EncodeToString(sum[:6])
		case name == "Location":
			address, _, _ := strings.Cut(value, "?")
			headers[lower] = scrub(redact.Path(address))
		case strings.HasPrefix(lower, trace.HeaderParamPrefix) && s.capture == trace.Metadata:
			headers[lower] = redact.Marker
		case strings.HasPrefix(lower, "mcp-") && lower != trace.HeaderVersion && lower != trace.HeaderMethod:
			headers[lower] = s.redactor.Header(strings.TrimPrefix(lower, trace.HeaderParamPrefix), value)
		default:
			headers[lower] = scrub(value)
		}
	}
	step.Headers = headers
}
