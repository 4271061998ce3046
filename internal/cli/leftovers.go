package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/base/phrase"
	"sightglass/internal/doctor/leftover"
)

type leftoverJSON struct {
	leftover.Leftover
	Ended bool `json:"ended"`
}

func leftoversCommand(in *invocation) *cobra.Command {
	var end, yes bool
	cmd := &cobra.Command{
		Use:   "leftovers",
		Short: "List server processes that outlived their client",
		Long: "List server processes that outlived their client, with their memory.\n" +
			"--end ends only the processes that certainly belong to a recorded server, and exits 1 if one of them survives.",
		Example: "  sightglass leftovers --end",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			list, err := in.findLeftovers()
			if err != nil {
				return err
			}
			if !in.json {
				in.printLeftovers(list, end)
			}
			done := !end || in.endLeftovers(list, yes)
			if in.json {
				err = in.out.json(list)
			}
			if err == nil && !done {
				return exitFailed
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&end, "end", false, "end the processes that certainly belong to a recorded server")
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask first")
	return in.reports(cmd)
}

func (in *invocation) findLeftovers() ([]leftoverJSON, error) {
	c, err := in.findConfigs()
	if err != nil {
		return nil, err
	}
	l, err := in.library()
	if err != nil {
		return nil, err
	}
	defer l.Close()
	if err := l.Scan(); err != nil {
		return nil, err
	}
	list := []leftoverJSON{}
	for _, found := range c.Leftovers(l.List()) {
		list = append(list, leftoverJSON{Leftover: found})
	}
	return list, nil
}

func (in *invocation) printLeftovers(list []leftoverJSON, ending bool) {
	if len(list) == 0 {
		in.note("No server has outlived its client.")
		return
	}
	var rows [][]span
	for _, l := range list {
		since, memory, state := "", "", plain("")
		if !l.Since.IsZero() {
			since = l.Since.Local().Format(time.DateTime)
		}
		if l.Memory > 0 {
			memory = phrase.Size(l.Memory)
		}
		if !l.Certain {
			state = paint(yellow, "may not be this server, so --end leaves it")
		}
		rows = append(rows, []span{
			paint(bold, l.Server), plain(l.Client), plain(since), plain(memory), plain(strings.Trim(fmt.Sprint(l.PIDs), "[]")), state,
		})
	}
	in.out.table([]string{"SERVER", "CLIENT", "STARTED", "MEMORY", "PIDS"}, rows)
	if list[0].Certain && !ending {
		in.note("To end them, run `sightglass leftovers --end`.")
	}
}

// endLeftovers reports whether every certain leftover is gone.
func (in *invocation) endLeftovers(list []leftoverJSON, yes bool) bool {
	var certain []*leftoverJSON
	var names []string
	for i := range list {
		if list[i].Certain {
			certain, names = append(certain, &list[i]), append(names, list[i].Server)
		}
	}
	if len(certain) > 0 && !in.confirm(yes, "End what is left of "+phrase.List(names)+"?") {
		return false
	}
	done := true
	for _, l := range certain {
		err := leftover.End(l.Leftover)
		if l.Ended = err == nil; l.Ended {
			in.note("Ended %s.", l.Server)
		} else {
			in.warn("%v", err)
			done = false
		}
	}
	return done
}
