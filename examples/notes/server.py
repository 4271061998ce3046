"""A tiny MCP server over stdio. It keeps notes in memory, so its ids, times and etags differ on every run."""

import json
import secrets
import sys
import uuid
from collections.abc import Callable
from datetime import datetime, timezone
from typing import Any

Json = dict[str, Any]

PROTOCOL = "2025-11-25"

notes: dict[str, Json] = {}


def add_note(text: str) -> Json:
    """Save a note, and return it with its id."""
    note: Json = {
        "id": str(uuid.uuid4()),
        "text": text,
        "words": len(text.split()),
        "created_at": datetime.now(timezone.utc).isoformat(),
        "etag": secrets.token_hex(4),
    }
    notes[note["id"]] = note
    return note


def search_notes(query: str) -> Json:
    """Find the notes that contain some text, in any letter case."""
    return {"notes": [note for note in notes.values() if query.lower() in note["text"].lower()]}


# Each tool's function, its one argument, and whether it only reads.
TOOLS: dict[str, tuple[Callable[[str], Json], str, bool]] = {
    "add_note": (add_note, "text", False),
    "search_notes": (search_notes, "query", True),
}


def list_tools() -> list[Json]:
    return [
        {
            "name": name,
            "description": function.__doc__,
            "inputSchema": {"type": "object", "properties": {argument: {"type": "string"}}, "required": [argument]},
            "annotations": {"readOnlyHint": read_only},
        }
        for name, (function, argument, read_only) in TOOLS.items()
    ]


def call_tool(name: str, arguments: object) -> Json:
    function, argument, _ = TOOLS[name]
    value = arguments.get(argument) if isinstance(arguments, dict) else None
    if not isinstance(value, str):
        return {"content": [{"type": "text", "text": f"{argument} must be a string"}], "isError": True}
    return {"content": [{"type": "text", "text": json.dumps(function(value))}]}


def answer(request: Json) -> Json:
    match request:
        case {"method": "initialize"}:
            info = {"name": "notes", "version": "1.0.0"}
            return {"result": {"protocolVersion": PROTOCOL, "capabilities": {"tools": {}}, "serverInfo": info}}
        case {"method": "ping"}:
            return {"result": {}}
        case {"method": "tools/list"}:
            return {"result": {"tools": list_tools()}}
        case {"method": "tools/call", "params": {"name": str(name)} as params} if name in TOOLS:
            return {"result": call_tool(name, params.get("arguments"))}
        case {"method": "tools/call"}:
            return {"error": {"code": -32602, "message": "Unknown tool"}}
    return {"error": {"code": -32601, "message": "Method not found"}}


def reply(message: Json) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def main() -> None:
    for line in sys.stdin.buffer:
        try:
            request = json.loads(line)
        except ValueError:
            reply({"id": None, "error": {"code": -32700, "message": "Parse error"}})
            continue
        if isinstance(request, dict) and "id" in request:
            reply({"id": request["id"], **answer(request)})


if __name__ == "__main__":
    main()
