package doctor

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"sightglass/configfinder"
)

// A Cure is a series of repairs after which the server was seen to answer.
type Cure struct {
	Steps []string
	Proof string

	from, to *configfinder.Server
}

// ProxyNote says what unwrapping would cost, if only the proxy can do some of the cure.
func (c *Cure) ProxyNote() string {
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
	if mended := file.Mended(); mended != nil {
		readable = mended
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
	if to := r.Cure.to; to.Transport != configfinder.Stdio {
		if now = d.Finder.Relocate(now, to.Definition().URL, to.Transport); now == nil {
			return nil, changed
		}
	} else if now = d.Finder.Revise(now, r.Cure.to.Entry()); now == nil || !slices.Equal(now.Words(), r.Cure.to.Words()) {
		return nil, errors.New("the cure cannot be written as it was tried, so nothing was written")
	}
	return configfinder.Propose(file, now.File), nil
}

// Apply writes a planned edit, which may be nil, so that it can be undone later
// too, and marks the report as fixed. Edits of one batch are undone together.
func (d *Doctor) Apply(r *Report, edit *configfinder.Edit, batch string) error {
	if edit != nil {
		if err := d.Finder.Apply(edit); err != nil {
			return err
		}
		// Without the note the backup is still there, and the caller names it.
		_ = d.Finder.Keep(configfinder.Kept{Edit: edit, Server: r.Name(), Batch: batch})
	}
	r.Status, r.Note = Fixed, r.Cure.Proof
	return nil
}
