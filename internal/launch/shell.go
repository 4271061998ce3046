package launch

import (
	"strings"

	"github.com/kballard/go-shellquote"
)

// ForShell writes a command so that, pasted into a terminal, each word arrives as
// it is. On Windows the terminal is taken to be PowerShell.
func (s System) ForShell(words []string) string {
	if !s.Windows() {
		return shellquote.Join(words...)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.Trim(strings.ToLower(word), `abcdefghijklmnopqrstuvwxyz0123456789-_.:\/`) != "" {
			// PowerShell takes the curly quotes for the straight one.
			quoted[i] = "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
