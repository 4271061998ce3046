//go:build unix

package proxy_test

import (
	"context"
	"fmt"
	"os/exec"
	"testing"

	"sightglass/internal/testkit/product"
)

// client plays one case, and prints what it saw. It starts the server behind any words
// that it is given. It is in Python, which has terminals and sessions built in.
const client = `
import json, os, pty, signal, subprocess, sys, time
proxy, script, steps = sys.argv[3:], sys.argv[1], sys.argv[2]
seen = []
def until(done):
    deadline = time.time() + 50
    while not done():
        assert time.time() < deadline, 'gave up'
        time.sleep(.01)
def read(name):
    until(lambda: os.path.exists(name) and open(name).read().endswith('\n'))
    return open(name).read().strip()
def start(**how):
    global p
    p = subprocess.Popen(proxy + ['sh', '-c', script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1, **how)
def ask():
    p.stdin.write('{"id":1}\n')
    seen.append(p.stdout.readline().strip())
def exited(): seen.append(p.wait(50))
def helper():
    pid = read('helper')
    time.sleep(2.5) # longer than a watcher takes
    state = subprocess.run(['ps', '-o', 'stat=', '-p', pid], capture_output=True, text=True).stdout.strip()
    seen.append('lives' if state and state[0] != 'Z' else 'ended')
    if seen[-1] == 'lives' and int(pid) > 1: os.kill(int(pid), signal.SIGKILL)
def terminal(typed):
    pid, master = pty.fork()
    if pid == 0:
        signal.signal(signal.SIGINT, lambda *_: None)
        start()
        open('said', 'w').write(p.stdout.readline())
        p.stdin.close(); p.wait(); os._exit(0)
    shown = b''
    while b'pw:' not in shown: shown += os.read(master, 999)
    time.sleep(.5)
    os.write(master, typed)
    seen.append(read('said'))
    os.waitpid(pid, 0)
signal.signal(signal.SIGINT, signal.default_int_handler) # so that no child inherits it as ignored
exec(steps)
print(*seen, sep=', ', end='')
`

// counting is a server that says how many signals it got in the second after the first.
const counting = `exec python3 -c '
import os, signal, sys, time
got = []
for s in 2, 15: signal.signal(s, lambda *_: got.append(1))
print(sys.stdin.readline().strip(), flush=True) if sys.argv[1] == "echo" else os.write(2, b"pw:")
while not got: time.sleep(.01)
time.sleep(1); print(len(got))' `

func detaching(how string) string {
	return `python3 -c 'import subprocess as s; print(s.Popen(["sleep", "60"], ` + how + `).pid, file=open("helper", "w"))'; `
}

