package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sightglass/internal/formats/convert"
	"sightglass/internal/formats/trace"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/library"
)

func importCommand(in *invocation) *cobra.Command {
	return in.reports(&cobra.Command{
		Use:   "import FILE...",
		Short: "Add sessions from files, including other tools' recordings and clients' logs",
		Long: "FILE is a trace or transcript of Sightglass, a file of " + convert.Tools() + ",\n" +
			"or a log of " + convert.LogClients() + ".\n" +
			"Give a folder to import every such file in it, or - to read standard input. The copy is redacted by your settings,\n" +
			"and a session is never added twice. Other commands open these files without an import.",
		Example: "  sightglass import bug-report.jsonl\n  sightglass import ~/.greenlight/sessions sessions/*.yaml",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return in.importFiles(args) },
	})
}

func (in *invocation) redactionRules() redact.Rules {
	if caller, err := in.caller(); err == nil {
		return caller.RedactionRules()
	}
	return redact.Rules{}
}

func (in *invocation) importFiles(args []string) error {
	caller, err := in.caller()
	if err != nil {
		return err
	}
	importer, err := caller.NewImporter()
	if err != nil {
		return err
	}
	defer importer.Close()
	all, errs := []library.Imported{}, []error(nil)
	for _, arg := range args {
		paths, folder := []string{arg}, false
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			paths, err = traceFiles(arg)
			folder, errs = true, append(errs, err)
		}
		before := len(all)
		for _, path := range paths {
			imported, err := importer.Add(path)
			if all = append(all, imported...); !folder || !in.passOver(path, err) {
				errs = append(errs, err)
			}
		}
		if folder && len(all) == before {
			errs = append(errs, fmt.Errorf("there are no traces in %s", arg))
		}
	}
	if in.json {
		return errors.Join(append(errs, in.out.json(all))...)
	}
	for _, one := range all {
		if one.Added {
			in.out.line(plain(fmt.Sprintf("Imported session %s of %s from %s.", one.ID, one.Name, one.File)))
		} else {
			in.out.line(plain(fmt.Sprintf("Sightglass already has session %s of %s from %s.", one.ID, one.Name, one.File)))
		}
	}
	return errors.Join(errs...)
}

// traceFiles lists the files of a folder that may hold sessions.
func traceFiles(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		ext := strings.ToLower(filepath.Ext(entry.Name()))
		isLog := ext == ".log" && convert.DescribeLog(entry.Name()).Server != ""
		if !entry.IsDir() && (isLog || slices.Contains([]string{".jsonl", ".ndjson", ".json", ".yaml", ".yml"}, ext)) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}

// passOver reports whether a file of a folder failed only for being no trace, and warns if its name suggests one.
func (in *invocation) passOver(path string, err error) bool {
	foreign := errors.Is(err, trace.ErrNotTrace) || errors.Is(err, trace.ErrEmpty)
	if foreign && strings.EqualFold(filepath.Ext(path), ".jsonl") {
		in.warn("%v", err)
	}
	return foreign
}
