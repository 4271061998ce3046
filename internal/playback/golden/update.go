package golden

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/analysis/diff"
	"sightglass/internal/formats/snapshot"
)

// ErrNewErrors means that an update would turn a success into an expected error, which takes the user's word.
var ErrNewErrors = errors.New("saving an error as the expected answer of a call that worked needs your go-ahead")

// Differs reports whether the run has something for Update to save.
func (r *Result) Differs() bool { return r.next != nil }

// Update saves this very run in the snapshot, which must be as it was when the run began.
func (r *Result) Update(acceptErrors bool) error {
	switch {
	case !r.Differs():
		return errors.New("its last run has no difference to save")
	case len(r.NewErrors) > 0 && !acceptErrors:
		return ErrNewErrors
	}
	if err := r.next.Update(r.Path, r.want); err != nil {
		return err
	}
	r.Status, r.want, r.next = Updated, nil, nil
	return nil
}

// updated returns want with whatever the comparison counts as changed taken from got.
func updated(want, got *snapshot.File, changed map[int]*snapshot.Call, c *diff.Comparison) *snapshot.File {
	f := *want
	if f.Calls = slices.Clone(want.Calls); slices.ContainsFunc(c.Facts, func(fact diff.Fact) bool { return fact.Counts }) {
		f.Capabilities = got.Capabilities
	}
	for _, l := range snapshot.Listings {
		noun := strings.TrimSuffix(l.Section, "s")
		if slices.ContainsFunc(c.Definitions, func(d diff.Definition) bool { return strings.HasSuffix(d.Type, noun) }) {
			*l.In(&f) = *l.In(got)
		}
	}
	for i, is := range changed {
		f.Calls[i] = *is
	}
	return &f
}

// changedCalls returns those of got whose outcomes differ from want's, by their indexes and as an update would save them.
func changedCalls(want, got *snapshot.File, rules diff.Rules) map[int]*snapshot.Call {
	changed := map[int]*snapshot.Call{}
	for i, is := range got.Calls {
		rules.Call = is.Name
		if was := want.Calls[i]; !rules.Same("result", was.Result, is.Result) || !rules.Same("error", was.Error, is.Error) {
			is.Result, is.Error = keepIgnored(rules, "result", was.Result, is.Result), keepIgnored(rules, "error", was.Error, is.Error)
			changed[i] = new(is)
		}
	}
	return changed
}

// keepIgnored returns a new value with the old one's fields wherever they are ignored, since nobody was shown those.
func keepIgnored(rules diff.Rules, name, was, is string) string {
	old := map[string]string{}
	rules.Rewrite(was, func(leaf diff.Leaf) string {
		if leaf.Ignored {
			old[leaf.Path()] = leaf.Raw
		}
		return leaf.Raw
	}, name)
	return rules.Rewrite(is, func(leaf diff.Leaf) string {
		if leaf.Ignored && old[leaf.Path()] != "" {
			return old[leaf.Path()]
		}
		return leaf.Raw
	}, name)
}

// IsError reports whether a call's outcome is an error of either kind.
func IsError(c snapshot.Call) bool { return c.Error != "" || gjson.Get(c.Result, "isError").Bool() }

func newErrors(was, is *snapshot.File) (names []string) {
	for i, c := range was.Calls {
		if name := cmp.Or(c.Name, c.Method); c.Result != "" && !IsError(c) && IsError(is.Calls[i]) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