func TestProcessesFareAsTheyDoUnwrapped(t *testing.T) {
	const (
		quiet  = `stdin=s.DEVNULL, stdout=s.DEVNULL`
		saving = `trap 'sleep 6 && echo yes >saved; exit 3' TERM; head -n 1; while :; do sleep 0.1; done`
	)
	type processCase struct{ script, steps, want string }
	cases := map[string]processCase{
		"a launcher exits": {`exec 3<&0; cat <&3 &`, `start(); ask(); time.sleep(1); ask(); p.stdin.close(); exited()`, `{"id":1}, {"id":1}, 0`},
		"a launcher detaches the server": {`python3 -c 'import subprocess as s; s.Popen("cat", start_new_session=True)'`,
			`start(); ask(); time.sleep(1); ask(); p.stdin.close(); exited()`, `{"id":1}, {"id":1}, 0`},
		"a launcher exits after EOF": {`exec 3<&0; sleep 0.5; (sleep 1; cat) <&3 &`, `start(); seen.append(p.communicate('{"id":1}')[0])`, `{"id":1}`},
		"a crash leaves a child":     {`head -n 1; ` + detaching(``) + `exit 3`, `start(); ask(); exited(); helper()`, `{"id":1}, 3, lives`},
		"EOF leaves a child":         {detaching(``) + `cat`, `start(); ask(); p.stdin.close(); exited(); helper()`, `{"id":1}, 0, lives`},
		"a slow shutdown":            {saving, `start(); ask(); p.terminate(); exited(); seen.append(read('saved'))`, `{"id":1}, 3, yes`},
		"a slow shutdown after EOF":  {`cat; sleep 6; exit 3`, `start(); ask(); p.stdin.close(); exited()`, `{"id":1}, 3`},
		"a slow shutdown below a shell": {
			`exec 3<&0; python3 -c 'import signal, sys, time
signal.signal(15, lambda *_: None); print(input(), flush=True); sys.stdin.read(); time.sleep(6); print("yes", file=open("saved", "w"))' <&3; :`,
			`start(); ask(); p.stdin.close(); p.terminate(); exited(); seen.append(read('saved'))`, `{"id":1}, -15, yes`,
		},
		"a slow shutdown that ignores a second signal": {
			`exec 3<&0; python3 -c 'import signal, sys, time
signal.signal(15, lambda *_: signal.signal(15, signal.SIG_IGN)); print(input(), flush=True); time.sleep(6); print("yes", file=open("saved", "w"))' <&3; :`,
			`start(); ask(); p.terminate(); exited(); seen.append(read('saved'))`, `{"id":1}, -15, yes`,
		},
		"SIGTERM is ignored":  {`trap '' TERM; cat`, `start(); ask(); p.terminate(); time.sleep(6); ask(); p.kill(); exited()`, `{"id":1}, {"id":1}, -9`},
		"a signal comes once": {counting + `echo`, `start(); ask(); p.terminate(); seen.append(p.stdout.read().strip())`, `{"id":1}, 1`},
		"so does one to the group": {counting + `echo`,
			`start(start_new_session=True); ask(); time.sleep(.5); os.killpg(p.pid, 15); seen.append(p.stdout.read().strip())`, `{"id":1}, 1`},
		"so does Ctrl-C": {counting + `prompt`, `terminal(b'\x03')`, `1`},
		"the group's children end": {detaching(quiet) + `cat`,
			`start(start_new_session=True); ask(); os.killpg(p.pid, 15); exited(); helper()`, `{"id":1}, -15, ended`},
		"a prompt on the terminal": {`python3 -c 'import getpass; print(getpass.getpass("pw:"))'; :`, `terminal(b'abc\n')`, `abc`},
	}
	for helper, script := range map[string]string{
		"a daemon":                          detaching(quiet+`, start_new_session=True`) + `exec cat`,
		"a daemon that inherits both pipes": detaching(`start_new_session=True`) + `exec cat`,
		"a child with only stderr":          detaching(quiet) + `exec cat`,
		"a job under nohup":                 `nohup sh -c 'echo $$ >helper; exec sleep 60' 2>/dev/null & until [ -s helper ]; do sleep 0.1; done; exec cat`,
		"an editor that inherits stdin":     detaching(`stdout=s.DEVNULL, start_new_session=True`) + `exec cat`,
		"a browser that inherits the rest":  `head -n 1; sleep 0.5; ` + detaching(`start_new_session=True`) + `exec cat`,
	} {
		for ending, how := range map[string][2]string{"EOF": {`p.stdin.close()`, "0"}, "SIGTERM": {`p.terminate()`, "-15"}, "SIGKILL": {`p.kill()`, "-9"}} {
			cases[helper+" outlives "+ending] = processCase{script, `start(); ask(); ask(); ` + how[0] + `; exited(); helper()`,
				`{"id":1}, {"id":1}, ` + how[1] + `, lives`}
		}
	}
	// The cases mostly sleep, so they all run at once, whatever -parallel says.
	results := make(chan error)
	for name, c := range cases {
		for way, proxy := range map[string][]string{"directly": nil, "wrapped": {product.Binary(t), "run", "--"}} {
			h := product.NewHome(t)
			go func() {
				ctx, cancel := context.WithTimeout(t.Context(), 2*hangLimit)
				defer cancel()
				cmd := exec.CommandContext(ctx, "/usr/bin/python3", append([]string{"-c", client, c.script, c.steps}, proxy...)...)
				cmd.Dir, cmd.Env, cmd.WaitDelay = h.Dir, h.Env, hangLimit
				if got, err := cmd.CombinedOutput(); err != nil || string(got) != c.want {
					results <- fmt.Errorf("%s, %s: got %s (%v), want %s", name, way, got, err, c.want) //nolint:errorlint // it may be nil
					return
				}
				results <- nil
			}()
		}
	}
	for range 2 * len(cases) {
		if err := <-results; err != nil {
			t.Error(err)
		}
	}
}
