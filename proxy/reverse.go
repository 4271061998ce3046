package proxy

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/redact"
	"sightglass/internal/relay/auth"
	"sightglass/internal/relay/record"
)

// maxCallerTokens bounds the callers' own tokens that the redactor is taught.
const maxCallerTokens = 256

// Reverse describes a remote server, for clients that connect over HTTP.
type Reverse struct {
	Listen Listen
	URL    string
	// Transport reaches the server. It must not follow redirects, nor decompress.
	Transport http.RoundTripper
	// OnSecret, if set, is given the function to call with each credential that Transport adds.
	OnSecret func(hear func(string))
	// Record says where the trace goes. All clients share it.
	Record record.Options
}

// Run relays between HTTP clients and the server until a signal to stop.
func (r Reverse) Run() error {
	target, err := url.Parse(r.URL)
	if err != nil || target.Host == "" {
		return errors.New("the server's URL must start with http:// or https:// and a host")
	}
	bound, err := r.Listen.open()
	if err != nil {
		return err
	}
	warnings := newWarnings(os.Stderr)
	defer warnings.wait()

	o := r.Record
	o.Warn, o.Env = warnings.add, os.Environ()
	o.Header.Time, o.Header.Transport, o.Header.URL = time.Now(), trace.Streamable, r.URL
	defer Stdio{Record: o}.openWindow()()
	recorder := record.Start(o)
	recorder.Learn(r.Listen.Secret)
	if r.OnSecret != nil {
		r.OnSecret(recorder.Learn)
	}
	v := &reverser{
		route: route{target: target}, scopes: scopes{recorder: recorder},
		transport: r.Transport, recorder: recorder, warn: warnings.add,
	}
	v.rules.follower = followRules(o, v.recorder, v.applyRules)

	ending := bound.serve(v.route.publicPath(), v, warnings.add)
	recorder.Close(ending)
	if ending.Error != "" {
		return errors.New(ending.Error)
	}
	return nil
}

// A reverser is the handler that relays to one remote server.
type reverser struct {
	route     route
	scopes    scopes
	rules     sharedRules
	transport http.RoundTripper
	recorder  *record.Recorder
	warn      func(string)

	signInAdvice, redirectAdvice sync.Once

	mu     sync.Mutex
	tokens map[string]bool // those of callers that the redactor knows
}

// A passage is one request on its way through.
type passage struct {
	*reverser
	w      http.ResponseWriter
	in     *http.Request
	out    *http.Request
	scope  *scope
	x      *record.Exchange // nil for what is neither MCP nor OAuth metadata
	mcp    bool             // the bodies are recorded
	method string           // of the message that the request carries
	upload *upload          // non-nil if the request is too large to hold

	filtered bool   // the request was sent while tools were hidden, and may be a listing
	refusal  string // the answers to the blocked part of a batch, which the reply must bring
}

func (v *reverser) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p := &passage{reverser: v, w: w, in: r}
	if !p.takeRequest() {
		return
	}
	resp, err := v.transport.RoundTrip(p.out)
	p.upload.record()
	if err != nil {
		p.badGateway(err)
		return
	}
	defer resp.Body.Close()
	p.advise(resp)
	if why, err := p.relayResponse(resp); err != nil {
		p.close(why, err)
		panic(http.ErrAbortHandler) // a reply that was cut must not look whole
	}
	p.close("", nil)
}

func (p *passage) badGateway(err error) {
	p.close(record.BreakOf(err), err)
	if p.in.Context().Err() != nil {
		panic(http.ErrAbortHandler)
	}
	text := "no answer from " + p.route.target.Host + ": " + redact.ForDisplay(nil).String(record.Cause(err))
	p.warn(text)
	http.Error(p.w, "sightglass: "+text, http.StatusBadGateway)
}

// close ends the exchange in the trace. An error that the caller's leaving caused is not the server's.
func (p *passage) close(why trace.Break, err error) {
	if p.x == nil {
		return
	}
	if err != nil && p.in.Context().Err() != nil {
		why, err = trace.ClientLeft, stoppedBy(p.in.Context())
	}
	p.x.Close(why, err)
}

// advise explains, once, a challenge that the client cannot meet through a proxy.
func (p *passage) advise(resp *http.Response) {
	if credentials, ok := p.transport.(*auth.Credentials); ok && p.mcp {
		if signIn := credentials.Challenged(resp); signIn != nil && signIn.Expired {
			p.warn(signIn.Error())
			return
		}
	}
	if resp.StatusCode == http.StatusUnauthorized && p.mcp && p.in.Header.Get("Authorization") == "" {
		p.signInAdvice.Do(func() {
			p.warn("the server wants credentials, and most clients cannot sign in through another address: " +
				"use `sightglass login` or --bearer-env, and start this proxy again")
		})
	}
}

// learnTokens has a caller's own credentials redacted, should the server repeat them.
func (v *reverser) learnTokens(header http.Header) {
	const shortest = 12 // a shorter one may be an ordinary word
	for _, name := range [...]string{"Authorization", "X-Api-Key"} {
		value := header.Get(name)
		token := value[strings.LastIndexByte(value, ' ')+1:]
		if len(token) < shortest {
			continue
		}
		v.mu.Lock()
		if !v.tokens[token] && len(v.tokens) < maxCallerTokens {
			if v.tokens == nil {
				v.tokens = map[string]bool{}
			}
			v.tokens[token] = true
			v.recorder.Learn(token)
		}
		v.mu.Unlock()
	}
}
