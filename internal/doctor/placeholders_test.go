package doctor

import "testing"

func TestLocalAndRemoteEntriesKnowTheSamePlaceholders(t *testing.T) {
	for _, c := range []struct{ text, local, remote string }{
		{"Bearer ${env:KEY}", "${env:KEY}", "${env:KEY}"},
		{"Bearer {env:KEY}", "{env:KEY}", "{env:KEY}"},
		{"Bearer %API_KEY%", "%API_KEY%", "%API_KEY%"},
		{"Bearer $S3_KEY", "$S3_KEY", "$S3_KEY"},
		{"https://notes.example/?key=$KEY", "$KEY", "$KEY"},
		// These name no variable, so a local entry has nothing to repair.
		{"${{ secrets.KEY }}", "", "${{ secrets.KEY }}"},
		{"<your key>", "", "<your key>"},
		{"YOUR_KEY", "", "YOUR_KEY"},
		// These may be real values, which only a launch can show.
		{"$ECRET2024", "$ECRET2024", ""},
		{"pa$SWORD", "$SWORD", ""},
		{"https://notes.example/CAF%C3%A9S%20x", "", ""},
	} {
		if local, remote := new(attempt).leftover(c.text), remotePlaceholderIn(c.text); local != c.local || remote != c.remote {
			t.Errorf("%s has %q locally and %q remotely, want %q and %q", c.text, local, remote, c.local, c.remote)
		}
	}
}
