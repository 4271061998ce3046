package app

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	pollEvery = time.Second
	// sweepEvery is how often every session is looked at, for one that was rewritten in place.
	sweepEvery = time.Minute
	// recently covers a file system that keeps times to 2 s, and a file that is still being copied in.
	recently = 3 * time.Second
)

// A poller finds news without file events. It reads no file, and while nothing
// changes its work does not grow with the number of sessions.
type poller struct {
	polled, swept time.Time

	configs  map[string]stamp
	folder   stamp
	sessions map[string]stamp
	young    []string // sessions that were empty or just written at the last sweep, until they settle
}

// A stamp is how a file stood. That of a missing file is zero.
type stamp struct {
	size, modified int64
	mode           os.FileMode
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

func (s stamp) recent(now time.Time) bool { return now.Sub(time.Unix(0, s.modified)).Abs() < recently }

// poll adds to n what has changed since the last poll, and whatever it sees for the first time.
func (p *poller) poll(n *news, configs map[string]string, dir string, now time.Time) {
	if now.Sub(p.polled) < pollEvery {
		return
	}
	p.polled = now
	p.pollConfigs(n, configs)
	folder := stampOf(dir)
	if folder != p.folder || folder.recent(now) || now.Sub(p.swept) >= sweepEvery {
		p.folder, p.swept = folder, now
		p.sweep(n, dir, now)
		return
	}
	p.young = slices.DeleteFunc(p.young, func(path string) (settled bool) {
		s := stampOf(path)
		if s != p.sessions[path] {
			p.sessions[path] = s
			n.addFile(path)
			return false
		}
		return s.size > 0 && !s.recent(now) && now.Sub(p.swept) > recently
	})
}

func (p *poller) pollConfigs(n *news, configs map[string]string) {
	stamps := make(map[string]stamp, len(configs))
	for _, path := range configs {
		s := stampOf(path)
		if s.mode.IsDir() {
			s = stamp{mode: s.mode} // what else comes and goes in it is no news
		}
		before, known := p.configs[path]
		stamps[path], n.configs = s, n.configs || !known || s != before
	}
	p.configs = stamps
}

func (p *poller) sweep(n *news, dir string, now time.Time) {
	entries, _ := os.ReadDir(dir) // an unreadable folder lists as empty
	stamps := make(map[string]stamp, len(entries))
	n.folder, p.young = n.folder || p.sessions == nil, nil
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		s := stampOf(path)
		if stamps[path] = s; s != p.sessions[path] {
			n.addFile(path)
		}
		if s.size == 0 || s.recent(now) || s != p.sessions[path] && p.sessions != nil {
			p.young = append(p.young, path)
		}
	}
	for path := range p.sessions {
		if _, there := stamps[path]; !there {
			n.addFile(path)
		}
	}
	p.sessions = stamps
}
