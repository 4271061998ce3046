meta:
  version: 1
  recorded_at: 2026-04-02T08:00:00.000Z
  session_id: 0badcafe
  server_command: [python, pantry.py]
messages:
  - {t: 0, dir: c2s, payload: {jsonrpc: "2.0", id: NORM_ID_1, method: initialize, params: {protocolVersion: "2025-06-18", capabilities: {}, clientInfo: {name: desk, version: "2"}}}}
  - {t: 12, dir: s2c, payload: {jsonrpc: "2.0", id: NORM_ID_1, result: {protocolVersion: "2025-06-18", capabilities: {tools: {}}, serverInfo: {name: pantry, version: "1.4"}}}}
  - {t: 13, dir: c2s, payload: {jsonrpc: "2.0", method: notifications/initialized}}
  - {t: 14, dir: c2s, payload: {jsonrpc: "2.0", id: NORM_ID_2, method: tools/list}}
  - t: 17
    dir: s2c
    payload:
      jsonrpc: "2.0"
      id: NORM_ID_2
      result:
        tools:
          - name: stock
            description: |
              Counts an item.
            inputSchema:
              type: object
              properties:
                id: {type: integer}
                token: <REDACTED_token>
  - {t: 20, dir: c2s, payload: {jsonrpc: "2.0", id: NORM_ID_3, method: tools/call, params: {name: stock, arguments: {id: NORM_ID_4, db_password: hunter2hunter2}}}}
  - {t: 60, dir: s2c, payload: {jsonrpc: "2.0", id: NORM_ID_3, result: {content: [{type: text, text: <PATH>}], structuredContent: {at: NORM_TIMESTAMP}}}}
  - {t: 61, dir: c2s, payload: {jsonrpc: "2.0", id: NORM_ID_5, method: tools/call, params: {name: stock, arguments: {}}}}
  - {t: 90, dir: c2s, payload: {jsonrpc: "2.0", method: notifications/cancelled, params: {requestId: 4}}}
