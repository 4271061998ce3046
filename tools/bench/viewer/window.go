package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// patience ends a wait for something that does not come.
const patience = 2 * time.Minute

type object = map[string]any

// A home is a scratch home folder, and the binary to run in it.
type home struct{ binary, dir string }

func (h home) command(args ...string) *exec.Cmd {
	cmd := exec.Command(h.binary, args...)
	cmd.Dir, cmd.Env = h.dir, []string{"HOME=" + h.dir, "USERPROFILE=" + h.dir, "PATH=/usr/bin:/bin", "SHELL=/bin/sh"}
	return cmd
}

// A window is a running `sightglass ui`, asked as the page asks it.
type window struct {
	cmd         *exec.Cmd
	base, token string
	seen        object // the versions of the last change
}

func (h home) open() *window { return start(h.command("ui", "--no-open")) }

func start(ui *exec.Cmd) *window {
	w := &window{cmd: ui, seen: object{}}
	out := must(w.cmd.StdoutPipe())
	check(w.cmd.Start())
	address := must(bufio.NewReader(out).ReadString('\n'))
	w.base, w.token, _ = strings.Cut(strings.TrimSpace(address), "/?token=")
	return w
}

func (w *window) close() {
	_ = w.cmd.Process.Kill()
	_ = w.cmd.Wait()
}

// A reply has the fields that are read here, of any route.
type reply struct {
	Total, Matching, Seen, Of, From int
	Rows                            []struct{ Summary string }
	Sessions                        []struct {
		Path   string
		Lasted float64
	}
}

func (w *window) post(route string, body, into any) {
	request := must(http.NewRequest(http.MethodPost, w.base+"/api/"+route, bytes.NewReader(must(json.Marshal(body)))))
	request.Header.Set("Authorization", "Bearer "+w.token)
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	text := must(io.ReadAll(response.Body))
	if response.StatusCode != http.StatusOK {
		check(fmt.Errorf("%s: %s", route, text))
	}
	check(json.Unmarshal(text, into))
}

func (w *window) ask(route string, body object) (r reply) {
	w.post(route, body, &r)
	return r
}

// until asks again after each change, up to the reply that is wanted.
func (w *window) until(route string, body object, wanted func(reply) bool) reply {
	for began := time.Now(); ; w.post("changes", w.seen, &w.seen) {
		if r := w.ask(route, body); wanted(r) {
			return r
		}
		if time.Since(began) > patience {
			check(fmt.Errorf("%s never gave the reply that was wanted", route))
		}
	}
}

// status returns the words of a file about the process, which only Linux has.
func status(pid int, name string) []string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return strings.Fields(string(text))
}

func (w *window) cpu() time.Duration { return cpuOf(w.cmd.Process.Pid) }

func cpuOf(pid int) (used time.Duration) {
	if words := status(pid, "stat"); len(words) > 14 {
		used = time.Duration(must(strconv.Atoi(words[13]))+must(strconv.Atoi(words[14]))) * 10 * time.Millisecond
	}
	return used
}

// peak returns the most resident memory so far in MiB, or 0 if that is unknown.
func (w *window) peak() int {
	words := status(w.cmd.Process.Pid, "status")
	for i, word := range words {
		if word == "VmHWM:" {
			return must(strconv.Atoi(words[i+1])) >> 10
		}
	}
	return 0
}
