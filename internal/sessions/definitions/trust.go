package definitions

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"sightglass/internal/protocol/jsonrpc"
)

// A Change is a listing that the user has not accepted, and how it differs from the nearest that is trusted.
type Change struct {
	ID    string    `json:"id"` // identifies this set of differences
	Part  Part      `json:"part"`
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
	// Session is the id of the last session that had the change, which may since have been deleted.
	Session string `json:"session"`
	// Current is set if the entry's newest listing still has the change.
	Current     bool         `json:"current"`
	Differences []Difference `json:"differences"`

	seen []*Sighting
}

// Has reports whether the listing with that ID is one of those that have the change.
func (c *Change) Has(listing string) bool {
	return slices.ContainsFunc(c.seen, func(seen *Sighting) bool { return seen.Listing == listing })
}

// A Standing is how one entry's definitions stand.
type Standing struct {
	// Tools is its newest listing of tools, and nil if it has had none.
	Tools   *Listing
	Changes []*Change // of each part, the oldest first
}

// Standing judges the sightings of one entry, which are some of Seen in their order. The first of each part is trusted.
func (s *Store) Standing(ofEntry []*Sighting, c *Comparer) (Standing, error) {
	standing := Standing{Changes: []*Change{}}
	for _, part := range []Part{Tools, Instructions} {
		own := slices.DeleteFunc(slices.Clone(ofEntry), func(seen *Sighting) bool { return seen.Part != part })
		if len(own) == 0 {
			continue
		}
		for _, seen := range own {
			if _, err := s.listing(seen.Listing); err != nil {
				return standing, err
			}
		}
		newest := slices.MaxFunc(own, func(a, b *Sighting) int { return a.Last.Compare(b.Last) })
		if part == Tools {
			standing.Tools = s.listings[newest.Listing]
		}
		standing.Changes = append(standing.Changes, s.changes(own, newest.Session, c)...)
	}
	return standing, nil
}

// trusted returns the first listing, and the accepted and watched ones. A tool that is hidden in one of them is taken
// from an earlier one, or else trusted as it is first seen, so that hiding it leaves no gap for a change to pass through.
func (s *Store) trusted(own []*Sighting, c *Comparer) (trusted []*Listing) {
	for i, seen := range own {
		l := s.listings[seen.Listing]
		if i == 0 || seen.Accepted || seen.Watched {
			for _, earlier := range slices.Backward(trusted) {
				l = l.completedBy(earlier)
			}
			trusted = append(trusted, l)
			continue
		}
		for at, t := range trusted {
			if len(t.Hidden) > 0 && c.Compare(t, l) == nil {
				trusted[at] = t.completedBy(l)
			}
		}
	}
	return trusted
}

func (s *Store) changes(own []*Sighting, newestSession string, c *Comparer) (changes []*Change) {
	trusted, judged := s.trusted(own, c), map[string][]Difference{}
	for _, seen := range own[1:] {
		if seen.Accepted || seen.Reviewed || seen.Watched {
			continue
		}
		differences, known := judged[seen.Listing]
		if !known {
			differences = nearest(trusted, s.listings[seen.Listing], c)
			judged[seen.Listing] = differences
		}
		if differences == nil {
			continue
		}
		id := fmt.Sprintf("%.8x", sha256.Sum256(jsonrpc.Encode(differences)))
		at := slices.IndexFunc(changes, func(other *Change) bool { return other.ID == id })
		if at < 0 {
			at, changes = len(changes), append(changes, &Change{ID: id, Part: seen.Part, First: seen.First, Differences: differences})
		}
		change := changes[at]
		if seen.Last.After(change.Last) {
			change.Last, change.Session = seen.Last, seen.Session
		}
		change.Current, change.seen = change.Current || seen.Session == newestSession, append(change.seen, seen)
	}
	return changes
}

// nearest returns the fewest differences from a trusted listing, the newest if several are as near.
func nearest(trusted []*Listing, l *Listing, c *Comparer) (fewest []Difference) {
	for i, t := range slices.Backward(trusted) {
		if differences := c.Compare(t, l); i == len(trusted)-1 || len(differences) < len(fewest) {
			fewest = differences
		}
		if fewest == nil {
			break
		}
	}
	return fewest
}

// Accept takes the mark off a change of this store. A current one is trusted from now on.
// One that the server has since taken back is not, so it is marked again if it returns.
func (s *Store) Accept(c *Change) {
	for _, seen := range c.seen {
		seen.Accepted, seen.Reviewed = c.Current, !c.Current
	}
	s.touch()
}
