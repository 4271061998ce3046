package restart

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sightglass/internal/base/home"
	"sightglass/internal/base/wait"
	"sightglass/internal/debuglog"
)

// A request's file is renamed when the proxy takes it, so it is either carried out or withdrawn, and never both.
const (
	prefix  = "restart-"
	asked   = ".asked"
	taken   = ".taken"
	done    = ".done"
	partial = ".part"

	// Pattern matches every file of this package in Sightglass's folder.
	Pattern = prefix + "[0-9]*-*-*.*"
)

const (
	// takePatience is how long a proxy gets to notice a request.
	takePatience = 10 * time.Second
	// abandonedAfter is the age at which the files of an asker that was killed are deleted.
	abandonedAfter = time.Hour
	maxRequest     = 64 << 10
)

// Ask sends a request and waits for its outcome. A restart that has begun goes on even if ctx ends.
func Ask(ctx context.Context, dir home.Dir, to Address, r Request) (o Outcome, err error) {
	sweep(dir)
	base := filepath.Join(string(dir), prefix+string(to)+"-"+rand.Text()[:8])
	if err := write(base+asked, r); err != nil {
		return o, fmt.Errorf("cannot leave a request for the proxy: %w", err)
	}
	defer os.Remove(base + asked)
	began, visible := time.Now(), to.Running() // a proxy in a container cannot be seen
	for {
		// The files are looked for in the order in which they appear, so that no step is missed.
		over := visible && !to.Running() || !exists(base+asked) && !exists(base+taken)
		if text, err := os.ReadFile(base + done); err == nil {
			os.Remove(base + done)
			return o, json.Unmarshal(text, &o)
		}
		switch waited := time.Since(began); {
		case over && !exists(base+done):
			os.Remove(base + taken)
			return o, errors.New("the proxy did not report how the restart went: its client may have quit, or the disk may be full")
		case waited > takePatience && os.Remove(base+asked) == nil:
			return o, fmt.Errorf("the proxy did not pick up the request in %s, so nothing was restarted; it may use another --home", dir)
		case !wait.Sleep(ctx, min(2*time.Millisecond+waited/20, 100*time.Millisecond)):
			return o, ctx.Err()
		}
	}
}

// Take calls handle for each request that awaits a proxy. Call reply once, from any goroutine.
func Take(dir home.Dir, at Address, handle func(r Request, reply func(Outcome))) {
	entries, _ := os.ReadDir(string(dir))
	for _, entry := range entries {
		name, waiting := strings.CutSuffix(entry.Name(), asked)
		if !waiting || !strings.HasPrefix(name, prefix+string(at)+"-") {
			continue
		}
		base := filepath.Join(string(dir), name)
		if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > maxRequest || rename(base+asked, base+taken) != nil {
			continue
		}
		reply := func(o Outcome) {
			debuglog.Failure("writing a restart's outcome", write(base+done, o)) // the asker says so when the request is gone and there is no outcome
			os.Remove(base + taken)
		}
		var r Request
		if text, err := os.ReadFile(base + taken); err != nil || json.Unmarshal(text, &r) != nil {
			reply(Outcome{Status: Kept, Error: "The proxy could not read the request."})
			continue
		}
		handle(r, reply)
	}
}

// write does not wait for the disk, since the file means nothing after a reboot.
func write(path string, value any) error {
	text, _ := json.Marshal(value) // strings and lists always encode
	err := os.WriteFile(path+partial, text, 0o600)
	if err == nil {
		err = rename(path+partial, path)
	}
	if err != nil {
		os.Remove(path + partial)
	}
	return err
}

// rename tries again, since Windows refuses while another program looks at the file.
func rename(from, to string) (err error) {
	for range 20 {
		if err = os.Rename(from, to); err == nil || errors.Is(err, fs.ErrNotExist) {
			break
		}
		time.Sleep(5 * time.Millisecond)
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func sweep(dir home.Dir) {
	names, _ := fs.Glob(os.DirFS(string(dir)), Pattern) // the pattern is sound
	for _, name := range names {
		path := filepath.Join(string(dir), name)
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			os.Remove(path)
		}
	}
}
