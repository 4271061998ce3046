package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"sightglass/configfinder"
	"sightglass/internal/debuglog"
)

// A Cure is a series of repairs after which the server was seen to answer.
type Cure struct {
	Steps []string
	Proof string

	from, to *configfinder.Server
	// partial is set if the cure only mends the config, and the server was not then seen to answer. Left is what stays wrong.
	partial bool
	left    []Problem
	secrets []string // that the user typed
}

// Question asks whether to write the cure.
func (c *Cure) Question() string {
	if c.partial {
		return "This change repairs the config, but no server has been seen to start with it. Write it?"
	}
	return "The server starts with this change. Write it?"
}

// ProxyNote says what unwrapping would cost, if only the proxy can do some of the cure.
func (c *Cure) ProxyNote() string {
	if c.from == nil {
		return ""
	}
	before, after := c.from.Entry(), c.to.Entry()
	if after.Proxy == "" || before.Proxy != "" && slices.Equal(before.Options.Repairs(), after.Options.Repairs()) {
		return ""
	}
	return "Only Sightglass's proxy can do this, so the entry now runs through it. Unwrapping it would undo the fix."
}

// Plan returns the edit that writes a report's cure, made on the config as it is
// now: clients rewrite their files while a check runs. It returns nil if the
// cure changes no config, or is there already.
func (d *Doctor) Plan(r Report) (*configfinder.Edit, error) {
	changed := fmt.Errorf("%s changed while %s was being checked, so nothing was written", r.File.Path, r.Name())
	file := r.File
	if r.Live != nil {
		file = r.Live
	}
	file = file.Reread()
	readable := file
	if r.mended != nil || r.Live != nil {
		readable = cmp.Or(file.Mended(), file)
	}
	if r.Server == nil {
		return configfinder.Propose(file, readable), nil
	}
	var now *configfinder.Server
	if r.Live != nil {
		now = readable.With(r.Server)
	} else if at := slices.IndexFunc(readable.Servers, func(s *configfinder.Server) bool { return s.Key() == r.Key() }); at >= 0 {
		now = readable.Servers[at]
	}
	if now == nil || !reflect.DeepEqual(now.Entry(), r.Cure.from.Entry()) {
		return nil, changed
	}
	var err error
	if now, err = d.redo(now, r.Cure); now == nil {
		return nil, cmp.Or(err, changed)
	}
	edit := configfinder.Propose(file, now.File)
	if r.Shared() && len(r.Cure.secrets) > 0 {
		if edit, err = d.Finder.OwnCopy(now); err != nil {
			return nil, err
		}
	}
	if edit != nil {
		edit.Conceal(r.Cure.secrets...)
	}
	return edit, nil
}

// redo makes a cure's changes in another copy of the entry that it started from.
func (d *Doctor) redo(s *configfinder.Server, c *Cure) (*configfinder.Server, error) {
	switch {
	case c.to == c.from:
	case c.to.Transport == configfinder.Stdio:
		if s = d.Finder.Revise(s, c.to.Entry()); s == nil || !slices.Equal(s.Words(), c.to.Words()) {
			return nil, errors.New("the fix cannot be written exactly as it was tested, so nothing was written")
		}
	default:
		if s = d.revised(s, configfinder.Revision{Headers: c.to.Definition().Headers}); s != nil {
			s = d.Finder.Relocate(s, c.to.Definition().URL, c.to.Transport)
		}
	}
	if s != nil && !s.Wrapped && c.to.Wrapped {
		return d.Finder.Bridged(s)
	}
	return s, nil
}

// Apply writes a planned edit, which may be nil, so that it can be undone later
// too, and marks the report as fixed unless a problem is left. Edits of one batch are undone together.
func (d *Doctor) Apply(r *Report, edit *configfinder.Edit, batch string) error {
	if edit != nil {
		if err := d.Finder.Apply(edit); err != nil {
			return err
		}
		// Without the note the backup is still there, and the caller names it.
		debuglog.Failure("keeping a fix", d.Finder.Keep(configfinder.Kept{Edit: edit, Server: r.Name(), Batch: batch}))
	}
	if r.Status, r.Note = Fixed, r.Cure.Proof; len(r.Cure.left) > 0 {
		r.Status, r.Problems = Broken, r.Cure.left
	}
	return nil
}
