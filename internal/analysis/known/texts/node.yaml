# Node, and the TypeScript SDK. catalogue.go describes the fields.

- id: old-runtime
  title: The server needs a newer Node
  match:
    - 'ReferenceError: (?:fetch|Headers|Request|Response|File|Blob|crypto|AbortController|structuredClone|WebSocket|\w+Stream) is not defined'
    - '\b(?:fetch|crypto|structuredClone) is not defined'
    - '(?:Cannot find module ''|No such built-in module: )node:[\w/]+'
    - 'The requested module ''(?:node:\w+|util|fs|events|stream|module)'' does not provide an export named'
    - 'SyntaxError: Unexpected token ''(?:&&=|\|\|=|\?\?=)'''
    - '\.(?:toSorted|toReversed|findLast|withResolvers|hasOwn|replaceAll|groupBy) is not a function'
    - 'is known not to run on Node\.js'
    - '^ERROR: You must supply a command\.'
  texts:
    - 'ReferenceError: TransformStream is not defined'
    - 'MCP error -32603: fetch is not defined'
    - "Error: Cannot find module 'node:path'"
    - 'Error [ERR_UNKNOWN_BUILTIN_MODULE]: No such built-in module: node:sqlite'
    - "SyntaxError: The requested module 'node:util' does not provide an export named 'styleText'"
    - "SyntaxError: Unexpected token '&&='"
    - 'TypeError: Object.hasOwn is not a function'
    - 'ERROR: npm v11.4.2 is known not to run on Node.js v14.21.3.'
    - 'ERROR: You must supply a command.'
  miss: 'ReferenceError: fetchNotes is not defined'
  seen: modelcontextprotocol/servers#556, jae-jae/fetcher-mcp#5, modelcontextprotocol/typescript-sdk#313
  says: The server uses something that this version of Node does not have.
  fix: Install a current Node, and put its folder first on the server's PATH.
  try: [do: newer-runtime]
  calls: true

- id: old-runtime
  title: The server says that Node is too old
  match:
    - '(?i)(?:requires?|needs?) node(?:\.?js)?(?: version)? (?:>=? ?|v)?\d+'
    - '(?i)node(?:\.?js)?(?: version)? (?:>=? ?|v)?\d+[\d.x]*\+? (?:or (?:newer|later|higher|above) )?(?:is )?required'
    - '(?i)does not support Node v[\d.]+\. Please upgrade'
    - '^npm (?:error|ERR!) code EBADENGINE'
  texts:
    - 'Error: this server requires Node.js >= 22'
    - 'Node.js 20 or higher is required'
    - 'ERROR: `chrome-devtools-mcp` does not support Node v20.17.0. Please upgrade to Node 20.19.0 LTS or a newer LTS.'
    - 'npm error code EBADENGINE'
  miss: 'npm warn EBADENGINE Unsupported engine {'
  seen: wonderwhy-er/DesktopCommanderMCP#49, googleapis/gcloud-mcp#97
  says: The server needs a newer Node than the one that it was started with.
  fix: Install a current Node, and put its folder first on the server's PATH.
  try: [do: newer-runtime]

- id: old-runtime
  title: An error that comes from an old Node or Python, or from a mistake in the code
  match: ['SyntaxError', 'is not a function', 'ReferenceError: \w+ is not defined', 'EBADENGINE', 'bad option', 'ERR_UNKNOWN_FILE_EXTENSION']
  texts:
    - "SyntaxError: Unexpected token 'with'"
    - 'TypeError: list.at is not a function'
    - 'ReferenceError: navigator is not defined'
    - 'npm warn EBADENGINE Unsupported engine {'
    - 'node: bad option: --env-file=.env'
    - 'TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ""'
  miss: 'RangeError: Invalid array length'
  seen: supabase/mcp#53, BrowserMCP/mcp#2
  says: The server's code needs a newer runtime.
  fix: Put a newer version's folder first on the server's PATH.
  try: [do: newer-runtime]
  unsure: true

- id: new-runtime
  title: The server needs an older Node
  match: ['SlowBuffer\.prototype\.equal;\s+\^\s+TypeError', 'SyntaxError: Unexpected identifier ''assert''']
  texts:
    - |
      var origSlowBufEqual = SlowBuffer.prototype.equal;
                                        ^
      TypeError: Cannot read properties of undefined (reading 'prototype')
    - "SyntaxError: Unexpected identifier 'assert'"
  miss: "TypeError: Cannot read properties of undefined (reading 'prototype')"
  seen: Azure-Samples/SQL-AI-samples#84, microsoft/devbox-mcp-server#7
  says: The server uses something that has been taken out of this version of Node.
  fix: Update the server, or start it with an older Node.
  try: [do: other-runtime, do: latest]

