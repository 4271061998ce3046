package bridge

import (
	"context"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/version"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/relay/auth"
)

const (
	maxRefusal   = 1 << 20
	maxRedirects = 5
)

func newRequest(ctx context.Context, method string, to *url.URL, body string) *http.Request {
	r := &http.Request{Method: method, URL: to, Header: http.Header{"User-Agent": {"sightglass/" + version.Number}}}
	switch method {
	case http.MethodGet:
		r.Header.Set("Accept", eventsType)
	case http.MethodPost:
		r.Header.Set("Accept", jsonType+", "+eventsType)
		r.Header.Set("Content-Type", jsonType)
		r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(body)), nil }
		r.Body, _ = r.GetBody()
		r.ContentLength = int64(len(body))
	}
	return r.WithContext(ctx)
}

// do follows only a redirect that keeps the request whole and on the server's origin, such as one that adds a slash.
func (v *conversation) do(r *http.Request) (*http.Response, error) {
	client := http.Client{Transport: v.Transport, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		status := next.Response.StatusCode
		whole := status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect || r.Method == http.MethodGet
		if !whole || !sameOrigin(next.URL, v.URL) || len(before) > maxRedirects {
			return http.ErrUseLastResponse
		}
		next.Header.Del("Referer")
		return nil
	}}
	return client.Do(r)
}

func sameOrigin(a, b *url.URL) bool {
	host := func(u *url.URL) string {
		return strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	}
	return a.Scheme == b.Scheme && host(a) == host(b)
}

// send posts a parcel, and follows the reply to its end.
func (v *conversation) send(p *parcel, l *link) {
	defer p.written()
	if len(p.calls) == 0 {
		defer p.stop()
	}
	to := v.URL
	if l.endpoint != nil {
		to = l.endpoint
	}
	ctx := httptrace.WithClientTrace(p.ctx, &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { p.written() }})
	request := newRequest(ctx, http.MethodPost, to, p.text)
	if p.modern == "" {
		l.stamp(request.Header)
	} else {
		request.Header.Set(mcp.HeaderVersion, headerValue(p.modern))
		v.mirrors.describe(request.Header, p.first)
	}
	response, err := v.do(request)
	p.written()
	if err != nil {
		v.failed(p, request, nil, Classify(v.URL, nil, nil, err))
		return
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		v.refused(p, l, request, response)
		return
	}
	if p.first.Method != mcp.Initialize {
		l.accepted.Store(true)
	}
	if p.first.Method == mcp.Initialize && l.endpoint == nil {
		l.mu.Lock()
		l.id = response.Header.Get(mcp.HeaderSession)
		l.mu.Unlock()
	}
	if l.endpoint == nil && len(p.calls) > 0 && mediaType(response) == eventsType {
		v.follow(p, l, request, response)
		return
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBody+1))
	if len(body) > maxBody {
		v.failed(p, request, response, &Failure{Cause: OverLimit, Sentence: tooLong()})
		return
	}
	switch text := string(body); {
	case err != nil:
		v.failed(p, request, response, cut(v.URL, err))
		return
	case gjson.Valid(text) && jsonrpc.IsMessage(text) && (len(p.calls) > 0 || p.first.Kind == jsonrpc.Invalid):
		v.succeeded(request, response)
		v.deliver(text, p)
	case l.endpoint != nil, response.StatusCode == http.StatusAccepted && l.listening.Load():
		v.awaitOnStream(p, l)
		return
	}
	if p.awaited() {
		v.failed(p, request, response, Classify(v.URL, response, body, nil))
	}
}

// awaitOnStream waits for answers that come apart from their request's own reply.
func (v *conversation) awaitOnStream(p *parcel, l *link) {
	for _, c := range p.calls {
		select {
		case <-c.done:
		case <-l.ctx.Done():
			v.fail(p, cut(v.URL, errEnded))
			return
		}
	}
}

// refused takes a reply whose status is not one of success.
func (v *conversation) refused(p *parcel, l *link, request *http.Request, response *http.Response) {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusal))
	status, f := response.StatusCode, v.explain(response, body)
	messages := parse(string(body))
	answers := slices.ContainsFunc(messages, func(m jsonrpc.Message) bool {
		return m.Kind == jsonrpc.Response && slices.ContainsFunc(p.calls, func(c *call) bool { return c.key == idKey(m.ID) })
	})
	inSession := request.Header.Get(mcp.HeaderSession) != "" || l.endpoint != nil && p.first.Method != mcp.Initialize
	switch {
	case f.Cause == Unauthorized || f.Cause == Forbidden:
		v.failed(p, request, response, f)
	case status == http.StatusNotFound && inSession, status == http.StatusBadRequest && inSession && !p.own && !p.resent && v.forgotten(l):
		v.expired(p, l, status)
	case answers:
		v.deliver(string(body), p)
		v.fail(p, f) // for the rest of a batch
	case p.modern != "" && len(p.calls) == 1 && len(messages) == 1 && modernRefusal(messages[0].Error):
		// It lacks the id, and tells the client what to change.
		v.deliver(jsonrpc.Envelope("id", p.calls[0].id, "error", messages[0].Error.Raw), p)
	case p.first.Kind == jsonrpc.Invalid && len(p.calls) == 0 && len(messages) == 1 && messages[0].Error.IsObject() && messages[0].Version != "":
		v.deliver(string(body), p)
	case status == http.StatusBadRequest || status == http.StatusNotFound || status == http.StatusMethodNotAllowed || p.first.Method == mcp.Discover:
		v.declined(p, l, request, response, f)
	default:
		v.failed(p, request, response, f)
	}
}

// declined takes a refusal that may only mean that the server is older.
func (v *conversation) declined(p *parcel, l *link, request *http.Request, response *http.Response, f *Failure) {
	switch {
	case p.first.Method == mcp.Discover:
		v.refuse(p.calls, mcp.CodeMethodNotFound, &Failure{Cause: BadStatus, Status: f.Status, Sentence: "The server declined the probe for a newer protocol."})
	case p.first.Method != mcp.Initialize || l.endpoint != nil:
		v.failed(p, request, response, f)
	default:
		if older, failure := v.openOlder(); older != nil {
			l.end()
			v.adopt(older)
			v.send(p, older)
		} else if failure != nil {
			v.fail(p, failure)
		} else {
			v.failed(p, request, response, f)
		}
	}
}

// explain is Classify, with the advice of a transport that can sign in.
func (v *conversation) explain(response *http.Response, body []byte) *Failure {
	f := Classify(v.URL, response, body, nil)
	if credentials, ok := v.Transport.(*auth.Credentials); ok && f.Cause == Unauthorized {
		if signIn := credentials.Challenged(response); signIn != nil {
			f.Err, f.Sentence = signIn, signIn.Error()+" (HTTP 401)"
		}
	}
	return f
}

func (v *conversation) failed(p *parcel, request *http.Request, response *http.Response, f *Failure) {
	if p.ctx.Err() == nil {
		v.report(request, response, f)
		v.fail(p, f)
	}
}

func (v *conversation) succeeded(request *http.Request, response *http.Response) {
	v.report(request, response, nil)
}

func (v *conversation) report(request *http.Request, response *http.Response, f *Failure) {
	v.mu.Lock()
	routine := f == nil && v.working
	v.working = f == nil
	v.mu.Unlock()
	if v.Exchanged != nil && !routine {
		v.Exchanged(request, response, f)
	}
}
