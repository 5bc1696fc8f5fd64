"""One item that cannot be read, from any source, holds up no other, is named, and can be cleared."""

import pytest
from desk import action, open_desk
from gcs_server import BUCKET, GcsServer
from git_payloads import NIGHTLY, Release
from jenkins_server import JenkinsServer
from prow_runs import HOUR, NOW, Bucket, iso, seconds
from release_controller import ReleaseController
from stored import collect, only_run, runs

BROKEN = 1037


def unread(regbot):
    return [each["item"] for each in regbot.json("unread")]


def state(regbot):
    """Of the last source, as `status` shows it."""
    return regbot.text("status").splitlines()[-1].split()[2]


def settle(regbot):
    """A new fault fails two passes. Gives the third one's warnings."""
    for _ in range(2):
        regbot.run("sync", status=1)
    return " ".join(regbot.json("sync")["warnings"])


@pytest.fixture
def desk(regbot):
    with open_desk(regbot) as opened:
        opened.tracker.load({"id": number} for number in range(1001, 1071))
        yield opened


def in_details(topic):
    return lambda request: request.path.endswith(topic) and str(BROKEN) in request.target


def in_fields(request):
    asks_for_it = str(BROKEN) in request.get("id", str(BROKEN)) and int(request.get("v1", "0")) < BROKEN
    return request.path == f"/rest/bug/{BROKEN}" or (
        request.path == "/rest/bug" and asks_for_it and request.get("include_fields") != "id")


def break_bug(desk, where=in_details("/comment"), fault="error-200"):
    desk.tracker.fault = lambda request: fault if where(request) else None


@pytest.mark.parametrize("where, fault", [
    (in_details("/comment"), "error-200"), (in_details("/history"), "crash"), (in_details("/comment"), "hang-up"),
    (in_details("/comment"), "cut"), (in_fields, "error-200"), (in_fields, "gateway")])
def test_a_bug_that_crashes_the_server(regbot, desk, where, fault):
    break_bug(desk, where, fault)
    first = desk.run(action("comment", 1070), ok=False)
    assert f"bug {BROKEN}" in first["errors"][0] and first["writes"] == 1
    assert set(desk.mirror()) == set(range(1001, 1071)) - {BROKEN}

    regbot.run("sync", status=1)
    assert f"bug {BROKEN}" in regbot.text("sync") and f"bug {BROKEN}" in regbot.text("status")
    assert (unread(regbot), state(regbot)) == ([f"bug {BROKEN}"], "incomplete")

    desk.wait(days=1)
    regbot.run("sync")
    desk.tracker.fault = lambda request: None
    regbot.run("sync")
    assert BROKEN in desk.mirror() and (unread(regbot), state(regbot)) == ([], "ok")


def test_filing_waits_two_passes_for_a_broken_bug_and_no_longer(regbot, desk):
    regbot.configure(actions={"file": "auto"})
    break_bug(desk)
    plan = action("file", None, component="Node", summary="It fails", version="4.6")
    assert [desk.run(plan, ok=None)["writes"] for _ in range(3)] == [0, 0, 1]


def test_a_dismissed_item_is_quiet_and_still_tried(regbot, desk):
    break_bug(desk)
    regbot.run("sync", status=1)
    assert "no unread item" in regbot.error("unread", "dismiss", 103)
    assert regbot.text("unread", "dismiss", BROKEN) == f"Dismissed bug {BROKEN}.\n"
    assert regbot.json("sync")["warnings"] == [] and state(regbot) == "ok"
    assert "(dismissed)" in regbot.text("unread") and regbot.json("audit")[0]["event"] == "dismiss"
    desk.tracker.fault = lambda request: None
    regbot.run("sync")
    assert BROKEN in desk.mirror() and unread(regbot) == []


@pytest.mark.parametrize("broken_before", [False, True])
def test_a_broken_bug_that_is_restricted_does_not_stay_public(regbot, desk, broken_before):
    desk.tracker.site.insiders.add(desk.tracker.bot)
    regbot.run("sync")
    break_bug(desk)
    if broken_before:
        regbot.run("sync", status=1)
    desk.tracker.restrict(BROKEN)
    regbot.run("sync", status=1)
    assert desk.mirror()[BROKEN]["restricted"]
    report = regbot.text("report", "--format", "json")
    assert "1 unread" in report and str(BROKEN) not in report


