package yamledit

import (
	"slices"
	"strings"

	"sightglass/internal/config/document"
)

// Excerpt takes a child of a block, if it starts a line and no alias stands for any of it.
func (f *file) Excerpt(at document.Path) (document.Excerpt, bool) {
	parent, err := f.editable(at[:len(at)-1])
	if err != nil || !parent.isBlock() || parent.parent == nil {
		return document.Excerpt{}, false
	}
	x := document.Excerpt{At: document.Path{"excerpt", 0}}
	index, isItem := at[len(at)-1].(int)
	if !isItem {
		index, x.At[1] = parent.index(at[len(at)-1].(string)), at[len(at)-1]
	}
	var anchors []string
	if index < 0 || !f.text.StartsLine(parent.children[index].Start) || !parent.children[index].value.borrows(&anchors) {
		return document.Excerpt{}, false
	}
	c := parent.children[index]
	x.Start, x.End = f.text.LineStart(c.Start), f.text.NextLine(c.End)

	// The head defines the anchors that the child uses, and shows how this file indents.
	head := []string{"anchors: [" + strings.Join(anchors, ", ") + "]"}
	if f.step > 0 {
		head = append(head, "map:", pad(f.step)+"a: b")
	}
	if f.listStep >= 0 {
		head = append(head, "list:", pad(f.listStep)+"- a")
	}
	x.Head = strings.Join(append(head, "excerpt:", ""), f.text.Ending(x.Start-1))
	return x, true
}

// borrows adds a definition of each anchor that a value uses. It reports false if the value has an anchor that is used.
func (n *node) borrows(anchors *[]string) bool {
	if n.target != nil {
		if definition := "&" + n.yaml.Value + " " + inline(n.value.Afresh(), 0, true); !slices.Contains(*anchors, definition) {
			*anchors = append(*anchors, definition)
		}
	}
	return !n.shared && !slices.ContainsFunc(n.children, func(c child) bool { return !c.value.borrows(anchors) })
}
