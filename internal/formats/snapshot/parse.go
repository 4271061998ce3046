package snapshot

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/yamljson"
)

// Parse reads a snapshot's text.
func Parse(text []byte) (*File, error) {
	return parse(text, func(f *File, _ int, c Call) { f.Calls = append(f.Calls, c) })
}

// parse gives each call to keep, with its index. It may begin again from 0.
func parse(text []byte, keep func(f *File, i int, c Call)) (*File, error) {
	p, f, calls := parser{values: yamljson.NewReader(len(text))}, new(File), 0
	known := fields{
		"sightglass": p.text(new(string)), "version": p.text(new(string)), "server": p.text(&f.Server), "protocol": p.text(&f.Protocol),
		"capabilities": p.object(&f.Capabilities), "clientCapabilities": p.object(&f.ClientCapabilities), "answers": p.answers(&f.Answers),
		"calls":     p.each(func(n *yaml.Node) { keep(f, calls, p.call(n)); calls++ }),
		"handshake": func(n *yaml.Node) { f.Bare = !p.flag(n) },
		"fuzz":      func(n *yaml.Node) { p.err = cmp.Or(p.err, n.Decode(&f.Fuzz)) },
	}
	for _, l := range Listings {
		known[l.Section] = func(n *yaml.Node) {
			entries := l.In(f)
			if *entries == nil {
				*entries = []string{}
			}
			p.each(func(n *yaml.Node) { *entries = append(*entries, ""); p.json(&(*entries)[len(*entries)-1])(n) })(n)
		}
	}
	// The lists of a large file are read ahead of its other keys, whose faults come first all the same.
	root, err := rootOf(text, p.values, yamljson.Lists{Restart: func() { *f, calls, p.err = File{}, 0, nil }, Take: func(key string, items *yaml.Node) {
		if read := known[strings.ToLower(key)]; read != nil {
			read(items)
		}
	}})
	if err == nil {
		f.Version, err = versionOf(root)
	}
	if err != nil {
		return nil, err
	}
	inLists := p.err
	p.err = nil
	p.mapping(root, known)
	return f, cmp.Or(p.err, inLists)
}

func versionOf(root *yaml.Node) (int, error) {
	version, number := member(root, "version"), int64(0)
	if version != nil {
		number = gjson.Parse(version[1].Value).Int()
	}
	switch {
	case member(root, "sightglass") == nil:
		return 0, ErrNotSnapshot
	case number < 1:
		return 0, errors.New("it lacks its format's version, such as `version: 1`")
	case number > Version:
		return 0, fmt.Errorf("it is in snapshot format %s, and this Sightglass reads up to format %d: upgrade Sightglass", version[1].Value, Version)
	}
	return int(number), nil
}

func rootOf(text []byte, values *yamljson.Reader, lists yamljson.Lists) (*yaml.Node, error) {
	if bytes.Contains(text, []byte("\n<<<<<<< ")) {
		return nil, errors.New("it has merge conflict markers in it")
	}
	marked := Is(text)
	lists.Kept = "asks"
	switch d, err := values.Parse(text, lists); {
	case err != nil:
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	case d.Root == nil || d.Root.Kind != yaml.MappingNode:
		return nil, ErrNotSnapshot
	case d.Second > 0 && marked:
		return nil, fmt.Errorf("line %d: a second document starts here; give each snapshot a file of its own", d.Second)
	default:
		return d.Root, nil
	}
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
