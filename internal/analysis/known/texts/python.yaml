# Python, and the Python SDK and FastMCP.

- id: sdk-version
  title: A server for version 1 of the Python SDK got version 2
  match:
    - 'No module named ''mcp\.server\.fastmcp'
    - '''Server'' object has no attribute ''(?:list_tools|call_tool|list_prompts|list_resources|get_prompt|read_resource)'''
    - 'cannot import name ''(?:McpError|FastMCP|streamablehttp_client)'' from ''mcp[.'']'
  texts:
    - "ModuleNotFoundError: No module named 'mcp.server.fastmcp'"
    - "AttributeError: 'Server' object has no attribute 'list_tools'"
    - "ImportError: cannot import name 'McpError' from 'mcp.shared.exceptions' (/home/sam/notes/exceptions.py). Did you mean: 'MCPError'?"
  miss: "AttributeError: 'Server' object has no attribute 'tool'"
  seen: nickclyde/duckduckgo-mcp-server#60, ahujasid/blender-mcp#295, awslabs/mcp#4566
  says: The server was written for version 1 of the mcp package, but version 2 is installed, which renamed things that the server uses.
  fix: Install "mcp<2" in the server's environment, or update the server.
  try: [{for: uv, flags: [--with, mcp<2], ask: 'Let uv install version 1 of the mcp package for this server?'}, do: latest]

- id: sdk-version
  title: The server needs a newer Python SDK
  match:
    - 'No module named ''mcp\.(?:server\.mcpserver|server\.streamable_http|client\.streamable_http|server\.auth)'
    - 'cannot import name ''(?:MCPServer|MCPError|ToolAnnotations|Icon)'' from ''mcp[.'']'
  texts: ["ModuleNotFoundError: No module named 'mcp.server.mcpserver'", "ImportError: cannot import name 'ToolAnnotations' from 'mcp.types'"]
  miss: "ModuleNotFoundError: No module named 'mcp'"
  seen: Python
  says: The server needs a newer version of the mcp package than the one that is installed.
  fix: Upgrade mcp in the server's environment.
  try: [do: latest]

- id: sdk-version
  title: FastMCP no longer takes an argument
  match: ['FastMCP\S*\(\) (?:got (?:an )?unexpected keyword argument\S*|no longer accepts) [''`](?P<argument>\w+)']
  texts:
    - "TypeError: FastMCP.__init__() got an unexpected keyword argument 'description'"
    - 'TypeError: FastMCP() no longer accepts `host`. Pass `host` to `run_http_async()`, or set FASTMCP_HOST.'
  miss: "TypeError: find() got an unexpected keyword argument 'description'"
  seen: carterlasalle/mac_messages_mcp#25, PrefectHQ/fastmcp#4016
  says: The server gives FastMCP the argument {argument}, which the installed version does not take.
  fix: Update the server, or install the older mcp or fastmcp that it was written for.
  try:
    - do: latest
    - {for: uv, flags: [--with, fastmcp<3], ask: 'Let uv install version 2 of fastmcp for this server?'}
    - {for: uv, flags: [--with, mcp<1.12.3], ask: 'Let uv install an older mcp package for this server?'}

- id: dependency-version
  title: fakeredis is too new for FastMCP 2
  match: ['cannot import name ''FakeConnection'' from ''fakeredis']
  texts: ["ImportError: cannot import name 'FakeConnection' from 'fakeredis.aioredis'"]
  miss: "ModuleNotFoundError: No module named 'fakeredis'"
  seen: sooperset/mcp-atlassian#1248, Snowflake-Labs/mcp#184
  says: The server's version of FastMCP does not work with fakeredis 2.35 or newer.
  fix: Install "fakeredis<2.35" in the server's environment, or update the server.
  try: [{for: uv, flags: [--with, fakeredis<2.35], ask: 'Let uv install an older fakeredis for this server?'}, do: latest]

- id: dependency-version
  title: pydantic is too new for the server
  match: ['TypeError: cannot specify both default and default_factory']
  texts: ['TypeError: cannot specify both default and default_factory']
  miss: 'UserWarning: Valid config keys have changed in V2'
  seen: cr7258/elasticsearch-mcp-server#50, PrefectHQ/fastmcp#1377
  says: The server's version of FastMCP does not work with pydantic 2.12 or newer.
  fix: Install "pydantic<2.12" in the server's environment, or update the server.
  try: [{for: uv, flags: [--with, pydantic<2.12], ask: 'Let uv install an older pydantic for this server?'}, do: latest]

