messages:
  - {dir: s2c, t: 30, payload: {id: 1, jsonrpc: "2.0", result: {protocolVersion: "2025-06-18", capabilities: {tools: {}}, serverInfo: {name: pantry, version: "1.4"}}}}
  - {dir: s2c, t: 31, payload: {id: 2, jsonrpc: "2.0", result: {content: [{type: text, text: 4 jars}]}}}
  - {dir: s2c, t: 32, payload: {id: 3, jsonrpc: "2.0", error: {code: -32603, message: sold out}}}
meta:
  version: 1
  session_id: 0badcafe-replay-1
