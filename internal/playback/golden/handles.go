package golden

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
)

// idIn returns a leaf's value if it can be an id as a whole. A short one needs a key that says so.
func idIn(leaf diff.Leaf) string {
	if leaf.Type == gjson.JSON || len(leaf.String()) < shortest && !diff.NamesHandle(leaf.Key) {
		return ""
	}
	return leaf.String()
}

// counter names the series that a placeholder's number is from.
func counter(p snapshot.Placeholder) string { return p.Typed(false).Kind }

// identity is equal for the placeholders that stand for one value.
func identity(p snapshot.Placeholder) snapshot.Placeholder {
	return snapshot.Placeholder{Kind: counter(p), Number: p.Number}
}

func (n *normaliser) bind(value string, p snapshot.Placeholder) {
	p.Detail = ""
	n.handles[value], n.taken[identity(p)] = p, true
}

// number gives a value a placeholder of its own: the first of those offered that is free, or else a new one.
func (n *normaliser) number(value, kind string, offered []snapshot.Placeholder) snapshot.Placeholder {
	p := snapshot.Placeholder{Kind: kind}
	if at := slices.IndexFunc(offered, func(o snapshot.Placeholder) bool { return o.Kind == kind && !n.taken[identity(o)] }); at < 0 {
		n.counts[counter(p)]++
		p.Number = n.counts[counter(p)]
	} else if p.Number = offered[at].Number; p.Number == 0 {
		return p
	}
	n.bind(value, p)
	return p
}

// begin turns to a step, and notes what the client chose in it.
func (n *normaliser) begin(step *replay.Step) {
	n.scope, n.name, n.clock = n.scopes.next(step.Method, step.Name), step.Name, n.script.Clock(step)
	if n.expected != nil {
		n.expected.turnTo(n.scope)
	}
	sent := []string{step.Arguments()}
	for _, a := range step.Asks {
		sent = append(sent, a.Result)
	}
	for _, json := range sent {
		diff.Rules{}.Rewrite(json, func(leaf diff.Leaf) string {
			diff.ReplacePieces(leaf.Key, textOf(leaf), func(piece, kind string) string {
				if _, isHandle := n.handles[piece]; isHandle || kind == "" && len(piece) < shortest {
					return ""
				}
				if rule, follows := n.clockRule(piece, kind); follows {
					n.echoes[rule.Offset] = true
				}
				n.supplied[piece] = true
				return ""
			})
			return leaf.Raw
		}, "params")
	}
}

// findHandles numbers the generated values that a result gave and a later call sent back, in the order of those calls.
func (n *normaliser) findHandles(steps []*replay.Step) {
	s := handleSearch{normaliser: n, ids: n.script.SentIDs(), offered: map[string]string{}, chosen: map[string]bool{}}
	for _, step := range steps {
		diff.Rules{}.Rewrite(n.redacted(step.Arguments()), s.inArgument, "params")
		if step.Method != mcp.ListTools {
			n.clock = n.script.Clock(step)
			diff.Rules{Ignore: n.Ignore, Call: step.Name}.Rewrite(n.redacted(step.Result), s.inResult, "result")
		}
	}
}

type handleSearch struct {
	*normaliser
	ids     map[string]bool   // see replay.Script.SentIDs
	offered map[string]string // the kind of each value that a result gave
	chosen  map[string]bool   // the values that the client said first
}

func (s handleSearch) inArgument(leaf diff.Leaf) string {
	if leaf.Type == gjson.Number && s.offered[leaf.String()] == snapshot.Handle {
		s.offered[leaf.String()] = snapshot.Number
	}
	if s.send(leaf.String(), diff.NamesHandle(leaf.Key)); s.handles[leaf.String()].Number == 0 {
		diff.ReplacePieces(leaf.Key, s.withVariables(leaf.Str, true), func(piece, _ string) string { s.send(piece, false); return "" })
	}
	return leaf.Raw
}

func (s handleSearch) send(value string, named bool) {
	kind := s.offered[value]
	s.chosen[value] = kind == ""
	if kind != "" && s.handles[value].Number == 0 && (named || len(value) >= shortest) {
		s.number(value, kind, nil)
	}
}

// kindOf returns the placeholder's kind for a candidate that can be a handle, or "".
func (s handleSearch) kindOf(piece, kind string) string {
	if kind == diff.KindTime {
		t, _ := diff.ReadTime(piece)
		if rule, follows := s.clockRule(piece, kind); !follows || t.IsDate() || rule.Today {
			return ""
		}
	} else if kind == diff.KindElapsed || kind == diff.KindTemp && !strings.Contains(diff.TempShape(piece), "#") {
		return ""
	}
	return pieceKind(piece, kind)
}

func (s handleSearch) inResult(leaf diff.Leaf) string {
	lead, text := leaf.Key, s.withVariables(leaf.Str, false)
	for _, expression := range s.noise {
		for _, found := range expression.FindAllString(text, -1) {
			s.offer(found, snapshot.Noise, false)
		}
	}
	// What its key makes a value comes before what its words look like.
	switch kind := s.kindOf(textOf(leaf), diff.KindOf(leaf.Key, textOf(leaf))); {
	case leaf.Type == gjson.Number && (kind != "" || leaf.Ignored || s.ids[leaf.String()]):
		s.offer(leaf.String(), snapshot.Number, false)
	case leaf.Ignored:
		s.offer(leaf.String(), snapshot.Ignored, false)
	case kind != "":
		s.offer(leaf.String(), kind, false)
	}
	diff.ReplacePieces(leaf.Key, text, func(piece, kind string) string {
		s.offer(piece, s.kindOf(piece, kind), diff.NamesHandle(lead))
		lead = piece
		return ""
	})
	s.offer(leaf.String(), "", diff.NamesHandle(leaf.Key))
	return leaf.Raw
}

func (s handleSearch) offer(value, kind string, named bool) {
	if diff.KindOf("", value) == diff.KindUUID && diff.IDForm(value) == "" {
		return
	}
	if kind == "" && (s.ids[value] || named && diff.LooksRandom(value)) {
		kind = snapshot.Handle
	}
	if kind != "" && value != redact.Marker && !s.chosen[value] && (diff.IsPlainID(value) || !diff.IsBlank(value)) {
		s.offered[value] = cmp.Or(s.offered[value], kind)
	}
}
