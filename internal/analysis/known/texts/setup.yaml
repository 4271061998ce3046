# What any server says about its variables, arguments, files and ports, and what shells say.
# {VARIABLE} stands for a name in capitals with an underscore in it.

- id: missing-variable
  title: The server needs a variable
  match:
    - '(?i){VARIABLE}\W{0,2} (?:env(?:ironment)? var\w* |env )?(?:is |are |was )?(?:required|missing|empty|undefined|unset|not (?:set|defined|provided|configured|found|specified)|must be (?:set|defined|provided|configured|specified))'
    - '(?i)\b(?:missing|required|requires|set|export|provide|define|configure|specify|without)(?: (?:the|a|an|your|valid|required|either|it in|it with|it via))*(?: (?:env(?:ironment)?(?: var\w*)?|config\w*|variables?|keys?|settings?)(?:\(s\))?)?:? \W{0,2}{VARIABLE}(?:$|[^.\w]|\.\s|\.$)'
    - '(?i)\bno {VARIABLE} (?:env\w* var\w* )?(?:found|set|provided)'
    - '(?:\benviron\[|<frozen os>|[/\\]os\.py")(?s:.{0,400}?)KeyError: ''(?P<variable>\w+)'''
    - 'Could not resolve placeholder ''(?P<variable>[A-Z][A-Z0-9_]{2,})'''
    - '(?P<variable>[A-Z][A-Z0-9_]{2,}): (?:unbound variable|parameter (?:null or )?not set)'
    - '(?P<variable>[A-Z][A-Z0-9_]{2,})\W{0,2} environment variable (?:is )?(?:required|missing|not set|must be set)'
    - '(?i:environment variable) \W?(?P<variable>[A-Z][A-Z0-9_]{2,})\W? (?:is )?(?:required|missing|not set|must be set)'
    - '"path": \[\s*"{VARIABLE}"\s*\],\s*"message": "(?:Required|Invalid input: expected string, received undefined)'
  texts:
    - 'GOOGLE_MAPS_API_KEY environment variable is not set'
    - 'MYSQL_USER, MYSQL_PASSWORD, and MYSQL_DATABASE are required'
    - 'ERROR: No valid API key found. Please set NANOBANANA_API_KEY environment variable.'
    - 'Error: Missing required environment variables: NOTES_URL, NOTES_TOKEN'
    - 'Error: No NOTES_TOKEN found'
    - "  File \"<frozen os>\", line 679, in __getitem__\nKeyError: 'TOKEN'"
    - "java.lang.IllegalArgumentException: Could not resolve placeholder 'TOKEN' in value"
    - 'notes.sh: line 2: TOKEN: unbound variable'
    - 'TOKEN environment variable is required'
    - 'The environment variable "TOKEN" is not set'
    - "ZodError: [\n  {\n    \"path\": [\n      \"NOTES_TOKEN\"\n    ],\n    \"message\": \"Required\""
  miss: "TypeError: Cannot read properties of undefined (reading 'MAX_SIZE')"
  seen: modelcontextprotocol/servers#383, microsoft/vscode#244621, designcomputer/mysql_mcp_server#43
  says: The server needs the variable {variable}, and did not get it.
  fix: Set {variable} in the entry's "env". A container also needs -e {variable}.
  remark: true
  general: true
  calls: true

- id: missing-variable
  title: A setting of a Python server has no value
  match: ['validation errors? for \w*(?:Settings|Config)\w*\n(?P<setting>\w+)\s+Field required']
  texts: ["pydantic_core._pydantic_core.ValidationError: 1 validation error for Settings\nnotes_token\n  Field required [type=missing]"]
  miss: "1 validation error for findArguments\nquery\n  Field required"
  seen: pydantic-settings
  says: The server's setting {setting} has no value. Such a server reads it from a variable of that name, perhaps with a prefix.
  fix: Set that variable in the entry's "env".

