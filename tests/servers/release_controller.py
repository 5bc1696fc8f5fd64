"""A stand-in for OpenShift's release controller, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


class ReleaseController(ThreadingHTTPServer):
    """Serves the tags that `add` gave it. `faults` maps a part of a path to the statuses of its next answers."""

    daemon_threads = True

    def __init__(self, token: str | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.token = f"http://127.0.0.1:{self.server_port}", token
        self.streams: dict[str, dict[str, Json]] = {}
        self.descriptions: dict[str, Json] = {}
        self.faults: dict[str, list[int]] = {}
        self.requests: list[str] = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *details: Any) -> None:
        self.shutdown()
        self.server_close()

    def add(self, stream: str, info: Json, description: Json | None = None) -> None:
        """`info` is the release info, at least {name, phase}; `description` is `oc adm release info -o json`."""
        blank = {"changeLogJson": {end: {"name": "", "created": "0001-01-01T00:00:00Z"} for end in ["from", "to"]}}
        self.streams.setdefault(stream, {})[info["name"]] = blank | info
        if description:
            self.descriptions[info["name"]] = description

    def answer(self, path: str) -> tuple[int, Any]:
        for part, statuses in self.faults.items():
            if part in path and statuses:
                return statuses.pop(0), "try later"
        match path.split("?")[0].strip("/").split("/"):
            case ["api", "v1", "releasestreams", "all"]:
                return 200, {stream: list(tags) for stream, tags in self.streams.items()}
            case ["api", "v1", "releasestream", stream, "tags"] if stream in self.streams:
                tags = [{"name": name, "phase": info["phase"]} for name, info in self.streams[stream].items()]
                return 200, {"name": stream, "tags": tags[::-1] or None}
            case ["api", "v1", "releasestream", stream, "release", tag] if tag in self.streams.get(stream, {}):
                return 200, self.streams[stream][tag]
            case ["releasetag", tag, "json"] if tag in self.descriptions:
                return 200, self.descriptions[tag]
        return 404, "not found"


class Handler(BaseHTTPRequestHandler):
    server: ReleaseController

    def do_GET(self) -> None:
        self.server.requests.append(self.path)
        allowed = self.server.token is None or self.headers["Authorization"] == f"Bearer {self.server.token}"
        status, reply = self.server.answer(self.path) if allowed else (401, "who are you?")
        body = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if status == 429:
            self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args: Any) -> None:
        pass
