package oauthtest

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-oauth2/oauth2/v4"
	"github.com/go-oauth2/oauth2/v4/errors"
	"github.com/go-oauth2/oauth2/v4/manage"
	"github.com/go-oauth2/oauth2/v4/models"
	"github.com/go-oauth2/oauth2/v4/server"
	"github.com/go-oauth2/oauth2/v4/store"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

func (s *Server) authorizationServer() http.Handler {
	s.manager, s.clients = manage.NewDefaultManager(), store.NewClientStore()
	s.manager.MustTokenStorage(store.NewMemoryTokenStore())
	s.manager.MapClientStorage(s.clients)
	s.manager.MapAccessGenerate(generator{s})
	s.manager.SetAuthorizeCodeTokenCfg(&manage.Config{
		AccessTokenExp: cmp.Or(s.options.Lifetime, time.Hour), RefreshTokenExp: 24 * time.Hour, IsGenerateRefresh: !s.options.NoRefresh,
	})
	s.manager.SetValidateURIHandler(func(registered, given string) error {
		if registered != given && (registered != "" || !strings.HasPrefix(given, "http://127.0.0.1:")) {
			return errors.ErrInvalidRequest
		}
		return nil
	})
	// A token's audience is the resource that was asked for at the start.
	s.manager.SetExtractExtensionHandler(func(r *oauth2.TokenGenerateRequest, token oauth2.ExtendableTokenInfo) {
		if !token.GetExtension().Has("audience") {
			token.SetExtension(url.Values{"audience": {r.Request.FormValue("resource")}})
		}
	})
	library := server.NewServer(&server.Config{
		TokenType: "Bearer", ForcePKCE: true,
		AllowedResponseTypes:        []oauth2.ResponseType{oauth2.Code},
		AllowedGrantTypes:           []oauth2.GrantType{oauth2.AuthorizationCode, oauth2.Refreshing},
		AllowedCodeChallengeMethods: []oauth2.CodeChallengeMethod{oauth2.CodeChallengeS256},
	}, s.manager)
	library.SetClientInfoHandler(s.authenticate)
	library.SetUserAuthorizationHandler(func(http.ResponseWriter, *http.Request) (string, error) { return "user", nil })

	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/oauth-authorization-server", s.metadata)
	mux.HandleFunc("POST /register", s.register)
	mux.HandleFunc("POST /revoke", s.revoke)
	mux.HandleFunc("GET /authorize", func(w http.ResponseWriter, r *http.Request) {
		if err := library.HandleAuthorizeRequest(w, r); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	})
	library.SetResponseErrorHandler(func(context.Context, *errors.Response) { s.count(&s.counts.Refused) })
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("resource") == "" {
			s.count(&s.counts.Refused)
			reply(w, http.StatusBadRequest, map[string]string{"error": "invalid_target"})
			return
		}
		s.exchange.Lock()
		defer s.exchange.Unlock()
		_ = library.HandleTokenRequest(w, r)
	})
	return mux
}

func (s *Server) authMethod() string {
	if s.options.Confidential {
		return "client_secret_basic"
	}
	return "none"
}

func (s *Server) metadata(w http.ResponseWriter, _ *http.Request) {
	metadata := oauthex.AuthServerMeta{
		Issuer: s.Issuer, AuthorizationEndpoint: s.Issuer + "/authorize", TokenEndpoint: s.Issuer + "/token", RevocationEndpoint: s.Issuer + "/revoke",
		ResponseTypesSupported: []string{"code"}, CodeChallengeMethodsSupported: []string{"S256"}, TokenEndpointAuthMethodsSupported: []string{s.authMethod()},
	}
	if !s.options.NoRegistration {
		metadata.RegistrationEndpoint = s.Issuer + "/register"
	}
	reply(w, http.StatusOK, metadata)
}

// AddClient registers a client. With an empty redirect it may use any loopback port.
func (s *Server) AddClient(redirect string) (id, secret string) {
	id = "client-" + rand.Text()
	if s.options.Confidential {
		secret = rand.Text()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.secrets = append(s.secrets, secret)
	}
	_ = s.clients.Set(id, &models.Client{ID: id, Secret: secret, Domain: redirect, Public: secret == ""})
	return id, secret
}

func (s *Server) register(w http.ResponseWriter, r *http.Request) {
	var client oauthex.ClientRegistrationResponse
	if json.NewDecoder(r.Body).Decode(&client) != nil || len(client.RedirectURIs) != 1 || client.TokenEndpointAuthMethod != s.authMethod() || s.options.NoRegistration {
		reply(w, http.StatusBadRequest, map[string]string{"error": "invalid_client_metadata"})
		return
	}
	client.ClientID, client.ClientSecret = s.AddClient(client.RedirectURIs[0])
	reply(w, http.StatusCreated, &client)
}

// authenticate checks the client itself, which the library does not do for a refresh.
func (s *Server) authenticate(r *http.Request) (id, secret string, err error) {
	if id = r.FormValue("client_id"); s.options.Confidential {
		id, secret, _ = r.BasicAuth()
	}
	if client, err := s.clients.GetByID(r.Context(), id); err != nil || client.GetSecret() != secret {
		return "", "", errors.ErrInvalidClient
	}
	return id, secret, nil
}

func (s *Server) revoke(w http.ResponseWriter, r *http.Request) {
	if _, _, err := s.authenticate(r); err != nil {
		reply(w, http.StatusUnauthorized, map[string]string{"error": "invalid_client"})
		return
	}
	_ = s.manager.RemoveAccessToken(r.Context(), r.FormValue("token"))
	_ = s.manager.RemoveRefreshToken(r.Context(), r.FormValue("token"))
}

// generator makes tokens of no known shape, so that only a recorder that was told of them can redact them.
type generator struct{ *Server }

func (g generator) Token(_ context.Context, data *oauth2.GenerateBasic, withRefresh bool) (access, refresh string, err error) {
	token := func() string {
		return strings.ToLower(rand.Text()) + strings.Repeat("x", max(g.options.TokenLength-26, 0))
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if data.Request.FormValue("grant_type") == "refresh_token" {
		g.counts.Refreshes++
	}
	access = token()
	g.access = append(g.access, access)
	if withRefresh {
		refresh = token()
		g.refresh = append(g.refresh, refresh)
	}
	return access, refresh, nil
}

// Issue returns tokens as if some other client had signed in for a resource.
func (s *Server) Issue(clientID, secret, resource string) (access, refresh string, err error) {
	request := &oauth2.TokenGenerateRequest{
		ClientID: clientID, ClientSecret: secret, UserID: "user", Scope: Scope, Request: &http.Request{Form: url.Values{"resource": {resource}}},
	}
	token, err := s.manager.GenerateAccessToken(context.Background(), oauth2.PasswordCredentials, request)
	if err != nil {
		return "", "", err
	}
	return token.GetAccess(), token.GetRefresh(), nil
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}
