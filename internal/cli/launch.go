package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"sightglass/internal/doctor"
	"sightglass/internal/process/launch"
	"sightglass/internal/sessions/session"
)

func launchCommand(in *invocation) *cobra.Command {
	return in.reports(&cobra.Command{
		Use:     "launch [SESSION]",
		Short:   "Compare how a client started a server with how your terminal would",
		Long:    "Show how the client started a server, beside how your terminal would start it now.\n\n" + sessionHelp,
		Example: "  sightglass launch notes",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := in.openSession(args, session.Observer{})
			if err != nil {
				return err
			}
			s.Close()
			caller, err := in.caller()
			if err != nil {
				return err
			}
			aspects, err := caller.CompareLaunch(s.Header)
			if err != nil {
				return errors.New(visible(err.Error()))
			}
			if in.json {
				return in.out.json(aspects)
			}
			in.out.line(paint(bold, s.Header.Name), plain("  "+launch.Join(s.Header.Launch.Argv)))
			in.out.table([]string{"", "", "CLIENT", "TERMINAL"}, aspectRows(aspects))
			return nil
		},
	})
}

func aspectRows(aspects []doctor.Aspect) [][]span {
	cell := func(values []doctor.Value, i int) span {
		switch {
		case i >= len(values):
			return plain("")
		case values[i].Only:
			return paint(yellow, values[i].Text)
		}
		return plain(values[i].Text)
	}
	var rows [][]span
	for _, a := range aspects {
		mark, name := plain(""), plain(a.Name)
		if a.Differs {
			mark = paint(yellow, "≠")
		}
		for i := range max(len(a.Client), len(a.Terminal)) {
			rows = append(rows, []span{mark, name, cell(a.Client, i), cell(a.Terminal, i)})
			mark, name = plain(""), plain("")
		}
	}
	return rows
}
