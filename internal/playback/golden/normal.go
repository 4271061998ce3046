package golden

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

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
	handles  map[string]string // the placeholder for each value that is one
	earlier  map[string]string // for a live id, the one that the snapshot holds as it was
	written  map[string]bool   // the times among them that a result has had
}

var homeFolder = lazy.Regexp(`^(?:/home/[^/]+|/Users/[^/]+|[A-Za-z]:\\Users\\[^\\]+)`)

func (r Rules) normaliser(s *replay.Script, secrets []string) *normaliser {
	// The session may come from another user's home.
	for _, path := range []string{s.Header.Launch.Dir, s.Header.Launch.Program} {
		if folder := homeFolder().FindString(path); folder != "" && !strings.HasSuffix(folder, "linuxbrew") {
			r.variables = append(slices.Clip(r.variables), [2]string{replay.Home, folder})
		}
	}
	return &normaliser{
		Rules: r, script: s, redactor: redact.New(record.WithSecrets(r.redact, secrets)),
		handles: map[string]string{}, earlier: map[string]string{}, written: map[string]bool{},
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

// kindOf names the noise that a whole leaf is, or returns "".
func kindOf(leaf diff.Leaf) string {
	switch {
	case leaf.Str == redact.Marker || !leaf.Ignored && leaf.Noise == "":
		return ""
	case leaf.Type == gjson.Number:
		return snapshot.Number
	case leaf.Ignored:
		return snapshot.Ignored
	}
	return pieceKind(leaf.Str, leaf.Noise)
}

func pieceKind(piece, kind string) string {
	if kind == "time" && strings.Trim(piece, "0123456789.") == "" {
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
	}
	return uniqueNames(gjson.Parse(diff.Rules{Ignore: n.Ignore}.Rewrite(n.redacted(json), func(leaf diff.Leaf) string {
		if leaf.Ignored && leaf.Type == gjson.JSON && names[0] != "result" {
			return leaf.Raw // a definition must stay usable, and comparing ignores it anyway
		}
		kind, handle := kindOf(leaf), n.handleIn(leaf)
		fits := leaf.Type == gjson.String || leaf.Ignored || strings.HasPrefix(handle, "<<"+snapshot.Number)
		switch was := n.earlier[idIn(leaf)]; {
		case kind != "" || handle != "" && fits && !strings.HasPrefix(handle, "<<time"):
			return jsonrpc.Quote(n.placeholder(leaf.String(), handle, kind))
		case was != "" && leaf.Type == gjson.Number && gjson.Valid(was):
			return was
		case was != "":
			return jsonrpc.Quote(was)
		case leaf.Type == gjson.String:
			return requoted(leaf, n.prose(leaf))
		}
		return leaf.Raw
	}, names...)))
}

// prose normalises the parts of a text that a server said.
func (n *normaliser) prose(leaf diff.Leaf) string {
	text := n.withVariables(leaf.Str, false)
	if leaf.Decoded {
		text = n.redactor.String(text)
	}
	for _, expression := range n.noise {
		text = expression.ReplaceAllStringFunc(text, func(found string) string { return n.placeholder(found, n.handles[found], snapshot.Noise) })
	}
	lead := leaf.Key
	return diff.ReplacePieces(leaf.Key, text, func(piece, kind string) string {
		isID := n.earlier[piece] != "" && kind == "" && (len(piece) >= shortest || diff.Announces(text, lead, piece))
		if lead = piece; isID {
			return n.earlier[piece]
		} else if len(piece) < shortest && kind == "" {
			return piece
		}
		return n.placeholder(piece, snapshot.Typed(n.handles[piece], false), pieceKind(piece, kind))
	})
}

// placeholder returns what is written for a value: its handle, else its kind of noise, else the value itself.
func (n *normaliser) placeholder(value, handle, kind string) string {
	// Two times can be equal by chance, so only the first is the handle.
	isTime := kind == "time" || kind == snapshot.Epoch || kind == snapshot.Number && len(value) >= shortest
	switch {
	case handle != "" && (!isTime || !n.written[value]):
		n.written[value] = true
		return handle
	case kind != "":
		return snapshot.Placeholder(kind, 0)
	}
	return value
}

func requoted(leaf diff.Leaf, text string) string {
	if text == leaf.Str && !strings.Contains(text, "<<") {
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
		if handle := n.handleIn(leaf); handle != "" {
			return jsonrpc.Quote(handle)
		} else if leaf.Type != gjson.String {
			return leaf.Raw
		}
		return requoted(leaf, diff.ReplacePieces(leaf.Key, n.withVariables(leaf.Str, true), func(piece, _ string) string {
			if len(piece) < shortest {
				return piece
			}
			return cmp.Or(snapshot.Typed(n.handles[piece], false), piece)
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
