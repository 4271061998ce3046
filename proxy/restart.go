package proxy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/known"
	"sightglass/internal/debuglog"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/proctree"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/relay/restart"
)

const (
	// maxFailures is how many servers in a row may end by themselves before keep-alive gives up.
	maxFailures = 5
	// firstBackOff is the wait after the second of them. It doubles with each.
	firstBackOff = 250 * time.Millisecond
	// steadyAfter is how long a server must last for the count to start again.
	steadyAfter = 30 * time.Second

	uncertain = " The call may or may not have taken effect, and was not sent again."
)

// An order is a restart that is to be carried out.
type order struct {
	cause   string
	outcome restart.Outcome
	reply   func(restart.Outcome) // nil once it is called, and if nobody waits
}

// finish reports the outcome, once. The order may be nil.
func (o *order) finish(status restart.Status, why string) {
	if o != nil && o.reply != nil {
		debuglog.Note("restart ended", "status", status, "why", why)
		o.outcome.Status, o.outcome.Error = status, why
		o.reply(o.outcome)
		o.reply = nil
	}
}

// adopt takes over an earlier order whose server has not answered yet, so that both get this one's outcome. That may be nil.
func (o *order) adopt(earlier *order) {
	if earlier == nil || earlier.reply == nil {
		return
	}
	first, second := earlier.reply, o.reply
	earlier.reply, o.reply = nil, func(outcome restart.Outcome) {
		first(outcome)
		second(outcome)
	}
	for _, applied := range earlier.outcome.Applied {
		if !slices.Contains(o.outcome.Applied, applied) {
			o.outcome.Applied = append(o.outcome.Applied, applied)
		}
	}
}

// replace ends a running server for an order, and starts the next.
func (c *connection) replace(r *relay, o *order) *relay {
	if !r.opening.Load() && (!r.recorder.Sync() || !c.ledger.Whole()) {
		o.finish(restart.Kept, "The proxy has lost track of the calls in flight, because the disk stalled or there were too many. Restart the client.")
		return r
	}
	o.adopt(r.order)
	r.ask(trace.AskedRestart)
	c.retire(r, true, func(ending *trace.Ending) string {
		ending.Asked = trace.AskedRestart
		return "Sightglass restarted the server before it answered." + uncertain
	})
	c.failures = 0
	return c.begin(o)
}

// recover deals with a server that has ended by itself, or has the given trouble.
func (c *connection) recover(r *relay, trouble string) *relay {
	var why string
	c.retire(r, trouble != "", func(ending *trace.Ending) string {
		if why = "The server " + ending.String() + " before it answered."; trouble != "" && r.opening.Load() {
			*ending = trace.Ending{Error: trouble}
		} else if r.opening.Load() && !ending.Failed() {
			*ending = trace.Ending{Error: "it " + ending.String() + " before it answered"}
		}
		if r.upkeep.KeepAlive && c.failures+1 < maxFailures {
			return why + " Sightglass will restart it." + uncertain + lastWords(r.recorder.Known().Stderr)
		}
		return why + " It needs a restart." + uncertain + lastWords(r.recorder.Known().Stderr)
	})
	if time.Since(r.began) > steadyAfter {
		c.failures = 0
	}
	if trouble != "" && r.opening.Load() { // it quotes the server, so take it as it was redacted
		why = c.whyNotStarted()
	}
	if !r.opening.Load() {
		why, r.order = strings.Replace(why, " before it answered.", ".", 1), nil
	}
	return c.begin(c.fail(r.order, why))
}

func (c *connection) whyNotStarted() string {
	return "The server could not start: " + strings.TrimSuffix(c.recorder.Load().Known().Error, ".") + "."
}

func lastWords(stderr []string) string {
	if len(stderr) == 0 {
		return ""
	}
	return "\nIts stderr ended with:\n" + strings.Join(stderr, "\n")
}

