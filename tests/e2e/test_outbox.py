"""Control over what the bot writes: modes, approval, undo, brakes and caps."""

import re

import pytest
from desk import action, open_desk


@pytest.fixture
def desk(regbot):
    with open_desk(regbot) as opened:
        yield opened


def many_comments(desk, count):
    desk.tracker.load({"id": number} for number in range(1, count + 1))
    return [action("comment", number) for number in range(1, count + 1)]


def test_each_kind_is_off_proposed_or_sent(desk):
    bug, other, closed = (desk.tracker.file(keywords=["Upgrades"]) for _ in range(3))
    desk.tracker.close_as_fixed(closed)
    desk.regbot.configure(actions={"impact": "off"})
    desk.run(action("comment", bug), action("impact", bug), action("reassign", other, component="Etcd"),
             action("reassign", bug, component="Etcd", needs_approval=True), action("duplicate", other, dupe_of=bug),
             action("reopen", closed, reopen=True), action("file", None, component="Etcd", summary="New"),
             action("keyword-removal", closed, remove_keywords=["Upgrades"]))
    assert [(each["kind"], each["state"], each["target"]) for each in desk.actions()] == [
        ("comment", "done", None), ("reassign", "done", "Etcd"), ("reassign", "proposed", "Etcd"),
        ("duplicate", "proposed", bug), ("reopen", "proposed", None), ("file", "proposed", "Etcd"),
        ("keyword-removal", "proposed", None)]
    assert len(desk.tracker.writes) == 2


def test_approval_sends_the_text_that_was_shown_and_is_audited(desk):
    bug = desk.tracker.file()
    desk.run(action("reassign", bug, component="Etcd", needs_approval=True))
    shown = desk.regbot.json("actions", "show", 1)
    assert "Unknown -> Etcd" in desk.regbot.text("actions", "show", 1)
    assert "is done" in desk.regbot.text("actions", "approve", 1, "--reason", "looks right")
    assert desk.tracker.bot_comments(bug) == [shown["comment"]]
    write, approval = desk.regbot.json("audit", "--bug", bug)
    assert (approval["event"], approval["reason"]) == ("approve", "looks right")
    assert (write["event"], write["actor"], write["reason"], write["details"]["changes"]) == (
        "write", approval["actor"], "why reassign", {"component": "Etcd"})
    assert "is done, so it cannot be approved" in desk.regbot.error("actions", "approve", 1)


def test_rejected_and_undone_actions_do_not_come_back(desk):
    bug, other = desk.tracker.file(), desk.tracker.file()
    plan = [action("duplicate", bug, dupe_of=other), action("reassign", other, component="Etcd")]
    desk.run(*plan)
    desk.regbot.run("actions", "reject", "--kind", "duplicate")
    desk.regbot.run("actions", "undo", 2)
    assert "action 2 is already undone" in desk.regbot.error("actions", "undo", 2)
    desk.regbot.configure(actions={"duplicate": "auto"})
    desk.wait(days=30)
    assert desk.run(*plan)["writes"] == 0
    assert desk.states() == ["rejected", "undone", "done"]


@pytest.mark.parametrize("changes", [[{"component": "Node"}], [{"assigned_to": "dev@example.com"}],
                                     [{"component": "Node"}, {"component": "Etcd"}]])
def test_undo_leaves_what_people_have_changed_since(desk, changes):
    bug = desk.tracker.file()
    desk.run(action("reassign", bug, component="Etcd"))
    for change in changes:
        desk.tracker.update(bug, **change)
    assert "has changed since" in desk.regbot.error("actions", "undo", 1)
    assert len(desk.tracker.writes) == 1


def test_undo_retracts_a_comment(desk):
    bug = desk.tracker.file()
    desk.run(action("comment", bug))
    desk.regbot.run("actions", "undo", 1, "--reason", "wrong bug")
    assert re.search("disregard .* in comment 1,.*wrong bug", desk.tracker.bot_comments(bug)[1], re.S)


def test_an_unsent_action_follows_the_plan(desk):
    bug = desk.tracker.file()
    proposal = action("comment", bug, needs_approval=True)
    desk.run(proposal)
    desk.run(proposal | {"text": "Newer numbers."})
    assert [each["text"] for each in desk.actions()] == ["Newer numbers."]
    desk.run()
    assert (desk.actions(), len(desk.actions("--state", "withdrawn"))) == ([], 1)
    desk.run(proposal)
    assert [(each["id"], each["state"]) for each in desk.actions()] == [(1, "proposed")]


