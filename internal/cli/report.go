package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sightglass/internal/analysis/report"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

// reportFlags say how a command that passes or fails gives its verdict.
type reportFlags struct {
	format, junit string
	formats       []string
}

// bindReport adds --format, --junit and --json. The formats are those beside text, json and junit.
func (r *reportFlags) bindReport(in *invocation, cmd *cobra.Command, formats ...string) {
	r.formats = append([]string{"text", "json", "junit"}, formats...)
	last := len(r.formats) - 1
	cmd.Flags().StringVar(&r.format, "format", "text", "what to print: "+strings.Join(r.formats[:last], ", ")+" or "+r.formats[last])
	cmd.Flags().StringVar(&r.junit, "junit", "", "also write a JUnit report to this `file`")
	in.reports(cmd).MarkFlagsMutuallyExclusive("json", "format")
}

// vetReport settles the format. It also keeps a slip such as `verify --junit snapshots/*.yaml`
// from replacing a session with the JUnit report, or with one of the command's other files.
func (r *reportFlags) vetReport(json bool, files ...string) error {
	if r.format = strings.ToLower(r.format); json {
		r.format = "json"
	} else if !slices.Contains(r.formats, r.format) {
		return fmt.Errorf("%q is not a format. %s", r.format, phrase.DidYouMean(r.format, r.formats))
	}
	for _, path := range append(files, r.junit) {
		if holdsSession(path) {
			return fmt.Errorf("%s is a trace or a snapshot: write the report to another file", path)
		}
	}
	return nil
}

// holdsSession is true of one that is damaged or of a newer version too, and false of an earlier report.
func holdsSession(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	s, err := session.Open(path, session.Observer{})
	if err == nil {
		s.Close()
	}
	return !errors.Is(err, trace.ErrNotTrace) && !errors.Is(err, trace.ErrEmpty) && !errors.Is(err, os.ErrPermission)
}

// saveReport makes the folders above the file. Without a path it does nothing.
func saveReport(path, text string) error {
	if path == "" {
		return nil
	}
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

func junitText(suites ...report.Suite) string {
	var text strings.Builder
	_ = report.WriteJUnit(&text, suites...) // a builder takes everything
	return text.String()
}
