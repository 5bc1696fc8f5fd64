"""Headless Chromium, driven over its debugging pipe, so that one launch serves many pages."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--no-proxy-server", "--remote-debugging-pipe"]
CHROMIUM = shutil.which("chromium")
FIND_CONTROL = """(label, near) => {
  const room = part => !part ? Infinity : part.innerText.includes(near) ? part.innerText.length
                                                                         : room(part.parentElement);
  const controls = [...document.querySelectorAll('a[href]:not(svg a), button, summary')]
    .filter(each => each.checkVisibility() && each.innerText.startsWith(label) && room(each) < Infinity);
  const [control] = near ? controls.sort((a, b) => room(a) - room(b)) : controls;
  if (!control) return false;
  control.scrollIntoView({block: 'center'});
  const box = control.getClientRects()[0], x = box.left + box.width / 2, y = box.top + box.height / 2;
  return control.contains(document.elementFromPoint(x, y)) && {x, y, leads: control.tagName != 'SUMMARY'};
}"""


class Browser:
    """A context manager with one tab. `events` holds what the tab has reported since the last `open`."""

    def __init__(self, profile: Path) -> None:
        self.profile, self.calls, self.received = profile, 0, b""
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}

    def __enter__(self) -> "Browser":
        assert CHROMIUM, "chromium is not on PATH; deploy/install-deps.sh test installs it"
        flags = [*FLAGS, f"--user-data-dir={self.profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh",
                                         CHROMIUM, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", targetId=tab["targetId"], flatten=True)
        for domain in ["Page", "Network", "Log"]:
            self.call(f"{domain}.enable")
        return self

    def __exit__(self, *exception: Any) -> None:
        self.process.terminate()
        self.process.communicate()

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        while b"\0" not in self.received:
            more = self.process.stdout.read(1 << 16)
            assert more, "Chromium has exited"
            self.received += more
        text, _, self.received = self.received.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in message, message
        return message["result"]

    def reported(self, method: str) -> list[dict[str, Any]]:
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, url: str, width: int = 1280) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False)
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not self.reported("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression: str) -> Any:
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"]["value"]

    def click(self, label: str, near: str = "") -> None:
        """Click the first visible link, button or fold that starts with `label`, in the smallest part of the page
        that has one and the text `near`. Then wait for the page that it leads to."""
        place = self.evaluate(f"({FIND_CONTROL})({json.dumps(label)}, {json.dumps(near)})")
        assert place, f"nothing to click for {label!r} near {near!r} in:\n{self.text()}"
        self.events.clear()
        for kind in ["mousePressed", "mouseReleased"]:
            self.call("Input.dispatchMouseEvent", type=kind, x=place["x"], y=place["y"], button="left", clickCount=1)
        while place["leads"] and not self.reported("Page.loadEventFired"):
            self.receive()

    def text(self) -> str:
        return " ".join(self.evaluate("document.body.innerText").split())

    def cut_off(self) -> list[str]:
        """The start of each part of the page that is wider than its room."""
        return self.evaluate("[...document.querySelectorAll('html, section')]"
                             ".filter(part => part.scrollWidth > part.clientWidth + 1)"
                             ".map(part => part.innerText.slice(0, 40))")