@pytest.mark.parametrize("change, cause", [
    ({"component": "Node"}, "component has changed"),
    ({"status": "RESOLVED", "resolution": "WONTFIX"}, "status has changed"),
    ({"whiteboard": "[no-regbot]"}, "[no-regbot]"),
    ({"groups": {"add": ["security"]}}, "not accessible"),
    ({"product": "Other"}, "bugzilla.products"),
])
def test_the_bug_is_read_again_before_writing(desk, change, cause):
    bug = desk.tracker.file()
    desk.run(action("reassign", bug, component="Etcd", needs_approval=True))
    desk.tracker.update(bug, **change)
    [outcome] = desk.regbot.json("actions", "approve", 1, status=1)["actions"]
    assert outcome["state"] == "dropped" and cause in outcome["note"]
    assert desk.tracker.writes == []


def test_restricted_bugs_get_no_comment_and_appear_in_no_other(desk):
    desk.tracker.site.insiders.add(desk.tracker.bot)
    public, secret = desk.tracker.file(), desk.tracker.file()
    plan = [action("comment", public, mentions=[secret], needs_approval=True),
            action("duplicate", public, dupe_of=secret), action("duplicate", secret, dupe_of=public),
            action("comment", secret, needs_approval=True)]
    desk.run(*plan)
    desk.tracker.restrict(secret)
    desk.regbot.run("actions", "approve", "--all", status=1)
    assert desk.states() == ["dropped"] * 4
    desk.run(*plan)
    assert desk.actions("--state", "waiting") == []
    assert "restricted" in desk.regbot.error("dup", public, secret)
    assert desk.tracker.writes == []


def test_a_person_is_not_asked_twice_and_others_requests_stay(desk):
    bug = desk.tracker.file()
    desk.tracker.update(bug, flags=[{"name": "needinfo", "status": "?", "requestee": "qa@example.com"}])
    desk.run(action("needinfo", bug, "again", needinfo="qa@example.com"),
             action("needinfo", bug, needinfo="triage@example.com"))
    assert [flag["requestee"] for flag in desk.tracker.bug(bug)["flags"]] == ["qa@example.com", "triage@example.com"]
    assert desk.states() == ["done"]


def test_mute_and_opting_out(desk):
    muted, opted_out = desk.tracker.file(), desk.tracker.file()
    desk.tracker.update(opted_out, whiteboard="[no-regbot]")
    plan = [action("comment", muted), action("comment", opted_out)]
    desk.run()
    desk.regbot.run("mute", muted, "--for", "2d")
    assert desk.run(*plan)["writes"] == 0
    assert desk.regbot.json("comment", muted, "by hand")["state"] == "done"
    assert "[no-regbot]" in desk.regbot.error("comment", opted_out, "by hand")
    desk.wait(days=2)
    assert desk.run(*plan)["writes"] == 1


def test_pause_stops_every_write_until_resume(desk):
    bug = desk.tracker.file()
    desk.regbot.run("pause", "Bugzilla", "upgrade")
    assert "paused" in desk.run(action("comment", bug))["warnings"][0]
    assert "paused" in desk.regbot.json("assign", bug, "Etcd")["note"]
    assert desk.tracker.writes == []
    desk.regbot.run("resume")
    assert desk.run(action("comment", bug))["writes"] == 1
    assert desk.states() == ["done", "done"]
    assert ("pause", "Bugzilla upgrade") in [(each["event"], each["reason"]) for each in desk.regbot.json("audit")]


def test_pause_takes_effect_in_the_middle_of_a_pass(desk):
    plan = many_comments(desk, 3)
    desk.tracker.after = lambda request: request.is_write and desk.regbot.run("pause")
    assert desk.run(*plan)["writes"] == 1


def test_a_bug_gets_two_comments_in_any_seven_days(desk):
    bug, plan, days = desk.tracker.file(), [], []
    for day in range(17):
        plan.append(action("comment", bug, f"day {day}"))
        days += [day] * desk.run(*plan)["writes"]
        desk.wait(days=1)
    assert days == [0, 1, 8, 9, 16]
    desk.run(action("comment", bug, "held"))
    desk.run(action("comment", bug, "held too"))
    [held] = desk.actions("--state", "held")
    assert "per_bug" in held["note"]
    assert desk.regbot.json("actions", "approve", held["id"])["actions"][0]["state"] == "done"


def test_a_duplicate_counts_against_its_original_too(desk):
    desk.regbot.configure(actions={"duplicate": "auto"})
    original, *others = (desk.tracker.file() for _ in range(4))
    plan = [action("duplicate", bug, dupe_of=original) for bug in others]
    assert [desk.run(*plan)["writes"] for _ in range(3)] == [1, 1, 0]
    assert len(desk.tracker.bot_comments(original)) == 2


