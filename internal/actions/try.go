package actions

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"sightglass/configfinder"
	"sightglass/internal/analysis/known"
	"sightglass/internal/doctor"
	"sightglass/internal/formats/trace"
	"sightglass/internal/playback/replay"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/redact"
	"sightglass/internal/sessions/library"
)

// A TryRequest names a server to connect to: by a command or an address, by its entry, or as the server of a session.
type TryRequest struct {
	Against Against `json:"against"`
	Key     string  `json:"key"`     // of an entry
	Session string  `json:"session"` // its path
	// Folder is for a typed command, and Headers, each "Name: value", for a typed address.
	Folder  string   `json:"folder"`
	Headers []string `json:"headers"`
	// Revision is the one to ask for. Left empty, it is the last with a handshake, or else the newest.
	Revision string `json:"revision"`
	// Watch takes the place of the entry's own --watch, --build and --keep-alive, unless it is nil.
	// A page cannot set it here, since the user is shown neither its files nor its build before the server starts.
	Watch *Watch `json:"-"`
}

// A TryPlan has the server to connect to.
type TryPlan struct {
	TryRequest
	Target Target

	configs *Configs
}

// PlanTry reads the server's entry as its config has it now.
func (c *Configs) PlanTry(r TryRequest) (p *TryPlan, err error) {
	if r.Revision != "" && !slices.Contains(mcp.Revisions, r.Revision) {
		return nil, fmt.Errorf("%q is not a revision of the protocol: use one of %s", r.Revision, strings.Join(mcp.Revisions, ", "))
	}
	p = &TryPlan{TryRequest: r, configs: c}
	switch {
	case r.Against.given():
		p.Target, err = c.caller.typedTarget(r)
	case r.Session != "":
		h, _, unread := c.caller.describe(r.Session)
		if unread != nil {
			return nil, unread
		}
		p.Target, err = c.targetOf(r.Session, h, r.Against)
	default:
		var s *configfinder.Server
		if s, err = c.entryToTry(r); err == nil {
			p.Target, err = c.entryTarget(s)
		}
	}
	if key := p.EntryKey(); key != "" { // so that it is found again after its session has been deleted
		p.TryRequest = TryRequest{Key: key, Revision: r.Revision, Watch: r.Watch}
	}
	if err == nil {
		err = p.SetWatch(r.Watch)
	}
	return p, err
}

func (c Caller) typedTarget(r TryRequest) (Target, error) {
	r.Against.Remote.Headers = slices.Concat(r.Against.Remote.Headers, r.Headers)
	t, err := c.GivenTarget(r.Against)
	if err != nil || r.Folder == "" || t.Server.Argv == nil {
		return t, err
	}
	if info, err := os.Stat(r.Folder); err != nil || !info.IsDir() {
		return t, fmt.Errorf("%s is not a folder", r.Folder)
	}
	t.Server.System = t.Server.System.With("PWD", r.Folder)
	t.Server.System.Dir = r.Folder
	return t, nil
}

func (c *Configs) entryToTry(r TryRequest) (*configfinder.Server, error) {
	servers := c.Index().Servers
	if r.Key == "" {
		return c.choose(r.Against.Entry, servers)
	} else if at := slices.IndexFunc(servers, func(s *configfinder.Server) bool { return s.Key() == r.Key }); at >= 0 {
		return servers[at], nil
	}
	return nil, errors.New("that server is no longer in its config")
}

// HasEntry reports whether a selected config has an entry with a name or an id.
func (c *Configs) HasEntry(idOrName string) bool {
	_, err := c.choose(idOrName, c.Index().Servers)
	_, several := errors.AsType[*Doubt](err)
	return err == nil || several
}

// EntryKey returns the key of the server's entry, or "" if it is in no config.
func (p *TryPlan) EntryKey() string {
	if p.Target.entry == nil {
		return ""
	}
	return p.Target.entry.Key()
}

