package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/analysis/report"
	"sightglass/internal/base/phrase"
	"sightglass/internal/sessions/session"
)

// checked is the verdict on one session.
type checked struct {
	ID     string   `json:"id"`
	Name   string   `json:"name"`
	Path   string   `json:"path"` // empty for standard input
	Live   bool     `json:"live"`
	Notes  []string `json:"notes"`
	report lint.Report
}

func (s checked) title() string { return s.Name + " (" + s.ID + ")" }

func (c *checkOptions) passed(all []checked) bool {
	return !slices.ContainsFunc(all, func(s checked) bool { return c.failed(s) || s.report.NoTraffic })
}

func (c *checkOptions) failed(s checked) bool { return slices.ContainsFunc(s.report.Findings, c.fails) }

func (c *checkOptions) fails(f lint.Finding) bool { return f.Severity.Fails(c.Strict) }

func (c *checkOptions) report(all []checked) error {
	var err error
	if c.output == "" {
		err = c.print(c.out, c.format, all)
	}
	for _, file := range [][2]string{{c.output, c.format}, {c.junit, "junit"}, {c.sarif, "sarif"}} {
		if path := file[0]; path != "" {
			var printed error
			text := captured(func(to *console) { printed = c.print(to, file[1], all) })
			err = errors.Join(err, printed, saveReport(path, text))
		}
	}
	return err
}

func (c *checkOptions) print(to *console, format string, all []checked) error {
	switch format {
	case "json":
		return to.json(c.asJSON(all))
	case "junit":
		to.lines(junitText(c.asSuites(all)...))
	case "sarif":
		var sessions []report.Session
		for _, s := range all {
			sessions = append(sessions, report.Session{Server: s.Name, Path: s.Path, Report: s.report})
		}
		dir, _ := os.Getwd() // without it, paths stay as they are
		return to.json(report.SARIF(dir, sessions...))
	default:
		for _, s := range all {
			c.printSession(to, s)
		}
		c.printTotal(to, all)
	}
	return nil
}

// printTotal ends the report of several sessions that did not all pass, so that its last line agrees with the exit status.
func (c *checkOptions) printTotal(to *console, all []checked) {
	if len(all) < 2 || c.passed(all) {
		return
	}
	failed, empty := 0, 0
	for _, s := range all {
		if c.failed(s) {
			failed++
		} else if s.report.NoTraffic {
			empty++
		}
	}
	tint := red
	if failed == 0 {
		tint = yellow
	}
	to.line(paint(tint, fmt.Sprintf("Of %d sessions, %d failed and %d could not be checked.", len(all), failed, empty)))
}

type checkJSON struct {
	Passed   bool          `json:"passed"`
	Findings []findingJSON `json:"findings"`
	Skipped  []skipJSON    `json:"skipped"` // the rules that did not apply, or lacked their evidence
	Sessions []checked     `json:"sessions"`
}

type findingJSON struct {
	lint.Finding
	Session string `json:"session"` // the session's id
	Server  string `json:"server"`
}

type skipJSON struct {
	lint.Skip
	Session string `json:"session"`
}

func (c *checkOptions) asJSON(all []checked) checkJSON {
	findings, skipped := []findingJSON{}, []skipJSON{}
	for _, s := range all {
		for _, f := range s.report.Findings {
			findings = append(findings, findingJSON{f, s.ID, s.Name})
		}
		for _, k := range s.report.Skipped {
			skipped = append(skipped, skipJSON{k, s.ID})
		}
	}
	slices.SortStableFunc(findings, func(a, b findingJSON) int { return cmp.Compare(a.Severity.Rank(), b.Severity.Rank()) })
	return checkJSON{c.passed(all), findings, skipped, all}
}

// asSuites gives each rule a case, which fails exactly when the rule fails the check.
func (c *checkOptions) asSuites(all []checked) (suites []report.Suite) {
	for _, s := range all {
		suite := report.Suite{Name: s.title()}
		if s.report.NoTraffic {
			suite.Cases = append(suite.Cases, report.Case{Name: "traffic", Status: report.Failed, Type: "error", Message: s.report.Notes[0]})
		}
		if slices.Contains(s.Notes, session.NoEnding) {
			suite.Cases = append(suite.Cases, report.Case{Name: "ending", Status: report.Skipped, Message: session.NoEnding})
		}
		for _, rule := range s.report.Ran {
			one := report.Case{Name: rule, Status: report.Passed}
			for _, f := range s.report.Findings {
				if f.Rule != rule {
					continue
				}
				one.Detail += captured(func(to *console) { printFinding(to, f) })
				if c.fails(f) && one.Status == report.Passed {
					one.Status, one.Type, one.Message = report.Failed, string(f.Severity), f.Message
				}
			}
			suite.Cases = append(suite.Cases, one)
		}
		for _, skip := range s.report.Skipped {
			suite.Cases = append(suite.Cases, report.Case{Name: skip.Rule, Status: report.Skipped, Message: skip.Reason})
		}
		suites = append(suites, suite)
	}
	return suites
}

func (c *checkOptions) printSession(to *console, s checked) {
	for _, f := range s.report.Findings {
		printFinding(to, f)
	}
	if c.listSkipped {
		var rows [][]span
		for _, skip := range s.report.Skipped {
			rows = append(rows, []span{paint(dim, "skipped"), plain(skip.Rule), paint(dim, skip.Reason)})
		}
		to.table(nil, rows)
	}
	verdict := paint(green, "PASS")
	if c.failed(s) {
		verdict = paint(red, "FAIL")
	} else if s.report.NoTraffic {
		verdict = paint(yellow, "NOT CHECKED")
	}
	for _, note := range s.Notes {
		to.line(paint(yellow, note))
	}
	more := "."
	if !c.listSkipped && len(s.report.Skipped) > 0 {
		more = " (--skipped says why)."
	}
	if s.Live {
		more += " The session is still live."
	}
	to.line(verdict, plain(fmt.Sprintf("  %s: %s, %s. %s ran, %d skipped%s", s.title(),
		phrase.Count(s.report.Count(lint.Error), "error"), phrase.Count(s.report.Count(lint.Warning), "warning"),
		phrase.Count(len(s.report.Ran), "rule"), len(s.report.Skipped), more)))
}

var faultWords = map[lint.Fault]string{
	lint.ServerFault: "server's fault", lint.ClientFault: "client's fault", lint.SetupFault: "set-up's fault", lint.UnknownFault: "cause unknown",
}

func printFinding(to *console, f lint.Finding) {
	const shown = 3 // pieces of evidence
	about := []string{faultWords[f.Fault]}
	if f.Count > 1 {
		about = append(about, phrase.Times(f.Count))
	}
	if len(f.Clients) > 0 {
		about = append(about, "affects "+phrase.List(f.Clients))
	}
	tint := map[lint.Severity]colour{lint.Error: red, lint.Warning: yellow, lint.Info: cyan}[f.Severity]
	to.line(paint(tint, string(f.Severity)), plain("  "), paint(bold, f.Rule), paint(dim, "  "+strings.Join(about, ", ")))
	to.line(plain("  " + f.Message))
	for _, e := range f.Evidence[:min(len(f.Evidence), shown)] {
		switch {
		case e.Text == "" || f.Quotes(e):
			to.line(paint(dim, fmt.Sprintf("    see record %d", e.Seq)))
		case e.Seq <= 0: // it is about the whole session
			to.line(plain("    " + e.Text))
		default:
			to.line(paint(dim, fmt.Sprintf("    record %d: ", e.Seq)), plain(e.Text))
		}
	}
	to.line(paint(green, "  Fix: "), plain(f.Fix))
	to.line()
}
