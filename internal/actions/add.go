package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/actions/transfer"
	"sightglass/internal/base/blank"
	"sightglass/internal/base/phrase"
	"sightglass/internal/doctor"
)

// An AddRequest is a snippet from a README, and where its servers are to go.
type AddRequest struct {
	Text, Client string
	// Name renames the snippet's one server, or chooses one of several.
	Name string
	// Set has variables and headers that are given beside the snippet.
	Set configfinder.Revision
	// Answers fill in the Blanks of an earlier plan, by their ids.
	Answers map[string]string
}

// An Addition is the plan of an AddRequest. Prove must pass before Edit's result is written.
type Addition struct {
	// Found names every server in the snippet, and Servers are those to add, each in a copy of the file.
	Found   []string
	Servers []*configfinder.Server
	Blanks  []Blank
	Notes   []string

	configs *Configs
	answers map[string]string
}

// PlanAdd starts nothing. The servers go into the config that the client reads in every project, unless the caller has named a file.
func (c *Configs) PlanAdd(r AddRequest) (*Addition, error) {
	a := &Addition{configs: c, answers: r.Answers}
	found, err := configfinder.Pasted(r.Text)
	if err != nil {
		return a, err
	}
	for _, s := range found {
		a.Found = append(a.Found, s.Name)
	}
	if r.Name = strings.TrimSpace(r.Name); r.Name != "" && len(found) > 1 {
		if found = where(found, func(s *configfinder.Server) bool { return s.Name == r.Name }); len(found) == 0 {
			return a, fmt.Errorf("the text has several servers, so give the name of one of them: %s", phrase.List(a.Found))
		}
	}
	files, err := a.destination(r.Client)
	for i := 0; err == nil && i < len(found); i++ {
		err = a.draft(found[i], cmp.Or(r.Name, found[i].Name), files, r.Set)
	}
	return a, err
}

// destination returns the file to write, and then the client's others in which the name must be free.
func (a *Addition) destination(clientID string) ([]*configfinder.File, error) {
	c, client := a.configs, configfinder.ClientByID(strings.ToLower(clientID))
	if c.caller.Config != "" {
		return c.Files, nil
	} else if !slices.Contains(configfinder.Clients(), client) {
		return nil, errors.New("say which client gets the server: one of " + strings.Join(configfinder.ClientIDs(), ", "))
	}
	files, installed := c.UserFiles(client)
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no user config on this system", client.Name)
	} else if !installed {
		a.Notes = append(a.Notes, client.Name+" does not seem to be installed, so its config is created.")
	}
	return files, nil
}

func (a *Addition) draft(from *configfinder.Server, name string, files []*configfinder.File, set configfinder.Revision) error {
	c, file := a.configs, files[0]
	for _, other := range files {
		if slices.ContainsFunc(slices.Concat(other.Servers, c.Parked), func(s *configfinder.Server) bool {
			return s.Name == name && s.File.Path == other.Path && s.Project == other.Project
		}) {
			return fmt.Errorf("%w: %s already has a server named %s", transfer.ErrTaken, other.Path, name)
		}
	}
	if err := set.Suits(from.Transport); err != nil {
		return fmt.Errorf("cannot add %s: %w", name, err)
	}
	d := from.Definition()
	if path, _, _ := strings.Cut(d.URL, "?"); strings.HasSuffix(path, "/sse") && from.Entry().Type == "" {
		d.Transport = configfinder.SSE // a first guess, which Prove tests
	}
	d, notes := transfer.Convert(withVisibleBlanks(d, file.Client), from.File.Client, file.Client, c.UserHome)
	d, blanks := fillBlanks(from.Name, set.Applied(d), a.answers)
	a.Blanks = append(a.Blanks, blanks...)
	hasSecret := slices.ContainsFunc(d.Secrets(), func(secret string) bool { return !blank.Is(secret) }) ||
		slices.ContainsFunc(blanks, func(b Blank) bool { return b.Secret && a.answers[b.ID] != "" })
	if err := keepsSecrets(file); err != nil && hasSecret {
		return err
	}
	s, left, err := c.Draft(file, name, d, from)
	if err != nil {
		return fmt.Errorf("cannot add %s: %w", name, err)
	}
	if len(left) > 0 {
		notes = append(notes, "Only the settings that start or reach the server are added, so these are left out: "+phrase.List(left)+".")
	}
	if s.NeedsBridge() {
		notes = append(notes, file.Client.Name+" takes only commands, so it will reach the URL through Sightglass's proxy.")
	}
	a.Servers, a.Notes = append(a.Servers, s), append(a.Notes, notes...)
	return nil
}

// Unanswered returns the blanks that keep the servers from being tried. A path is not one: the doctor may find it.
func (a *Addition) Unanswered() []Blank {
	return where(a.Blanks, func(b Blank) bool {
		answer, answered := a.answers[b.ID]
		return !b.Path && b.Example != "" && (!answered || !b.Optional && strings.TrimSpace(answer) == "")
	})
}

// Prove starts each server as its client would, and takes the doctor's cure where one is needed.
// It reports whether they all start. One that is behind a sign-in passes as unchecked.
func (a *Addition) Prove(ctx context.Context, repair *Repair) (reports []doctor.Report, started bool) {
	started = true
	for i, s := range a.Servers {
		proved, report := repair.Prove(ctx, s)
		if proved != nil {
			if _, left := fillBlanks(s.Name, proved.Definition(), nil); slices.ContainsFunc(left, func(b Blank) bool { return b.Path }) {
				proved, report.Status = nil, doctor.Broken
				report.Problems = []doctor.Problem{{Cause: "placeholder", Message: "The entry still has an example path from a README.", Fix: "Give the real path."}}
			}
		}
		if a.Servers[i], started = cmp.Or(proved, s), started && proved != nil; proved != nil && report.Cure != nil {
			report.Status, report.Problems = doctor.Fixed, nil
		}
		reports = append(reports, a.concealed(report))
	}
	return reports, started
}

// Edit plans writing the servers as they now stand.
func (a *Addition) Edit() (*configfinder.Edit, error) {
	edit, err := a.configs.Adopt(a.Servers...)
	if err == nil {
		edit.Conceal(a.secrets()...)
	}
	return edit, err
}

// secrets returns the secret answers. In an argument, nothing but the question tells that one is a secret.
func (a *Addition) secrets() (secrets []string) {
	for _, b := range a.Blanks {
		if answer := strings.TrimSpace(a.answers[b.ID]); b.Secret && answer != "" {
			secrets = append(secrets, answer)
		}
	}
	return secrets
}

func (a *Addition) concealed(r doctor.Report) doctor.Report {
	for _, secret := range a.secrets() {
		hide := func(text *string) { *text = strings.ReplaceAll(*text, secret, "(hidden)") }
		for i := range r.Problems {
			hide(&r.Problems[i].Message)
			hide(&r.Problems[i].Fix)
		}
		for i := range r.Stderr {
			hide(&r.Stderr[i])
		}
	}
	return r
}
