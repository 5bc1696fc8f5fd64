"""A stand-in Bugzilla on loopback, with faults and a clock that tests can set.

    with Bugzilla("redhat", now="2020-09-01T00:00:00Z") as tracker:
        bug = tracker.file("Nodes lose their network", "the description")
        tracker.connect(regbot)  # live mode
        regbot.run("sync")
        assert len(tracker.bot_comments(bug)) == 1
"""

import http.client
import json
import threading
from collections.abc import Callable, Iterable
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from bugzilla_api import Call, Request
from bugzilla_bugs import Bugs, server_crash
from bugzilla_site import BOT, PRODUCT, Json, Site

PAGE = b"<!DOCTYPE html>\n<html><head><title>Bugzilla is Down</title></head></html>"
# The request is not carried out.
FAULTS_BEFORE = {
    "maintenance": (503, PAGE, {"Retry-After": "3600"}),
    "too-many": (429, PAGE, {"Retry-After": "600"}),
    "crash": (500, PAGE, {}),
    "unavailable": (503, PAGE, {}),
    "error-200": (200, json.dumps(server_crash().body).encode(), {}),
    "redirect": (302, PAGE, {"Location": "/rest/elsewhere"}),
}
# The request is carried out, and its answer is lost or spoiled.
FAULTS_AFTER = ["gateway", "error-200-after", "html", "cut", "hang-up", "time-out"]


