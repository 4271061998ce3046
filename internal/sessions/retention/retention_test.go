package retention

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"sightglass/internal/base/home"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
	"sightglass/internal/testkit/product"
	"sightglass/internal/testkit/tracetest"
)

const day = 24 * time.Hour

// recorded builds a session of about 10 KiB, on that day after the epoch.
func recorded(id, server string, on int, good bool) *tracetest.Builder {
	answer := map[bool]string{true: `"result":{}`, false: `"error":{"code":1,"message":"no"}`}[good]
	return tracetest.New(server).ID(id).At(tracetest.Epoch.Add(time.Duration(on) * day)).Stderr(strings.Repeat("x", 10_000)).
		Client(`{"jsonrpc":"2.0","id":1,"method":"ping"}`).Server(`{"jsonrpc":"2.0","id":1,` + answer + `}`)
}

func from(origin trace.Origin, b *tracetest.Builder) *tracetest.Builder {
	b.Header.Origin = origin
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folder(t *testing.T) *library.Library {
	l := library.New(t.TempDir(), "")
	t.Cleanup(l.Close)
	for _, b := range []*tracetest.Builder{
		recorded("pin", "notes", 0, false), from(trace.FromImport, recorded("imp", "notes", 1, true)), recorded("old", "notes", 2, true),
		recorded("good", "notes", 3, true), from(trace.FromReplay, recorded("replay", "notes", 4, true)), from(trace.FromMock, recorded("mock", "notes", 5, true)),
		recorded("web", "web", 6, false), recorded("long", "web", 0, false).Wait(9 * day),
	} {
		b.End(0).Write(t, l.Dir)
	}
	recorded("live", "notes", 7, true).Live(t, l.Dir)
	must(t, l.Pin(true, library.Summary{ID: "pin"}))
	return l
}

func names(entries []Entry) string {
	var all []string
	for _, e := range entries {
		all = append(all, e.ID+":"+string(e.Reason))
	}
	return strings.Join(all, " ")
}

func TestWhatEachLimitDeletesAndKeeps(t *testing.T) {
	const protected = "pin:pinned imp:imported good:last-good"
	for _, c := range []struct {
		limits        Limits
		deleted, kept string
		over          bool
	}{
		{Limits{}, "", "", false},
		{Limits{MaxAge: 30 * day, MaxSize: 1 << 20}, "", "", false},
		{Limits{MaxAge: 5*day + time.Hour}, "old:age replay:age", protected, false},
		{Limits{MaxSize: 80_000}, "old:size replay:size", protected, false},
		{Limits{MaxAge: 7*day + time.Hour, MaxSize: 80_000}, "old:age replay:size", protected, false},
		{Limits{MaxSize: 1}, "old:size replay:size mock:size web:size long:size", protected + " live:live", true},
		{Limits{Servers: []string{"WEB"}}, "web:server long:server", "", false},
		{Limits{Servers: []string{"web"}, MaxSize: 15_000}, "web:size", "", false},
	} {
		l := folder(t)
		plan, err := Make(l, c.limits, tracetest.Epoch.Add(10*day))
		must(t, err)
		plan, err = plan.Apply(l)
		must(t, err)
		left, _ := filepath.Glob(filepath.Join(l.Dir, "*.jsonl"))
		if names(plan.Delete) != c.deleted || names(plan.Kept) != c.kept || plan.Over() != c.over || len(left) != 9-len(plan.Delete) {
			t.Errorf("%+v deletes %q and keeps %q, leaving %d: %s", c.limits, names(plan.Delete), names(plan.Kept), len(left), plan.Protected())
		}
	}
}

func TestOnlyOurOwnUnpinnedFilesGo(t *testing.T) {
	l := library.New(t.TempDir(), "")
	defer l.Close()
	late, replaced := recorded("late", "a", 0, false).Write(t, l.Dir), recorded("replaced", "a", 1, false).Write(t, l.Dir)
	other, link := filepath.Join(l.Dir, "other.jsonl"), filepath.Join(l.Dir, "link.jsonl")
	must(t, os.WriteFile(other, []byte(`{"mine":true}`), 0o600))
	must(t, os.Symlink(recorded("linked", "a", 2, false).Write(t, t.TempDir()), link))
	plan, err := Make(l, Limits{MaxSize: 1}, time.Now())
	if names(plan.Delete) != "late:size replaced:size" {
		t.Fatalf("the plan is %+v, %v", plan, err)
	}
	must(t, l.Pin(true, library.Summary{ID: "late"}))
	must(t, os.WriteFile(replaced, []byte("my notes\n"), 0o600))
	_, err = plan.Apply(l)
	must(t, err)
	for _, path := range []string{late, replaced, other, link} {
		_, err := os.Stat(path)
		must(t, err)
	}
}

func TestUnattendedPruningSparesTracesThatWereSavedInANamedFolder(t *testing.T) {
	dir, named := home.Dir(t.TempDir()), t.TempDir()
	must(t, os.WriteFile(dir.Settings(), []byte("retention.max_size: 1KiB"), 0o600))
	must(t, os.Rename(recorded("a1", "a", 0, false).Write(t, named), filepath.Join(named, "saved.jsonl")))
	recorded("a2", "a", 1, false).Write(t, named)
	must(t, Unattended(dir, named))
	if left, _ := os.ReadDir(named); len(left) != 1 || left[0].Name() != "saved.jsonl" {
		t.Errorf("left: %v", left)
	}
}

func TestAProxyThatLivesForAMomentHasTheFolderPruned(t *testing.T) {
	h := product.NewHome(t)
	dir := home.Default(h.Dir)
	h.Write(".sightglass/settings.yaml", "retention:\n  max_size: 25KiB\n", 0o600)
	for i := range 6 {
		recorded(fmt.Sprint("s", i), "notes", i-10_000, i == 0).End(0).Write(t, dir.Sessions())
	}
	if said, err := h.Command("run", "--", product.Binary(t), "version").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	for deadline := time.Now().Add(time.Minute); len(h.Traces()) > 3; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still there: %v", h.Traces())
		}
	}
	pruner := flock.New(dir.Pruning(dir.Sessions()) + ".lock")
	must(t, pruner.Lock()) // it has finished
	defer pruner.Close()
	if left := strings.Join(h.Traces(), " "); len(h.Traces()) != 3 || !strings.Contains(left, "s0.jsonl") || !strings.Contains(left, "s5.jsonl") {
		t.Errorf("left: %s", left)
	}
}

func TestPlanningReadsNoLiveSession(t *testing.T) {
	l := folder(t)
	plan, err := Make(l, Limits{MaxSize: 1}, tracetest.Epoch)
	must(t, err)
	for s := range l.All() {
		if s.Live && s.Facts.Messages > 0 || !strings.Contains(names(plan.Kept), "live:live") {
			t.Errorf("%s has %d messages counted; kept: %s", s.ID, s.Facts.Messages, names(plan.Kept))
		}
	}
}
