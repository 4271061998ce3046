package settings

import (
	"slices"
	"testing"
)

func TestASlipInTheRedactionSettingsIsAnError(t *testing.T) {
	for _, text := range []string{
		"redcat:\n  fields: [ssn]", "redacted: [ssn]", "redacts:\n  feilds: ssn", "redact:\n  feilds: [ssn]", "redact:\n  pattern: 'A-1'", "redact:\n  ssn: true",
		"redact:\nfields: [ssn]", "redact:\n  fields: [a]\npatterns:\n  - b", "redact_field: ssn", "privacy:\n  fields: [ssn]", "keep: token",
		"retention:\n  max_age: 3d\n  redact:\n    fields: [ssn]", "slow:\n  redact:\n    fields: [ssn]",
		"redact:\n  fields: [ssn iban]", "redact:\n  fields:\n    - ssn\n      - iban",
	} {
		if s, err := load(t, text); err == nil {
			t.Errorf("%q is taken as %+v", text, s)
		}
	}
}

func TestTheWaysToListNames(t *testing.T) {
	for text, want := range map[string][]string{
		"ssn iban": {"ssn", "iban"}, "ssn,iban,": {"ssn", "iban"}, "[ssn, iban]": {"ssn", "iban"}, "['date of birth', ssn]": {"date of birth", "ssn"},
	} {
		s, err := load(t, "redact:\n  fields: "+text+"\n  keep: "+text)
		if rules := s.Rules("", nil); err != nil || !slices.Equal(rules.Fields, want) || !slices.Equal(rules.Keep, want) {
			t.Errorf("%s: %+v, %v", text, rules, err)
		}
	}
}
