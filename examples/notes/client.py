"""A tiny MCP client over stdio. Any client that can start a command works in its place."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

Json = dict[str, Any]


@dataclass
class Client:
    requests: IO[str]
    responses: IO[str]
    last_id: int = 0

    def send(self, message: Json) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.requests, flush=True)

    def request(self, method: str, params: Json) -> Any:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        response: Json = {}
        while response.get("id") != self.last_id:  # notifications may come first
            line = self.responses.readline()
            if not line:
                raise RuntimeError(f"the server ended during {method}")
            response = json.loads(line)
        if "error" in response:
            raise RuntimeError(response["error"]["message"])
        return response["result"]

    def call(self, tool: str, **arguments: str) -> Any:
        """Call a tool, and return the JSON in its text."""
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        return json.loads(result["content"][0]["text"])


@contextmanager
def connect(command: list[str]) -> Iterator[Client]:
    """Start a server and shake hands. Leaving the block waits for it to end."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:
        assert server.stdin and server.stdout
        client = Client(server.stdin, server.stdout)
        info = {"name": "notes-client", "version": "1.0.0"}
        client.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info})
        client.send({"method": "notifications/initialized"})
        client.request("tools/list", {})
        yield client
