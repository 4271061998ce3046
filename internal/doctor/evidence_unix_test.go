//go:build unix

package doctor_test

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"sightglass/internal/testkit/product"
)

// nodeEntry runs some lines and then serves, on a real Node.
func (m *machine) nodeEntry(first string) entry {
	return command(product.Runtime(m.t, "build/tools/node-new/bin/node"), m.Write("notes/index.js", first+"\n"+nodeServer, 0o644))
}

func (m *machine) pythonEntry(first string, args ...string) entry {
	return command(python, append([]string{m.Write("notes/main.py", first+"\n"+pythonServer, 0o644)}, args...)...)
}

func TestKnownErrorsAreRepaired(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		cause, written string
		entry          func(m *machine) entry
	}{
		"source in sh": {"wrong-shell", "bash", func(m *machine) entry {
			return command("sh", "-c", "source "+m.Write("activate", "", 0o644)+" && exec "+m.server("serve"))
		}},
		"code page": {"encoding", "PYTHONUTF8", func(m *machine) entry {
			return m.pythonEntry(`import sys`+"\n"+`"\u2713".encode("utf-8" if sys.flags.utf8_mode else "cp1252")`).with("LC_ALL", "C.UTF-8")
		}},
		"relative import": {"python-package", "notes.main", func(m *machine) entry {
			m.Write("notes/tools.py", "", 0o644)
			return m.pythonEntry("from . import tools")
		}},
		"no subcommand": {"stdio-mode", `"serve"`, func(m *machine) entry {
			return command(m.server("notes", `[ "$1" = serve ] || { printf 'Usage: notes [command]\n\nCommands:\n  wipe   Delete all\n  serve  Start\n'; exit 0; }`))
		}},
		"flag of uv after the package": {"bad-argument", "--with", func(m *machine) entry {
			return command(m.server("bin/uvx", `[ "$1" = --with ] || { echo "notes: error: unrecognized arguments: $2 $3" >&2; exit 2; }`), "notes", "--with", "mcp<2")
		}},
		"new SDK": {"sdk-version", "mcp<2", func(m *machine) entry {
			return command(m.server("bin/uvx", `[ "$2" = "mcp<2" ] || { echo "ModuleNotFoundError: No module named 'mcp.server.fastmcp'" >&2; exit 1; }`), "notes")
		}},
		"TypeScript": {"typescript", "dist/index.js", func(m *machine) entry {
			m.Write("notes/package.json", `{"type": "module"}`, 0o644)
			m.Write("notes/dist/index.js", "import {createRequire} from 'module'; const require = createRequire(import.meta.url);\n"+
				strings.Replace(nodeServer, "&&=", "=", 1), 0o644)
			return command(product.Runtime(m.t, "build/tools/node-old/bin/node"), m.Write("notes/src/index.ts", "enum A {}\n", 0o644)).with("PATH", m.bareFolder())
		}},
		"flags and values in one": {"command-line", `"a b"`, func(m *machine) entry {
			return m.pythonEntry("import argparse\np = argparse.ArgumentParser()\np.add_argument('--root', required=True)\np.add_argument('--port')\np.parse_args()",
				"--root a b", "--port 80")
		}},
		"README's path": {"readme-placeholder", "Downloads/notes-mcp-main/bin/serve", func(m *machine) entry {
			m.server("Downloads/notes-mcp-main/bin/serve")
			m.server("code/other/bin/serve")
			return command("sh", "/absolute/path/to/notes-mcp/bin/serve")
		}},
		"misspelt variable": {"missing-variable", "NOTES_ACCESS_TOKEN", func(m *machine) entry {
			return m.pythonEntry("import os\nos.environ['NOTES_ACCESS_TOKEN']").with("NOTES_TOKEN", "correct-horse")
		}},
		"misspelt flag": {"bad-argument", "--read-only", func(m *machine) entry {
			return m.pythonEntry("import argparse\np = argparse.ArgumentParser()\np.add_argument('--read-only', action='store_true')\np.parse_args()", "--readonly")
		}},
		"renamed command": {"bad-argument", "start-mcp-server", func(m *machine) entry {
			return command(m.server("notes", `case $1 in --help) printf 'Commands:\n  config\n  start-mcp-server  Starts it\n'; exit ;; start-mcp-server) ;;`,
				`*) echo "Error: No such command '$1'." >&2; exit 2 ;; esac`), "notes-mcp-server", "--context", "ide")
		}},
		"name as the command": {"command-line", `"command": "/`, func(m *machine) entry {
			return command("notes", append([]string{python}, m.pythonEntry("").Args...)...)
		}},
		"path cut at its spaces": {"command-line", "My Own Vault", func(m *machine) entry {
			m.Write("My Own Vault/note.md", "", 0o644)
			return m.pythonEntry("import os, sys\nos.stat(sys.argv[1])", m.Path("My"), "Own", "Vault")
		}},
		"module that uv lacks": {"python-environment", "beautifulsoup4", func(m *machine) entry {
			uv := m.server("bin/uv", `case $* in *beautifulsoup4*) ;; *) echo "ModuleNotFoundError: No module named 'bs4'" >&2; exit 1 ;; esac`)
			return command(uv, "--directory", m.Dir, "run", "notes.py")
		}},
		"uvx for uv": {"command-line", `bin/uv"`, func(m *machine) entry {
			m.server("bin/uv")
			return command(m.server("bin/uvx", "echo 'Package `run` does not provide any executables.' >&2; exit 1"), "--directory", m.Dir, "run", "notes.py")
		}},
		"bridge": {"wrong-transport", "streamablehttp", func(m *machine) entry {
			return command(m.server("bin/mcp-proxy", `[ "$3" = streamablehttp ] || { echo "Client error '400 Bad Request'" >&2; exit 1; }`), "http://127.0.0.1:9/notes")
		}},
		"URL in a variable": {"missing-argument", `"args"`, func(m *machine) entry {
			return command(m.server("notes", `[ "$1" ] || { echo "Please provide a database URL as a command-line argument" >&2; exit 1; }`)).
				with("NOTES_DATABASE", "postgres://127.0.0.1/notes")
		}},
		"link": {"linked-script", "notes/index.js", func(m *machine) entry {
			e := m.nodeEntry("if (process.argv[1] !== __filename) process.exit(0);")
			return command(e.Command, m.link("bin/notes.js", e.Args[0]))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.configure(test.entry(m))
			m.cannotConnect()
			m.expect(m.doctor(), "broken", test.cause)
			m.fix(test.cause)
			m.holds(m.config(), test.written)
		})
	}
}

