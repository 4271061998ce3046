// Package snapshot is the YAML file that holds a server's expected behaviour.
// docs/reference/snapshots.md describes the format.
package snapshot

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"sightglass/internal/base/safewrite"
	"sightglass/internal/formats/yamljson"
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

// leading are the names that go first in an object, so that it reads from its subject down.
var leading = []string{"name", "uri", "uriTemplate", "role", "type", "title", "description", "code", "message", "isError", "mimeType"}

func byName(a, b string) int {
	rank := func(name string) int { return (slices.Index(leading, name) + len(leading) + 1) % (len(leading) + 1) }
	return cmp.Or(rank(a)-rank(b), strings.Compare(a, b))
}

// A mapping is built a member at a time. It leaves out those that are empty.
type mapping struct{ yaml.Node }

func newMapping() *mapping { return &mapping{yaml.Node{Kind: yaml.MappingNode}} }

func (m *mapping) node(key string, value *yaml.Node) *mapping {
	m.Content = append(m.Content, yamljson.Text(key), value)
	return m
}

func (m *mapping) text(key, value string) *mapping {
	if value == "" {
		return m
	}
	return m.node(key, yamljson.Text(value))
}

func (m *mapping) json(key, value string) *mapping {
	if value == "" {
		return m
	}
	return m.node(key, yamljson.Node(gjson.Parse(value), byName))
}

func (m *mapping) list(key string, entries []string) *mapping {
	if entries == nil {
		return m
	}
	return m.json(key, "["+strings.Join(entries, ",")+"]")
}

func (m *mapping) answers(key string, answers []Answer) *mapping {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, a := range answers {
		list.Content = append(list.Content, &newMapping().text("method", a.Method).json("params", a.Params).json("result", a.Result).json("error", a.Error).Node)
	}
	if len(answers) == 0 {
		return m
	}
	return m.node(key, list)
}

func (c Call) node() *yaml.Node {
	m := newMapping()
	if at := slices.IndexFunc(named, func(pair [2]string) bool { return pair[1] == c.Method }); at >= 0 {
		m.node(named[at][0], yamljson.Text(c.Name)).json("arguments", c.Arguments)
	} else {
		m.text("method", c.Method).json("params", c.Arguments)
	}
	if c.Task {
		m.json("task", "true")
	}
	return &m.answers("asks", c.Asks).json("result", c.Result).json("error", c.Error).Node
}

func (f *File) node() *yaml.Node {
	m := newMapping().text("sightglass", "snapshot").json("version", strconv.Itoa(cmp.Or(f.Version, Version))).
		text("server", f.Server).text("protocol", f.Protocol)
	if f.Bare {
		m.json("handshake", "false")
	}
	if z := f.Fuzz; z != nil {
		m.node("fuzz", &newMapping().text("finding", z.Finding).text("mutation", z.Mutation).json("seed", strconv.FormatUint(z.Seed, 10)).text("line", z.Line).Node)
	}
	m.json("clientCapabilities", f.ClientCapabilities).json("capabilities", f.Capabilities)
	for _, l := range Listings {
		m.list(l.Section, *l.In(f))
	}
	calls := &yaml.Node{Kind: yaml.SequenceNode}
	for _, c := range f.Calls {
		calls.Content = append(calls.Content, c.node())
	}
	return &m.answers("answers", f.Answers).node("calls", calls).Node
}

// Bytes returns the file's text, which is the same for the same values.
func (f *File) Bytes() []byte { return yamljson.Bytes(f.node()) }

// Write saves the file whole or not at all, and makes the folders above it.
func (f *File) Write(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return errors.New("it is a folder: give a file in it, such as " + filepath.Join(path, "first.yaml"))
	}
	if before, err := os.ReadFile(path); err == nil {
		return safewrite.Replace(path, before, f.Bytes())
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return safewrite.Create(path, f.Bytes(), 0o644)
}
