package export

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"sightglass/internal/base/version"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

var har = Format{Name: "har", About: "An HTTP archive, for a browser's network panel", Extensions: []string{".har"}, write: writeHAR}

type harEntry struct {
	Started  string      `json:"startedDateTime"`
	Time     float64     `json:"time"`
	Request  harRequest  `json:"request"`
	Response harResponse `json:"response"`
	Cache    struct{}    `json:"cache"`
	Timings  harTimings  `json:"timings"`
	Comment  string      `json:"comment,omitempty"`
	MCP      harCall     `json:"_mcp"`
}

type harRequest struct {
	Method string    `json:"method"`
	URL    string    `json:"url"`
	Query  []harPair `json:"queryString"`
	Body   harBody   `json:"postData"`
	harMessage
}

type harResponse struct {
	Status     int     `json:"status"`
	StatusText string  `json:"statusText"`
	Content    harBody `json:"content"`
	Redirect   string  `json:"redirectURL"`
	harMessage
}

type harMessage struct {
	Version     string    `json:"httpVersion"`
	Cookies     []harPair `json:"cookies"`
	Headers     []harPair `json:"headers"`
	HeadersSize int       `json:"headersSize"`
	BodySize    int64     `json:"bodySize"`
}

type harBody struct {
	Size    *int64 `json:"size,omitempty"` // only a response has it
	Media   string `json:"mimeType"`
	Text    string `json:"text"`
	Comment string `json:"comment,omitempty"`
}

type harPair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type harTimings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

type harCall struct {
	From   trace.Side     `json:"from"`
	Method string         `json:"method"`
	Name   string         `json:"name,omitempty"`
	Status session.Status `json:"status"`
}

func writeHAR(w *bufio.Writer, s *source) error {
	comment := append([]string{"MCP calls. Where HTTP gave no status, it is 200 for a result, 500 for a failure, 403 for a blocked call and 0 for no answer."}, s.Notices()...)
	fmt.Fprintf(w, `{"log":{"version":"1.2","creator":{"name":"Sightglass","version":%s},"comment":%s,"entries":[`, encode(version.Number), encode(strings.Join(comment, " ")))
	separator := "\n"
	for c := range s.calls() {
		fmt.Fprintf(w, "%s%s", separator, encode(s.harEntry(c)))
		separator = ",\n"
	}
	_, err := w.WriteString("\n]}}\n")
	return err
}

func (s *source) harEntry(c call) harEntry {
	e := harEntry{
		Started: c.Start.UTC().Format(timeLayout), Time: session.Milliseconds(c.Took()), Timings: harTimings{Wait: session.Milliseconds(c.Took())},
		Comment: cmp.Or(c.Error, c.Note), MCP: harCall{c.From, c.Method, c.Name, c.Status},
		Request:  harRequest{Method: http.MethodPost, URL: s.address(c)},
		Response: harResponse{StatusText: c.Verdict()},
	}
	e.Request.Body, e.Request.harMessage = c.request.har()
	e.Response.Content, e.Response.harMessage = c.answer.har()
	e.Response.Content.Size = &c.answer.record.Size
	switch {
	case c.Status == session.OK:
		e.Response.Status = http.StatusOK
	case c.Status == session.Blocked:
		e.Response.Status = http.StatusForbidden
	case c.Status == session.Failed && c.Failure != session.HTTPError:
		e.Response.Status = http.StatusInternalServerError
	}
	if c.From == trace.Server { // it came in the response to another call
		return e
	}
	for _, step := range s.Exchange(c.Call) {
		switch step.Phase {
		case trace.Requested:
			e.Request.Headers = s.harHeaders(step)
		case trace.Responded:
			e.Response.Status, e.Response.StatusText = step.Status, http.StatusText(step.Status)
			e.Response.Headers, e.Response.Redirect = s.harHeaders(step), step.Headers["location"]
		}
	}
	return e
}

func (p part) har() (harBody, harMessage) {
	body := harBody{Media: "application/json", Text: p.Raw}
	if p.record.Payload != trace.Whole {
		body.Comment = "The payload is " + string(p.record.Payload) + ", so this is only its metadata."
	}
	return body, harMessage{Version: "HTTP/1.1", HeadersSize: -1, BodySize: p.record.Size}
}

func (s *source) harHeaders(step *trace.Step) (pairs []harPair) {
	for _, name := range slices.Sorted(maps.Keys(step.Headers)) {
		pairs = append(pairs, harPair{name, s.secrets.Header(name, step.Headers[name])})
	}
	return pairs
}

// address ends in the call's name, which is what a network panel lists.
func (s *source) address(c call) string {
	what := strings.TrimSuffix(c.Method+"/"+c.Name, "/")
	if remote, err := url.Parse(s.header.URL); err == nil && remote.Host != "" {
		remote.Fragment, remote.RawQuery = what, ""
		return remote.String()
	}
	return (&url.URL{Scheme: "mcp", Host: "stdio", Path: "/" + s.Header.Name + "/" + what}).String()
}
