package project

import (
	"fmt"

	"sightglass/configfinder"
	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/phrase"
)

// Check is the section for `sightglass check`. Its keys are that command's flags.
type Check struct {
	Strict bool
	lint.Options
}

func (c *Check) reader(dir string) reader {
	return mapping(fields{
		"strict":          boolean(&c.Strict),
		"client":          word(&c.Client, VetClient),
		"off":             words(&c.Off, VetRule),
		"on":              words(&c.On, VetRule),
		"baseline":        path(&c.Baseline, dir),
		"other-tools":     count(&c.OtherTools),
		"slow-start":      duration(&c.SlowStart),
		"slow-call":       duration(&c.SlowCall),
		"max-tools":       count(&c.MaxTools),
		"max-description": count(&c.MaxDescription),
		"max-result":      count(&c.MaxResult),
		"max-message":     count(&c.MaxMessage),
	})
}

// VetRule returns an error with a suggestion, unless id is a rule's.
func VetRule(id string) error {
	_, err := lint.Find(id)
	return err
}

// VetClient returns an error with a suggestion, unless id is a client's.
func VetClient(id string) error {
	if configfinder.ClientByID(id) == nil {
		return fmt.Errorf("there is no client %q. %s", id, phrase.DidYouMean(id, configfinder.ClientIDs()))
	}
	return nil
}
