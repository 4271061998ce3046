//go:build unix

package doctor_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"sightglass/internal/testkit/product"
)

// nodeServer uses syntax that Node 14 lacks.
const nodeServer = `let modern = true;
modern &&= true;
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  const hello = { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: method === "initialize" ? hello : { tools: [] } }));
});
`

const pythonServer = `import json, sys
for line in sys.stdin:
    message = json.loads(line)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "notes", "version": "1"}}
    if "id" in message:
        result = hello if message["method"] == "initialize" else {"tools": []}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
`

const python = "/usr/bin/python3"

// node installs the "old" or the "new" Node under a prefix, and returns its bin folder.
func (m *machine) node(age, prefix string) string {
	m.t.Helper()
	for _, program := range []string{"node", "npm", "npx"} {
		m.link(prefix+"/bin/"+program, product.Runtime(m.t, "build/tools/node-"+age+"/bin/"+program))
	}
	return m.Path(prefix + "/bin")
}

// bareFolder returns a folder for PATH that has a shell and neither Node nor Python.
func (m *machine) bareFolder() string {
	return filepath.Dir(m.link("bare/sh", "/bin/sh"))
}

// exec runs a set-up command in a folder of the home.
func (m *machine) exec(dir string, argv ...string) {
	m.t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = m.Path(dir), m.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("%v: %v\n%s", argv, err, out)
	}
}

// pythonProject writes a server that imports a library which only the project's
// virtual environment has, and returns the script.
func (m *machine) pythonProject(dir, venv string) string {
	m.t.Helper()
	script := m.Write(dir+"/server.py", "import noteslib\n"+pythonServer, 0o644)
	m.exec(dir, python, "-m", "venv", "--without-pip", venv)
	packages, _ := filepath.Glob(m.Path(dir + "/" + venv + "/lib/python*/site-packages"))
	m.must(os.WriteFile(filepath.Join(packages[0], "noteslib.py"), nil, 0o644))
	return script
}

// uvProject is pythonProject with a pyproject.toml. It also returns uv, which stays offline.
func (m *machine) uvProject(dir string) (uv, script string) {
	m.Write(".config/uv/uv.toml", "offline = true\npython-downloads = \"never\"\n", 0o644)
	m.Write(dir+"/pyproject.toml", "[project]\nname = \"notes\"\nversion = \"1\"\nrequires-python = \">=3.8\"\n", 0o644)
	return product.Runtime(m.t, "build/tools/uv/bin/uv"), m.pythonProject(dir, ".venv")
}

// npmPackage packs a server of two files, and returns the archive. npm stays offline.
func (m *machine) npmPackage() string {
	m.Write(".npmrc", "offline=true\nupdate-notifier=false\naudit=false\nfund=false\n", 0o644)
	m.Write("src/package/package.json", `{"name":"notes-server","version":"1.0.0","bin":{"notes-server":"cli.js"}}`, 0o644)
	m.Write("src/package/cli.js", "#!/usr/bin/env node\nrequire('./serve.js');\n", 0o755)
	m.Write("src/package/serve.js", nodeServer, 0o644)
	m.exec("src", "tar", "czf", "notes-server.tgz", "package")
	return m.Path("src/notes-server.tgz")
}

// npmRegistry offers that package on loopback, as npm's only registry. npx
// trusts its cache of a named package, and installs an archive afresh.
func (m *machine) npmRegistry() {
	archive := m.npmPackage()
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".tgz") {
			http.ServeFile(w, r, archive)
			return
		}
		fmt.Fprintf(w, `{"name":"notes-server","dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":{"name":"notes-server","version":"1.0.0",
			"bin":{"notes-server":"cli.js"},"dist":{"tarball":"http://%s/notes-server.tgz"}}}}`, r.Host)
	}))
	m.t.Cleanup(registry.Close)
	m.Write(".npmrc", "registry="+registry.URL+"\nupdate-notifier=false\naudit=false\nfund=false\n", 0o644)
}
