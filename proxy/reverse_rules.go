package proxy

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/relay/record"
)

// sharedRules gives the rules in force to many requests at once.
type sharedRules struct {
	turn     sync.Mutex // a follower takes one caller at a time
	follower *follower
	tools    atomic.Pointer[trace.Tools]
}

func (s *sharedRules) now() trace.Tools {
	s.turn.Lock()
	s.follower.catchUp()
	s.turn.Unlock()
	return s.latest()
}

func (s *sharedRules) latest() trace.Tools {
	if tools := s.tools.Load(); tools != nil {
		return *tools
	}
	return trace.Tools{}
}

// applyRules is called by one goroutine, with sorted names.
func (v *reverser) applyRules(tools trace.Tools) {
	before := v.rules.latest()
	v.recorder.Rules(tools)
	v.rules.tools.Store(&tools)
	if slices.Equal(before.Hidden, tools.Hidden) {
		return
	}
	for scope, stream := range v.scopes.listeners() {
		for _, notification := range scope.audience.toolsChanged() {
			go stream.inject(notification) // a client that is not reading holds up nobody else
		}
	}
}

// judge applies the rules to a request's body. If it blocks anything it returns
// what is left for the server, and has answered the client if that is nothing.
func (p *passage) judge(body []byte, tools trace.Tools, answersOn *eventRelay) (rest []byte, changed bool) {
	if len(tools.Hidden) > 0 {
		p.scope.listings.note(body)
		p.filtered = p.method == mcp.ListTools || p.method == ""
	}
	if len(tools.Blocked) == 0 {
		return nil, false
	}
	if bytes.IndexByte(body, '\r') >= 0 && json.Valid(body) {
		body = bytes.ReplaceAll(body, []byte("\r"), []byte(" ")) // a body is one value, whatever its lines
	}
	b, found := block(body, tools.Blocked)
	if !found {
		return nil, false
	}
	p.recordAsMCP()
	p.x.Message(record.Blocked, []byte(b.withheld))
	if p.refusal = b.reply; answersOn != nil && b.reply != "" {
		p.refusal = ""
		go answersOn.inject(b.reply)
	}
	if b.rest == nil {
		p.answerInPlace()
		p.close("", nil)
	}
	return b.rest, true
}

func (p *passage) recordAsMCP() {
	if p.mcp = true; p.x == nil {
		p.x = p.recorder.Request(p.scope.conn, p.out)
	}
}

// answerInPlace replies with the refusal alone, as a server would.
func (p *passage) answerInPlace() {
	status := http.StatusAccepted
	if p.refusal != "" {
		status = http.StatusOK
		p.w.Header().Set("Content-Type", "application/json")
	}
	p.w.Header().Set("Content-Length", strconv.Itoa(len(p.refusal)))
	p.x.Status(status, p.w.Header(), "")
	p.x.Message(record.Injected, []byte(p.refusal))
	p.w.WriteHeader(status)
	_, _ = io.WriteString(p.w, p.refusal) // the client may have left
}

// refuseUnread withholds a body that could call a blocked tool unseen.
func (p *passage) refuseUnread(body []byte, tooLarge bool) {
	status, needs := http.StatusUnsupportedMediaType, "be UTF-8, and compressed with gzip, deflate or nothing"
	if tooLarge {
		status, needs = http.StatusRequestEntityTooLarge, "be at most "+strconv.Itoa(maxJudgedBody>>20)+" MiB"
	}
	p.recordAsMCP()
	p.recordUnread(record.Blocked, body)
	p.x.Status(status, nil, "")
	p.close("", nil)
	http.Error(p.w, "sightglass: while a tool is blocked, a request must "+needs, status)
}

// hide returns a server's message without the hidden tools, and whether it had any.
func (p *passage) hide(message []byte, repeated bool) ([]byte, bool) {
	hidden := p.rules.latest().Hidden
	if len(hidden) == 0 {
		return message, false
	}
	// The first delivery closed the listing.
	if repeated && gjson.GetBytes(message, "result.tools").IsArray() {
		p.scope.listings.note([]byte(jsonrpc.NewRequest(gjson.GetBytes(message, "id").Raw, mcp.ListTools, "")))
	}
	kept, removed := p.scope.listings.filter(message, hidden)
	if len(removed) == 0 {
		return message, false
	}
	p.recorder.Hid(removed)
	return kept, true
}

// joinBatches returns one batch with the refusals and the server's answers.
func joinBatches(refusals string, answers []byte) []byte {
	inner := strings.TrimSpace(string(answers))
	if strings.HasPrefix(inner, "[") {
		inner = strings.TrimSpace(strings.TrimSuffix(inner[1:], "]"))
	}
	if inner == "" {
		return []byte(refusals)
	}
	return []byte(strings.TrimSuffix(refusals, "]") + "," + inner + "]")
}
