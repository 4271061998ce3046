package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sightglass/configfinder"
)

// A remoteField is a header of a remote entry, or its URL, that the user can give again.
type remoteField struct {
	Question
	header string // empty for the URL
	lead   string // what stays before the answer, such as "Bearer "
}

// field returns what to ask for because of a problem, if an answer could cure it.
func (v *visit) field(p *Problem) (remoteField, bool) {
	d, header := v.server.Definition(), ""
	switch {
	case p.hunch:
		return remoteField{}, false
	case p.Cause == remotePlaceholder.ID && v.unexpanded != "URL":
		header = v.unexpanded
	case p.Cause == remoteUnauthorized.ID, p.Cause == "key-refused", p.Cause == missingVariable.ID, p.Cause == remoteForbidden.ID && v.ownToken() != "":
		header = cmp.Or(v.ownToken(), "Authorization")
	case p.Cause == remotePlaceholder.ID, p.Cause == remotePath.ID, p.Cause == remoteDNS.ID:
		f := remoteField{Question: Question{ID: "url", Label: "URL", Kind: Text}}
		if f.lead = leadOf(d.URL); f.lead != "" {
			f.Label, f.Kind = v.placeholder, Secret
		}
		return f, true
	default:
		return remoteField{}, false
	}
	// A header that comes from a variable is cured where that is set.
	if d.BearerVariable != "" || len(d.HeaderVariables) > 0 || v.offersSignIn {
		return remoteField{}, false
	}
	f := remoteField{Question: Question{ID: "header " + header, Label: header, Kind: Secret}, header: header}
	if at := slices.IndexFunc(d.Headers, func(pair [2]string) bool { return strings.EqualFold(pair[0], header) }); at >= 0 {
		f.lead = leadOf(d.Headers[at][1])
	}
	if strings.EqualFold(header, "Authorization") {
		f.lead = cmp.Or(f.lead, "Bearer ")
	}
	return f, true
}

// askAgain gives a problem its question. With a repair in view it asks, and returns the visit with the answer if that was good.
func (v *visit) askAgain(ctx context.Context, subject Subject, p *Problem, repair bool) (good *visit, secret string) {
	f, asks := v.field(p)
	if !asks {
		return nil, ""
	}
	if f.Kind == Secret && !subject.keepsSecrets() {
		p.Fix += " " + sharedAdvice
		return nil, ""
	}
	if p.Questions = []Question{f.Question}; !repair || v.Ask == nil {
		return nil, ""
	}
	answer := strings.TrimSpace(v.Ask(subject, p.Message, f.Question))
	if answer == "" {
		return nil, ""
	}
	revision := configfinder.Revision{Headers: [][2]string{{f.header, withLead(f.lead, answer)}}}
	if f.header == "" {
		revision = configfinder.Revision{URL: withLead(f.lead, answer)}
	}
	if revised := v.revised(v.server, revision); revised != nil {
		again := v.visit(ctx, revised)
		left, cure := again.diagnose(ctx)
		if good = cure; left == nil {
			good = again
		}
	}
	if good == nil {
		p.Message += " The server did not connect with the value that you gave either."
		return nil, ""
	}
	if p.Fix = "Write the value that you give for " + f.Label + "."; f.Kind != Secret {
		answer = ""
	}
	return good, answer
}

// revised returns a remote server as it would be after a revision, or nil.
func (d *Doctor) revised(s *configfinder.Server, r configfinder.Revision) *configfinder.Server {
	edit, err := d.Finder.Change(s, r)
	if err != nil || edit != nil && len(edit.Results()) != 1 {
		return nil
	} else if edit == nil {
		return s
	}
	return edit.Results()[0]
}
