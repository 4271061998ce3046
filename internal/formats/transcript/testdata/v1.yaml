sightglass: transcript
version: 1
session:
  time: "2026-03-14T09:00:00Z"
  id: 5f2c9a01be47
  name: notes
  client: cursor
  transport: stdio
  capture: full
  payloadLimit: 200
  recorder:
    version: 0.1.0
    pid: 4100
    parentPid: 4000
  launch:
    argv:
      - notes-server
      - --token
      - '[REDACTED]'
    program: /home/sam/bin/notes-server
    cwd: /home/sam
    path: /usr/bin:/home/sam/bin
    clientPath: /usr/bin
    env:
      - HOME
      - NOTES_KEY
      - PATH
    unexpanded:
      - NOTES_KEY
    pid: 4101
records:

# client: initialize
- seq: 1
  time: "2026-03-14T09:00:00.010000Z"
  type: message
  from: client
  size: 153
  message:
    jsonrpc: "2.0"
    id: 1
    method: initialize
    params:
      protocolVersion: "2025-11-25"
      capabilities: {}
      clientInfo:
        name: cursor
        version: "1.0"

- seq: 2
  time: "2026-03-14T09:00:00.020000Z"
  type: stderr
  size: 14
  invalidUtf8: true
  text: caf� is ready

- seq: 3
  time: "2026-03-14T09:00:00.030000Z"
  type: stray
  from: server
  size: 9
  text: Listening

# server: result for 1
- seq: 4
  time: "2026-03-14T09:00:00.040000Z"
  type: message
  from: server
  size: 140
  message:
    jsonrpc: "2.0"
    id: 1
    result:
      protocolVersion: "2025-11-25"
      capabilities:
        tools: {}
      serverInfo:
        name: notes
        version: "2.1"

# client: tools/call login
- seq: 5
  time: "2026-03-14T09:00:00.050000Z"
  type: message
  from: client
  size: 110
  redacted:
    - field
  message:
    jsonrpc: "2.0"
    id: 2
    method: tools/call
    params:
      name: login
      arguments:
        password: '[REDACTED]'

# server: result for 2
- seq: 6
  time: "2026-03-14T09:00:00.060000Z"
  type: message
  from: server
  size: 102
  message:
    jsonrpc: "2.0"
    id: 2
    result:
      content:
        - type: text
          text: Wrong password
      isError: true

- seq: 8
  time: "2026-03-14T09:00:00.070000Z"
  type: gap
  lost: 2
  text: no space left on device

# client: tools/call read
- seq: 9
  time: "2026-03-14T09:00:00.080000Z"
  type: message
  from: client
  size: 71
  message:
    jsonrpc: "2.0"
    id: 3
    method: tools/call
    params:
      name: read

# server: result for 3
- seq: 10
  time: "2026-03-14T09:00:00.090000Z"
  type: message
  from: server
  size: 873
  payload: truncated
  message:
    jsonrpc: "2.0"
    id: 3
    result: {}
  text: '{"jsonrpc":"2.0","id":3,"result":{"content":[{"type":"text","text":"minutes minutes minutes minutes minutes minutes minutes minutes minutes minutes minutes minutes minutes minutes minutes minutes minu'

- seq: 11
  time: "2026-03-14T09:00:00.100000Z"
  type: end
  exitCode: 0
  asked: eof
  records: 9
  lost: 2
