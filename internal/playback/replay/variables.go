package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/base/home"
	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// A Variable stands for a value that the recording does not hold: a secret that
// was redacted, or in a snapshot, whatever is written ${NAME}.
type Variable struct {
	Name  string `json:"name"`
	Where string `json:"where"` // its first use, such as "api_key of search"
}

// Home is the variable for the home folder, which needs no value.
const Home = "HOME"

var (
	written   = lazy.Regexp(`\$\$\{|\$\{([A-Za-z_]\w*)\}`)
	tilde     = lazy.Regexp(`(^|[\s"'=:(]|://)~($|[/\\])`)
	fieldName = lazy.Regexp(`[A-Za-z][\w-]*`)
	wordBreak = lazy.Regexp(`([a-z\d])([A-Z])|[^A-Za-z\d]+`)
)

// secretName names the variable for the nth secret under a key. It is never one such as PATH.
func secretName(key string, n int) string {
	name := strings.Trim(strings.ToUpper(wordBreak.Get().ReplaceAllString(key, "${1}_${2}")), "_")
	if !redact.SecretName(key) || name == "" || name[0] <= '9' {
		name = strings.TrimSuffix("SECRET_"+name, "_")
	}
	if n > 1 {
		name += "_" + strconv.Itoa(n)
	}
	return name
}

// mapStrings changes each string of some JSON, without looking into JSON that it carries.
func mapStrings(key string, v gjson.Result, change func(key, text string) string) string {
	if v.Type == gjson.String {
		if changed := change(key, v.Str); changed != v.Str {
			return jsonrpc.Quote(changed)
		}
	}
	if v.Type != gjson.JSON {
		return v.Raw
	}
	var parts []string
	closing := "}"
	if v.IsArray() {
		closing = "]"
	}
	for name, member := range v.All() {
		if v.IsArray() {
			parts = append(parts, mapStrings(key, member, change))
		} else {
			parts = append(parts, mapStrings("", name, change)+":"+mapStrings(name.Str, member, change))
		}
	}
	return v.Raw[:1] + strings.Join(parts, ",") + closing
}

// Template returns JSON that a step sends as a snapshot writes it: with ${NAME}
// for each secret, and $${ for those two characters themselves.
func (s *Script) Template(step *Step, json string) string {
	return mapStrings("", gjson.Parse(json), func(key, text string) string { return s.template(step, key, text) })
}

func (s *Script) template(step *Step, key, text string) string {
	if !s.IsSnapshot() {
		text = strings.ReplaceAll(text, "${", "$${")
	}
	if step != nil && step.tilde {
		text = tilde.Get().ReplaceAllString(text, "${1}$${"+Home+"}${2}")
	}
	return redact.ReplaceMarkers(withVariables(key, text), func(name string) string { return "${" + name + "}" })
}

// expand fills the variables in JSON that a step sends.
func (s *Script) expand(step *Step, json string, value func(name, key string) string) string {
	if !mayHaveVariable(json) {
		return json
	}
	return mapStrings("", gjson.Parse(json), func(key, text string) string {
		return written.Get().ReplaceAllStringFunc(s.template(step, key, text), func(found string) string {
			if found == "$${" {
				return "${"
			}
			return value(found[2:len(found)-1], key)
		})
	})
}

// Variables lists those that the user must supply. One that an earlier result
// held under the same key, as a token from signing in, comes from the live result.
func (s *Script) Variables() []Variable {
	var all []Variable
	known, issues := map[string]bool{Home: true}, map[string]int{}
	var calls []int // the number of the call in which each is first used, or 0
	call := 0
	look := func(step *Step, json, title string) {
		s.eachVariable(step, json, func(name, key, before string) {
			if known[name] {
				return
			}
			where := cmp.Or(key, "a name") + " of " + title
			if field := cmp.Or(s.secrets.fields[name], fieldAtEnd(before)); field != "" && field != key {
				where = field + " in the " + where
			}
			all, calls, known[name] = append(all, Variable{name, where}), append(calls, call), true
		})
	}
	for _, a := range s.Answers {
		look(nil, a.Result, "the answer to "+a.Method)
	}
	for _, step := range s.Steps {
		if step.IsCall() {
			call++
		}
		look(step, jsonrpc.Except(step.Params, "_meta"), step.Title())
		for _, a := range step.Asks {
			look(nil, a.Result, "the answer to "+a.Method)
		}
		if strings.Contains(step.Result, redact.Marker) && step.IsCall() {
			eachIssued(step.Result, func(name, _ string) {
				issues[name]++
				known[name], known[issue{name, issues[name]}.variable()] = true, true
			})
		}
	}
	tellApart(all, func(i, _ int) string { return " in call " + strconv.Itoa(max(calls[i], 1)) })
	tellApart(all, func(_, nth int) string { return ", value " + strconv.Itoa(nth) })
	return all
}

