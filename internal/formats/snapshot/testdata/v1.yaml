sightglass: snapshot
version: 1
server: notes
protocol: "2025-11-25"
clientCapabilities:
  elicitation: {}
  roots: {}
capabilities:
  resources: {}
  tools: {}
tools:
  - name: add
    inputSchema:
      type: object
resources: []
answers:
  - method: roots/list
    result:
      roots:
        - uri: file://${HOME}/notes
calls:
  - tool: add
    arguments:
      apiKey: ${API_KEY}
    task: true
    asks:
      - method: elicitation/create
        params:
          message: Sure?
        result:
          action: accept
    result:
      content:
        - type: text
          text: '{"id": "<<uuid 1>>", "savedAt": "<<number>>"}'
      structuredContent:
        savedAt: <<number>>
  - resource: notes://<<uuid 1>>
    error:
      code: -32002
      message: |-
        Not found
        at <<time>>
  - prompt: summary
  - method: completion/complete
    params:
      argument:
        name: topic
    result: {}
