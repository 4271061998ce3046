package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/analysis/project"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

type checkOptions struct {
	*invocation
	project.Check
	reportFlags
	server                 connectFlags
	sarif, output, explain string
	listSkipped            bool
}

func checkCommand(in *invocation) *cobra.Command {
	c := &checkOptions{invocation: in}
	cmd := &cobra.Command{
		Use:   "check [SESSION | FOLDER | -- COMMAND [ARG...] | --url URL]",
		Short: "Say what is wrong in a session, whose fault it is, and what to change",
		Long: "It exits 1 if it finds an error (or a warning, with --strict), and otherwise 2 if a session has no messages.\n" +
			"A rule is skipped if the recording does not have what it needs. " +
			"Defaults come from the nearest " + project.FileName + ".\nGiven a FOLDER, it checks every trace in it.\n" + startHelp + "\n\n" + sessionHelp,
		Example: "  sightglass check notes\n  sightglass check -- node build/server.js\n  sightglass check --client cursor notes\n" +
			"  sightglass check --strict traces/ --junit report.xml\n  sightglass check --explain stdout-pollution",
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.Strict, "strict", false, "fail on warnings too")
	flags.StringVar(&c.Client, "client", "", "apply the limits of this `client`, in place of the one that made the session")
	flags.StringSliceVar(&c.Off, "off", nil, "switch these `rules` off")
	flags.StringSliceVar(&c.On, "on", nil, "switch these `rules` on")
	flags.StringVar(&c.Baseline, "baseline", "", "compare the tool definitions with those of this `session`")
	flags.IntVar(&c.OtherTools, "other-tools", 0, "the `number` of tools that the client has from other servers")
	flags.DurationVar(&c.SlowStart, "slow-start", 0, "report a first reply that takes at least this `time` (default 5s)")
	flags.DurationVar(&c.SlowCall, "slow-call", 0, "report a call that takes at least this `time` (default 5s)")
	flags.IntVar(&c.MaxTools, "max-tools", 0, "the largest `number` of tools (default: the client's limit)")
	flags.IntVar(&c.MaxDescription, "max-description", 0, "the most `characters` in a description (default: the client's limit)")
	flags.IntVar(&c.MaxResult, "max-result", 0, "the most `characters` in a result (default: the client's limit)")
	flags.Int64Var(&c.MaxMessage, "max-message", 0, "the most `bytes` in a message (default: the client's limit)")
	flags.StringVarP(&c.output, "output", "o", "", "print to this `file`")
	flags.StringVar(&c.sarif, "sarif", "", "also write a SARIF report to this `file`")
	flags.BoolVar(&c.listSkipped, "skipped", false, "list the skipped rules, and why")
	flags.StringVar(&c.explain, "explain", "", "describe this `rule`, and check nothing")
	flags.StringVar(&in.where.Config, "config", "", "look for the entry to start only in this config `file`")
	flags.StringVar(&in.where.Project, "project", "", "also look for the entry in this project `folder` (default: the current one)")
	c.server.bindConnect(cmd)
	c.bindReport(in, cmd, "sarif")
	return cmd
}

func (c *checkOptions) run(cmd *cobra.Command, args []string) error {
	flags := cmd.Flags()
	if flags.Changed("explain") {
		text, err := lint.Explain(c.explain)
		c.out.lines(text)
		return err
	}
	if err := c.vetFlags(); err != nil {
		return err
	}
	if err := c.addProject(flags); err != nil {
		return err
	}
	ref, err := c.server.takeArguments(cmd, args)
	if err != nil {
		return err
	}
	paths, folder, err := c.findTraces(ref)
	if folder || !c.server.wantsStart(c.invocation, ref) {
		if err != nil {
			return err
		}
		return c.judge(ref, paths, folder)
	}
	c.server.judged = c.output == "" && c.format == "text"
	path, listed, err := c.server.survey(cmd.Context(), c.invocation)
	if err == nil {
		err = c.judge(path, []string{path}, false)
	}
	if err == nil && !listed { // whatever the rules make of it, a server that does not work never passes
		return exitFailed
	}
	return err
}

