"""Spoils each HTTP request and each database commit of a pass in turn. After a restart, every action must have
happened exactly once."""

import itertools
import shutil
import subprocess
from collections.abc import Callable
from typing import Any

import pytest
from desk import HELPERS, Desk, action, open_desk
from program import Regbot

PLAN = [action("comment", 1), action("reassign", 1, component="Etcd"), action("needinfo", 1, needinfo="qa@example.com"),
        action("duplicate", 2, dupe_of=3), action("file", None, component="Node", summary="New")]


def prepare(desk: Desk) -> None:
    desk.regbot.configure(actions={"duplicate": "auto", "file": "auto"}, network={"attempts": 1, "timeout": "30s"})
    desk.tracker.load({"id": number} for number in [1, 2, 3])


def assert_once(desk: Desk, where: str = "") -> None:
    bugs = desk.tracker.bugs.all
    assert {number: len(bug["comments"]) for number, bug in bugs.items()} == {1: 1, 2: 1, 3: 1, 4: 1}, where
    assert (bugs[1]["component"], len(bugs[1]["flags"]), bugs[2]["dupe_of"]) == ("Etcd", 1, 3), where
    assert desk.states() == ["done"] * len(PLAN), where
    assert sorted(each["action"] for each in desk.regbot.json("audit") if each["event"] == "write") == [1, 2, 3, 4, 5]


def start(desk: Desk, **environment: str) -> subprocess.Popen[str]:
    return subprocess.Popen(desk.planner(PLAN), env=desk.regbot.environment | environment, text=True,
                            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def sweep(regbot: Regbot, spoiled_pass: Callable[[Desk, int], bool]) -> int:
    """Calls `spoiled_pass` with 1, 2, 3... until it finds nothing to spoil, and gives how many it did."""
    regbot.configure(state_dir="empty")
    regbot.run("actions")
    regbot.configure(state_dir="state")
    for nth in itertools.count(1):
        shutil.rmtree(regbot.folder / "state", ignore_errors=True)
        shutil.copytree(regbot.folder / "empty", regbot.folder / "state")
        with open_desk(regbot) as desk:
            prepare(desk)
            if not spoiled_pass(desk, nth):
                return nth - 1
            if desk.run(*PLAN)["sending"]:
                desk.wait(minutes=10)
                desk.run(*PLAN)
            assert_once(desk, f"fault {nth}")
    raise AssertionError


@pytest.mark.parametrize("fault", ["unavailable", "error-200", "html", "cut"])
def test_each_request_fails(regbot, fault):
    def spoiled_pass(desk: Desk, nth: int) -> bool:
        desk.tracker.fail_once(fault, lambda request: len(desk.tracker.requests) == nth)
        desk.run(*PLAN, ok=None)
        return len(desk.tracker.requests) >= nth
    assert sweep(regbot, spoiled_pass) > 30


@pytest.mark.parametrize("fault", ["time-out", "hang-up", "gateway", "error-200-after"])
def test_each_write_fails_after_taking_effect(regbot, fault):
    """To a read, these faults are the same as those above."""
    def spoiled_pass(desk: Desk, nth: int) -> bool:
        desk.regbot.configure(network={"attempts": 1, "timeout": "2s" if fault == "time-out" else "30s"})
        desk.tracker.fail_once(fault, lambda request: request.is_write and len(desk.tracker.writes) == nth)
        desk.run(*PLAN, ok=None)
        desk.regbot.configure(network={})
        return len(desk.tracker.writes) >= nth
    assert sweep(regbot, spoiled_pass) == 3


def test_killed_at_each_request(regbot):
    def spoiled_pass(desk: Desk, nth: int) -> bool:
        desk.tracker.after = lambda request: len(desk.tracker.requests) == nth and process.kill()
        with desk.tracker.lock:
            process = start(desk)
        process.communicate()
        return process.returncode == -9
    assert sweep(regbot, spoiled_pass) > 30


@pytest.mark.parametrize("fault", ["full", "kill-before", "kill-after"])
def test_each_commit_fails(regbot, fault):
    def spoiled_pass(desk: Desk, nth: int) -> bool:
        process = start(desk, LD_PRELOAD=str(HELPERS / "commit_faults.so"), COMMIT_FAULT=f"{nth} {fault}",
                        ASAN_OPTIONS="exitcode=99:verify_asan_link_order=0")
        said = process.communicate()[1]
        assert process.returncode in (0, 1, -9), said
        return "commit fault injected" in said
    assert sweep(regbot, spoiled_pass) > 15


@pytest.fixture
def desk(regbot: Regbot) -> Any:
    with open_desk(regbot) as opened:
        prepare(opened)
        yield opened


def test_processes_on_one_state_folder_do_not_double_post(desk):
    desk.regbot.configure(actions={"duplicate": "auto", "file": "auto", "settle": 0})
    desk.regbot.run("actions")
    command = desk.planner(PLAN)
    processes = [subprocess.Popen(command, env=desk.regbot.environment, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert 0 in [process.wait() for process in processes]
    assert_once(desk)
    assert len(desk.tracker.writes) == 3


def test_a_write_that_the_server_finishes_late_is_not_repeated(desk):
    desk.tracker.fail_once("unavailable")
    desk.run(*PLAN, ok=False)
    desk.wait(minutes=9)
    assert desk.run(*PLAN)["sending"] == 3
    desk.tracker.carry_out(desk.tracker.writes[0])
    desk.wait(minutes=9)
    desk.run(*PLAN)
    assert_once(desk)


def test_a_lost_answer_does_not_redo_what_a_person_has_undone(desk):
    desk.tracker.fail_once("hang-up")
    desk.run(*PLAN, ok=False)
    desk.tracker.update(1, component="Unknown")
    desk.wait(hours=1)
    desk.run(*PLAN)
    assert (desk.tracker.bug(1)["component"], len(desk.tracker.bot_comments(1))) == ("Unknown", 1)


def test_nothing_is_resent_while_the_bug_cannot_be_read(desk):
    desk.tracker.fail_once("unavailable")
    desk.run(*PLAN, ok=False)
    desk.wait(hours=1)
    desk.tracker.fault = lambda request: "html" if request.path == "/rest/bug/1/comment" else None
    assert desk.run(*PLAN, ok=False)["sending"] == 3
    assert [request.path for request in desk.tracker.writes].count("/rest/bug/1") == 1


def test_a_write_that_never_arrives_fails_visibly_and_can_be_tried_again(desk):
    desk.tracker.fault = lambda request: "error-200" if request.is_write and request.path == "/rest/bug/2" else None
    for _ in range(7):
        desk.run(*PLAN, ok=None)
        desk.wait(hours=1)
    assert desk.states() == ["done", "done", "done", "failed", "done"]
    desk.tracker.fault = lambda request: None
    desk.regbot.run("actions", "approve", 4)
    assert_once(desk)


def test_a_lost_database_does_not_repeat_comments_or_bugs(desk):
    desk.regbot.configure(state_dir="first")
    desk.run(*PLAN)
    desk.regbot.configure(state_dir="second")
    desk.run(*PLAN)
    assert len(desk.tracker.writes) == 3
