package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"sightglass/internal/debuglog"
	"sightglass/internal/process/launch"
)

// LoginLimit is how long Login waits, unless its context has a deadline.
const LoginLimit = 5 * time.Minute

// InKeyring is a Receipt's Where when the tokens are in the OS keyring.
const InKeyring = "the keyring"

// A Receipt says where a sign-in is kept.
type Receipt struct {
	Where string // InKeyring, or the file's path
	Why   string // why the keyring was not used, if it was not
}

// String is the sentence to show the user.
func (r Receipt) String() string {
	if r.Where == InKeyring {
		return "The tokens are in the keyring."
	}
	return fmt.Sprintf("The tokens are in %s, which only you can read, and not in a keyring: %s.", r.Where, r.Why)
}

// Login signs in to o.URL. It calls open once, with the address for the user's
// browser, and returns when the browser has come back. Running proxies use the
// new sign-in from their next request.
func Login(ctx context.Context, o Options, system launch.System, open func(url string)) (Receipt, error) {
	c, err := Client(o, system)
	if err != nil {
		return Receipt{}, err
	}
	defer c.CloseIdleConnections()
	if _, set := ctx.Deadline(); !set {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, LoginLimit)
		defer cancel()
	}
	receipt, err := c.login(ctx, open)
	debuglog.Note("signing in", "url", o.URL, "error", err)
	if err != nil {
		return Receipt{}, fmt.Errorf("cannot sign in to %s: %w", c.options.Label(), err)
	}
	return receipt, nil
}

func (c *Credentials) login(ctx context.Context, open func(string)) (Receipt, error) {
	if c.options.Home == "" {
		return Receipt{}, errors.New("there is no folder to keep the sign-in in")
	}
	a, err := c.discover(ctx)
	if err != nil {
		return Receipt{}, err
	}
	back, err := listenForBrowser(ctx, c.options.RedirectPort)
	if err != nil {
		return Receipt{}, err
	}
	defer back.close()
	g, err := c.register(ctx, a, back.url())
	if err != nil {
		return Receipt{}, err
	}
	config := oauth2.Config{ClientID: g.ClientID, ClientSecret: g.ClientSecret, Endpoint: g.endpoint(), RedirectURL: back.url(), Scopes: g.Scopes}
	config.Endpoint.AuthURL = a.AuthorizationEndpoint
	state, verifier, resource := rand.Text(), oauth2.GenerateVerifier(), oauth2.SetAuthURLParam("resource", g.Resource)
	back.expect(state, func(answer url.Values) (Receipt, error) {
		if err := a.check(answer); err != nil {
			return Receipt{}, err
		}
		code := answer.Get("code")
		issued, err := config.Exchange(context.WithValue(ctx, oauth2.HTTPClient, c.oauthClient()), code, oauth2.VerifierOption(verifier), resource)
		if err != nil {
			return Receipt{}, tokenError(err, code, verifier, g.ClientSecret)
		}
		return c.keep(ctx, g.with(issued))
	})
	open(config.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier), resource))
	return back.wait(ctx)
}

// register returns a grant that has a client, and no tokens yet.
func (c *Credentials) register(ctx context.Context, a *authority, redirect string) (*grant, error) {
	o := c.options
	g := &grant{terms: terms{ClientID: o.ClientID, TokenURL: a.TokenEndpoint, RevokeURL: a.RevocationEndpoint, Resource: a.resource, Scopes: o.Scopes}}
	if len(g.Scopes) == 0 {
		g.Scopes = a.scopes
		// Some servers give a refresh token only for this scope. Alone, it would replace their default ones.
		if len(g.Scopes) > 0 && slices.Contains(a.ScopesSupported, "offline_access") && !slices.Contains(g.Scopes, "offline_access") {
			g.Scopes = append(g.Scopes, "offline_access")
		}
	}
	if o.ClientID != "" {
		if g.ClientSecret = c.system.Get(o.ClientSecretEnv); o.ClientSecretEnv != "" && g.ClientSecret == "" {
			return nil, unset("--client-secret-env", o.ClientSecretEnv)
		}
		g.BasicAuth = g.ClientSecret != "" && a.wantsBasic()
		return g, nil
	}
	advice := "register a client with the server's operator and give --client-id, or send a token with --bearer-env"
	if a.RegistrationEndpoint == "" {
		return nil, errors.New("it does not let a client register itself: " + advice)
	}
	method := "none"
	if methods := a.TokenEndpointAuthMethodsSupported; len(methods) > 0 && !slices.Contains(methods, method) {
		if method = "client_secret_post"; a.wantsBasic() {
			method = "client_secret_basic"
		}
	}
	client, err := oauthex.RegisterClient(ctx, a.RegistrationEndpoint, &oauthex.ClientRegistrationMetadata{
		ClientName: "Sightglass", ApplicationType: "native", RedirectURIs: []string{redirect}, TokenEndpointAuthMethod: method,
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"}, Scope: strings.Join(g.Scopes, " "),
	}, c.oauthClient())
	if err != nil {
		// The SDK goes on to quote the reply, which may be a whole page or hold the client's secret.
		cause, _, _ := strings.Cut(err.Error(), "{")
		cause, _, _ = strings.Cut(cause, "<")
		return nil, fmt.Errorf("it did not register Sightglass as a client (%.200s): %s", strings.TrimRight(cause, ":( \r\n"), advice)
	}
	g.ClientID, g.ClientSecret = client.ClientID, client.ClientSecret
	g.BasicAuth = g.ClientSecret != "" && cmp.Or(client.TokenEndpointAuthMethod, method) == "client_secret_basic"
	return g, nil
}

// check judges what the browser brought back. The issuer comes first (RFC 9207):
// not even an error is believed from another.
func (a *authority) check(answer url.Values) error {
	switch issuer := answer.Get("iss"); {
	case issuer != a.Issuer && (issuer != "" || a.AuthorizationResponseIssParameterSupported):
		return fmt.Errorf("the browser's answer names the issuer %q, not %q", issuer, a.Issuer)
	case answer.Has("error"):
		return errors.New(strings.TrimSpace("the server said " + answer.Get("error") + " " + answer.Get("error_description")))
	case answer.Get("code") == "":
		return errors.New("the browser came back with no code")
	}
	return nil
}

func (c *Credentials) keep(ctx context.Context, g *grant) (Receipt, error) {
	s := newStore(c.options, c.url, c.system)
	unlock, err := lock(ctx, s.lockPath())
	if err != nil {
		return Receipt{}, err
	}
	defer unlock()
	off := c.system.Get(KeyringVariable) == "off"
	receipt, err := s.write(g, !off)
	if off {
		receipt.Why = KeyringVariable + " is off"
	}
	return receipt, err
}