- id: dependency-version
  title: httpx is too new for the server
  match: ['Client\.__init__\(\) got an unexpected keyword argument ''proxies''']
  texts: ["TypeError: AsyncClient.__init__() got an unexpected keyword argument 'proxies'"]
  miss: "TypeError: AsyncClient.__init__() got an unexpected keyword argument 'proxy'"
  seen: modelcontextprotocol/servers#3287
  says: The server uses an argument that httpx dropped in 0.28.
  fix: Install "httpx<0.28" in the server's environment, or update the server.
  try: [do: latest, {for: uv, flags: [--with, httpx<0.28], ask: 'Let uv install an older httpx for this server?'}]
  calls: true

- id: dependency-version
  title: The server imports a name that a package's version does not have
  match: ['cannot import name ''(?P<name>\w+)'' from ''(?P<module>[\w.]+)'' \([^\n]*(?:site|dist)-packages']
  texts: ["ImportError: cannot import name 'TypeAdapter' from 'pydantic' (/home/sam/.venv/lib/python3.11/site-packages/pydantic/__init__.py)"]
  miss: "ImportError: cannot import name 'find' from 'tools' (/home/sam/notes/tools.py)"
  seen: Python
  says: The server imports {name} from {module}, and the installed version of that package does not have it.
  fix: Update the server, or install the version of that package which it was written for.
  try: [do: own-environment, do: latest]
  general: true

- id: python-environment
  title: A module is not installed
  match: ['No module named ''?(?P<module>[\w.]*\w)']
  texts: ["ModuleNotFoundError: No module named 'httpx'", '/usr/bin/python3: No module named notes_mcp']
  miss: "ImportError: cannot import name 'find' from 'tools'"
  seen: LaurieWired/GhidraMCP#9, PrefectHQ/fastmcp#724
  says: The Python that runs the server has no module {module}.
  fix: Install the server's dependencies in a virtual environment, and name that environment's python in the entry.
  general: true

- id: python-environment
  title: An extra of a package is not installed
  match: ['(?:is required|is not installed)[^\n]*pip install [''"]?(?P<extra>[a-z][\w-]*\[[\w,-]+\])']
  texts:
    - "Error: typer is required. Install with 'pip install mcp[cli]'"
    - "ImportError: Using SOCKS proxy, but the 'socksio' package is not installed. Make sure to install httpx using `pip install httpx[socks]`."
  miss: 'To get started, pip install notes[all]'
  seen: modelcontextprotocol/servers#1401, modelcontextprotocol/python-sdk#148
  says: The server needs {extra}, which is not installed in its environment.
  fix: Install "{extra}" there. With uv, add --with "{extra}" before the server's name.
  try: [{for: uv, flags: [--with, '{extra}'], ask: 'Let uv install {extra} for this server?'}]
  calls: true

- id: python-environment
  title: A compiled module was built for another Python
  match: ['No module named ''pydantic_core\._pydantic_core', 'numpy\.dtype size changed', 'compiled using NumPy 1\.x cannot be run']
  texts:
    - "ModuleNotFoundError: No module named 'pydantic_core._pydantic_core'"
    - 'ValueError: numpy.dtype size changed, may indicate binary incompatibility.'
    - 'A module that was compiled using NumPy 1.x cannot be run in'
  miss: "ModuleNotFoundError: No module named 'pydantic_core'"
  seen: hald/things-mcp#19, awslabs/mcp#2038
  says: A compiled module in the server's environment was built for another version of Python or of its packages.
  fix: Make the environment again with the Python that runs the server, or start the server with uvx.
  try: [do: other-runtime]

- id: python-environment
  title: PYTHONHOME points at another Python
  match: ['No module named ''encodings''', 'Fatal Python error: (?:init_fs_encoding|Failed to import encodings)']
  texts: ["ModuleNotFoundError: No module named 'encodings'", 'Fatal Python error: Failed to import encodings module']
  miss: "LookupError: unknown encoding: utf8mb4"
  seen: janhq/jan#8234, QwenLM/qwen-code#11718
  says: Python cannot find its own library. This happens when PYTHONHOME points at another Python, as it does in a client that is an AppImage.
  fix: Set PYTHONHOME to an empty value in the entry.
  try: [env: PYTHONHOME=]

- id: python-package
  title: A file of a package is started as a script
  match: ['attempted relative import with no known parent package']
  texts: ['ImportError: attempted relative import with no known parent package']
  miss: 'ImportError: attempted relative import beyond top-level package'
  seen: NeonGlay/inventor-mcp#6, XGenerationLab/xiyan_mcp_server#10
  says: The file is part of a package, and Python runs it as a script on its own.
  fix: Start it as a module, with `python -m PACKAGE.FILE`.
  try: [do: as-module]

