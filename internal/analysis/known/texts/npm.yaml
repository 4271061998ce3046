# npm, npx and the other launchers of Node packages.

- id: package-cache
  title: npx's copy of the package is damaged
  # Any error's stack runs through _npx, so a missing file counts only if it is in there itself.
  match:
    - '(?:ENOTEMPTY|EJSONPARSE|ENOENT|ERR_INVALID_PACKAGE_CONFIG|Cannot find (?:module|package))[^\n]*?[/\\]_npx[/\\][0-9a-f]{8}'
    - 'Cannot find module [^\n]*\nRequire stack:\n- [^\n]*[/\\]_npx[/\\][0-9a-f]{8}'
    - '[/\\]_npx[/\\][0-9a-f]{8}[^\n]*:\d+\n(?:[^\n]*\n){0,4}SyntaxError: Unexpected end of input'
    - '^npm (?:error|ERR!) code ENOTEMPTY'
    - '[/\\]_npx[/\\][0-9a-f]{8}[^\n]*: Permission denied'
  texts:
    - "Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/home/sam/.npm/_npx/eea2bd7412d4593b/node_modules/zod/lib/index.mjs'"
    - "Error: Cannot find module 'json-schema-traverse'\nRequire stack:\n- /home/sam/.npm/_npx/d38915a8a3e9512c/node_modules/ajv/lib/compile/resolve.js"
    - "/home/sam/.npm/_npx/d38915a8a3e9512c/node_modules/notes/serve.js:2\n\n\nSyntaxError: Unexpected end of input"
    - "npm error code ENOTEMPTY\nnpm error syscall rename"
    - 'sh: /home/sam/.npm/_npx/d38915a8a3e9512c/node_modules/.bin/notes: Permission denied'
  miss: "Error: ENOENT: no such file or directory, stat '/home/sam/vault'\n    at main (/home/sam/.npm/_npx/0123456789abcdef/node_modules/notes/cli.js:1:1)"
  seen: upstash/context7#12, punkpeye/mcp-remote#103, microsoft/playwright-mcp#563
  says: npx's copy of the package is incomplete. The install was interrupted, or the release is broken.
  fix: Delete the package's folder under _npx, so that npx installs it again. If that does not help, use another version of the package.
  try: [do: reinstall, do: real-file, do: latest]

- id: package-cache
  title: npm may not write to its cache
  match: ['cache folder contains root-owned files', 'EACCES[^\n]*[/\\]\.npm[/\\]_']
  texts:
    - 'npm ERR! Your cache folder contains root-owned files, due to a bug in'
    - "npm error EACCES: permission denied, rename '/home/sam/.npm/_cacache/tmp/9ea4a422'"
  miss: "Error: EACCES: permission denied, open '/var/log/notes.log'"
  seen: upstash/context7#215
  says: npm's cache has files that you may not change, most often from an earlier sudo.
  fix: Run `sudo chown -R $(id -u) ~/.npm`.
  try: [{env: 'npm_config_cache={home}/.npm-mcp', ask: 'Let npm install the package into a cache of its own, in ~/.npm-mcp?'}]

- id: package-cache
  title: A download does not match its checksum
  match: ['^npm (?:error|ERR!) (?:code )?EINTEGRITY']
  texts: ['npm error code EINTEGRITY']
  miss: 'npm warn tarball tarball data seems to be corrupted. Trying again.'
  seen: npm
  says: A download in npm's cache does not match its checksum.
  fix: Run `npm cache verify`.

- id: no-such-package
  title: The registry has no package of that name
  match: ['^npm (?:error|ERR!) (?:code E404|404 Not Found)', 'ERR_PNPM_FETCH_404', '^error: GET \S+ - 404']
  texts:
    - "npm error code E404\nnpm error 404 Not Found - GET https://registry.example/@notes%2fmcp - Not found"
    - 'ERR_PNPM_FETCH_404  GET https://registry.example/notes: Not Found - 404'
    - 'error: GET https://registry.example/notes - 404'
  miss: 'Error: Request failed with status code 404'
  seen: e2b-dev/mcp-server#3, mem0ai/mem0-mcp#10
  says: The registry has no such package, or does not show it to you.
  fix: Check the name in the entry against the server's instructions. If .npmrc names your company's registry, that registry may not have the package.

- id: old-runtime
  title: The npx of Node 14 takes the package for the value of -y
  match: ['^Install for \[[^\]]*\] failed with code']
  texts: ["npm ERR! code E404\nnpm ERR! 404  'MyOrg@latest' is not in the npm registry.\nInstall for [ 'MyOrg@latest' ] failed with code 1"]
  miss: 'Install the package first'
  seen: npx 6
  says: The entry runs the npx of Node 14 or older, which does not know -y and takes the next word for its value.
  fix: Install a current Node, and put its folder first on the server's PATH.
  try: [do: newer-runtime]

