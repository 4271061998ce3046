package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/base/blank"
	"sightglass/internal/base/lazy"
	"sightglass/internal/base/phrase"
	"sightglass/internal/redact"
)

// A Question asks for a value that only the user knows. The answer is tried, and written only if the server then starts.
type Question struct {
	// ID names the place in the entry. It is the same each time that the entry is checked.
	ID    string `json:"id"`
	Label string `json:"label"`
	Kind  Kind   `json:"kind"`
}

// Kind says how an answer is given.
type Kind string

// The kinds of answer.
const (
	Secret Kind = "secret" // it is masked
	Text   Kind = "text"
	File   Kind = "file"
	Folder Kind = "folder"
)

// A slot is one value of an entry: a word of its command line, or a variable.
type slot struct {
	id    string
	label string // as the start of a sentence
	name  string // the variable, or the flag that the value belongs to
	index int    // in the command line, or -1
	value string // as the server gets it
	plain bool   // it is known to be no secret, and no path
	set   func(e *configfinder.Entry, value string)
}

// place is the slot's label within a sentence.
func (s slot) place() string {
	if s.label == s.name {
		return s.name
	}
	return strings.ToLower(s.label[:1]) + s.label[1:]
}

func (x *attempt) slots() []slot {
	var slots []slot
	for i := range x.argv {
		slots = append(slots, x.wordSlot(i))
	}
	for _, variable := range x.entry.Env {
		name, _, _ := strings.Cut(variable, "=")
		slots = append(slots, x.variableSlot(name))
	}
	return slots
}

var namedValue = lazy.Regexp(`^(-{0,2}[A-Za-z][\w.-]*)=`)

func (x *attempt) wordSlot(i int) slot {
	s, prefix := slot{id: "argument " + strconv.Itoa(i), label: argument(i), index: i}, ""
	if match := namedValue.Get().FindStringSubmatch(x.argv[i]); match != nil && i > 0 {
		prefix, s.name = match[0], match[1]
	} else if i > 1 && strings.HasPrefix(x.argv[i-1], "--") && !strings.Contains(x.argv[i-1], "=") {
		s.name = x.argv[i-1]
	}
	s.value = x.argv[i][len(prefix):]
	s.set = func(e *configfinder.Entry, value string) { x.setWord("", i, prefix+value).edit(e) }
	return s
}

func (x *attempt) variableSlot(name string) slot {
	return slot{id: "variable " + name, label: name, name: name, index: -1, value: x.system.Get(name), set: func(e *configfinder.Entry, value string) {
		x.giveVariable(name, value)(e)
	}}
}

var (
	folderName = lazy.Regexp(`(?i)(dir(ectory)?|folder|root|home|vault(_path)?|repo(sitory)?)$`)
	pathName   = lazy.Regexp(`(?i)(path|file|application_credentials|kubeconfig)$`)
	plainName  = lazy.Regexp(`(?i)(^|[_-])(id|name|host|port|region|user(name)?|email|team|org|project|workspace|domain|model|database)$`)
)

// kind masks every answer that is not plainly a path or a name.
func (s slot) kind() Kind {
	isPath := filepath.IsAbs(s.value) || strings.HasPrefix(s.value, "/") || strings.Contains(strings.ToLower(blank.In(s.value)), "path")
	switch {
	case s.plain:
		return Text
	case s.index == 0, isPath && filepath.Ext(s.value) != "":
		return File
	case isPath, folderName.Get().MatchString(s.name):
		return Folder
	case pathName.Get().MatchString(s.name):
		return File
	case plainName.Get().MatchString(s.name) && !redact.SecretName(s.name):
		return Text
	}
	return Secret
}

// A field is a question, and where its answer goes.
type field struct {
	Question
	set func(e *configfinder.Entry, answer string)
}

// field asks for a slot's value. Words that lead up to a token, such as "Bearer", are kept.
func (s slot) field() field {
	f := field{Question{s.id, cmp.Or(s.name, s.label), s.kind()}, s.set}
	if lead := leadOf(s.value); lead != "" && f.Kind == Secret {
		f.set = func(e *configfinder.Entry, answer string) { s.set(e, withLead(lead, answer)) }
	}
	return f
}

var bearer = lazy.Regexp(`(?i)^.*\b(bearer|basic|token) `)

// leadOf returns what stands before the token in a value such as "Authorization: Bearer <token>" or "…?key=YOUR_KEY".
func leadOf(value string) string {
	if lead, atEnd := strings.CutSuffix(value, blank.In(value)); atEnd && lead != value && strings.TrimRight(lead, " :=") != lead {
		return lead
	}
	return bearer.Get().FindString(value)
}

// withLead puts a lead before an answer, less any of it that the user has typed too.
func withLead(lead, answer string) string {
	for i := range lead {
		if rest, typed := strings.CutPrefix(answer, lead[i:]); typed && len(lead)-i > 2 {
			return lead + rest
		}
	}
	return lead + answer
}

// askFor returns a repair that puts the user's answers into the slots.
func askFor(slots ...slot) repair {
	var r repair
	var labels []string
	for _, s := range slots {
		r.fields, labels = append(r.fields, s.field()), append(labels, cmp.Or(s.name, s.place()))
	}
	r.step = "Write the value that you give for " + phrase.List(labels) + "."
	return r
}

// answer returns what the user says to a question, or "". It is asked once for each problem.
func (s *search) answer(q Question, about string) string {
	if said, asked := s.answers[q.ID+about]; asked || s.Ask == nil {
		return said
	}
	said := strings.TrimSpace(s.Ask(s.subject, about, q))
	if said != "" && (q.Kind == File || q.Kind == Folder) {
		// File managers copy a path with quotes round it.
		said = s.Finder.System.Abs(untilde(strings.Trim(said, `"'`), s.Finder.UserHome))
	} else if said != "" && q.Kind == Secret {
		s.secrets = append(s.secrets, said)
	}
	s.answers[q.ID+about] = said
	return said
}

// filled returns the repair with an edit that writes the user's answers, or false if there are none.
func (s *search) filled(r repair, about string) (repair, bool) {
	r.edit = func(*configfinder.Entry) {}
	answered := false
	for _, f := range r.fields {
		if said := s.answer(f.Question, about); said != "" {
			r, answered = r.and(func(e *configfinder.Entry) { f.set(e, said) }), true
		}
	}
	return r, answered
}

const sharedAdvice = "This entry is in a project's shared file, so keep the secret itself out of it, and name a variable that holds it."

// keepsSecrets reports whether a secret for the entry has a place in the user's own config.
func (p Subject) keepsSecrets() bool { return !p.Shared() || p.Server.TakesOwnCopy() }

func (r repair) asksForSecret() bool {
	return slices.ContainsFunc(r.fields, func(f field) bool { return f.Kind == Secret })
}
