package doctor

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/analysis/known"
	"sightglass/internal/process/launch"
	"sightglass/internal/redact"
	"sightglass/internal/relay/auth"
	"sightglass/internal/relay/bridge"
)

var (
	remoteDNS = cause{
		ID: "dns", Title: "A remote server's host name is not found", Symptoms: []string{"getaddrinfo ENOTFOUND", "no such host"},
		Cure: "Names the host. HTTPS_PROXY, HTTP_PROXY and NO_PROXY are honoured.",
	}
	remoteRefused = cause{
		ID: "connection-refused", Title: "Nothing answers at a remote server's address", Symptoms: []string{"ECONNREFUSED", "fetch failed", "ETIMEDOUT"},
		Cure: "Says whether the connection was refused, or never made.",
	}
	remoteTLS = cause{
		ID: "tls", Title: "A remote server's certificate is not trusted",
		Symptoms: []string{"self-signed certificate", "unable to verify the first certificate", "wrong version number"},
		Cure:     "Says what is wrong with it. SSL_CERT_FILE and NODE_EXTRA_CA_CERTS are honoured.",
	}
	remotePath = cause{
		ID: "wrong-path", Title: "The URL's path is not the MCP endpoint", Symptoms: []string{"HTTP 404", "Cannot POST /"},
		Cure: "Tries /mcp and /sse on the same host, and writes the one that answers the handshake.",
	}
	remoteTransport = cause{
		ID: "wrong-transport", Title: "The entry's type is not the transport that the server speaks",
		Symptoms: []string{"HTTP 405", "SSE error: Non-200 status code", "Unexpected content type"},
		Cure:     "Sets the type to the transport that answers the handshake.",
	}
	remoteUnauthorized = cause{
		ID: "unauthorized", Title: "A remote server wants a sign-in, or refuses the token",
		Symptoms: []string{"401 Unauthorized", "Needs authentication", "invalid_token"},
		Cure:     "Shows the server's WWW-Authenticate header, and says whether to sign in or to replace the token.",
	}
	remoteForbidden = cause{
		ID: "forbidden", Title: "A remote server does not allow this user", Symptoms: []string{"403 Forbidden", "insufficient_scope"},
		Cure: "Shows the server's WWW-Authenticate header, with the scope that it wants.",
	}
	remoteResource = cause{
		ID: "resource-mismatch", Title: "The server's sign-in address and the entry's URL differ", Symptoms: []string{"Protected resource … does not match expected"},
		Cure: "Shows both addresses. Use the one that the server gives.",
	}
	remotePlaceholder = cause{
		ID: "placeholder-token", Title: "A placeholder is sent in the place of a token",
		Symptoms: []string{"401 with a token that works elsewhere", "Bearer ${API_TOKEN}"},
		Cure:     "Names the header, and the form of placeholder that this client replaces.",
	}
)

var remoteCauses = []*cause{
	&remoteDNS, &remoteRefused, &remoteTLS, &remotePath, &remoteTransport, &remoteUnauthorized, &remoteForbidden, &remoteResource, &remotePlaceholder,
}

func (v *visit) found(c cause, p *Problem) *Problem {
	p.Cause, p.Message, p.Fix = c.ID, v.redactor.String(p.Message), v.redactor.String(p.Fix)
	return p
}

// ownToken returns the name of the header in which the entry sends a credential, or "".
func (v *visit) ownToken() string {
	if v.options.BearerEnv != "" {
		return "Authorization"
	}
	for _, header := range slices.Concat(v.options.Headers, v.options.HeaderEnv) {
		name := header[:max(strings.IndexAny(header, ":="), 0)]
		if lower := strings.ToLower(name); strings.Contains(lower, "auth") || strings.HasSuffix(lower, "key") || redact.SecretName(name) {
			return name
		}
	}
	return ""
}

func (v *visit) wantsSignIn() bool {
	return v.failure != nil && v.ownToken() == "" && (v.failure.Cause == bridge.Unauthorized || strings.Contains(v.failure.Challenge, "insufficient_scope"))
}

// placeholderProblem needs no connection. It is a hunch if only the client knows the value.
func (v *visit) placeholderProblem() *Problem {
	if v.placeholder == "" {
		return nil
	}
	client, place := v.server.File.Client, "The "+v.unexpanded+" header"
	if v.unexpanded == "URL" {
		place = "The URL"
	}
	if strings.HasPrefix(v.placeholder, "${input:") && client.ID == "vscode" || strings.HasPrefix(v.placeholder, "${{") && client.ID == "continue" ||
		client.Habits.KeepsSecrets && len(v.server.Entry().PassEnv) > 0 {
		return v.found(remotePlaceholder, problem("%s has %s, whose value only %s knows, so the server cannot be tried from here.",
			place, v.placeholder, client.Name).unless(false))
	}
	p := problem("%s goes to the server as the text %s.", place, v.placeholder).advise("Replace the placeholder with the real value.")
	switch name, expands := variableIn(v.placeholder), client.Habits.Expands|client.Habits.ExpandsRemote; {
	case !strings.ContainsAny(v.placeholder, "${%"):
	case expands.In(v.placeholder):
		p.advise("Set %s where %s starts.", name, client.Name)
	case expands&launch.EnvPrefix != 0:
		p.advise("Write ${env:%s}, which %s replaces.", name, client.Name)
	case expands&launch.Plain != 0:
		p.advise("Write ${%s}, which %s replaces.", name, client.Name)
	case expands&launch.Braced != 0:
		p.advise("Write {env:%s}, which %s replaces.", name, client.Name)
	}
	return v.found(remotePlaceholder, p)
}

