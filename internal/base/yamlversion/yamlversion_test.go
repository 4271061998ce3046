package yamlversion

import "testing"

func TestOnlyADirectiveBeforeTheDocumentIsBlanked(t *testing.T) {
	for text, want := range map[string]string{
		"%YAML 1.2\n---\na: 1\n":                  "         \n---\na: 1\n",
		"\uFEFF# why\r\n\r\n%YAML 1.1\r\n---\r\n": "\uFEFF# why\r\n\r\n         \r\n---\r\n",
		"%TAG ! tag:a\n%YAML 1.2 # b\n---\n":      "%TAG ! tag:a\n             \n---\n",
		"a: \"\n%YAML 1.2\n\"\n":                  "a: \"\n%YAML 1.2\n\"\n",
		"%YAML 2.0\n---\n":                        "%YAML 2.0\n---\n",
	} {
		given := []byte(text)
		if got := Blank(given); string(got) != want || string(given) != text {
			t.Errorf("%q becomes %q, and is left as %q", text, got, given)
		}
	}
}
