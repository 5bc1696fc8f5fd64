"""Reading and every kind of write, on each flavour of the stand-in, or on the server that BUGZILLA_URL names."""

import uuid

import pytest
from desk import SERVERS, action, open_desk


@pytest.fixture(params=SERVERS)
def desk(regbot, request):
    with open_desk(regbot, request.param) as opened:
        regbot.configure(actions={kind: "auto" for kind in ["duplicate", "reopen", "file", "keyword-removal"]})
        yield opened


def undo(desk, kind):
    [done] = desk.actions("--kind", kind)
    result = desk.regbot.json("actions", "undo", done["id"])
    assert (result["state"], result["note"]) == ("done", None)


def assert_all_done(desk):
    assert {(each["state"], each["note"]) for each in desk.actions()} == {("done", None)}


def test_doctor_accepts_the_login_and_finds_everything(desk):
    [check] = [each for each in desk.regbot.json("doctor")["checks"] if each["kind"] == "tracker"]
    assert (check["ok"], check["notes"]) == (True, [])


def test_sync_follows_changes_and_disappearance(desk):
    tracker = desk.tracker
    moved, fixed, hidden = tracker.file("Café 🔥 fails", keywords=["Upgrades"]), tracker.file(), tracker.file("Secret")
    desk.run()
    first = desk.mirror()
    assert [first[moved][name] for name in ["summary", "component", "version", "keywords", "state", "assignee"]] == [
        "Café 🔥 fails", "Unknown", "4.6", ["Upgrades"], "open", "triage@example.com"]

    tracker.update(moved, component="Networking", see_also={"add": ["https://github.com/org/repo/pull/7"]},
                   depends_on={"add": [fixed]})
    tracker.close_as_fixed(fixed)
    tracker.restrict(hidden)
    desk.run()
    second = desk.mirror()
    assert [second[moved][name] for name in ["component", "pull_requests", "depends_on"]] == [
        "Networking", ["https://github.com/org/repo/pull/7"], [fixed]]
    assert second[fixed]["state"] == "fixed"
    assert (second[hidden]["accessible"], second[hidden]["summary"]) == (False, "")


def test_actions_on_one_bug_are_one_comment_sent_once(desk):
    bug = desk.tracker.file(keywords=["UpgradeBlocker", "ImpactStatementRequested"])
    plan = [action("comment", bug), action("impact", bug), action("reassign", bug, component="networking"),
            action("keywords", bug, add_keywords=["ImpactStatementProposed", "Upgrades", "NotOnThisSite"],
                   remove_keywords=["ImpactStatementRequested"]),
            action("needinfo", bug, needinfo="triage@example.com")]
    assert [desk.run(*plan)["writes"] for _ in range(2)] == [1, 0]
    assert_all_done(desk)

    [comment] = desk.tracker.bot_comments(bug)
    assert all(each["text"] in comment for each in plan) and comment.count("[regbot-") == len(plan)
    fields = desk.tracker.bug(bug)
    assert (fields["component"], fields["assigned_to"]) == ("Networking", "networking@example.com")
    assert fields["keywords"] == ["ImpactStatementProposed", "UpgradeBlocker", "Upgrades"]
    assert [flag["requestee"] for flag in fields["flags"]] == ["networking@example.com"]

    for kind in ["needinfo", "keywords", "reassign"]:
        undo(desk, kind)
    fields = desk.tracker.bug(bug)
    assert [fields[name] for name in ["component", "assigned_to", "keywords", "flags"]] == [
        "Unknown", "triage@example.com", ["ImpactStatementRequested", "UpgradeBlocker"], []]


