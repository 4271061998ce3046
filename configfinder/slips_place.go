package configfinder

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"sightglass/internal/config/document"
	"sightglass/internal/process/launch"
)

const (
	// besideList are settings that end up among the servers when a brace is closed too late.
	besideList = "preferences globalShortcut inputs"
	// ownLaunches are members of an entry that may have a command or a URL, and are no other server.
	ownLaunches = "oauth auth dev debug metadata settings headers windows linux osx macos darwin win32 fallback healthCheck gallery " + launchWords
)

// places looks for what is meant for one list of servers, and stands somewhere else.
type places struct {
	reader
	at     document.Path
	key    string
	list   document.Value
	client string
}

func (r reader) notePlaces(at document.Path) {
	p := places{r, at, at[len(at)-1].(string), r.root.Get(at...), r.file.Client.Name}
	p.noteBeside()
	switch {
	case r.file.listed() && len(p.list.Members) > 0, !r.file.listed() && len(p.list.Items) > 0:
		p.noteListForm()
	case hasLaunch(p.list):
		p.noteUnnamed(at)
	default:
		p.noteWithin()
	}
}

// noteBeside looks at the list's neighbours.
func (p places) noteBeside() {
	parent := p.at[:len(p.at)-1]
	for _, m := range p.root.Get(parent...).Members {
		// Visual Studio keeps its own servers in the .mcp.json that others read too.
		anothers := p.file.Client == &custom || m.Name == "servers" && len(p.list.Members) > 0 && strings.HasSuffix(p.file.Path, ".mcp.json")
		switch at := parent.To(m.Name); {
		case m.Name == p.key || isRemark(m.Name) || m.Value.Kind < document.List:
		case !p.list.Exists() && p.file.standsFor(p.key, m):
			p.note(Slip{Kind: Misplaced, Fix: fmt.Sprintf("Rename %q to %q.", m.Name, p.key), mend: func(e *editor) { e.move(at, p.at) }},
				"%s reads its servers from %q, not from %q.", p.client, p.key, m.Name)
		case isEntry(m.Value) || p.file.onlyServers() && !p.list.Exists() && hasLaunch(m.Value):
			p.noteStray(at, m.Name, fmt.Sprintf("is outside %q", p.key))
		case namesList(m.Name) && !anothers, p.file.Client == &pasted && slices.ContainsFunc(names(m.Value), namesList):
			p.noteOtherList(at, len(parent))
		case isWord(m.Name, envWords) && p.file.onlyServers() && len(p.list.Members) == 1:
			p.notePart(at, p.list.Members[0].Name)
		}
	}
	if p.file.onlyServers() && !p.file.Client.shape.listed && len(parent) == 0 && len(p.list.Members) == 0 && hasLaunch(p.root) {
		p.noteUnnamed(nil)
	}
}

// noteOtherList notes the servers in a list that the client does not read, and in any list within that. Its name starts at depth.
func (p places) noteOtherList(at document.Path, depth int) {
	where := fmt.Sprintf("is under %q and not directly under %q", dotted(at[depth:]), p.key)
	other := p.root.Get(at...)
	for _, m := range other.Members {
		switch {
		case hasLaunch(m.Value):
			p.noteStray(at.To(m.Name), m.Name, where)
		case namesList(m.Name):
			p.noteOtherList(at.To(m.Name), depth)
		case m.Name == "inputs" && p.file.Client.Habits.Expands&launch.Input != 0 && !p.root.Get("inputs").Exists():
			p.noteSetting(at.To(m.Name))
		}
	}
	if holdsEntries(other) && other.Kind == document.List && !p.list.Exists() {
		p.note(Slip{Kind: Misplaced, Fix: fmt.Sprintf("Move them to %q.", p.key), mend: func(e *editor) { e.move(at, p.at); e.prune(at, p.at) }},
			"Each server %s, so %s does not see it.", where, p.client)
	}
}