- id: native-addon
  title: A native add-on was built for another Node
  match: ['was compiled against a different Node\.js version']
  texts:
    - |
      Error: The module '/home/sam/notes/node_modules/better-sqlite3/build/Release/better_sqlite3.node'
      was compiled against a different Node.js version using
      NODE_MODULE_VERSION 93. This version of Node.js requires
      NODE_MODULE_VERSION 115. Please try re-compiling or re-installing
      the module (for instance, using `npm rebuild` or `npm install`).
  miss: 'Node.js version 20.11.0, NODE_MODULE_VERSION 115'
  seen: mksglu/context-mode#231, studiomeyer-io/local-memory-mcp#1
  says: One of the server's native add-ons was built for another version of Node than the one that runs it.
  fix: Start the server with the Node that installed it, or run `npm rebuild` in its folder with the Node that runs it now.
  try: [do: other-runtime, do: reinstall]
  calls: true

- id: native-addon
  title: A native add-on was never built
  match:
    - 'Could not locate the bindings file'
    - 'No native build was found for'
    - 'Could not load the "sharp" module'
    - '^(?:npm (?:error|ERR!) )?gyp ERR! (?:find|build error|not ok)'
  texts:
    - 'Error: Could not locate the bindings file. Tried:'
    - 'Error: No native build was found for platform=darwin arch=arm64 runtime=node abi=131 uv=1'
    - 'Error: Could not load the "sharp" module using the linux-x64 runtime'
    - 'npm error gyp ERR! find VS You need to install the latest version of Visual Studio'
  miss: 'gyp info it worked if it ends with ok'
  seen: wysh3/perplexity-mcp-zerver#9, anipotts/claude-code-tips#48
  says: One of the server's native add-ons has no build for this system and this version of Node.
  fix: Use a long-term release of Node, for which builds are published. Or install a C++ compiler, and run `npm rebuild` in the server's folder.
  try: [do: other-runtime, do: reinstall]
  calls: true

- id: module-format
  title: CommonJS code requires an ES module
  match: ['\[ERR_REQUIRE_ESM\]']
  texts:
    - 'Error [ERR_REQUIRE_ESM]: require() of ES Module /home/sam/notes/node_modules/fastmcp/dist/FastMCP.js from /home/sam/notes/dist/index.js not supported.'
  miss: "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zod'"
  seen: 7gugu/whistle-mcp#2, appium/appium-mcp#48
  says: The server loads an ES module with require(), which Node allows only from 20.19 and 22.12 on.
  fix: Start it with a newer Node, or change that require() to an import.
  try: [do: newer-runtime, env: NODE_OPTIONS=--experimental-require-module, do: latest]

- id: module-format
  title: An ES module is loaded as CommonJS
  match: ['SyntaxError: (?:Cannot use import statement outside a module|Unexpected token ''export'')']
  texts: ['SyntaxError: Cannot use import statement outside a module']
  miss: "SyntaxError: Unexpected token 'import'"
  seen: suekou/mcp-notion-server#42, Node
  says: The server's file is an ES module, and Node loads it as CommonJS.
  fix: 'Add "type": "module" to its package.json, or start it with Node 22 or newer. If it is TypeScript, start the built file.'
  try: [do: built-file, do: newer-runtime, env: NODE_OPTIONS=--experimental-detect-module]

- id: module-format
  title: CommonJS code is loaded as an ES module
  match: ['ReferenceError: (?P<name>\w+) is not defined in ES module scope']
  texts: ['ReferenceError: require is not defined in ES module scope, you can use import instead']
  miss: 'ReferenceError: require is not defined'
  seen: Node
  says: The server's file uses {name}, which is CommonJS, and Node loads it as an ES module.
  fix: 'Rename the file to end in .cjs, or take "type": "module" out of its package.json.'
  try: [do: latest]

