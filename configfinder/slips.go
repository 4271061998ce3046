package configfinder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/config/document"
)

// A Slip is a part of a config that its client passes over without a word.
type Slip struct {
	Name string // of the server that it concerns
	// Repeated is set if a later key of the same name replaces it. Otherwise it is an entry in the wrong place.
	Repeated bool
	// Message and Fix are sentences. They quote keys, and no values.
	Message, Fix string
}

// Slips lists the entries outside the list of servers, and what is lost to a key that is written twice.
func (file *File) Slips() []Slip { return slices.Clone(file.slips) }

// noteSlips looks beside, above and in one list of servers.
func (r reader) noteSlips(at document.Path) {
	parent, key, client := at[:len(at)-1], at[len(at)-1].(string), r.file.Client.Name
	note := func(name string, repeated bool, fix, format string, args ...any) {
		r.file.slips = append(r.file.slips, Slip{name, repeated, fmt.Sprintf(format, args...), fix})
	}
	for _, m := range r.root.Get(parent...).Members {
		if m.Name != key && r.file.Client.shape.isEntry(m.Value) {
			_, line := r.doc.Source(parent.To(m.Name))
			note(m.Name, false, fmt.Sprintf("Move it inside %q.", key), "The entry %q on line %d is outside %q, so %s does not see it.", m.Name, line, key, client)
		}
	}
	for depth := len(at) - len(r.file.under()); depth < len(at); depth++ {
		step := at[depth]
		members, lines := document.JSONOverridden(r.doc, at[:depth])
		for i, m := range members {
			for _, lost := range m.Value.Get(at[depth+1:]...).Members {
				if m.Name == step && !lost.Value.Equal(r.root.Get(at...).Get(lost.Name)) {
					note(lost.Name, true, fmt.Sprintf("Put all the servers in one %q.", step),
						"%q is written twice, and %s reads only the last, so it does not see %q in the one on line %d.", step, client, lost.Name, lines[i])
				}
			}
		}
	}
	members, lines := document.JSONOverridden(r.doc, at)
	for i, m := range members {
		note(m.Name, true, "Rename one of them, or take it out.",
			"Two servers are named %q, and %s reads only the last, so it does not see the one on line %d.", m.Name, client, lines[i])
	}
}

// noteRepeatedKeys looks in an entry, and in its variables and headers.
func (r reader) noteRepeatedKeys(s *Server) {
	sh := r.file.Client.shape
	for _, inner := range []document.Path{nil, sh.keys(s.value).env, sh.headersPath()} {
		if len(s.value.Get(inner...).Members) == 0 {
			continue
		}
		members, lines := document.JSONOverridden(r.doc, s.at.To(inner...))
		for i, m := range members {
			message := fmt.Sprintf("%q is written twice in %q, and %s reads only the last, not the one on line %d.", m.Name, s.Name, r.file.Client.Name, lines[i])
			r.file.slips = append(r.file.slips, Slip{s.Name, true, message, "Join the two, or take one out."})
		}
	}
}

// isEntry reports whether a value can only be meant as a server. Other settings have
// a command or a URL too, such as Claude Code's status line.
func (sh shape) isEntry(v document.Value) bool {
	k, kind := sh.keys(v), strings.ToLower(v.Get("type").Text)
	if command := v.Get(k.command...); command.Kind == document.String || sh.oneList && command.Kind == document.List {
		return kind == Stdio || kind == "local" || kind == "" && (len(v.Members) == 1 || v.Get(k.args...).Exists() || v.Get(k.env...).Exists())
	}
	url, _, _ := strings.Cut(cmp.Or(v.Get("httpUrl").Text, v.Get(cmp.Or(sh.url, "url")).Text, v.Get("serverUrl").Text), "?")
	return url != "" && (strings.Contains(kind, HTTP) || kind == SSE || kind == "remote" || strings.Contains(url, "mcp") || strings.HasSuffix(url, "/sse"))
}

// misshapenEnv gives Entry's EnvNotMap and EnvMeant. A list can be written
// as Docker, Kubernetes or a YAML habit would have it.
func (s *Server) misshapenEnv() (key string, meant []string) {
	at := s.File.Client.shape.keys(s.value).env
	env := s.value.Get(at...)
	if env.Kind == document.Map || env.Kind <= document.Null {
		return "", nil
	}
	key, meant = at[len(at)-1].(string), []string{}
	if env.Kind != document.List {
		return key, nil
	}
	for _, item := range env.Items {
		found := pairs(item)
		if name, value, assigns := strings.Cut(item.Text, "="); assigns {
			found = [][2]string{{name, value}}
		} else if len(item.Members) == 2 && item.Get("name").Exists() && item.Get("value").Exists() {
			found = [][2]string{{item.Get("name").Text, item.Get("value").Text}}
		}
		nested := slices.ContainsFunc(item.Members, func(m document.Member) bool { return m.Value.Kind >= document.List })
		if len(found) == 0 || nested || slices.ContainsFunc(found, func(pair [2]string) bool { return pair[0] == "" || strings.ContainsAny(pair[0], " =") }) {
			return key, nil
		}
		for _, pair := range found {
			meant = append(meant, pair[0]+"="+pair[1])
		}
	}
	return key, meant
}
