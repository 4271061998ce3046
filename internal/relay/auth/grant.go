package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// earliestRefresh is the longest that a token is refreshed ahead of its expiry.
const earliestRefresh = time.Minute

// A grant is one sign-in: its tokens, and all that refreshing them takes.
type grant struct {
	tokens
	terms
}

// tokens are the secret part of a grant.
type tokens struct {
	Access       string `json:"accessToken"`
	Refresh      string `json:"refreshToken,omitempty"`
	ClientSecret string `json:"clientSecret,omitempty"`
}

// terms are the part of a grant that can be read without the keyring.
type terms struct {
	Expiry      time.Time `json:"expiry,omitzero"` // zero if the server gave none
	RefreshAt   time.Time `json:"refreshAt,omitzero"`
	Refreshable bool      `json:"refreshable"`
	Refused     bool      `json:"refused,omitempty"` // the server has ended it
	Scopes      []string  `json:"scopes,omitempty"`
	ClientID    string    `json:"clientId"`
	BasicAuth   bool      `json:"basicAuth,omitempty"` // the client's secret goes in a header, not in the form
	TokenURL    string    `json:"tokenUrl"`
	RevokeURL   string    `json:"revokeUrl,omitempty"`
	Resource    string    `json:"resource,omitempty"`
}

func passed(t time.Time) bool { return !t.IsZero() && !time.Now().Before(t) }

// ended reports whether only a new sign-in can give a token that works.
func (t terms) ended() bool { return t.Refused || !t.Refreshable && passed(t.Expiry) }

// due reports whether it is time to refresh.
func (t terms) due() bool { return !t.Refused && t.Refreshable && passed(t.RefreshAt) }

// endpoint always names a style: left to guess, x/oauth2 sends a refused request twice.
func (g grant) endpoint() oauth2.Endpoint {
	if g.BasicAuth {
		return oauth2.Endpoint{TokenURL: g.TokenURL, AuthStyle: oauth2.AuthStyleInHeader}
	}
	return oauth2.Endpoint{TokenURL: g.TokenURL, AuthStyle: oauth2.AuthStyleInParams}
}

// with returns g holding the tokens that the server has just issued.
func (g grant) with(issued *oauth2.Token) *grant {
	g.Access, g.Expiry, g.RefreshAt = issued.AccessToken, issued.Expiry.Round(0), time.Time{}
	if issued.RefreshToken != "" {
		g.Refresh = issued.RefreshToken
	}
	g.Refreshable = g.Refresh != ""
	if !g.Expiry.IsZero() {
		g.RefreshAt = g.Expiry.Add(-min(earliestRefresh, time.Until(g.Expiry)/4))
	}
	if scope, _ := issued.Extra("scope").(string); scope != "" {
		g.Scopes = strings.Fields(scope)
	}
	return &g
}

// errRefused means that the server will never take the refresh token again.
var errRefused = errors.New("the server refused the refresh token")

func (g grant) refreshed(ctx context.Context, client *http.Client) (*grant, error) {
	form := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.Refresh}}
	if g.Resource != "" {
		form.Set("resource", g.Resource)
	}
	// oauth2.Config cannot send a resource with a refresh; this Config sends any form.
	request := clientcredentials.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.endpoint().AuthStyle, EndpointParams: form,
	}
	issued, err := request.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
	if e, ok := errors.AsType[*oauth2.RetrieveError](err); ok && isFinal(e) {
		return nil, errRefused
	} else if err != nil {
		return nil, tokenError(err, g.Access, g.Refresh, g.ClientSecret)
	}
	return g.with(issued), nil
}

// isFinal tells a refusal from an outage, after which the same token may work.
func isFinal(e *oauth2.RetrieveError) bool {
	if e.Response.StatusCode >= 500 || e.Response.StatusCode == http.StatusTooManyRequests {
		return false
	}
	return e.ErrorCode != "" && !slices.Contains([]string{"server_error", "temporarily_unavailable", "slow_down"}, e.ErrorCode)
}

// tokenError rewords a failure at the token endpoint, whose reply may quote what it was sent.
func tokenError(err error, sent ...string) error {
	e, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return err
	}
	text := strings.TrimSpace(fmt.Sprintf("the token endpoint answered %d %s %s", e.Response.StatusCode, e.ErrorCode, e.ErrorDescription))
	for _, secret := range sent {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
	}
	return errors.New(text)
}
