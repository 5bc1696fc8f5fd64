"""The review queue, and regbot's record on a site."""

import re

import pytest

from chat import Chat
from measured_release import CAUSE, TEST, Release
from service import Service, configure_service

MOUNT = "error: mounting the scratch volume pvc-{} was refused by the hypervisor"
NAMED = "[sig-storage] snapshots survive the restart of their controller"


@pytest.fixture
def release(regbot):
    """Bugs 1 and 2 quote their causes, and bug 3 only names its test."""
    release = Release(regbot, days=4)
    for day in release.days:
        release.runs(day, 2, {TEST: CAUSE})
        release.runs(day, 1, {"it mounts": MOUNT.format(4100 + day)}, job="metal")
        release.runs(day, 3, job="azure")
    release.runs(3, 2, {NAMED: "error: the snapshot handle vanished from the catalogue"}, job="azure")
    release.bug()
    for number, summary, text in [(2, "Mounts fail", f"```\n{MOUNT.format(77)}\n```"), (3, NAMED, "It fails.")]:
        release.bug(number, summary=summary)
        release.bugs[-1]["comments"][0]["text"] = text
    release.sync()
    return release


def queue(regbot):
    return {item["bug"]: item for item in regbot.json("review", "--limit", 0)["items"]}


def page(regbot, path: str) -> str:
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            return service.request(path).text


def test_each_bug_is_asked_about_once_with_the_differences(regbot, release):
    items = queue(regbot)
    assert [(bug, item["runs"]) for bug, item in items.items()] == [(1, 8), (2, 4), (3, 2)]
    assert (items[1]["why"], items[1]["differences"]["same"]) == ("first", True)
    assert items[3]["why"] in ["doubtful", "candidate"]
    assert [items[2]["differences"][side] for side in ["only_in_run", "only_in_bug"]] == [["4100"], ["77"]]
    assert regbot.json("review", "--limit", 1)["waiting"] == 3
    assert regbot.json("review", "--since", "1m")["items"] == []


def test_an_answer_teaches_and_counts(regbot, release):
    items = queue(regbot)
    regbot.run("link", 1, items[1]["run"]["name"])
    regbot.run("unlink", 2, items[2]["run"]["name"])
    regbot.run("link", 3, items[3]["run"]["name"])
    release.runs(3, 1, {TEST: CAUSE})
    release.runs(3, 1, {"it mounts": MOUNT.format(4200)}, job="metal")
    regbot.run("sync")
    assert queue(regbot) == {}
    assert {bug["bug"]: bug["runs"] for bug in regbot.json("bugs")} == {1: 9, 3: 2}
    assert regbot.json("review")["record"]["sure"] == {"judged": 2, "right": 1}


def test_the_record_has_each_of_regbots_own_links_once(regbot, release):
    def record():
        return [regbot.json("review")["record"][key] for key in ["right", "judged"]]

    run = queue(regbot)[1]["run"]["name"]
    regbot.run("link", 1, run)
    regbot.run("link", 1, run)
    assert record() == [1, 1]
    regbot.run("unlink", 1, run)
    assert record() == [0, 1]
    regbot.run("link", 2, run)  # a person's own link is not regbot's
    assert record() == [0, 1]


def test_giving_a_run_to_another_bug_says_that_its_link_was_wrong(regbot, release):
    regbot.run("link", 3, queue(regbot)[1]["run"]["name"])
    assert regbot.json("review")["record"]["sure"] == {"judged": 1, "right": 0}


def test_chat_has_the_same_queue_without_restricted_bugs(regbot, release):
    release.bugs[1]["groups"] = ["security"]
    release.sync()
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            text = service.say("review")
            assert "2 links to review" in text and CAUSE in text and "pvc-77" not in text
            assert "Linked" in service.say(re.search(r"Yes: `/regbot (link 1 [^`]+)`", text)[1])
            assert re.search(r"1 link to review.* judged 1 link .* 1 was right", service.say("review"))


@pytest.mark.parametrize("answer, runs", [("link", [3]), ("unlink", [])])
def test_a_link_that_regbot_did_not_make_is_answered_in_a_run_with_several_faults(regbot, answer, runs):
    degraded = "error: upgrade 4100 timed out waiting for the condition: cluster operator {} is degraded"
    release = Release(regbot, days=1)
    release.runs(0, 3, {"it upgrades": degraded.format("ingress"), "it mounts": MOUNT.format(1)})
    release.bug()
    release.bugs[0]["comments"][0]["text"] = f"```\n{degraded.format('storage')}\n```"
    release.sync()
    [item] = queue(regbot).values()
    assert (item["why"], item["differences"]["only_in_run"]) == ("candidate", ["ingress"])
    assert "operator <mark>storage</mark> is" in page(regbot, "/run/" + item["run"]["name"])
    regbot.run(answer, 1, item["run"]["name"])
    assert [bug["runs"] for bug in regbot.json("bugs")] == runs and queue(regbot) == {}
    assert regbot.json("review")["record"]["judged"] == 0


def test_a_bug_that_only_names_the_test_is_shown_beside_the_printed_line(regbot):
    release = Release(regbot, days=1)
    place = "fail [example.com/storage/test/snapshots.go:66]: "
    release.runs(0, 3, {NAMED: place + "alert HandleVanished fired for 7894 seconds: the catalogue is locked"})
    release.bug(summary=NAMED)
    release.bugs[0]["comments"][0]["text"] = place + "alert QuotaUnset fired for 3644 seconds: no quota is configured"
    release.sync()
    text = regbot.text("review")
    assert "7894 seconds" in text and "shares only the test's name" in text and "Differs" not in text
    assert "7894 seconds: the catalogue is locked</pre>" in page(regbot, "/review")


def test_a_link_by_a_tests_name_is_shown_with_the_runs_failure(regbot, release):
    item = queue(regbot)[3]
    assert (item["basis"], item["text"]) == ("name", "error: the snapshot handle vanished from the catalogue")
    assert item["text"] + "</pre>" in page(regbot, "/review")
