sightglass: snapshot
version: 2
server: notes
protocol: "2025-11-25"
capabilities:
  tools: {}
tools:
  - name: add_note
    description: Save a note, and return it with its id.
    annotations:
      readOnlyHint: false
    inputSchema:
      type: object
      properties:
        text:
          type: string
      required:
        - text
  - name: search_notes
    description: Find the notes that contain some text, in any letter case.
    annotations:
      readOnlyHint: true
    inputSchema:
      type: object
      properties:
        query:
          type: string
      required:
        - query
calls:
  - tool: add_note
    arguments:
      text: Pay the invoice
    result:
      content:
        - type: text
          text: '{"id": "<<uuid 1 v4>>", "text": "Pay the invoice", "words": 3, "created_at": "<<time now as YYYY-MM-DDThh:mm:ssZ>>", "etag": "<<ignored>>"}'
  - tool: add_note
    arguments:
      text: Water the plants
    result:
      content:
        - type: text
          text: '{"id": "<<uuid 2 v4>>", "text": "Water the plants", "words": 3, "created_at": "<<time now as YYYY-MM-DDThh:mm:ssZ>>", "etag": "<<ignored>>"}'
  - tool: search_notes
    arguments:
      query: invoice
    result:
      content:
        - type: text
          text: '{"notes": [{"id": "<<uuid 1 v4>>", "text": "Pay the invoice", "words": 3, "created_at": "<<time now as YYYY-MM-DDThh:mm:ssZ>>", "etag": "<<ignored>>"}]}'
