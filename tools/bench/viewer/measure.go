package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sightglass/internal/base/phrase"
)

const (
	bigCalls     = 500_000
	manySessions = 5000
	memoryTarget = 250 // MiB
)

// A fault ends the measuring. It travels as a panic, so that what was started is stopped.
type fault struct{ error }

func check(err error) {
	if err != nil {
		panic(fault{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// measure prints a table of five columns, and runs each part in a home of its own.
func measure(binary, heading string, parts ...func(r *report, h home, sessions string)) (err error) {
	defer func() {
		if caught := recover(); caught != nil {
			var ours bool
			if err, ours = caught.(fault); !ours {
				panic(caught)
			}
		}
	}()
	fmt.Println(heading + "\n|---|---|---|---|---|")
	var r report
	for _, part := range parts {
		func() {
			h := home{must(filepath.Abs(binary)), must(os.MkdirTemp("", "viewer-bench-"))}
			defer os.RemoveAll(h.dir)
			part(&r, h, filepath.Join(h.dir, ".sightglass", "sessions"))
		}()
	}
	if r.missed {
		return errors.New("a target was missed")
	}
	return nil
}

// A report prints a row of the table for each figure. A time of zero is left blank.
type report struct{ missed bool }

func (r *report) time(what string, took, cpu, plain, target time.Duration) {
	cell := func(d time.Duration) string {
		if d == 0 {
			return ""
		}
		return phrase.Duration(d)
	}
	fmt.Printf("| %s | %s | %s | %s | %s%s |\n", what, cell(took), cell(cpu), cell(plain), cell(target), r.verdict(target > 0 && took > target))
}

func (r *report) memory(what string, w *window) {
	if peak := w.peak(); peak > 0 {
		fmt.Printf("| %s | %d MiB | | | %d MiB%s |\n", what, peak, memoryTarget, r.verdict(peak > memoryTarget))
	}
}

func (r *report) verdict(missed bool) string {
	if r.missed = r.missed || missed; missed {
		return ", MISSED"
	}
	return ""
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func percentile(times []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)-1)*percent/100]
}

// plainRead reads every file in a folder, and does nothing with the bytes.
func plainRead(dir string) time.Duration {
	buffer := make([]byte, 64<<10)
	return timed(func() {
		for _, entry := range must(os.ReadDir(dir)) {
			f := must(os.Open(filepath.Join(dir, entry.Name())))
			_, err := io.CopyBuffer(struct{ io.Writer }{io.Discard}, struct{ io.Reader }{f}, buffer)
			check(cmp.Or(err, f.Close()))
		}
	})
}

func rows(path, mode, filter string, from int) object {
	return object{"session": path, "mode": mode, "filter": filter, "from": from, "count": 100}
}

func (r *report) bigSession(h home, dir string) {
	path := filepath.Join(dir, "big.jsonl")
	check(makeSession(path, "big", bigCalls, time.Now().Add(-6*time.Hour)))
	plain := plainRead(dir)
	w := h.open()
	defer w.close()
	began := time.Now()
	w.ask("session", object{"session": path})
	w.until("rows", rows(path, "calls", "", 0), func(p reply) bool { return len(p.Rows) == 100 })
	r.time("A million messages ("+phrase.Size(must(os.Stat(path)).Size())+"): first rows", time.Since(began), 0, plain, time.Second)
	w.until("rows", rows(path, "calls", "", -1), func(p reply) bool { return p.Total > bigCalls })
	w.until("sessions", object{"limit": 1}, func(p reply) bool { return p.Sessions[0].Lasted >= 0 })
	r.time("All indexed, and counted in the list", time.Since(began), w.cpu(), plain, 0)

	for _, mode := range []string{"calls", "messages"} {
		total := w.until("rows", rows(path, mode, "", 0), func(p reply) bool { return p.Seen == p.Of }).Total
		var times []time.Duration
		for range 200 {
			from := rand.IntN(total - 100)
			times = append(times, timed(func() {
				if page := w.ask("rows", rows(path, mode, "", from)); page.From != from || len(page.Rows) != 100 {
					check(fmt.Errorf("row %d of the %s cannot be reached", from, mode))
				}
			}))
		}
		r.time("100 "+mode+" from anywhere, p95", percentile(times, 95), 0, 0, 100*time.Millisecond)
	}
	for _, search := range [][2]string{{"calls", "is:failed"}, {"calls", needle}, {"calls", "notes."}, {"messages", needle}, {"messages", "jsonrpc"}} {
		cpu := w.cpu()
		took := timed(func() {
			if w.until("rows", rows(path, search[0], search[1], 0), func(p reply) bool { return p.Seen == p.Of }).Total == 0 {
				check(fmt.Errorf("the search for %s found nothing", search[1]))
			}
		})
		r.time(fmt.Sprintf("Search of all %s for `%s`", search[0], search[1]), took, w.cpu()-cpu, plain, 0)
	}
	r.memory("Peak memory, after all of these", w)
}

func (r *report) manySessions(h home, dir string) {
	check(makeFolder(dir, manySessions))
	plain := plainRead(dir)
	for _, cache := range []string{"no cache", "cached"} {
		func() {
			began := time.Now()
			w := h.open()
			defer w.close()
			w.until("sessions", object{"limit": 200}, func(p reply) bool { return p.Total == manySessions })
			r.time("5,000 sessions, "+cache+": from the program's start to the list", time.Since(began), w.cpu(), plain, time.Second)
			w.until("sessions", object{"limit": 200, "search": "failed"}, func(p reply) bool { return p.Matching == manySessions })
			r.time("5,000 sessions, "+cache+": every failure counted", time.Since(began), w.cpu(), plain, 0)
		}()
	}
}