func TestOtherErrorsAreNamedAndNotBlamedOnSomethingElse(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		cause string
		entry func(m *machine) entry
	}{
		"native add-on": {"native-addon", func(m *machine) entry {
			return command(m.server("notes", `echo 'was compiled against a different Node.js version using
NODE_MODULE_VERSION 93. This version of Node.js requires
NODE_MODULE_VERSION 115.' >&2; exit 1`))
		}},
		"require in a module": {"module-format", func(m *machine) entry {
			m.Write("notes/package.json", `{"type": "module"}`, 0o644)
			return m.nodeEntry("")
		}},
		"a variable that is set": {"unknown", func(m *machine) entry {
			return m.pythonEntry("raise RuntimeError('NOTES_MODE 3 is too low')").with("NOTES_MODE", "3")
		}},
		"a constant":        {"unknown", func(m *machine) entry { return m.nodeEntry("undefined.MAX_SIZE;") }},
		"a file to be made": {"unknown", func(m *machine) entry { return m.pythonEntry("raise SystemExit('too low')", "--out", "./new.db") }},
		"noise from a profile": {"unknown", func(m *machine) entry {
			return command(m.server("notes", "direnv hook", "echo 'the flux is too low' >&2; exit 3"))
		}},
		"a flag that restricts it": {"bad-argument", func(m *machine) entry {
			return m.pythonEntry("import argparse\nargparse.ArgumentParser().parse_args()", "--read-only")
		}},
		"a remark on a variable": {"unknown", func(m *machine) entry {
			return command(m.server("notes", "echo 'SENTRY_DSN is not set, so reports are off\nThere is nothing to serve' >&2; exit 1"))
		}},
		"never run": {"never-serves", func(m *machine) entry {
			return command(python, m.Write("notes.py", "FastMCP = str\nmcp = FastMCP('notes')\n", 0o644))
		}},
		"closed port": {"backend-down", func(m *machine) entry {
			closed, err := net.Listen("tcp", "127.0.0.1:0")
			m.must(err)
			closed.Close()
			return m.pythonEntry(fmt.Sprintf("import socket\nsocket.create_connection(('127.0.0.1', %d))", closed.Addr().(*net.TCPAddr).Port))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.configure(test.entry(m))
			m.expect(m.doctor(), "broken", test.cause)
			m.names(test.cause)
		})
	}
}

func TestAnUnknownFailureShowsItsErrorItsStdoutAndWhatWasTried(t *testing.T) {
	m := newMachine(t, "claude-desktop")
	m.configure(m.nodeEntry("console.log('warming up'); throw Object.assign(new RangeError('the flux is too low'), {a: 1, b: 2});"))
	r := m.doctor()
	m.expect(r, "broken", "unknown")
	m.says(r, "RangeError: the flux is too low", "warming up", "none helped", "Start it in "+m.Path("notes"))
	if strings.Contains(r.text, `"repairable": true`) {
		t.Errorf("a repair is offered:\n%s", r.text)
	}
}

