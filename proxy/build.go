package proxy

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"sightglass/internal/base/home"
	"sightglass/internal/base/phrase"
	"sightglass/internal/base/wait"
	"sightglass/internal/debuglog"
	"sightglass/internal/process/launch"
	"sightglass/internal/process/proctree"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

const (
	buildLimit = 10 * time.Minute
	// Of a build's output, this many lines are kept from its start, and as many from its end.
	buildLines = 25
)

// A builder runs the command of --build, one at a time.
type builder struct {
	running sync.Mutex
	path    []string // the terminal's, since a desktop client's PATH has no compiler
}

// run returns the redacted output, and an error if the command failed.
func (b *builder) run(ctx context.Context, command string, s launch.System) ([]string, error) {
	if b.path == nil {
		b.path = launch.AskTerminal(s).Path()
	}
	s = s.WithPath(launch.Union(s.Path(), b.path))
	b.running.Lock()
	defer b.running.Unlock()
	out, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer out.Close()
	tree, err := proctree.Start(proctree.Shell(command, proctree.Command{Env: s.Env, Dir: s.Dir, Stdout: theirs, Stderr: theirs, NoTerminal: true}))
	theirs.Close()
	if err != nil {
		return nil, err
	}
	if self, err := os.Executable(); err == nil {
		debuglog.Failure("guarding the build", tree.Watch(self)) // at worst, the build outlives a proxy that is killed
	}
	log := &buildLog{redactor: redact.ForDisplay(s.Env, command), done: make(chan struct{})}
	go log.read(out)
	select {
	case <-tree.Done():
		tree.Release() // a build tool may leave its daemon
		if code := tree.Wait().Code; code != 0 {
			err = fmt.Errorf("status %d", code)
		}
	case <-ctx.Done():
		tree.Kill()
		err = errors.New("the client has quit")
	case <-time.After(buildLimit):
		tree.End()
		err = errors.New("it took over " + phrase.Duration(buildLimit))
	}
	wait.For(log.done, idleLimit)
	return log.lines(), err
}

// wait returns once no build is running.
func (b *builder) wait() {
	b.running.Lock()
	defer b.running.Unlock()
}

type buildLog struct {
	redactor *redact.Redactor
	done     chan struct{}

	mu          sync.Mutex
	first, last []string
	skipped     int
}

func (l *buildLog) read(out io.Reader) {
	defer close(l.done)
	var secrets redact.Lines
	for in, inLine := bufio.NewReaderSize(out, readSize), false; ; {
		line, more, err := in.ReadLine()
		if err != nil {
			return
		}
		if !inLine {
			text, _ := secrets.Next(l.redactor, []byte(phrase.WithoutColours(string(line))))
			l.add(jsonrpc.Clip(string(text), 500))
		}
		inLine = more
	}
}

func (l *buildLog) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.first) < buildLines {
		l.first = append(l.first, line)
	} else if l.last = append(l.last, line); len(l.last) > buildLines {
		l.last, l.skipped = l.last[1:], l.skipped+1
	}
}

func (l *buildLog) lines() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines := append([]string(nil), l.first...)
	if l.skipped > 0 {
		lines = append(lines, "("+phrase.Count(l.skipped, "line")+" left out)")
	}
	return append(lines, l.last...)
}

// buildSetting is the server's, but in the project of the watched files if the client has started the server outside that.
func buildSetting(b Backend) launch.System {
	s := b.setting()
	if watched := b.upkeep().Watch; len(watched) > 0 {
		project := launch.ProjectOf(s.Abs(watched[0]), home.User())
		if within, err := filepath.Rel(project, s.Abs(".")); project != "" && (err != nil || !filepath.IsLocal(within)) {
			s.Dir = project
		}
	}
	return s
}
