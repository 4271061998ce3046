package snapshot

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/yamljson"
)

// MaxSize is the largest snapshot that is read.
const MaxSize = 256 << 20

// ErrNotSnapshot means that a file lacks the line that marks a snapshot.
var ErrNotSnapshot = errors.New("it is not a snapshot, which starts with `sightglass: snapshot`")

var mark = lazy.Regexp(`(?im)^[\s{]*["']?sightglass["']?\s*:\s*["']?snapshot\b`)

// Is reports whether a UTF-8 text is meant as a snapshot. It looks only at the start.
func Is(text []byte) bool { return mark().Match(text[:min(len(text), 64<<10)]) }

// IsFile reports whether the file at a path is meant as a snapshot. It reads only the start.
func IsFile(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(bom.Reader(f), 64<<10))
	return Is(head)
}

// Text returns a file as UTF-8.
func Text(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(bom.Reader(f), MaxSize+1))
	if len(text) > MaxSize {
		return nil, fmt.Errorf("%s is over %s, the limit for a snapshot", path, phrase.Size(MaxSize))
	}
	return text, err
}

// Read reads the snapshot at a path.
func Read(path string) (*File, error) {
	text, err := Text(path)
	if err != nil {
		return nil, err
	}
	f, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return f, nil
}

// Parse reads a snapshot's text.
func Parse(text []byte) (*File, error) {
	root, err := rootOf(text)
	if err != nil {
		return nil, err
	}
	p, f := parser{values: yamljson.NewReader(len(text))}, new(File)
	switch version := member(root, "version"); {
	case member(root, "sightglass") == nil:
		return nil, ErrNotSnapshot
	case version == nil || gjson.Parse(version[1].Value).Int() < 1:
		return nil, errors.New("it lacks its format's version, such as `version: 1`")
	case gjson.Parse(version[1].Value).Int() > Version:
		return nil, fmt.Errorf("it is in snapshot format %s, and this Sightglass reads up to format %d: upgrade Sightglass", version[1].Value, Version)
	}
	f.Version = int(gjson.Parse(member(root, "version")[1].Value).Int())
	known := fields{
		"sightglass": p.text(new(string)), "version": p.text(new(string)), "server": p.text(&f.Server), "protocol": p.text(&f.Protocol),
		"capabilities": p.object(&f.Capabilities), "clientCapabilities": p.object(&f.ClientCapabilities), "answers": p.answers(&f.Answers),
		"calls":     p.each(func(n *yaml.Node) { f.Calls = append(f.Calls, p.call(n)) }),
		"handshake": func(n *yaml.Node) { f.Bare = !p.flag(n) },
		"fuzz":      func(n *yaml.Node) { p.err = cmp.Or(p.err, n.Decode(&f.Fuzz)) },
	}
	for _, l := range Listings {
		known[l.Section] = func(n *yaml.Node) {
			entries := []string{}
			p.each(func(n *yaml.Node) { entries = append(entries, ""); p.json(&entries[len(entries)-1])(n) })(n)
			*l.In(f) = entries
		}
	}
	p.mapping(root, known)
	return f, p.err
}

func rootOf(text []byte) (*yaml.Node, error) {
	if bytes.Contains(text, []byte("\n<<<<<<< ")) {
		return nil, errors.New("it has the marks of a merge conflict")
	}
	var document, more yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	switch err := decoder.Decode(&document); {
	case errors.Is(err, io.EOF) || err == nil && document.Content[0].Kind != yaml.MappingNode:
		return nil, ErrNotSnapshot
	case err != nil:
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	case decoder.Decode(&more) == nil && more.Content[0].ShortTag() != "!!null" && Is(text):
		return nil, fmt.Errorf("line %d: a second document starts here; give each snapshot a file of its own", more.Line)
	}
	return document.Content[0], nil
}

// member returns a mapping's key and value, or nil.
func member(n *yaml.Node, key string) []*yaml.Node {
	for pair := range slices.Chunk(n.Content, 2) {
		if strings.EqualFold(pair[0].Value, key) {
			return pair
		}
	}
	return nil
}

