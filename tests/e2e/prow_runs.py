"""Writes runs as Prow leaves them in a bucket, for tests that need stored runs:

    bucket = Bucket(regbot)
    bucket.run("periodic-ci-4.6-e2e-aws", failures={"a test": "timed out"}, payload="4.6.0-0.nightly-2020-09-01-000000")
    regbot.run("sync")
"""

import gzip
import json
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Iterable
from xml.sax.saxutils import escape, quoteattr

from program import Regbot

NOW = "2020-09-15T12:00:00Z"
HOUR, DAY = 3600, 86400
SNOWFLAKE_EPOCH_MS = 1288834974657
REPORT = "artifacts/e2e/test/artifacts/junit/junit_e2e.xml"
JOURNAL = "artifacts/e2e/gather-extra/artifacts/nodes/worker-0/journal"


def seconds(time: str | int) -> int:
    return time if isinstance(time, int) else int(datetime.fromisoformat(time).timestamp())


def iso(time: int) -> str:
    return datetime.fromtimestamp(time, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def snowflake(time: int, serial: int = 0) -> str:
    return str(((time * 1000 - SNOWFLAKE_EPOCH_MS) << 22) + serial)


def junit(failures: dict[str, str] | None = None, passes: Iterable[str] = (), suite: str = "e2e") -> str:
    """A report. A name among both the failures and the passes is a flake."""
    cases = [f'<testcase name={quoteattr(name)} time="1.5"><failure>{escape(text)}</failure></testcase>'
             for name, text in (failures or {}).items()]
    cases += [f'<testcase name={quoteattr(name)} time="0.5"/>' for name in passes]
    return f"<testsuite name={quoteattr(suite)}>\n" + "\n".join(cases) + "\n</testsuite>\n"


def write(path: Path, content: Any) -> None:
    """Bytes, text or, from anything else, JSON. A journal is gzipped, as real ones are."""
    text = content if isinstance(content, (str, bytes)) else json.dumps(content)
    data = text if isinstance(text, bytes) else text.encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data, mtime=0) if path.name == "journal" else data)


class Bucket:
    """A folder that becomes `regbot`'s CI source. It also sets the clock to NOW, unless that is set."""

    def __init__(self, regbot: Regbot, **settings: Any) -> None:
        regbot.now = regbot.now or NOW
        regbot.configure(ci=[{"name": "prow", "type": "prow", "url": "bucket"} | settings])
        self.regbot, self.root, self.count = regbot, regbot.folder / "bucket", 0
        self.root.mkdir(exist_ok=True)

    def run(self, job: str, *, failures: dict[str, str] | None = None, passes: Iterable[str] = ("it installs",),
            result: str | None = None, finished: str | int | None = None, duration: int = HOUR,
            build: str | None = None, payload: str | None = None, from_payload: str | None = None,
            log: str | None = "Running the tests\n", journal: str | None = None,
            files: dict[str, Any] | None = None, pull: int | None = None) -> Path:
        """Write one run and return its folder, whose name is the build id.

        Without `finished`, runs end a second apart, from three hours before the clock. The result follows
        `failures` unless it is given; "pending" is a run that has not finished. `pull` makes it a presubmit.
        """
        self.count += 1
        end = seconds(finished) if finished else seconds(self.regbot.now or NOW) - 3 * HOUR + self.count
        build = build or snowflake(end - duration, self.count)
        result = result or ("failure" if set(failures or ()) - set(passes) else "success")
        path = f"pr-logs/pull/org_repo/{pull}/{job}/{build}" if pull else f"logs/{job}/{build}"
        tags = {"release.openshift.io/tag": payload, "release.openshift.io/from-tag": from_payload}
        content: dict[str, Any] = {
            "started.json": {"timestamp": end - duration},
            "prowjob.json": {"metadata": {"annotations": {key: tag for key, tag in tags.items() if tag}},
                             "spec": {"job": job, "type": "presubmit" if pull else "periodic"},
                             "status": {"startTime": iso(end - duration), "state": "pending", "build_id": build,
                                        "url": f"https://prow.example.com/view/gs/results/{path}"}}}
        if result != "pending":
            content |= {"finished.json": {"timestamp": end, "passed": result == "success", "result": result.upper()},
                        "build-log.txt": log, JOURNAL: journal,
                        REPORT: junit(failures, passes) if failures or passes else None}
        for name, data in (content | (files or {})).items():
            if data is not None:
                write(self.root / path / name, data)
        if pull:
            write(self.root / "pr-logs" / "directory" / job / f"{build}.txt", f"gs://results/{path}\n")
        return self.root / path
