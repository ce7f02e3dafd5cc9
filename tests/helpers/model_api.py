"""A stand-in for the models' APIs, on loopback. It records what a host sends, and answers from a script."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

DONE, SUMMARY = "That is done.", "In short, we talked."
_numbers = count(1)


@dataclass
class Call:
    name: str
    arguments: dict | str
    """Text is for a tool that takes free text."""
    namespace: str = ""
    id: str = field(default_factory=lambda: f"call_{next(_numbers):04}")


@dataclass
class Error:
    """The service's answer in place of a model's."""

    status: int
    error: dict
    headers: dict = field(default_factory=dict)


REFUSAL = object()
"""A step in which the model declines to answer."""


def _inside(data):
    return data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()


def _strings(data):
    if isinstance(data, str):
        yield data
    for part in _inside(data):
        yield from _strings(part)


def _tables(data):
    if isinstance(data, dict):
        yield data
    for part in _inside(data):
        yield from _tables(part)


class Request:
    def __init__(self, body, headers):
        self.body, self.headers = body, headers
        self.text = "\n".join(_strings({key: value for key, value in body.items() if key != "tools"}))
        offered = [body.get("tools"), *(item.get("tools") for item in body.get("input", ()))]
        self.tools = {table["name"] for table in _tables(offered) if isinstance(table.get("name"), str)}

    def result_of(self, call):
        for table in _tables(self.body):
            if call.id in (table.get("tool_use_id"), table.get("functionResponse", {}).get("id")):
                return "\n".join(_strings(table.get("content") or table["functionResponse"]["response"]))
            if table.get("call_id") == call.id and "output" in table:
                return "\n".join(_strings(table["output"]))
        raise AssertionError(f"the model was sent no result of {call}")


def _events(events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _anthropic(parts, tokens):
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {"id": f"msg_{next(_numbers)}", "type": "message", "role": "assistant", "model": "stand-in"}
    events = [{"type": "message_start", "message": {**message, "content": [], "usage": usage}}]
    for index, part in enumerate(parts):
        if isinstance(part, Call):
            block = {"type": "tool_use", "id": part.id, "name": part.name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(part.arguments)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": part}
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events.append({"type": "content_block_delta", "index": index, "delta": delta})
        events.append({"type": "content_block_stop", "index": index})
    why = "refusal" if not parts else "tool_use" if isinstance(parts[-1], Call) else "end_turn"
    events.append({"type": "message_delta", "delta": {"stop_reason": why}, "usage": usage})
    return _events([*events, {"type": "message_stop"}])


def _openai_item(part):
    if not isinstance(part, Call):
        content = [{"type": "output_text", "text": part}]
        return {"type": "message", "role": "assistant", "id": f"msg_{next(_numbers)}", "content": content}
    item = {"call_id": part.id, "name": part.name, **({"namespace": part.namespace} if part.namespace else {})}
    if isinstance(part.arguments, str):
        return {**item, "type": "custom_tool_call", "input": part.arguments}
    return {**item, "type": "function_call", "arguments": json.dumps(part.arguments)}


def _openai(parts, tokens):
    response = {"id": f"resp_{next(_numbers)}"}
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    events = [{"type": "response.created", "response": response}]
    events += [{"type": "response.output_item.done", "item": _openai_item(part)} for part in parts]
    return _events([*events, {"type": "response.completed", "response": {**response, "usage": usage}}])


def _gemini_answer(parts, tokens):
    said = [
        {"functionCall": {"id": part.id, "name": part.name, "args": part.arguments}}
        if isinstance(part, Call)
        else {"text": part}
        for part in parts
    ]
    candidate = {"content": {"role": "model", "parts": said}, "finishReason": "STOP"}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 1, "totalTokenCount": tokens + 1}
    return json.dumps({"candidates": [candidate], "usageMetadata": usage})


class ModelAPI:
    def __init__(self):
        self.script = []
        """For each request that offers tools: a text, a call, a list of those, or a function that gives one."""
        self.requests = []
        """Those that offer tools. A host also asks for titles and summaries."""
        self.all_requests = []
        self.without_tools = SUMMARY
        """The step for each request that offers none. It may be an `Error`, or `REFUSAL`."""
        self.tokens = 10
        """What each request is said to have used."""
        self._lock = threading.Lock()
        api = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                answer, status, headers = api._answer(self.path, Request(body, self.headers)), 200, {}
                if isinstance(answer, Error):
                    status, headers = answer.status, answer.headers
                    answer = "application/json", json.dumps({"type": "error", "error": answer.error})
                kind, text = answer
                try:
                    self.send_response(status)
                    for name, value in {"Content-Type": kind, **headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(text.encode())
                except ConnectionError:
                    pass

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, path, request):
        if "count" in path.lower():
            return "application/json", json.dumps({"input_tokens": 10, "totalTokens": 10})
        step = self.without_tools
        self.all_requests.append(request)
        if request.tools:
            with self._lock:
                self.requests.append(request)
                step = self.script.pop(0) if self.script else DONE
        step = step(request) if callable(step) else step
        if isinstance(step, Error):
            return step
        parts = [] if step is REFUSAL else step if isinstance(step, list) else [step]
        if ":generateContent" in path:
            return "application/json", _gemini_answer(parts, self.tokens)
        if ":streamGenerateContent" in path:
            return "text/event-stream", f"data: {_gemini_answer(parts, self.tokens)}\n\n"
        return "text/event-stream", (_openai if "/responses" in path else _anthropic)(parts, self.tokens)
