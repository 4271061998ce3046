package record

import (
	"cmp"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"sightglass/internal/base/home"
	"sightglass/internal/debuglog"
	"sightglass/internal/formats/settings"
	"sightglass/internal/process/proctree"
)

const (
	// firstLook is when a proxy that runs on looks at the folder. Its client may well kill it in the end.
	firstLook = 30 * time.Second
	// quiet is how long after one pruning a proxy that has written little starts no other.
	quiet = 10 * time.Minute
	// mostLooked is how many files a proxy measures itself. A larger folder is left to the pruner.
	mostLooked = 256
	// RestSuffix ends the name of a file whose time says until when the pruner rests. That is at most LongestRest ahead.
	RestSuffix  = ".rest"
	LongestRest = quiet
)

// A tidier starts the pruner when the folder of sessions may be over its limits. A nil one does nothing.
type tidier struct {
	argv   []string
	home   home.Dir
	folder string

	mu     sync.Mutex
	step   int64 // how much is written between looks
	size   int64 // of the trace at the last look
	pruned int64 // of the trace when this proxy last started the pruner
	looked time.Time
}

func (o Options) newTidier(limits settings.Retention) *tidier {
	dir, err := home.Find(o.Home)
	if err != nil || len(o.Pruner) == 0 || o.Out != "" {
		return nil
	}
	folder, err := filepath.Abs(cmp.Or(o.LogDir, dir.Sessions()))
	if err != nil {
		return nil
	}
	argv := append(append([]string{}, o.Pruner...), "--home", string(dir), "--log-dir", folder)
	return &tidier{argv: argv, home: dir, folder: folder, step: min(max(limits.MaxSize/64, 4<<20), 64<<20), looked: time.Now()}
}

// due reports whether to look now: the trace has grown by a step, or it is long since the last look.
func (t *tidier) due(size int64) bool {
	if t == nil || !t.mu.TryLock() {
		return false
	}
	defer t.mu.Unlock()
	if size-t.size >= t.step || time.Since(t.looked) > time.Hour {
		t.looked = time.Now()
		return true
	}
	return false
}

// look takes the size of the trace, or 0 if that is unknown. Pruning is only ever
// put off by a fault here, so none is reported.
func (t *tidier) look(size int64) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	written := max(size-t.size, 0)
	t.size, t.looked = t.size+written, time.Now()
	s, err := settings.Load(t.home.Settings())
	if err != nil || s.Retention.Doubt != nil {
		return
	}
	// The more a proxy has written, the sooner: a second after the last pruning, for a 64th of the limit.
	wait := quiet
	if s.Retention.MaxSize > 0 {
		wait = time.Duration(float64(quiet) / (1 + quiet.Seconds()*64*float64(written)/float64(s.Retention.MaxSize)))
	}
	stamp := t.home.Pruning(t.folder) + ".stamp"
	recent := func() bool {
		info, err := os.Stat(stamp)
		return err == nil && time.Since(info.ModTime()).Abs() < wait
	}
	if recent() || t.resting(s.Retention) || !mayExceed(t.folder, s.Retention) {
		return
	}
	_ = os.MkdirAll(filepath.Dir(stamp), 0o700)
	lock := flock.New(stamp)
	defer lock.Close()
	_, missing := os.Stat(stamp)
	// A disk too full for the stamp needs pruning all the more.
	if free, err := lock.TryLock(); err == nil && (!free || missing == nil && recent()) {
		return
	}
	t.pruned = t.size
	_ = os.Chtimes(stamp, time.Now(), time.Now())
	debuglog.Failure("starting the pruner", proctree.StartApart(t.argv, debuglog.Env(), t.folder, true)) // with none of the server's variables
}

// resting reports whether the last pruning was too costly to repeat yet. A proxy that has written an eighth of the limit does not wait.
func (t *tidier) resting(limits settings.Retention) bool {
	info, err := os.Stat(t.home.Pruning(t.folder) + RestSuffix)
	if err != nil || limits.MaxSize > 0 && t.size-t.pruned >= limits.MaxSize/8 {
		return false
	}
	left := time.Until(info.ModTime())
	return left > 0 && left <= LongestRest
}

func mayExceed(folder string, limits settings.Retention) bool {
	if limits.MaxAge > 0 || limits.MaxSize == 0 {
		return limits.MaxAge > 0
	}
	dir, err := os.Open(folder)
	if err != nil {
		return false
	}
	defer dir.Close()
	files, _ := dir.Readdir(mostLooked)
	var size int64
	for _, file := range files {
		size += file.Size()
	}
	return size > limits.MaxSize || len(files) == mostLooked
}
