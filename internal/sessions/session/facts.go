package session

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// lastStderrLines is how many lines Facts keeps to explain a failed launch.
const lastStderrLines = 20

// Facts are what is known of a session as a whole, in constant memory.
type Facts struct {
	Messages   int64 `json:"messages"` // both ways; a batch counts each of its messages
	Calls      int64 `json:"calls"`
	Failed     int64 `json:"failed"`
	Blocked    int64 `json:"blocked"`
	Unanswered int64 `json:"unanswered"`
	Fatal      int64 `json:"fatal,omitempty"`    // unanswered, because the server ended by itself or the recording was cut off
	TimedOut   int64 `json:"timedOut,omitempty"` // cancelled by the client, for taking too long
	Stray      int64 `json:"stray"`
	Lost       int64 `json:"lost"`
	Damaged    int64 `json:"damaged"`

	Protocol string `json:"protocol,omitempty"`
	Client   Peer   `json:"client"`
	Server   Peer   `json:"server"`
	Answered bool   `json:"answered"` // the server has answered something
	// Refusal is the error with which the server answered initialize, unless a call has succeeded since.
	Refusal string    `json:"refusal,omitempty"`
	Last    time.Time `json:"last"` // of the newest record
	// Unbuilt is a sentence, and then the output, of the last build that failed. The server runs older code.
	Unbuilt string `json:"unbuilt,omitempty"`
	// Ending is nil while the session is live, and if the proxy was killed.
	Ending *trace.Ending `json:"ending,omitempty"`
	Stderr []string      `json:"-"` // the last lines
}

// FailedCalls counts the calls that were answered with an error, and those that a crash cut off.
func (f *Facts) FailedCalls() int64 { return f.Failed + f.Fatal }

// Trouble says why the server failed as a whole, or returns "".
func (f *Facts) Trouble() string {
	switch {
	case f.Ending != nil && f.Ending.Failed():
		return "The server " + f.Ending.String()
	case f.Refusal != "":
		return "The handshake failed: " + f.Refusal
	}
	return ""
}

// A Peer is a client or a server, as it described itself.
type Peer struct {
	Name         string `json:"name,omitempty"`
	Version      string `json:"version,omitempty"`
	Capabilities string `json:"-"` // JSON
}

func (p *Peer) learn(info, capabilities gjson.Result) {
	if info.IsObject() && p.Name == "" {
		p.Name, p.Version = keep(info.Get("name").String(), maxName), keep(info.Get("version").String(), maxName)
	}
	if capabilities.IsObject() && capabilities.Raw != p.Capabilities {
		p.Capabilities = strings.Clone(capabilities.Raw)
	}
}

// learnFromMeta reads what a request of the 2026-07-28 revision says of its client.
func (f *Facts) learnFromMeta(method string, meta gjson.Result) {
	var info, capabilities gjson.Result
	for name, v := range meta.All() {
		switch name.Str {
		case mcp.MetaClientInfo:
			info = v
		case mcp.MetaCapabilities:
			capabilities = v
		case mcp.MetaVersion:
			// A probe only asks; the client may still fall back.
			if method != mcp.Discover && f.Protocol == "" {
				f.Protocol = keep(v.Str, maxName)
			}
		}
	}
	f.Client.learn(info, capabilities)
}

func (f *Facts) learnFromResult(method string, result, meta *gjson.Result) {
	if method == mcp.Initialize || method == mcp.Discover {
		f.Server.learn(result.Get("serverInfo"), result.Get("capabilities"))
	}
	if method == mcp.Initialize {
		f.Protocol = keep(result.Get("protocolVersion").Str, maxName)
	}
	if f.Server.Name == "" && meta.Exists() {
		f.Server.learn(meta.Get(gjson.Escape(mcp.MetaServerInfo)), gjson.Result{})
	}
}

// addStderr keeps only the first frame of a stack, since the rest would push out the error.
func (f *Facts) addStderr(line string) {
	isFrame := func(line string) bool {
		return strings.HasPrefix(line, "    at ") || strings.HasPrefix(line, "\tat ") || strings.HasPrefix(line, "   at ")
	}
	if isFrame(line) && len(f.Stderr) > 0 && isFrame(f.Stderr[len(f.Stderr)-1]) {
		return
	}
	if len(f.Stderr) == lastStderrLines {
		// The frames of a stack go first, or they would push out the error above them.
		at := max(slices.IndexFunc(f.Stderr[:lastStderrLines/2], func(old string) bool { return strings.HasPrefix(strings.TrimLeft(old, " \t"), "at ") }), 0)
		f.Stderr = slices.Delete(f.Stderr, at, at+1)
	}
	f.Stderr = append(f.Stderr, keep(line, maxError))
}

// Limits on the text that a call keeps in memory. The file has the rest.
const (
	maxName      = 2048
	maxError     = 2048
	maxArguments = 240
)

// keep copies the start of s, so that the line it came from can be freed.
func keep(s string, n int) string { return strings.Clone(jsonrpc.Clip(s, n)) }
