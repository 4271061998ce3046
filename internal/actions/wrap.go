package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sightglass/configfinder"
)

// A Change is the planned edits of configs, at most one to a file. Configs.Apply writes each.
type Change struct {
	Edits []*configfinder.Edit
	// Skipped says why entries are left as they are, and Warnings what to know before agreeing.
	Skipped, Warnings []string
	// Questions must each be answered yes before a server is contacted or an edit is written.
	Questions []string
}

func (ch *Change) skip(format string, args ...any) {
	ch.Skipped = append(ch.Skipped, fmt.Sprintf(format, args...))
}

func (ch *Change) warn(about string, warnings ...string) {
	for _, warning := range warnings {
		if warning != "" {
			ch.Warnings = append(ch.Warnings, about+": "+warning)
		}
	}
}

func (ch *Change) warnOfSharedFiles() {
	for _, edit := range ch.Edits {
		if edit.File.Project != "" {
			ch.warn(edit.File.Path, configfinder.SharedFileWarning)
		}
	}
}

// skipUnless notes each name that the user gave, and of which no entry passes a test.
func (ch *Change) skipUnless(servers []*configfinder.Server, test func(*configfinder.Server) bool, lack string) {
	for _, s := range servers {
		if !slices.ContainsFunc(servers, func(other *configfinder.Server) bool { return other.Name == s.Name && test(other) }) {
			ch.skip("%s in %s %s.", s.Name, s.File.Client.Name, lack)
		}
	}
}

// NeedsID reports whether wrapping an entry again would give it the id that its sessions lack.
func (c *Configs) NeedsID(s *configfinder.Server) bool {
	return s.Wrapped && s.Entry().Options.Entry != s.ID() && c.Index().Untraceable(s)
}

// Caution says, as a sentence, what is wrong with a wrapped entry, or why another is left alone. It is usually empty.
func (c *Configs) Caution(s *configfinder.Server) string {
	if why := c.Outdated(s); why != "" {
		return "This server needs to be wrapped again: " + why + "."
	}
	if s.Fault != "" || s.ReadOnly {
		return ""
	}
	if err := s.Wrappable(); err != nil {
		return "This server cannot be recorded: " + err.Error() + "."
	}
	switch clash := c.Clash(s); {
	case clash == nil:
		return ""
	case s.Wrapped:
		return "Wrapping has changed how the client treats this server: " + clash.Text + ". Unwrap it to undo that."
	case clash.Forbids:
		return "This server cannot be recorded: " + clash.Text + "."
	default:
		return "Recording may change how the client treats this server: " + clash.Text + "."
	}
}

// PlanWrap puts the proxy in front of servers. With all, the user named none of them, so it leaves
// out those that need a decision. It contacts no server: Connect does, and must come before the edits.
func (c *Configs) PlanWrap(servers []*configfinder.Server, all bool) (_ *Change, err error) {
	// A name can stand for an entry that can be wrapped in one scope, and one that cannot in another.
	someCan := func(name string) bool {
		return slices.ContainsFunc(servers, func(s *configfinder.Server) bool { return s.Name == name && s.Wrappable() == nil })
	}
	ch := &Change{}
	var chosen []*configfinder.Server
	for _, s := range servers {
		switch err, clash := s.Wrappable(), c.Clash(s); {
		case c.NeedsID(s), c.Outdated(s) != "", !all && s.Wrapped && (s.Entry().Options.Entry == "" || s.Transport != configfinder.Stdio):
			chosen = append(chosen, s)
		case s.Wrapped && c.Adjust != nil && s.MockedBy() == "" && (!all || s.Scope != configfinder.ScopeProject):
			chosen = append(chosen, s)
		case s.MockedBy() != "":
			ch.skip("Skipped %s in %s: a mock answers in its place. Put the real server back first, with `sightglass unmock`.", s.Name, s.File.Client.Name)
		case s.Wrapped && clash != nil:
			ch.warn(s.Name, c.Caution(s))
		case s.Wrapped:
			ch.skip("%s in %s is already wrapped.", s.Name, s.File.Client.Name)
		case all && s.Transport != configfinder.Stdio:
			ch.skip("Skipped %s in %s: it is a remote server. Wrap it by name, which tests the connection first.", s.Name, s.File.Client.Name)
		case err != nil && (all || someCan(s.Name)):
			ch.skip("Skipped %s in %s: %v.", s.Name, s.File.Client.Name, err)
		case all && s.Scope == configfinder.ScopeProject && c.caller.Config == "":
			ch.skip("Skipped %s in %s: teammates may share that file. Wrap it by name if they do not.", s.Name, s.File.Path)
		case err == nil && clash != nil && all:
			ch.skip("Skipped %s in %s: %s.", s.Name, s.File.Client.Name, clash.Text)
		case err == nil && clash != nil:
			ch.Questions = append(ch.Questions, fmt.Sprintf("Wrapping may change how the client treats %s: %s. Wrap it anyway?", s.Name, clash.Text))
			fallthrough
		default:
			chosen = append(chosen, s)
		}
	}
	if ch.Edits, err = c.Rewrap(chosen...); err != nil {
		return nil, err
	}
	for _, s := range chosen {
		if !slices.ContainsFunc(ch.Edits, func(e *configfinder.Edit) bool { return slices.Contains(e.Servers, s) }) && !c.ProxyIsMissing(s) {
			ch.skip("%s in %s is already wrapped.", s.Name, s.File.Client.Name)
		}
	}
	for _, s := range ch.Remotes() {
		if question := MayStart(c.Finder, s); question != "" {
			ch.Questions = append(ch.Questions, question)
		}
	}
	ch.warnOfSharedFiles()
	for _, edit := range ch.Edits {
		ch.warn(edit.File.Path, edit.File.Warnings()...)
		for _, s := range edit.Servers {
			ch.warn(s.Name, c.Warnings(s)...)
		}
	}
	return ch, err
}

