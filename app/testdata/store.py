"""A server that logs each call in the file that STORE names. BANNER makes it print one, and CRASH makes it fail."""
import json
import os
import sys
import uuid

TOOLS = [
    {"name": "create", "inputSchema": {"type": "object"}},
    {"name": "read", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}},
]
made = set()


def call(name, arguments):
    with open(os.environ["STORE"], "a") as store:
        print(name, file=store)
    if name == "create":
        made.add(key := str(uuid.uuid4()))
        return {"id": key}
    return {"found": arguments.get("id", "") in made, "price": os.environ.get("PRICE", "12")}


if os.environ.get("CRASH"):
    sys.exit("the database is down")
if os.environ.get("BANNER"):
    print("Welcome!", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    params, reply = request.get("params", {}), {"jsonrpc": "2.0", "id": request.get("id")}
    if "id" not in request:
        continue
    if request["method"] == "initialize":
        server = {"name": "store", "version": "1"}
        reply["result"] = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": server}
    elif request["method"] == "tools/list":
        reply["result"] = {"tools": TOOLS}
    elif request["method"] == "tools/call":
        text = json.dumps(call(params["name"], params.get("arguments", {})))
        reply["result"] = {"content": [{"type": "text", "text": text}]}
    else:
        reply["error"] = {"code": -32601, "message": "Method not found"}
    print(json.dumps(reply), flush=True)
