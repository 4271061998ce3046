package proxy

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"sightglass/internal/protocol/jsonrpc"
)

// SecretVariable names the environment variable that holds a listener's secret.
const SecretVariable = "SIGHTGLASS_LISTEN_SECRET"

// secretHeader carries the secret for a caller whose Authorization is meant for the server.
const secretHeader = "Sightglass-Secret"

// admit reports whether r may go on, and takes the secret out of it. If not, it has answered r.
func (l Listen) admit(w http.ResponseWriter, r *http.Request, warn func(string)) bool {
	status, why := http.StatusForbidden, ""
	switch origin := r.Header.Get("Origin"); {
	case !l.admitsHost(r.Host):
		why = "the Host " + strconv.Quote(jsonrpc.Clip(r.Host, 100)) + " is not this proxy's; add it with --allow-host"
	case origin != "" && !l.admitsOrigin(origin):
		why = "the Origin " + strconv.Quote(jsonrpc.Clip(origin, 100)) + " is not allowed; add it with --allow-origin"
	case l.Secret != "" && !l.takeSecret(r.Header):
		status, why = http.StatusUnauthorized, "the proxy's local secret is missing or wrong; send it as a bearer token, or in "+secretHeader
		w.Header().Set("Www-Authenticate", `Bearer realm="sightglass"`)
	default:
		return true
	}
	warn("refused a request: " + why)
	http.Error(w, "sightglass: "+why, status)
	return false
}

// admitsHost refuses a name that a web page could have pointed at this machine.
func (l Listen) admitsHost(authority string) bool {
	host, bound := hostOf(authority), hostOf(bindAddress(l.Addr))
	if _, err := netip.ParseAddr(host); err == nil && !loopbackHost(bound) {
		return true
	}
	return loopbackHost(host) || host == bound || slices.ContainsFunc(l.Hosts, func(h string) bool { return hostOf(h) == host })
}

func (l Listen) admitsOrigin(origin string) bool {
	u, err := url.Parse(origin)
	return err == nil && loopbackHost(hostOf(u.Host)) ||
		slices.ContainsFunc(l.Origins, func(o string) bool { return strings.EqualFold(strings.TrimSuffix(o, "/"), origin) })
}

func (l Listen) takeSecret(header http.Header) (found bool) {
	isSecret := func(text string) bool { return subtle.ConstantTimeCompare([]byte(text), []byte(l.Secret)) == 1 }
	found = isSecret(header.Get(secretHeader))
	header.Del(secretHeader)
	if scheme, token, _ := strings.Cut(header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && isSecret(token) {
		header.Del("Authorization")
		return true
	}
	return found
}

func hostOf(authority string) string {
	if host, _, err := net.SplitHostPort(authority); err == nil {
		authority = host
	}
	return strings.ToLower(strings.Trim(authority, "[]"))
}

func loopbackHost(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}