// diagnose returns nil for a good visit. With a problem it may return the visit to a repaired entry, which was good.
func (v *visit) diagnose(ctx context.Context) (*Problem, *visit) {
	f, client := v.failure, v.server.File.Client.Name
	names := map[string]string{configfinder.HTTP: "Streamable HTTP", configfinder.SSE: "the older HTTP+SSE"}
	switch {
	case v.placeholder != "":
		return v.placeholderProblem(), nil
	case v.outcome.answered && (v.transport == "" || v.server.Speaks(v.transport)):
		return nil, nil
	case v.outcome.answered:
		p := problem("The server speaks %s, but this entry tells %s to use %s.", names[v.transport], client, names[v.server.Transport]).
			advise("Wrap the server, since Sightglass's proxy speaks both.")
		if repaired, cure := v.relocated(ctx, remoteTransport, p, "Change the entry's type to "+names[v.transport]+".", v.server.Definition().URL); cure != nil {
			return repaired, cure
		}
		return v.bridged(ctx, p)
	case !strings.Contains(v.options.URL, "://"):
		p := problem("The entry's URL does not start with http:// or https://.").advise("Write the whole URL.")
		scheme := "https://"
		if strings.HasPrefix(v.options.URL, "localhost") || strings.HasPrefix(v.options.URL, "127.") {
			scheme = "http://"
		}
		return v.relocated(ctx, remotePath, p, "Put "+scheme+" before it.", scheme+v.server.Definition().URL)
	case len(v.withheld) > 0 && f != nil && (f.Cause == bridge.Unauthorized || f.Cause == bridge.Forbidden):
		p := problem("A header is taken from %s, which %s never sends to a remote server.", v.withheld[0], client)
		return v.found(missingVariable, p.advise("If this server should get the value, put it in a variable with another name, and use that in the header.")), nil
	case v.unset != "" && (v.credentials == nil || f != nil && (f.Cause == bridge.Unauthorized || f.Cause == bridge.Forbidden)):
		return v.found(missingVariable, problem("A header is taken from %s, which has no value.", v.unset).advise("Set %s where %s starts.", v.unset, client)), nil
	case f == nil && errors.Is(v.err, context.DeadlineExceeded):
		return v.found(remoteRefused, problem("The server did not answer in time.").advise("Check that the server is running, "+
			"and that no firewall or proxy is in the way.")), nil
	case f == nil:
		if m, sure := known.ExplainAnswer(v.err.Error()); sure {
			return v.explained(ctx, m)
		}
		return v.found(unknown, problem("The connection failed: %v. Sightglass does not recognise the cause.", v.err).advise("Check the entry's URL and "+
			"headers.")), nil
	}
	if m, sure := known.ExplainAnswer(cmp.Or(f.Said, f.Sentence)); sure && f.Status != 0 && !m.General && f.Cause != bridge.Unauthorized {
		return v.explained(ctx, m)
	}
	p := problem("%s", asSentence(f.Sentence))
	switch f.Cause {
	case bridge.DNS:
		return v.found(remoteDNS, p.advise("Check the spelling of the host name, and whether you need a VPN to reach it.")), nil
	case bridge.Refused, bridge.Unreachable:
		return v.found(remoteRefused, p.advise("Start the server, or correct the host and port.")), nil
	case bridge.TLS:
		return v.found(remoteTLS, p.advise("Check whether the URL should start with http:// or https://. "+
			"For your organisation's own certificates, set NODE_EXTRA_CA_CERTS to their file.")), nil
	case bridge.Unauthorized, bridge.Forbidden:
		return v.refusal(ctx), nil
	}
	p.advise("Take the MCP endpoint's URL from the server's instructions.")
	if f.Status >= 200 && f.Status < 500 && f.Status != http.StatusTooManyRequests || f.Cause == bridge.WrongTransport {
		for _, address := range usualEndpoints(v.server.Definition().URL) {
			if repaired, cure := v.relocated(ctx, remotePath, p, "Use "+address+".", address); cure != nil {
				return repaired, cure
			}
		}
	}
	if f.Status == http.StatusGone {
		return v.found(remotePath, problem("%s The server is no longer at that address.", p.Message).advise("%s", p.Fix)), nil
	}
	switch f.Cause {
	case bridge.WrongPath, bridge.Redirected:
		return v.found(remotePath, p), nil
	case bridge.WrongTransport:
		return v.found(remoteTransport, p), nil
	}
	return v.found(unknown, problem("%s %s", p.Message, unrecognised).advise("Try again later, or ask the server's operator.")), nil
}

