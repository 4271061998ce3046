package yamljson

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

// outline returns what a caller can learn of a text that is read in pieces of a size: its JSON,
// and where the keys of the root and of its lists' items are. It also reports whether the text had to be parsed whole.
func outline(text string, size int) (_ string, restarted bool, err error) {
	r, taken := NewReader(len(text)), map[string][]*yaml.Node{}
	d, err := r.parse([]byte(text), Lists{
		Take:    func(key string, items *yaml.Node) { taken[key] = append(taken[key], items.Content...) },
		Restart: func() { clear(taken); restarted = true },
	}, size)
	if err != nil || d.Root == nil {
		return "", restarted, err
	}
	places, names := fmt.Sprintln(d.Second), map[string]bool{}
	for i := 0; d.Root.Kind == yaml.MappingNode && i < len(d.Root.Content); i += 2 {
		key, value := d.Root.Content[i], d.Root.Content[i+1]
		if names[key.Value] {
			return "a key is given twice", restarted, nil
		}
		if names[key.Value], places = true, places+fmt.Sprintln(key.Line); value.Kind != yaml.SequenceNode || key.Value == "<<" {
			continue
		}
		value.Content = append(value.Content, taken[key.Value]...)
		for _, item := range value.Content {
			for j := 0; item.Kind == yaml.MappingNode && j < len(item.Content); j += 2 {
				if places += fmt.Sprintln(item.Line, item.Content[j].Line); (d.Root.Style|value.Style|item.Style)&yaml.FlowStyle == 0 {
					places += fmt.Sprintln(item.Content[j].Column)
				}
			}
		}
	}
	json, err := r.JSON(d.Root)
	return json + "\n" + places, restarted, err
}

// readsAsAWhole holds that pieces give the same values, places and lines of errors as the library does for all of a text.
func readsAsAWhole(text string, size int) (restarted bool, err error) {
	want, _, wantErr := outline(text, len(text))
	got, restarted, gotErr := outline(text, size)
	if placeOf(gotErr) != placeOf(wantErr) || gotErr == nil && got != want {
		return restarted, fmt.Errorf("in pieces of %d, %q gives\n%s%v\nand not\n%s%v", size, text, got, fmt.Sprint(gotErr), want, fmt.Sprint(wantErr))
	}
	return restarted, nil
}

// placeOf returns the line that an error names, or all of it if it names none.
func placeOf(err error) string {
	place, _, _ := strings.Cut(strings.TrimPrefix(fmt.Sprint(err), "yaml: "), ":")
	return place
}

// restyle gives a tree what people and other programs add: flow style, comments, anchors, aliases and merge keys.
func restyle(t *rapid.T, n *yaml.Node, anchors *[]*yaml.Node) {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			continue
		}
		choice := rapid.IntRange(0, 11).Draw(t, "style")
		if choice == 0 && len(*anchors) > 0 {
			target := rapid.SampledFrom(*anchors).Draw(t, "anchor")
			if n.Content[i] = (&yaml.Node{Kind: yaml.AliasNode, Value: target.Anchor}); n.Kind == yaml.MappingNode && target.Kind == yaml.MappingNode {
				n.Content[i-1] = &yaml.Node{Kind: yaml.ScalarNode, Value: "<<"}
			}
			continue
		}
		switch restyle(t, child, anchors); {
		case choice == 1 || choice == 2:
			child.Anchor, *anchors = fmt.Sprint("a", len(*anchors)), append(*anchors, child)
		case choice == 3 && child.Kind != yaml.ScalarNode:
			child.Style = yaml.FlowStyle
		case choice == 4 && child.Kind == yaml.MappingNode && len(child.Content) > 0:
			child.Content[0].HeadComment = "# it's: [a, \"note"
		}
	}
}

