# uv and uvx.

- id: certificates
  title: uv does not trust a certificate
  match: ['invalid peer certificate: UnknownIssuer']
  texts: ["error: Failed to fetch: `https://index.example/simple/notes/`\n  cause: invalid peer certificate: UnknownIssuer"]
  miss: 'invalid peer certificate: Expired'
  seen: homeassistant-ai/ha-mcp#1506, ElonJask/reqable-mcp#2
  says: uv does not trust the certificate that it was shown. A company's proxy uses its own certificate, and uv ignores the system's certificates by default.
  fix: Set UV_NATIVE_TLS=1 in the entry, and check that the system trusts your company's certificate.
  try: [env: UV_NATIVE_TLS=1, env: UV_SYSTEM_CERTS=1, {for: uv, flags: [--native-tls]}, {for: uv, flags: [--system-certs]}, pass: [SSL_CERT_FILE]]

- id: old-runtime
  title: uv picked a Python that is too old
  match:
    - 'the current Python version \([\d.]+\) does not satisfy Python>=(?P<version>3\.\d+)'
    - 'incompatible with the project''s Python requirement: `>=(?P<version>3\.\d+)'
  texts:
    - "  x No solution found when resolving tool dependencies:\n  `-> Because the current Python version (3.11.2) does not\n      satisfy Python>=3.13 and notes depends on Python>=3.13"
    - "error: The Python request from `.python-version` resolved to Python 3.9.6, which is incompatible with the project's Python requirement: `>=3.10`"
  miss: 'Because the requested Python version (>=3.9) does not satisfy Python>=3.10'
  seen: tbxark/mcp-proxy#7, minhyeoky/mcp-server-ledger#1
  says: The server needs Python {version} or newer, and uv picked an older one.
  fix: Add --python {version} before the server's name.
  try: [{for: uv, flags: [--python, '{version}'], ask: 'Let uv run the server on Python {version}, and download that if need be?'}]

- id: no-such-package
  title: The index has no package of that name
  match:
    - '(?P<package>[\w.-]+) was not found in the (?:package registry|provided package locations)'
    - 'there is no version of (?P<package>[\w.=<>-]+)'
    - 'No matching distribution found for (?P<package>\S+)'
  texts:
    - "  × No solution found when resolving tool dependencies:\n  ╰─▶ Because mcp-server-quadrant was not found in the package\n      registry and you require it"
    - '  ╰─▶ Because there is no version of notes==9.0 and you require notes==9.0'
    - 'ERROR: No matching distribution found for notes-mcp'
  miss: 'notes.db was not found in the folder'
  seen: thnico/mcp-ashby#1, qdrant/mcp-server-qdrant#96
  says: The package index has no {package}.
  fix: Check the name and the version in the entry against the server's instructions. A package from npm needs npx, and not uvx.
  try: [do: npx]

- id: dependency-version
  title: The server's requirements contradict each other
  match: ['No solution found when resolving']
  texts: ["  × No solution found when resolving tool dependencies:\n  ╰─▶ Because only fitz==0.0.0 is available and notes depends on fitz>=0.1"]
  miss: 'Resolved 31 packages in 4ms'
  seen: mims-harvard/ToolUniverse#528
  says: uv finds no set of package versions that meets all of the server's requirements.
  fix: Use another version of the server, or another Python. uv's message names the packages that conflict.
  try: [do: latest]
  general: true

- id: wrong-executable
  title: The package's program has another name
  match:
    - 'is not provided by package `(?P<package>[^`\n]+)`\.\s+The following executables are available:\s+- (?P<program>[\w.-]+)'
    - 'Use `uvx --from (?P<package>\S+) (?P<program>[\w.-]+)` instead'
  texts:
    - "An executable named `notes-mcp` is not provided by package `notes-mcp`.\nThe following executables are available:\n- notes"
    - 'Use `uvx --from notes-mcp notes` instead.'
  miss: 'Package `mcp-remote` does not provide any executables.'
  seen: blazickjp/arxiv-mcp-server#35, awslabs/mcp#482
  says: The program in the package {package} is named {program}.
  fix: Write `uvx --from {package} {program}`.
  try: [do: from-package]