// Identity is the same for two plans that mean one server: one entry, or one command in one folder, or one address with the same headers.
func (p *TryPlan) Identity() string {
	s := p.Target.Server
	typed := fmt.Sprintf("%q %q %q %q", s.Argv, s.System.Dir, p.Target.Shown, p.Headers)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(cmp.Or(p.EntryKey(), typed+p.Against.Command))))
}

// Permits returns an error if the plan needs more than the user has agreed to.
func (p *TryPlan) Permits(consent Consent) error {
	if p.Target.FromFile && !consent.Trusted {
		return errUntrusted
	}
	return nil
}

// Connect starts the server. The caller must Close the result. If it was tried and failed, the error is a *replay.StartError.
func (p *TryPlan) Connect(ctx context.Context, consent Consent, o replay.LiveOptions) (*replay.Live, error) {
	if err := p.Permits(consent); err != nil {
		return nil, err
	}
	o.Revision = p.Revision
	live, err := replay.Connect(ctx, p.Target.Server, o)
	if failed, is := errors.AsType[*replay.StartError](err); is {
		failed.Failure = p.Target.Redactor().String(failed.Failure)
	}
	return live, err
}

// Redactor returns one for showing what the server says, which knows the secrets that it was started with.
func (t Target) Redactor() *redact.Redactor {
	return redact.ForDisplay(t.Server.System.Env, t.Server.Argv...)
}

// Diagnose says why a server did not start. For an entry the doctor starts it once more, under the consent that Connect had.
func (p *TryPlan) Diagnose(ctx context.Context, failed *replay.StartError) (problems []doctor.Problem) {
	if s := p.Target.entry; s != nil && s.MockedBy() == "" {
		repair, subject := p.configs.NewRepair(), doctor.Subject{Server: s, File: s.File}
		repair.Agree = func(doctor.Subject, string) bool { return false }
		if failed.Hung {
			problems = repair.WhyHung(ctx, subject)
		} else {
			for _, p := range repair.Check(ctx, subject, false).Problems {
				problems = append(problems, p.Brief())
			}
		}
	}
	if len(problems) == 0 {
		problems = Explain(failed.Failure, failed.Stderr)
	}
	if len(problems) == 0 && failed.Hung && p.Target.Server.Argv != nil {
		problems = []doctor.Problem{doctor.Silent(failed.Stderr)}
	}
	return problems
}

// Forecast says why an entry that has started here may not start in its client, as when only the terminal's PATH has its command.
func (p *TryPlan) Forecast() []doctor.Problem {
	s := p.Target.entry
	if s == nil || s.MockedBy() != "" {
		return nil
	}
	return p.configs.Doctor(nil).Inspect(doctor.Subject{Server: s, File: s.File}).Problems
}

// Explain returns the cause that a server's ending and last words prove, if it is a known one.
func Explain(failure string, stderr []string) []doctor.Problem {
	match, found := known.Explain(strings.Join(append([]string{failure}, stderr...), "\n"))
	if !found {
		match, found = known.ExplainAnswer(failure)
	}
	if !found {
		return nil
	}
	return []doctor.Problem{{Message: match.Message, Fix: match.Fix}}
}

// A TypedServer is a command or an address that was tried before.
type TypedServer struct {
	Command string `json:"command"`
	Folder  string `json:"folder"`
}

// TypedServers returns those of the newest tries among some sessions, unless a secret was taken out of them.
func (c Caller) TypedServers(sessions []library.Summary) (all []TypedServer) {
	const mostRead, most = 40, 6
	tries := where(sessions, func(s library.Summary) bool { return s.Origin == trace.FromTry && s.Entry == "" && s.Facts.Answered })
	for _, s := range tries[:min(len(tries), mostRead)] {
		h, _, err := c.describe(s.Path)
		if err != nil {
			continue
		}
		t, err := c.recordedTarget(h)
		typed := TypedServer{Command: h.URL}
		if h.URL == "" {
			typed = TypedServer{c.System.ForShell(t.Server.Argv), t.Server.System.Dir}
		}
		if err == nil && len(all) < most && !slices.Contains(all, typed) {
			all = append(all, typed)
		}
	}
	return all
}