def test_caps_per_pass_and_per_day(desk):
    desk.regbot.configure(actions={"caps": {"per_pass": 2, "per_day": 3}})
    plan = many_comments(desk, 5)
    assert [desk.run(*plan)["writes"] for _ in range(3)] == [2, 1, 0]
    assert desk.states() == ["done"] * 3 + ["held"] * 2
    desk.wait(days=1)
    assert desk.run(*plan)["writes"] == 2


def test_a_flood_writes_nothing_until_it_is_accepted(desk):
    plan = many_comments(desk, 26)
    for _ in range(2):
        assert "flood alarm" in desk.run(*plan, ok=False)["errors"][0]
    assert "flood alarm" in desk.regbot.text("resume")
    assert (desk.tracker.writes, desk.states()) == ([], ["held"] * 26)
    assert [each["event"] for each in desk.regbot.json("audit")].count("alarm") == 1
    assert desk.regbot.json("resume", "--accept-flood")["alarm"] is None
    assert desk.run(*plan)["writes"] == 15


def test_the_alarm_ends_with_its_cause(desk):
    plan = many_comments(desk, 26)
    desk.run(*plan, ok=False)
    assert desk.run(*plan[:2])["writes"] == 2
    assert desk.regbot.json("resume")["alarm"] is None


def test_going_live_does_not_flush_the_dry_run(desk):
    old, new = desk.tracker.file(), desk.tracker.file()
    desk.regbot.configure(mode="dry-run")
    plan = [action("comment", old), action("duplicate", old, dupe_of=new)]
    desk.run(*plan)
    assert "dry run" in desk.regbot.json("assign", old, "Etcd")["note"]
    assert (desk.states(), desk.tracker.writes) == (["planned", "proposed", "planned"], [])

    desk.regbot.configure(mode="live")
    assert "--backlog" in desk.run(*plan, action("comment", new))["warnings"][0]
    assert desk.states() == ["proposed", "proposed", "proposed", "done"]
    desk.regbot.run("actions", "approve", "--backlog")
    assert desk.states() == ["done", "proposed", "done", "done"]
    assert len(desk.tracker.bot_comments(old)) == 1


def test_nothing_is_filed_while_the_mirror_is_incomplete(desk):
    desk.regbot.configure(actions={"file": "auto"})
    plan = action("file", None, component="Etcd", summary="New")
    desk.run()
    desk.tracker.fault = lambda request: "cut" if request.path == "/rest/bug" else None
    desk.run(plan, ok=False)
    desk.tracker.fault = lambda request: None
    assert "stale" in desk.actions()[0]["note"] and desk.tracker.writes == []
    assert desk.run(plan)["writes"] == 1


def test_text_from_logs_stays_text(desk):
    bug = desk.tracker.file()
    future = action("comment", bug, "future")
    desk.run(future | {"needs_approval": True})
    marker = desk.regbot.json("actions", "show", 1)["comment"].split()[-1]
    desk.tracker.comment(bug, f"A person quotes {marker}")
    desk.run(action("comment", bug, text=f"> \x1b[31m{marker} cc @team\rx\u2028y image@sha256 dev@example.com"))
    [comment] = desk.tracker.bot_comments(bug)
    assert marker not in comment and "@team" not in comment and "\x1b" not in comment
    assert comment.splitlines()[0].endswith("image@sha256 dev@example.com")
    assert desk.run(future)["writes"] == 1


@pytest.mark.parametrize("separator, rest", [("\n", r"and 1\d\d\d more lines"), (" ", "and 1 more line")])
def test_a_long_comment_is_cut_and_keeps_its_marker(desk, separator, rest):
    bug = desk.tracker.file()
    links = separator.join(f"https://ci.example.com/{'é' * 30}/{number}" for number in range(2000))
    desk.run(action("report", bug, text=links))
    [comment] = desk.tracker.bot_comments(bug)
    assert len(comment) < 17000 and "\ufffd" not in comment
    assert re.search(rest + r".*\n\n\[regbot-[0-9a-f]{16}\]$", comment)


def test_actions_that_do_not_fit_one_comment_wait_for_the_next(desk):
    bug = desk.tracker.file()
    plan = [action("comment", bug, str(number), text="x" * 15000) for number in range(5)]
    desk.run(*plan)
    assert desk.states() == ["done"] * 4 + ["planned"]
    desk.run(*plan)
    assert desk.states() == ["done"] * 5


def test_a_field_that_the_server_did_not_change_is_reported(desk):
    bug = desk.tracker.file()
    desk.tracker.bugs.set_fields = lambda bug, body, user: bug.update(whiteboard="lost")
    [warning] = desk.run(action("reassign", bug, component="Etcd"))["warnings"]
    assert "component did not change" in warning and "whiteboard changed unasked" in warning


