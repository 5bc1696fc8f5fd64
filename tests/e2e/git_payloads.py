"""Writes real git repositories, and payloads built from them:

    release = Release(regbot)
    sdn = release.repo("openshift/sdn")
    first = release.build()
    sdn.merge(12, "Bug 100: retry the lookup", {"pkg/node.go": "retry()"})
    second = release.build()
"""

import subprocess
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from program import Regbot
from prow_runs import HOUR, NOW, iso, seconds

PREFIX = "https://git.example.com/"
NIGHTLY = "4.6.0-0.nightly"


class Repo:
    """A bare repository. Each method commits on `branch`, a minute after the last commit, and returns the id."""

    def __init__(self, release: "Release", path: Path, name: str) -> None:
        self.release, self.path, self.name = release, path, name
        self.branch = "master"
        self.heads: dict[str, str] = {}
        subprocess.run(["git", "init", "-q", "--bare", "--template=", "-b", self.branch, path], check=True)
        self.commit("Initial commit", {"README.md": name})

    @property
    def head(self) -> str:
        return self.heads[self.branch]

    def write_commit(self, ref: str, message: str, files: dict[str, str], parents: list[str]) -> str:
        self.release.clock += 60
        lines = [f"commit {ref}", "mark :1", f"committer Developer <developer@example.com> {self.release.clock} +0000",
                 f"data {len(message.encode())}", message, *(f"{v} {p}" for v, p in zip(["from", "merge"], parents))]
        for name, text in files.items():
            lines += [f"M 644 inline {name}", f"data {len(text.encode())}", text]
        return subprocess.run(["git", "fast-import", "--quiet", "--force"], input="\n".join(lines) + "\nget-mark :1\n",
                              cwd=self.path, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, message: str, files: dict[str, str] | None = None, merged: str | None = None) -> str:
        parents = [parent for parent in [self.heads.get(self.branch), merged] if parent]
        self.heads[self.branch] = self.write_commit(f"refs/heads/{self.branch}", message, files or {}, parents)
        return self.head

    def merge(self, pr: int, title: str, files: dict[str, str] | None = None, message: str | None = None) -> str:
        """`self.work` is then the pull request's own commit, whose `message` is the title unless given."""
        files = files or {f"pkg/change{pr}.go": "package pkg\n"}
        self.work = self.write_commit(f"refs/pull/{pr}/head", message or title, files, [self.head])
        return self.commit(f"Merge pull request #{pr} from developer/topic\n\n{title}\n", files, self.work)

    def switch(self, branch: str) -> None:
        self.heads.setdefault(branch, self.head)
        self.branch = branch


class Release:
    """Repositories under git/ and payloads under payloads/, which become `regbot`'s sources."""

    def __init__(self, regbot: Regbot, start: str = "2020-09-01T00:00:00Z") -> None:
        regbot.now = regbot.now or NOW
        regbot.configure(payloads=[{"name": "nightly", "url": "payloads"}], git=[{"prefix": PREFIX, "mirror": "git"}])
        self.regbot, self.root, self.clock = regbot, regbot.folder / "git", seconds(start)
        self.repos: list[Repo] = []
        self.times: dict[str, int] = {}
        (regbot.folder / "payloads").mkdir(exist_ok=True)

    def repo(self, name: str) -> Repo:
        self.repos.append(Repo(self, self.root / name, name))
        return self.repos[-1]

    def describe(self, name: str, images: dict[str, tuple[str, str]] | None = None) -> dict[str, Any]:
        """As `oc adm release info -o json` would. `images` adds or replaces some, as (repository, commit)."""
        sources = {repo.name.split("/")[-1]: (PREFIX + repo.name, repo.head) for repo in self.repos} | (images or {})
        tags = [{"name": image, "annotations": {"io.openshift.build.source-location": url,
                                                "io.openshift.build.commit.id": commit}}
                for image, (url, commit) in sources.items()]
        return {"config": {"created": iso(self.clock)}, "metadata": {"version": name},
                "references": {"metadata": {"name": name}, "spec": {"tags": tags}}}

    def next_tag(self, stream: str = NIGHTLY) -> str:
        self.clock += 12 * HOUR
        return f"{stream}-{datetime.fromtimestamp(self.clock, timezone.utc):%Y-%m-%d-%H%M%S}"

    def build(self, stream: str = NIGHTLY, name: str | None = None,
              images: dict[str, tuple[str, str]] | None = None) -> str:
        """Twelve hours on, write a payload of every repository's head, and return its tag."""
        dated = self.next_tag(stream)
        name = name or dated
        self.times[name] = self.clock
        self.regbot.write(f"payloads/{name}.json", self.describe(name, images))
        return name
