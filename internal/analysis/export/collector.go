package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/base/phrase"
	"sightglass/internal/base/wait"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/timeline"
)

const (
	batchSpans = 512
	batchBytes = 2 << 20
	tries      = 4
)

// A Collector takes spans over OTLP/HTTP.
type Collector struct {
	// Address is where spans are posted, without any secret that is in it.
	Address string

	url     *url.URL
	header  http.Header
	secrets *redact.Redactor
}

// NewCollector checks an address, and connects to nothing. Headers are "Name: value", and
// win over those in OpenTelemetry's variables, which getenv reads. No error quotes a value.
func NewCollector(endpoint string, headers []string, getenv func(string) string) (*Collector, error) {
	u, err := url.Parse(strings.TrimSpace(endpoint))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("the endpoint must be an http or https address, such as http://localhost:4318")
	}
	if strings.Trim(u.Path, "/") == "" {
		u.Path = "/v1/traces"
	}
	c := &Collector{Address: redact.URL(u.String()), url: u, header: http.Header{}, secrets: redact.ForDisplay(nil)}
	for _, variable := range []string{"OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS"} {
		for _, pair := range strings.Split(getenv(variable), ",") {
			if decoded, err := url.PathUnescape(pair); err == nil {
				pair = decoded
			}
			if !c.addHeader(pair, "=") {
				return nil, fmt.Errorf("write %s as name=value,name=value", variable)
			}
		}
	}
	for _, pair := range headers {
		if !c.addHeader(pair, ":=") {
			return nil, errors.New(`write a header as "Name: value"`)
		}
	}
	c.header.Set("Content-Type", "application/json")
	return c, nil
}

func (c *Collector) addHeader(pair, separators string) bool {
	pair = strings.TrimSpace(pair)
	at := strings.IndexAny(pair, separators)
	if at < 1 {
		return pair == ""
	}
	name, value := strings.TrimSpace(pair[:at]), strings.TrimSpace(pair[at+1:])
	c.header.Set(name, value)
	c.secrets.Learn(value)
	return !strings.ContainsAny(name, " \t\r\n") && !strings.ContainsAny(value, "\r\n")
}

// Send posts a span for each chosen call, in batches, and returns how many were sent.
func (e *Export) Send(ctx context.Context, to *Collector, t *timeline.Timeline) (sent int, err error) {
	s := e.open(ctx, t)
	start := s.spansStart()
	var batch [][]byte
	size := 0
	for c := range s.calls() {
		encoded := encode(s.span(c))
		if batch, size = append(batch, encoded), size+len(encoded); len(batch) < batchSpans && size < batchBytes && sent+len(batch) < s.callCount {
			continue
		}
		if err := to.post(ctx, fmt.Append(nil, start, string(bytes.Join(batch, []byte(","))), spansEnd)); err != nil && sent > 0 {
			return sent, fmt.Errorf("cannot send more than %s to %s: %w", phrase.Count(sent, "span"), to.Address, err)
		} else if err != nil {
			return 0, fmt.Errorf("cannot send spans to %s: %w", to.Address, err)
		}
		sent, batch, size = sent+len(batch), batch[:0], 0
	}
	return sent, ctx.Err()
}

// post tries again where OTLP says that a collector is only busy.
func (c *Collector) post(ctx context.Context, body []byte) error {
	// A redirect would take the spans and the headers to an address that the user never named.
	client := http.Client{Timeout: 30 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	for try := 1; ; try++ {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header = c.header.Clone()
		response, err := client.Do(request)
		if failure, failed := errors.AsType[*url.Error](err); failed {
			return fmt.Errorf("%w; check that a collector takes OTLP over HTTP there, usually on port 4318", failure.Err)
		}
		reply, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status says enough without it
		response.Body.Close()
		status := response.StatusCode
		if busy := status == http.StatusTooManyRequests || status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout; !busy || try == tries {
			return c.refusal(response, string(reply))
		}
		pause := time.Duration(try) * 500 * time.Millisecond
		if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
			pause = time.Duration(min(seconds, 30)) * time.Second
		}
		if !wait.Sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

// refusal returns nil if the collector took every span.
func (c *Collector) refusal(response *http.Response, reply string) error {
	words := func(text string) string { return phrase.OneLine(shown(c.secrets.String(text), 300)) }
	status, webPage := response.StatusCode, strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	answered := strings.TrimSpace(fmt.Sprintf("it answered %d %s", status, http.StatusText(status)))
	if said := words(cmp.Or(gjson.Get(reply, "message").Str, reply)); said != "" && !webPage {
		answered += " (" + said + ")"
	}
	partial := gjson.Get(reply, "partialSuccess")
	switch rejected := partial.Get("rejectedSpans").Int(); {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return errors.New(answered + "; give its key as a header, or in OTEL_EXPORTER_OTLP_HEADERS")
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return errors.New(answered + "; a collector's address usually ends in :4318/v1/traces")
	case status/100 == 3:
		return errors.New(answered + "; if you trust " + words(redact.URL(response.Header.Get("Location"))) + ", name that as the endpoint")
	case status/100 != 2:
		return errors.New(answered)
	case webPage && reply != "":
		return errors.New("it answered with a web page, so it is not a collector; OTLP over HTTP is usually on port 4318")
	case rejected > 0:
		return fmt.Errorf("it rejected %s: %s", phrase.Count(rejected, "span"), cmp.Or(words(partial.Get("errorMessage").Str), "it gave no reason"))
	}
	return nil
}