class BugzillaClient:
    """What a developer does on any Bugzilla, over REST."""

    def __init__(self, url: str, bot_key: str, developer_key: str, auth: str = "query", bot: str = BOT) -> None:
        self.url, self.bot_key, self.developer_key, self.auth, self.bot = url, bot_key, developer_key, auth, bot

    def connect(self, regbot: Any, mode: str = "live", **settings: Any) -> None:
        regbot.write("bugzilla.key", self.bot_key + "\n")
        regbot.configure(mode=mode, bugzilla={"url": self.url, "user": self.bot, "api_key_file": "bugzilla.key",
                                              "auth": self.auth, "products": [PRODUCT], **settings})

    def send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, Any, bytes]:
        address = urlsplit(self.url)
        kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        connection = kind(address.netloc, timeout=120)
        connection.request(method, address.path + path, body, headers)
        with connection.getresponse() as response:
            answer = response.status, response.headers, response.read()
        connection.close()
        return answer

    def call(self, method: str, path: str, body: Json = None) -> Json:
        key, headers = self.developer_key, {"Content-Type": "application/json"}
        headers |= {"header": {"X-BUGZILLA-API-KEY": key}, "bearer": {"Authorization": f"Bearer {key}"}}.get(
            self.auth, {})
        path += f"?api_key={key}" if self.auth == "query" else ""
        answer = json.loads(self.send(method, f"/rest/{path}", body and json.dumps(body).encode(), headers)[2])
        assert not answer.get("error"), answer
        return answer

    def file(self, summary: str = "A bug", description: str = "Seen in CI.", **fields: Json) -> int:
        extra = {"type": "defect"} if self.auth == "header" else {}
        return self.call("POST", "bug", {"product": PRODUCT, "component": "Unknown", "version": "4.6", "op_sys": "All",
                                         "platform": "All", "summary": summary, "description": description,
                                         **extra, **fields})["id"]

    def update(self, bug: int, **body: Json) -> None:
        self.call("PUT", f"bug/{bug}", body)

    def comment(self, bug: int, text: str) -> None:
        self.update(bug, comment={"body": text})

    def restrict(self, bug: int) -> None:
        self.update(bug, groups={"add": ["security"]})

    def close_as_fixed(self, bug: int) -> None:
        status, resolution = ("CLOSED", "ERRATA") if self.auth == "bearer" else ("RESOLVED", "FIXED")
        self.update(bug, status=status, resolution=resolution)

    def answer_needinfo(self, bug: int, text: str) -> None:
        self.update(bug, comment={"body": text},
                    flags=[{"id": flag["id"], "status": "X"} for flag in self.bug(bug)["flags"]])

    def bug(self, bug: int) -> Json:
        """Its fields, with `component` as a string on every server."""
        fields = self.call("GET", f"bug/{bug}")["bugs"][0]
        return fields | {"component": "".join(fields["component"])}

    def comments(self, bug: int) -> list[Json]:
        return self.call("GET", f"bug/{bug}/comment")["bugs"][str(bug)]["comments"]

    def bot_comments(self, bug: int) -> list[str]:
        return [comment["text"] for comment in self.comments(bug) if comment["creator"] == self.bot]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self) -> None:
        request = Request(self.command, self.path, {name.lower(): value for name, value in self.headers.items()},
                          self.rfile.read(int(self.headers.get("Content-Length", 0))))
        tracker: Bugzilla = self.server.tracker  # type: ignore[attr-defined]
        fault = None
        if request.headers.get("user-agent", "").startswith("regbot/"):
            tracker.requests.append(request)
            fault = tracker.fault(request)
        if tracker.site.blocked:
            return self.reply(429, PAGE, {})
        if fault in FAULTS_BEFORE:
            return self.reply(*FAULTS_BEFORE[fault])
        assert fault is None or fault in FAULTS_AFTER, fault
        status, body = tracker.carry_out(request)
        tracker.after(request)
        if fault == "time-out":
            self.rfile.read(1)  # until the client gives up
        self.close_connection = fault in ("cut", "hang-up", "time-out")
        if fault == "cut":
            self.reply(status, body[:len(body) // 2], {"Content-Length": str(len(body))})
        elif not self.close_connection:
            self.reply(*{"gateway": (504, PAGE, {}), "html": (200, PAGE, {}),
                         "error-200-after": FAULTS_BEFORE["error-200"]}.get(fault, (status, body, {})))

    do_GET = do_POST = do_PUT = serve

    def reply(self, status: int, body: bytes, headers: dict[str, str]) -> None:
        self.send_response(status)
        kind = "text/html" if body is PAGE else "application/json"
        for name, value in ({"Content-Type": f"{kind}; charset=UTF-8", "Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            pass  # tests kill clients

    def log_message(self, *args: Any) -> None:
        pass


class Bugzilla(BugzillaClient):
    """`flavour` is stock, redhat or mozilla. `now` is the server's clock, or None for the real one.

    `requests` lists regbot's. `fault` is asked about each of them and may name a fault; `after` is called when
    one has been carried out, before the answer goes out."""

    def __init__(self, flavour: str = "stock", now: str | None = None) -> None:
        self.now, self.site = now, Site(flavour)
        self.bugs = Bugs(self.site, lambda: self.now or datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"))
        self.requests: list[Request] = []
        self.fault: Callable[[Request], str | None] = lambda request: None
        self.after: Callable[[Request], None] = lambda request: None
        self.lock = threading.Lock()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.tracker = self  # type: ignore[attr-defined]
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        super().__init__(f"http://127.0.0.1:{self.server.server_port}", *self.site.keys, self.site.flavour.auth)

    def __enter__(self) -> "Bugzilla":
        return self

    def __exit__(self, *exception: Any) -> None:
        self.server.shutdown()
        self.server.server_close()

    def carry_out(self, request: Request) -> tuple[int, bytes]:
        with self.lock:
            status, body = Call(self.bugs, request).answer()
            return status, json.dumps(body).encode()

    def load(self, bugs: Iterable[Json]) -> None:
        """Add or replace bugs that are in the shape that `bugs import` reads."""
        with self.lock:
            for bug in bugs:
                self.bugs.load(bug)

    def fail_once(self, fault: str, when: Callable[[Request], bool] = lambda request: request.is_write) -> None:
        left = [fault]
        self.fault = lambda request: left.pop() if left and when(request) else None

    @property
    def writes(self) -> list[Request]:
        return [request for request in self.requests if request.is_write]