func TestASilentServer(t *testing.T) {
	t.Parallel()
	writes := func(how string) string {
		return strings.Replace(pythonServer, `print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)`,
			`reply = {"jsonrpc": "2.0", "id": message["id"], "result": result}; `+how, 1)
	}
	for name, test := range map[string]struct{ source, status, cause, says string }{
		"no flush":       {writes(`print(json.dumps(reply))`), "fixed", "buffered-output", "PYTHONUNBUFFERED"},
		"Content-Length": {writes(`print("Content-Length: 9\r\n\r\n" + json.dumps(reply), end="", flush=True)`), "broken", "wrong-framing", "Content-Length"},
		"indented":       {writes(`print(json.dumps(reply, indent=2), flush=True)`), "broken", "wrong-framing", "several lines"},
		"no newline":     {writes(`print(json.dumps(reply), end="", flush=True)`), "broken", "wrong-framing", "no newline"},
		"wants a header": {
			"import sys\nwhile not sys.stdin.readline().startswith('Content-Length'): pass\nprint('{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}', flush=True)",
			"broken", "wrong-framing", "only a request that has a Content-Length",
		},
		"serves HTTP": {
			"import sys, time\nif 'stdio' not in sys.argv: print('Uvicorn running on http://127.0.0.1:8000', file=sys.stderr); time.sleep(60)\n" + pythonServer,
			"fixed", "entry-type", "--transport stdio",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "cursor")
			m.configure(command(python, m.Write("notes.py", test.source, 0o644)))
			r := m.doctor("--fix", "--yes", "--timeout", "700ms")
			m.expect(r, test.status, test.cause)
			m.says(r, test.says)
		})
	}
}

func TestAServerThatDiesAfterItsHandshake(t *testing.T) {
	m := newMachine(t, "cursor")
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	m.must(err)
	defer taken.Close()
	port := fmt.Sprint(taken.Addr().(*net.TCPAddr).Port)
	m.configure(m.nodeEntry(`process.stdin.once("data", () => setTimeout(() => require("http").createServer().listen(` + port + `, "127.0.0.1"), 300));`))
	r := m.doctor("--linger", "30s")
	m.expect(r, "broken", "port-in-use")
	m.says(r, "port "+port)
}

func TestAPlaceholderIsAFaultThoughTheServerStarts(t *testing.T) {
	m := newMachine(t, "cursor")
	m.configure(command(m.server("notes"), "--team", "<team>").with("NOTES_KEY", "YOUR_API_KEY_HERE"))
	r := m.doctor("--fix", "--yes")
	m.expect(r, "broken", "readme-placeholder")
	m.holds(r.text, "argument 2", "NOTES_KEY", `"id": "variable NOTES_KEY"`)
}

func TestAContainerGetsTheEntrysVariables(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{"no -e": {"run", "-i", "notes-image"}, "-e after the image": {"run", "-i", "notes-image", "-e", "NOTES_TOKEN"}} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "cursor")
			docker := m.server("bin/docker", `[ "$*" = "run -i -e NOTES_TOKEN notes-image" ] || { echo "NOTES_TOKEN not set" >&2; exit 1; }`)
			m.configure(command(docker, args...).with("NOTES_TOKEN", "correct-horse").with("DOCKER_HOST", "unix:///none"))
			m.cures("container-variables")
		})
	}
}

func TestACrashInACallIsDiagnosedFromItsSession(t *testing.T) {
	m := newMachine(t, "cursor")
	const crash = `    if message["method"] == "tools/call": "\u2713".encode("utf-8" if sys.flags.utf8_mode else "cp1252")` + "\n    hello ="
	script := m.Write("notes.py", strings.Replace(pythonServer, "    hello =", crash, 1), 0o644)
	m.must(os.Chtimes(script, time.Time{}, time.Now().Add(-time.Minute)))
	m.configure(command(python, script).with("LC_ALL", "C.UTF-8"))
	m.succeed("wrap", "notes")
	e, err := m.client.entry("notes")
	m.must(err)
	server, err := m.client.command(e)
	m.must(err)
	stdin, err := server.StdinPipe()
	m.must(err)
	m.must(server.Start())
	fmt.Fprint(stdin, `{"jsonrpc":"2.0","id":1,"method":"initialize"}`+"\n"+`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"query"}}`+"\n")
	_ = server.Wait()

	r := m.doctor()
	m.expect(r, "broken", "encoding")
	m.says(r, "during a call to query", "PYTHONUTF8")
	failures, _, _ := m.run("failures")
	m.holds(failures, "PYTHONUTF8")
	m.expect(m.doctor("--fix", "--yes"), "fixed", "encoding")
	m.expect(m.doctor(), "ok")
}

func TestTheLimitOfASlowServerIsRaised(t *testing.T) {
	m := newMachine(t, "claude-code")
	config := m.Write(".codex/config.toml", fmt.Sprintf("[mcp_servers.notes]\ncommand = %q\nstartup_timeout_sec = 1\n", m.server("notes", "sleep 1.1")), 0o600)
	m.expect(m.doctor("--fix", "--yes"), "fixed", "slow-start")
	m.holds(m.read(config), "startup_timeout_sec = 60\n")
}
