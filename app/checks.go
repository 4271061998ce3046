package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/doctor"
)

// checks is the doctor's work that the user has asked for, by the patient's key.
type checks struct {
	mu  sync.Mutex
	all map[string]*check
}

type check struct {
	cancel   context.CancelFunc // nil once it is over
	doing    string
	question *consent
	answer   chan bool

	report doctor.Report
	err    error
	// The report holds until the entry changes, or a real launch says otherwise.
	entry string
	ended time.Time
}

type consent struct {
	Text string `json:"text"`
	Diff string `json:"diff"`
}

func fingerprint(p doctor.Subject) string {
	if p.Server == nil {
		return ""
	}
	return fmt.Sprint(p.Server.Words(), p.Server.Entry(), p.Server.File == p.File)
}

func (a *App) doctor() *doctor.Doctor {
	return &doctor.Doctor{Finder: a.workspace.Finder(), Launches: doctor.LastLaunches(a.sessions.list())}
}

func (a *App) updateCheck(key string, change func(*check)) {
	a.checks.mu.Lock()
	change(a.checks.all[key])
	a.checks.mu.Unlock()
	a.changes.bump(&a.changes.now.Checks)
}

func (c *checks) snapshot() map[string]check {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := map[string]check{}
	for key, one := range c.all {
		all[key] = *one
	}
	return all
}

// forgetCheck drops a result that no longer holds.
func (a *App) forgetCheck(key string) {
	a.updateCheck(key, func(c *check) {
		if c != nil && c.cancel == nil {
			*c = check{}
		}
	})
}

type checkRequest struct {
	Key string `json:"key"` // empty for every server that may be started unasked
	Fix bool   `json:"fix"`
}

// startChecks answers at once. The page follows the work through listDiagnoses.
func (a *App) startChecks(r checkRequest) (none, error) {
	a.readConfigs()
	ctx, cancel := context.WithCancel(a.ctx)
	a.checks.mu.Lock()
	patients := slices.DeleteFunc(slices.Clone(a.configs.current().patients), func(p doctor.Subject) bool {
		if earlier := a.checks.all[p.Key()]; p.Server == nil || earlier != nil && earlier.cancel != nil {
			return true
		}
		return p.Key() != r.Key && (r.Key != "" || p.Shared() || p.Server.Disabled)
	})
	for _, p := range patients {
		a.checks.all[p.Key()] = &check{cancel: cancel, doing: "Waiting for its turn", answer: make(chan bool, 1)}
	}
	a.checks.mu.Unlock()
	a.changes.bump(&a.changes.now.Checks)
	a.working.Go(func() {
		defer cancel()
		a.runChecks(ctx, patients, r.Fix)
	})
	return none{}, nil
}

func (a *App) runChecks(ctx context.Context, patients []doctor.Subject, fix bool) {
	a.workspace.ForgetTerminal() // the user may have just installed something
	d := a.doctor()
	d.Progress = func(p doctor.Subject, doing string) { a.updateCheck(p.Key(), func(c *check) { c.doing = doing }) }
	d.Agree = func(p doctor.Subject, text string) bool { return a.ask(ctx, p, consent{Text: text}) }
	if len(patients) == 1 && patients[0].Shared() && !d.Agree(patients[0], "Others may have written this file. "+patients[0].Trial()+"?") {
		a.endCheck(doctor.Report{Subject: patients[0], Status: doctor.Unchecked}, nil)
		return
	}
	d.CheckAll(ctx, patients, fix, func(_ int, r doctor.Report) {
		var err error
		if r.Cure != nil {
			err = a.writeCure(ctx, d, &r)
		}
		a.endCheck(r, err)
	})
}

func (a *App) ask(ctx context.Context, p doctor.Subject, question consent) bool {
	var answer <-chan bool
	a.updateCheck(p.Key(), func(c *check) { c.question, answer = &question, c.answer })
	select {
	case yes := <-answer:
		return yes
	case <-ctx.Done():
		return false
	}
}

func (a *App) writeCure(ctx context.Context, d *doctor.Doctor, r *doctor.Report) error {
	edit, err := d.Plan(*r)
	if err != nil {
		return err
	}
	if edit != nil && r.Shared() && !a.ask(ctx, r.Subject, consent{configfinder.SharedFileWarning + " Write it?", edit.Diff()}) {
		return nil
	}
	if err := d.Apply(r, edit, time.Now().UTC().Format(time.RFC3339Nano)); err != nil || edit == nil {
		return err
	}
	a.configs.remember(keyAfter(*r), appliedEdit{edit, time.Now()})
	return nil
}

// keyAfter returns the patient's key, which a cure changes if it copies the entry to another file.
func keyAfter(r doctor.Report) string {
	if r.Live != nil && r.Status == doctor.Fixed {
		return strings.Replace(r.Key(), r.File.Path, r.Live.Path, 1)
	}
	return r.Key()
}

func (a *App) endCheck(r doctor.Report, err error) {
	a.readConfigs()
	over, key := &check{report: r, err: err, entry: fingerprint(r.Subject), ended: time.Now()}, keyAfter(r)
	for _, p := range a.configs.current().patients {
		if p.Key() == key && (r.Status == doctor.Fixed || err != nil) {
			over.entry = fingerprint(p)
		}
	}
	a.checks.mu.Lock()
	delete(a.checks.all, r.Key())
	a.checks.all[key] = over
	a.checks.mu.Unlock()
	a.changes.bump(&a.changes.now.Checks)
}

type answer struct {
	Key string `json:"key"`
	Yes bool   `json:"yes"`
}

func (a *App) answerCheck(reply answer) (none, error) {
	err := errors.New("that question is no longer open")
	a.updateCheck(reply.Key, func(c *check) {
		if c != nil && c.question != nil {
			c.question, err = nil, nil
			c.answer <- reply.Yes
		}
	})
	return none{}, err
}

// cancelChecks ends the checks that began together with the given one, or all of them.
func (a *App) cancelChecks(s serverKey) (none, error) {
	for key, c := range a.checks.snapshot() {
		if c.cancel != nil && (s.Key == "" || s.Key == key) {
			c.cancel()
		}
	}
	return none{}, nil
}
