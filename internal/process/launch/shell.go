package launch

import "strings"

const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// A dialect is how one family of shells is kept from interpreting a word.
type dialect struct {
	plain   string   // the punctuation that needs no quotes
	escapes []string // pairs: what is still special between single quotes, and how it is written there
	power   bool
}

func (s System) dialect() dialect {
	shell := strings.ToLower(s.Get("SHELL"))
	switch name := strings.TrimSuffix(shell[strings.LastIndexAny(shell, `/\`)+1:], ".exe"); {
	case name == "fish":
		return dialect{plain: "-_.:/=,+@", escapes: []string{`\`, `\\`, "'", `\'`}}
	case name == "csh" || name == "tcsh":
		return dialect{plain: "-_.:/=,+@", escapes: []string{"'", `'\''`, "!", `'\!'`, "\n", "\\\n"}}
	case name == "pwsh" || name == "powershell" || s.Windows() && !strings.HasSuffix(name, "sh"):
		// PowerShell takes the curly quotes for the straight one.
		return dialect{plain: `-_.:/\`, escapes: []string{"'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛"}, power: true}
	}
	return dialect{plain: "-_.:/=,+@", escapes: []string{"'", `'\''`}}
}

func (d dialect) quote(word string) string {
	// zsh expands =name, and PowerShell splits -a.b and -a:b in two.
	if word != "" && strings.Trim(word, alphanumeric+d.plain) == "" && word[0] != '=' &&
		(!d.power || word[0] != '-' || !strings.ContainsAny(word, ".:")) {
		return word
	}
	return "'" + strings.NewReplacer(d.escapes...).Replace(word) + "'"
}

// Hint writes one of Sightglass's own commands for the user to paste into this machine's shell.
func Hint(words ...string) string { return Here().ForShell(append([]string{"sightglass"}, words...)) }

// ForShell writes a command so that, pasted into a terminal, each word arrives as
// it is. SHELL names the shell; on Windows it is otherwise taken to be PowerShell,
// which before 7.3 drops the double quotes within a word.
func (s System) ForShell(words []string) string {
	d := s.dialect()
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = d.quote(word)
	}
	if d.power && len(words) > 0 && quoted[0] != words[0] {
		quoted[0] = "& " + quoted[0] // or it would be a string, and not a command
	}
	return strings.Join(quoted, " ")
}
