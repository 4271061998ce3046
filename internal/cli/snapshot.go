package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"sightglass/internal/analysis/project"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/snapshot"
	"sightglass/internal/playback/golden"
	"sightglass/internal/playback/replay"
	"sightglass/internal/process/launch"
)

func snapshotCommand(in *invocation) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "snapshot [SESSION] -o FILE",
		Short: "Save a session as a regression test",
		Long: "Write a session's calls and results as YAML, with noise normalised and with secrets and home paths\n" +
			"taken out. `sightglass verify` runs it. More rules come from the nearest " + project.FileName + ".",
		Example: "  sightglass snapshot notes -o snapshots/search.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return in.saveSnapshot(sessionRef(args), out) },
	}
	cmd.Flags().StringVarP(&out, "out", "o", "", "the `file` to write (default: standard output)")
	return in.reports(cmd)
}

// snapshotRules are those of the project that a file is in, or else of the working folder's.
func snapshotRules(near string) (*project.File, golden.Rules, error) {
	file, err := project.Find(filepath.Dir(near))
	if err == nil && file.Path == "" {
		file, err = project.Find(".")
	}
	if err != nil {
		return nil, golden.Rules{}, err
	}
	rules, err := golden.RulesOf(file, launch.Here())
	return file, rules, err
}

func (in *invocation) saveSnapshot(ref, out string) error {
	_, rules, err := snapshotRules(out)
	if err != nil {
		return err
	}
	l, err := in.library()
	if err != nil {
		return err
	}
	defer l.Close()
	path, remove, err := fileOf(l, ref)
	defer remove()
	if err != nil {
		return err
	}
	f, notes, err := golden.TakeWithNotes(path, rules)
	if err != nil {
		return err
	}
	for _, note := range notes {
		in.warn("%s", note)
	}
	if (out == "" || out == "-") && in.json {
		return errors.New("with --json, give the file to write with -o")
	} else if out == "" || out == "-" {
		_, err := in.out.w.Write(f.Bytes())
		return err
	}
	if sameFile(path, out) {
		return fmt.Errorf("%s is the session itself: give another file", out)
	}
	if err := f.Write(out); err != nil {
		return fmt.Errorf("cannot write %s: %w", out, err)
	}
	return in.reportSnapshot(f, out)
}

func (in *invocation) reportSnapshot(f *snapshot.File, path string) error {
	script, err := replay.Load(path)
	if err != nil {
		return err
	}
	variables := append([]replay.Variable{}, script.Variables()...)
	if in.json {
		return in.out.json(map[string]any{"path": path, "calls": len(f.Calls), "tools": len(f.Tools), "variables": variables})
	}
	in.out.line(plain("Saved " + phrase.Count(len(f.Calls), "call") + " and " + phrase.Count(len(f.Tools), "tool") + " in " + path + "."))
	for _, v := range variables {
		in.out.line(plain("To verify it, set "), paint(bold, v.Name), plain(" to the "+v.Where+"."))
	}
	return nil
}