// has reports whether the list has a server of a name.
func (p places) has(name string) bool {
	return hasLaunch(p.list.Get(name)) || slices.ContainsFunc(p.list.Items, func(v document.Value) bool { return v.Get("name").Text == name })
}

// noteStray notes an entry that belongs in the list. One that the list has too is a spare copy, which does no harm.
func (p places) noteStray(at document.Path, name, where string) {
	if p.has(name) {
		return
	}
	entry := p.root.Get(at...)
	slip := Slip{Name: name, Kind: Misplaced, Fix: fmt.Sprintf("Move it inside %q.", p.key)}
	switch to := p.at.To(name); {
	case p.file.listed():
		slip.mend = func(e *editor) {
			e.delete(at)
			e.prune(at, p.at)
			e.addItem(p.at, named(name, entry))
		}
	case len(at) > len(to) && slices.Equal(at[:len(to)], to): // it is wrapped in a map of its own name
		slip.mend = func(e *editor) {
			const alias = "\x00inner"
			e.move(at, p.at.To(alias))
			e.prune(at, p.at)
			e.move(p.at.To(alias), to)
		}
	case !p.list.Get(name).Exists():
		slip.mend = func(e *editor) {
			e.move(at, to)
			e.prune(at, p.at)
		}
	}
	_, line := p.doc.Source(at)
	p.note(slip, "The entry %q%s %s, so %s does not see it.", name, p.onLine(line), where, p.client)
}

// noteWithin looks at the list's members.
func (p places) noteWithin() {
	previous := ""
	for _, m := range p.list.Members {
		switch at := p.at.To(m.Name); {
		case p.file.Client.shape.groups(m):
		case hasLaunch(m.Value) && (!isWord(m.Name, envWords) || previous == "" || isEntry(m.Value)):
			previous = m.Name
			p.noteNested(at, m.Value)
		case namesList(m.Name):
			p.noteOtherList(at, len(p.at)-1)
		case previous != "" && (isWord(m.Name, envWords) || isWord(m.Name, headerWords) || slices.Contains([]string{"args", "cwd", "type"}, m.Name)):
			p.notePart(at, previous)
		case slices.Contains(strings.Fields(besideList), m.Name) && !p.root.Get(m.Name).Exists():
			p.noteSetting(at)
		default:
			p.noteNested(at, m.Value)
		}
	}
}

// noteNested looks for servers in an entry, and in its variables.
func (p places) noteNested(at document.Path, outer document.Value) {
	for _, m := range outer.Members {
		switch {
		case m.Value.Kind != document.Map || isRemark(m.Name):
		case isWord(m.Name, envWords):
			p.noteNested(at.To(m.Name), m.Value)
		case isWord(m.Name, ownLaunches):
		case isEntry(m.Value) || hasLaunch(m.Value) && len(outer.Members) == 1:
			p.noteStray(at.To(m.Name), m.Name, fmt.Sprintf("is inside %q", at[len(p.at)]))
		case namesList(m.Name):
			p.noteOtherList(at.To(m.Name), len(p.at))
		}
	}
}

// notePart notes a key that belongs in the entry which it stands beside.
func (p places) notePart(at document.Path, name string) {
	key := at[len(at)-1].(string)
	part, to := p.root.Get(at...), p.at.To(name, key)
	if there := p.root.Get(to...); !saysNothing(part) && (!there.Exists() || joins(part, there)) {
		p.note(Slip{Name: name, Kind: Misplaced, Fix: fmt.Sprintf("Move %q inside it.", key), mend: func(e *editor) { e.join(at, to) }},
			"%q is next to the entry %q and not inside it, so %s does not use it for that server.", key, name, p.client)
	}
}

func (p places) noteSetting(at document.Path) {
	key := at[len(at)-1]
	p.note(Slip{Kind: Misplaced, Fix: fmt.Sprintf("Move %q to the top level.", key), mend: func(e *editor) { e.move(at, document.Path{key}); e.prune(at, p.at) }},
		"%q is inside %q, and %s reads it only at the top level of the file.", key, at[len(at)-2], p.client)
}

