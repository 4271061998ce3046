// Package snapshot is the YAML file that holds a server's expected behaviour.
// docs/reference/snapshots.md describes the format.
package snapshot

import (
	"cmp"
	"slices"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
)

// Version is the newest format that this build reads, and the one it writes. Format 2 gives placeholders their details.
const Version = 2

// A File is one snapshot. Every string that is not a name holds JSON, or nothing.
type File struct {
	Version  int    // of the format; 0 for the newest
	Server   string // as the server names itself
	Protocol string
	Bare     bool // the client makes no handshake

	Capabilities, ClientCapabilities string
	// Tools and the other lists are as they were before the first call. One that was not asked for is nil.
	Tools, Prompts, Resources, Templates []string
	// Answers are for what the server asks outside any call.
	Answers []Answer
	Calls   []Call
	Fuzz    *Fuzz // set in a case that fuzz saved
}

// A Call is a request and its outcome. With neither Result nor Error, it has yet to be recorded.
type Call struct {
	Method, Name string
	// Arguments are those of a tool or a prompt, and the params of any other method.
	Arguments     string
	Task          bool     // the client asks for it to be run as a task
	Asks          []Answer // what the server asked on the way
	Result, Error string
}

// An Answer is a request of the server's, and what the client replied.
type Answer struct{ Method, Params, Result, Error string }

// Fuzz says what a saved case shows.
type Fuzz struct {
	Finding  string `yaml:"finding"`
	Mutation string `yaml:"mutation"`
	Seed     uint64 `yaml:"seed"`
	// Line, unless it is empty, is sent in place of the last call.
	Line string `yaml:"line,omitempty"`
}

// A Listing is one of the lists that a server offers.
type Listing struct {
	Section string // its key in the file
	Method  string
	Member  string // of the result
	Key     string // what tells its entries apart
	In      func(*File) *[]string
}

// Listings are in the order of the file.
var Listings = []Listing{
	{"tools", mcp.ListTools, "tools", "name", func(f *File) *[]string { return &f.Tools }},
	{"prompts", mcp.ListPrompts, "prompts", "name", func(f *File) *[]string { return &f.Prompts }},
	{"resources", mcp.ListResources, "resources", "uri", func(f *File) *[]string { return &f.Resources }},
	{"templates", mcp.ListTemplates, "resourceTemplates", "uriTemplate", func(f *File) *[]string { return &f.Templates }},
}

// ListingOf returns the listing that a method asks for, or nil.
func ListingOf(method string) *Listing {
	if at := slices.IndexFunc(Listings, func(l Listing) bool { return l.Method == method }); at >= 0 {
		return &Listings[at]
	}
	return nil
}

// Params returns the params of the call's request.
func (c Call) Params() string {
	task := ""
	if c.Task {
		task = "{}"
	}
	switch {
	case mcp.HasArguments(c.Method):
		return jsonrpc.Object("name", jsonrpc.Quote(c.Name), "arguments", c.Arguments, "task", task)
	case c.Method == mcp.ReadResource:
		return jsonrpc.Object("uri", jsonrpc.Quote(c.Name), "task", task)
	}
	return cmp.Or(c.Arguments, "{}")
}

// named pairs each key that names a call with its method.
var named = [][2]string{{"tool", mcp.CallTool}, {"prompt", mcp.GetPrompt}, {"resource", mcp.ReadResource}}
