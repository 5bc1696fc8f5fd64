"""CPU time, memory and requests of mirroring 10,000 bugs, beside a plain Python script that stores the same export."""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS / "e2e"), str(TESTS / "servers")]

from bugzilla import Bugzilla  # noqa: E402
from desk import START, Desk  # noqa: E402
from program import Regbot  # noqa: E402

BUGS, COMMENTS, WHEN = 10000, 5, "2020-08-01T00:00:00Z"
PEER = """
import json, sqlite3
with sqlite3.connect("peer.db") as db:
    db.executescript("CREATE TABLE bugs (id INTEGER PRIMARY KEY, fields); CREATE TABLE comments (bug, text);")
    for bug in json.load(open("bugs.json"))["bugs"]:
        db.executemany("INSERT INTO comments VALUES (?, ?)", [(bug["id"], c["text"]) for c in bug.pop("comments")])
        db.execute("INSERT INTO bugs VALUES (?, ?)", (bug["id"], json.dumps(bug)))
"""


def make_bug(number: int, chance: random.Random) -> dict[str, Any]:
    comments = [{"id": number * COMMENTS + count, "count": count, "creator": "dev@example.com", "creation_time": WHEN,
                 "is_private": False, "text": chance.randbytes(400).hex(" ", 4)} for count in range(COMMENTS)]
    return {"id": number, "summary": f"Bug {number}", "creation_time": WHEN, "last_change_time": WHEN,
            "comments": comments}


def measure(label: str, command: list[str], folder: Path, tracker: Bugzilla) -> None:
    """Through time(1), since a child's peak memory starts at its parent's."""
    tracker.requests.clear()
    timed = ["/usr/bin/time", "-f", "%U %S %M", *command]
    done = subprocess.run(timed, cwd=folder, env={"PATH": os.defpath}, capture_output=True, text=True, check=True)
    user, system, peak = map(float, done.stderr.split()[-3:])
    print(f"{label:24}{user + system:6.2f} s {peak / 1024:6.0f} MiB {len(tracker.requests):5} requests")


def main() -> None:
    chance = random.Random(1)
    bugs = [make_bug(number, chance) for number in range(1, BUGS + 1)]
    with tempfile.TemporaryDirectory() as name, Bugzilla(now=START) as tracker:
        regbot = Regbot(Path(name))
        print(f"{BUGS} bugs, an export of {regbot.write('bugs.json', {'bugs': bugs}).stat().st_size >> 20} MiB")
        measure("Python, from the file", [sys.executable, "-c", PEER], regbot.folder, tracker)
        measure("bugs import", regbot.command("bugs", "import", "bugs.json"), regbot.folder, tracker)

        regbot.configure(state_dir="synced")
        desk = Desk(regbot, tracker)
        tracker.load(bugs)
        for label in ["first sync", "sync, nothing new", "sync, one bug changed"]:
            if "one bug" in label:
                tracker.comment(BUGS // 2, "new")
            measure(label, regbot.command("sync"), regbot.folder, tracker)
            desk.wait(minutes=10)


if __name__ == "__main__":
    main()
