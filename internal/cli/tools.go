package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sightglass/configfinder"
	"sightglass/internal/actions"
	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/relay/toolrules"
	"sightglass/internal/sessions/readable"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/stats"
	"sightglass/internal/sessions/timeline"
)

type toolsJSON struct {
	Protocol string     `json:"protocol"`
	Client   peerJSON   `json:"client"`
	Server   peerJSON   `json:"server"`
	Tokens   int64      `json:"estimatedTokens"`
	OnDemand bool       `json:"onDemand"`
	Tools    []toolJSON `json:"tools"`
}

type peerJSON struct {
	Name         string   `json:"name"`
	Version      string   `json:"version"`
	Capabilities []string `json:"capabilities"`
}

type toolJSON struct {
	groupJSON
	Description string          `json:"description"`
	Tokens      int64           `json:"estimatedTokens"`
	Rules       []string        `json:"rules,omitempty"` // `blocked`, `hidden`, or both
	Definition  json.RawMessage `json:"definition,omitempty"`
}

func newPeerJSON(p session.Peer) peerJSON {
	return peerJSON{p.Name, p.Version, append([]string{}, readable.Capabilities(p.Capabilities)...)}
}

func toolsCommand(in *invocation) *cobra.Command {
	var verbose, accept, dryRun bool
	var server connectFlags
	cmd := in.reports(&cobra.Command{
		Use:     "tools [SESSION | -- COMMAND [ARG...] | --url URL]",
		Short:   "List a session's tools, what each costs in tokens, and both sides' capabilities",
		Long:    "List the tools of the server's last listing, then any others that were called or have a rule.\n" + startHelp + "\n\n" + sessionHelp,
		Example: "  sightglass tools notes\n  sightglass tools --json | jq '.tools[].definition'\n  sightglass tools -- node build/server.js",
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, err := server.takeArguments(cmd, args)
			if err == nil && accept && server.typed() {
				return errors.New("--accept is for an entry: give its name")
			} else if err == nil && accept {
				return in.acceptDefinitions(cmp.Or(ref, server.against.Entry), dryRun)
			}
			if err == nil && server.wantsStart(in, ref) {
				ref, err = server.healthySurvey(cmd.Context(), in)
			}
			if args = []string{ref}; err != nil {
				return err
			}
			slow := in.viewerSettings().Slow
			all, err := in.readTimelines(args, false)
			if err != nil {
				return err
			}
			defer all.close()
			defer in.noteEndings(all)
			var rules []toolrules.Rule
			if caller, err := in.caller(); err == nil && actions.RuleScope(new(caller.Summarise(all[0].Path, all[0].Header))) != nil {
				if rules, err = toolrules.Load(caller.Home); err != nil {
					in.warn("%v", err)
				}
			}
			tools := stats.Tools(all[0], stats.Of(all, slow).ByTool, rules)
			j := newToolsJSON(all[0], tools, rules)
			if in.json {
				return in.out.json(j)
			}
			in.printTools(j, tools, verbose)
			in.noteChanges(all[0].Path, all[0].Header)
			return nil
		},
	})
	cmd.Flags().BoolVar(&accept, "accept", false, "accept the changes to this server's tool definitions")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "with --accept, show the changes and accept nothing")
	in.bindSelection(cmd.Flags())
	server.bindConnect(cmd)
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "also print each definition, with its schema")
	return cmd
}

func newToolsJSON(t *timeline.Timeline, tools []*stats.Tool, rules []toolrules.Rule) toolsJSON {
	j := toolsJSON{Protocol: t.Protocol, Client: newPeerJSON(t.Client), Server: newPeerJSON(t.Server), Tools: []toolJSON{}}
	if client := configfinder.ClientByID(t.Header.Client); client != nil {
		j.OnDemand = client.LoadsOnDemand
	}
	for _, tool := range tools {
		described := toolJSON{newGroupJSON(&tool.Group), tool.Description, tool.Tokens, nil, embedded(tool.Definition)}
		for _, r := range rules {
			if r.Tool == tool.Name && r.Covers(t.Header.Client, t.Header.Name) {
				described.Rules = append(described.Rules, r.State())
			}
		}
		j.Tools, j.Tokens = append(j.Tools, described), j.Tokens+tool.Tokens
	}
	return j
}

func (in *invocation) printTools(j toolsJSON, tools []*stats.Tool, verbose bool) {
	peer := func(label string, p peerJSON) []span {
		return []span{paint(dim, label), plain(cmp.Or(p.Name, "unknown") + " " + p.Version), paint(dim, strings.Join(p.Capabilities, ", "))}
	}
	in.out.table(nil, [][]span{{paint(dim, "Protocol"), plain(cmp.Or(j.Protocol, "unknown"))}, peer("Client", j.Client), peer("Server", j.Server)})
	if len(tools) == 0 {
		in.note("No tool was listed or called in this session.")
		return
	}
	var rows [][]span
	for i, tool := range tools {
		tokens, average, p95, about := "", "", "", "(not listed)"
		if tool.Definition != "" {
			tokens, about = fmt.Sprint(tool.Tokens), jsonrpc.Clip(phrase.OneLine(tool.Description), 60)
		}
		if tool.Calls > tool.Blocked {
			average, p95 = phrase.Duration(tool.Average), phrase.Duration(tool.P95)
		}
		rows = append(rows, []span{
			paint(bold, tool.Name), plain(tokens), plain(fmt.Sprint(tool.Calls)), failures(int64(tool.Failed)), plain(average), plain(p95),
			paint(cyan, strings.Join(j.Tools[i].Rules, ", ")), paint(dim, about),
		})
	}
	in.out.line()
	in.out.table([]string{"TOOL", "TOKENS", "CALLS", "FAILED", "AVERAGE", "P95", "RULE", "DESCRIPTION"}, rows)
	in.out.line()
	in.out.line(plain("The definitions take an estimated " + phrase.Count(j.Tokens, "token") + " of the model's context."))
	if j.OnDemand {
		in.out.line(plain("This client loads them on demand, so they do not cost that much on every turn."))
	}
	for _, tool := range tools {
		if verbose && tool.Definition != "" {
			in.out.line()
			in.out.lines(readable.Indent(tool.Definition))
		}
	}
}
