package session

import "iter"

// byCallSlots is a power of two, and more calls than most clients have in flight.
const byCallSlots = 4096

// ByCall is a map from the open calls of one session. Open calls are nearly always neighbours,
// so it finds most by their Index, several times quicker than a Go map. The zero value is ready.
type ByCall[T any] struct {
	slots  []callSlot[T]
	others map[*Call]T // those whose slot was taken
	used   int         // slots
}

type callSlot[T any] struct {
	call  *Call
	value T
}

// Len returns the number of calls.
func (m *ByCall[T]) Len() int { return m.used + len(m.others) }

// Get returns a call's value, and whether it has one.
func (m *ByCall[T]) Get(c *Call) (value T, ok bool) {
	if i := c.Index & (byCallSlots - 1); i < len(m.slots) && m.slots[i].call == c {
		return m.slots[i].value, true
	}
	if len(m.others) > 0 {
		value, ok = m.others[c]
	}
	return value, ok
}

// Set gives a call a value.
func (m *ByCall[T]) Set(c *Call, value T) {
	i := c.Index & (byCallSlots - 1)
	if i >= len(m.slots) {
		m.slots = append(m.slots, make([]callSlot[T], i+1-len(m.slots))...)
	}
	if m.Delete(c); m.slots[i].call == nil {
		m.slots[i] = callSlot[T]{c, value}
		m.used++
		return
	}
	if m.others == nil {
		m.others = map[*Call]T{}
	}
	m.others[c] = value
}

// Delete forgets a call.
func (m *ByCall[T]) Delete(c *Call) {
	if i := c.Index & (byCallSlots - 1); i < len(m.slots) && m.slots[i].call == c {
		m.slots[i] = callSlot[T]{}
		m.used--
	} else if len(m.others) > 0 {
		delete(m.others, c)
	}
}

// Calls yields the calls in no particular order. The caller may delete them meanwhile.
func (m *ByCall[T]) Calls() iter.Seq[*Call] {
	return func(yield func(*Call) bool) {
		for i := range m.slots {
			if c := m.slots[i].call; c != nil && !yield(c) {
				return
			}
		}
		for c := range m.others {
			if !yield(c) {
				return
			}
		}
	}
}
