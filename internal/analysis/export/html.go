package export

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"strings"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/readable"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

var page = Format{Name: "html", About: "One web page, which opens offline", Extensions: []string{".html", ".htm"}, Judges: true, write: writePage}

//go:embed page.css
var pageStyle string

const (
	maxPiece      = 256 << 10
	maxCallStderr = 50 // lines
)

// A pageWriter writes a page with no script. html/template would slow every start of the proxy.
type pageWriter struct {
	*source
	w      *bufio.Writer
	people *people
}

// put writes markup of our own. Every value in it is escaped, and fits an element or a quoted attribute.
func (p pageWriter) put(markup string, values ...string) {
	escaped := make([]any, len(values))
	for i, value := range values {
		escaped[i] = html.EscapeString(p.people.withoutHomes(shown(value, maxPiece)))
	}
	fmt.Fprintf(p.w, markup+"\n", escaped...)
}

func writePage(w *bufio.Writer, s *source) error {
	p, style := pageWriter{s, w, newPeople(s.UserHome, s.Users)}, strings.ReplaceAll(pageStyle, "\r", "") // a browser hashes it so
	hash := sha256.Sum256([]byte(style))
	p.put(`<!doctype html><html lang="en"><head><meta charset="utf-8">`)
	p.put(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'">`, base64.StdEncoding.EncodeToString(hash[:]))
	p.put(`<meta name="viewport" content="width=device-width, initial-scale=1"><title>%s · Sightglass</title>`, s.Header.Name)
	fmt.Fprintf(w, "<style>%s</style></head><body><main>\n", style)
	p.put(`<h1>%s</h1><p class="muted">%s · %s · session %s</p><div class="facts">`, s.Header.Name, s.tally(), phrase.Duration(max(s.Last.Sub(s.Header.Time), 0)), s.Header.ID)
	p.facts(s.versions())
	p.facts(s.launch())
	p.put(`</div>`)
	for _, notice := range s.Notices() {
		p.put(`<p class="notice">%s</p>`, notice)
	}
	if s.Filter != "" {
		p.put(`<p class="notice">This page has the %s matching <code>%s</code>.</p>`, phrase.Count(s.callCount, "call"), s.Filter)
	} else if err := p.findings(); err != nil {
		return err
	}
	p.put(`<div class="heading"><h2>Calls</h2><label><input type="checkbox" id="trouble"> Only what went wrong</label></div><div class="list">`)
	axis := timeline.NewAxis(timeline.InOrder([]*timeline.Timeline{s.Timeline}), s.Last.UnixMicro())
	for c := range s.rows() {
		p.row(c, axis)
	}
	if len(s.chosen) == 0 {
		p.put(`<p class="empty muted">There are no calls.</p>`)
	}
	if p.put(`</div>`); s.Filter == "" {
		p.log()
	}
	p.put(`</main></body></html>`)
	return nil
}

func (p pageWriter) facts(facts []fact) {
	p.put(`<dl>`)
	for _, f := range facts {
		p.put(`<dt>%s</dt><dd>%s</dd>`, f.label, f.value)
	}
	p.put(`</dl>`)
}

func (p pageWriter) findings() error {
	r, err := p.judge()
	word, counts := p.verdict(r)
	p.put(`<div class="heading"><h2>Check</h2><p class="muted"><strong class="%s">%s:</strong> %s</p></div>`, strings.ToLower(word), word, counts)
	for _, f := range r.Findings {
		p.put(`<div class="finding"><strong class="%[1]s">%[1]s</strong><div><p>%s <code class="muted">%s</code></p><p class="muted">%s</p></div></div>`,
			string(f.Severity), p.secrets.String(f.Message), f.Rule, p.secrets.String(f.Fix))
	}
	return err
}

func (p pageWriter) row(c call, axis *timeline.Axis) {
	tone, took, title := "warning", "", c.Title()
	if c.troubled() {
		tone = "error"
	} else if c.Kind == session.KindCall && c.Status == session.OK {
		tone = "fine"
	}
	if p.timed(c) {
		took = phrase.Duration(c.Took())
	}
	if c.From == trace.Server && c.Kind == session.KindCall {
		title = "← " + title
	}
	at := func(microseconds int64) int64 { return axis.At(microseconds) * 985 / max(axis.Length(), 1) }
	from := at(c.Start.UnixMicro())
	width := max(at(c.Start.Add(c.Took()).UnixMicro())-from, 15)
	p.put(`<details class="call %s"><summary><time>%s</time><b>%s</b><span class="about">%s</span><span class="verdict">%s</span><span class="took">%s</span>`+
		`<svg viewBox="0 0 1000 8" preserveAspectRatio="none" aria-hidden="true"><rect x="%s" width="%s" height="8"/></svg></summary><div>`,
		tone, c.Start.UTC().Format("15:04:05.000"), shown(title, 300), shown(c.Summary(), 300), c.Verdict(), took, fmt.Sprint(from), fmt.Sprint(width))
	if c.Kind == session.KindCall {
		p.detail(c)
	} else {
		p.put(`<pre>%s</pre>`, cmp.Or(c.request.Raw, c.request.record.Text, c.Summary()))
	}
	p.put(`</div></details>`)
}

func (p pageWriter) detail(c call) {
	p.put(`<p class="muted">%s</p>`, strings.Join(append([]string{c.Method, "id " + c.ID, phrase.Size(c.Size)}, c.Marks()...), " · "))
	if c.Note != "" || c.Failure == session.HTTPError {
		p.put(`<p>%s</p>`, cmp.Or(c.Note, c.Error))
	}
	arguments, result := c.pieces()
	p.pieces("Arguments", arguments)
	p.pieces("Result", result)
	if lines := p.StderrDuring(c.Index); len(lines) > 0 {
		p.put(`<h3>Stderr during the call</h3><pre>%s</pre>`, p.stderr(lines[:min(len(lines), maxCallStderr)]))
		if len(lines) > maxCallStderr {
			p.put(`<p class="muted">And %s.</p>`, phrase.Count(len(lines)-maxCallStderr, "more line"))
		}
	}
}

func (p pageWriter) pieces(heading string, blocks []readable.Block) {
	if len(blocks) > 0 {
		p.put(`<h3>%s</h3>`, heading)
	}
	for _, b := range blocks {
		if b.Label != "" {
			p.put(`<p class="muted">%s</p>`, b.Label)
		}
		p.put("<pre>\n%s</pre>", p.secrets.String(b.Text)) // a text that came as base64 has not been searched
	}
}

// log lists stderr, and the notifications that are about no call.
func (p pageWriter) log() {
	var stderr redact.Lines
	opened := false
	for _, line := range p.Lines() {
		if line.Row() >= 0 || p.ctx.Err() != nil {
			continue
		}
		r := p.Record(line.Place())
		from, text := string(r.From), ""
		if r.Type == trace.Stderr {
			clean, _ := stderr.Next(p.secrets, []byte(r.Text))
			from, text = "stderr", string(clean)
		}
		for m := range jsonrpc.Each(p.redactJSON(r.Message)) {
			text += m.Method + " " + m.Params.Raw + "\n"
		}
		if strings.TrimSpace(text) == "" {
			continue
		} else if !opened {
			p.put(`<div class="heading"><h2>Stderr and notifications</h2></div><div class="list">`)
		}
		opened = true
		p.put(`<div class="line"><time>%s</time><span class="muted">%s</span><code>%s</code></div>`, timeOf(line).Format("15:04:05.000"), from, strings.TrimRight(text, " \n"))
	}
	if opened {
		p.put(`</div>`)
	}
}
