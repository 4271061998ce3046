package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	announcement = "listening on "
	progress     = `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":1,"progress":1}}`
)

func answer(id string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"result":{"content":[{"type":"text","text":"The note was saved in the folder of notes."}]}}`
}

func streamed(id string) []string {
	return []string{"data: " + progress + "\n\n", "data: " + answer(id) + "\n\n"}
}

// answers is a server that replies at once: with events if that is all that the client accepts, and else with JSON.
func answers() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a cut request gets the wrong answer, which is counted
		id := gjson.GetBytes(body, "id").Raw
		if r.Header.Get("Accept") != "text/event-stream" {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, answer(id))
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range streamed(id) {
			fmt.Fprint(w, event)
			_ = http.NewResponseController(w).Flush()
		}
	})
}

func serveBare(address string) error {
	target, err := url.Parse(address)
	if err != nil {
		return err
	}
	return serve(httputil.NewSingleHostReverseProxy(target))
}

func serve(handler http.Handler) error {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "%shttp://%s/\n", announcement, socket.Addr())
	return http.Serve(socket, handler)
}

// A peer is a process that listens.
type peer struct {
	*exec.Cmd
	url string
}

func start(ctx context.Context, home, program string, args ...string) (peer, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = []string{"HOME=" + home, "USERPROFILE=" + home}
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return peer{}, err
	}
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	_, address, found := strings.Cut(strings.TrimSpace(line), announcement)
	p := peer{cmd, address}
	if !found {
		p.kill()
		return p, fmt.Errorf("%s said %q, and not where it listens", program, line)
	}
	return p, nil
}

func (p peer) kill() {
	_ = p.Process.Kill() // it may have ended
	_ = p.Wait()
}
