package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sightglass/configfinder"
)

// A Subject is a server to check, a config that is too broken to list any, or a part of one that its client passes over.
type Subject struct {
	// Server is nil for those two. If the client cannot read the file, or misreads
	// the entry, and that can be mended, Server belongs to the mended copy.
	Server *configfinder.Server
	// File is the config as it is on disk.
	File *configfinder.File
	// Live is the file that the client reads, if that is not File.
	Live *configfinder.File

	slip *configfinder.Slip
	// mended is the copy of File that a cure starts from, or nil if the subject needs none.
	mended *configfinder.File
	// asMeant is set while the server is checked as if its config were already mended.
	asMeant bool
}

// Subjects lists what there is to check in the files, and in those that their
// clients ignore.
func Subjects(files []*configfinder.File, ignored []configfinder.Ignored) []Subject {
	var subjects []Subject
	for _, file := range files {
		if slices.ContainsFunc(ignored, func(i configfinder.Ignored) bool { return i.File == file }) {
			continue
		}
		subjects = append(subjects, subjectsOf(file)...)
	}
	for _, i := range ignored {
		for _, s := range i.Servers {
			if !slices.ContainsFunc(i.Live.Servers, func(live *configfinder.Server) bool { return live.Name == s.Name }) {
				subjects = append(subjects, Subject{Server: s, File: i.File, Live: i.Live})
			}
		}
	}
	return subjects
}

func subjectsOf(file *configfinder.File) (subjects []Subject) {
	mended := file.Mended()
	readable := cmp.Or(mended, file)
	offered := false
	for _, s := range readable.Servers {
		p := Subject{Server: s, File: file, mended: mended}
		// An entry that is sound stays apart from the mending of its neighbours.
		if at := slices.IndexFunc(file.Servers, func(own *configfinder.Server) bool { return own.Key() == s.Key() }); at >= 0 && !p.NeedsMending() {
			p = Subject{Server: file.Servers[at], File: file}
		}
		subjects, offered = append(subjects, p), offered || p.mended != nil && !s.Disabled
	}
	for _, slip := range readable.Slips() {
		// A fault is told with its server, or its file.
		told := slices.ContainsFunc(readable.Servers, func(s *configfinder.Server) bool { return s.Fault+"." == slip.Message })
		if !told && (readable.Err == nil || slip.Name != "") {
			subjects = append(subjects, Subject{File: file, slip: &slip})
		}
	}
	if whole := (Subject{File: file, mended: mended}); readable.Err != nil || !offered && whole.NeedsMending() {
		subjects = append(subjects, whole)
	}
	return subjects
}

// Client returns the client whose config it is.
func (p Subject) Client() *configfinder.Client { return p.File.Client }

// Name returns the server's name, or "" for a config with no servers to show.
func (p Subject) Name() string {
	switch {
	case p.slip != nil:
		return p.slip.Name
	case p.Server == nil:
		return ""
	}
	return p.Server.Name
}

// Slip returns the part of a config that the subject stands for, or nil. It is one that cannot be mended.
func (p Subject) Slip() *configfinder.Slip { return p.slip }

// Key identifies the subject. It is the server's own key, if there is one.
func (p Subject) Key() string {
	switch {
	case p.slip != nil:
		return p.File.Path + "\n" + p.slip.Message
	case p.Server == nil:
		return p.File.Path
	}
	return p.Server.Key()
}

// Shared reports whether someone else may have written the entry, so that it
// must not be started unasked.
func (p Subject) Shared() bool {
	return p.Server != nil && p.File.Project != ""
}

var (
	configSyntax = cause{
		ID: "config-syntax", Title: "The config is not valid JSON, TOML or YAML",
		Symptoms: []string{"Could not load app settings", "Unexpected token", "is not valid JSON", "no server appears"},
		Cure: "Gives the line and column. Repairs brackets, commas, quotes, backslashes, a pasted code fence or second object, " +
			"JSON in TOML or YAML, tabs, UTF-16 and a misspelt mcpServers.",
	}
	configBOM = cause{
		ID: "config-bom", Title: "The config starts with a byte-order mark",
		Symptoms: []string{"Unexpected token '\uFEFF'", "mcpServers vanished from the file"},
		Cure:     "Removes the mark.",
	}
	configComments = cause{
		ID: "config-comments", Title: "The config has comments or trailing commas, and the client takes plain JSON",
		Symptoms: []string{"Expected double-quoted property name", "Unexpected token '/'"},
		Cure:     "Takes them out. They are still in the backup.",
	}
	misplacedEntry = cause{
		ID: "misplaced-entry", Title: "An entry, or a part of one, is in the wrong place",
		Symptoms: []string{"one server never appears, and there is no error"},
		Cure:     "Moves it into place, whether it is outside the list of servers, under another client's key or inside another entry.",
	}
	repeatedKey = cause{
		ID: "repeated-key", Title: "A key is written twice, and only the last counts",
		Symptoms: []string{"a server or a setting vanished when another was pasted in", "Duplicate object key"},
		Cure:     "Joins a second mcpServers or env to the first. For two servers of one name, or two values, it gives the line of the one that is lost.",
	}
	wrongFile = cause{
		ID: "wrong-file", Title: "The server is in a file that the client does not read",
		Symptoms: []string{"no server and no error", "No MCP servers configured"},
		Cure:     "Copies the entry into the file that is read, such as that of Claude Desktop's MSIX build.",
	}
)

