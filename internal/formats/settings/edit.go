package settings

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// edit returns text with one key set, or with a nil value removed. It changes
// only that key's lines, unless the file is laid out so that this would not
// mean the same. Then the library writes it anew, which keeps its comments.
func edit(path, text string, k Key, value *yaml.Node) (string, error) {
	root, err := parse(path, []byte(text))
	if err != nil {
		return "", err
	}
	if len(root.Content) == 0 {
		root = &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Tag: "!!null"}}}
	}
	e := editor{lines: slices.Collect(strings.Lines(text)), ending: "\n", value: value, missing: value != nil}
	if strings.Contains(text, "\r\n") {
		e.ending = "\r\n"
	}
	if err := e.section(root.Content[0], strings.Split(k.Name, "."), len(e.lines), 0); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	if !e.changed {
		return text, nil
	}
	spellNulls(root)
	spliced, rewritten := strings.Join(e.lines, ""), encode(root)
	want, err := parse(path, []byte(rewritten))
	if err != nil || rewritten == "" {
		return "", fmt.Errorf("%s: other keys refer to %s, so change it by hand", path, k.Name)
	}
	if got, err := parse(path, []byte(spliced)); err == nil && reflect.DeepEqual(leaves(got, ""), leaves(want, "")) {
		return spliced, nil
	}
	return rewritten, nil
}

// An editor makes the same change to a file's lines and to its tree. Lines keep
// their numbers: a removed one is empty, and an added one joins the one before.
type editor struct {
	lines   []string
	ending  string
	value   *yaml.Node
	missing bool // the value has no place yet
	changed bool
}

// section edits the key at path in a mapping. A mapping with no keys begins after the given line, with that indent.
func (e *editor) section(node *yaml.Node, path []string, after, indent int) error {
	if node.Tag == "!!null" {
		node.Kind, node.Tag, node.Value = yaml.MappingNode, "", ""
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: expected lines of the form key: value", node.Line)
	}
	if len(node.Content) > 0 {
		after, indent = e.end(node.Content[len(node.Content)-2]), node.Content[0].Column-1
	}
	for i := len(node.Content) - 2; i >= 0; i -= 2 {
		key, old := node.Content[i], node.Content[i+1]
		switch name := fold(key.Value); {
		case len(path) > 1 && name == path[0]:
			if err := e.section(old, path[1:], key.Line, indent+2); err != nil {
				return err
			}
		case name != fold(strings.Join(path, ".")):
		case e.missing:
			e.value.LineComment = old.LineComment
			e.replace(key, e.entry(indent, []string{key.Value}))
			node.Content[i+1], e.missing = e.value, false
		default:
			e.replace(key, "")
			node.Content = slices.Delete(node.Content, i, i+2)
		}
	}
	if e.missing {
		e.insert(after, e.entry(indent, path))
		node.Content, e.missing = append(node.Content, nest(path, e.value).Content...), false
	}
	return nil
}

// end returns the number of the last line of a key's value.
func (e *editor) end(key *yaml.Node) int {
	last := min(key.Line, len(e.lines))
	for i := last; i < len(e.lines); i++ {
		text := strings.TrimLeft(e.lines[i], " ")
		indent := len(e.lines[i]) - len(text)
		if text = strings.TrimSpace(text); text == "" || text[0] == '#' {
			continue
		}
		if indent < key.Column-1 || indent == key.Column-1 && !strings.HasPrefix(text, "- ") && text[0] != ']' {
			break
		}
		last = i + 1
	}
	return last
}

// replace keeps the lines of comment among those of the old value.
func (e *editor) replace(key *yaml.Node, text string) {
	e.changed = true
	for i, end := key.Line-1, e.end(key); i < end; i++ {
		if !strings.HasPrefix(strings.TrimSpace(e.lines[i]), "#") {
			e.lines[i], text = text, ""
		}
	}
}

func (e *editor) insert(after int, text string) {
	e.changed = true
	if after = min(after, len(e.lines)); after == 0 {
		e.lines = append(e.lines, text)
		return
	}
	if line := e.lines[after-1]; line != "" && !strings.HasSuffix(line, "\n") {
		text = e.ending + text
	}
	e.lines[after-1] += text
}

func (e *editor) entry(indent int, path []string) string {
	var text strings.Builder
	for line := range strings.Lines(encode(nest(path, e.value))) {
		text.WriteString(strings.Repeat(" ", indent) + strings.TrimSuffix(line, "\n") + e.ending)
	}
	return text.String()
}

func nest(path []string, value *yaml.Node) *yaml.Node {
	for _, name := range slices.Backward(path) {
		value = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: name}, value}}
	}
	return value
}

// spellNulls fills in the blank values between braces, which the library would write as empty strings.
func spellNulls(node *yaml.Node) {
	for _, child := range node.Content {
		if node.Style&yaml.FlowStyle != 0 && child.Tag == "!!null" && child.Value == "" {
			child.Value = "null"
		}
		spellNulls(child)
	}
}

// encode returns "" for a tree that cannot be written.
func encode(node *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if encoder.Encode(node) != nil || encoder.Close() != nil {
		return ""
	}
	return text.String()
}

// leaves lists what a tree says, whatever its layout. An empty section says nothing.
func leaves(node *yaml.Node, path string) (all []string) {
	if node.Value != "" && node.Tag != "!!null" {
		return []string{path + "=" + node.Value}
	}
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode {
			all = append(all, leaves(child, path)...)
		} else if i%2 == 1 {
			all = append(all, leaves(child, path+"/"+node.Content[i-1].Value)...)
		}
	}
	return all
}
