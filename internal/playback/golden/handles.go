package golden

import (
	"cmp"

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

// handleIn returns the placeholder of a leaf that is a handle as a whole.
func (n *normaliser) handleIn(leaf diff.Leaf) string {
	return snapshot.Typed(n.handles[idIn(leaf)], leaf.Type == gjson.Number)
}

// findHandles numbers the generated values that a result gave and a later call sent back, in the order of those calls.
func (n *normaliser) findHandles(steps []*replay.Step) {
	s := handleSearch{normaliser: n, ids: n.script.SentIDs(), offered: map[string]string{}, chosen: map[string]bool{}, counts: map[string]int{}}
	for _, step := range steps {
		diff.Rules{}.Rewrite(n.redacted(step.Arguments()), s.inArgument, "params")
		if step.Method != mcp.ListTools {
			diff.Rules{Ignore: n.Ignore}.Rewrite(n.redacted(step.Result), s.inResult, "result")
		}
	}
}

type handleSearch struct {
	*normaliser
	ids     map[string]bool   // see replay.Script.SentIDs
	offered map[string]string // the kind of each value that a result gave
	chosen  map[string]bool   // the values that the client said first
	counts  map[string]int    // of the handles of each kind
}

func (s handleSearch) inArgument(leaf diff.Leaf) string {
	if leaf.Type == gjson.Number && s.offered[leaf.String()] == snapshot.Handle {
		s.offered[leaf.String()] = snapshot.Number
	}
	if s.send(leaf.String(), diff.NamesHandle(leaf.Key)); s.handles[leaf.String()] == "" {
		diff.ReplacePieces(leaf.Key, s.withVariables(leaf.Str, true), func(piece, _ string) string { s.send(piece, false); return "" })
	}
	return leaf.Raw
}

func (s handleSearch) send(value string, named bool) {
	kind := s.offered[value]
	s.chosen[value] = kind == ""
	if kind != "" && s.handles[value] == "" && (named || len(value) >= shortest) {
		s.counts[kind]++
		s.handles[value] = snapshot.Placeholder(kind, s.counts[kind])
	}
}

func (s handleSearch) inResult(leaf diff.Leaf) string {
	lead, text := leaf.Key, s.withVariables(leaf.Str, false)
	for _, expression := range s.noise {
		for _, found := range expression.FindAllString(text, -1) {
			s.offer(found, snapshot.Noise, false)
		}
	}
	// What its key makes a value comes before what its words look like.
	if kind := kindOf(leaf); kind != "" {
		s.offer(leaf.String(), kind, false)
	} else if leaf.Type == gjson.Number && s.ids[leaf.String()] {
		s.offer(leaf.String(), snapshot.Number, false)
	}
	diff.ReplacePieces(leaf.Key, text, func(piece, kind string) string {
		s.offer(piece, pieceKind(piece, kind), diff.NamesHandle(lead))
		lead = piece
		return ""
	})
	s.offer(leaf.String(), "", diff.NamesHandle(leaf.Key))
	return leaf.Raw
}

func (s handleSearch) offer(value, kind string, named bool) {
	if kind == "" && (s.ids[value] || named && diff.LooksRandom(value)) && value != redact.Marker {
		kind = snapshot.Handle
	}
	if kind != "" && kind != "elapsed" && !s.chosen[value] {
		s.offered[value] = cmp.Or(s.offered[value], kind)
	}
}