// noteUnnamed notes an entry whose keys stand bare in the list, or in the file.
func (p places) noteUnnamed(at document.Path) {
	entry := document.Object(slices.DeleteFunc(slices.Clone(p.root.Get(at...).Members), func(m document.Member) bool {
		return m.Name == p.key || m.Name == "$schema" || isEntry(m.Value) && !isWord(m.Name, launchWords)
	})...)
	name := nameFor(entry)
	if p.list.Get(name).Exists() {
		return
	}
	p.note(Slip{Name: name, Kind: Misplaced, Fix: fmt.Sprintf("Put it under its name in %q.", p.key), mend: func(e *editor) {
		e.set(p.at.To(name), lacking(entry, "name"))
		for _, m := range entry.Members {
			e.delete(at.To(m.Name))
		}
	}}, "A server's keys are not under a name, so %s does not see it as a server.", p.client)
}

// noteListForm notes a list of servers where the client takes a map of them, or the reverse.
func (p places) noteListForm() {
	meant, fix := document.Object(), "Write each server under its name."
	for _, item := range p.list.Items {
		found := item.Members
		if hasLaunch(item) {
			found = []document.Member{{Name: nameFor(item), Value: lacking(item, "name")}}
		}
		for _, m := range found {
			if !hasLaunch(m.Value) || meant.Get(m.Name).Exists() {
				return
			}
			meant = meant.With(m.Name, m.Value)
		}
		if len(found) == 0 {
			return
		}
	}
	if p.file.listed() {
		meant, fix = document.Value{Kind: document.List}, "Write the servers as a list."
		for _, m := range p.list.Members {
			meant.Items = append(meant.Items, named(m.Name, m.Value))
		}
		if hasLaunch(p.list) {
			meant.Items = []document.Value{named(nameFor(p.list), p.list)}
		}
	}
	p.note(Slip{Kind: Misshapen, Fix: fix, mend: func(e *editor) {
		if p.file.syntax() == asTOML { // an array of tables cannot be replaced where it stands
			e.delete(p.at)
			meant = meant.Afresh()
		}
		e.set(p.at, meant)
	}}, "%q is not in the form that %s reads.", p.key, p.client)
}

func named(name string, entry document.Value) document.Value {
	return document.Object(append([]document.Member{{Name: "name", Value: document.Text(name)}}, lacking(entry, "name").Afresh().Members...)...)
}

// nameFor returns the name that an entry gives itself, or else one from its command or its host.
func nameFor(entry document.Value) string {
	name := entry.Get("name").Text
	if m, remote := memberFor(entry, urlWords, isURL); name == "" && remote {
		if u, err := url.Parse(m.Value.Text); err == nil {
			labels := strings.Split(u.Hostname(), ".")
			if net.ParseIP(u.Hostname()) == nil {
				name = labels[max(len(labels)-2, 0)]
			}
		}
	} else if m, local := memberFor(entry, commandWords, isWords); name == "" && local {
		name = launch.ServerName(slices.Concat(strings.Fields(m.Value.Text), m.Value.Strings(), entry.Get("args").Strings(), []string{"server"}))
	}
	return cmp.Or(name, "server")
}

// prune takes out the maps above a member that has gone, as far as they are empty. It leaves the list of servers.
func (e *editor) prune(gone, list document.Path) {
	for at := gone[:len(gone)-1]; len(at) > 0 && !slices.Equal(at, list[:min(len(at), len(list))]); at = at[:len(at)-1] {
		if left := e.get(at); left.Kind == document.List || len(left.Members) > 0 {
			return
		}
		e.delete(at)
	}
}

// addItem puts a value last in a list, which it makes if there is none.
func (e *editor) addItem(list document.Path, item document.Value) {
	if count := len(e.get(list).Items); count > 0 {
		e.insert(list, count, item)
	} else {
		e.set(list, document.Value{Kind: document.List, Items: []document.Value{item}})
	}
}
