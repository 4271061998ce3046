rules:
  - tool_order: [add_note, search_notes]
  - tool_called_with: {tool: search_notes, args: {query: invoice}}
  - max_steps: 5
  - no_errors: true
