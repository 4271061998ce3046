package configfinder

import (
	"os"
	"slices"
	"strings"

	"sightglass/internal/base/lazy"
	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
	"sightglass/internal/redact"
)

// hidden stands for a value that a diff does not show.
const hidden = "(hidden)"

// A mask writes entries as they may be shown.
type mask struct {
	*redact.Redactor
	// after is the entry that the one shown follows. It is nil for the first of two.
	after *Server
	urls  *strings.Replacer
}

func newMask(servers ...*Server) *mask {
	var env, urlParts []string
	for _, s := range servers {
		env, urlParts = append(env, s.env...), append(urlParts, privateParts(s.url)...)
	}
	m := &mask{Redactor: redact.ForDisplay(env), urls: strings.NewReplacer(urlParts...)}
	for _, s := range servers {
		m.LearnURL(s.url)
		if m.Args(s.argv); s.split() { // for the secrets that it learns
			m.Args(strings.Fields(s.argv[0]))
		}
	}
	return m
}

// String also hides the values in the queries of the entries' URLs.
func (m *mask) String(text string) string { return m.Redactor.String(m.urls.Replace(text)) }

// privateParts returns each value in a URL's query, followed by what is shown for it.
func privateParts(address string) (replacements []string) {
	_, query, _ := strings.Cut(address, "?")
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); value != "" && !redact.Placeholder(value) {
			replacements = append(replacements, pair, name+"="+hidden)
		}
	}
	return replacements
}

// holdsValues reports whether a member's values are all private. One that is misspelt still holds secrets.
func holdsValues(name string) bool {
	return isWord(name, envWords) || isWord(name, headerWords) || looksLike(name, "settings")
}

var plainSetting = lazy.Regexp(`^(?i:\d{0,5}|true|false|none|stdio|utf-8|info|major|--[a-z-]+(=\d+)?)$`)

// variable returns what is shown for one private value. Of one that an edit sets, it is
// the value if that is only folders, a placeholder or a plain setting, as the doctor's are.
func (m *mask) variable(s *Server, name, value string) string {
	if m.after == nil || !slices.Contains(s.env, name+"="+value) || slices.Contains(m.after.env, name+"="+value) {
		return hidden
	}
	isPath := strings.HasPrefix(value, "/") || strings.HasPrefix(value[min(1, len(value)):], `:\`)
	if _, err := os.Stat(value); redact.Placeholder(value) || !redact.SecretName(name) && isPath && (err == nil || strings.HasSuffix(strings.ToUpper(name), "PATH")) {
		return m.String(value)
	}
	if !redact.SecretName(name) && plainSetting.Get().MatchString(value) {
		return m.String(value)
	}
	if _, had := m.after.variable(name); had {
		return "(hidden, changed)"
	}
	return hidden
}

// show returns an entry with its name. JSON keeps its layout. Another syntax is
// written afresh, since an anchor or a table elsewhere can be part of the entry.
func (m *mask) show(s *Server) string {
	if s.value.Kind != document.Map || holdsValues(s.Name) && s.Fault != "" { // it is a part of an entry that has strayed
		return jsonedit.Quote(s.Name) + ": " + hidden
	}
	if s.File.syntax() == asJSON {
		return jsonedit.Quote(s.Name) + ": " + m.json(s)
	}
	entry := m.value(s, "", s.value)
	text, err := s.File.holding(nil).withEntry(s.File.under(), s.Name, entry)
	if err != nil {
		return jsonedit.Quote(s.Name) + ": " + document.JSONText(entry)
	}
	return strings.TrimSpace(string(text))
}

// value returns the masked copy of a member's value, without its literals.
func (m *mask) value(s *Server, name string, v document.Value) document.Value {
	out := document.Value{Kind: v.Kind, Text: v.Text}
	switch {
	case v.Kind == document.Null || v.Kind == document.Bool:
	case v.Kind == document.Map:
		for _, member := range v.Members {
			value := m.value(s, member.Name, member.Value)
			if holdsValues(name) {
				value = document.Text(m.variable(s, member.Name, member.Value.Text))
			}
			out.Members = append(out.Members, document.Member{Name: member.Name, Value: value})
		}
	case v.Kind == document.List && name != "" && name == s.File.Client.shape.passEnv: // it has only names
		return v.Afresh()
	case holdsValues(name) || redact.SecretName(name) && name != s.File.Client.shape.bearer:
		return document.Text(hidden)
	case v.Kind == document.List:
		for i, word := range m.Args(v.Strings()) {
			if out.Items = append(out.Items, m.value(s, "", v.Items[i])); word != v.Items[i].Text {
				out.Items[i] = document.Text(word)
			}
		}
	case v.Kind == document.String:
		out.Text = m.String(v.Text)
	}
	return out
}

func withoutComments(text string) jsonedit.Node {
	root, _ := jsonedit.Parse([]byte(text)) // it was read as part of its file
	root, _ = jsonedit.Parse([]byte(root.WithoutComments()))
	return root
}

func (m *mask) json(s *Server) string {
	root := withoutComments(s.text)
	text, done := root.Raw(), 0
	var out strings.Builder
	show := func(value jsonedit.Node, as string) {
		start, end := value.Span()
		out.WriteString(m.String(text[done:start]) + as)
		done = end
	}
	var walk func(jsonedit.Node)
	walk = func(object jsonedit.Node) {
		// A member that a later one overrides still holds secrets.
		for _, member := range object.AllMembers() {
			switch name, value := member.Name.String(), member.Value; {
			case holdsValues(name):
				show(value, m.namesOnly(s, value))
			case value.IsArray() && (name == "args" || name == "command"):
				// The words are judged as the server gets them: decoded, and after their flags.
				words := m.Args(value.Strings())
				for i, element := range value.Elements() {
					if words[i] == element.String() {
						show(element, element.Raw())
					} else {
						show(element, jsonedit.Quote(words[i]))
					}
				}
			default:
				walk(value)
			}
		}
	}
	walk(root)
	return strings.ReplaceAll(out.String()+m.String(text[done:]), "\r", "")
}

// namesOnly returns a JSON object of variables or headers without its values.
func (m *mask) namesOnly(s *Server, values jsonedit.Node) string {
	if values.IsNull() {
		return values.Raw()
	}
	if !values.IsObject() {
		return jsonedit.Quote(hidden)
	}
	var members []string
	for _, member := range values.Members() {
		members = append(members, member.Name.Raw()+": "+jsonedit.Quote(m.variable(s, member.Name.String(), member.Value.String())))
	}
	return "{" + strings.Join(members, ", ") + "}"
}