- id: module-format
  title: An import does not name its file in full
  match:
    - '\[ERR_UNSUPPORTED_DIR_IMPORT\]'
    - '^Did you mean to import "?[^\s"]+\.js'
    - '\[ERR_UNSUPPORTED_ESM_URL_SCHEME\]'
    - '\[ERR_IMPORT_(?:ASSERTION_TYPE|ATTRIBUTE)_MISSING\]'
  texts:
    - "Error [ERR_UNSUPPORTED_DIR_IMPORT]: Directory import '/home/sam/notes/dist/tools' is not supported resolving ES modules"
    - "Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/home/sam/notes/dist/tools' imported from /home/sam/notes/dist/index.js\nDid you mean to import \"./tools.js\"?"
    - 'Error [ERR_UNSUPPORTED_ESM_URL_SCHEME]: Only URLs with a scheme in: file, data, and node are supported by the default ESM loader.'
    - 'TypeError [ERR_IMPORT_ATTRIBUTE_MISSING]: Module "file:///home/sam/notes/package.json" needs an import attribute of "type: json"'
  miss: "Error: Cannot find module './tools'"
  seen: Node
  says: One of the server's imports is written in a way that Node does not allow in an ES module.
  fix: "The server's code must change: an import names a file with its extension, or a file: URL, and JSON needs its type."
  try: [do: latest]

- id: typescript
  title: Node is given a TypeScript file
  match: ['Unknown file extension "\.[mc]?tsx?"', '\[ERR_UNSUPPORTED_(?:TYPESCRIPT_SYNTAX|NODE_MODULES_TYPE_STRIPPING)\]']
  texts:
    - 'TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ".ts" for /home/sam/notes/src/index.ts'
    - 'SyntaxError [ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX]: TypeScript enum is not supported in strip-only mode'
  miss: 'TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ".txt"'
  seen: ravitemer/mcp-hub#20, Node
  says: The entry gives Node a TypeScript file, which this Node cannot run.
  fix: Build the project and name the built file, or start the file with tsx.
  try: [do: built-file, do: newer-runtime, {for: node, flags: [--experimental-transform-types]}]

- id: sdk-version
  title: The SDK and zod do not fit together
  match: ['keyValidator\._parse is not a function', 'reading ''_zod''', 'Package subpath ''\./v[34][\w/-]*'' is not defined by "exports" in \S*zod']
  texts:
    - 'MCP error -32603: keyValidator._parse is not a function'
    - "Cannot read properties of undefined (reading '_zod')"
    - "Error [ERR_PACKAGE_PATH_NOT_EXPORTED]: Package subpath './v3' is not defined by \"exports\" in /home/sam/notes/node_modules/zod/package.json"
  miss: 'ZodError: Invalid input'
  seen: modelcontextprotocol/typescript-sdk#906, makeplane/plane-mcp-server#48
  says: The server's versions of zod and of the MCP SDK do not fit together.
  fix: Update the server. Its author needs zod 3.25 or newer, and a current SDK for zod 4.
  try: [do: latest]
  calls: true

- id: sdk-version
  title: The server handles a request that it has not declared
  match: ['Server does not support (?P<capability>\w+) \(required for']
  texts: ['Error: Server does not support completions (required for completion/complete)']
  miss: 'Client does not support sampling (required for sampling/createMessage)'
  seen: eyaltoledano/claude-task-master#1411, appium/appium-mcp#35
  says: The server uses {capability} without declaring that capability, which its version of the SDK refuses.
  fix: Update the server. Its author must declare the capability, or update the framework that it is built on.
  try: [do: latest]

- id: sdk-version
  title: The server imports something that a package's version does not have
  match:
    - '(?:No "exports" main defined|is not defined by "exports") in \S*node_modules[/\\](?P<package>(?:@[\w.-]+[/\\])?[\w.-]+)'
    - 'The requested module ''(?P<package>[@\w][\w@./-]*)'' does not provide an export named'
  texts:
    - 'Error [ERR_PACKAGE_PATH_NOT_EXPORTED]: No "exports" main defined in /home/sam/notes/node_modules/@modelcontextprotocol/sdk/package.json'
    - "SyntaxError: The requested module '@modelcontextprotocol/sdk/types.js' does not provide an export named 'Tool'"
  miss: "SyntaxError: The requested module './tools.js' does not provide an export named 'find'"
  seen: ZubeidHendricks/youtube-mcp-server#11
  says: The server imports something that the installed version of {package} does not export.
  fix: Update the server, or install the version of {package} that it was written for.
  try: [do: latest]
  general: true