- id: key-refused
  title: A service refuses the server's key
  match:
    - '(?i)\b(?:invalid|incorrect|expired|revoked) (?:api[\s_-]?key|access[\s_]token|auth\w* token)\b'
    - '(?i)\bapi[\s_-]?key (?:is )?(?:invalid|not valid|expired)'
    - '\bBad credentials\b'
    - '\binvalid_auth\b'
  texts:
    - 'Error: 401 Incorrect API key provided'
    - 'API key not valid. Please pass a valid API key.'
    - 'HttpError: Bad credentials'
    - 'An API error occurred: invalid_auth'
  miss: 'SyntaxError: Invalid or unexpected token'
  seen: github/github-mcp-server#144
  says: The key or token that the server has was refused. It is wrong, has expired, or is the wrong kind for this service.
  fix: Put a valid key or token in the entry.
  try: [do: new-key]
  calls: true

- id: backend-sign-in
  title: A database refuses the server's user
  match:
    - 'password authentication failed for user'
    - 'Access denied for user '''
    - 'Login failed for user '''
    - '\b(?:WRONGPASS|NOAUTH) '
    - 'bad auth ?: [Aa]uthentication failed'
  texts:
    - 'error: password authentication failed for user "sam"'
    - "1045 (28000): Access denied for user 'sam'@'localhost' (using password: YES)"
    - "Login failed for user 'sam'."
    - 'NOAUTH Authentication required.'
    - 'MongoServerError: bad auth : authentication failed'
  miss: 'Access denied - path outside allowed directories'
  seen: the drivers of PostgreSQL, MySQL, SQL Server, Redis and MongoDB
  says: The database refused the user and password that the server gave it.
  fix: Correct the user and password in the entry. In a URL, a password's special characters must be percent-encoded.
  try: [do: new-key]
  calls: true

- id: bad-setting
  title: A URL in the entry cannot be read
  match: ['invalid dsn: invalid percent-encoded token', 'TypeError(?: \[ERR_INVALID_URL\])?: Invalid URL', 'URIError: URI malformed']
  texts: ['psycopg2.ProgrammingError: invalid dsn: invalid percent-encoded token: "a%zz"', 'TypeError: Invalid URL', 'URIError: URI malformed']
  miss: 'Invalid URL parameter: page'
  seen: alexander-zuev/supabase-mcp-server#14, Node
  says: The server cannot read a URL that it was given.
  fix: Check that each URL in the entry is there and starts with its scheme, and percent-encode any special characters in a password.
  general: true

- id: bad-argument
  title: The program refuses an argument
  match:
    - '(?i)(?:unknown|unrecognized|invalid|no such|unexpected) (?:option|flag|shorthand flag|arguments?|subcommand|command):? [''"`]?(?P<argument>-[\w-]+)'
    - '(?:flag provided but not defined|bad option): (?P<argument>-[\w-]+)'
    - '(?i)(?:unknown command|no such command|unrecognized subcommand|invalid choice:) [''"](?P<argument>[\w.-]+)[''"]'
  texts:
    - "error: unknown option '--stdio'"
    - 'notes: error: unrecognized arguments: --port 3000'
    - 'flag provided but not defined: -server'
    - 'Error: unknown command "serve" for "notes"'
  miss: "TypeError: find() got an unexpected keyword argument 'limit'"
  seen: inanna-malick/popup-mcp#2, mikegc-aws/amazon-bedrock-mcp#4, sparfenyuk/mcp-proxy#66
  says: The program does not know the argument {argument}.
  fix: Check the arguments against its --help. A launcher's own flags go before the server's name.
  try: [do: mend-argument, do: stdio-mode]

- id: missing-argument
  title: The program lacks an argument
  match:
    - '(?i)the following (?:required )?arguments (?:are required|were not provided):\s*(?P<argument>[\w<>-]+)'
    - '(?i)(?:missing (?:required )?(?:option|argument)s?|required (?:option|flag)(?:\(s\))?):? [''"]?(?P<argument>[\w-]+)'
  texts:
    - 'notes: error: the following arguments are required: --db-path'
    - "error: required option '--token <value>' not specified"
    - "Error: Missing option '--root'."
  miss: "TypeError: find() missing 1 required positional argument: 'query'"
  seen: Python's argparse, click and commander
  says: The program needs the argument {argument}, which the entry does not give.
  fix: Add {argument} to the entry's arguments.
  try: [do: stdio-mode, do: new-argument]

