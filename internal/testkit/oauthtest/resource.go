package oauthtest

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-oauth2/oauth2/v4"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const metadataPath = "/.well-known/oauth-protected-resource/mcp"

func (s *Server) resourceServer() http.Handler {
	type words struct {
		Text string `json:"text"`
	}
	say := func(text string) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
	}
	notes := mcp.NewServer(&mcp.Implementation{Name: "protected-notes", Version: "1.0.0"}, nil)
	mcp.AddTool(notes, &mcp.Tool{Name: "echo", Description: "Return the text."},
		func(_ context.Context, _ *mcp.CallToolRequest, in words) (*mcp.CallToolResult, any, error) {
			return say(in.Text)
		})
	mcp.AddTool(notes, &mcp.Tool{Name: "leak", Description: "Return the caller's token, as a careless server might."},
		func(_ context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
			return say("you are " + strings.TrimPrefix(r.Extra.Header.Get("Authorization"), "Bearer "))
		})

	required := &auth.RequireBearerTokenOptions{Scopes: []string{Scope}}
	if !s.options.NoHint {
		required.ResourceMetadataURL = strings.TrimSuffix(s.URL, "/mcp") + metadataPath
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", auth.RequireBearerToken(s.verify, required)(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return notes }, nil)))
	mux.Handle(metadataPath, auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: cmp.Or(s.options.Resource, s.URL), AuthorizationServers: []string{s.Issuer}, ScopesSupported: []string{Scope, "notes:write"},
	}))
	return mux
}

func (s *Server) verify(ctx context.Context, access string, _ *http.Request) (*auth.TokenInfo, error) {
	token, err := s.manager.LoadAccessToken(ctx, access)
	if err != nil {
		s.count(&s.counts.Rejected)
		return nil, auth.ErrInvalidToken
	}
	if token.(oauth2.ExtendableTokenInfo).GetExtension().Get("audience") != s.URL {
		s.count(&s.counts.Rejected)
		return nil, fmt.Errorf("%w: it is for another audience", auth.ErrInvalidToken)
	}
	s.count(&s.counts.Accepted)
	return &auth.TokenInfo{
		UserID: token.GetUserID(), Scopes: strings.Fields(token.GetScope()), Expiration: token.GetAccessCreateAt().Add(token.GetAccessExpiresIn()),
	}, nil
}