var slipCauses = map[configfinder.SlipKind]*cause{
	configfinder.Misplaced: &misplacedEntry, configfinder.Repeated: &repeatedKey, configfinder.Misshapen: &invalidEntry, configfinder.WrongType: &entryType,
}

// fileProblems are those that keep the client from reading the entry as it was meant.
func (p Subject) fileProblems() []Problem {
	switch {
	case p.slip != nil:
		return []Problem{{Cause: slipCauses[p.slip.Kind].ID, Message: p.File.Path + ": " + p.slip.Message, Fix: p.slip.Fix}}
	case p.Live != nil:
		format := "There are two config files, and %s is in the one that %s ignores: %s."
		if !exists(p.Live.Path) {
			format = "%s is in a file that %s ignores: %s."
		}
		message := fmt.Sprintf(format, p.Name(), p.Client().Name, p.File.Path)
		return []Problem{{Cause: wrongFile.ID, Message: message, Fix: "Copy the entry into " + p.Live.Path + ".", Repairable: p.curable()}}
	}
	var problems []Problem
	client := p.Client().Name
	add := func(c *cause, fix, format string, args ...any) {
		problems = append(problems, Problem{Cause: c.ID, Message: fmt.Sprintf(format, args...), Fix: fix, Repairable: p.mended != nil, Mends: p.mended != nil})
	}
	// A fault in one project's list does not concern the file's other servers.
	if p.File.Err != nil && (p.Server == nil || p.mended != nil) {
		fix := "Correct the file in an editor."
		if p.mended != nil {
			fix = "Repair the file (" + strings.Join(configfinder.Propose(p.File, p.mended).Repairs, "; ") + ")."
		}
		add(&configSyntax, fix, "%s cannot read %s: %v.", client, p.File.Path, p.File.Err)
	} else if p.mended != nil {
		for _, slip := range p.mended.Mends() {
			if slip.Name == "" || slip.Name == p.Name() {
				add(slipCauses[slip.Kind], slip.Fix, "%s", slip.Message)
			}
		}
	}
	refusal := p.File.Refusal()
	if refusal.BOM {
		add(&configBOM, "Remove the byte-order mark.", "This file starts with three invisible bytes, a byte-order mark. %s", p.Client().Unreadable())
	}
	if fault := refusal.NotJSON; fault != nil {
		fix := "Take out the comments and trailing commas."
		if refusal.TakesComments {
			fix = "Take out the trailing commas."
		}
		add(&configComments, fix,
			"%s cannot read %s: line %d, column %d has %s, which plain JSON does not allow.", client, p.File.Path, fault.Line, fault.Column, fault.Cause)
	}
	if p.needsBridge() {
		message := fmt.Sprintf("This entry has a URL, and %s's config takes only commands. It may erase every server in the file at its next start.", client)
		problem := Problem{Cause: entryType.ID, Message: message, Fix: bridgeStep, Repairable: p.Server.Wrappable() == nil}
		if !problem.Repairable {
			problem.Fix = "Take the entry out, and add the URL in " + client + "'s settings, under Connectors."
		}
		problems = append(problems, problem)
	}
	return problems
}

const bridgeStep = "Change the entry to run Sightglass's proxy, which connects to the URL."

func (p Subject) needsBridge() bool { return p.Server != nil && p.Server.NeedsBridge() && !p.asMeant }

// NeedsMending reports whether the subject has problems that a change of its config's form cures.
func (p Subject) NeedsMending() bool {
	return p.Live == nil && (p.needsBridge() || p.mended != nil && len(p.fileProblems()) > 0)
}

// curable reports whether there is a file to write a cure into.
func (p Subject) curable() bool {
	return p.Server != nil && !p.Server.ReadOnly && p.Server.Transport == configfinder.Stdio && (p.Live == nil || p.Live.With(p.Server) != nil)
}
