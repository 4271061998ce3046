package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sightglass/internal/actions"
	"sightglass/internal/base/bom"
	"sightglass/internal/base/phrase"
	"sightglass/internal/playback/replay"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/readable"
	"sightglass/internal/sessions/session"
)

type callRun struct {
	*invocation
	connectFlags
	tool, prompt, resource, arguments string
	reveal                            bool
}

// answerJSON is how one call went. Result is null unless the server gave one.
type answerJSON struct {
	Status session.Status  `json:"status"`
	Result json.RawMessage `json:"result"`
	Error  string          `json:"error"`
	// RPCError is the whole of a JSON-RPC error, with its code.
	RPCError json.RawMessage `json:"rpcError,omitempty"`
	Session  string          `json:"session,omitempty"` // the id of the recording
}

func newAnswerJSON(step *replay.Step, cause, id string) answerJSON {
	return answerJSON{step.Status, embedded(step.Result), cause, embedded(step.Error), id}
}

func callCommand(in *invocation) *cobra.Command {
	c := &callRun{invocation: in}
	cmd := &cobra.Command{
		Use:   "call [NAME] --tool T|--prompt P|--resource URI [-- COMMAND [ARG...] | --url URL]",
		Short: "Start a server, and call a tool, get a prompt or read a resource",
		Long: "Make one call, and print its result. The server is the entry NAME, started as its client would start it,\n" +
			"or the command after --, or the remote server at --url.\n" +
			"It asks before it calls a tool that is not marked read-only. The call is recorded.\n" +
			"It exits 1 if the call failed, or the server crashed or hung, and 2 if the call could not be made.",
		Example: "  sightglass call notes --tool search --arguments '{\"query\": \"invoice\"}'\n" +
			"  sightglass call --tool search --arguments '{\"query\": \"invoice\"}' --json -- node build/server.js",
		RunE: func(cmd *cobra.Command, args []string) error {
			name, err := c.takeArguments(cmd, args)
			if c.against.Entry = cmp.Or(c.against.Entry, name); err != nil {
				return err
			} else if c.against.Entry == "" && !c.typed() {
				return errors.New("give the name of a server, " + orGiven)
			}
			return c.reportUncalled(c.run(cmd.Context()))
		},
	}
	c.bindConnect(cmd)
	flags := cmd.Flags()
	in.bindSelection(flags)
	flags.StringVar(&c.tool, "tool", "", "call the tool with this `name`")
	flags.StringVar(&c.prompt, "prompt", "", "get the prompt with this `name`")
	flags.StringVar(&c.resource, "resource", "", "read the resource with this `URI`, which can be a URI template that --arguments fills in")
	flags.StringVar(&c.arguments, "arguments", "", "the arguments as a `JSON` object, or - to read them from standard input")
	flags.BoolVar(&c.reveal, "reveal", false, "print the result without hiding its secrets; the recording still hides them")
	cmd.MarkFlagsMutuallyExclusive("tool", "prompt", "resource")
	return in.reports(cmd)
}

func (c *callRun) call() (call actions.Call, err error) {
	if c.arguments == "-" {
		text, err := io.ReadAll(os.Stdin)
		if err != nil {
			return call, err
		}
		c.arguments = string(bom.Decode(text))
	}
	call = actions.Call{Kind: actions.Tool, Name: cmp.Or(c.tool, c.prompt, c.resource), Arguments: c.arguments}
	switch {
	case call.Name == "":
		return call, errors.New("say what to call with --tool, --prompt or --resource: `sightglass tools` lists a server's tools")
	case c.prompt != "":
		call.Kind = actions.Prompt
	case c.resource != "" && c.arguments != "" && strings.Contains(c.resource, "{"):
		call.Kind = actions.Template
	case c.resource != "":
		call.Kind = actions.Resource
	}
	return call, call.Vet()
}

