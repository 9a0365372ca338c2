"""A scripted model behind OpenAI's streaming chat API. It plays its turns in order and records requests."""

import itertools
import json
import re
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from rigs.tmux import PATIENCE, until

# Taller than a screen. omp retries an answer that repeats itself.
STORY = "\n\n".join(f"Paragraph {n}." for n in range(40))


class Say(NamedTuple):
    """Assistant text. The stream stops behind `pause_after`, or each of several, until `Model.resume`."""

    text: str
    pause_after: str | tuple[str, ...] | None = None


class Call(NamedTuple):
    """A tool call. `pause_after` is looked for in the arguments' JSON."""

    name: str
    arguments: dict
    pause_after: str | tuple[str, ...] | None = None
    id: str | None = None


class HangUp:
    """As the last part of a turn, the stream ends without a finish reason."""


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def mentions_cards(request):
    return bool(
        re.search(
            r"genui_render|genui skill|<name>genui|answer with a card", json.dumps(request), re.IGNORECASE
        )
    )


class Model:
    """Serves on `listener`, a listening socket. Past its script, it says `Noted <n>.` to request n."""

    def __init__(self, listener):
        self.requests = []
        self.refused = []
        """The bodies of requests in other providers' forms, which it does not answer."""
        self.chunk = 12
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        self._turns = deque()
        self._calls = itertools.count(1)
        self._resumed = threading.Semaphore(0)
        self._server = ThreadingHTTPServer(listener.getsockname(), _Handler, bind_and_activate=False)
        self._server.socket.close()
        self._server.socket = listener
        self._server.model = self
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def script(self, *turns):
        """Add turns. Each is a `Say`, a `Call`, a list of them, or a function from the request to those."""
        self._turns.extend(turns)

    def resume(self):
        self._resumed.release()

    def request(self, number):
        """Wait for the request with this number, counted from 1."""
        until(lambda: len(self.requests) >= number, lambda: f"{len(self.requests)} of {number} requests came")
        return self.requests[number - 1]

    def said(self, role, number=None):
        """The texts of one role (`user`, `tool`, `system`) in a request, by default the latest."""
        request = self.request(number or max(1, len(self.requests)))
        return [text_of(message) for message in request["messages"] if message["role"] == role]

    def tools(self, number=1):
        """The tools that a request offered, by name."""
        return {tool["function"]["name"]: tool["function"] for tool in self.request(number)["tools"]}

    def close(self):
        self._resumed.release(100)
        self._server.shutdown()
        self._server.server_close()

    def deltas(self, request):
        """Pairs of a delta and a finish reason."""
        if not request.get("tools"):
            turn = Say("A title")
        else:
            self.requests.append(request)
            turn = self._turns.popleft() if self._turns else Say(f"Noted {len(self.requests)}.")
        turn = turn(request) if callable(turn) else turn
        yield {"role": "assistant"}, None
        index = -1
        for part in turn if isinstance(turn, list) else [turn]:
            if part is HangUp:
                raise ConnectionAbortedError
            if isinstance(part, Say):
                for piece in self._pieces(part.text, part.pause_after):
                    yield {"content": piece}, None
                continue
            index += 1
            opening = {"index": index, "id": part.id or f"call_{next(self._calls)}", "type": "function"}
            yield {"tool_calls": [{**opening, "function": {"name": part.name, "arguments": ""}}]}, None
            for piece in self._pieces(json.dumps(part.arguments), part.pause_after):
                yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}, None
        yield {}, "stop" if index < 0 else "tool_calls"

    def _pieces(self, text, pause_after):
        for mark in [pause_after] if isinstance(pause_after, str) else pause_after or ():
            stop = text.index(mark) + len(mark)
            yield from self._pieces(text[:stop], None)
            self._resumed.acquire(timeout=2 * PATIENCE)
            text = text[stop:]
        yield from (text[start : start + self.chunk] for start in range(0, len(text), self.chunk))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.path.endswith("/chat/completions"):
            self.server.model.refused.append(body)
            return self.send_error(400)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        # The host hangs up when a person interrupts it.
        with suppress(ConnectionError):
            for delta, reason in self.server.model.deltas(json.loads(body)):
                choice = {"index": 0, "delta": delta, "finish_reason": reason}
                chunk = {"id": "c", "object": "chat.completion.chunk", "model": "m", "choices": [choice]}
                self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
            self.wfile.write(b"data: [DONE]\n\n")
        return None

    def do_GET(self):
        self.send_error(404)

    def log_message(self, *_):
        pass


def filled(schema, given=None):
    """Arguments as a model writes them in OpenAI's strict mode, where no field may be left out."""
    if "properties" in schema:
        return {name: filled(part, (given or {}).get(name)) for name, part in schema["properties"].items()}
    if given is not None:
        return [filled(schema["items"], item) for item in given] if "items" in schema else given
    blanks = {"array": [], "boolean": False, "integer": 0, "number": 0}
    return schema["enum"][0] if "enum" in schema else blanks.get(schema.get("type"), "")
