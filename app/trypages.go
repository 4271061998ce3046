package app

import (
	"context"
	"net/http"
	"sync"
	"time"
)

// reloadGrace is how long a page may be gone before it counts as closed, and not as reloading.
const reloadGrace = 5 * time.Second

// pages tells when the last page has been closed in a browser. Each holds a long poll, which the browser then breaks off.
type pages struct {
	mu    sync.Mutex
	polls int // that are open
	begun int // counts all
	grace time.Duration
}

// watch calls closed once a poll has been broken off, and no other is open or follows it.
func (p *pages) watch(next http.Handler, closed func()) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/api/changes" {
			next.ServeHTTP(w, r)
			return
		}
		p.count(1)
		stop := context.AfterFunc(r.Context(), func() {
			_, begun := p.count(-1)
			time.AfterFunc(p.grace, func() {
				if open, since := p.count(0); open == 0 && since == begun {
					closed()
				}
			})
		})
		// A poll that ends because it was broken off can get here before the function above has been started.
		if next.ServeHTTP(w, r); r.Context().Err() == nil && stop() {
			p.count(-1)
		}
	})
}

func (p *pages) count(change int) (open, begun int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.polls, p.begun = p.polls+change, p.begun+max(change, 0)
	return p.polls, p.begun
}
