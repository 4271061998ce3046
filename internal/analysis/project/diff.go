package project

import "sightglass/internal/analysis/diff"

// Diff is the section for `sightglass diff`. Its keys are that command's flags.
type Diff struct {
	Mode   string
	Ignore []string
}

func (d *Diff) reader() reader {
	return mapping(fields{
		"mode": word(&d.Mode, func(name string) error {
			_, err := diff.ParseMode(name)
			return err
		}),
		"ignore": words(&d.Ignore, vetPath),
	})
}
