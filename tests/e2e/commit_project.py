"""A project with no payloads: one repository, whose commits CI tests directly."""

from typing import Any

from git_payloads import PREFIX, Release
from program import Regbot
from prow_runs import HOUR, iso, junit

BUG = 5210
TEST = "test_thumbnail_keeps_its_aspect_ratio"
FAULT = ("ZeroDivisionError: portrait photograph has no usable width for the thumbnail\n"
         '  File "/builds/acme/gallery/gallery/resize.py", line 31, in fit_into')
OTHERS = ["test_upload_is_stored", "test_album_lists_photos"]


class Project:
    """`commit` takes six hours, and `runs` tests the head of the current branch."""

    def __init__(self, regbot: Regbot) -> None:
        self.regbot, self.release = regbot, Release(regbot)
        regbot.configure(payloads=[])
        regbot.now = "2020-09-08T00:00:00Z"
        self.repo = self.release.repo("acme/gallery")
        self.builds = 0
        regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
            {"id": BUG, "summary": "Thumbnails of portraits crash", "status": "NEW",
             "comments": [{"count": 0, "text": f"{TEST} fails:\n```\n{FAULT}\n```"}]}]}))

    def commit(self, message: str, files: dict[str, str] | None = None) -> str:
        self.release.clock += 6 * HOUR
        return self.repo.commit(message, files or {"docs/news.txt": f"{self.release.clock}\n"})

    def ingest(self, name: str, text: str, *options: Any, job: str = "nightly") -> None:
        self.builds += 1
        release = [] if self.repo.branch == "master" else ["--variant", f"release={self.repo.branch}"]
        self.regbot.run("ingest", self.regbot.write(f"runs/{self.builds}/{name}", text).parent, "--job", job,
                        "--id", self.builds, "--repository", PREFIX + self.repo.name, "--payload", self.repo.head,
                        "--finished", iso(self.release.clock + HOUR + self.builds), *release, *options)

    def runs(self, results: str, *options: Any, job: str = "nightly") -> None:
        """One run for each letter: the test (p)asses, (f)ails, is (s)kipped or is (a)bsent."""
        for result in results:
            report = junit({TEST: FAULT} if result == "f" else {}, passes=OTHERS + [TEST] * (result == "p"))
            if result == "s":
                report = report.replace("</testsuite>", f'<testcase name="{TEST}"><skipped/></testcase></testsuite>')
            self.ingest("junit.xml", report, *options, job=job)

    def nights(self, results: str) -> None:
        """A harmless commit and a run for each letter."""
        for result in results:
            self.commit("Add to the news")
            self.runs(result)

    def break_it(self) -> str:
        """Green nights, then three commits of which the second is the culprit, then red nights."""
        self.nights("pppp")
        self.commit("Sort albums by date", {"gallery/albums.py": "def by_date(albums):\n    return sorted(albums)\n"})
        culprit = self.commit("Simplify scaling", {"gallery/resize.py": "def fit_into(box):\n    return 1 / box\n"})
        self.commit("Describe the gallery builds", {"tools/builds.py": "GALLERY = 'acme gallery builds'\n"})
        self.runs("f")
        self.nights("ff")
        return culprit

    def ask(self, *args: Any) -> Any:
        self.regbot.run("sync")
        return self.regbot.json(*args)
