"""What the stand-in CI servers share: a loopback port, a log of requests, a login, and faults on demand."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def json_reply(value: Any) -> Reply:
    return Reply(json.dumps(value).encode(), headers={"Content-Type": "application/json"})


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "CiServer"

    def do_GET(self) -> None:
        reply = self.server.respond(self.path, self.headers["Authorization"], self.headers["Accept-Encoding"] or "")
        self.send_response(reply.status)
        for name, value in ({"Content-Length": str(len(reply.body))} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, *_: Any) -> None:
        pass


class CiServer(ThreadingHTTPServer):
    """Serves while in a `with` block. With `authorization` set, it demands that header."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[str] = []
        self.authorization: str | None = None
        self.logins: set[str | None] = set()  # every Authorization header that came
        self.before: Callable[[str], None] = lambda target: None
        self.faults: dict[str, list[Reply]] = {}
        self.lock = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: Any) -> None:
        self.shutdown()
        self.server_close()

    def fail(self, text: str, reply: Reply | int, times: int = 1000) -> None:
        """Give `reply`, or that status, to the next requests that hold `text` once they are unescaped."""
        self.faults[text] = [Reply(b"<html>Error</html>", reply) if isinstance(reply, int) else reply] * times

    def respond(self, target: str, authorization: str | None, encodings: str) -> Reply:
        with self.lock:
            self.requests.append(unquote(target))
            self.logins.add(authorization)
            self.before(unquote(target))
            for text, replies in self.faults.items():
                if replies and text in unquote(target):
                    return replies.pop()
        if self.authorization not in (None, authorization):
            return Reply(b"<html>Log in</html>", 401 if authorization else 403)
        url = urlsplit(target)
        parts = [unquote(part) for part in url.path.split("/") if part]
        return self.answer(parts, dict(parse_qsl(url.query)), encodings) or Reply(b"<html>Not found</html>", 404)

    def answer(self, parts: list[str], query: dict[str, str], encodings: str) -> Reply | None:
        raise NotImplementedError
