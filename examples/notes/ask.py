"""Stands in for an AI client, so that you can follow the guides without one.

It starts a server from Cursor's config, saves a note and searches for it.
"""

import argparse
import json
import sys
from pathlib import Path

from client import Client, connect

CONFIG = Path.home() / ".cursor" / "mcp.json"
CALLS = {"add_note": {"text": "Pay the invoice"}, "search_notes": {"query": "invoice"}}


def command_of(name: str) -> list[str]:
    servers = json.loads(CONFIG.read_text("utf-8")).get("mcpServers", {}) if CONFIG.exists() else {}
    if name not in servers:
        sys.exit(f"{CONFIG} has no server named {name}.")
    if "command" not in servers[name]:
        sys.exit(f"This client cannot connect to a URL. Run `sightglass wrap {name}` first.")
    return [servers[name]["command"], *servers[name].get("args", [])]


def ask(client: Client) -> None:
    for tool, arguments in CALLS.items():
        try:
            result = client.request("tools/call", {"name": tool, "arguments": arguments})
            print(f"{tool} {'failed' if result.get('isError') else 'answered'}: {result['content'][0]['text']}")
        except RuntimeError as error:
            print(f"{tool} failed: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="notes", help="the server's name (default: notes)")
    parser.add_argument("--stay", action="store_true", help="stay connected, and ask again on each Enter")
    options = parser.parse_args()
    try:
        with connect(command_of(options.name)) as client:
            ask(client)
            while options.stay:
                input("Press Enter to ask again, or Ctrl+C to stop.\n")
                ask(client)
    except (EOFError, KeyboardInterrupt):
        pass
    except (OSError, RuntimeError):
        sys.exit("Server disconnected")


if __name__ == "__main__":
    main()
