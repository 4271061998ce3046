package app

import (
	"cmp"
	"slices"
	"time"

	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

const (
	maxViews = 6
	// viewBudget is how long one request may search before it answers with what it has.
	viewBudget = 60 * time.Millisecond
)

// A viewQuery says what a list shows.
type viewQuery struct {
	subject
	Mode   timeline.Mode `json:"mode"`
	Filter string        `json:"filter"`
}

type view struct {
	*timeline.View
	query viewQuery
	slow  time.Duration
	fault string // what is wrong with the filter, which then holds for everything
}

// withView calls use with the lock held, and the view as far along as its budget takes it.
func withView[Reply any](ui *sessionScreen, q viewQuery, use func(*view) Reply) (reply Reply, err error) {
	s, slow := ui.sessions, ui.configs.current().settings.Slow
	s.mu.Lock()
	defer s.mu.Unlock()
	_, sources, err := ui.sessions.sources(q.subject)
	if err != nil {
		return reply, err
	}
	var v *view
	if at := slices.IndexFunc(s.views, func(v *view) bool { return v.query == q }); at >= 0 {
		v = s.views[at]
		s.views = slices.Delete(s.views, at, at+1)
	}
	if v == nil || v.slow != slow || !slices.Equal(v.Sources, sources) {
		f, err := filter.Parse(q.Filter, slow)
		if v = (&view{View: timeline.NewView(sources, q.Mode, f), query: q, slow: slow}); err != nil {
			v.fault = err.Error()
		}
	}
	s.views = append(s.views[max(len(s.views)+1-maxViews, 0):], v)
	v.Update(time.Now().Add(viewBudget))
	if seen, all := v.Progress(); seen < all {
		ui.changes.announceProgress() // so that the page asks again
	}
	return use(v), nil
}

// An item is a row or a line of one session.
type item struct {
	Session string `json:"session"`
	Index   int    `json:"index"`
	Line    bool   `json:"line"`
}

func (v *view) item(ref timeline.Ref) item {
	if v.Mode == timeline.Calls {
		return item{v.Sources[ref.Source].Path, int(ref.Index), false}
	}
	return item{v.Sources[ref.Source].Path, v.Line(ref), true}
}

// whole reports whether the view has looked at every record that there is now.
func (v *view) whole() bool {
	seen, all := v.Progress()
	return seen == all && !slices.ContainsFunc(v.Sources, func(t *timeline.Timeline) bool { return t.More })
}

type itemQuery struct {
	viewQuery
	Item item `json:"item"`
}

// A location is where a list has an item. Until it is Final, more has to be read before that is certain.
type location struct {
	// Item is the row or the line that stands for it in this list, or null if the list lacks it.
	Item  *item `json:"item"`
	Place int   `json:"place"`
	Final bool  `json:"final"`
}

func (ui *sessionScreen) locateItem(q itemQuery) (location, error) {
	return withView(ui, q.viewQuery, func(v *view) location {
		if ref, known := v.Find(q.Item.Session, q.Item.Index, q.Item.Line); known {
			if place, listed := v.Locate(ref); listed {
				return location{new(v.item(ref)), place, v.whole() || len(v.Sources) == 1}
			}
		}
		return location{Final: v.whole()}
	})
}

type move struct {
	viewQuery
	From *item `json:"from"`
	// By is a number of rows, which stops at either end. With Problems only its
	// sign counts, and the move is to the next problem, round the ends.
	By       int  `json:"by"`
	Problems bool `json:"problems"`
}

type destination struct {
	Item  *item `json:"item"` // null if there is nowhere to go
	Place int   `json:"place"`
}

func (ui *sessionScreen) moveSelection(m move) (destination, error) {
	return withView(ui, m.viewQuery, func(v *view) destination {
		matches := v.Matches()
		if len(matches) == 0 {
			return destination{}
		}
		place, listed := len(matches), false
		if m.By > 0 {
			place = 0
		}
		if m.From != nil {
			if ref, known := v.Find(m.From.Session, m.From.Index, m.From.Line); known {
				place, listed = v.Locate(ref)
			}
		}
		if !listed && m.By > 0 {
			place-- // it is before the row that took its place
		}
		if !m.Problems {
			place = min(max(place+min(m.By, len(matches)), 0), len(matches)-1)
			return destination{new(v.item(matches[place])), place}
		}
		step := cmp.Or(cmp.Compare(m.By, 0), 1)
		for range matches {
			if place = (place + step + len(matches)) % len(matches); v.troubled(matches[place]) {
				return destination{new(v.item(matches[place])), place}
			}
		}
		return destination{}
	})
}

func (v *view) troubled(ref timeline.Ref) bool {
	if v.Row(ref) < 0 {
		return false
	}
	r := v.Sources[ref.Source].Rows()[v.Row(ref)]
	return r.Status != session.OK && (r.Status != session.Pending || r.Unanswered)
}

type suggestionList struct {
	Suggestions []filter.Suggestion `json:"suggestions"`
}

func (ui *sessionScreen) suggestTerms(q viewQuery) (suggestionList, error) {
	ui.sessions.mu.Lock()
	defer ui.sessions.mu.Unlock()
	_, sources, err := ui.sessions.sources(q.subject)
	return suggestionList{filter.Suggest(q.Filter, func(key string) []string {
		var names []string
		for _, t := range sources {
			names = append(names, t.Names(func(s timeline.Called) string {
				return map[string]string{"tool": s.Name, "method": s.Method, "server": t.Header.Name}[key]
			})...)
		}
		slices.Sort(names)
		return slices.Compact(names)
	})}, err
}
