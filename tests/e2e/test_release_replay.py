"""The simulated release, day by day in live mode, among people who overrule the bot."""

import json

import simulated_release
from bugzilla import Bugzilla
from bugzilla_site import BOT
from prow_runs import DAY, iso, seconds

ANSWERED, MOVED, RESTRICTED, DUPLICATE = 1001, 1002, 1003, 1004
OLD_COMPONENT = "Machine Config Operator"


def people_file_and_resolve(tracker, bugs):
    for bug in bugs:
        if bug["creation_time"] <= tracker.now and bug["id"] not in tracker.bugs.all:
            moves = [entry for entry in bug["history"] if entry["changes"][0]["field_name"] == "component"]
            tracker.load([bug | {"status": "NEW", "resolution": "", "is_open": True, "history": moves,
                                 "last_change_time": tracker.now}])
        if bug["status"] != "NEW" and bug["last_change_time"] <= tracker.now:
            tracker.update(bug["id"], **{key: bug[key] for key in ["status", "resolution"] if bug[key]})
            bug["status"] = "NEW"


def people_react(tracker, done):
    """Each does their thing once, and `done` notes the day."""
    known = tracker.bugs.all
    if MOVED in known and "moved back" not in done and tracker.bug(MOVED)["component"] != OLD_COMPONENT:
        tracker.update(MOVED, component=OLD_COMPONENT)
        done["moved back"] = tracker.now
    if ANSWERED in known and "answered" not in done and tracker.bug(ANSWERED)["flags"]:
        tracker.answer_needinfo(ANSWERED, "An administrator has to reboot the masters.")
        done["answered"] = tracker.now
    if RESTRICTED in known and "restricted" not in done and len(tracker.bot_comments(RESTRICTED)) == 1:
        tracker.restrict(RESTRICTED)
        done["restricted"] = tracker.now


def test_the_bot_yields_and_stays_quiet(regbot, tmp_path):
    truth = simulated_release.lay_out(tmp_path / "release")
    simulated_release.connect(regbot, tmp_path / "release")
    bugs = json.loads((tmp_path / "release" / "bugs.json").read_text())["bugs"]
    done = {}
    with Bugzilla("redhat") as tracker:
        tracker.connect(regbot)
        for days_left in range(27, -1, -1):
            tracker.now = regbot.now = iso(seconds(truth["now"]) - days_left * DAY)
            people_file_and_resolve(tracker, bugs)
            people_react(tracker, done)
            regbot.run("sync")

        assert set(done) == {"moved back", "answered", "restricted"}
        assert tracker.bug(MOVED)["component"] == OLD_COMPONENT
        assert tracker.bug(ANSWERED)["flags"] == []
        assert len(tracker.bot_comments(RESTRICTED)) == 1
        assert f"bug {RESTRICTED}" not in "".join(tracker.bot_comments(DUPLICATE))
        for bug in bugs:
            times = [seconds(c["creation_time"]) for c in tracker.comments(bug["id"]) if c["creator"] == BOT]
            assert all(third - first >= 7 * DAY for first, third in zip(times, times[2:])), bug["id"]

        actions = regbot.json("actions")
        regbot.run("actions", "approve", *(action["id"] for action in actions if action["kind"] == "reopen"))
        regbot.run("sync")
        assert tracker.bug(1008)["is_open"] and len(tracker.bot_comments(1008)) == 1

    sent = {(action["bug"], action["kind"]) for action in actions if action["state"] == "done"}
    waiting = {(action["bug"], action["kind"]) for action in actions if action["state"] == "proposed"}
    assert {(1001, "impact"), (1002, "reassign"), (1002, "not-fixed"), (1006, "verified")} <= sent
    assert {(1008, "reopen"), (None, "file")} <= waiting
    assert not {action["bug"] for action in actions} & {1009, 1010, 1011}
    assert not {(1006, "not-fixed"), (1002, "verified"), (1007, "verified")} & sent