- id: shadowed-module
  title: One of the server's files has the name of a module
  match: ['No module named ''(?P<module>\w+)\.[\w.]+''; ''\w+'' is not a package']
  texts: ["ModuleNotFoundError: No module named 'mcp.server'; 'mcp' is not a package"]
  miss: "ModuleNotFoundError: No module named 'mcp.server'"
  seen: Python
  says: Python finds a file named {module}.py, most likely the server's own, in place of the package {module}.
  fix: Rename that file.
  try: [env: PYTHONSAFEPATH=1]

- id: old-runtime
  title: The server needs a newer Python
  match:
    - 'unsupported operand type\(s\) for \|: ''(?:type|types\.GenericAlias|_GenericAlias)'' and'
    - 'cannot import name ''\w+'' from ''(?:typing|enum|datetime)'' '
    - 'No module named ''(?:tomllib|zoneinfo)'''
    - '^\s*match \w[^\n]*:\n\s*\^+\nSyntaxError'
    - '(?i)requires a different Python|(?:requires?|needs?) python(?: version)? (?:>=? ?)?3\.\d+|python 3\.\d+\+? (?:or (?:newer|later|higher) )?is required'
  texts:
    - "TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'"
    - "ImportError: cannot import name 'override' from 'typing' (/usr/lib/python3.11/typing.py)"
    - "ModuleNotFoundError: No module named 'tomllib'"
    - "    match method:\n          ^\nSyntaxError: invalid syntax"
    - "Package 'mcp' requires a different Python: 3.8.10 not in '>=3.10'"
  miss: "TypeError: unsupported operand type(s) for |: 'str' and 'int'"
  seen: modelcontextprotocol/python-sdk#803, Python
  says: The server needs a newer Python than the one that it was started with.
  fix: Install a current Python, and make the server's environment with it.
  try: [do: newer-runtime, {for: uv, flags: [--python, '3.13'], ask: 'Let uv run the server on Python 3.13, and download that if need be?'}]

- id: new-runtime
  title: The server needs an older Python
  match:
    - 'is newer than PyO3''s maximum supported version'
    - '(?:no|doesn''t have a source distribution or) wheels? with a matching Python (?:ABI|implementation|version) tag'
    - '''typing\.Union'' object has no attribute ''__module__'''
    - 'No module named ''(?:distutils|imp|cgi|audioop|pyaudioop|imghdr|telnetlib)'''
  texts:
    - "error: the configured Python interpreter version (3.14) is newer than PyO3's maximum supported version (3.13)"
    - 'Because onnxruntime has no wheels with a matching Python ABI tag (e.g., `cp314`)'
    - "AttributeError: 'typing.Union' object has no attribute '__module__' and no __dict__ for setting new attributes"
    - "ModuleNotFoundError: No module named 'audioop'"
  miss: "ModuleNotFoundError: No module named 'importlib_metadata'"
  seen: awslabs/mcp#1682, kagisearch/kagimcp#16
  says: The server, or a package that it needs, does not work on this version of Python. uv picks the newest that there is.
  fix: Run the server on an older Python. With uv, add --python 3.12 before its name.
  try:
    - {for: uv, flags: [--python, '3.13'], ask: 'Let uv run the server on Python 3.13, and download that if need be?'}
    - {for: uv, flags: [--python, '3.12'], ask: 'Let uv run the server on Python 3.12, and download that if need be?'}
    - {for: uv, flags: [--python, '3.11'], ask: 'Let uv run the server on Python 3.11, and download that if need be?'}
    - do: other-runtime

