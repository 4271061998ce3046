package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// featureOf returns the capability that a method belongs to, such as "tools".
func featureOf(method string) string {
	feature, _, _ := strings.Cut(strings.TrimPrefix(method, "notifications/"), "/")
	return feature
}

// declares takes a server that declares no list at all to have tools, as many hand-written ones do.
func (l *Live) declares(listing snapshot.Listing) bool {
	return l.Declares(featureOf(listing.Method)) || listing.Method == mcp.ListTools && !l.Declares("prompts") && !l.Declares("resources")
}

// outdate has the lists that a notification concerns read again.
func (l *Live) outdate(notification string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, method := range mcp.ListMethods {
		l.outdated[method] = l.outdated[method] || featureOf(method) == featureOf(notification)
	}
	if l.options.Attended {
		select {
		case l.stale <- struct{}{}:
		default:
		}
	}
}

// Refresh reads every list again, for a server that does not announce its changes.
func (l *Live) Refresh() {
	for _, listing := range snapshot.Listings {
		if l.declares(listing) {
			l.outdate(listing.Method)
		}
	}
}

// readLists reads those that are wanted, which it asks with the lock held. One that fails keeps its entries.
func (l *Live) readLists(ctx context.Context, wanted func(snapshot.Listing) bool) {
	limit := cmp.Or(l.options.Timeout, DefaultTimeout)
	for _, listing := range snapshot.Listings {
		l.mu.Lock()
		read := wanted(listing)
		l.outdated[listing.Method] = l.outdated[listing.Method] && !read
		l.mu.Unlock()
		if !read || ctx.Err() != nil {
			continue
		}
		timed, cancel := context.WithTimeout(ctx, limit)
		changes := l.player.relisted.Load()
		m, err := l.begin(listing.Method, "{}", "{}").pages(timed, &listing, changes)
		cancel()
		l.update(func() {
			delete(l.listFaults, listing.Method)
			switch {
			case errors.Is(err, context.DeadlineExceeded):
				l.listFaults[listing.Method] = "The server did not answer " + listing.Method + " within " + phrase.Duration(limit) + "."
			case err != nil, listing.Method == mcp.ListTemplates && m.Error.Get("code").Int() == mcp.CodeMethodNotFound:
			case m.Error.Exists():
				l.listFaults[listing.Method] = "The server answered " + listing.Method + " with an error. The recorded session has its text."
			default:
				l.lists[listing.Method] = nil
				for _, entry := range m.Result.Get(listing.Member).Array() {
					l.lists[listing.Method] = append(l.lists[listing.Method], entry.Raw)
				}
			}
		})
	}
}

// Listed returns the JSON of each entry of a list, by its method.
func (l *Live) Listed(method string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lists[method]
}

// Step returns a call as it would be sent to the server as it is now.
func (l *Live) Step(method, name, arguments string) *Step {
	s, tools := Blank(), l.Listed(mcp.ListTools)
	if at := slices.IndexFunc(tools, func(tool string) bool { return gjson.Get(tool, "name").Str == name }); at >= 0 {
		s.Tools[name] = tools[at]
	}
	return s.NewStep(method, name, arguments)
}

// listen asks a modern server for its notifications, in place of any earlier such request.
func (l *Live) listen() {
	if !mcp.IsModern(l.Revision) {
		return
	}
	filter := "{}"
	for _, feature := range []string{"tools", "prompts", "resources"} {
		if l.Declares(feature + ".listChanged") {
			filter = jsonrpc.With(filter, feature+"ListChanged", "true")
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.subscribed) > 0 {
		filter = jsonrpc.With(filter, "resourceSubscriptions", string(jsonrpc.Encode(l.subscribed)))
	}
	if l.stopListening(); filter != "{}" {
		l.listening = l.begin(mcp.Listen, jsonrpc.Object("notifications", filter), "{}").request
	}
}

// stopListening is called with the lock held.
func (l *Live) stopListening() {
	if l.listening != nil && !l.listening.Answered() {
		l.player.client.Notify(mcp.Cancelled, jsonrpc.Object("requestId", l.listening.ID))
	}
	l.listening = nil
}

// Subscribe starts or stops the notifications of a resource's changes.
func (l *Live) Subscribe(ctx context.Context, uri string, on bool) error {
	if !mcp.IsModern(l.Revision) {
		method := map[bool]string{true: mcp.Subscribe, false: mcp.Unsubscribe}[on]
		if _, err := l.upkeep(ctx, method, jsonrpc.Object("uri", jsonrpc.Quote(uri))); err != nil {
			return err
		}
	}
	l.update(func() {
		if l.subscribed = slices.DeleteFunc(slices.Clone(l.subscribed), func(other string) bool { return other == uri }); on {
			l.subscribed = append(l.subscribed, uri)
		}
	})
	l.listen()
	return nil
}

// SetLevel asks for the server's log messages from a level up.
func (l *Live) SetLevel(ctx context.Context, level string) (err error) {
	if !mcp.IsModern(l.Revision) {
		_, err = l.upkeep(ctx, mcp.SetLogLevel, jsonrpc.Object("level", jsonrpc.Quote(level)))
	}
	if err == nil {
		l.update(func() { l.level = level })
	}
	return err
}

// Complete asks for the values that an argument of a prompt or a template may take. Ref and the other arguments are JSON.
func (l *Live) Complete(ctx context.Context, ref, argument, typed, others string) (values []string, err error) {
	params := jsonrpc.Object("ref", ref, "argument", jsonrpc.Object("name", jsonrpc.Quote(argument), "value", jsonrpc.Quote(typed)))
	if others != "{}" {
		params = jsonrpc.With(params, "context", jsonrpc.Object("arguments", others))
	}
	result, err := l.upkeep(ctx, mcp.Complete, params)
	for _, value := range result.Get("completion.values").Array() {
		values = append(values, value.String())
	}
	return values, err
}

// upkeep makes a request that the user does not follow, and waits for its result.
func (l *Live) upkeep(ctx context.Context, method, params string) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(l.options.Timeout, DefaultTimeout))
	defer cancel()
	m, err := l.begin(method, params, "{}").request.Wait(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = ErrHung
	} else if m.Error.Exists() {
		err = errors.New("the server refused " + method + ": " + session.ErrorOf(m))
	}
	return m.Result, err
}
