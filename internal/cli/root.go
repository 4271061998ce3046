// Package cli is the command line, a file for each command.
package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"sightglass/internal/actions"
	"sightglass/internal/base/lazy"
	"sightglass/internal/base/version"
	"sightglass/internal/debuglog"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/workspace"
)

// The exit statuses. The run command exits as its server did.
const (
	exitFailed      exitStatus = 1 // a failed check, or a difference
	exitCouldNotRun exitStatus = 2
)

// An exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// An invocation holds what every command shares.
type invocation struct {
	home, logDir string
	json         bool
	where        actions.Selection
	out          *console // results
	log          *console // everything else
}

type builder func(*invocation) *cobra.Command

type commandGroup struct {
	heading string
	members []builder
}

// commands lists every command under its heading, in the order of the help.
var commands = []commandGroup{
	{"Record", []builder{serversCommand, wrapCommand, unwrapCommand, loginCommand, logoutCommand, copyCommand, leftoversCommand, runCommand}},
	{"Control", []builder{restartCommand, blockCommand, unblockCommand, hideCommand, unhideCommand}},
	{"Repair", []builder{doctorCommand, byClient(launchCommand), historyCommand, restoreCommand}},
	{"Read", []builder{
		overviewCommand, byClient(sessionsCommand), byClient(callsCommand), byClient(tailCommand), byClient(statsCommand),
		toolsCommand, byClient(deleteCommand), uiCommand,
	}},
	{"Judge", []builder{checkCommand, byClient(assertCommand), failuresCommand, serveCommand, byClient(diffCommand)}},
	{"Reuse", []builder{callCommand, mockCommand, unmockCommand, replayCommand, byClient(snapshotCommand), verifyCommand, generateCommand, byClient(fuzzCommand)}},
	{"Move and tidy", []builder{byClient(exportCommand), importCommand, byClient(pruneCommand), byClient(pinCommand), byClient(unpinCommand)}},
	{"More", []builder{settingsCommand, uninstallCommand, demoCommand, versionCommand, demoServerCommand, endTreeCommand}},
}

// Main runs a command line and returns its exit status.
func Main(args []string) int {
	lazy.GrowStack()
	in := &invocation{out: newConsole(os.Stdout), log: newConsole(os.Stderr)}
	in.out.w = bufio.NewWriter(os.Stdout)
	groups := commands
	onlyRun := len(args) > 0 && args[0] == "run"
	if onlyRun { // every server's start waits for this, and building the rest takes half a millisecond
		groups = []commandGroup{{"Record", []builder{runCommand}}}
	}
	root := in.root(groups...)
	root.CompletionOptions.DisableDefaultCmd = onlyRun
	root.SetArgs(args)
	err := root.Execute()
	if flushed := in.out.flush(); err == nil {
		err = flushed
	}
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		debuglog.Note("ended", "status", int(status))
		return int(status)
	}
	debuglog.Failure("the command", err)
	in.log.lines("sightglass: " + err.Error())
	return int(exitCouldNotRun)
}

func (in *invocation) root(groups ...commandGroup) *cobra.Command {
	// Cobra would otherwise list Windows' processes at every start, to look for Explorer.
	cobra.MousetrapHelpText, cobra.EnableCommandSorting = "", false
	root := &cobra.Command{
		Use:           "sightglass",
		Short:         "See what passes between an AI client and its MCP servers",
		Example:       "  sightglass demo          # a live tour that needs nothing installed\n  sightglass wrap --all    # record every local server\n  sightglass ui            # watch in a browser",
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			if name := cmd.Name(); name != "run" && name != "ui" { // these have no one input, and must answer at once
				budget.start()
			}
			in.startDebugLog(cmd)
			in.upgradeProxy(cmd)
		},
	}
	// Cobra's own --version needs a template for this wording, and with text/template linked the linker can drop no unused method.
	asksVersion := root.Flags().BoolP("version", "v", false, "print the version")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*asksVersion {
			return cmd.Help()
		}
		in.out.line(plain("sightglass " + version.Number))
		return nil
	}
	redact.SetUserRules(in.redactionRules)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVar(&in.home, "home", "", "Sightglass's `folder` (default: $SIGHTGLASS_HOME, else ~/.sightglass)")
	root.PersistentFlags().StringVar(&in.logDir, "log-dir", "", "the `folder` of sessions (default: sessions in Sightglass's folder)")
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.heading, Title: group.heading + ":"})
		for _, build := range group.members {
			cmd := build(in)
			cmd.GroupID = group.heading
			root.AddCommand(cmd)
		}
		root.SetHelpCommandGroupID(group.heading)
		root.SetCompletionCommandGroupID(group.heading)
	}
	return root
}

// reports gives a command the --json flag.
func (in *invocation) reports(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&in.json, "json", false, "print JSON")
	return cmd
}

func (in *invocation) workspace() (*workspace.Workspace, error) {
	return workspace.Open(in.home, in.logDir)
}

// note tells the user something that is not a result, after the results so far.
func (in *invocation) note(format string, args ...any) {
	_ = in.out.flush() // Main reports a failure
	in.log.line(plain(fmt.Sprintf(format, args...)))
}

func (in *invocation) warn(format string, args ...any) {
	_ = in.out.flush()
	in.log.line(paint(yellow, "warning:"), plain(" "+fmt.Sprintf(format, args...)))
}
