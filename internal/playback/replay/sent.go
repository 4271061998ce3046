package replay

import (
	"strings"

	"sightglass/internal/analysis/diff"
)

// SentIDs returns the values that seem made up by a machine, among those that the steps
// send: under a key that names an id, within a URI, or as a whole argument that looks random.
func (s *Script) SentIDs() map[string]bool {
	all := map[string]bool{}
	for _, step := range s.Steps {
		diff.Rules{}.Rewrite(step.Arguments(), func(leaf diff.Leaf) string {
			switch value := leaf.String(); {
			case strings.Contains(value, "://"):
				diff.ReplacePieces(leaf.Key, value, func(piece, _ string) string {
					if diff.Unreadable(piece) && (isRandom(piece) || strings.HasSuffix(value, "/"+piece)) {
						all[piece] = true
					}
					return ""
				})
			case diff.Unreadable(value) && (diff.NamesHandle(leaf.Key) || isRandom(value) && !strings.HasPrefix(value, "/")):
				all[value] = true
			}
			return leaf.Raw
		}, "params")
	}
	return all
}

// isRandom leaves out numbers, which are amounts and dates as often as ids.
func isRandom(word string) bool {
	return diff.LooksRandom(word) && strings.Trim(word, "0123456789") != ""
}
