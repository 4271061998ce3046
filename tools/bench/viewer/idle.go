package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	idleTime = 20 * time.Second
	// idleTarget is half a percent of one core, in ticks of 10 ms.
	idleTarget = 10
	// settling lets a program finish what its start set off.
	settling = 10 * time.Second
)

// A load is what processes have used so far, as Linux counts it.
type load struct {
	ticks   int
	wakeUps map[string]int // by thread, since threads end and take their counts along
}

// An idler is a process that should be at rest, with those below it.
type idler struct {
	what string
	pid  int
}

// idle measures all at once, beside a full folder and a session that is live but silent.
func (r *report) idle(h home, dir string) {
	if _, err := os.Stat("/proc/self/task"); err != nil {
		fmt.Println("| Only Linux has these counts | | | | |")
		return
	}
	check(makeFolder(dir, manySessions))
	proxy := h.command("run", "--name", "live", "--", must(os.Executable()), "answer")
	in := must(proxy.StdinPipe())
	check(proxy.Start())
	defer func() { _, _ = in.Close(), proxy.Wait() }()
	must(io.WriteString(in, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"rest"}}`+"\n"))
	idlers := []idler{{"A proxy", proxy.Process.Pid}}

	for _, mode := range [][2]string{{"The back end", ""}, {"The back end, polling", "poll"}} {
		cmd := h.command("ui", "--no-open")
		cmd.Env = append(cmd.Env, "SIGHTGLASS_WATCH="+mode[1])
		w := start(cmd)
		defer w.close()
		live := w.until("sessions", object{"limit": 1, "search": "live"}, func(p reply) bool { return len(p.Sessions) > 0 }).Sessions[0]
		w.until("rows", rows(live.Path, "calls", "", -1), func(p reply) bool { return p.Total == 1 })
		idlers = append(idlers, idler{mode[0], cmd.Process.Pid})
	}
	if pid, stop := h.openNative("1 of 1 row"); pid != 0 {
		defer stop()
		idlers = append(idlers, idler{"The native window, with WebKit", pid})
	} else {
		fmt.Println("| The native window needs `make build` and xvfb-run | | | | |")
	}

	time.Sleep(settling)
	var before []load
	for _, i := range idlers {
		before = append(before, loadOf(i.pid))
	}
	time.Sleep(idleTime)
	for n, i := range idlers {
		after := loadOf(i.pid)
		ticks, wakeUps := after.ticks-before[n].ticks, 0
		for thread, count := range after.wakeUps {
			wakeUps += count - before[n].wakeUps[thread]
		}
		fmt.Printf("| %s | %d | %.2f%% | %d | %d ticks%s |\n", i.what, ticks, float64(ticks)/idleTime.Seconds(), wakeUps, idleTarget, r.verdict(ticks > idleTarget))
	}
}

// openNative opens the window on a display of its own, and waits until it shows the text.
func (h home) openNative(text string) (pid int, stop func()) {
	program := h.binary + "-app"
	if _, err := exec.LookPath(program); err != nil {
		return 0, nil
	} else if _, err := exec.LookPath("xvfb-run"); err != nil {
		return 0, nil
	}
	driver := home{"xvfb-run", h.dir}.command("-a", "-s", "-screen 0 1280x800x24 -noreset", "dbus-run-session", "--",
		"/usr/bin/python3", must(filepath.Abs("e2e/support/native_window.py")), program)
	driver.Env = append(driver.Env, "GIO_USE_VFS=local")
	steps, answers := must(driver.StdinPipe()), bufio.NewScanner(must(driver.StdoutPipe()))
	check(driver.Start())
	stop = func() { _, _ = steps.Close(), driver.Wait() }
	_, _ = fmt.Fprintln(steps, "wait="+text) // a driver that has gone gives no answer
	for answers.Scan() && !strings.HasPrefix(answers.Text(), "FAIL") {
		if answers.Text() != "ok" {
			continue
		}
		for _, pid := range family(driver.Process.Pid) {
			if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)); string(name) == "sightglass-app\n" {
				return pid, stop
			}
		}
		break
	}
	stop()
	panic(fault{errors.New("the native window did not show the session: " + answers.Text())})
}

// family returns a process and all below it.
func family(pid int) []int {
	all := []int{pid}
	for _, path := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))) {
		text, _ := os.ReadFile(path) // the thread may have ended
		for child := range strings.FieldsSeq(string(text)) {
			all = append(all, family(must(strconv.Atoi(child)))...)
		}
	}
	return all
}

func loadOf(root int) load {
	sum := load{wakeUps: map[string]int{}}
	for _, pid := range family(root) {
		sum.ticks += int(cpuOf(pid) / (10 * time.Millisecond))
		for _, path := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid))) {
			text, _ := os.ReadFile(path) // the thread may have ended
			if _, rest, found := strings.Cut(string(text), "\nvoluntary_ctxt_switches:"); found {
				sum.wakeUps[path] = must(strconv.Atoi(strings.Fields(rest)[0]))
			}
		}
	}
	return sum
}
