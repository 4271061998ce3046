package yamledit

import (
	"fmt"
	"slices"

	"sightglass/internal/config/document"
	"sightglass/internal/config/splice"
)

// index returns which of a map's own children has a name, or -1.
func (n *node) index(name string) int { return n.byName[name] - 1 }

// follow returns the node that an existing path leads to from n. If the way there
// passes through an alias, or through a value that one stands for, it also returns that anchor.
func (f *file) follow(n *node, at document.Path) (found *node, anchor string) {
	switch {
	case len(at) == 0:
		return n, ""
	case n.target != nil:
		found, _ = f.follow(n.target, at)
		return found, n.yaml.Value
	}
	if name, named := at[0].(string); !named {
		found, anchor = f.follow(n.children[at[0].(int)].value, at[1:])
	} else if i := n.index(name); i >= 0 {
		found, anchor = f.follow(n.children[i].value, at[1:])
	} else {
		found, anchor = f.follow(mergeSource(n, name), at)
	}
	if n.shared {
		anchor = n.yaml.Anchor
	}
	return found, anchor
}

// mergeSource returns the merged map from which n has a member that is not its own.
func mergeSource(n *node, name string) *node {
	var sources []*node
	for _, c := range n.children {
		if c.isMerge() {
			sources = append(sources, c.merged()...)
		}
	}
	return sources[slices.IndexFunc(sources, func(source *node) bool { return source.value.Get(name).Exists() })]
}

func (f *file) Source(at document.Path) (string, int) {
	n, _ := f.follow(f.tree, at)
	return f.text.Slice(n.Start, n.End), f.line(n.Start)
}

// editable returns the node at a path, unless a change to it would show elsewhere too.
func (f *file) editable(at document.Path) (*node, error) {
	n, anchor := f.follow(f.tree, at)
	switch {
	case f.lost:
		return nil, splice.Refuse("the file uses a form of YAML that cannot be edited in place")
	case anchor != "":
		return nil, refuseShared(at, anchor)
	case n.target != nil:
		return nil, refuseShared(at, n.yaml.Value)
	case n.shared:
		return nil, refuseShared(at, n.yaml.Anchor)
	}
	return n, nil
}

// removable returns an error if an alias that stays needs an anchor in the children that go.
func (f *file) removable(at document.Path, going []child) error {
	if len(going) == 0 {
		return nil
	}
	start, end := going[0].Start, going[len(going)-1].End
	var first *node
	for _, n := range f.nodes {
		if t := n.target; t != nil && t.slot > start && t.slot <= end && n.Start >= end && (first == nil || n.Start < first.Start) {
			first = n
		}
	}
	if first != nil {
		return refuseShared(at, first.yaml.Value)
	}
	return nil
}

func refuseShared(at document.Path, anchor string) error {
	what := "it"
	if len(at) > 0 {
		if name, named := at[len(at)-1].(string); named {
			what = fmt.Sprintf("%q", name)
		}
	}
	return splice.Refuse(fmt.Sprintf("%s is shared through the YAML anchor &%s: write it out in full first", what, anchor))
}