@pytest.mark.parametrize("chosen_since", [None, "node@example.com"])
def test_undoing_a_move_keeps_the_qa_contact_that_a_person_chose(desk, chosen_since):
    bug = desk.tracker.file()
    desk.tracker.update(bug, qa_contact="etcd@example.com")
    desk.run(action("reassign", bug, component="Networking"))
    assert desk.tracker.bug(bug)["qa_contact"] != "etcd@example.com"
    if chosen_since:
        desk.tracker.update(bug, qa_contact=chosen_since)
    undo(desk, "reassign")
    assert desk.tracker.bug(bug)["qa_contact"] == (chosen_since or "etcd@example.com")


def test_duplicate_and_its_undo(desk):
    original, bug = desk.tracker.file(), desk.tracker.file()
    desk.run(action("duplicate", bug, dupe_of=original))
    assert_all_done(desk)
    assert desk.tracker.bug(bug)["dupe_of"] == original
    undo(desk, "duplicate")
    fields = desk.tracker.bug(bug)
    assert (fields["is_open"], fields["dupe_of"]) == (True, None)


def test_reopen_and_its_undo(desk):
    bug = desk.tracker.file()
    desk.tracker.close_as_fixed(bug)
    closed = desk.tracker.bug(bug)
    desk.run(action("reopen", bug, reopen=True))
    assert_all_done(desk)
    assert desk.tracker.bug(bug)["status"] in {"CONFIRMED", "ASSIGNED", "REOPENED"}
    undo(desk, "reopen")
    fields = desk.tracker.bug(bug)
    assert (fields["status"], fields["resolution"]) == (closed["status"], closed["resolution"])


def test_file_and_its_undo(desk):
    plan = action("file", None, key=f"file:{uuid.uuid4()}", component="Monitoring", summary="é" * 300, version="4.6",
                  add_keywords=["Upgrades"])
    desk.run(plan)
    assert_all_done(desk)
    [filed] = desk.actions()
    fields = desk.tracker.bug(filed["filed"])
    assert (filed["bug"], filed["target"]) == (None, "Monitoring")
    assert (fields["component"], len(fields["summary"]), fields["keywords"]) == ("Monitoring", 255, ["Upgrades"])
    assert fields["severity"] in {"normal", "medium"}
    undo(desk, "file")
    assert desk.tracker.bug(filed["filed"])["resolution"] in {"INVALID", "NOTABUG"}


def test_the_remaining_kinds(desk):
    bug = desk.tracker.file(keywords=["UpgradeBlocker"])
    desk.tracker.close_as_fixed(bug)
    desk.run(action("verified", bug), action("not-fixed", bug), action("report", bug),
             action("keyword-removal", bug, remove_keywords=["upgradeblocker"]))
    assert_all_done(desk)
    assert desk.tracker.bug(bug)["keywords"] == []
    assert len(desk.tracker.bot_comments(bug)) == 1


def test_commands_by_hand_write_at_once_and_follow_duplicates(desk):
    original, middle, bug = (desk.tracker.file() for _ in range(3))
    desk.tracker.update(middle, dupe_of=original)
    assert "is done" in desk.regbot.text("assign", bug, "machine", "config", "operator", "--reason", "its logs")
    assert desk.regbot.json("comment", bug, "Also on <b>metal</b> & \"vSphere\".")["state"] == "done"
    assert desk.regbot.json("dup", bug, middle)["target"] == original

    fields, comments = desk.tracker.bug(bug), desk.tracker.bot_comments(bug)
    assert (fields["component"], fields["assigned_to"], fields["dupe_of"]) == (
        "Machine Config Operator", "mco@example.com", original)
    assert len(comments) == 3 and "its logs" in comments[0] and 'Also on <b>metal</b> & "vSphere".' in comments[1]


def test_a_refused_part_does_not_lose_the_rest(desk):
    bug = desk.tracker.file()
    plan = [action("comment", bug), action("needinfo", bug, needinfo="nobody-by-that-name")]
    for _ in range(3):
        desk.run(*plan, ok=None)
    assert desk.states() == ["done", "failed"]
    assert "nobody-by-that-name" in desk.actions()[1]["note"]
    assert len(desk.tracker.bot_comments(bug)) == 1