- id: missing-argument
  title: The server asks for a value on its command line
  match: ['(?i)(?:provide|specify|pass) (?:an?|the|your) (?P<argument>[\w-]+(?: [\w-]+){0,3}?) as (?:an?|the first) (?:command[\s-]line )?argument']
  texts: ['Please provide a database URL as a command-line argument']
  miss: 'Please provide a valid token'
  seen: the reference server for PostgreSQL
  says: The server needs the {argument} as an argument, which the entry does not give.
  fix: Add the {argument} to the entry's arguments.
  try: [do: new-argument]

- id: stdio-mode
  title: The program prints its usage
  match: ['(?i)^\W*usage:', 'Required command was not provided', '^(?:Available )?Commands:']
  texts: ['Usage: notes [command]', 'Required command was not provided.', 'Available Commands:']
  miss: 'Memory usage: 12 MB'
  seen: atxtechbro/dotfiles#146, microsoft/mcp#3098, launchdarkly/mcp-server#82
  says: The program printed how to use it and ended, so the entry's arguments do not start its server.
  fix: Take the arguments from the server's instructions. It may need a path, or a word such as stdio or serve.
  try: [do: stdio-mode]
  general: true
  last: true

- id: port-in-use
  title: A port that the server opens is taken
  match:
    - 'EADDRINUSE[^\n]*:(?P<port>\d+)'
    - '(?i)(?:listen tcp \S*:|bind on address \(''[^''\n]*'', |bind to address \S*:|Bind for \S*:)(?P<port>\d+)[^\n]*(?:in use|only one usage|already allocated)'
    - '(?i)\bport (?P<port>\d+) is already in use'
  texts:
    - 'Error: listen EADDRINUSE: address already in use 127.0.0.1:22129'
    - "ERROR:    [Errno 98] error while attempting to bind on address ('127.0.0.1', 8000): address already in use"
    - 'listen tcp :8080: bind: address already in use'
    - 'Error: Port 3000 is already in use'
  miss: 'Error: connect ECONNREFUSED 127.0.0.1:5432'
  seen: shinzo-labs/gmail-mcp#84, punkpeye/mcp-remote#253, lgazo/drawio-mcp-server#66
  says: The server also opens port {port}, which is in use by another program. Often that is another copy of the server, which a client is running.
  fix: End the other program, or give the server another port.
  try: [do: stdio-mode, do: free-port]

- id: port-in-use
  title: A port that the server opens is taken, and it does not say which
  match: ['(?i)address already in use|Only one usage of each socket address']
  texts: ['OSError: [Errno 98] Address already in use']
  miss: 'The container name "/notes" is already in use'
  seen: RamKansal/pentestMCP#7
  says: The server also opens a port, which is in use by another program. Often that is another copy of the server, which a client is running.
  fix: End the other program, or give the server another port.
  try: [do: stdio-mode, do: free-port]
  general: true

- id: file-in-use
  title: Another process has the server's database locked
  match: ['Could not set lock on file', 'database is locked', 'already accessed by another instance']
  texts:
    - 'IO Error: Could not set lock on file "/home/sam/a.duckdb": Conflicting lock is held'
    - 'sqlite3.OperationalError: database is locked'
    - 'RuntimeError: Storage folder /home/sam/data is already accessed by another instance of Qdrant client.'
  miss: 'unable to open database file'
  seen: tradeblocks-org/tradeblocks#444, sisig-ai/doctor#15
  says: Another process has the server's database locked. Often that is another copy of the server, which a client is running.
  fix: End the other process, or give each client a database of its own.
  calls: true

- id: working-folder
  title: The server writes into a folder that is not its own
  match:
    - '(?:Read-only file system|Permission denied|Access is denied): ''(?P<path>/?[\w.-]+|\./[^''\n]+)'''
    - '(?:EROFS|EACCES|EPERM|ENOENT): [\w\s-]+, mkdir ''(?P<path>/?[\w.-]+|\./[^''\n]+)'''
    - '(?:EROFS|EACCES): [\w\s-]+, open ''(?P<path>/?[\w.-]+|\./[^''\n]+)'''
    - '(?:mkdir|open) (?P<path>/?[\w.-]+): (?:read-only file system|permission denied)'
  texts:
    - "OSError: [Errno 30] Read-only file system: 'logs'"
    - "Error: ENOENT: no such file or directory, mkdir '/logs'"
    - "Error: EROFS: read-only file system, open '/notes.log'"
    - 'mkdir data: read-only file system'
  miss: "PermissionError: [Errno 13] Permission denied: '/var/log/notes.log'"
  seen: homeassistant-ai/ha-mcp#773, InditexTech/mcp-server-simulator-ios-idb#5
  says: The server cannot write {path}. It most likely expects to run in its own folder, but clients start servers elsewhere, such as in /.
  fix: Start the server in a folder of its own, or give it a full path for that file.
  try: [do: own-folder, do: home-folder]

