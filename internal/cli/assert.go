package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"sightglass/internal/analysis/assert"
	"sightglass/internal/analysis/report"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
)

type assertOptions struct {
	*invocation
	reportFlags
	rules string
	draft bool
}

type assertJSON struct {
	Session string          `json:"session"`
	Passed  int             `json:"passed"`
	Failed  int             `json:"failed"`
	Skipped int             `json:"skipped"`
	Results []assert.Result `json:"results"`
}

func assertCommand(in *invocation) *cobra.Command {
	a := &assertOptions{invocation: in}
	cmd := &cobra.Command{
		Use:   "assert --rules FILE [SESSION]",
		Short: "Check a session against rules of your own",
		Long: "Each rule prints PASS or FAIL with what it saw, or SKIP if the recording does not have what it needs.\n" +
			"The exit status is 0 only if every rule passes.\n\n" + sessionHelp,
		Example: "  sightglass assert --draft notes > rules.yaml\n  sightglass assert --rules rules.yaml notes --junit report.xml",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.run(args) },
	}
	cmd.Flags().StringVar(&a.rules, "rules", "", "the YAML `file` of rules, or - for standard input")
	cmd.Flags().BoolVar(&a.draft, "draft", false, "print a rules file that the session passes")
	a.bindReport(in, cmd)
	for _, flag := range []string{"rules", "format", "junit", "json"} {
		cmd.MarkFlagsMutuallyExclusive("draft", flag)
	}
	return cmd
}

func (a *assertOptions) run(args []string) error {
	var stream *session.Stream
	open := func(o session.Observer) (_ *session.Stream, err error) {
		stream, err = a.openSession(args, o)
		return stream, err
	}
	if a.draft {
		text, err := assert.DraftOn(open)
		a.out.lines(text)
		return err
	}
	switch {
	case a.rules == "":
		return errors.New("give a rules file with --rules; `sightglass assert --draft` prints one to start from")
	case a.rules == "-" && sessionRef(args) == "-":
		return errors.New("the rules and the session cannot both come from standard input")
	}
	if err := a.vetReport(a.json); err != nil {
		return err
	}
	rules, err := readAssertions(a.rules)
	if err != nil {
		return err
	}
	bar := a.startProgress("Reading")
	results, err := assert.RunOn(open, rules)
	if bar.stop(); err != nil {
		return err
	}
	return a.report(stream, results)
}

func readAssertions(path string) (rules []assert.Rule, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, fmt.Errorf("cannot read %s: %s", path, trace.Cause(err))
		}
		defer file.Close()
	}
	text, err := io.ReadAll(io.LimitReader(file, assert.MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %s", path, trace.Cause(err))
	}
	if rules, err = assert.Parse(text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rules, nil
}

func (a *assertOptions) report(s *session.Stream, results []assert.Result) (err error) {
	counts := map[assert.Status]int{}
	suite := report.Suite{Name: s.Header.Name}
	for _, r := range results {
		counts[r.Status]++
		suite.Cases = append(suite.Cases, report.Case{Name: r.Rule, Status: report.Status(r.Status), Message: r.Saw, Detail: fmt.Sprintf("%s:%d: %s", a.rules, r.Line, r.Saw)})
	}
	totals := assertJSON{s.Path, counts[assert.Passed], counts[assert.Failed], counts[assert.Skipped], results}
	xml := junitText(suite)
	switch a.format {
	case "json":
		err = a.out.json(totals)
	case "junit":
		a.out.lines(xml)
	default:
		labels := map[assert.Status]span{assert.Passed: paint(green, "PASS"), assert.Failed: paint(red, "FAIL"), assert.Skipped: paint(yellow, "SKIP")}
		for _, r := range results {
			a.out.line(labels[r.Status], plain("  "+r.Rule), paint(dim, "  "+r.Saw))
		}
		a.note("%d passed, %d failed, %d skipped in %s (%s).", totals.Passed, totals.Failed, totals.Skipped, s.Header.Name, s.Header.ID)
	}
	if err = errors.Join(err, saveReport(a.junit, xml)); err == nil && totals.Passed < len(results) {
		return exitFailed
	}
	return err
}
