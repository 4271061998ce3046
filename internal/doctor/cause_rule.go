package doctor

import "sightglass/configfinder"

var clientRule = cause{
	ID: "client-rule", Title: "A list of allowed or denied servers decides, or the proxy breaks one of the client's rules",
	Symptoms: []string{"a server is missing from the client's list, with no error", "blocked by enterprise policy", "disabled: requirements"},
	Cure:     "Names the file with the rule. It starts nothing that the client would not, and changes no rule.",
}

// ruleProblem returns nil unless a rule keeps the client from starting the entry, or should.
func (d *Doctor) ruleProblem(s *configfinder.Server) *Problem {
	if s.Wrapped {
		if clash := d.Finder.Clash(s); clash != nil && clash.Forbids {
			return &Problem{Cause: clientRule.ID, Message: "Wrapping has changed how it is treated: " + clash.Text + ".", Fix: "Unwrap it."}
		}
	}
	if path := d.Finder.DeniedBy(s); path != "" {
		message := s.File.Client.Name + " does not start it, because of the allowed and denied servers in " + path + "."
		return &Problem{Cause: clientRule.ID, Message: message, Fix: "Ask whoever keeps that file to allow it."}
	}
	return nil
}

// breaksRule reports whether the client would treat a repaired entry differently from the one that it had.
func (d *Doctor) breaksRule(before, after *configfinder.Server) bool {
	return d.ruleProblem(after) != nil || after.Wrapped && !before.Wrapped && d.Finder.Clash(before) != nil
}