func (c *callRun) run(ctx context.Context) error {
	call, err := c.call()
	if err != nil {
		return err
	}
	starting, stop := interruptible(ctx)
	live, target, err := c.connect(starting, c.invocation)
	stop() // so that Ctrl+C works at a question
	if failed, is := errors.AsType[*replay.StartError](err); is {
		return c.reportUnstarted(failed)
	} else if err != nil {
		return err
	}
	defer live.Close()
	plan, err := actions.PlanCall(live, call, nil)
	if _, is := errors.AsType[replay.MissingError](err); is {
		return errors.New("the arguments hold " + redact.Marker + ", which is never sent: put the value in its place")
	} else if err != nil {
		return err
	} else if !plan.ReadOnly && !c.confirm(c.yes, whyRisky(live, call)+" Call it?") {
		return errors.New("nothing was called")
	}
	limit := cmp.Or(c.timeout, replay.DefaultTimeout)
	ctx, stop = interruptible(ctx)
	defer stop()
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	number, err := plan.Send(timed, actions.Consent{Risky: true})
	sent, outcome := live.Wait(number), live.Close()
	switch {
	case ctx.Err() != nil:
		return errors.New("the call was cancelled; the server may have done the work already")
	case sent.Status == session.Cancelled && timed.Err() != nil:
		outcome.Failure = "The server did not answer " + sent.Title() + " within " + phrase.Duration(limit) + "."
	case sent.Status == session.Cancelled:
		outcome.Failure = "The call was cancelled. If the server needs an answer from you, use Try in the window."
	case err != nil:
		outcome.Failure = cmp.Or(outcome.Failure, err.Error())
	}
	if sent.Result+sent.Error == "" {
		sent.Status, sent.Cause = session.Failed, cmp.Or(outcome.Failure, sent.Cause)
	}
	return c.report(c.concealed(sent, target), outcome)
}

func whyRisky(live *replay.Live, call actions.Call) string {
	for _, o := range actions.Offers(live) {
		if o.Kind == call.Kind && o.Name == call.Name {
			return call.Name + " is not marked read-only, so it may change things."
		}
	}
	return "The server lists no tool named " + call.Name + "."
}

// concealed takes the secrets out of an answer, unless the user has asked for them.
func (c *callRun) concealed(sent replay.Sent, target actions.Target) replay.Sent {
	if c.reveal {
		return sent
	}
	redactor, removed := target.Redactor(), false
	_, _, _ = redactor.JSON([]byte(sent.Params)) // so that it knows a secret that the answer repeats
	for _, text := range []*string{&sent.Result, &sent.Error} {
		if out, kinds, err := redactor.JSON([]byte(*text)); err != nil {
			*text = redactor.String(*text)
		} else {
			*text, removed = string(out), removed || len(kinds) > 0
		}
	}
	if sent.Cause = redactor.String(sent.Cause); removed {
		c.note("Secrets in the answer are shown as %s; --reveal prints them.", redact.Marker)
	}
	return sent
}

func (c *callRun) report(sent replay.Sent, outcome replay.Outcome) (err error) {
	if c.json {
		err = c.out.json(newAnswerJSON(&sent.Step, sent.Cause, outcome.ID))
	} else if sent.Result+sent.Error != "" {
		c.out.blocks(readable.Result(sent.Response()))
	}
	if _ = c.out.flush(); outcome.Failure != "" { // Main reports a failure to write
		c.log.serverFailure(outcome.Failure, outcome.Stderr)
	}
	if sent.Status == session.OK {
		c.note("The call is recorded as session %s.", outcome.ID)
		return err
	}
	c.note("The call failed. It is recorded as session %s.", outcome.ID)
	return cmp.Or[error](err, exitFailed)
}

// reportUncalled gives --json an answer when an error stopped the call from being made.
func (c *callRun) reportUncalled(err error) error {
	if _, reported := errors.AsType[exitStatus](err); err != nil && !reported && c.json {
		_ = c.out.json(answerJSON{Status: session.Failed, Error: err.Error()}) // err matters more
	}
	return err
}

func (c *callRun) reportUnstarted(failed *replay.StartError) (err error) {
	if c.json {
		err = c.out.json(answerJSON{Status: session.Failed, Error: failed.Failure, Session: failed.ID})
	}
	if failed.Ran {
		return cmp.Or[error](err, exitFailed)
	}
	return cmp.Or[error](err, exitCouldNotRun)
}

// blocks prints a result for a person. A lone text has no label, so that it can be piped.
func (c *console) blocks(all []readable.Block) {
	for _, b := range all {
		switch {
		case b.Kind == readable.Image || b.Kind == readable.Audio || b.Kind == readable.Note && b.Label != "":
			c.line(paint(dim, "("+b.Label+"; --json has it as base64)"))
			continue
		case b.Label != "" && len(all) > 1:
			c.line(paint(dim, b.Label+":"))
		}
		c.lines(b.Text)
	}
}
