"""The sweep of test_exactly_once.py over a whole first `sync`, from runs to the policies' own actions. After a
restart, the tracker must hold just what an undisturbed pass leaves there."""

import itertools
import re
import shutil
import subprocess
from collections.abc import Callable
from typing import Any

import pytest
from bugzilla import Bugzilla
from desk import HELPERS, Desk
from measured_release import CAUSE, HUNG, TEST, Release
from program import Regbot

UNFILED = {"Prometheus starts": "opening storage failed: cannot lock the directory of the write-ahead log"}


class Scenario:
    """A blocker that gets a sighting and a statement, and a failure that gets a new bug."""

    def __init__(self, regbot: Regbot) -> None:
        release = Release(regbot, days=6)
        for day in release.days:
            release.runs(day, 4, {TEST: HUNG} if day >= 3 else None)
            release.runs(day, 3, UNFILED if day >= 2 else None, job="aws")
        regbot.configure(actions={"file": "auto"}, state_dir="empty", policy={"file_component": "Unknown"})
        regbot.run("actions")
        regbot.configure(state_dir="state")
        self.regbot, self.now = regbot, regbot.now

    def outcome(self, first_pass: Callable[[Desk], bool]) -> Any:
        """The tracker after `first_pass` and a restart; None if `first_pass` found nothing to spoil."""
        shutil.rmtree(self.regbot.folder / "state", ignore_errors=True)
        shutil.copytree(self.regbot.folder / "empty", self.regbot.folder / "state")
        with Bugzilla(now=self.now) as tracker:
            desk = Desk(self.regbot, tracker, self.now)
            tracker.file("Upgrades hang on GCP", f"```\n{CAUSE}\n```", keywords=["UpgradeBlocker"])
            if not first_pass(desk):
                return None
            left = self.regbot.json("sync")["deliver"]
            if left["sending"] or left["held"]:
                desk.wait(minutes=10)
                self.regbot.run("sync")
            return self.summarize(desk)

    @staticmethod
    def summarize(desk: Desk) -> Any:
        actions = desk.actions()
        assert {each["state"] for each in actions} == {"done"}
        # Every line and marker, however they fell into comments: a sighting need not wait for the payloads.
        return (sorted((each["kind"], each["key"]) for each in actions),
                [(bug["keywords"], len(bug["flags"]),
                  sorted(part for comment in bug["comments"]
                         for part in re.findall(r"\[regbot-\w+]|^(?!\[regbot-).+", comment["text"], re.MULTILINE)))
                 for bug in desk.tracker.bugs.all.values()])

    def start(self, **environment: str) -> subprocess.Popen[str]:
        return subprocess.Popen(self.regbot.command("sync"), env=self.regbot.environment | environment, text=True,
                                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def sweep(self, spoiled_pass: Callable[[Desk, int], bool]) -> int:
        expected = self.outcome(lambda desk: True)
        assert {kind for kind, _ in expected[0]} >= {"comment", "impact", "file"}
        for nth in itertools.count(1):
            found = self.outcome(lambda desk: spoiled_pass(desk, nth))
            if found is None:
                return nth - 1
            assert found == expected, f"fault {nth}"
        raise AssertionError


def test_each_request_fails(regbot):
    def spoiled_pass(desk: Desk, nth: int) -> bool:
        desk.tracker.fail_once("gateway", lambda request: len(desk.tracker.requests) == nth)
        regbot.run("sync", status=None)
        return len(desk.tracker.requests) >= nth
    assert Scenario(regbot).sweep(spoiled_pass) > 20


def test_killed_at_each_request(regbot):
    scenario = Scenario(regbot)

    def spoiled_pass(desk: Desk, nth: int) -> bool:
        desk.tracker.after = lambda request: len(desk.tracker.requests) == nth and process.kill()
        with desk.tracker.lock:
            process = scenario.start()
        process.communicate()
        return process.returncode == -9
    assert scenario.sweep(spoiled_pass) > 20


@pytest.mark.parametrize("fault", ["full", "kill-before"])
def test_each_commit_fails(regbot, fault):
    scenario = Scenario(regbot)

    def spoiled_pass(desk: Desk, nth: int) -> bool:
        process = scenario.start(LD_PRELOAD=str(HELPERS / "commit_faults.so"), COMMIT_FAULT=f"{nth} {fault}",
                                 ASAN_OPTIONS="exitcode=99:verify_asan_link_order=0")
        said = process.communicate()[1]
        assert process.returncode in (0, 1, -9), said
        return "commit fault injected" in said
    assert scenario.sweep(spoiled_pass) > 20
