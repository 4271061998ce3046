package tracetest

import "sightglass/internal/formats/trace"

// Remote starts a session with a server at that address, over Streamable HTTP.
func Remote(name, url string) *Builder {
	b := New(name)
	b.Header.Transport, b.Header.URL, b.Header.Launch = trace.Streamable, url, trace.Launch{}
	return b
}

// An Exchange is one HTTP request and what came of it.
type Exchange struct {
	Conn     int64
	Request  trace.Step // POST to /mcp, unless it says otherwise
	Sent     string     // the client's message, if any
	Response trace.Step // left out if it has no status
	Received string     // the server's message, if any
	Break    trace.Break
	Error    string
}

// HTTP adds the records of a whole exchange.
func (b *Builder) HTTP(x Exchange) *Builder {
	number := int64(len(b.records) + 1)
	step := func(phase trace.Phase, s trace.Step) {
		s.Phase = phase
		b.Record(trace.Record{Type: trace.HTTP, Conn: x.Conn, Exchange: number, HTTP: &s})
	}
	carry := func(from trace.Side, message string) {
		if message != "" {
			b.message(from, message)
			r := &b.records[len(b.records)-1]
			r.Conn, r.Exchange = x.Conn, number
		}
	}
	if x.Request.Method == "" {
		x.Request.Method = "POST"
	}
	if x.Request.Path == "" {
		x.Request.Path = "/mcp"
	}
	step(trace.Requested, x.Request)
	carry(trace.Client, x.Sent)
	if x.Response.Status != 0 {
		step(trace.Responded, x.Response)
	}
	carry(trace.Server, x.Received)
	step(trace.Closed, trace.Step{Break: x.Break, Error: x.Error})
	return b
}
