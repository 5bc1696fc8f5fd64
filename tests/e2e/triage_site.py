"""A small CI site for the tests of links and clusters: runs in a local Prow folder, and imported bugs."""

from datetime import datetime, timedelta, timezone
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from program import Regbot

START = datetime(2024, 3, 1, tzinfo=timezone.utc)
NOW = "2024-03-20T00:00:00Z"
JOB = "periodic-4.6-e2e"


class Site:
    def __init__(self, regbot: Regbot) -> None:
        self.regbot, self.count = regbot, 0
        self.bugs: dict[int, dict[str, Any]] = {}
        regbot.now = NOW
        regbot.configure(ci=[{"name": "prow", "type": "prow", "url": "bucket", "jobs": ["*"]}])

    def run(self, failures: dict[str, str] | None = None, journal: list[str] | None = None,
            console: list[str] | None = None, flakes: dict[str, str] | None = None, result: str | None = None,
            job: str = JOB) -> str:
        """Write a run, whose logs have a line a minute, and give its build id."""
        self.count += 1
        started = START + timedelta(hours=self.count)
        build, failures, flakes = str(1000 + self.count), failures or {}, flakes or {}
        folder = f"bucket/logs/{job}/{build}"
        cases = [f"<testcase name={quoteattr(name)}><failure>{escape(text)}</failure></testcase>"
                 for name, text in (failures | flakes).items()]
        cases += [f"<testcase name={quoteattr(name)}/>" for name in ["always passes", *flakes]]
        times = [started + timedelta(minutes=minute) for minute in range(len(journal or []) + len(console or []) + 1)]
        self.regbot.write(f"{folder}/started.json", {"timestamp": int(started.timestamp())})
        self.regbot.write(f"{folder}/artifacts/junit.xml", f"<testsuite>{''.join(cases)}</testsuite>")
        self.regbot.write(f"{folder}/artifacts/nodes/a/journal", "".join(
            f"{time:%b %d %H:%M:%S} host kubelet[{self.count}]: {line}\n"
            for time, line in zip(times, ["Started the widget daemon", *(journal or [])])))
        self.regbot.write(f"{folder}/build-log.txt", "".join(
            f"{time + timedelta(seconds=30):%Y-%m-%dT%H:%M:%SZ} {line}\n"
            for time, line in zip(times, ["Fetching sources", *(console or [])])))
        self.regbot.write(f"{folder}/finished.json", {"timestamp": int(started.timestamp()) + 3000,
                                                      "result": result or ("FAILURE" if failures else "SUCCESS")})
        return build

    def bug(self, number: int, *quotes: str, **fields: Any) -> None:
        """File a bug with a comment for each of `quotes`, or change it."""
        when = "2024-03-01T00:00:00Z"
        comments = [{"id": number * 100 + i, "count": i, "text": f"```\n{quote}\n```", "creation_time": when,
                     "creator": "dev@example.com"} for i, quote in enumerate(quotes)]
        self.bugs[number] = self.bugs.get(number, {
            "id": number, "summary": f"Summary {number}", "product": "P", "component": "C", "status": "NEW",
            "creation_time": when, "last_change_time": when}) | ({"comments": comments} if quotes else {}) | fields
        self.regbot.run("bugs", "import", self.regbot.write("bugs.json", {"bugs": list(self.bugs.values())}))

    def sync(self) -> dict[str, int]:
        return self.regbot.json("sync")["match"]

    def links(self) -> dict[str, list[int]]:
        return {run["id"]: run["bugs"] for run in self.regbot.json("runs") if run["bugs"]}

    def clusters(self) -> list[list[str]]:
        """Each cluster's build ids."""
        members: dict[str, list[str]] = {}
        for run in self.regbot.json("runs"):
            for cluster in run["clusters"]:
                members.setdefault(cluster, []).append(run["id"])
        return sorted(sorted(builds) for builds in members.values())

    def cluster_of(self, build: str) -> str:
        [cluster] = self.regbot.json("explain", build)["clusters"]
        return cluster["cluster"]

    def database(self) -> str:
        [path] = (self.regbot.folder / "state").glob("*.db")
        return str(path)
