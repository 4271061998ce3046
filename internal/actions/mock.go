package actions

import (
	"cmp"
	"fmt"
	"slices"

	"sightglass/configfinder"
	"sightglass/internal/playback/mock"
	"sightglass/internal/sessions/library"
)

// mostTried is how many of an entry's sessions are read in the search for one with calls.
const mostTried = 20

// ToMock returns the one entry that a name or an id means. One that loses to another
// wherever it applies is never started, and so is not meant.
func (c *Configs) ToMock(idOrName string) (*configfinder.Server, error) {
	started := func(s *configfinder.Server) bool { return s.ShadowedBy == nil || s.ShadowedBy.Project != s.Project }
	return c.choose(idOrName, where(c.Index().Servers, started))
}

// RecordingOf returns an entry's newest session in which something was called, since clients start servers
// that they never use, or else the newest that can be a mock. A client's sessions come before those made by hand.
func (c *Configs) RecordingOf(s *configfinder.Server) (idle string, refusal error) {
	own := where(c.caller.sessions(), func(one library.Summary) bool {
		entry := c.Index().Which(&one).Entry
		return (one.Real() || one.ByHand()) && entry != nil && entry.Key() == s.Key()
	})
	byClient, byHand := where(own, func(one library.Summary) bool { return one.Real() }), where(own, func(one library.Summary) bool { return one.ByHand() })
	for _, one := range slices.Concat(byClient[:min(len(byClient), mostTried)], byHand[:min(len(byHand), mostTried)]) {
		r, err := mock.Load(one.Path)
		if refusal = cmp.Or(refusal, err); err != nil {
			continue
		}
		if r.Close(); r.Calls > 0 {
			return one.Path, nil
		}
		idle = cmp.Or(idle, one.Path)
	}
	if idle != "" {
		return idle, nil
	}
	return "", cmp.Or(refusal, fmt.Errorf("there is no recorded session of %s: record one first, or choose another server's session", Label(s)))
}

// PlanMock has a recording answer in a server's place. With no path it is the entry's own, as RecordingOf finds it.
func (c *Configs) PlanMock(s *configfinder.Server, path string, timing bool) (_ *Change, err error) {
	if path == "" {
		if path, err = c.RecordingOf(s); err != nil {
			return nil, err
		}
	}
	recording, err := mock.Load(path)
	if err != nil {
		return nil, err
	}
	defer recording.Close()
	ch := &Change{Warnings: recording.Notices()}
	ch.Edits, err = c.Mock(c.System.Abs(path), timing, s)
	ch.warnOfSharedFiles()
	return ch, err
}

// PlanUnmock puts the real servers back.
func (c *Configs) PlanUnmock(servers []*configfinder.Server, all bool) (_ *Change, err error) {
	ch := &Change{}
	if !all {
		ch.skipUnless(servers, func(s *configfinder.Server) bool { return s.MockedBy() != "" }, "has no mock")
	}
	ch.Edits, err = c.Unmock(servers...)
	return ch, err
}