- id: no-such-package
  title: The package has no program to run
  match: ['Package `(?P<package>[^`\n]+)` does not provide any executables']
  texts: ['Package `mcp-remote` does not provide any executables.']
  miss: 'An executable named `notes` is not provided by package `notes`.'
  seen: punkpeye/mcp-remote#191
  says: The Python package {package} has no program to run.
  fix: Check the name against the server's instructions. A package from npm needs npx, and not uvx.
  try: [do: npx]

- id: python-environment
  title: uv runs outside the server's project
  match: ['Failed to spawn: `(?P<program>[^`\n]+)`', 'No `pyproject\.toml` found']
  texts:
    - "error: Failed to spawn: `notes`\n  Caused by: No such file or directory (os error 2)"
    - 'error: No `pyproject.toml` found in current directory or any parent directory'
  miss: 'Failed to spawn process: No such file or directory'
  seen: awslabs/mcp#273, uv
  says: uv cannot find the program or the project that the entry names.
  fix: Give uv the project's folder with --directory, and check the name of the program.

- id: not-installed
  title: uv cannot find git
  match: ['(?P<program>Git) executable not found']
  texts: ['  ╰─▶ Git executable not found. Ensure that Git is installed and available.']
  miss: 'fatal: not a git repository'
  seen: ezyang/codemcp#140, Taxuspt/garmin_mcp#328
  says: uv needs git to fetch the server, but cannot find it.
  fix: Install git, and put its folder on the server's PATH.

- id: package-cache
  title: uv cannot use its cache
  match: ['(?i)failed to (?:initialize cache|(?:read|deserialize|parse)[^\n]{0,40}cache)', '(?i)failed to (?:create directory|open file) `[^`\n]*cache[/\\]uv']
  texts: ['error: Failed to initialize cache at `/home/sam/.cache/uv`', 'error: failed to create directory `/.cache/uv`: Permission denied (os error 13)']
  miss: 'Failed to read the config'
  seen: kagent-dev/kagent#798, rapid7/rapid7-bulk-export-mcp#21
  says: uv cannot read or write its cache.
  fix: Run `uv cache clean`, check who owns that folder, or set UV_CACHE_DIR in the entry.
  try: [{for: uv, env: 'UV_CACHE_DIR={home}/.uv-mcp', ask: 'Let uv install the server into a cache of its own, in ~/.uv-mcp?'}]

- id: file-in-use
  title: Windows keeps uv from replacing a file
  match: ['being used by another process\. \(os error 32\)']
  texts:
    - '  cause: failed to remove directory `pywin32-312.data`: The process cannot access the file because it is being used by another process. (os error 32)'
  miss: 'Access is denied. (os error 5)'
  seen: anthropics/claude-code#68858
  says: uv cannot replace a file that another process has open, often another copy of the server or a virus scanner.
  fix: Quit the client, install the server once with `uv tool install`, and name its program in the entry.

- id: build-failed
  title: A package cannot be built
  match: ['Failed to (?:download and )?build `(?P<package>[^`\n]+)`']
  texts: ['  × Failed to build `tiktoken==0.7.0`']
  miss: 'Failed to build the index'
  seen: block/xcode-index-mcp#7
  says: uv had to build {package} from its source, and that failed. Most often there is no ready build for this version of Python.
  fix: Add --python 3.12 before the server's name, or install the compiler that uv's message asks for.
  try: [{for: uv, flags: [--python, '3.12'], ask: 'Let uv run the server on Python 3.12, and download that if need be?'}]
  general: true

- id: no-such-package
  title: The index cannot be reached
  match: ['Failed to (?:fetch|download):? `[^`\n]+`(?s:.*?)(?:dns error|timed out|tcp connect error|network timeout)']
  texts: ["error: Failed to fetch: `https://index.example/simple/notes/`\n  Caused by: dns error: failed to lookup address information"]
  miss: 'TypeError: Failed to fetch'
  seen: uv
  says: uv cannot reach its package index.
  fix: Check the network. If your terminal uses a proxy, the entry needs the same variables in its "env".
  try: [pass: [HTTPS_PROXY, HTTP_PROXY, NO_PROXY, https_proxy, http_proxy, no_proxy]]
