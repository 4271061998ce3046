package redact

import (
	"encoding/base64"
	"net/url"
	"strings"
)

// shortestKey is the shortest part of a URL that is taken for a key by its looks alone.
const shortestKey = 16

// Learn has a secret redacted from now on, wherever it turns up.
func (r *Redactor) Learn(secret string) {
	r.learn(secret)
	r.learnFrom(secret)
}

// LearnURL learns the secrets in a server's address.
func (r *Redactor) LearnURL(address string) {
	u, err := url.Parse(address)
	if err != nil {
		return
	}
	password, _ := u.User.Password()
	r.learn(password)
	for part := range strings.SplitSeq(u.EscapedPath()+"/"+u.User.Username(), "/") {
		if keyLike(part) {
			r.learn(part)
		}
	}
	for name, values := range u.Query() {
		for _, value := range values {
			if keyLike(value) || r.secrecyOf([]byte(name)).hides([]byte(value)) {
				r.learn(value)
			}
		}
	}
}

// URL returns an address without its user, its fragment, the values in its query,
// or the parts of its path that look like keys.
func URL(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return Marker
	}
	out := u.Scheme + "://" + u.Host + Path(u.EscapedPath())
	if u.RawQuery == "" {
		return out
	}
	pairs := strings.Split(u.RawQuery, "&")
	for i, pair := range pairs {
		if name, _, found := strings.Cut(pair, "="); found {
			pairs[i] = name + "=" + Marker
		} else {
			pairs[i] = Marker
		}
	}
	return out + "?" + strings.Join(pairs, "&")
}

// Path returns a URL's path without the parts that look like keys.
func Path(path string) string {
	if len(path) < shortestKey {
		return path
	}
	parts := strings.Split(path, "/")
	for i, part := range parts {
		if keyLike(part) {
			parts[i] = Marker
		}
	}
	return strings.Join(parts, "/")
}

// keyLike reports whether text is long, and changes between letters, capitals and digits more often than words do.
func keyLike(text string) bool {
	changes, last := 0, byte(0)
	for _, c := range []byte(text) {
		var class byte
		switch {
		case c >= '0' && c <= '9':
			class = '0'
		case c >= 'A' && c <= 'Z':
			class = 'A'
		case c >= 'a' && c <= 'z':
			class = 'a'
		}
		if class != 0 && last != 0 && class != last && (last != 'A' || class != 'a') {
			changes++
		}
		last = class
	}
	return len(text) >= shortestKey && changes >= 4
}

// Header redacts the value of an MCP header as that of an argument with its
// name, looking inside the protocol's base64 form.
func (r *Redactor) Header(name, value string) string {
	plain := value
	if inner, found := strings.CutPrefix(value, "=?base64?"); found {
		if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(inner, "?=")); err == nil {
			plain = string(decoded)
		}
	}
	if r.secrecyOf([]byte(name)).hides([]byte(plain)) {
		return Marker
	}
	if redacted := r.String(plain); redacted != plain {
		return redacted
	}
	return value
}
