package golden

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/base/lazy"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
	"sightglass/internal/relay/record"
)

// A normaliser takes out of one session's values what would differ in the next.
type normaliser struct {
	Rules
	script   *replay.Script
	redactor *redact.Redactor
	handles  map[string]snapshot.Placeholder // for each value that has a number
	taken    map[snapshot.Placeholder]bool   // by their identity, those that stand for a value
	counts   map[string]int                  // the highest number of each kind
	earlier  map[string]string               // for a live id, the one that the snapshot holds as it was
	written  map[string]bool                 // the times among the handles that a result has had
	supplied map[string]bool                 // the candidates for noise that the client chose
	echoes   map[time.Duration]bool          // how far from the clock the times are that the client has sent
	expected *expectation                    // nil if there is no snapshot to follow
	zoning   diff.Zoning
	// masksAreSecrets is set for a snapshot of format 1, which writes a server's own mask as it does a secret.
	masksAreSecrets bool

	// The rest is about the call whose values are being written.
	scopes      scopes
	scope, name string
	clock       diff.Clock
}

var homeFolder = lazy.Regexp(`^(?:/home/[^/]+|/Users/[^/]+|[A-Za-z]:\\Users\\[^\\]+)`)

func (r Rules) normaliser(s *replay.Script, secrets []string) *normaliser {
	// The session may come from another user's home.
	for _, path := range []string{s.Header.Launch.Dir, s.Header.Launch.Program} {
		if folder := homeFolder.Get().FindString(path); folder != "" && !strings.HasSuffix(folder, "linuxbrew") {
			r.variables = append(slices.Clip(r.variables), [2]string{replay.Home, folder})
		}
	}
	return &normaliser{
		Rules: r, script: s, redactor: redact.New(record.WithSecrets(r.redact, secrets)),
		handles: map[string]snapshot.Placeholder{}, taken: map[snapshot.Placeholder]bool{}, counts: map[string]int{},
		earlier: map[string]string{}, written: map[string]bool{}, supplied: map[string]bool{}, echoes: map[time.Duration]bool{},
		scopes: scopes{},
	}
}

func (n *normaliser) redacted(json string) string {
	if out, _, err := n.redactor.JSON([]byte(json)); err == nil {
		return string(out)
	}
	return json
}

// withVariables replaces the variables' values in a text. In what a server said, the home folder is ~.
func (n *normaliser) withVariables(text string, sent bool) string {
	inName := func(s string, i int) bool {
		return i >= 0 && i < len(s) && (s[i] == '_' || s[i] == '-' || s[i] >= '0' && s[i] <= '9' || s[i]|0x20 >= 'a' && s[i]|0x20 <= 'z')
	}
	for _, variable := range n.variables {
		name, value := "${"+variable[0]+"}", variable[1]
		if variable[0] == replay.Home && !sent {
			name = "~"
		}
		parts := strings.Split(text, value)
		var out strings.Builder
		for i, part := range parts {
			if i > 0 && (inName(part, 0) || inName(parts[i-1], len(parts[i-1])-1)) {
				out.WriteString(value)
			} else if i > 0 {
				out.WriteString(name)
			}
			out.WriteString(part)
		}
		text = out.String()
	}
	return text
}

func pieceKind(piece, kind string) string {
	if kind == diff.KindTime && strings.Trim(piece, "0123456789.") == "" {
		return snapshot.Epoch
	}
	return kind
}

// shortest is the length from which two equal values are not so by chance.
const shortest = 6

// said normalises what a server said. The names are the path to it.
func (n *normaliser) said(json string, names ...string) string {
	if json == "" {
		return ""
	} else if n.masksAreSecrets {
		json = strings.ReplaceAll(json, snapshot.ServerMask, redact.Marker)
	}
	return uniqueNames(gjson.Parse(diff.Rules{Ignore: n.Ignore, Call: n.name}.Rewrite(n.redacted(json), func(leaf diff.Leaf) string {
		switch {
		case leaf.Ignored && leaf.Type == gjson.JSON && names[0] != "result":
			return leaf.Raw // a definition must stay usable, and comparing ignores it anyway
		case leaf.Ignored && leaf.Str != redact.Marker:
			return jsonrpc.Quote(cmp.Or(n.handles[idIn(leaf)], snapshot.Placeholder{Kind: snapshot.Ignored}).Typed(leaf.Type == gjson.Number).String())
		case leaf.Type != gjson.String && leaf.Type != gjson.Number:
			return leaf.Raw
		}
		text := n.plain(leaf)
		written, fits := n.asExpected(leaf, text)
		if !fits {
			written = n.afresh(leaf, text, written)
		}
		if leaf.Type == gjson.Number && gjson.Valid(written) {
			return written
		}
		return requoted(leaf, written)
	}, names...)))
}

// plain returns a leaf's text with its variables and the project's noise named, and with the snapshot's counted ids.
func (n *normaliser) plain(leaf diff.Leaf) string {
	if was := n.earlier[idIn(leaf)]; was != "" {
		return was
	} else if leaf.Type == gjson.Number {
		return leaf.Raw
	}
	text := n.withVariables(leaf.Str, false)
	if leaf.Decoded {
		text = n.redactor.String(text)
	}
	for _, expression := range n.noise {
		text = expression.ReplaceAllStringFunc(text, func(found string) string {
			return cmp.Or(n.handles[found], snapshot.Placeholder{Kind: snapshot.Noise}).String()
		})
	}
	if len(n.earlier) == 0 {
		return text
	}
	lead := leaf.Key
	return diff.ReplacePieces(leaf.Key, text, func(piece, _ string) string {
		isID := n.earlier[piece] != "" && (len(piece) >= shortest || diff.Announces(text, lead, piece))
		if lead = piece; isID {
			return n.earlier[piece]
		}
		return piece
	})
}