func typed(t *rapid.T) string {
	json := fmt.Sprintf(`{"head":%s,"calls":[{"tool":"a","result":%s},%s,{"result":%s}],"last":%s}`,
		value(t, 2), value(t, 4), value(t, 2), value(t, 3), value(t, 2))
	root := nodeAt(gjson.Parse(json), nil, 0)
	restyle(t, root, new([]*yaml.Node))
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(rapid.IntRange(2, 5).Draw(t, "indent"))
	if err := errors.Join(encoder.Encode(root), encoder.Close()); err != nil {
		t.Fatal(err)
	}
	text := rapid.SampledFrom([]string{out.String(), out.String(), out.String(), gjson.Get(json, "@pretty").Raw}).Draw(t, "syntax")
	text = rapid.SampledFrom([]string{"", "# Mine\n\n", "---\n"}).Draw(t, "start") + text + rapid.SampledFrom([]string{"", "...\n", "---\na: 1\n"}).Draw(t, "end")
	return strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending"))
}

func TestPiecesReadAsTheWholeDoes(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		if _, err := readsAsAWhole(typed(t), rapid.IntRange(1, 80).Draw(t, "size")); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAMistakeIsFoundAsInTheWhole(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		lines := strings.SplitAfter(typed(t), "\n")
		at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
		lines[at] = fmt.Sprintf(rapid.SampledFrom([]string{" %s", "%.0s", "\t%s", "- %s", "x\n%s", "\"%s", "[%s", "*b\n%s", "# %s"}).Draw(t, "slip"), lines[at])
		if _, err := readsAsAWhole(strings.Join(lines, ""), rapid.IntRange(1, 80).Draw(t, "size")); err != nil {
			t.Fatal(err)
		}
	})
}

// usualLayouts must each be cut, since a text that is not has a limit.
var usualLayouts = []string{
	"calls:\n- tool: a\n  result:\n  - 1\n  - - 2\n    - b: a long\n        line\n- tool: 'b\n\n    c'\nlast: >\n  folded\n  text\n",
	"--- # mine\ncalls:\n    -   tool: a # why\n# here\n        result: |+\n            - x\n\n    -\n        tool: b\n",
	"calls:\n  - &c\n    tool: a\n    result: &r\n      a: 1\n      b: [1, 2]\n  - <<: *c\n    result:\n      <<: *r\n      a: 2\n",
	"calls: [\n  {tool: it's, result: {\"a\":[1, 'b]', \"c\\\"]\"], url: http://a/#b}}, # a, b]\n  {tool: b},\n]\n",
	"{\"calls\":[{\"tool\":\"a\",\"result\":{\"rows\":[[1,2],{\"b\":null}]}}]}",
	"calls:\n  - result:\n      ? |-\n        a\n        b\n      : - 1\n        - 2\n      \"c: d\":\n        e: 1\n",
}

func TestUsualLayoutsAreCut(t *testing.T) {
	for _, text := range usualLayouts {
		for _, size := range []int{1, 20} {
			if restarted, err := readsAsAWhole(text, size); err != nil || restarted {
				t.Errorf("%q: parsed whole: %t, %v", text, restarted, err)
			}
		}
	}
}

func TestWhatCannotBeCutHasALimit(t *testing.T) {
	text := "%TAG !a! tag:a\n---\ncalls:\n- " + strings.Repeat("a", MaxWhole) + "\n"
	if _, _, err := outline(text, pieceSize); !errors.Is(err, ErrTooMuch) {
		t.Error(err)
	}
}

// FuzzParse holds that whatever the library reads whole is read the same in pieces.
func FuzzParse(f *testing.F) {
	for _, text := range usualLayouts {
		f.Add(text, uint8(5))
	}
	f.Add("0:\n-\r  ?", uint8(3))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		if want, _, err := outline(text, len(text)); err != nil || want == "a key is given twice" {
			_, _, _ = outline(text, int(size))
		} else if _, err := readsAsAWhole(text, int(size)); err != nil {
			t.Fatal(err)
		}
	})
}