// A parser keeps the first fault that it finds.
type parser struct {
	values *yamljson.Reader
	err    error
}

type fields map[string]func(*yaml.Node)

func (p *parser) fault(at *yaml.Node, format string, args ...any) {
	p.err = cmp.Or(p.err, fmt.Errorf("line %d: %s", at.Line, fmt.Sprintf(format, args...)))
}

// mapping reads the known keys, in any letter case. A key with no value is as good as absent.
func (p *parser) mapping(n *yaml.Node, known fields) {
	if n.Kind != yaml.MappingNode {
		p.fault(n, "expected keys and values")
		return
	}
	names, seen := slices.Sorted(maps.Keys(known)), map[int]bool{}
	for pair := range slices.Chunk(yamljson.Members(n), 2) {
		key, value := pair[0], cmp.Or(pair[1].Alias, pair[1])
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key.Value) })
		switch {
		case p.err != nil:
		case at < 0:
			p.fault(key, "there is no key %q. %s", key.Value, phrase.DidYouMean(key.Value, names))
		case seen[at]:
			p.fault(key, "%q is given twice", key.Value)
		case value.ShortTag() != "!!null" || value.Value != "" && names[at] == "result":
			known[names[at]](value)
		}
		seen[at] = true
	}
}

func (p *parser) each(read func(*yaml.Node)) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if n.Kind != yaml.SequenceNode {
			p.fault(n, "expected a list")
		}
		for i := 0; i < len(n.Content) && p.err == nil; i++ {
			read(cmp.Or(n.Content[i].Alias, n.Content[i]))
		}
	}
}

func (p *parser) text(into *string) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if *into = n.Value; n.Kind != yaml.ScalarNode {
			p.fault(n, "expected one value")
		}
	}
}

func (p *parser) flag(n *yaml.Node) (is bool) {
	if n.Decode(&is) != nil {
		p.fault(n, "expected true or false")
	}
	return is
}

func (p *parser) json(into *string) func(*yaml.Node) {
	return func(n *yaml.Node) {
		var err error
		*into, err = p.values.JSON(n)
		p.err = cmp.Or(p.err, err)
	}
}

func (p *parser) object(into *string) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if p.json(into)(n); n.Kind != yaml.MappingNode {
			p.fault(n, "expected keys and values")
		}
	}
}

func (p *parser) answers(into *[]Answer) func(*yaml.Node) {
	return p.each(func(n *yaml.Node) {
		var a Answer
		if p.mapping(n, fields{"method": p.text(&a.Method), "params": p.json(&a.Params), "result": p.json(&a.Result), "error": p.json(&a.Error)}); a.Method == "" {
			p.fault(n, "an answer needs a method")
		}
		*into = append(*into, a)
	})
}

func (p *parser) call(n *yaml.Node) (c Call) {
	kinds := 0
	known := fields{
		"method":    func(n *yaml.Node) { c.Method, kinds = n.Value, kinds+1 },
		"arguments": p.json(&c.Arguments), "params": p.object(&c.Arguments), "asks": p.answers(&c.Asks),
		"result": p.json(&c.Result), "error": p.json(&c.Error),
		"task": func(n *yaml.Node) { c.Task = p.flag(n) },
	}
	for _, pair := range named {
		known[pair[0]] = func(n *yaml.Node) { c.Method, c.Name, kinds = pair[1], n.Value, kinds+1 }
	}
	switch p.mapping(n, known); {
	case kinds != 1:
		p.fault(n, "a call needs exactly one of tool, prompt, resource and method")
	case member(n, "method") != nil && slices.ContainsFunc(named, func(pair [2]string) bool { return pair[1] == c.Method }):
		p.fault(n, "write %s as `tool: NAME`, `prompt: NAME` or `resource: URI`", c.Method)
	case c.Result != "" && c.Error != "":
		p.fault(n, "a call has a result or an error, not both")
	}
	return c
}
