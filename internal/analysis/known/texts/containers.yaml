# Docker and Podman.

- id: container-engine
  title: The container engine is not running
  match: ['(?i)(?:cannot|failed to|unable to) connect to (?:the docker (?:daemon|API)|podman)', 'error during connect', 'Docker Desktop is not running']
  texts:
    - 'docker: Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?.'
    - 'docker: error during connect: Head "http://%2F%2F.%2Fpipe%2FdockerDesktopLinuxEngine/_ping"'
    - 'Docker Desktop is not running'
  miss: 'Cannot connect to the database'
  seen: github/github-mcp-server#1821, docker/mcp-gateway#578
  says: The container engine is not running, or not where the server looks for it.
  fix: Start Docker or Podman, and then restart the client.
  try: [pass: [DOCKER_HOST, DOCKER_CONTEXT, CONTAINER_HOST]]

- id: container-engine
  title: The user may not use the container engine
  match: ['(?i)permission denied while trying to connect to the docker']
  texts: ['permission denied while trying to connect to the Docker daemon socket at unix:///var/run/docker.sock']
  miss: 'docker: permission denied: /data'
  seen: docker/labs-ai-tools-for-devs#263
  says: Your user is not allowed to use the container engine.
  fix: Add your user to the docker group, and log in again.

- id: container-stdin
  title: The container asks for a terminal
  match: ['the input device is not a TTY', 'cannot attach stdin to a TTY-enabled container']
  texts: ['the input device is not a TTY', 'cannot attach stdin to a TTY-enabled container because stdin is not a terminal']
  miss: 'stdout is not a TTY, so colours are off'
  seen: metorial/metorial#8
  says: The container is started with -t, which needs a terminal, and MCP clients have none.
  fix: In the entry's arguments, keep -i and take out -t.

- id: no-such-package
  title: The image cannot be pulled
  match: ['pull access denied for (?P<image>[^\s,]+)', 'manifest for (?P<image>\S+) not found']
  texts:
    - "docker: Error response from daemon: pull access denied for mcp/gmail, repository does not exist or may require 'docker login'"
    - 'docker: Error response from daemon: manifest for notes:9 not found: manifest unknown'
  miss: "Unable to find image 'mcp/gmail:latest' locally"
  seen: GongRzhe/Gmail-MCP-Server#25, open-webui/mcpo#282
  says: The registry has no image {image}, or does not show it to you.
  fix: Check the image's name, and that it follows all of the engine's flags. An image that was never published must be built first.

- id: registry-sign-in
  title: The image's registry refuses the sign-in
  match: ['Error response from daemon: (?:Head "[^"\n]+"|error from registry): (?:denied|unauthorized)']
  texts: ['docker: Error response from daemon: Head "https://images.example/v2/notes/manifests/latest": denied: denied']
  miss: 'Error: unauthorized'
  seen: github/github-mcp-server#192, sammcj/mcp-devtools#252
  says: The image's registry refused the download. Your sign-in there has expired, or the image is private.
  fix: Run `docker logout` with the registry's name if the image is public, and `docker login` if it is not.

- id: wrong-processor
  title: The image is not built for this processor
  match: ['no matching manifest for (?P<platform>[\w/]+)']
  texts: ['docker: no matching manifest for linux/arm64/v8 in the manifest list entries']
  miss: "WARNING: The requested image's platform (linux/amd64) does not match the detected host platform (linux/arm64/v8)"
  seen: pab1it0/prometheus-mcp-server#20, QuantConnect/mcp-server#4
  says: The image has no build for {platform}.
  fix: Add --platform=linux/amd64 before the image's name, so that it runs emulated.
  try: [{for: docker, flags: [--platform=linux/amd64], ask: 'Download the image for linux/amd64, and run it emulated?'}]

- id: container-name
  title: The container's name is taken
  match: ['container name "/?(?P<name>[^"\n]+)" is already in use']
  texts: ['docker: Error response from daemon: Conflict. The container name "/notes" is already in use by container "a71db71a".']
  miss: 'address already in use'
  seen: anthropics/claude-code#89447, archestra-ai/archestra#524
  says: A container named {name} exists already. Clients start a server more than once, so a fixed name collides.
  fix: Take --name out of the arguments.
  try: [do: unnamed-container]

- id: container-gone
  title: The container that the entry enters is not running
  match: ['No such container: \S+', '[Cc]ontainer \S+ is not running']
  texts: ['Error response from daemon: No such container: notes', 'Error response from daemon: container a71db71a is not running']
  miss: 'No such image: notes'
  seen: Docker
  says: The entry runs the server in a container that is not running.
  fix: Start that container first, or use `docker run -i --rm` with its image.

- id: container-mount
  title: A mount is wrong
  match:
    - 'bind source path does not exist'
    - 'invalid spec: [^\n]*empty section between colons'
    - 'error mounting "[^"\n]+" to rootfs'
    - '(?i)mounts denied'
    - 'invalid characters for a local volume name'
  texts:
    - 'docker: Error response from daemon: invalid mount config for type "bind": bind source path does not exist: /home/sam/vault.'
    - 'docker: invalid spec: :/app/papers: empty section between colons'
    - 'error mounting "/home/sam/notes.json" to rootfs at "/app/notes.json"'
    - 'docker: Error response from daemon: Mounts denied:'
    - 'create notes/data: "notes/data" includes invalid characters for a local volume name'
  miss: 'mounted /data'
  seen: docker/mcp-gateway#92, SuperClaude-Org/SuperClaude_Framework#518
  says: The engine cannot mount a folder or file that the entry names.
  fix: Write the full path of something that exists. With Docker Desktop it must also be in a shared folder.
  general: true

- id: command-line
  title: The engine takes the wrong word for the image
  match: ['invalid reference format']
  texts: ['docker: invalid reference format: repository name must be lowercase.']
  miss: 'invalid reference to a note'
  seen: Docker
  says: The engine takes one of the arguments for the image's name, but that argument is not an image.
  fix: Check that each flag has its value, that each -e has one variable, and that the image comes after them.
  general: true

- id: missing-variable
  title: Docker's gateway lacks a variable of Windows
  match: ['panic: unable to get ''(?P<variable>\w+)''']
  texts: ["panic: unable to get 'ProgramData'"]
  miss: 'panic: unable to get the lock'
  seen: docker/for-win#14860, openai/codex#4180
  says: The server needs the variable {variable}, which the client does not pass on.
  fix: Set {variable} in the entry's "env".
