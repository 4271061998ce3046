package bridge

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/relay/auth"
)

// A Cause is why a message got no answer over HTTP.
type Cause string

// The causes.
const (
	DNS            Cause = "dns"             // the server's name could not be resolved
	Refused        Cause = "refused"         // the connection was refused
	Unreachable    Cause = "unreachable"     // the connection failed for another reason
	TLS            Cause = "tls"             // the TLS handshake failed, or the certificate is not trusted
	WrongPath      Cause = "wrong-path"      // there is no MCP server at that path
	WrongTransport Cause = "wrong-transport" // something answers, but not with MCP
	Unauthorized   Cause = "unauthorized"    // the server answered 401, and wants a sign-in or another token
	Forbidden      Cause = "forbidden"       // the server answered 403
	Redirected     Cause = "redirected"      // the server redirected the request in a way that is not followed
	SessionExpired Cause = "session-expired" // the server has forgotten the session
	Cut            Cause = "cut"             // the connection closed before the answer, so the request may have run
	BadStatus      Cause = "http-status"     // the server answered with any other failing status
	OverLimit      Cause = "over-limit"      // a message is too large for the bridge, or too many calls are pending
)

// A Failure is a cause and the words for it. Its sentence names the server by
// host and path, without the query or a password.
type Failure struct {
	Cause     Cause
	Sentence  string
	Status    int    // 0 if none came
	Challenge string // the WWW-Authenticate header of a 401 or 403
	Said      string // the message in the reply's body, which may quote a token
	Err       error  // the transport's error, if it gave one
}

func (f *Failure) Error() string { return f.Sentence }
func (f *Failure) Unwrap() error { return f.Err }

// Classify explains a round trip to target that gave err, or else a response
// that is no answer. The body is the start of the response's, and may be nil.
func Classify(target *url.URL, response *http.Response, body []byte, err error) *Failure {
	if err != nil {
		return classifyError(target, err)
	}
	place := target.Host + target.EscapedPath()
	f := &Failure{Cause: BadStatus, Status: response.StatusCode, Said: serversWords(response, body)}
	status := strings.TrimSpace(fmt.Sprint(f.Status, " ", http.StatusText(f.Status)))
	switch code := f.Status; {
	case code == http.StatusUnauthorized:
		f.Cause, f.Sentence = Unauthorized, fmt.Sprintf("%s wants credentials (HTTP %s). Sign in, or check the entry's token.", target.Host, status)
	case code == http.StatusForbidden:
		f.Cause, f.Sentence = Forbidden, fmt.Sprintf("%s denied access (HTTP %s). Check the token's scopes.", target.Host, status)
	case code == http.StatusNotFound:
		f.Cause, f.Sentence = WrongPath, fmt.Sprintf("There is no MCP server at %s (HTTP %s). Check the path, which often ends in /mcp or /sse.", place, status)
	case code == http.StatusBadRequest && target.Scheme == "http" && strings.Contains(string(body), "HTTPS"):
		f.Cause, f.Sentence = TLS, fmt.Sprintf("%s expects TLS. Write the address with https://.", target.Host)
	case code == http.StatusMethodNotAllowed, code == http.StatusNotAcceptable, code == http.StatusUnsupportedMediaType, code == http.StatusUpgradeRequired:
		f.Cause, f.Sentence = WrongTransport, fmt.Sprintf("%s does not speak MCP over HTTP (HTTP %s). Check the address.", place, status)
	case code/100 == 2:
		f.Cause = WrongTransport
		f.Sentence = fmt.Sprintf("%s gave no MCP answer (HTTP %s, content type %q). Check the address.", place, status, mediaType(response))
		return f
	case code/100 == 3:
		f.Cause, f.Sentence = Redirected, fmt.Sprintf("%s redirects elsewhere (HTTP %s).", place, status)
		if to, err := response.Location(); err == nil {
			f.Sentence = fmt.Sprintf("%s redirects to %s://%s%s (HTTP %s). If that is the server, use its address.", place, to.Scheme, to.Host, to.EscapedPath(), status)
		}
	default:
		f.Sentence = fmt.Sprintf("%s answered with HTTP %s.", place, status)
	}
	if f.Cause == Unauthorized || f.Cause == Forbidden {
		if f.Challenge = strings.Join(response.Header.Values("WWW-Authenticate"), ", "); f.Challenge != "" {
			f.Sentence += " Its WWW-Authenticate header: " + jsonrpc.Clip(f.Challenge, maxQuote)
		}
	}
	if f.Said != "" && f.Cause != Unauthorized && f.Challenge == "" {
		f.Sentence += " It said: " + f.Said
	}
	return f
}