- id: permission
  title: The server may not use a file
  match: ['(?:Permission denied: |EACCES: permission denied, \w+ )''(?P<path>[^''\n]+)''']
  texts: ["PermissionError: [Errno 13] Permission denied: '/var/log/notes.log'"]
  miss: 'Permission denied (publickey).'
  seen: Python, Node
  says: Your user may not read or write {path}, which the server needs.
  fix: Change the permissions of that file or its folder, or point the server at another.
  general: true

- id: missing-file
  title: A file does not exist
  match:
    - '(?:Cannot find module |Module not found |can''t open file |No such file or directory: |ENOENT: no such file or directory, \w+ )[''"](?P<path>[^''"\n]+)[''"]'
    - '(?:Unable to access jarfile |open )(?P<path>\S+?)(?:: no such file or directory|\.jar$)'
  texts:
    - "Error: Cannot find module '/home/sam/notes/dist/index.js'"
    - "FileNotFoundError: [Errno 2] No such file or directory: 'credentials.json'"
    - 'open /home/sam/.kube/config: no such file or directory'
  miss: 'No such note: 17'
  seen: r-huijts/rijksmuseum-mcp#2, modelcontextprotocol/servers#1971
  says: The server needs {path}, which does not exist.
  fix: Correct the path, or make the file as the server's instructions say. A project must be built before it is started.
  general: true

- id: missing-file
  title: None of the server's folders exists
  match: ['None of the specified directories are accessible', 'is not a valid Git repository']
  texts: ['Error: None of the specified directories are accessible', '/home/sam/notes/src is not a valid Git repository']
  miss: 'Allowed directories: /home/sam'
  seen: modelcontextprotocol/servers#4152, modelcontextprotocol/servers#1991
  says: The folder that the entry gives the server does not exist, or is not the kind that it needs.
  fix: Correct the folder in the entry's arguments.

- id: wrong-shell
  title: sh is given a line that only bash understands
  match:
    - '(?:line )?\d+: (?P<word>source|\[\[|shopt|declare|pushd|function): (?:command )?not found'
    - 'set: Illegal option -o (?P<word>pipefail)'
    - '\d+: (?P<word>Bad substitution)'
  texts: ['sh: 1: source: not found', './start.sh: 2: set: Illegal option -o pipefail', './start.sh: 3: Bad substitution']
  miss: 'sh: 1: sourcery: not found'
  seen: dash
  says: The entry runs its line with sh, which does not know {word}. That is a feature of bash.
  fix: Use bash in place of sh.
  try: [do: bash]

- id: wrong-shell
  title: A shell function is used outside the terminal
  match: ['\b(?P<word>nvm|sdk): (?:command )?not found', 'Run ''(?P<word>conda) init'' before']
  texts: ['bash: line 1: nvm: command not found', "CondaError: Run 'conda init' before 'conda activate'"]
  miss: 'bash: line 1: nvim: command not found'
  seen: bash, conda
  says: The entry uses {word} in a way that works only in a terminal, where your shell's profile sets it up.
  fix: Write the full path of the node, python or java that you want as the entry's command.

- id: wrong-shell
  title: A script has Windows line endings
  match: ['env: [''‘]?[\w.]+\\r[''’]?: No such file', '\$''\\r'': command not found', '\^M: bad interpreter']
  texts: ['env: node\r: No such file or directory', "./start.sh: line 2: $'\\r': command not found", './start.sh: /bin/bash^M: bad interpreter']
  miss: 'env: node: No such file or directory'
  seen: thedotmack/claude-mem#1342, growilabs/growi-mcp-server#22
  says: The server's script has Windows line endings, which this system cannot run.
  fix: Save it with LF line endings, or start it through its interpreter.
  try: [do: real-file, do: latest]

