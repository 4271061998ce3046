package launch

import "testing"

func TestForShell(t *testing.T) {
	words := []string{"sightglass", "--rules", "it's $(here).yaml"}
	for system, want := range map[string]string{
		"linux":   `sightglass --rules 'it'\''s $(here).yaml'`,
		"windows": `sightglass --rules 'it''s $(here).yaml'`,
	} {
		if got := (System{OS: system}).ForShell(words); got != want {
			t.Errorf("%s: got %s, want %s", system, got, want)
		}
	}
}
