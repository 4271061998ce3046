package replay

import (
	"cmp"
	"strconv"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/session"
)

// Each distinct secret that a recording sends has a variable of its own. A plain marker stands for
// the variable that its key implies. Any other is labelled with its variable: [REDACTED#PASSWORD_2].

// secretNames gives out the variables of one recording.
type secretNames struct {
	byHash map[string]string
	taken  map[string]bool
	last   map[string]int    // the highest number that follows each name
	fields map[string]string // by hash, and then by variable: the name that gave the secret away
	issues map[string]issue  // by hash
	counts map[string]int    // how often the server has issued a token under each name
}

// An issue is one of the times that a server handed out a token.
type issue struct {
	name   string
	number int
}

// variable names the token for good, where the name alone stands for the newest.
func (i issue) variable() string { return i.name + "_V" + strconv.Itoa(i.number) }

func newSecretNames() *secretNames {
	return &secretNames{map[string]string{}, map[string]bool{}, map[string]int{}, map[string]string{}, map[string]issue{}, map[string]int{}}
}

// sighted returns what a client sends with labels on its markers: the variable of a token that the
// server issued, and else the hash. Those get their variables once every token's is known.
func (n *secretNames) sighted(m *session.Sighting) *session.Sighting {
	c := m.Call
	if len(m.Record.Removed) == 0 || c.From == trace.Client && !mcp.IsWork(c.Method) {
		return m
	}
	labelled := *m
	if labelled.Message = m.Labelled(); m.Record.From == trace.Server {
		if c.From == trace.Client && c.Outcome == len(c.Parts)-1 {
			result, _ := diff.Outcome(labelled.Message)
			eachIssued(result, n.issued)
		}
		return m
	}
	for _, removal := range m.Record.Removed {
		n.fields[removal.Hash] = cmp.Or(n.fields[removal.Hash], removal.Name)
	}
	labelled.Message = jsonrpc.One(redact.ReplaceMarkers(labelled.Raw, func(hash string) string {
		switch i, isIssued := n.issues[hash]; {
		case !isIssued:
			n.byHash[hash] = ""
			return redact.Labelled(hash)
		case i.number == n.counts[i.name]:
			return redact.Labelled(i.name)
		default:
			return redact.Labelled(i.variable())
		}
	}))
	return &labelled
}

func (n *secretNames) issued(name, hash string) {
	n.counts[name]++
	// A secret that the client sent first is only being repeated.
	if _, sent := n.byHash[hash]; !sent && hash != "" {
		n.issues[hash], n.taken[name] = issue{name, n.counts[name]}, true
	}
}

// eachIssued gives the variable and the label of each marker in a result that stands for a token for later calls.
func eachIssued(result string, each func(name, label string)) {
	diff.Rules{}.Rewrite(result, func(leaf diff.Leaf) string {
		if issued(leaf.Key) && redact.Unlabel(leaf.Str) == redact.Marker {
			redact.ReplaceMarkers(leaf.Str, func(label string) string { each(secretName(leaf.Key, 1), label); return "" })
		}
		return leaf.Raw
	}, "result")
}

// name turns the hashes on the markers of some JSON into variables. Without a hash, a marker shares its key's
// variable if it is all of the value or the key is a secret's. Any other has its own, within the scope given.
func (n *secretNames) name(json, scope string) string {
	if !redact.MayHaveMarker(json) {
		return json
	}
	unhashed := 0
	return mapStrings("", gjson.Parse(json), func(key, text string) string {
		count := 0
		return redact.ReplaceMarkers(text, func(label string) string {
			count++
			implied := secretName(key, count)
			if redact.IsHash(label) {
				label = n.variable(label, secretName(key, 1))
			} else if label == "" && text != redact.Marker && !redact.SecretName(key) {
				unhashed++
				label = n.variable(strconv.Itoa(unhashed)+" in "+scope, secretName(key, 1))
			}
			if n.taken[cmp.Or(label, implied)] = true; label == implied {
				return redact.Marker
			}
			return redact.Labelled(label)
		})
	})
}

func (n *secretNames) variable(hash, stem string) string {
	if n.byHash[hash] == "" {
		name := stem
		for n.taken[name] {
			n.last[stem] = max(n.last[stem], 1) + 1
			name = stem + "_" + strconv.Itoa(n.last[stem])
		}
		n.byHash[hash], n.fields[name] = name, n.fields[hash]
	}
	return n.byHash[hash]
}

// Redact applies more rules to JSON that a step sends, and gives a variable to each secret that they remove.
func (s *Script) Redact(json string, r *redact.Redactor) string {
	// A new marker would change which variable the plain ones after it imply.
	out, kinds, err := r.JSON([]byte(mapStrings("", gjson.Parse(json), withVariables)))
	if err != nil || len(kinds) == 0 {
		return json
	}
	return s.secrets.name(redact.Label(string(out), r.Removed()), json)
}

// withVariables labels every marker in the text under a key with its variable.
func withVariables(key, text string) string {
	count := 0
	return redact.ReplaceMarkers(text, func(label string) string {
		count++
		return redact.Labelled(cmp.Or(label, secretName(key, count)))
	})
}

// nameSecrets gives a variable to each secret in all that the script sends.
func (s *Script) nameSecrets() {
	answer := func(a *snapshot.Answer) {
		a.Result, a.Error = s.secrets.name(a.Result, a.Result), redact.Unlabel(a.Error)
	}
	for number, step := range s.Steps {
		scope := strconv.Itoa(number)
		// A secret in _meta is left out of the replay, so it needs no variable.
		if meta := gjson.Get(step.Params, "_meta").Raw; meta != redact.Unlabel(meta) {
			step.Params = jsonrpc.With(s.secrets.name(jsonrpc.Except(step.Params, "_meta"), scope), "_meta", redact.Unlabel(meta))
		} else {
			step.Params = s.secrets.name(step.Params, scope)
		}
		for i := range step.Asks {
			answer(&step.Asks[i])
		}
	}
	for i := range s.Answers {
		answer(&s.Answers[i])
	}
	for i := range s.asks {
		answer(&s.asks[i].Answer)
	}
}
