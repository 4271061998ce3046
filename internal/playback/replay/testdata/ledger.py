"""A server whose ids, cursors, tasks and times are new in every run.

ERA is legacy, modern, or none for no handshake. BUG plants a fault: price, crash, hang, tool or question.
"""

import datetime
import json
import os
import secrets
import sys
import time
import uuid

MODERN, BUG = os.environ.get("ERA") == "modern", os.environ.get("BUG")
TOOLS = [
    {"name": name, "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": name in ("get", "price", "echo") and BUG != "tool"}}
    for name in ("create", "get", "price", "echo", "job", "confirm", "login", "whoami")
]
cursor, state = secrets.token_urlsafe(9), secrets.token_hex(8)
count = secrets.randbelow(9000) + 1000
things, tasks, users = {}, {}, {}
LONG = {"base64": "a/b+" + secrets.token_hex(5) + "==", "big": secrets.randbelow(10**17) + 4 * 10**17}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def text(words, **more):
    return {"content": [{"type": "text", "text": words if isinstance(words, str) else json.dumps(words)}], **more}


def call(params):
    global count
    name, args = params["name"], params.get("arguments", {})
    with open(os.environ.get("CALLS", os.devnull), "a") as log:
        print(name, json.dumps(args), file=log)
    now = datetime.datetime.now(datetime.timezone.utc).isoformat()
    if name == "create":
        count += 1
        key = {"uuid": str(uuid.uuid4()), "word": "n" + secrets.token_hex(6), "number": count, **LONG}[args["kind"]]
        things[key] = args["kind"]
        return text(f"Made {key} at {now}" if args["kind"] == "word" else {"id": key, "createdAt": int(time.time() * 1000)})
    if name == "get":
        return text({"kind": things[args["id"]]}) if args["id"] in things else text("no such thing", isError=True)
    if name == "price":
        if BUG == "crash":
            sys.exit("the till is on fire")
        if BUG == "hang":
            print("waiting for the lock", file=sys.stderr, flush=True)
            time.sleep(600)
        return text({"price": 13 if BUG == "price" else 12, "at": now, "request": str(uuid.uuid4()), "took": time.process_time()})
    if name == "job":
        task = {"taskId": secrets.token_hex(8), "status": "working"}
        tasks[task["taskId"]] = 0
        return {"resultType": "task", **task} if MODERN else {"task": task}
    if name == "confirm":
        question = {"method": "elicitation/create", "params": {"message": "Delete all?" if BUG == "question" else "Sure?"}}
        if not MODERN:
            send(id="q", **question)
            return text(json.loads(input())["result"]["action"])
        if params.get("requestState") != state:
            return {"resultType": "input_required", "requestState": state, "inputRequests": {"sure": question}}
        return text(params["inputResponses"]["sure"]["action"])
    if name == "login":
        users[issued := secrets.token_hex(16)] = args.get("user", "you")
        return text({"access_token": issued})
    if name == "whoami":
        return text(users.get(args["access_token"], "nobody"))
    return text(args)


def answer(method, params):
    info = {"name": "ledger", "version": "1"}
    if method == "initialize" and os.environ.get("ERA", "legacy") == "legacy":
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": info}
    if method == "server/discover" and MODERN:
        return {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}, "_meta": {"io.modelcontextprotocol/serverInfo": info}}
    if method == "tools/list":
        return {None: {"tools": TOOLS[:2], "nextCursor": cursor}, cursor: {"tools": TOOLS[2:]}}[params.get("cursor")]
    if method in ("tasks/get", "tasks/result"):
        tasks[params["taskId"]] += 1
        status = {"taskId": params["taskId"], "status": "working" if tasks[params["taskId"]] < 2 else "completed"}
        return text("done") if method == "tasks/result" else {**status, "result": text("done")} if status["status"] == "completed" else status
    return {"tools/call": call}[method](params)


for line in sys.stdin:
    request = json.loads(line)
    try:
        if "id" in request:
            send(id=request["id"], result={**({"resultType": "complete"} if MODERN else {}), **answer(request["method"], request.get("params", {}))})
    except KeyError as error:
        send(id=request["id"], error={"code": -32601, "message": f"unknown: {error}"})
