package proxy

import (
	"os"
	"time"

	"sightglass/internal/debuglog"
	"sightglass/internal/process/proctree"
)

const (
	// pollInterval is how often a server that is not the proxy's own child is looked for.
	pollInterval = 50 * time.Millisecond
	// unwillingAfter is how long a process that discards SIGTERM gets once its launcher has obeyed.
	unwillingAfter = time.Second
)

// A turn is something other than the server's end that the connection must deal with. At most one field is set.
type turn struct {
	order   *order
	opened  *opening
	trouble string // why a server that runs is of no use, as a clause
}

// supervise passes signals on until the server has ended, and reports whether one of them asked
// it to stop. It sets no limit on a shutdown: the client does, by killing the proxy.
// Until such a signal it also returns for each turn, and can then be called again.
func (r *relay) supervise(signals <-chan os.Signal) (stopped bool, t turn) {
	if stopped, t = r.passSignals(signals, r.Done(), false); t != (turn{}) {
		return false, t
	}
	if sig := r.Interrupted(); sig != nil {
		r.ask(proctree.SignalName(sig))
		stopped = true
	}
	if !stopped && r.launcherLeft(r.output) {
		if stopped, t = r.passSignals(signals, r.output.done, true); t != (turn{}) {
			return false, t
		}
	}
	if how := r.asked.Load(); how != nil {
		r.askedBefore = *how
	}
	if stopped {
		r.awaitRest(signals, r.output)
	}
	return stopped, t
}

// passSignals passes signals on until done is closed, or with untilStop until one asks the server to stop.
func (r *relay) passSignals(signals <-chan os.Signal, done <-chan struct{}, untilStop bool) (stopped bool, t turn) {
	orders, turns := r.client.orders, r.turns
	for !stopped || !untilStop {
		select {
		case <-done:
			return stopped, t
		case t.order = <-orders:
			return false, t
		case t = <-turns:
			return false, t
		case sig := <-signals:
			debuglog.Note("signal received", "signal", sig)
			if proctree.Stops(sig) {
				r.ask(proctree.SignalName(sig))
				stopped, orders, turns = true, nil, nil
			}
			r.Signal(sig)
		}
	}
	return stopped, t
}

// launcherLeft reports whether the process that has ended only started the server. A server
// that crashed, or obeyed EOF, can also leave a child that has inherited the pipes.
func (r *relay) launcherLeft(out *pump) bool {
	awaited := r.asked.Load() == nil || r.clientSpoke.Load() && !r.answered.Load()
	select {
	case <-out.done:
		return false
	default:
		return awaited && r.Wait().Code == 0 && r.Serving()
	}
}

// awaitRest keeps the proxy alive for as long as any of a stopped server is. A shell
// that dies of a signal does not pass it on, so what is below it is asked in turn.
func (r *relay) awaitRest(signals <-chan os.Signal, out *pump) {
	if !r.Running() {
		return
	}
	// A filter in a pipeline gets a moment to finish its output.
	drain(nil, time.After(idleLimit), out)
	r.Terminate()
	for unwilling := time.After(unwillingAfter); r.Running(); {
		select {
		case sig := <-signals:
			r.Signal(sig)
		case <-unwilling:
			r.KillUnwilling()
		case <-time.After(pollInterval):
		}
	}
}
