package yamljson

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"
)

// A filling is a collection whose entries are being read.
type filling struct {
	*pieces
	level
	node   *yaml.Node
	json   []string     // that of each run of entries, after a comma
	merged []*yaml.Node // the values of its merge keys
}

func (f *filling) takes() bool {
	return f.depth == 1 && f.node.Kind == yaml.SequenceNode && f.key != "<<"
}

func (f *filling) add(entries *yaml.Node) error {
	const valueDepth = 3 // that of a result in a call
	switch {
	case f.takes():
		f.Take(f.key, entries)
		return nil
	case f.nodes:
		f.node.Content = append(f.node.Content, entries.Content...)
		return nil
	}
	own := yaml.Node{Kind: entries.Kind, Content: entries.Content}
	if entries.Kind == yaml.MappingNode {
		own.Content = nil
		for pair := range slices.Chunk(entries.Content, 2) {
			if pair[0].Tag == "!!merge" {
				f.merged = append(f.merged, pair[1])
			} else {
				own.Content = append(own.Content, pair...)
			}
		}
	}
	json, err := f.write(nil, &own, max(f.depth-valueDepth, 0))
	if err == nil && len(json) > len("[]") {
		json[0] = ','
		f.json = append(f.json, string(json[:len(json)-1]))
	}
	return err
}

func (f *filling) finish() (err error) {
	if f.nodes {
		return nil
	}
	opening, closing := collection{kind: f.node.Kind, flow: true}.brackets()
	if len(f.json) > 0 {
		f.json[0] = f.json[0][1:]
	}
	json := strings.Join(slices.Concat([]string{opening}, f.json, []string{closing}), "")
	f.left += len(json) // it counts again where it is used
	if f.merged != nil {
		seen := map[string]bool{}
		for name := range gjson.Parse(json).All() {
			seen[name.Str] = true
		}
		out, failure := f.members([]byte(json[:len(json)-1]), &yaml.Node{Content: f.merged}, f.depth, seen)
		json, err = string(out)+closing, failure
	}
	f.node.Value = json
	return err
}
