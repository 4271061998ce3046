//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

// sizes says how much work one round does.
type sizes struct {
	Rounds int `json:"rounds"`
	Starts int `json:"starts"`
	Small  int `json:"small_calls"`
	Large  int `json:"large_calls"`
	Flood  int `json:"flood_calls"`
}

var (
	fullSizes  = sizes{Rounds: 5, Starts: 10, Small: 5000, Large: 100, Flood: 100_000}
	quickSizes = sizes{Rounds: 3, Starts: 3, Small: 1000, Large: 8, Flood: 20_000}
)

// A workload is what the client does in one session.
type workload struct {
	name     string
	sessions int // per round
	run      func(*client) error
}

func workloads(n sizes) []workload {
	return []workload{
		{"startup", n.Starts, func(c *client) error {
			c.note("first response ms", c.firstResponse.Seconds()*1e3)
			return nil
		}},
		{"small", 1, func(c *client) error { return c.latency(smallCall, n.Small) }},
		{"large", 1, func(c *client) error { return c.latency(largeCall(), n.Large) }},
		{"flood", 1, func(c *client) error { return c.flood(n.Flood) }},
	}
}

type reading struct {
	name  string
	value float64
}

// A client speaks MCP over a session and checks every byte of every response.
type client struct {
	*session
	in            *bufio.Reader
	buf           []byte
	calls         int // also the last id used
	notifications int
	firstResponse time.Duration
	readings      []reading
}

func (c *client) note(name string, value float64) {
	c.readings = append(c.readings, reading{name, value})
}

// measure runs one session of w: handshake, workload, shutdown.
func measure(prefix []string, w workload) (*client, error) {
	c := new(client)
	return c, withSession(prefix, 2*time.Minute, func(s *session) error {
		if err := s.start("mcp"); err != nil {
			return err
		}
		c.session, c.in = s, bufio.NewReaderSize(s.stdout, 64<<10)
		s.waitingFor("a response")
		if err := c.handshake(); err != nil {
			return err
		}
		if err := w.run(c); err != nil {
			return err
		}
		return c.shutDown()
	})
}

func (c *client) handshake() error {
	if _, err := c.roundTrip(initializeCall); err != nil {
		return err
	}
	c.firstResponse = time.Since(c.startedAt)
	if _, err := c.stdin.WriteString(initializedLine); err != nil {
		return err
	}
	c.notifications++
	_, err := c.roundTrip(listCall)
	return err
}

func (c *client) roundTrip(kind call) (time.Duration, error) {
	c.calls++
	request := appendMessage(nil, c.calls, kind.request)
	begin := time.Now()
	if _, err := c.stdin.Write(request); err != nil {
		return 0, err
	}
	head := len(request) - len(kind.request)
	got := c.read(head + len(kind.response))
	took := time.Since(begin)
	return took, checkResponse(got, request[:head], kind)
}

// read returns the next n bytes, or fewer at EOF, valid until the next read.
func (c *client) read(n int) []byte {
	c.buf = slices.Grow(c.buf[:0], n)[:n]
	n, _ = io.ReadFull(c.in, c.buf)
	return c.buf[:n]
}

// checkResponse wants head, which ends with the id, and then kind's answer.
func checkResponse(got, head []byte, kind call) error {
	if n := len(head); len(got) >= n && string(got[:n]) == string(head) && string(got[n:]) == kind.response {
		return nil
	}
	return sameBytes("response", got, slices.Concat(head, []byte(kind.response)))
}

// latency times n calls one at a time, after a twentieth as many to warm up.
func (c *client) latency(kind call, n int) error {
	micros := make([]float64, 0, n)
	for i := -max(n/20, 1); i < n; i++ {
		took, err := c.roundTrip(kind)
		if err != nil {
			return err
		}
		if i >= 0 {
			micros = append(micros, took.Seconds()*1e6)
		}
	}
	c.note("p50 us", quantile(micros, 0.50))
	c.note("p99 us", quantile(micros, 0.99))
	return nil
}

// flood sends n calls without waiting for the answers.
func (c *client) flood(n int) error {
	var requests, head []byte
	for i := 1; i <= n; i++ {
		requests = appendMessage(requests, c.calls+i, smallCall.request)
	}
	begin := time.Now()
	go func() { _, _ = c.stdin.Write(requests) }() // a failed write shows up as a missing response
	for range n {
		c.calls++
		head = appendMessage(head[:0], c.calls, "")
		if err := checkResponse(c.read(len(head)+len(smallCall.response)), head, smallCall); err != nil {
			return err
		}
	}
	c.note("calls/s", float64(n)/time.Since(begin).Seconds())
	return nil
}

// shutDown closes stdin and notes the proxy's costs up to its exit, so that
// recording put off until then is still counted.
func (c *client) shutDown() error {
	pid := c.cmd.Process.Pid
	rss := peakRSS(pid)
	begin := time.Now()
	c.stdin.Close()
	c.waitingFor("the proxy to exit")
	for running := true; running; {
		select {
		case <-c.exited:
			running = false
		case <-time.After(2 * time.Millisecond):
			rss = max(rss, peakRSS(pid))
		}
	}
	c.note("EOF to exit ms", time.Since(begin).Seconds()*1e3)
	if err := c.expectExit(0); err != nil || c.direct() {
		return err
	}
	if rss > 0 {
		c.note("proxy peak RSS MiB", rss)
	}
	// The proxy's times include those of the server it waited for.
	text, _ := os.ReadFile(c.path(cpuFile))
	serverCPU, err := time.ParseDuration(string(text))
	if err != nil {
		return fmt.Errorf("the server did not finish: %w", err)
	}
	cpu := c.cmd.ProcessState.UserTime() + c.cmd.ProcessState.SystemTime() - serverCPU
	c.note("proxy CPU ms", max(cpu, 0).Seconds()*1e3)
	return nil
}
