package cli

import (
	"fmt"
	"sync"
	"time"

	"sightglass/internal/base/wait"
)

// A progress is a line on a terminal's stderr, shown once work has taken a second.
type progress struct {
	log   *console
	mu    sync.Mutex
	label string
	shown bool
	done  chan struct{}
}

func (in *invocation) startProgress(label string) *progress {
	p := &progress{log: in.log, label: label, done: make(chan struct{})}
	if in.log.isTerminal() {
		go p.run(p.done)
	}
	return p
}

func (p *progress) run(done <-chan struct{}) {
	began := time.Now()
	for pause := time.Second; !wait.For(done, pause); pause = time.Second / 4 {
		p.mu.Lock()
		if p.done != nil {
			text := []rune(fmt.Sprintf("%s (%.0fs)", visible(p.label), time.Since(began).Seconds()))
			fmt.Fprintf(p.log.w, "\r\x1b[K%s", string(text[:min(len(text), max(p.log.width()-1, 20))]))
			p.shown = true
		}
		p.mu.Unlock()
	}
}

func (p *progress) set(label string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.label = label
}

// stop takes the line away. It may be called again.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		fmt.Fprint(p.log.w, "\r\x1b[K")
	}
	if p.done != nil {
		close(p.done)
	}
	p.shown, p.done = false, nil
}
