package main

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// answer is a server that answers every request at once.
func answer(in io.Reader, out io.Writer) error {
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		if _, err := fmt.Fprintf(out, `{"jsonrpc":"2.0","id":%s,"result":{"content":[{"type":"text","text":"done"}]}}`+"\n", gjson.Get(lines.Text(), "id").Raw); err != nil {
			return err
		}
	}
	return lines.Err()
}

func (r *report) live(h home, dir string) {
	const rate, seconds, burst = 5000, 10, 50
	w := h.open()
	defer w.close()
	proxy := h.command("run", "--name", "live", "--", must(os.Executable()), "answer")
	in := must(proxy.StdinPipe())
	check(proxy.Start())
	defer func() { _, _ = in.Close(), proxy.Wait() }()
	sent := 0
	send := func(calls int) error {
		var text strings.Builder
		for range calls {
			sent++
			fmt.Fprintf(&text, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"search","arguments":{"page":%[1]d}}}`+"\n", sent)
		}
		_, err := io.WriteString(in, text.String())
		return err
	}
	check(send(1))
	path := w.until("sessions", object{"limit": 1}, func(p reply) bool { return p.Total == 1 }).Sessions[0].Path
	last := rows(path, "calls", "", -1)
	caughtUp := func(p reply) bool { return p.Total == sent }

	var delays []time.Duration
	for range 40 {
		time.Sleep(rand.N(150 * time.Millisecond))
		delays = append(delays, timed(func() {
			check(send(1))
			w.until("rows", last, caughtUp)
		}))
	}
	r.time("From a live call to its row, p95", percentile(delays, 95), 0, plainRead(dir), 250*time.Millisecond)

	flooded, cpu := make(chan error, 1), w.cpu()
	go func() {
		var err error
		for began, i := time.Now(), 0; i < rate*seconds/burst && err == nil; i++ {
			time.Sleep(time.Until(began.Add(time.Duration(i*burst) * time.Second / rate)))
			err = send(burst)
		}
		flooded <- err
	}()
	var times []time.Duration
	for ; len(flooded) == 0; time.Sleep(100 * time.Millisecond) {
		for route, body := range map[string]object{"rows": last, "session": {"session": path}, "sessions": {"limit": 200}} {
			times = append(times, timed(func() { w.ask(route, body) }))
		}
	}
	check(<-flooded)
	w.until("rows", last, caughtUp)
	r.time("5,000 calls a second for 10 s: a request, p95", percentile(times, 95), w.cpu()-cpu, plainRead(dir), 100*time.Millisecond)
	r.time("The slowest of those requests", percentile(times, 100), 0, 0, 0)
}