// eachVariable gives each use of a variable in JSON that a step sends, with its key and the text since the last use.
func (s *Script) eachVariable(step *Step, json string, each func(name, key, before string)) {
	if !mayHaveVariable(json) {
		return
	}
	mapStrings("", gjson.Parse(json), func(key, text string) string {
		template, done := s.template(step, key, text), 0
		for _, at := range written.Get().FindAllStringSubmatchIndex(template, -1) {
			if at[2] >= 0 {
				each(template[at[2]:at[3]], key, template[done:at[0]])
				done = at[1]
			}
		}
		return text
	})
}

// MayHaveVariables is false of most snapshots whose Variables would be none, and is quicker than loading one.
func MayHaveVariables(f *snapshot.File) bool {
	inAnswer := func(a snapshot.Answer) bool { return mayHaveVariable(a.Result) }
	return slices.ContainsFunc(f.Answers, inAnswer) || slices.ContainsFunc(f.Calls, func(c snapshot.Call) bool {
		return mayHaveVariable(c.Name) || mayHaveVariable(c.Arguments) || slices.ContainsFunc(c.Asks, inAnswer)
	})
}

func mayHaveVariable(json string) bool {
	return strings.ContainsAny(json, "$~") || redact.MayHaveMarker(json)
}

// fieldAtEnd returns the last secret's name on the last line of a text, or "".
func fieldAtEnd(text string) string {
	const reach = 160
	line := text[max(strings.LastIndexByte(text, '\n')+1, len(text)-reach):]
	for _, word := range slices.Backward(fieldName.Get().FindAllString(line, -1)) {
		if redact.SecretName(word) {
			return word
		}
	}
	return ""
}

// tellApart adds to each description that several variables share. The addition is given a variable's index, and which of them it is.
func tellApart(all []Variable, addition func(i, nth int) string) {
	total, seen := map[string]int{}, map[string]int{}
	for _, v := range all {
		total[v.Where]++
	}
	for i, v := range all {
		if seen[v.Where]++; total[v.Where] > 1 {
			all[i].Where += addition(i, seen[v.Where])
		}
	}
}

// issued reports whether a secret under a key of a result is of the kind that a server hands out for later calls.
func issued(key string) bool { return diff.NamesHandle(key) }

// A MissingError lists the variables that have no value.
type MissingError []Variable

func (e MissingError) Error() string {
	var each []string
	for _, v := range e {
		each = append(each, fmt.Sprintf("%s (%s)", v.Name, v.Where))
	}
	return "the recording holds no value for " + phrase.List(each)
}

// Fill takes the values of the variables. Its error is a MissingError.
func (s *Script) Fill(lookup func(name string) (string, bool)) error {
	if value, isSet := lookup(Home); isSet && value != "" {
		s.values[Home] = value
	}
	missing := slices.DeleteFunc(s.Variables(), func(v Variable) bool {
		if value, isSet := lookup(v.Name); isSet && value != "" && !redact.MayHaveMarker(value) {
			s.values[v.Name] = value
		}
		return s.values[v.Name] != ""
	})
	if len(missing) > 0 {
		return MissingError(missing)
	}
	return nil
}

func (s *Script) home() string { return cmp.Or(s.values[Home], home.User()) }

// Secrets returns the values that were supplied in place of secrets.
func (s *Script) Secrets() (all []string) {
	for name, value := range s.values {
		if strings.HasPrefix(name, "SECRET") || redact.SecretName(name) {
			all = append(all, value)
		}
	}
	return all
}
