package app

import (
	"errors"

	"github.com/tidwall/gjson"

	"sightglass/internal/actions"
	"sightglass/internal/analysis/diff"
	"sightglass/internal/sessions/readable"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

var errNoCall = errors.New("that call is no longer listed")

type sentItem struct {
	Number   int            `json:"number"`
	Title    string         `json:"title"`
	Preview  string         `json:"preview"`
	Status   session.Status `json:"status"`
	Progress float64        `json:"progress"`
	Total    float64        `json:"total"`
	Item     *item          `json:"item"`   // in the recording; nil until it is there
	Resent   bool           `json:"resent"` // it repeats a recorded call
}

type sendOrder struct {
	Key    string            `json:"key"`
	Call   actions.Call      `json:"call"`
	Values map[string]string `json:"values"`
	Risky  bool              `json:"risky"`
	// Original is the recorded call that this one repeats, if any.
	Original *item `json:"original"`
}

type sentRef struct {
	Key    string `json:"key"`
	Number int    `json:"number"`
}

// send answers at once. The page follows the call through describeConnection.
func (ui *tryScreen) send(o sendOrder) (sentRef, error) {
	c, err := ui.connected(o.Key)
	if v, broken := syntaxFault(o.Call.Arguments); err == nil && broken {
		err = errors.New(v.Text)
	}
	if err == nil && o.Original != nil && ui.sessions.permit(o.Original.Session) != nil {
		o.Original = nil
	}
	var plan *actions.CallPlan
	if err == nil {
		plan, err = actions.PlanCall(c.live, o.Call, o.Values)
	}
	if err != nil {
		return sentRef{}, err
	}
	number, err := plan.Send(ui.ctx, actions.Consent{Risky: o.Risky})
	if err == nil {
		shown, redactor := o.Call, c.plan.Target.Redactor()
		arguments, _, _ := redactor.JSON([]byte(gjson.Get(shown.Arguments, "@ugly").Raw))
		if shown.Arguments = string(arguments); shown.Kind == actions.Resource {
			shown.Name = gjson.Get(shown.Arguments, "uri").Str
		}
		c.book.put(number, callNote{call: o.Call, title: shown.Name, preview: previewOf(shown), original: o.Original})
	}
	return sentRef{o.Key, number}, err
}

func (ui *tryScreen) cancelCall(ref sentRef) (none, error) {
	c, err := ui.connected(ref.Key)
	if err == nil {
		c.live.Cancel(ref.Number)
	}
	return none{}, err
}

// sentCall returns a call as it was written, to be edited or sent again.
func (ui *tryScreen) sentCall(ref sentRef) (actions.Call, error) {
	c, err := ui.connected(ref.Key)
	if err != nil {
		return actions.Call{}, err
	}
	if note, known := c.book.get(ref.Number); known {
		return note.call, nil
	}
	return actions.Call{}, errNoCall
}

type revealed struct {
	Blocks []readable.Block `json:"blocks"`
}

// reveal returns an answer as the server gave it. Only the connection has that, and only for its newest calls.
func (ui *tryScreen) reveal(ref sentRef) (revealed, error) {
	c, err := ui.connected(ref.Key)
	if err != nil {
		return revealed{}, err
	}
	sent, _ := c.live.Call(ref.Number)
	if sent.Result+sent.Error == "" {
		return revealed{}, errors.New("only the newest answers keep their secrets in memory: send the call again to see them")
	}
	return revealed{readable.Result(sent.Response())}, nil
}

type resent struct {
	// Changes are those of the outcome, or nil while there is none to set beside the recorded one.
	Changes *diff.Changes `json:"changes"`
}

func (ui *tryScreen) compareResent(ref sentRef) (resent, error) {
	c, err := ui.connected(ref.Key)
	if err != nil {
		return resent{}, err
	}
	note, _ := c.book.get(ref.Number)
	sent, _ := c.live.Call(ref.Number)
	ui.readOn(c)
	at := c.book.item(sent.RequestID)
	if note.original == nil || note.changes != nil || at == nil {
		return resent{note.changes}, nil
	}
	over, err := withTimeline(ui.sessions, at.Session, func(t *timeline.Timeline) (bool, error) {
		return at.Index < len(t.Rows()) && t.Rows()[at.Index].Status != session.Pending, nil
	})
	if over {
		note.changes, err = ui.caller().CompareCalls(ui.ctx, note.original.Session, at.Session, [2]int{note.original.Index, at.Index})
		c.book.put(ref.Number, note)
	}
	return resent{note.changes}, err
}

type recordedCall struct {
	Call     actions.Call `json:"call"`
	ReadOnly bool         `json:"readOnly"`
}

func (ui *tryScreen) recordedCall(of item) (recordedCall, error) {
	if err := ui.sessions.permit(of.Session); err != nil {
		return recordedCall{}, err
	}
	call, readOnly, err := actions.RecordedCall(of.Session, of.Index)
	return recordedCall{indented(call), readOnly}, err
}

func indented(c actions.Call) actions.Call {
	c.Arguments = readable.Indent(c.Arguments)
	return c
}

type completionQuery struct {
	Key      string       `json:"key"`
	Call     actions.Call `json:"call"`
	Argument string       `json:"argument"`
}

type completions struct {
	Values []string `json:"values"`
}

func (ui *tryScreen) complete(q completionQuery) (completions, error) {
	c, err := ui.connected(q.Key)
	if err != nil {
		return completions{}, err
	}
	values, err := actions.Complete(ui.ctx, c.live, q.Call, q.Argument)
	return completions{values}, err
}

func (ui *tryScreen) callCommand(o sendOrder) (commandLine, error) {
	c, err := ui.connected(o.Key)
	if err != nil {
		return commandLine{}, err
	}
	return commandLine{c.plan.Command(o.Call)}, o.Call.Vet()
}
