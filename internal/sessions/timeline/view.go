package timeline

import (
	"slices"
	"time"

	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/session"
)

// Mode is what a view lists.
type Mode string

// The modes. Calls lists rows, and the others list lines of the trace.
const (
	Calls    Mode = "calls"
	Messages Mode = "messages" // every record
	Stderr   Mode = "stderr"
)

// A Ref is one item of a view: a row or a line of one of its sources.
type Ref struct{ Source, Index int32 }

// A View lists what matches a filter in one or more timelines, in order of time.
// It grows with them, and looks at each item once unless that can still change.
type View struct {
	Sources []*Timeline
	Mode    Mode

	filter  filter.Filter
	matches []Ref
	next    []int // in each source, the first item not looked at
	// unsure are the items whose call could still change, and how it then stood.
	unsure map[Ref]standing
}

type standing struct {
	parts, stderr int
	shape         *Shape
	second        int64 // of the clock, while the call is open
}

// NewView returns an empty view, which Update fills.
func NewView(sources []*Timeline, mode Mode, f filter.Filter) *View {
	switch mode {
	case Stderr:
		f = f.Words()
	case Messages:
	default:
		mode = Calls
	}
	return &View{Sources: sources, Mode: mode, filter: f, next: make([]int, len(sources)), unsure: map[Ref]standing{}}
}

// Matches returns the items so far. The slice is valid until the next Update.
func (v *View) Matches() []Ref { return v.matches }

// Count returns how many items of a mode there are so far.
func (t *Timeline) Count(mode Mode) int {
	switch mode {
	case Messages:
		return len(t.lines)
	case Stderr:
		return len(t.stderr)
	}
	return len(t.rows)
}

// Progress returns how many items have been looked at, and how many there are.
func (v *View) Progress() (seen, all int) {
	for i, t := range v.Sources {
		seen, all = seen+v.next[i], all+t.Count(v.Mode)
	}
	return seen, all
}

// Update catches up with the sources until the deadline, or wholly if that is zero.
func (v *View) Update(deadline time.Time) {
	var found []Ref
	for ref, was := range v.unsure {
		if now, open := v.standing(ref); open && now == was {
			continue
		}
		delete(v.unsure, ref)
		switch at, listed := v.Locate(ref); {
		case v.judge(ref) == listed:
		case listed:
			v.matches = slices.Delete(v.matches, at, at+1)
		default:
			found = append(found, ref)
		}
	}
	for n, late := 0, false; !late; n++ {
		ref, more := v.earliestUnseen()
		if !more {
			break
		}
		switch v.next[ref.Source]++; {
		case !v.judge(ref):
		case len(v.matches) == 0 || v.compare(v.matches[len(v.matches)-1], ref) < 0:
			v.matches = append(v.matches, ref)
		default:
			found = append(found, ref)
		}
		late = n%64 == 0 && !deadline.IsZero() && time.Now().After(deadline)
	}
	if len(found) == 0 {
		return
	}
	// Those that are out of turn belong near the end, so only that much is sorted.
	at, _ := v.Locate(slices.MinFunc(found, v.compare))
	v.matches = append(v.matches, found...)
	slices.SortFunc(v.matches[at:], v.compare)
}

func (v *View) earliestUnseen() (earliest Ref, found bool) {
	for i, t := range v.Sources {
		if ref := (Ref{int32(i), int32(v.next[i])}); v.next[i] < t.Count(v.Mode) && (!found || v.compare(ref, earliest) < 0) {
			earliest, found = ref, true
		}
	}
	return earliest, found
}

// Line returns the index of the line that an item of a mode is, or starts at.
func (t *Timeline) Line(mode Mode, index int) int {
	switch mode {
	case Messages:
		return index
	case Stderr:
		return int(t.stderr[index])
	}
	return int(t.rows[index].first)
}

// Line returns the index among its source's lines of the one that an item is, or starts at.
func (v *View) Line(ref Ref) int { return v.Sources[ref.Source].Line(v.Mode, int(ref.Index)) }

// Row returns the index of the row that an item is or belongs to, or -1.
func (v *View) Row(ref Ref) int {
	if v.Mode == Calls {
		return int(ref.Index)
	}
	return v.Sources[ref.Source].lines[v.Line(ref)].Row()
}

// Time returns when an item began, in microseconds since 1970.
func (v *View) Time(ref Ref) int64 {
	if v.Mode == Calls {
		return v.Sources[ref.Source].rows[ref.Index].Start
	}
	return v.Sources[ref.Source].lines[v.Line(ref)].Time
}

// Locate returns the place of an item, or else where it would be.
func (v *View) Locate(ref Ref) (place int, listed bool) {
	if int(ref.Index) >= v.Sources[ref.Source].Count(v.Mode) || ref.Index < 0 {
		return len(v.matches), false
	}
	return slices.BinarySearchFunc(v.matches, ref, v.compare)
}

func (v *View) standing(ref Ref) (standing, bool) {
	t := v.Sources[ref.Source]
	row := v.Row(ref)
	if row < 0 || t.Final(row) {
		return standing{}, false
	}
	r := t.rows[row]
	now := standing{parts: r.partCount(), stderr: len(t.stderr), shape: r.Shape}
	if r.Status == session.Pending {
		now.second = time.Now().Unix()
	}
	return now, true
}

func (v *View) judge(ref Ref) bool {
	if v.filter.Empty() {
		return true
	}
	if now, open := v.standing(ref); open {
		v.unsure[ref] = now
	}
	return v.Sources[ref.Source].Holds(v.filter, v.Mode, int(ref.Index))
}

// Find returns the item of this view that stands for a row, or for a line, of the
// source with the given path. The item need not match the filter.
func (v *View) Find(path string, index int, isLine bool) (Ref, bool) {
	source := slices.IndexFunc(v.Sources, func(t *Timeline) bool { return t.Path == path })
	if source < 0 || index < 0 {
		return Ref{}, false
	}
	t := v.Sources[source]
	switch {
	case isLine && index >= len(t.lines) || !isLine && index >= len(t.rows):
		return Ref{}, false
	case isLine && v.Mode == Calls:
		index = t.lines[index].Row()
	case !isLine && v.Mode != Calls:
		index = int(t.rows[index].first)
	}
	if v.Mode == Stderr {
		index, _ = slices.BinarySearch(t.stderr, int32(index))
	}
	return Ref{int32(source), int32(index)}, index >= 0
}