// begin starts the server for an order, or for a later one if that fails. It returns nil once the client has gone.
func (c *connection) begin(o *order) *relay {
	for o != nil && c.quit == nil {
		debuglog.Note("restarting", "cause", o.cause, "failures", c.failures)
		c.cause = o.cause
		o.outcome.Previous = c.recorder.Load().Known().ID
		r, err := c.current().launch(c)
		if err == nil {
			r.order = o
			r.opening.Store(true)
			r.prepare()
			r.start()
			go r.resume(c.ledger.State(), c.greeting)
			return r
		}
		c.exit = proctree.Exit{Code: 2}
		o = c.fail(o, c.whyNotStarted())
	}
	o.finish(restart.Failed, "The client closed the server.")
	return c.leave()
}

// fail reports that there is no server, and returns the order for the next, or nil once the client has gone.
// The order is nil if the last server had started.
func (c *connection) fail(o *order, why string) *order {
	last := c.recorder.Load().Known()
	retry := c.current().upkeep().KeepAlive && (o == nil || o.cause == trace.OnCrash)
	if o != nil {
		o.outcome.Session, o.outcome.Stderr = last.ID, last.Stderr
		o.finish(restart.Failed, why)
	}
	if c.failures++; retry && c.failures < maxFailures {
		c.warn(why + " Restarting it.")
		return c.idle(time.After(firstBackOff*(1<<(c.failures-1)/2)), "")
	}
	if retry {
		why += fmt.Sprintf(" That is %d failures in a row, so Sightglass has stopped restarting it.", c.failures)
	}
	next := " Calls will fail until `sightglass restart` succeeds."
	if len(c.current().upkeep().Watch) > 0 {
		next = " The next change to its files starts it again."
	}
	if m, found := known.Explain(why + "\n" + strings.Join(last.Stderr, "\n")); found {
		next += "\n" + m.Message + " Fix: " + m.Fix
	}
	c.warn(why + next)
	return c.idle(nil, why+next+lastWords(last.Stderr))
}

// idle waits, with no server, for an order or for the time to try again. Calls wait too, unless there is a reason to give them.
func (c *connection) idle(again <-chan time.Time, reason string) *order {
	if reason != "" && c.greeting != nil {
		c.tell(jsonrpc.NewError(c.greeting.ID, mcp.CodeInternal, reason, ""))
		c.greeting = nil
	}
	for c.quit == nil {
		if reason != "" && c.refuseHeld(reason) {
			c.exit.Code = cmp.Or(c.exit.Code, 1)
			return nil
		}
		select {
		case <-c.in.arrived:
		case <-again:
			return &order{cause: trace.OnCrash}
		case o := <-c.orders:
			c.failures = 0
			return o
		case sig := <-c.signals:
			if proctree.Stops(sig) {
				c.quit = sig
			}
		}
	}
	return nil
}

// refuseHeld answers the calls that have arrived, and reports whether the client's input has ended.
func (c *connection) refuseHeld(reason string) (ended bool) {
	lines, ended := c.in.extract(func([]byte) bool { return true })
	var replies []string
	for _, line := range lines {
		var own []string
		for m := range jsonrpc.Each(string(c.ids.fromClient(line))) {
			if m.Kind == jsonrpc.Request && gjson.Valid(m.ID.Raw) {
				own = append(own, c.refusal(m.ID.Raw, m.Method, reason))
				c.refused.add(m.Raw, own[len(own)-1])
			} else if m.Kind == jsonrpc.Notification {
				c.ledger.Observe(trace.Client, m.Raw)
			}
		}
		if len(own) > 0 && line[0] == '[' {
			own = []string{"[" + strings.Join(own, ",") + "]"}
		}
		replies = append(replies, own...)
	}
	c.tell(replies...)
	return ended
}

// refusal answers a request in the server's place. A ping succeeds, since a client hangs up on one that fails.
func (c *connection) refusal(id, method, reason string) string {
	if method == mcp.Ping {
		return jsonrpc.NewResult(id, "{}")
	}
	c.stale = c.stale || method == mcp.ListTools
	return jsonrpc.NewError(id, mcp.CodeInternal, reason, "")
}

// tell sends the client messages of the proxy's own. If that is not reading, only a signal to stop ends the wait.
func (c *connection) tell(messages ...string) {
	lines := []byte(strings.Join(messages, "\n") + "\n")
	for len(messages) > 0 && c.quit == nil {
		select {
		case c.toClient.own <- lines:
			return
		case sig := <-c.signals:
			if proctree.Stops(sig) {
				c.quit = sig
			}
		}
	}
}
