package actions

import (
	"errors"
	"fmt"
	"slices"

	"sightglass/configfinder"
)

// Manageable returns every entry that a user can edit, switch or remove: those that their
// clients read, those that they would read once their files are mended, and those that are parked.
func (c *Configs) Manageable() []*configfinder.Server {
	servers := slices.Clone(c.Parked)
	subjects, _ := c.Subjects() // a file that is missing has no entries
	for _, p := range subjects {
		if p.Server != nil {
			servers = append(servers, p.Server)
		}
	}
	return servers
}

// ParkedFrom returns the disabled entries that were taken out of a file.
func (c *Configs) ParkedFrom(file *configfinder.File) []*configfinder.Server {
	return where(c.Parked, func(s *configfinder.Server) bool { return s.File.Path == file.Path })
}

// WithParked adds to some files a stand-in for each config that is gone, and has parked entries.
func (c *Configs) WithParked(files []*configfinder.File) []*configfinder.File {
	for _, s := range c.Parked {
		if !slices.ContainsFunc(files, func(f *configfinder.File) bool { return f.Path == s.File.Path }) {
			files = append(slices.Clip(files), s.File)
		}
	}
	return files
}

// OneEntry returns the entry with a name or an id. If there are several, the error is a Doubt.
func (c *Configs) OneEntry(idOrName string) (*configfinder.Server, error) {
	servers := c.Manageable()
	if exact := where(servers, func(s *configfinder.Server) bool { return s.Name == idOrName }); len(exact) > 0 {
		servers = exact
	}
	s, err := c.choose(idOrName, servers)
	if _, unsure := errors.AsType[*Doubt](err); err != nil && !unsure && c.ParkedErr != nil {
		return nil, c.ParkedErr
	}
	return s, err
}

// PlanSwitch enables or disables an entry.
func (c *Configs) PlanSwitch(s *configfinder.Server, on bool) (*Change, error) {
	plan, state := c.Disable, "disabled"
	if on {
		plan, state = c.Enable, "enabled"
	}
	edit, err := plan(s)
	ch := changeOf(edit)
	if edit == nil {
		ch.skip("%s in %s is already %s.", s.Name, s.File.Client.Name, state)
	}
	if !on {
		ch.warnOfNamesakes(c, s)
	}
	return ch, err
}

// PlanRemove takes an entry out for good. Its config's history keeps it.
func (c *Configs) PlanRemove(s *configfinder.Server) (*Change, error) {
	edit, err := c.Discard(s)
	ch := changeOf(edit)
	ch.warnOfNamesakes(c, s)
	return ch, err
}

// PlanEdit changes an entry's command, URL, variables or headers. A secret never goes into a project's shared file.
func (c *Configs) PlanEdit(s *configfinder.Server, r configfinder.Revision) (*Change, error) {
	had := s.Definition()
	for _, name := range r.Unset {
		if removal := (configfinder.Revision{Unset: []string{name}}).Applied(had); len(removal.Env)+len(removal.Headers) == len(had.Env)+len(had.Headers) {
			return nil, fmt.Errorf("%s has no variable or header named %s", s.Name, name)
		}
	}
	edit, err := c.Change(s, r)
	hasNewSecret := slices.ContainsFunc(r.Applied(had).Secrets(), func(secret string) bool { return !slices.Contains(had.Secrets(), secret) })
	refusal := keepsSecrets(s.File)
	if err != nil || edit == nil || !hasNewSecret || refusal == nil {
		return changeOf(edit), err
	}
	revised := where(edit.Results(), func(other *configfinder.Server) bool { return other.Key() == s.Key() })
	if !s.TakesOwnCopy() || s.Parked() || len(revised) == 0 {
		return nil, refusal
	}
	edit, err = c.OwnCopy(revised[0])
	ch := changeOf(edit)
	ch.warn(s.Name, "That looks like a secret, and the project's file may be shared. "+
		"So the entry is copied to your own config, and the client uses that copy in this project.")
	return ch, err
}

// keepsSecrets returns why a secret must not be written to a file, or nil.
func keepsSecrets(file *configfinder.File) error {
	if file.Project == "" {
		return nil
	}
	advice := "Add the server to your own config instead"
	if reference := file.Client.Habits.Expands.Reference("NAME"); reference != "" {
		advice = "Write " + reference + " in its place and set that variable, or add the server to your own config"
	}
	return fmt.Errorf("that looks like a secret, and %s belongs to a project and may be shared, so nothing was written. %s", file.Path, advice)
}

func changeOf(edit *configfinder.Edit) *Change {
	ch := &Change{}
	if edit != nil {
		if ch.Edits = append(ch.Edits, edit); edit.File.Project != "" {
			ch.warn(edit.File.Path, "This file belongs to a project, so the change may reach others who share it.")
		}
	}
	return ch
}

// warnOfNamesakes says which entry the client turns to once one that it preferred is gone.
func (ch *Change) warnOfNamesakes(c *Configs, s *configfinder.Server) {
	for _, other := range c.Index().Servers {
		if len(ch.Edits) > 0 && len(ch.Edits[0].Removed()) > 0 && other.ShadowedBy != nil && other.ShadowedBy.Key() == s.Key() {
			ch.warn(s.Name, s.File.Client.Name+" will now use the entry of this name in "+Place(other)+".")
		}
	}
}
