"""Record what this release stores and shows, for later releases to open. Run it once for each released schema."""

import gzip
import json
import sqlite3
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from git_payloads import Release  # noqa: E402
from program import Regbot  # noqa: E402
from prow_runs import Bucket  # noqa: E402

QUORUM = "etcdserver: mvcc backend quota exhausted while compacting revision history for member alpha"
# What people stored, as opposed to what is worked out from it and may improve.
SHOWN = {"runs": ["job", "id", "result", "finished", "payload", "bugs"], "bugs list": ["id", "summary", "status"],
         "payloads": ["name"], "rule list": ["id", "bug"], "actions": ["id", "kind", "state", "bug", "text"],
         "audit": ["time", "event", "bug"]}


def fill(regbot: Regbot) -> None:
    bucket, release = Bucket(regbot), Release(regbot)
    repo = release.repo("example/etcd")
    first = release.build()
    repo.merge(7, "Bug 1: compact more often")
    second = release.build()
    for payload, text in [(first, QUORUM), (first, "the volume never attached"),
                          (second, "disk is on fire"), (second, "")]:
        bucket.run("periodic-ci-4.6-e2e-aws", failures={"it works": text} if text else None, payload=payload)
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": 1, "summary": "Quota", "status": "NEW", "comments": [{"text": QUORUM}]},
        {"id": 2, "summary": "Storage", "status": "NEW"}, {"id": 3, "summary": "Hardware", "status": "NEW"}]}))
    for command in [["sync"], ["rule", "add", 2, "never attached", "--force"], ["link", 3, "disk is on fire"], ["sync"],
                    ["answer", 1, "remediation", "Défragmenter."], ["mute", 3], ["actions", "reject", 1]]:
        regbot.run(*command)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        regbot = Regbot(Path(folder))
        fill(regbot)
        shown = {command: [{field: row[field] for field in fields} for row in regbot.json(*command.split())]
                 for command, fields in SHOWN.items()}
        regbot.run("backup", "copy.db")
        [(version,)] = sqlite3.connect(regbot.folder / "copy.db").execute("PRAGMA user_version")
        (HERE / f"schema-{version}.db.gz").write_bytes(gzip.compress((regbot.folder / "copy.db").read_bytes(), mtime=0))
        (HERE / f"schema-{version}.json").write_text(json.dumps(shown, indent=1) + "\n")


if __name__ == "__main__":
    main()
