"""Runs `regbot serve` on a free port of loopback, and talks to it."""

import http.client
import json
import re
import signal
import ssl
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from email.message import Message
from typing import Any, TypeVar
from urllib.parse import urlsplit

from chat import SECRET, TRIAGER, Chat, slack_headers
from program import Regbot

PATIENCE = 120  # seconds; only a failing test waits this long
TOKENS = {access: f"{access}-0123456789abcdef" for access in ("read", "push", "write")}
T = TypeVar("T")


def wait_for(condition: Callable[[], T], what: str = "the condition") -> T:
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return value


def bearer(access: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {TOKENS[access]}"}


def configure_service(regbot: Regbot, chat: Chat) -> None:
    """A token of each kind, and the chats `slack`, which also gets announcements, and `mattermost`."""
    for name, secret in (TOKENS | {"chat-secret": SECRET, "webhook": chat.webhook_url}).items():
        regbot.write(f"secrets/{name}", secret + "\n")
    regbot.configure(
        http={"listen": "127.0.0.1:0",
              "tokens": [{"name": access, "token_file": f"secrets/{access}", "access": access} for access in TOKENS]},
        service={"announce_interval": "1s", "max_backoff": "1s"},
        chat=[{"name": "slack", "type": "slack", "signing_secret_file": "secrets/chat-secret",
               "webhook_url_file": "secrets/webhook", "triagers": [TRIAGER]},
              {"name": "mattermost", "type": "mattermost", "token_file": "secrets/chat-secret",
               "triagers": [TRIAGER]}])


@dataclass
class Reply:
    status: int
    headers: Message
    text: str

    def json(self) -> Any:
        return json.loads(self.text)


class Service:
    """As a context manager it starts the service, and checks that SIGTERM stops it cleanly."""

    def __init__(self, regbot: Regbot, chat: Chat) -> None:
        self.regbot, self.chat = regbot, chat
        self.log_path = regbot.folder / "service.log"
        self.tls: ssl.SSLContext | None = None

    def __enter__(self) -> "Service":
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(self.regbot.command("serve"), env=self.regbot.environment, stderr=log)
        self.wait_for_log("serving at ")
        return self

    def __exit__(self, *exception: Any) -> None:
        if self.process.returncode is None:
            self.process.terminate()
            assert self.process.wait(PATIENCE) == 0, self.log
        if exception[0]:
            print(self.log)

    @property
    def log(self) -> str:
        return self.log_path.read_text(errors="replace")

    def address(self, purpose: str = "serving") -> str:
        return re.findall(purpose + r" at (https?://[^\s\"]+)", self.log)[-1]

    def wait_for_log(self, pattern: str, times: int = 1) -> None:
        def seen() -> bool:
            assert self.process.poll() is None, self.log
            return len(re.findall(pattern, self.log)) >= times
        wait_for(seen, f"'{pattern}' in {self.log_path}")

    def reload(self) -> bool:
        """Send SIGHUP, and say whether the configuration was taken."""
        outcome = "reloaded the configuration|keeping the old configuration"
        before = len(re.findall(outcome, self.log))
        self.process.send_signal(signal.SIGHUP)
        self.wait_for_log(outcome, before + 1)
        return re.findall(outcome, self.log)[-1].startswith("reloaded")

    def request(self, path: str, body: Any = None, headers: dict[str, str] | None = None,
                method: str | None = None, base: str | None = None) -> Reply:
        """GET, or POST if there is a body. A dict is sent as JSON. Without `headers`, it logs in as a reader."""
        headers = bearer("read") if headers is None and not path.startswith("/chat/") else headers
        url = urlsplit(base or self.address())
        connection = (http.client.HTTPSConnection(url.netloc, timeout=PATIENCE, context=self.tls)
                      if url.scheme == "https" else http.client.HTTPConnection(url.netloc, timeout=PATIENCE))
        try:
            connection.request(method or ("GET" if body is None else "POST"), path,
                               json.dumps(body) if isinstance(body, dict) else body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def get(self, path: str) -> Any:
        reply = self.request(path)
        assert reply.status == 200, reply.text
        return reply.json()

    def metrics(self) -> dict[str, float]:
        samples = (line.rsplit(" ", 1) for line in self.request("/metrics").text.splitlines() if line[0] != "#")
        return {name: float(value) for name, value in samples}

    def wait_for_passes(self, task: str, more: int = 2) -> None:
        """With two, a whole pass has started and ended since the call."""
        name = f'regbot_task_passes_total{{task="{task}"}}'
        wanted = self.metrics().get(name, 0) + more
        wait_for(lambda: self.metrics().get(name, 0) >= wanted, f"passes of {task}")

    def send(self, text: str, **fields: str) -> dict[str, Any]:
        """Send a signed Slack command, and give what comes back at once."""
        body = self.chat.form(text, **fields)
        reply = self.request("/chat/slack", body, slack_headers(body))
        assert reply.status == 200, reply.text
        return reply.json()

    def slash(self, text: str, **fields: str) -> dict[str, Any]:
        """The command's answer, whether that comes at once or later."""
        answer = self.send(text, **fields)
        return self.chat.answers.get(timeout=PATIENCE) if answer["text"].startswith("Working on it") else answer

    def say(self, text: str, **fields: str) -> str:
        return self.slash(text, **fields)["text"]