// Remotes returns the remote servers that a change would bridge, as they will then be.
func (ch *Change) Remotes() (remotes []*configfinder.Server) {
	for _, edit := range ch.Edits {
		for i, s := range edit.Servers {
			if s.Transport != configfinder.Stdio && !s.Wrapped {
				remotes = append(remotes, edit.Results()[i])
			}
		}
	}
	return remotes
}

// Connect tests a bridge in the environment that its client will give it. If the server wants a sign-in, open gets the
// address for the user's browser, and the receipt says where the tokens went.
func (c *Configs) Connect(ctx context.Context, s *configfinder.Server, open func(address string)) (receipt string, err error) {
	return c.Doctor(nil).Reach(ctx, s, open)
}

// PlanUnwrap takes the proxy out again.
func (c *Configs) PlanUnwrap(servers []*configfinder.Server, all bool) (_ *Change, err error) {
	ch := &Change{}
	if !all {
		ch.skipUnless(servers, func(s *configfinder.Server) bool { return s.Wrapped }, "is not wrapped")
	}
	for _, s := range servers {
		ch.warn(s.Name, c.UnwrapWarning(s))
	}
	ch.Edits, err = c.Unwrap(servers...)
	return ch, err
}

// PlanLasting returns the edits after which the servers that only the proxy could start work without it.
// It offers each change to agree, as a question.
func (c *Configs) PlanLasting(servers []*configfinder.Server, agree func(question string) bool) (edits []*configfinder.Edit) {
	d := c.Doctor(c.caller.sessions())
	var files []*configfinder.File
	revised := map[*configfinder.File]*configfinder.File{}
	for _, s := range where(servers, func(s *configfinder.Server) bool { return s.Wrapped }) {
		// An entry's change is made on top of those of its neighbours.
		now := where(cmp.Or(revised[s.File], s.File).Servers, func(other *configfinder.Server) bool { return other.Key() == s.Key() })
		lasting, step := d.Lasting(now[0])
		const question = "%s in %s starts only because the proxy finds its program. This fix keeps it working without the proxy: %s Apply it first?"
		if lasting == nil || !agree(fmt.Sprintf(question, s.Name, s.File.Client.Name, step)) {
			continue
		}
		if revised[s.File] == nil {
			files = append(files, s.File)
		}
		revised[s.File] = lasting.File
	}
	for _, file := range files {
		edits = append(edits, configfinder.Propose(file, revised[file]))
	}
	return edits
}

// PlanDivert has the proxy send a server's stray output to stderr.
func (c *Configs) PlanDivert(s *configfinder.Server) (*Change, error) {
	entry := s.Entry()
	switch {
	case !s.Wrapped:
		return nil, errors.New("only the proxy can divert stdout, so start recording " + s.Name + " first")
	case entry.Options.Divert:
		return nil, errors.New("its stdout is already diverted. " + s.File.Client.Reload + " for that to take effect")
	}
	entry.Options.Divert = true
	revised := c.Revise(s, entry)
	if revised == nil {
		return nil, fmt.Errorf("cannot edit %s safely, so nothing was written", s.File.Path)
	}
	return &Change{Edits: []*configfinder.Edit{configfinder.Propose(s.File, revised.File)}}, nil
}

// TakeBack reverses an edit that was applied, and returns the edit that did so.
func (c *Configs) TakeBack(edit *configfinder.Edit) (*configfinder.Edit, error) {
	undo, err := c.Undo(edit)
	if err == nil {
		err = c.Apply(undo)
	}
	if err == nil {
		c.Forget(edit)
	}
	return undo, err
}
