package proxy

import (
	"encoding/json"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// maxListings bounds the requests remembered for a server that answers none.
const maxListings = 4096

// listings are the tools/list requests that await an answer.
type listings struct {
	mu   sync.Mutex
	open map[string]int // by id
}

// listingKey is equal for an id and for what a server that parses it sends back.
func listingKey(id gjson.Result) string {
	if id.Type == gjson.Number {
		return strconv.FormatFloat(id.Num, 'g', -1, 64)
	}
	return strings.Clone(jsonrpc.Key(id))
}

// note takes a line that is on its way to the server.
func (l *listings) note(line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for m := range jsonrpc.Each(string(line)) {
		if m.Kind == jsonrpc.Request && m.Method == mcp.ListTools {
			if l.open == nil || len(l.open) == maxListings {
				l.open = map[string]int{}
			}
			l.open[listingKey(m.ID)]++
		}
	}
}

func (l *listings) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open = nil
}

// filter takes the hidden tools out of a server's line, if it answers a listing.
func (l *listings) filter(line []byte, hidden []string) (kept []byte, removed []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.open) == 0 || !json.Valid(line) {
		return line, nil
	}
	text := string(line)
	var cuts []jsonrpc.Cut
	for _, m := range jsonrpc.Root(text).Messages() {
		if !l.answers(m) {
			continue
		}
		for _, result := range m.Members("result") {
			for _, tools := range result.Members("tools") {
				cuts = append(cuts, jsonrpc.Remove(tools.Elements(), func(tool jsonrpc.Node) bool {
					name, found := named(tool, hidden)
					if found {
						removed = append(removed, name)
					}
					return found
				})...)
			}
		}
	}
	return jsonrpc.Without(text, cuts), removed
}

// answers reports whether m is the response to a listing, which it then closes.
func (l *listings) answers(m jsonrpc.Node) bool {
	id := listingKey(m.Get("id"))
	if l.open[id] == 0 || !m.Get("result").Exists() && !m.Get("error").Exists() {
		return false
	}
	if l.open[id]--; l.open[id] == 0 {
		delete(l.open, id)
	}
	return true
}
