package session

import (
	"slices"
)

// maxOpen is how many calls are held while they await an answer.
const maxOpen = 100_000

// shed settles the older half of the open calls, as Finish would. An answer that still comes matches no request.
func (p *Pairer) shed() {
	for _, c := range p.activeInOrder()[:maxOpen/2] {
		if c.Status == Pending {
			c.Unanswered, c.Error = true, "Too many calls were open at once, so Sightglass stopped waiting for this one's answer"
			p.Unanswered++
		}
		p.settle(c)
	}
	for id, x := range p.open {
		for ; x != nil && x.call.settled; x = p.open[id] {
			p.take(id)
		}
	}
	for mark, calls := range p.waiting {
		if p.waiting[mark] = slices.DeleteFunc(calls, (*Call).Settled); len(p.waiting[mark]) == 0 {
			delete(p.waiting, mark)
		}
	}
}
