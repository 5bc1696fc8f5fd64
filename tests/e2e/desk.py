"""A tracker and a bot on one clock, for the tests of the mirror and the outbox."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from bugzilla import Bugzilla, BugzillaClient
from bugzilla_site import BOT
from program import PROGRAM, Regbot

HELPERS = Path(PROGRAM).parent / "tests" / "e2e"
START = "2020-09-01T12:00:00Z"
# With BUGZILLA_URL set, the tests that need no faults run against that server. docs/bugzilla.md has the set-up.
SERVERS = ["named"] if "BUGZILLA_URL" in os.environ else ["stock", "redhat", "mozilla"]


def action(kind: str, bug: int | None, key: str = "", **members: Any) -> dict[str, Any]:
    """One entry of a plan. `members` are its text and its field changes."""
    return {"kind": kind, "bug": bug, "key": key or f"{kind}:{bug}", "reason": f"why {kind}",
            "text": f"Text of {key or kind}.", **members}


class Desk:
    def __init__(self, regbot: Regbot, tracker: Any, now: str = START) -> None:
        self.regbot, self.tracker = regbot, tracker
        regbot.now = now
        regbot.configure(network={"attempts": 1})
        tracker.connect(regbot)

    def wait(self, **span: float) -> None:
        later = datetime.fromisoformat(self.regbot.now) + timedelta(**span)
        self.regbot.now = self.tracker.now = later.strftime("%Y-%m-%dT%H:%M:%SZ")

    def planner(self, plan: list[Any]) -> list[str]:
        """The command for one pass that plans these actions."""
        path = self.regbot.write("plan.json", plan)
        return [str(HELPERS / "planner"), str(self.regbot.folder / "regbot.yaml"), self.regbot.now, str(path)]

    def run(self, *plan: Any, ok: bool | None = True) -> Any:
        done = subprocess.run(self.planner(list(plan)), env=self.regbot.environment, capture_output=True, text=True)
        assert done.returncode in {True: [0], False: [1], None: [0, 1]}[ok], done.stdout + done.stderr
        return json.loads(done.stdout)

    def actions(self, *options: Any) -> list[Any]:
        return self.regbot.json("actions", *options)

    def states(self) -> list[str]:
        return [each["state"] for each in self.actions()]

    def mirror(self) -> dict[int, Any]:
        return {bug["id"]: bug for bug in self.regbot.json("bugs", "list", "--all")}


@contextmanager
def open_desk(regbot: Regbot, server: str = "stock") -> Iterator[Desk]:
    if server != "named":
        with Bugzilla(server, now=START) as tracker:
            yield Desk(regbot, tracker)
        return
    named = BugzillaClient(os.environ["BUGZILLA_URL"].rstrip("/"), os.environ["BUGZILLA_BOT_KEY"],
                           os.environ["BUGZILLA_DEVELOPER_KEY"], os.environ.get("BUGZILLA_AUTH", "query"),
                           os.environ.get("BUGZILLA_BOT", BOT))
    yield Desk(regbot, named, datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"))