- id: encoding
  title: Python uses a code page in place of UTF-8
  match: ['''(?P<codec>charmap|ascii|gbk|cp\d+|big5|shift_jis|euc_\w+)'' codec can''t (?:en|de)code']
  texts:
    - "UnicodeEncodeError: 'charmap' codec can't encode character '\\u2713' in position 0: character maps to <undefined>"
    - "UnicodeDecodeError: 'gbk' codec can't decode byte 0x80 in position 35: illegal multibyte sequence"
  miss: "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xff in position 0: invalid start byte"
  seen: runekaagaard/mcp-alchemy#6, taylorwilsdon/google_workspace_mcp#62
  says: Python reads or writes text in the system's code page ({codec}) and not in UTF-8, and met a character that the code page does not have.
  fix: Set PYTHONUTF8=1 in the entry's "env".
  try: [env: PYTHONUTF8=1, env: PYTHONIOENCODING=utf-8]
  calls: true

- id: server-bug
  title: The server's main function is never run
  match: ['^<coroutine object \w+ at 0x']
  texts: ["<coroutine object main at 0x105436440>\n<sys>:0: RuntimeWarning: coroutine 'main' was never awaited"]
  miss: 'ValueError: a coroutine was expected, got None'
  seen: blazickjp/shell-mcp-server#3, neo4j-contrib/mcp-neo4j#93
  says: The package's command names an async function, and nothing runs it. That is a mistake in the package.
  fix: Update the server, or start it with `python -m PACKAGE`. Its author must call it through asyncio.run.
  try: [do: latest]

- id: server-bug
  title: The server starts a second event loop
  match: ['Already running asyncio in this thread', 'asyncio\.run\(\) cannot be called from a running event loop']
  texts: ['RuntimeError: Already running asyncio in this thread', 'RuntimeError: asyncio.run() cannot be called from a running event loop']
  miss: 'RuntimeError: Event loop is closed'
  seen: tumf/mcp-text-editor#24, PrefectHQ/fastmcp#2084
  says: The server starts an event loop from within another. That is a mistake in its code.
  fix: Use another version of the server. Its author must call run() from code that is not async, or await run_async().
  try: [do: latest]

- id: bad-setting
  title: The log level is not in capitals
  match: ['^log_level\s+Input should be ''DEBUG''']
  texts:
    - "1 validation error for ServerSettings\nlog_level\n  Input should be 'DEBUG', 'INFO', 'WARNING', 'ERROR' or 'CRITICAL' [type=literal_error, input_value='info']"
  miss: "log_level\n  Field required"
  seen: pymupdf/pymupdf4llm-mcp#3, PrefectHQ/fastmcp#1171
  says: The server refuses the log level that it was given. It may come from another program's LOG_LEVEL in a .env file.
  fix: Set LOG_LEVEL to INFO, in capitals, in the entry.
  try: [env: LOG_LEVEL=INFO, env: FASTMCP_LOG_LEVEL=INFO]

- id: bad-setting
  title: The time zone's name is not known
  match: ['No time zone found with key (?P<zone>[^''"\n]+)']
  texts: ["zoneinfo._common.ZoneInfoNotFoundError: 'No time zone found with key IST'"]
  miss: 'Using time zone Europe/Paris'
  seen: modelcontextprotocol/servers#786, modelcontextprotocol/servers#612
  says: Python knows no time zone named {zone}.
  fix: Give the server a name such as Asia/Kolkata, with --local-timezone or TZ. On Windows it also needs the tzdata package.
  try: [do: time-zone, {for: uv, flags: [--with, tzdata], ask: 'Let uv install tzdata for this server?'}]

- id: bad-setting
  title: The proxy's address has a scheme that httpx refuses
  match: ['Unknown scheme for proxy URL']
  texts: ["ValueError: Unknown scheme for proxy URL URL('socks://127.0.0.1:7890/')"]
  miss: 'Unknown scheme: ftp'
  seen: PrefectHQ/fastmcp#1439
  says: A proxy variable, often ALL_PROXY, starts with socks://, which httpx does not know.
  fix: Write socks5:// there, or set ALL_PROXY to an empty value in the entry.
  calls: true

- id: bad-setting
  title: AWS has no region or no credentials
  match:
    - 'You must specify a region'
    - 'Unable to locate credentials'
    - 'The config profile \([^)\n]*\) could not be found'
    - 'Could not load credentials from any providers'
  texts:
    - 'botocore.exceptions.NoRegionError: You must specify a region'
    - 'botocore.exceptions.NoCredentialsError: Unable to locate credentials'
    - 'The config profile (default) could not be found'
    - 'CredentialsProviderError: Could not load credentials from any providers'
  miss: 'Using region us-east-1'
  seen: awslabs/mcp#949, awslabs/mcp#341
  says: The server cannot find your AWS region, profile or credentials.
  fix: Set AWS_PROFILE, AWS_REGION and AWS_DEFAULT_REGION in the entry, and check that the profile is signed in.
  try: [pass: [AWS_PROFILE, AWS_REGION, AWS_DEFAULT_REGION]]
  calls: true

- id: permission
  title: macOS keeps the client out of a folder
  match:
    - '(?:Operation not permitted|EPERM)[^\n]*/(?P<folder>Documents|Desktop|Downloads|Library)/'
    - '/(?P<folder>Documents|Desktop|Downloads)/[^\n]*Operation not permitted'
  texts:
    - "PermissionError: [Errno 1] Operation not permitted: '/Users/sam/Documents/notes/.venv/pyvenv.cfg'"
    - "python3: can't open file '/Users/sam/Desktop/notes.py': [Errno 1] Operation not permitted"
  miss: "PermissionError: [Errno 13] Permission denied: '/Users/sam/Documents/notes.db'"
  seen: proofsh/granola-mcp-server#4, Comfy-Org/comfy-mcp#72
  says: macOS does not let the client, or the servers that it starts, into your {folder} folder.
  fix: Move the server's files elsewhere, or allow the client in System Settings, under Privacy & Security.
