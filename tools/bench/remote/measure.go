package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	rounds, callsInRound = 30, 200
	target               = 1.25
	streams, connections = 10_000, 100
)

func measure(binary string) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	home, err := os.MkdirTemp("", "sightglass-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	self, err := os.Executable()
	if err != nil {
		return err
	}
	server, err := start(ctx, home, self, "server")
	if err != nil {
		return err
	}
	defer server.kill()
	bare, err := start(ctx, home, self, "bare", server.url)
	if err != nil {
		return err
	}
	defer bare.kill()
	recording := filepath.Join(home, "trace.jsonl")
	ours, err := start(ctx, home, binary, "run", "--out", recording, "--listen", "0", "--url", server.url)
	if err != nil {
		return err
	}
	defer ours.kill()

	medians, err := smallCalls(ctx, bare.url, ours.url)
	if err != nil {
		return err
	}
	cut := cutStreams(ctx, ours.url)
	if err := errors.Join(ours.Process.Signal(os.Interrupt), ours.Wait()); err != nil {
		return err
	}
	text, err := os.ReadFile(recording)
	if err != nil {
		return err
	}
	const messages = 2*rounds*callsInRound + 3*streams
	missing, ratio := messages-bytes.Count(text, []byte(`"type":"message"`)), float64(medians[1])/float64(medians[0])

	fmt.Println("| Workload | Bare proxy | Sightglass | Ratio | Target |\n|---|---|---|---|---|")
	fmt.Printf("| Small call, p50 | %d µs | %d µs | %.2f | at most %.2f |\n", medians[0].Microseconds(), medians[1].Microseconds(), ratio, target)
	fmt.Printf("| Streamed replies cut, of %d over %d connections | | %d | | 0 |\n", streams, connections, cut)
	fmt.Printf("| Messages missing from the trace, of %d | | %d | | 0 |\n", messages, missing)
	if ratio > target || cut != 0 || missing != 0 {
		return errors.New("a target was missed")
	}
	return nil
}

// smallCalls returns the median time of a call through each address. They take turns, and so share the machine's load.
func smallCalls(ctx context.Context, urls ...string) (medians []time.Duration, err error) {
	client, times := &http.Client{Transport: new(http.Transport)}, make([][]time.Duration, len(urls))
	for turn := range rounds * len(urls) {
		i := turn % len(urls)
		for n := range callsInRound {
			began, id := time.Now(), strconv.Itoa(n)
			if err := call(ctx, client, urls[i], "application/json, text/event-stream", id, answer(id)); err != nil {
				return nil, err
			}
			times[i] = append(times[i], time.Since(began))
		}
	}
	for _, all := range times {
		slices.Sort(all)
		medians = append(medians, all[len(all)/2])
	}
	return medians, nil
}

func cutStreams(ctx context.Context, url string) int64 {
	var cut atomic.Int64
	var clients sync.WaitGroup
	for c := range connections {
		clients.Go(func() {
			client := &http.Client{Transport: new(http.Transport)}
			for n := c; n < streams; n += connections {
				if id := strconv.Itoa(n); call(ctx, client, url, "text/event-stream", id, strings.Join(streamed(id), "")) != nil {
					cut.Add(1)
				}
			}
		})
	}
	clients.Wait()
	return cut.Load()
}

func call(ctx context.Context, client *http.Client, url, accept, id, want string) error {
	body := `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"name":"save_note","arguments":{"title":"Groceries","text":"Milk, eggs, bread and a bag of apples."}}}`
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	req.Header = http.Header{"Accept": {accept}, "Content-Type": {"application/json"}, "Mcp-Protocol-Version": {"2025-11-25"}, "Mcp-Session-Id": {"bench"}}
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	got, err := io.ReadAll(resp.Body)
	if err == nil && string(got) != want {
		err = fmt.Errorf("%s answered %q", url, got)
	}
	return err
}
