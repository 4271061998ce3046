package doctor

import "sightglass/configfinder"

var clientRule = cause{
	ID: "client-rule", Title: "The client's rules do not allow the server, or do not allow it once it is wrapped",
	Symptoms: []string{"a server is missing from the client's list, with no error", "blocked by enterprise policy", "disabled: requirements"},
	Cure:     "Names the file with the rule. It does not start a server that the client would refuse, and never changes the rule.",
}

// ruleProblem returns nil unless a rule keeps the client from starting the entry, or should.
func (d *Doctor) ruleProblem(s *configfinder.Server) *Problem {
	if s.Wrapped {
		if clash := d.Finder.Clash(s); clash != nil && clash.Forbids {
			return &Problem{Cause: clientRule.ID, Message: "Wrapping has changed how the client treats this server: " + clash.Text + ".", Fix: "Unwrap the server."}
		}
	}
	if path := d.Finder.DeniedBy(s); path != "" {
		message := s.File.Client.Name + " does not start this server, because of the list of allowed and denied servers in " + path + "."
		return &Problem{Cause: clientRule.ID, Message: message, Fix: "Ask whoever manages that file to allow the server."}
	}
	return nil
}

// breaksRule reports whether the client would treat a repaired entry differently from the one that it had.
func (d *Doctor) breaksRule(before, after *configfinder.Server) bool {
	return d.ruleProblem(after) != nil || after.Wrapped && !before.Wrapped && d.Finder.Clash(before) != nil
}
