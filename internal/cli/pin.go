package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
)

type pinJSON struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	Pinned bool   `json:"pinned"`
}

func pinCommand(in *invocation) *cobra.Command {
	return in.reports(&cobra.Command{
		Use:     "pin SESSION...",
		Short:   "Keep sessions from being pruned",
		Long:    "Keep sessions from being pruned. A server's name means its newest session. `delete` still removes a pinned one.",
		Example: "  sightglass pin 3fa1\n  sightglass pin notes",
		RunE:    func(_ *cobra.Command, refs []string) error { return in.pin(refs, true) },
	})
}

func unpinCommand(in *invocation) *cobra.Command {
	return in.reports(&cobra.Command{
		Use:     "unpin SESSION...",
		Short:   "Let pinned sessions be pruned again",
		Example: "  sightglass unpin 3fa1",
		RunE:    func(_ *cobra.Command, refs []string) error { return in.pin(refs, false) },
	})
}

func (in *invocation) pin(refs []string, pinned bool) error {
	if len(refs) == 0 || slices.Contains(refs, "") {
		return errors.New("name the sessions, by id or server; `sightglass sessions` lists them")
	}
	l, err := in.library()
	if err != nil {
		return err
	}
	defer l.Close()
	chosen, err := in.chooseSessions(l, refs)
	if err != nil {
		return err
	}
	before, err := l.Pins()
	if err == nil {
		err = l.Pin(pinned, chosen...)
	}
	if err != nil {
		return err
	}
	var list []pinJSON
	for _, s := range chosen {
		format := "Pinned session %s of %s."
		if !pinned && before.Has(&s) {
			format = "Unpinned session %s of %s."
		} else if !pinned {
			format = "Session %s of %s was not pinned."
		}
		if list = append(list, pinJSON{s.ID, s.Name, s.Path, pinned}); !in.json {
			in.out.line(plain(fmt.Sprintf(format, s.ID, s.Name)))
		}
	}
	if in.json {
		return in.out.json(list)
	}
	return nil
}
