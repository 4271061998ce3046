package phrase

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// DidYouMean returns a sentence that names the choice which a word is a slip
// for, or else all the choices.
func DidYouMean(word string, choices []string) string {
	word = strings.ToLower(word)
	nearest, least := "", max(len(word)/3, 1)+2
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(word, strings.ToLower(choice))
		if len(word) > 2 && strings.HasPrefix(choice, word) {
			distance = 1
		}
		if distance < least && distance < len(choice) {
			nearest, least = choice, distance
		}
	}
	if nearest != "" {
		return "Did you mean " + nearest + "?"
	}
	return "The choices are " + List(choices) + "."
}
