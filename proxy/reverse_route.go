package proxy

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"sightglass/internal/redact"
)

// A route maps the listener's addresses to the server's. Every path stands for
// the same path at the server's origin, and / also for the server's own URL.
type route struct {
	target    *url.URL
	rootTaken atomic.Bool // the server has redirected to its own /
}

// publicPath is the path to give clients.
func (r *route) publicPath() string {
	if path := r.target.EscapedPath(); path != "" && redact.Path(path) == path {
		return path
	}
	return "/"
}

// mirror returns the address at the server's origin with in's path and query.
func (r *route) mirror(in *url.URL) *url.URL {
	return &url.URL{Scheme: r.target.Scheme, Host: r.target.Host, Path: in.Path, RawPath: in.RawPath, RawQuery: in.RawQuery}
}

// upstream returns where a request goes, and whether that is the server's own URL.
func (r *route) upstream(in *url.URL) (out *url.URL, own bool) {
	out = r.mirror(in)
	if in.Path == "/" && !r.rootTaken.Load() {
		out.Path, out.RawPath = r.target.Path, r.target.RawPath
	}
	if strings.TrimSuffix(out.Path, "/") != strings.TrimSuffix(r.target.Path, "/") {
		return out, false
	}
	if r.target.RawQuery == "" {
		return out, true
	}
	var pairs []string
	given := in.Query()
	for pair := range strings.SplitSeq(r.target.RawQuery, "&") {
		name, _, _ := strings.Cut(pair, "=")
		if name, _ = url.QueryUnescape(name); !given.Has(name) {
			pairs = append(pairs, pair)
		}
	}
	if in.RawQuery != "" {
		pairs = append(pairs, in.RawQuery)
	}
	out.RawQuery = strings.Join(pairs, "&")
	return out, true
}

func (r *route) isOrigin(u *url.URL) bool {
	port := func(u *url.URL) string {
		if u.Scheme == "https" {
			return cmp.Or(u.Port(), "443")
		}
		return cmp.Or(u.Port(), "80")
	}
	return u.Scheme == r.target.Scheme && strings.EqualFold(u.Hostname(), r.target.Hostname()) && port(u) == port(r.target)
}

// leadBack takes an address that the server gave, and returns what it means and
// the text that leads this client to the same path through the proxy.
func (p *passage) leadBack(given string) (meant *url.URL, text string, err error) {
	ref, err := url.Parse(given)
	if err != nil {
		return nil, "", err
	}
	meant = p.out.URL.ResolveReference(ref)
	if ref.Host == "" && p.in.URL.ResolveReference(ref).RequestURI() == meant.RequestURI() {
		return meant, given, nil
	}
	return meant, "http://" + p.in.Host + meant.RequestURI(), nil
}

// redirect keeps a client on the proxy when the server sends it elsewhere in its own origin.
func (p *passage) redirect(header http.Header) {
	meant, text, err := p.leadBack(header.Get("Location"))
	switch {
	case err != nil:
	case p.route.isOrigin(meant):
		header.Set("Location", text)
		if meant.Path == "/" {
			p.route.rootTaken.Store(true)
		}
	default:
		p.redirectAdvice.Do(func() {
			p.warn("the server redirects to " + redact.URL(meant.String()) + ", where clients are not recorded; give that as --url")
		})
	}
}

// dropHopHeaders removes the headers that are about one connection.
func dropHopHeaders(header http.Header) {
	for _, list := range header["Connection"] {
		for name := range strings.SplitSeq(list, ",") {
			header.Del(strings.TrimSpace(name))
		}
	}
	for _, name := range [...]string{
		"Connection", "Proxy-Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization",
		"Te", "Trailer", "Transfer-Encoding", "Upgrade", "Expect",
	} {
		delete(header, name)
	}
}
