package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/base/home"
	"sightglass/internal/debuglog"
	"sightglass/internal/process/launch"
	"sightglass/internal/relay/toolrules"
	"sightglass/internal/sessions/library"
)

type ruleJSON struct {
	Client string `json:"client"` // empty for every client
	Server string `json:"server"`
	Tool   string `json:"tool"`
	Action string `json:"action"` // `block` or `hide`
}

// A ruleChange is one of the four commands that set and remove rules.
type ruleChange struct{ hide, on bool }

func blockCommand(in *invocation) *cobra.Command {
	return ruleChange{on: true}.command(in, &cobra.Command{
		Use:   "block [SERVER TOOL...]",
		Short: "Stop calls of a tool from reaching its server",
		Long: "Answer calls of a tool with an error, so that they never reach the server. It takes effect at once, without a restart.\n" +
			"With no arguments, list what is blocked and hidden.",
		Example: "  sightglass block files write_file move_file",
	})
}

func unblockCommand(in *invocation) *cobra.Command {
	return ruleChange{}.command(in, &cobra.Command{
		Use: "unblock SERVER TOOL...", Short: "Let a blocked tool be called again", Example: "  sightglass unblock files write_file",
	})
}

func hideCommand(in *invocation) *cobra.Command {
	return ruleChange{hide: true, on: true}.command(in, &cobra.Command{
		Use:   "hide [SERVER TOOL...]",
		Short: "Leave a tool out of its server's list",
		Long: "Leave a tool out of tools/list. A client that knows its name can still call it, unless it is also blocked.\n" +
			"With no arguments, list what is blocked and hidden.",
		Example: "  sightglass hide github delete_repository --client cursor",
	})
}

func unhideCommand(in *invocation) *cobra.Command {
	return ruleChange{hide: true}.command(in, &cobra.Command{
		Use: "unhide SERVER TOOL...", Short: "List a hidden tool again", Example: "  sightglass unhide github delete_repository",
	})
}

func (c ruleChange) command(in *invocation, cmd *cobra.Command) *cobra.Command {
	var client string
	cmd.Flags().StringVar(&client, "client", "", "only for this client, by `id` (default: every client)")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		dir, err := home.Find(in.home)
		if err != nil {
			return err
		}
		if known := configfinder.ClientByID(strings.ToLower(client)); known != nil {
			client = known.ID
		}
		switch {
		case len(args) == 0 && c.on:
			return in.listRules(dir, client)
		case len(args) < 2 || slices.Contains(args, ""):
			return fmt.Errorf("give a server and its tools, as in `%s`", strings.TrimSpace(cmd.Example))
		}
		if err := c.apply(in, dir, client, args[0], args[1:]); err != nil || !in.json {
			return err
		}
		return in.listRules(dir, "")
	}
	return in.reports(cmd)
}

func (c ruleChange) apply(in *invocation, dir home.Dir, client, server string, tools []string) error {
	state := toolrules.Rule{Hide: c.hide}.State()
	var results, warnings []string
	err := toolrules.Update(dir, func(rules []toolrules.Rule) []toolrules.Rule {
		for _, tool := range tools {
			rule := toolrules.Rule{Client: client, Server: server, Tool: tool, Hide: c.hide}
			subject := tool + " of " + server
			if c.on {
				if !slices.Contains(rules, rule) {
					rules = append(rules, rule)
				}
				results = append(results, subject+" is "+state+" for "+clientOrAll(client)+".")
				continue
			}
			before := len(rules)
			rules = slices.DeleteFunc(rules, func(r toolrules.Rule) bool {
				return r.Server == server && r.Tool == tool && r.Hide == c.hide && (client == "" || r.Client == client)
			})
			switch rule.Client = ""; {
			case slices.Contains(rules, rule):
				warnings = append(warnings, subject+" is still "+state+" for every client; leave out --client to change that")
			case len(rules) == before:
				warnings = append(warnings, subject+" was not "+state+"; `sightglass block` lists the rules")
			default:
				results = append(results, subject+" is no longer "+state+" for "+cmp.Or(client, "any client")+".")
			}
		}
		return rules
	})
	if err != nil {
		return err
	}
	for _, result := range results {
		if !in.json {
			in.out.line(plain(result))
		}
	}
	for _, warning := range warnings {
		in.warn("%s", warning)
	}
	if c.on {
		in.warnIfUnrecorded(toolrules.Rule{Client: client, Server: server})
		in.warnIfUnmatched(toolrules.Rule{Client: client, Server: server}, tools)
	}
	return nil
}

func clientOrAll(client string) string { return cmp.Or(client, "every client") }

// warnIfUnmatched says which of the names are no tool of the server. Their rules stay, since a server can gain tools.
func (in *invocation) warnIfUnmatched(r toolrules.Rule, tools []string) {
	caller, err := in.caller()
	if err != nil {
		return
	}
	known := caller.KnownTools(r)
	for _, tool := range tools {
		if doubt, _ := known.Doubt(tool); doubt != "" {
			in.warn("the rule does nothing for now: %s", doubt)
		}
	}
}

// warnIfUnrecorded says when no proxy is known that would apply a rule.
func (in *invocation) warnIfUnrecorded(r toolrules.Rule) {
	c, err := in.findConfigs()
	if err != nil {
		return
	}
	entries := c.Where(func(s *configfinder.Server) bool { return r.Covers(s.File.Client.ID, s.Name) })
	if slices.ContainsFunc(entries, func(s *configfinder.Server) bool { return s.Wrapped && s.RecordedAs() == r.Server }) {
		return
	}
	l := library.New(cmp.Or(in.logDir, c.Home.Sessions()), c.Home.Cache())
	defer l.Close()
	debuglog.Failure("listing the sessions", l.Scan()) // a folder that cannot be read knows no server
	sessions := slices.DeleteFunc(l.List(), func(s library.Summary) bool { return !r.Covers(s.Client, s.Name) })
	switch {
	case slices.ContainsFunc(sessions, func(s library.Summary) bool { return s.Live }):
	case len(entries) > 0:
		in.warn("no wrapped server is named %s, so the rule does nothing until you run `%s`", r.Server, launch.Hint("wrap", r.Server))
	case len(sessions) == 0:
		in.warn("no config or session of %s has a server named %q; `sightglass servers` lists them", cmp.Or(r.Client, "any client"), r.Server)
	}
}

func (in *invocation) listRules(dir home.Dir, client string) error {
	rules, err := toolrules.Load(dir)
	if err != nil {
		return err
	}
	list, rows := []ruleJSON{}, [][]span{}
	for _, r := range rules {
		if client != "" && !r.Covers(client, r.Server) {
			continue
		}
		action, state := "block", paint(red, "blocked")
		if r.Hide {
			action, state = "hide", paint(yellow, "hidden")
		}
		list = append(list, ruleJSON{r.Client, r.Server, r.Tool, action})
		rows = append(rows, []span{plain(r.Server), paint(bold, r.Tool), state, plain(clientOrAll(r.Client))})
	}
	switch {
	case in.json:
		return in.out.json(list)
	case len(rows) == 0:
		in.note("No tool is blocked or hidden. To block one, run `sightglass block SERVER TOOL`.")
	default:
		in.out.table([]string{"SERVER", "TOOL", "RULE", "CLIENT"}, rows)
	}
	return nil
}