- id: wrong-shell
  title: PowerShell may not run scripts
  match: ['running scripts is disabled on this system']
  texts: ['File C:\nodejs\npx.ps1 cannot be loaded because running scripts is disabled on this system.']
  miss: 'running scripts in the background'
  seen: PowerShell
  says: PowerShell's policy does not let it run the script.
  fix: Start the server with `cmd /c` in place of PowerShell.

- id: windows-spaces
  title: Windows cuts the command at a space
  match: ['''[A-Z]:\\Program'' is not recognized']
  texts: ['''C:\Program'' is not recognized as an internal or external command,']
  miss: "'npx' is not recognized as an internal or external command,"
  seen: Part-DB/Part-DB-server#1480, punkpeye/mcp-remote#26
  says: Windows cuts the command at the space in Program Files, because an argument has a space too.
  fix: Move the argument with the space into a variable, or run node.exe with npm's npx-cli.js.

- id: not-installed
  title: A program is not found
  match:
    - '(?:^|\s)\S*sh: (?:(?:line )?\d+: )?(?:exec: )?(?P<program>[\w.+-]+): (?:command )?not found'
    - '^\S+: (?:line )?\d+: (?:exec: )?(?P<program>[\w.+-]+): (?:command )?not found'
    - 'command not found: (?P<program>[\w.+-]+)'
    - 'spawn(?:Sync)? (?P<program>[\w./\\:+-]+) ENOENT'
    - 'env: [''‘]?(?P<program>[\w.+-]+)[''’]?: No such file'
    - '''(?P<program>[\w.+-]+)'' is not recognized as'
    - '"(?P<program>[\w.+-]+)": executable file not found'
  texts:
    - 'bash: uvx: command not found'
    - '/home/sam/.local/bin/uvx: line 2: realpath: command not found'
    - 'zsh:1: command not found: npx'
    - 'Error: spawn npx ENOENT'
    - 'env: node: No such file or directory'
    - "'npx' is not recognized as an internal or external command,"
    - 'exec: "kubectl": executable file not found in $PATH'
  miss: 'Error: workspace: not found'
  seen: modelcontextprotocol/servers#64, modelcontextprotocol/python-sdk#334
  says: '{program} was not found. It is not installed, or its folder is not on the PATH that the client gives the server.'
  fix: Install {program}, or write its full path in the entry. `sightglass doctor --fix` looks for it.

- id: windows-appdata
  title: Windows' own variables are not passed on
  match: ['WinError 10106', 'ENOENT[^\n]*\$\{APPDATA\}']
  texts:
    - 'OSError: [WinError 10106] The requested service provider could not be loaded or initialized'
    - 'npm error enoent ENOENT: no such file or directory, lstat ''C:\Users\sam\${APPDATA}'''
  miss: 'OSError: [WinError 10061] No connection could be made'
  seen: RooCodeInc/Roo-Code#2264, sparfenyuk/mcp-proxy#37
  says: The server needs APPDATA or SYSTEMROOT, which the client does not pass on.
  fix: Set both in the entry's "env".
  try: [pass: [SYSTEMROOT, APPDATA]]

- id: disk-full
  title: The disk is full, or a limit on files is reached
  match: ['(?i)no space left on device', 'System limit for number of file watchers', '(?i)too many open files']
  texts:
    - 'OSError: [Errno 28] No space left on device'
    - 'Error: ENOSPC: System limit for number of file watchers reached'
    - 'Error: EMFILE: too many open files, watch'
  miss: 'No space in the name'
  seen: Node, Python
  says: The disk is full, or the system allows no more open or watched files.
  fix: Free some space, or raise the limit that the server's message names.

- id: waits-for-answer
  title: The server asks a question on stdin
  match: ['EOFError: EOF when reading a line', 'Inappropriate ioctl for device', 'Raw mode is not supported']
  texts:
    - 'EOFError: EOF when reading a line'
    - 'termios.error: (25, ''Inappropriate ioctl for device'')'
    - 'Error: Raw mode is not supported on the current process.stdin'
  miss: 'Error: unexpected EOF'
  seen: Python
  says: The server tries to ask something on a terminal, but a client does not give it a terminal.
  fix: Run it once in a terminal to answer its questions, or give it those values in the entry.
  try: [do: stdio-mode]