// afresh writes a text that no snapshot has, or that does not fit the one in its place. What does fit of that is kept.
func (n *normaliser) afresh(leaf diff.Leaf, text, unfit string) string {
	if was, is := strings.Split(unfit, "\n"), strings.Split(text, "\n"); len(was) > 1 && len(is) > 1 {
		for i, line := range is {
			if near := was[min(i, len(was)-1)]; n.fits(leaf, near, line) {
				is[i] = near
			} else {
				is[i] = n.afresh(leaf, line, near)
			}
		}
		return strings.Join(is, "\n")
	}
	_, offered := snapshot.Split(unfit)
	if _, isHandle := n.handles[idIn(leaf)]; leaf.Type == gjson.Number || isHandle && diff.KindOf(leaf.Key, text) == "" && text == leaf.Str {
		return n.placeholder(leaf, text, diff.KindOf(leaf.Key, text), offered)
	}
	return diff.ReplacePieces(leaf.Key, text, func(piece, kind string) string {
		if len(piece) < shortest && kind == "" {
			return piece
		}
		return n.placeholder(leaf, piece, kind, offered)
	})
}

// placeholder returns what is written for a value of some kind of candidate: a placeholder if
// there is evidence that it is noise, and else the value itself.
func (n *normaliser) placeholder(leaf diff.Leaf, value, kind string, offered []snapshot.Placeholder) string {
	p, isHandle := n.handles[value]
	if isHandle = isHandle && (leaf.Type != gjson.Number || idIn(leaf) != "" && counter(p) == snapshot.Digits); !isHandle {
		p = snapshot.Placeholder{Kind: pieceKind(value, kind)}
	}
	rule, follows := n.clockRule(value, kind)
	switch {
	case follows:
		// Two times can be equal by chance, so only the first is the handle.
		if p.Detail = rule.String(); n.written[value] {
			p.Number = 0
		}
		n.written[value] = isHandle
	case kind == diff.KindElapsed && n.clock.Measures(leaf.Key, value):
		if p.Detail = snapshot.Measured; n.clock.MayBeFixed(leaf.Key, value) {
			p.Detail = snapshot.MeasuredOr(value)
		}
	case kind == diff.KindTemp:
		if p.Detail = diff.TempShape(value); diff.DoubtfulName(value) != "" {
			p.Detail += " or " + diff.DoubtfulName(value)
		}
	case kind == diff.KindUUID && diff.IDForm(value) == "":
		return value
	case kind == diff.KindTime && pieceKind(value, kind) == kind, diff.IsBlank(value) && !diff.IsPlainID(value):
		return value
	case isHandle:
	case kind == "" || kind == diff.KindTime || kind == diff.KindElapsed || n.supplied[value]:
		return value
	case !leaf.IsName: // names come in any order
		p = n.number(value, p.Kind, offered)
	}
	if kind == diff.KindUUID {
		p.Detail = diff.IDForm(value)
	}
	return p.Typed(leaf.Type == gjson.Number).String()
}

func requoted(leaf diff.Leaf, text string) string {
	if leaf.Type == gjson.String && text == leaf.Str && !strings.Contains(text, "<<") {
		return leaf.Raw
	}
	return jsonrpc.Quote(text)
}

// sent normalises what a step sends, which must be sent again: only handles, secrets and variables change.
func (n *normaliser) sent(step *replay.Step, json string) string {
	if json == "" {
		return ""
	}
	return diff.Rules{}.Rewrite(n.script.Template(step, n.script.Redact(json, n.redactor)), func(leaf diff.Leaf) string {
		if handle, is := n.handles[idIn(leaf)]; is {
			return jsonrpc.Quote(handle.Typed(leaf.Type == gjson.Number).String())
		} else if leaf.Type != gjson.String {
			return leaf.Raw
		}
		return requoted(leaf, diff.ReplacePieces(leaf.Key, n.withVariables(leaf.Str, true), func(piece, _ string) string {
			if handle, is := n.handles[piece]; is && len(piece) >= shortest {
				return handle.Typed(false).String()
			}
			return piece
		}))
	}, "params")
}

// uniqueNames tells apart, in the order of their values, the names of an object that have become the same placeholder.
func uniqueNames(v gjson.Result) string {
	if v.Type != gjson.JSON || !strings.Contains(v.Raw, "<<") {
		return v.Raw
	}
	var members [][2]string
	for name, member := range v.All() {
		members = append(members, [2]string{name.Str, uniqueNames(member)})
	}
	var parts []string
	if v.IsArray() {
		for _, m := range members {
			parts = append(parts, m[1])
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	slices.SortStableFunc(members, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	seen := map[string]int{}
	for _, m := range members {
		if seen[m[0]]++; seen[m[0]] > 1 {
			m[0] += " #" + strconv.Itoa(seen[m[0]])
		}
		parts = append(parts, jsonrpc.Quote(m[0])+":"+m[1])
	}
	return "{" + strings.Join(parts, ",") + "}"
}
