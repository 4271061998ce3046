package snapshot

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"

	"gopkg.in/yaml.v3"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/phrase"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/formats/yamljson"
)

// Update makes the file at a path, which must still read as was, read as f, which has
// the same calls. It rewrites only the members that differ, and so keeps comments,
// encoding, line endings and layout. A file that cannot be edited by its lines loses its spacing.
func (f *File) Update(path string, was *File) error {
	before, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(before)
	after, err := f.edited(decoded(before), was)
	if err != nil {
		return err
	}
	// It is read again, so that it is not held while the new text is checked.
	if before, err = os.ReadFile(path); err != nil || sha256.Sum256(before) != sum {
		return cmp.Or(err, safewrite.ErrChanged)
	}
	if after = encodedLike(before, after); len(after) > MaxSize {
		return fmt.Errorf("it would be over %s, the limit for a snapshot", phrase.Size(MaxSize))
	}
	return safewrite.Replace(path, before, after)
}

// decoded makes no copy of UTF-8.
func decoded(file []byte) []byte {
	if len(file) > 0 && file[0] >= 0xFE {
		return bom.Decode(file)
	}
	return bytes.TrimPrefix(file, []byte("\uFEFF"))
}

func (f *File) edited(text []byte, was *File) ([]byte, error) {
	if !readsAs(text, was) {
		return nil, safewrite.ErrChanged
	}
	// A file stays in its format for as long as that can say what it holds.
	head := *f
	if head.Calls = nil; hasDetails(head) || slices.ContainsFunc(f.Calls, hasDetails) {
		f.Version = Version
	}
	if json.Valid(text) {
		if after := f.jsonLike(text); readsAs(after, f) {
			return after, nil
		}
		return f.Bytes(), nil // JSON has no comments to lose
	}
	if len(text) > yamljson.MaxWhole {
		if after := spliced(text, was, f); readsAs(after, f) {
			return after, nil
		}
		return nil, fmt.Errorf("what has changed is in flow style or has an anchor, which cannot be updated in a file over %s: "+
			"edit it, or save the snapshot again", phrase.Size(yamljson.MaxWhole))
	}
	for _, edit := range []func([]byte, *File, *File) []byte{spliced, retyped} {
		if after := edit(text, was, f); readsAs(after, f) {
			return after, nil
		}
	}
	return f.Bytes(), nil
}

func hasDetails[T any](value T) bool {
	_, placeholders := Split(fmt.Sprint(value))
	return slices.ContainsFunc(placeholders, func(p Placeholder) bool { return p.Detail != "" })
}

// readsAs reports whether a text would be saved the same as a file. It holds one of the text's calls at a time.
func readsAs(text []byte, want *File) bool {
	same := 0 // how many calls are, from the first on
	count := 0
	f, err := parse(text, func(_ *File, i int, c Call) {
		if count, same = i+1, min(same, i); same == i && i < len(want.Calls) && isSame(c, want.Calls[i]) {
			same++
		}
	})
	return err == nil && same == count && count == len(want.Calls) && f.head().sum() == want.head().sum()
}

func isSame(a, b Call) bool {
	return reflect.DeepEqual(a, b) || a.mapping().sum() == b.mapping().sum()
}

// An edit changes the members of a call or of the root that differ between two versions of it.
type edit func(n *yaml.Node, was, is mapping)

// editCalls passes each of some items, from the call with an index on, that has changed.
func editCalls(items []*yaml.Node, first int, was, is *File, edit edit) {
	for i, item := range items {
		if i += first; i < min(len(was.Calls), len(is.Calls)) && !reflect.DeepEqual(was.Calls[i], is.Calls[i]) {
			edit(item, was.Calls[i].mapping(), is.Calls[i].mapping())
		}
	}
}

// editTree passes each call in the tree that has changed, and then the root.
func editTree(root *yaml.Node, was, is *File, edit edit) {
	if calls := member(root, "calls"); calls != nil {
		editCalls(calls[1].Content, 0, was, is, edit)
	}
	edit(root, was.head(), is.head())
}

// A change is a member that differs between two versions of a mapping.
type change struct {
	key   string
	isNew bool
	now   mapping // the member, or nothing if it is gone
}

func changes(was, is mapping) (all []change) {
	only := func(m mapping, key string) mapping {
		return slices.DeleteFunc(slices.Clone(m), func(f field) bool { return f.key != key })
	}
	for i, f := range slices.Concat(was, is) {
		old, now := only(was, f.key), only(is, f.key)
		if (i < len(was) || len(old) == 0) && old.sum() != now.sum() {
			all = append(all, change{f.key, len(old) == 0, now})
		}
	}
	return all
}
