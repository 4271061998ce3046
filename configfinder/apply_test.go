package configfinder

import (
	"errors"
	"os"
	"testing"
	"time"
)

func (f fixture) wantNoBackups() {
	f.t.Helper()
	if left, _ := os.ReadDir(f.path(".sightglass/backups/cursor")); len(left) > 0 {
		f.t.Errorf("a failed edit left the backup %s", left[0].Name())
	}
}

func TestPlanningWritesNothing(t *testing.T) {
	f := newFixture(t)
	f.write(cursorFile, notesConfig)
	f.planWrap().Diff()
	f.wantFile(cursorFile, notesConfig)
	if _, err := os.Stat(string(f.Home)); err == nil {
		t.Errorf("%s was made", f.Home)
	}
}

func TestFileChangedAfterThePlan(t *testing.T) {
	f := newFixture(t)
	f.write(cursorFile, notesConfig)
	edit := f.planWrap()
	f.write(cursorFile, notesConfig+"\n")
	if err := f.Apply(edit); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v, want ErrChanged", err)
	}
	f.wantFile(cursorFile, notesConfig+"\n")
	f.wantNoBackups()
}

func TestReadOnlyFileIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	path := f.write(cursorFile, notesConfig)
	f.must(os.Chmod(path, 0o444))
	wantError(t, f.Apply(f.planWrap()), path, "read-only")
	f.wantFile(cursorFile, notesConfig)
	f.wantNoBackups()
}

func TestNoEditWithoutABackupOrAProxy(t *testing.T) {
	for blocked, want := range map[string]string{"backups": "backed up", "bin": "proxy could not be copied"} {
		f := newFixture(t)
		f.write(cursorFile, notesConfig)
		f.write(".sightglass/"+blocked, "a file, where a folder belongs")
		wantError(t, f.Apply(f.planWrap()), want)
		f.wantFile(cursorFile, notesConfig)
	}
}

func TestStableCopyIsInstalledAndRefreshed(t *testing.T) {
	f := newFixture(t)
	f.write(cursorFile, notesConfig)
	f.must(f.RefreshProxy(f.servers()))
	if _, err := os.Stat(f.Home.Proxy()); err == nil {
		t.Error("the proxy was copied though no entry points at it")
	}
	f.wrap()
	stable := f.Home.Proxy()[len(f.UserHome):]
	f.wantFile(stable, "the proxy")
	f.program("installed/sightglass", "a newer proxy")
	f.must(f.RefreshProxy(f.servers()))
	f.wantFile(stable, "a newer proxy")
}

func TestClaudeCodesLockIsRespected(t *testing.T) {
	f := newFixture(t)
	lock := f.write(codeFile, notesConfig) + ".lock"
	f.must(os.Mkdir(lock, 0o700))
	edit, applied := f.planWrap(), make(chan error, 1)
	go func() { applied <- f.Apply(edit) }()
	time.Sleep(150 * time.Millisecond)
	f.wantFile(codeFile, notesConfig)

	abandoned := time.Now().Add(-2 * claudeCode.lock.stale)
	f.must(os.Chtimes(lock, abandoned, abandoned))
	f.must(<-applied)
	if _, err := os.Stat(lock); err == nil || !f.servers()[0].Wrapped {
		t.Error("want the entry wrapped and the lock gone")
	}
}