func (c *checkOptions) judge(ref string, paths []string, folder bool) error {
	survey := lazySurvey{in: c.invocation}
	defer survey.close()
	c.Setup = survey.setupOf
	// Little stays live, so the default would collect every few megabytes.
	debug.SetGCPercent(400)
	budget.atMost(160 << 20)

	var all []checked
	var unread []error
	failures := make([]error, len(paths))
	bar := c.startProgress("Checking")
	for i, path := range paths {
		var results []checked
		results, failures[i] = c.check(path, folder)
		all = append(all, results...)
	}
	bar.stop()
	// Other files may share a folder with traces. A trace that cannot be read is never passed over.
	for i, err := range failures {
		if err != nil && (!folder || !c.passOver(paths[i], err)) {
			unread = append(unread, err)
		}
	}
	if len(all) == 0 {
		return cmp.Or(append(unread, fmt.Errorf("there are no traces in %s", ref))...)
	}
	if err := errors.Join(append(unread, c.report(all))...); err != nil || c.passed(all) {
		return err
	} else if slices.ContainsFunc(all, c.failed) {
		return exitFailed
	}
	return exitCouldNotRun
}

func (c *checkOptions) vetFlags() error {
	if err := c.vetReport(c.json, c.output, c.sarif); err != nil {
		return err
	}
	if min(int64(c.SlowStart), int64(c.SlowCall), c.MaxMessage, int64(min(c.OtherTools, c.MaxTools, c.MaxDescription, c.MaxResult))) < 0 {
		return errors.New("a threshold cannot be negative")
	}
	for _, id := range slices.Concat(c.Off, c.On) {
		if err := project.VetRule(id); err != nil {
			return err
		}
	}
	if c.Client == "" {
		return nil
	}
	return project.VetClient(c.Client)
}

// addProject fills in what the flags leave open from the project's file.
func (c *checkOptions) addProject(flags *pflag.FlagSet) error {
	file, err := project.Find(".")
	if err != nil {
		return err
	}
	p := file.Check
	if !flags.Changed("strict") {
		c.Strict = p.Strict
	}
	c.Off = append(c.Off, slices.DeleteFunc(p.Off, func(id string) bool { return slices.Contains(c.On, id) })...)
	c.On = append(c.On, p.On...)
	c.Client, c.OtherTools = cmp.Or(c.Client, p.Client), cmp.Or(c.OtherTools, p.OtherTools)
	c.SlowStart, c.SlowCall = cmp.Or(c.SlowStart, p.SlowStart), cmp.Or(c.SlowCall, p.SlowCall)
	c.MaxTools, c.MaxDescription = cmp.Or(c.MaxTools, p.MaxTools), cmp.Or(c.MaxDescription, p.MaxDescription)
	c.MaxResult, c.MaxMessage = cmp.Or(c.MaxResult, p.MaxResult), cmp.Or(c.MaxMessage, p.MaxMessage)
	if c.Baseline == "" {
		c.Baseline = p.Baseline
		return nil
	}
	c.Baseline, err = c.findSession(c.Baseline)
	return err
}

// findTraces takes a bare word first as a session, as other commands do, and then as a folder.
func (c *checkOptions) findTraces(ref string) (paths []string, folder bool, err error) {
	if ref == "-" {
		return []string{ref}, false, nil
	}
	path, err := c.findSession(ref)
	if _, unknown := errors.AsType[library.NotFoundError](err); !unknown {
		return []string{path}, false, err
	}
	if info, failure := os.Stat(ref); failure != nil || !info.IsDir() {
		return nil, false, err
	}
	paths, err = traceFiles(ref)
	return paths, true, err
}

// check judges every session in a file. A snapshot is no recording, so it counts only if it was named.
func (c *checkOptions) check(path string, inFolder bool) (all []checked, err error) {
	var checker *lint.Checker
	if path == "-" {
		path = ""
		checker, err = lint.Read(os.Stdin, standardInput, c.Options)
	} else {
		checker, err = lint.Open(path, c.Options, session.Observer{})
	}
	if err != nil {
		return nil, err
	}
	defer checker.Close()
	if inFolder && checker.Header.Origin == trace.FromSnapshot {
		return nil, nil
	}
	for one, others := checker, checker.Others; ; others = others[1:] {
		if err := one.ReadAll(); err != nil {
			return all, err
		}
		report := one.Report()
		if all = append(all, checked{one.Header.ID, one.Header.Name, path, one.Live, report.Notes, report}); len(others) == 0 {
			return all, nil
		}
		if one, err = lint.Read(bytes.NewReader(others[0]), checker.Path, c.Options); err != nil {
			return all, err
		}
	}
}
