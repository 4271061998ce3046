package actions

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/debuglog"
	"sightglass/internal/doctor"
	"sightglass/internal/doctor/leftover"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
)

// parallelChecks is how many servers the doctor starts at once.
const parallelChecks = 4

// Doctor returns one that knows each entry's last real launch among the sessions, which are newest first, and in the clients' logs.
func (c *Configs) Doctor(sessions []library.Summary) *doctor.Doctor {
	d := &doctor.Doctor{Finder: c.Finder, Launches: map[string]library.Summary{}}
	if len(sessions) > 0 {
		d.Launches = c.Index().Latest(sessions, "")
		for _, s := range c.Index().Servers {
			// Such a launch still shows the client's PATH and folder.
			if last := d.Launches[s.Key()]; (last.Trouble() != "" || last.Facts.Failed+last.Facts.TimedOut > 0) && c.Index().ChangedSince(s, last.Started) {
				last.Facts.Ending, last.Facts.Refusal, last.Facts.Failed, last.Facts.TimedOut = nil, "", 0, 0
				d.Launches[s.Key()] = last
			}
		}
	}
	for _, l := range slices.Backward(c.loggedLaunches(sessions)) {
		if l.Server != nil {
			d.Launches[l.Server.Key()] = l.Summary
		}
	}
	return d
}

// Subjects lists what the doctor can examine, or with names only those.
func (c *Configs) Subjects(names ...string) ([]doctor.Subject, error) {
	var ignored []configfinder.Ignored
	if c.caller.Config == "" {
		sought := where(c.Files, func(f *configfinder.File) bool { return slices.Contains(c.Searched, f.Path) })
		ignored = where(c.Ignored(sought), func(i configfinder.Ignored) bool { return c.caller.selects(i.File) })
	} else if _, err := os.Stat(c.System.Abs(c.caller.Config)); err != nil {
		return nil, err
	}
	all := doctor.Subjects(c.Files, ignored)
	wanted := map[string]bool{}
	for _, name := range names {
		switch {
		case slices.ContainsFunc(all, func(p doctor.Subject) bool { return strings.EqualFold(p.Name(), name) }):
			wanted[strings.ToLower(name)] = true
		case slices.ContainsFunc(all, func(p doctor.Subject) bool { return p.Name() == "" }):
			wanted[""] = true // the server may be in a file that cannot be read, which is then the answer
		default:
			return nil, NoSuchServer(name)
		}
	}
	return where(all, func(p doctor.Subject) bool { return len(names) == 0 || wanted[strings.ToLower(p.Name())] }), nil
}

// A Repair is one run of the doctor, whose fixes are undone together. Set its Agree before use.
type Repair struct {
	*doctor.Doctor
	batch string
	slots chan struct{}
}

// NewRepair starts nothing yet.
func (c *Configs) NewRepair() *Repair {
	l := c.caller.Library()
	defer l.Close()
	debuglog.Failure("listing the sessions", l.Scan()) // without recordings the doctor goes by each client's habits
	l.Count(time.Now().Add(time.Second))               // for how the newest launches ended
	return &Repair{c.Doctor(l.List()), time.Now().UTC().Format(time.RFC3339Nano), make(chan struct{}, parallelChecks)}
}

// Admit asks before an entry from a shared file is started, and starts a disabled one only if the user named it.
// It returns nil if Check may go ahead, and else what is known without starting the server.
func (r *Repair) Admit(p doctor.Subject, named bool) *doctor.Report {
	switch {
	case p.Server != nil && p.Server.Disabled && !named:
		return &doctor.Report{Subject: p, Status: doctor.Unchecked, Note: "It is disabled: `sightglass servers enable` switches it on. Name it to check it anyway."}
	case p.Server != nil && p.Server.OnlyInClient:
		return &doctor.Report{Subject: p, Status: doctor.Unchecked, Note: "It is an extension, and needs settings that only " + p.Client().Name + " has."}
	case p.Shared() && p.Server.ShadowedBy != nil && p.Server.ShadowedBy.Scope == configfinder.ScopeLocal:
		return &doctor.Report{Subject: p, Status: doctor.Unchecked, Note: "Your own config has an entry of the same name, which the client starts in its place."}
	case p.Shared() && !r.Agree(p, MayStart(r.Finder, p.Server)):
		report := r.Inspect(p)
		report.Note = "It is in a project's shared file, and was not started."
		return &report
	}
	return nil
}

// Check waits for its turn, and starts a server that Admit has let through. With fix it looks for a cure, and writes none.
func (r *Repair) Check(ctx context.Context, p doctor.Subject, fix bool) doctor.Report {
	r.slots <- struct{}{}
	defer func() { <-r.slots }()
	return r.Doctor.Check(ctx, p, fix && !p.File.ReadOnly())
}

// Write applies a report's cure, if agree accepts the edit that it takes, and marks the report as fixed.
// The edit is nil if the cure changes no config.
func (r *Repair) Write(report *doctor.Report, agree func(*configfinder.Edit) bool) (*configfinder.Edit, error) {
	edit, err := r.Plan(*report)
	if err != nil || edit != nil && !agree(edit) {
		return edit, err
	}
	return edit, r.Apply(report, edit, r.batch)
}

// CompareLaunch sets how a session's server was started beside how the user's terminal would start it.
func (c Caller) CompareLaunch(h trace.Header) ([]doctor.Aspect, error) {
	if h.URL != "" {
		return nil, errors.New("nothing was started for this session: its server is at " + h.URL)
	} else if h.Lacks(trace.NoLaunch) {
		return nil, errors.New(h.Source + " did not capture how the server was launched: record it with `sightglass run`")
	}
	return (&doctor.Doctor{Finder: c.Finder()}).Compare(h.Launch), nil
}

// Leftovers finds the processes of servers that outlived their client.
func (c *Configs) Leftovers(sessions []library.Summary) []leftover.Leftover {
	return leftover.Find(sessions, leftover.Commands(c.System, c.Servers)...)
}
