package library

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sightglass/configfinder"
)

// ClientName prefers the client whose config named the server to what the client calls itself.
func ClientName(id, ownName string) string {
	if slices.Contains(configfinder.ClientIDs(), id) {
		return configfinder.ClientByID(id).Name
	}
	return cmp.Or(ownName, id)
}

// Matching returns a test for a session that has each word of the search in its
// id, server, client, date or trouble. The words failed and live pick by state.
func Matching(search string) func(*Summary) bool {
	words := strings.Fields(strings.ToLower(search))
	return func(s *Summary) bool {
		if len(words) == 0 {
			return true
		}
		text := strings.Join([]string{s.ID, s.Name, s.Client, ClientName(s.Client, s.Facts.Client.Name), s.Started.Local().Format(time.DateTime), s.Trouble()}, " ")
		if s.Facts.Failed+s.Facts.Unanswered > 0 || s.Trouble() != "" {
			text += " failed"
		}
		if s.Live {
			text += " live"
		}
		text = strings.ToLower(text)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
}
