package assert

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
)

// Parse reads a rules file: a list of one-key maps under "rules", a bare list or
// a plain map. An error names the line and how to write it.
func Parse(source []byte) ([]Rule, error) {
	documents, err := readYAML(source)
	if err != nil {
		return nil, err
	}
	var p parser
	for _, document := range documents {
		if err := p.group(document); err != nil {
			return nil, err
		}
	}
	if len(p.rules) == 0 {
		return nil, errors.New("there are no rules to run; write one such as `- no_errors: true`")
	}
	return p.rules, nil
}

type parser struct{ rules []Rule }

// group reads a node that holds any number of rules.
func (p *parser) group(n *node) error {
	switch n.shape {
	case null:
		return nil
	case list, object:
	default:
		return p.rule(&node{key: n.text, line: n.line})
	}
	for _, item := range n.items {
		read := p.rule
		if n.shape == list || fold(item.key) == "rules" {
			read = p.group
		}
		if err := read(item); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) rule(value *node) error {
	at := slices.IndexFunc(kinds, func(k kind) bool { return fold(k.name) == fold(value.key) })
	if at < 0 {
		return unknown(value)
	}
	k := kinds[at]
	rules, err := k.parse(value)
	if m, ok := errors.AsType[*misfit](err); ok {
		return fault(m.line, "%s %s. Write it as in `%s: %s`.", k.name, m.text, k.name, k.example)
	}
	for _, rule := range rules {
		p.rules = append(p.rules, Rule{k.name + ": " + rule.Text, cmp.Or(rule.Line, value.line), rule.begin})
	}
	return err
}

func unknown(value *node) error {
	name := jsonrpc.Clip(value.key, 60)
	var names []string
	for _, k := range kinds {
		if before, _, joined := strings.Cut(name, ":"); joined && fold(before) == fold(k.name) {
			return fault(value.line, "put a space after the colon (a plain one, not a no-break space), as in `%s: %s`.", k.name, k.example)
		}
		names = append(names, k.name)
	}
	if strings.HasPrefix(fold(name), "rul") {
		names = append(names, "rules")
	}
	return fault(value.line, "%q is not a rule. %s", name, phrase.DidYouMean(name, names))
}
