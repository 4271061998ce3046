// Package document is a config of any syntax: a value that can be read, and
// edited in place so that everything outside an edit stays as it was written.
package document

import (
	"slices"

	"sightglass/internal/config/jsonedit"
)

// A Parser reads one syntax. A byte-order mark is accepted and kept. A text that
// is blank, or only comments, has a Missing root. The error is a *SyntaxError,
// and quotes nothing from the text, which may hold secrets.
type Parser func(text []byte) (Document, error)

// A Document is a parsed text. Each edit returns the whole new text and leaves
// the Document as it was. New text takes the line endings, indentation and
// layout of its neighbours. An edit's error is an *UnsafeError.
//
// These give the same bytes back: Insert then Remove; Add then Delete; and Set
// of a scalar, then Set of the Value that was read there before.
type Document interface {
	// Root returns the decoded value, with aliases and merge keys resolved.
	Root() Value
	// Source returns the text of the value at a path, and the line on which it
	// starts. For a value that is written in several places, as a TOML table can
	// be, it is all of those lines. It is "" and 0 if the value is missing.
	Source(at Path) (text string, line int)

	// Set replaces the value at a path. A member that is missing is added last,
	// along with any maps above it that are missing or null, the root included.
	Set(at Path, v Value) ([]byte, error)
	// Add puts a new member into an existing map. It goes after the member named
	// after, or last if there is none.
	Add(at Path, after string, v Value) ([]byte, error)
	// Delete takes a member out of its map. One that is missing changes nothing.
	Delete(at Path) ([]byte, error)
	// Insert puts values into a list before the item at index, or at its end.
	Insert(list Path, index int, values ...Value) ([]byte, error)
	// Remove takes the items from first up to, but not including, last out of a list.
	Remove(list Path, first, last int) ([]byte, error)
}

// A Path leads from the root to a value. Each step is a member's name, as a
// string, or an item's index, as an int.
type Path []any

// To returns a longer path, which shares nothing with p.
func (p Path) To(steps ...any) Path { return slices.Concat(p, steps) }

// A SyntaxError says where and why a text cannot be read. Lines and columns count from 1.
type SyntaxError = jsonedit.SyntaxError

// An UnsafeError refuses an edit that would change more than its own value, as
// one inside a YAML anchor that is used elsewhere would.
type UnsafeError struct {
	// Reason is a clause for the user, such as "its args are shared through the anchor &common".
	Reason string
}

func (e *UnsafeError) Error() string { return e.Reason }