func classifyError(target *url.URL, err error) *Failure {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the wrapper repeats the whole URL
	}
	f, host := &Failure{Err: err}, target.Host
	op, _ := errors.AsType[*net.OpError](err)
	if op != nil && op.Op == "proxyconnect" {
		host = "the proxy for " + host
	}
	connecting := op != nil && (op.Op == "dial" || op.Op == "proxyconnect")
	if signIn, ok := errors.AsType[*auth.SignInError](err); ok {
		f.Cause, f.Challenge, f.Sentence = Unauthorized, signIn.Challenge, signIn.Error()
		return f
	}
	switch words := err.Error(); {
	case is[*net.DNSError](err):
		f.Cause, f.Sentence = DNS, fmt.Sprintf("The name of %s does not resolve (DNS). Check its spelling, and your network or VPN.", host)
	case connecting && strings.Contains(words, "refused"): // the error's number differs by system
		f.Cause, f.Sentence = Refused, fmt.Sprintf("Connection refused by %s. Check that the server is running, and the port.", host)
	case is[tls.RecordHeaderError](err), errors.Is(err, http.ErrSchemeMismatch):
		f.Cause, f.Sentence = TLS, fmt.Sprintf("%s does not speak TLS. Check the port, and whether the address should start with http://.", host)
	case is[*tls.CertificateVerificationError](err), is[x509.UnknownAuthorityError](err), is[x509.HostnameError](err), is[x509.CertificateInvalidError](err):
		f.Cause, f.Sentence = TLS, fmt.Sprintf("The TLS certificate of %s is not accepted: %s.", host, words)
	case strings.Contains(words, "tls: "), strings.Contains(words, "TLS handshake"):
		f.Cause, f.Sentence = TLS, fmt.Sprintf("No TLS connection to %s could be made: %s.", host, words)
	case strings.Contains(words, "malformed HTTP"):
		f.Cause, f.Sentence = WrongTransport, fmt.Sprintf("%s does not speak HTTP. Check the port.", host)
	case connecting, errors.Is(err, context.DeadlineExceeded):
		f.Cause, f.Sentence = Unreachable, fmt.Sprintf("Cannot reach %s: %s.", host, words)
	case op != nil, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return cut(target, err)
	default:
		f.Cause, f.Sentence = Cut, fmt.Sprintf("The request to %s failed: %s.", host, words)
	}
	return f
}

func cut(target *url.URL, err error) *Failure {
	return &Failure{Cause: Cut, Err: err, Sentence: "The connection to " + target.Host + " closed before the answer came. The request may have run, and was not sent again."}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

const maxQuote = 300

// serversWords returns the message in the body of a refusal, unless that is a web page.
func serversWords(response *http.Response, body []byte) string {
	words := ""
	if gjson.ValidBytes(body) {
		for _, path := range []string{"error.message", "error_description", "message", "detail", "error"} {
			if words = gjson.GetBytes(body, path).Str; words != "" {
				break
			}
		}
	} else if kind := mediaType(response); kind == "text/plain" || kind == "" {
		words = strings.ToValidUTF8(string(body), "")
	}
	return jsonrpc.Clip(phrase.OneLine(words), maxQuote)
}
