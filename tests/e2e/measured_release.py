"""A small release for the tests of measurements: a repository, a payload a day, runs and bugs."""

import os
import subprocess
from typing import Any

from program import Regbot
from prow_runs import DAY, HOUR, Bucket, iso, seconds

START = seconds("2020-09-01T00:00:00Z")
TEST = "Cluster completes upgrade"
CAUSE = "route table flush lost the virtual address of the load balancer"
HUNG = f"Cluster did not complete upgrade: Cluster operator ingress is degraded\n{CAUSE}"
REPOSITORY = "https://git.example.com/acme/routes"


def tag(day: int, release: str = "4.6") -> str:
    return f"{release}.0-0.nightly-2020-09-{day + 1:02}-000000"


class Release:
    """Payload `day` is built that many days after START. The clock stands after the last of `days`."""

    def __init__(self, regbot: Regbot, days: int = 12, changes: dict[int, str] | None = None) -> None:
        regbot.now = iso(START + days * DAY)
        regbot.configure(payloads=[{"name": "nightly", "url": "payloads"}],
                         git=[{"prefix": "https://git.example.com/", "mirror": "git/"}])
        self.regbot, self.bucket, self.days = regbot, Bucket(regbot), range(days)
        self.bugs: list[dict[str, Any]] = []
        self.repository = regbot.folder / "git" / "acme" / "routes"
        self.repository.mkdir(parents=True)
        self.git(0, "init", "-q", "--bare", "-b", "main")
        self.commits = [self.git(0, "commit-tree", "-m", "Start", self.git(0, "mktree"))]
        for day in self.days:
            self.ship(day, tag(day), (changes or {}).get(day))

    def git(self, day: int, *args: str) -> str:
        when = f"{START + day * DAY - HOUR} +0000"
        identity = {f"GIT_{role}_{key}": value for role in ["AUTHOR", "COMMITTER"]
                    for key, value in [("NAME", "Dev"), ("EMAIL", "dev@example.com"), ("DATE", when)]}
        return subprocess.run(["git", *args], cwd=self.repository, env=os.environ | identity, input="", text=True,
                              check=True, capture_output=True).stdout.strip()

    def ship(self, day: int, name: str, title: str | None = None) -> None:
        """Build a payload, after merging a pull request with `title` if there is one."""
        head = self.commits[-1]
        if title:
            head = self.git(day, "commit-tree", "-p", head, "-m", f"{title} (#{100 + day})", f"{head}^{{tree}}")
            self.git(day, "update-ref", "refs/heads/main", head)
            self.commits.append(head)
        image = {"name": "routes", "annotations": {"io.openshift.build.commit.id": head,
                                                   "io.openshift.build.source-location": REPOSITORY}}
        self.regbot.write(f"payloads/{name}.json", {
            "kind": "ImageStream", "metadata": {"name": name, "creationTimestamp": iso(START + day * DAY)},
            "spec": {"tags": [image]}})

    def runs(self, day: int, count: int, failures: dict[str, str] | None = None, job: str = "gcp-upgrade",
             release: str = "4.6", **details: Any) -> None:
        defaults = {"payload": tag(day, release), "finished": START + day * DAY + 4 * HOUR,
                    "from_payload": "4.5.8" if "upgrade" in job and release == "4.6" else None}
        for _ in range(count):
            self.bucket.run(f"periodic-{release}-e2e-{job}", failures=failures, **(defaults | details))

    def bug(self, number: int = 1, *comments: str, **fields: Any) -> None:
        self.bugs.append({
            "id": number, "summary": "Upgrades hang on GCP", "product": "P", "component": "Routes", "status": "NEW",
            "version": "4.6", "creation_time": iso(START), "last_change_time": iso(START),
            "comments": [{"id": number * 100 + i, "count": i, "text": text, "creation_time": iso(START),
                          "creator": "dev@example.com"}
                         for i, text in enumerate([f"```\n{CAUSE}\n```", *comments])]} | fields)

    def sync(self) -> None:
        self.regbot.run("bugs", "import", self.regbot.write("bugs.json", {"bugs": self.bugs}))
        self.regbot.run("sync")