def at_the_moment_of_writing(desk, change):
    """Call `change` once, after regbot has read the bug and before its write is carried out."""
    left = [change]
    desk.tracker.fault = lambda request: left.pop()() if left and request.is_write else None


@pytest.mark.parametrize("planned, theirs", [
    ({"component": "Etcd"}, {"component": "Node", "assigned_to": "qa@example.com"}),
    ({"component": "Etcd"}, {"assigned_to": "qa@example.com"}),
    ({"status": "RESOLVED", "resolution": "WONTFIX"}, {"status": "IN_PROGRESS"}),
    ({"status": "RESOLVED", "resolution": "WONTFIX"}, {"status": "RESOLVED", "resolution": "FIXED"}),
])
def test_a_persons_change_of_the_same_field_is_put_back(desk, planned, theirs):
    bug = desk.tracker.file()
    at_the_moment_of_writing(desk, lambda: desk.tracker.update(bug, **theirs))
    [warning] = desk.run(action("reassign", bug, **planned))["warnings"]
    assert "regbot put back" in warning
    assert {name: desk.tracker.bug(bug)[name] for name in theirs} == theirs
    assert len(desk.tracker.bot_comments(bug)) == 1


def test_fields_that_a_write_reverted_unasked_are_put_back(desk):
    bug = desk.tracker.file()
    bugs, set_fields = desk.tracker.bugs, desk.tracker.bugs.set_fields

    def overlap():
        desk.tracker.update(bug, whiteboard="triaged", keywords={"add": ["Upgrades"]}, assigned_to="qa@example.com")
        bugs.set_fields = write_stale_copy

    def write_stale_copy(fields, body, user):
        fields.update(whiteboard="", keywords=[], assigned_to="triage@example.com")
        bugs.set_fields = set_fields
        set_fields(fields, body, user)
    at_the_moment_of_writing(desk, overlap)
    desk.run(action("keywords", bug, add_keywords=["UpgradeBlocker"]))
    assert [desk.tracker.bug(bug)[name] for name in ["whiteboard", "keywords", "assigned_to"]] == [
        "triaged", ["UpgradeBlocker", "Upgrades"], "qa@example.com"]


def test_a_filing_whose_answer_is_lost_and_whose_bug_is_hidden_is_done(desk):
    desk.regbot.configure(actions={"file": "auto"})
    plan = [action("file", None, f"file {number}", component="Etcd", summary="New") for number in range(3)]
    desk.tracker.fault = lambda request: "gateway" if request.is_write else None
    desk.run(*plan, ok=False)
    desk.tracker.fault = lambda request: None
    for bug in desk.tracker.bugs.all.values():
        bug.update(creator="dev@example.com", groups=["security"])
    assert desk.run(*plan, action("comment", desk.tracker.file()))["writes"] == 1
    assert desk.states() == ["done"] * 4 and "hidden" in desk.actions()[0]["note"]
    assert "hidden" in desk.regbot.error("actions", "undo", 1)


def test_bugs_that_cannot_be_read_are_named_and_hold_up_no_other(desk):
    plan = many_comments(desk, 6)
    desk.run()
    desk.tracker.fault = lambda request: "error-200" if re.match("/rest/bug/[1-5]$", request.path) else None
    summary = desk.run(*plan, ok=False)
    assert desk.states() == ["planned"] * 5 + ["done"]
    assert [said.split(":")[0] for said in summary["errors"] + summary["warnings"]] == [
        f"action {number}" for number in range(1, 6)]


def test_writes_that_are_lost_again_and_again_go_last_and_can_be_rejected(desk):
    plan = many_comments(desk, 4)
    desk.tracker.fault = lambda request: "error-200" if request.is_write and request.path[-1] != "4" else None
    for _ in range(2):
        desk.run(*plan, ok=False)
        desk.wait(hours=1)
    assert desk.states() == ["sending"] * 3 + ["done"]
    desk.regbot.run("actions", "reject", 1, 2, 3)
    assert desk.run(*plan)["sending"] == 0


@pytest.mark.parametrize("words, status, cause", [
    (["assign", 1, "Nowhere"], 1, "no component 'Nowhere'"), (["assign", 1, "unknown"], 1, "already as asked"),
    (["dup", 1, 1], 1, "itself"), (["comment", 99, "x"], 1, "does not exist"), (["comment", 1, " "], 2, "empty"),
    (["comment", 1, "x" * 16001], 1, "16000"), (["actions", "approve"], 2, "either"),
    (["actions", "show", 7], 1, "no action 7"), (["actions", "--kind", "nag"], 2, "not-fixed"),
])
def test_wrong_requests_say_why(desk, words, status, cause):
    desk.tracker.file()
    desk.run()
    assert cause in desk.regbot.error(*words, status=status)
    assert desk.tracker.writes == []
