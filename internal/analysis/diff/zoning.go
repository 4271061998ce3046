package diff

import "sync/atomic"

// A Zoning says how a server's times without a zone relate, where two runs were recorded in different zones.
// The server keeps one zone of its own or takes each machine's, and does the same throughout a session.
type Zoning struct {
	// own and machines count the times that fit in only that way.
	own, machines atomic.Int64
	// notOwn and notMachines are set once the other way has been chosen.
	notOwn, notMachines bool
}

// Accepts reports whether a time follows the clock, given whether it does so in the server's own zone and in the machine's.
func (z *Zoning) Accepts(inOwn, inMachines, zonesDiffer bool) bool {
	switch {
	case !zonesDiffer || inOwn == inMachines:
		return inOwn || inMachines
	case inOwn:
		z.own.Add(1)
		return !z.notOwn
	}
	z.machines.Add(1)
	return !z.notMachines
}

// Settle chooses the way that most times so far have fitted, and reports whether some fitted only the other.
// It must not run at the same time as Accepts.
func (z *Zoning) Settle() (mixed bool) {
	own, machines := z.own.Load(), z.machines.Load()
	if own+machines > 0 && !z.notOwn && !z.notMachines {
		z.notOwn, z.notMachines = machines > own, machines <= own
	}
	return own > 0 && machines > 0
}
