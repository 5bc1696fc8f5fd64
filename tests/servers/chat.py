"""A stand-in for Slack or Mattermost: it makes slash commands, and takes webhooks and late answers."""

import hashlib
import hmac
import itertools
import json
import queue
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlencode

SECRET = "8f742231b10e8888abcd99yyyzzz85a5"
TRIAGER = "U0TRIAGER"


class Handler(BaseHTTPRequestHandler):
    server: "Chat"

    def do_POST(self) -> None:
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = self.server.status
        if status == 200:
            (self.server.announcements if self.path == "/hooks/secret-path" else self.server.answers).put(message)
        self.send_response(status)
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"ok")

    def log_message(self, *args: Any) -> None:
        pass


class Chat(ThreadingHTTPServer):
    """Listens on loopback while it is used as a context manager. `status` is what it answers posts with."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.webhook_url = f"http://{self.host}/hooks/secret-path"
        self.status = 200
        self.announcements: queue.Queue[dict[str, Any]] = queue.Queue()
        self.answers: queue.Queue[dict[str, Any]] = queue.Queue()
        self.triggers = itertools.count(1)

    def __enter__(self) -> "Chat":
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception: Any) -> None:
        self.shutdown()
        self.server_close()

    def form(self, text: str, **fields: str) -> bytes:
        """The body of a slash command."""
        return urlencode({
            "command": "/regbot", "text": text, "user_id": TRIAGER, "user_name": "triager", "channel_id": "C1",
            "team_id": "T1", "trigger_id": str(next(self.triggers)), "response_url": f"http://{self.host}/commands/1",
        } | fields).encode()


def slack_headers(body: bytes, timestamp: float | None = None, secret: str = SECRET) -> dict[str, str]:
    stamp = str(int(timestamp or time.time()))
    digest = hmac.new(secret.encode(), b"v0:" + stamp.encode() + b":" + body, hashlib.sha256).hexdigest()
    return {"Content-Type": "application/x-www-form-urlencoded", "X-Slack-Request-Timestamp": stamp,
            "X-Slack-Signature": "v0=" + digest}
