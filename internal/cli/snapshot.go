package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/project"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/playback/replay"
)

type snapshotJSON struct {
	Calls     int               `json:"calls"`
	Path      string            `json:"path"`
	Tools     int               `json:"tools"`
	Variables []replay.Variable `json:"variables"` // what `verify` takes from the environment
}

func snapshotCommand(in *invocation) *cobra.Command {
	var out string
	var yes bool
	var rows []int
	cmd := &cobra.Command{
		Use:   "snapshot [SESSION] -o FILE",
		Short: "Save a session as a regression test",
		Long: "Write a session's calls and results as YAML, with times and ids normalised, and with secrets and home paths\n" +
			"taken out. `sightglass verify` runs it. More rules come from the nearest " + project.FileName + ".\n" +
			"A server's name means its newest session with calls.",
		Example: "  sightglass snapshot notes -o snapshots/search.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return in.saveSnapshot(sessionRef(args), out, yes, rows) },
	}
	cmd.Flags().StringVarP(&out, "out", "o", "", "the `file` to write (default: standard output)")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "replace a snapshot of that name without asking")
	cmd.Flags().IntSliceVar(&rows, "call", nil, "keep only the call in this `row`, counted from 0; repeatable")
	return in.reports(cmd)
}

func (in *invocation) saveSnapshot(ref, out string, yes bool, rows []int) error {
	caller, err := in.caller()
	if err != nil {
		return err
	}
	path, remove, err := in.sessionFile(in.withCalls(ref))
	defer remove()
	if err != nil {
		return err
	}
	f, err := caller.PlanSnapshot(path, out, rows...)
	if err != nil {
		return err
	}
	for _, note := range f.Notes {
		in.warn("%s", note)
	}
	if (out == "" || out == "-") && in.json {
		return errors.New("with --json, give the file to write with -o")
	} else if out == "" || out == "-" {
		return f.Encode(in.out.w)
	}
	if err = f.Save(false); errors.Is(err, actions.ErrSnapshotExists) {
		if !in.confirm(yes, out+" holds another snapshot. Replace it?") {
			return fmt.Errorf("%s is left as it is: give another file with -o, or update it with `sightglass verify --update`", out)
		}
		err = f.Save(true)
	}
	if err != nil {
		return err
	}
	return in.reportSnapshot(f.File, out)
}

func (in *invocation) reportSnapshot(f *snapshot.File, path string) error {
	variables := []replay.Variable{}
	if replay.MayHaveVariables(f) {
		script, err := replay.Load(path)
		if err != nil {
			return err
		}
		variables = append(variables, script.Variables()...)
	}
	if in.json {
		return in.out.json(snapshotJSON{len(f.Calls), path, len(f.Tools), variables})
	}
	in.out.line(plain("Saved " + phrase.Count(len(f.Calls), "call") + " and " + phrase.Count(len(f.Tools), "tool") + " in " + path + "."))
	for _, v := range variables {
		in.out.line(plain("To verify it, set "), paint(bold, v.Name), plain(" to the "+v.Where+"."))
	}
	return nil
}