// bridged gives the problem a repair, if the entry answers through the proxy.
func (v *visit) bridged(ctx context.Context, p *Problem) (*Problem, *visit) {
	if wrapped, _ := v.Finder.Bridged(v.server); wrapped != nil {
		if again := v.visit(ctx, wrapped); again.outcome.answered {
			p.Repairable = true
			return p, again
		}
	}
	return p, nil
}

// explained is the problem of a reply that the catalogue knows. Of its edits, those to the URL are tried.
func (v *visit) explained(ctx context.Context, m known.Match) (*Problem, *visit) {
	c, p, address := cause{ID: m.ID}, problem("%s", m.Message).advise("%s", m.Fix), v.server.Definition().URL
	for _, edit := range m.Try {
		if edit.Replace == nil || !strings.Contains(address, edit.Replace[0]) {
			continue
		}
		other := strings.Replace(address, edit.Replace[0], edit.Replace[1], 1)
		if repaired, cure := v.relocated(ctx, c, p, "Use "+other+".", other); cure != nil {
			return repaired, cure
		}
	}
	return v.found(c, p), nil
}

func asSentence(clause string) string {
	if clause == "" || strings.HasPrefix(clause, "http") {
		return strings.TrimSuffix(clause, ".") + "."
	}
	return strings.ToUpper(clause[:1]) + strings.TrimSuffix(clause[1:], ".") + "."
}

// usualEndpoints are all on the entry's own origin, which alone may get its headers.
func usualEndpoints(address string) []string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || strings.Contains(address, "{") {
		return nil
	}
	base := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), "/sse"), "/mcp")
	var all []string
	for _, path := range launch.Union(nil, []string{base + "/mcp", base + "/mcp/", base + "/sse", "/mcp", "/sse"}) {
		if other := *u; path != u.Path {
			other.Path = path
			all = append(all, other.String())
		}
	}
	return all
}

// relocated gives the problem a repair, if the entry answers at that address.
func (v *visit) relocated(ctx context.Context, c cause, p *Problem, step, address string) (*Problem, *visit) {
	transport := cmp.Or(v.transport, v.server.Transport)
	for range 2 { // the first visit may show that the address needs the other transport
		moved := v.Finder.Relocate(v.server, address, transport)
		if moved == nil {
			break
		}
		again := v.visit(ctx, moved)
		if !again.outcome.answered {
			break
		}
		if transport = cmp.Or(again.transport, transport); moved.Speaks(transport) {
			p.Fix, p.Repairable = step, true
			return v.found(c, p), again
		}
	}
	return v.found(c, p), nil
}

func (v *visit) refusal(ctx context.Context) *Problem {
	f, s := v.failure, v.server
	challenge := ""
	if f.Challenge != "" {
		challenge = " Its WWW-Authenticate header: " + f.Challenge
	}
	login := "Sign in: " + v.Finder.System.ForShell([]string{"sightglass", "login", s.Name, "--client", s.File.Client.ID})
	if f.Cause == bridge.Forbidden {
		p := problem("The server answers 403: it knows who you are, but does not allow this request.%s", challenge).
			advise("Ask the server's operator for access, or use a token with the scope that the server asks for.")
		return v.found(remoteForbidden, p)
	}
	if header := v.ownToken(); header != "" {
		return v.found(remoteUnauthorized, problem("The server answers 401 to the token in the entry's %s header.%s", header, challenge).
			advise("Replace the token: it is wrong, or has expired."))
	}
	err := v.credentials.Described(ctx)
	if mismatch, ok := errors.AsType[*auth.ResourceError](err); ok {
		return v.found(remoteResource, problem("The server's sign-in address and your config differ: it calls itself %s, and the entry has %s.",
			mismatch.Resource, mismatch.URL).
			advise("Use %s in the entry.", mismatch.Resource))
	}
	switch v.offersSignIn = err == nil; {
	case err != nil:
		return v.found(remoteUnauthorized, problem("The server answers 401, and does not say how to sign in.%s", challenge).
			advise("Give the entry the token that the server's instructions name, as a header."))
	case !s.Wrapped:
		p := problem("The server answers 401 and wants a sign-in. %s may be signed in already, which Sightglass cannot see.", s.File.Client.Name)
		return v.found(remoteUnauthorized, p.advise("%s", login).unless(false))
	}
	return v.found(remoteUnauthorized, problem("The server answers 401: the sign-in is missing, or has expired.%s", challenge).advise("%s", login))
}