- id: no-such-package
  title: The registry has no such version
  match: ['No matching version found for (?P<package>[\w@/.^~<>=*-]*[\w*])', '^npm (?:error|ERR!) code EUNSUPPORTEDPROTOCOL(?s:.*?)"(?P<package>\w+:)"']
  texts:
    - "npm error code ETARGET\nnpm error notarget No matching version found for notes@1.29.0."
    - "npm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type \"workspace:\": workspace:*"
  miss: 'No matching notes found for version 2'
  seen: MystenLabs/MemWal#445, gleanwork/mcp-server#256
  says: The entry or the package asks for {package}, which the registry cannot supply.
  fix: Name a version of the server that can be installed, such as the one before.
  try: [do: latest]

- id: no-such-package
  title: The package has no program to run
  match: ['could not determine executable to run']
  texts: ['npm error could not determine executable to run']
  miss: 'could not determine the project root'
  seen: exa-labs/exa-mcp-server#49, domdomegg/computer-use-mcp#7
  says: The package has no program for npx to run, or it has several and none has the package's name.
  fix: Check the package's name. If it has several programs, write `npx -y -p PACKAGE PROGRAM`.
  try: [do: latest]

- id: no-such-package
  title: The registry cannot be reached
  match: ['^npm (?:error|ERR!) code (?P<code>ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|ENETUNREACH|FETCH_ERROR)']
  texts: ['npm error code ENOTFOUND']
  miss: 'Error: getaddrinfo ENOTFOUND api.notes.example'
  seen: npm
  says: npm cannot reach its registry ({code}).
  fix: Check the network. If your terminal uses a proxy, the entry needs the same variables in its "env".
  try: [pass: [HTTPS_PROXY, HTTP_PROXY, NO_PROXY, https_proxy, http_proxy, no_proxy]]

- id: registry-sign-in
  title: npm's registry refuses the sign-in
  match: ['^npm (?:error|ERR!) code (?:E401|E403|ENEEDAUTH)']
  texts: ["npm error code E401\nnpm error Incorrect or missing password."]
  miss: 'Error: Request failed with status code 401'
  seen: microsoft/azure-devops-mcp#780, RooCodeInc/Roo-Code#2904
  says: npm's registry refused the download. The problem is npm's own sign-in, in .npmrc, and not the server's.
  fix: Run `npm login`, or correct the registry and the token in .npmrc. A variable that .npmrc names must reach the server too.
  try: [do: home-folder]

- id: working-folder
  title: The project's package.json stops npx
  match: ['^npm (?:error|ERR!) (?:code )?(?:EOVERRIDE|EBADDEVENGINES)']
  texts: ["npm error code EOVERRIDE\nnpm error Override for vite@^8.0.0 conflicts with direct dependency"]
  miss: 'npm warn ERESOLVE overriding peer dependency'
  seen: brave/brave-search-mcp-server#300, anthropics/claude-code#38275
  says: npx reads the package.json of the folder that it starts in, and refuses something in that file.
  fix: Start the server in another folder, or correct that package.json.
  try: [do: home-folder]

- id: missing-script
  title: package.json has no such script
  match: ['^npm (?:error|ERR!) Missing script: "(?P<script>[^"\n]+)"']
  texts: ['npm error Missing script: "start"']
  miss: 'Missing script tag'
  seen: npm
  says: The package.json that npm found has no script named {script}.
  fix: Correct the script's name, or start npm in the server's own folder.

- id: windows-appdata
  title: npm's folder under APPDATA does not exist
  match: ['ENOENT[^\n]*lstat ''(?P<folder>[^''\n]*AppData\\Roaming\\npm)''']
  texts: ['npm error enoent ENOENT: no such file or directory, lstat ''C:\Users\sam\AppData\Roaming\npm''']
  miss: 'ENOENT: no such file or directory, lstat ''C:\Users\sam\notes'''
  seen: npm
  says: npx needs the folder {folder}, which Node's installer did not make.
  fix: Make that folder.

- id: bridge-refuses-http
  title: mcp-remote refuses an address without TLS
  match: ['Non-HTTPS URLs are only allowed for localhost']
  texts: ['Error: Non-HTTPS URLs are only allowed for localhost or when --allow-http flag is provided']
  miss: 'Only HTTPS URLs are allowed'
  seen: d-kimuson/modular-mcp#16
  says: mcp-remote refuses an http:// address that is not on this machine.
  fix: Use https://, or add --allow-http if you trust the network.
  try: [{args: [--allow-http], ask: 'Let mcp-remote connect without encryption?'}]