- id: missing-file
  title: A package that the server needs is not installed
  match: ['Cannot find (?:module|package) [''"](?P<package>(?:@[\w.-]+/)?[a-z][\w.-]*)(?:/[^''"]*)?[''"]']
  texts: ["Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zod' imported from /home/sam/notes/dist/index.js"]
  miss: "Error: Cannot find module './tools.js'"
  seen: modelcontextprotocol/servers#32, JiantaoFu/AppInsightMCP#7
  says: The server needs the package {package}, which is not installed.
  fix: Run `npm install` in the server's folder. If it is a published package, update it, or tell its author.
  try: [do: latest]
  general: true

- id: no-shebang
  title: A shell is reading JavaScript or Python
  match:
    - '(?:line )?[12]: (?:import|var|const|from|use strict): (?:command )?not found'
    - '\.[mc]?js: (?:line )?\d+: (?i:syntax error)'
  texts:
    - '/home/sam/.npm/_npx/a1b2c3d4e5f60718/node_modules/.bin/notes: line 1: import: command not found'
    - '/home/sam/notes/index.js: 1: Syntax error: "(" unexpected'
  miss: '/home/sam/bin/notes: line 1: jq: command not found'
  seen: illuminaresolutions/n8n-mcp-server#8, leafeye/lunchmoney-mcp-server#6
  says: "The server's file has no #! line, so a shell tries to run it."
  fix: Name node or python as the command, and the file as its argument.
  try: [do: real-file, do: latest]

- id: out-of-memory
  title: Node runs out of memory
  match: ['JavaScript heap out of memory']
  texts: ['FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory']
  miss: 'heap used: 120 MB'
  seen: Node
  says: The server used all the memory that Node allows it.
  fix: Set NODE_OPTIONS to --max-old-space-size=4096 in the entry, or give the server less to load.
  try: [env: NODE_OPTIONS=--max-old-space-size=4096]

- id: permission
  title: Deno lacks a permission
  match: ['Requires \w+ access[^\n]*run again with the (?P<flag>--allow-[a-z]+) flag']
  texts: ['error: Uncaught (in promise) NotCapable: Requires env access to "HOME", run again with the --allow-env flag']
  miss: 'Requires an access token'
  seen: Deno
  says: Deno needs {flag} to let the server do what it tried.
  fix: Add {flag} after `run`, if you trust the server with it.
  try: [{for: deno, flags: ['{flag}'], ask: 'Start the server with {flag}?'}]

- id: browser
  title: The browser that the server drives is not installed
  match: ['Chromium distribution ''[\w-]+'' is not found', 'Executable doesn''t exist at \S*ms-playwright', 'Could not find Chrom(?:e|ium) \(']
  texts:
    - "Error: browserType.launchPersistentContext: Chromium distribution 'chrome' is not found at /opt/google/chrome/chrome"
    - "browserType.launch: Executable doesn't exist at /home/sam/.cache/ms-playwright/chromium-1140/chrome-linux/chrome"
    - 'Error: Could not find Chrome (ver. 131.0.6778.204). This can occur if either'
  miss: 'Could not find the element on the page'
  seen: microsoft/playwright-mcp#12, microsoft/playwright-mcp#1081
  says: The browser that the server drives is not installed.
  fix: Install it, with `npx playwright install` or `npx puppeteer browsers install chrome`, or name one that you have in the server's arguments.
  calls: true

- id: browser
  title: Another server has the browser's profile open
  match: ['[Bb]rowser is already (?:in use|running) for [^\n]*--isolated']
  texts:
    - 'Error: Browser is already in use for /home/sam/.cache/ms-playwright/mcp-chrome-profile, use --isolated to run multiple instances of the same browser'
  miss: 'Browser is already closed'
  seen: microsoft/playwright-mcp#713, microsoft/playwright-mcp#769
  says: Another copy of the server, often in another client, has the browser's profile open.
  fix: Close the other copy, or add --isolated to the arguments.
  try: [{args: [--isolated], ask: 'Give the server a fresh browser profile at each start, without your sign-ins?'}]
  calls: true

- id: browser
  title: The browser has no display
  match: ['Missing X server or \$DISPLAY']
  texts: ['Missing X server or $DISPLAY']
  miss: 'DISPLAY=:0'
  seen: modelcontextprotocol/servers#819
  says: The server starts a browser with a window, and has no display to show it on.
  fix: Set DISPLAY in the entry, or use the server's flag for a headless browser.
  try: [pass: [DISPLAY, XAUTHORITY]]
  calls: true
