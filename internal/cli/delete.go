package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"sightglass/internal/base/phrase"
	"sightglass/internal/sessions/library"
)

type deletedJSON struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Path string `json:"path"`
}

func deleteCommand(in *invocation) *cobra.Command {
	var all, yes bool
	cmd := in.reports(&cobra.Command{
		Use:   "delete SESSION... | --all",
		Short: "Delete recorded sessions",
		Long: "Delete sessions from the folder of sessions. A server's name means its newest session. One that is still\n" +
			"being recorded is kept, and so is any file that is not a session. --all asks first.",
		Example: "  sightglass delete 3fa1\n  sightglass delete --all --yes",
		RunE: func(_ *cobra.Command, args []string) error {
			if all == (len(args) > 0) || slices.Contains(args, "") {
				return errors.New("name the sessions to delete, or give --all; see `sightglass delete --help`")
			}
			l, err := in.library()
			if err != nil {
				return err
			}
			defer l.Close()
			chosen, err := in.chooseSessions(l, args)
			if err != nil {
				return err
			}
			what := phrase.Count(len(chosen), "session")
			if pins, _ := l.Pins(); slices.ContainsFunc(chosen, func(s library.Summary) bool { return pins.Has(&s) }) {
				what += ", pinned ones too,"
			}
			if all && len(chosen) > 0 && !in.confirm(yes, fmt.Sprintf("Delete %s from %s?", what, l.Dir)) {
				return errors.New("nothing was deleted")
			}
			return in.deleteSessions(l, chosen)
		},
	})
	cmd.Flags().BoolVar(&all, "all", false, "delete every session that has ended")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

// chooseSessions settles what every reference means before any is deleted. With none, it gives all that are over.
func (in *invocation) chooseSessions(l *library.Library, refs []string) (chosen []library.Summary, err error) {
	if err := l.Scan(); err != nil {
		return nil, err
	}
	if len(refs) == 0 {
		list := l.Selected()
		total := len(list)
		if chosen = slices.DeleteFunc(list, func(s library.Summary) bool { return s.Live }); len(chosen) < total {
			in.note("Keeping %s that a proxy is still recording.", phrase.Count(total-len(chosen), "session"))
		}
		return chosen, nil
	}
	for _, ref := range refs {
		path, err := l.Find(ref)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err != nil {
			return nil, err
		}
		s, known := l.Summary(path)
		if !known {
			return nil, fmt.Errorf("%s is not a session in %s, so it is left alone", ref, l.Dir)
		}
		if !slices.ContainsFunc(chosen, func(other library.Summary) bool { return other.Path == path }) {
			chosen = append(chosen, s)
		}
	}
	return chosen, nil
}

func (in *invocation) deleteSessions(l *library.Library, chosen []library.Summary) error {
	deleted, errs := []deletedJSON{}, []error(nil)
	defer l.Deleting()()
	for _, s := range chosen {
		if err := l.Delete(s.Path); err != nil {
			errs = append(errs, err)
		} else {
			deleted = append(deleted, deletedJSON{s.ID, s.Name, s.Path})
		}
	}
	l.Save()
	switch {
	case in.json:
		errs = append(errs, in.out.json(deleted))
	case len(deleted) == 1:
		in.out.line(plain(fmt.Sprintf("Deleted session %s of %s.", deleted[0].ID, deleted[0].Name)))
	default:
		in.out.line(plain("Deleted " + phrase.Count(len(deleted), "session") + "."))
	}
	return errors.Join(errs...)
}
