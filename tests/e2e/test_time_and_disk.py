"""Replays, wrong clocks and full disks: nothing is sent or lost."""

import os
import subprocess
from datetime import datetime, timedelta, timezone

import pytest
from bugzilla import Bugzilla
from chat import Chat
from program import Regbot
from service import Service, configure_service, wait_for

FAULT = "panic: the turnstile counter overflowed while sealing the harbour manifest"
TODAY = datetime.now(timezone.utc)


def day(offset: float) -> str:
    return (TODAY + timedelta(days=offset)).strftime("%Y-%m-%dT%H:%M:%SZ")


def ingest(regbot: Regbot, build: int, finished: str, log: str = "", status: int | None = 0) -> int:
    regbot.write("run/junit.xml",
                 f"<testsuite><testcase name='seals'><failure>{FAULT}</failure></testcase></testsuite>")
    regbot.write("run/build-log.txt", log)
    return regbot.run("ingest", "run", "--job", "e2e", "--id", build, "--finished", finished, status=status).returncode


@pytest.fixture
def tracker(regbot):
    """Live mode, with bug 1 filed ten days ago and seen in CI five days ago."""
    with Bugzilla(now=day(-10)) as opened:
        opened.connect(regbot)
        opened.file("Sealing fails", FAULT)
        opened.now = None
        for build in range(3):
            ingest(regbot, build, day(-5))
        yield opened


def states(regbot: Regbot) -> list[str]:
    return [action["state"] for action in regbot.json("actions")]


def test_a_replay_plans_and_a_real_pass_sends_once(regbot, tracker):
    assert regbot.json("--now", day(-4), "sync")["live"] is False
    assert states(regbot) == ["planned"]
    assert "replay" in regbot.text("--now", day(-4), "actions", "approve", 1)
    assert "replay" in regbot.json("--now", day(-4), "comment", 1, "only a rehearsal")["note"]
    assert "replay" in regbot.error("actions", "approve", 2)
    assert tracker.writes == []
    regbot.run("sync")
    [comment] = tracker.bot_comments(1)
    assert FAULT in comment and "rehearsal" not in comment and states(regbot) == ["done"]


def test_a_replay_leaves_real_actions_alone(regbot, tracker):
    regbot.configure(actions={"comment": "propose"})
    regbot.run("sync")
    before = regbot.json("actions")
    for now in [day(-20), day(-4), day(400)]:
        regbot.run("--now", now, "sync")
    assert "leave out --now" in regbot.error("--now", day(0), "actions", "approve", 1)
    assert regbot.json("actions") == before and len(regbot.json("runs")) == 3
    assert regbot.json("actions", "approve", 1)["actions"][0]["state"] == "done"


def test_a_replayed_service_posts_nothing(regbot, tracker):
    regbot.configure(actions={"comment": "propose"}, report={"chat": ["slack"]})
    command = regbot.command
    regbot.command = lambda *args: command("--now", day(-4), *args)
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            wait_for(lambda: states(regbot) == ["proposed"])
            service.wait_for_passes("announce")
        assert chat.announcements.empty() and tracker.writes == []


def test_a_replay_does_not_show_bugs_filed_later(regbot, tracker):
    later = tracker.file("Turnstiles overflow", "The turnstile again.", keywords=["UpgradeBlocker"])
    regbot.run("--now", day(-4), "sync")
    for words in [["bugs", "list"], ["blockers"], ["search", "(?i)turnstile"], ["actions"]]:
        assert "Turnstiles overflow" not in regbot.text("--now", day(-4), *words), words
    assert "filed after" in regbot.error("--now", day(-4), "bug", later)
    assert [action["bug"] for action in regbot.json("actions")] == [1]
    assert "Turnstiles overflow" in regbot.text("bugs", "list")


def runs_after_sync(regbot: Regbot, now: str) -> int:
    regbot.now = now
    regbot.run("sync")
    regbot.now = None
    return len(regbot.json("runs"))


@pytest.mark.parametrize("retention, jump", [("90d", 365), ("90d", 89), ("7d", 10)])
def test_a_clock_that_jumps_ahead_deletes_nothing(regbot, retention, jump):
    regbot.configure(retention=retention)
    ingest(regbot, 1, day(-2))
    assert [runs_after_sync(regbot, day(offset)) for offset in [jump, jump + 0.5, 0, jump, 1, 2]] == [1] * 6


def test_after_real_downtime_expiry_resumes_a_day_later(regbot):
    ingest(regbot, 1, day(-2))
    regbot.now = day(200)
    assert "the clock has leaped" in regbot.text("sync")
    assert [runs_after_sync(regbot, day(offset)) for offset in [200.5, 201]] == [1, 0]


def test_a_leap_of_the_clock_writes_nothing_and_withdraws_nothing(regbot, tracker):
    regbot.run("pause")
    regbot.run("sync")
    regbot.run("resume")
    runs_after_sync(regbot, day(365))
    assert (tracker.writes, states(regbot)) == ([], ["held"])
    assert regbot.json("status")["sources"][0]["stale"]
    regbot.run("sync")
    assert states(regbot) == ["done"]


@pytest.fixture
def small_disk(regbot):
    state = regbot.folder / "state"
    state.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", state], capture_output=True).returncode:
        pytest.skip("mounting a small file system needs root")
    yield state
    subprocess.run(["umount", state], check=True)


def test_a_lower_retention_frees_a_disk_with_no_byte_left(regbot, small_disk):
    ingest(regbot, 0, day(-1))
    build = 1
    while ingest(regbot, build, day(-30), "\n".join(os.urandom(50).hex() for _ in range(8000)), status=None) == 0:
        build += 1
    with pytest.raises(OSError), open(small_disk / "another-programs-file", "wb") as other:
        other.write(bytes(12 << 20))
    regbot.configure(retention="14d")
    assert regbot.json("runs") and build > 3
    regbot.run("sync", status=None)
    assert [run["id"] for run in regbot.json("runs")] == ["0"]
    regbot.run("sync")
    ingest(regbot, build, day(0), os.urandom(500000).hex("\n", 50))