def test_a_server_that_fails_for_every_bug_is_no_success(regbot, desk):
    break_bug(desk, lambda request: request.path.endswith("/comment"))
    for _ in range(8):
        regbot.run("sync", status=1)
    assert state(regbot) == "stale"
    desk.tracker.fault = lambda request: None
    regbot.run("sync")
    assert len(desk.mirror()) == 70 and unread(regbot) == []


@pytest.fixture
def bucket(regbot):
    made = Bucket(regbot)
    with GcsServer(made.root) as made.server:
        source = regbot.config["ci"][0] | {"url": f"{made.server.url}/{BUCKET}"}
        regbot.configure(ci=[source], network={"attempts": 1})
        yield made


@pytest.mark.parametrize("status", [401, 403, 500])
def test_a_run_that_is_refused_is_not_parked_in_silence(regbot, bucket, status):
    for build in "12":
        bucket.run("e2e", build=build)
    bucket.server.fail("e2e/2/", status)
    assert "e2e/2: " in settle(regbot)
    assert (list(runs(regbot)), unread(regbot), state(regbot)) == (["e2e/1"], ["e2e/2"], "incomplete")
    bucket.server.faults.clear()
    assert collect(regbot)["stored"] == 1 and state(regbot) == "ok"


def test_a_job_whose_runs_all_fail_holds_up_no_other(regbot, bucket):
    for build in range(1, 61):
        bucket.run("broken", build=str(build), passes=[])
    for build in range(1, 61):
        bucket.server.fail(f"broken/{build}/", 500)
    for build in range(1, 6):
        bucket.run("sound", build=str(build))
        assert collect(regbot, status=1)["stored"] == 1
    bucket.server.faults.clear()
    assert collect(regbot)["stored"] == 60


def test_a_file_that_came_too_late_for_its_run_is_read_after_all(regbot, bucket):
    bucket.run("e2e", failures={"a": "b"}, finished=seconds(NOW) - 2 * HOUR)
    bucket.server.fail("junit_e2e.xml", 503)
    settle(regbot)
    assert only_run(regbot)["partial"]
    bucket.server.faults.clear()
    regbot.now = iso(seconds(NOW) + HOUR)
    collect(regbot)
    assert list(only_run(regbot)["failures"]) == ["a"] and not only_run(regbot)["partial"]


@pytest.mark.parametrize("page, item", [("/job/a/api", "a"), ("/job/a/job/main/api", "a/main")])
def test_a_jenkins_folder_or_job_that_crashes(regbot, page, item):
    with JenkinsServer() as jenkins:
        regbot.now = NOW
        regbot.configure(ci=[{"name": "jenkins", "type": "jenkins", "url": jenkins.url}], network={"attempts": 1})
        for job in ["a/main", "b/main"]:
            jenkins.build(job, {"number": 1, "result": "SUCCESS", "timestamp": (seconds(NOW) - 2 * HOUR) * 1000})
        jenkins.fail(page, 500)
        assert f"{item}: " in settle(regbot)
        assert (list(runs(regbot)), unread(regbot)) == (["b/main/1"], [item])

        jenkins.fail(page.replace("/a/", "/b/"), 500)
        regbot.run("unread", "dismiss", "*")
        for _ in range(3):
            regbot.run("sync", status=1)


def test_broken_tags_and_streams_hold_up_no_other(regbot):
    release = Release(regbot)
    with ReleaseController() as controller:
        regbot.configure(payloads=[{"name": "amd64", "url": controller.url, "streams": ["gone-*", "gone", NIGHTLY]}],
                         network={"attempts": 1})
        good, *bad = (release.next_tag() for _ in range(4))
        for tag in [good, *bad]:
            controller.add(NIGHTLY, {"name": tag, "phase": "Accepted"})
        controller.faults = {f"release/{tag}": [500] * 9 for tag in bad}
        assert bad[0] in settle(regbot)
        assert [payload["name"] for payload in regbot.json("payloads")] == [good]
        assert set(unread(regbot)) == {*bad, "gone-*", "gone"}

        del controller.streams[NIGHTLY][bad[0]]
        controller.faults.clear()
        regbot.run("sync")
        assert set(unread(regbot)) == {"gone-*", "gone"}


def test_a_malformed_payload_file_shows_until_it_is_removed(regbot):
    Release(regbot).build()
    path = regbot.write("payloads/cut.json", "{")
    regbot.run("sync")
    assert (unread(regbot), state(regbot)) == (["cut.json"], "incomplete")
    path.unlink()
    regbot.run("sync")
    assert (unread(regbot), state(regbot)) == ([], "ok")
