"""`regbot news`."""

import pytest

from chat import Chat
from measured_release import CAUSE, START, TEST, Release, tag
from prow_runs import DAY, iso
from service import Service, configure_service

LEDGER = "panic: ledger overflowed while summing quotas of suspended tenants"
MOUNT = "error: mounting the scratch volume was refused by the hypervisor"


@pytest.fixture
def release(regbot):
    """On the last day bug 1 breaks GCP, a new fault strikes Azure now and then, and the fix of bug 2 ships."""
    release = Release(regbot, days=11)
    release.ship(11, tag(11), "Flush the route table of the load balancer")
    release.ship(11, tag(11) + "1", "Bug 2: retry the mount")
    regbot.now = iso(START + 12 * DAY - 1)
    for day in range(12):
        release.runs(day, 4, {TEST: CAUSE} if day == 11 else None, passes=[] if day == 11 else [TEST])
        release.runs(day, 2, {"it mounts": MOUNT}, job="metal")
        release.runs(day, 2, {"it sums": LEDGER} if day == 11 else None, job="azure")
        release.runs(day, 2, job="azure", finished=START + day * DAY + 40000)
    release.bug()
    release.bug(2, summary="Mounts fail")
    release.bugs[-1]["comments"][0]["text"] = f"```\n{MOUNT}\n```"
    release.sync()
    return release


def test_it_names_what_broke_and_not_what_was_broken(regbot, release):
    gcp, azure = regbot.json("news")["broken"]
    assert (gcp["bug"], gcp["jobs"], gcp["tests"]) == (
        1, [{"job": "periodic-4.6-e2e-gcp-upgrade", "failed": 4}], [{"test": TEST, "failed": 4, "in_jobs": 1}])
    assert gcp["suspect"]["title"].startswith("Flush the route table")
    assert ("ledger" in azure["summary"], azure["is_new"], azure["runs"], azure["jobs"]) == (True, True, 2, [])
    assert [(fix["bug"], fix["change"]["title"]) for fix in regbot.json("news")["fixes"]] == [
        (2, "Bug 2: retry the mount")]
    assert regbot.json("news", "--limit", 1)["more_broken"] == 1

    regbot.now = iso(START + 13 * DAY)
    assert "nothing broke and no fix landed" in regbot.text("news")
    assert len(regbot.json("news", "--since", "3d")["broken"]) == 2


def test_the_terminal_chat_and_the_overview_say_the_same(regbot, release):
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            for text in [regbot.text("news"), service.say("news --since 1d"), service.request("/").text]:
                for fact in ["Newly broken", TEST, "e2e-gcp-upgrade", "acme/routes#111", "Fixes that landed"]:
                    assert fact in text


def test_a_restricted_bugs_damage_shows_without_it(regbot, release):
    release.bugs[0]["groups"] = ["security"]
    release.sync()
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            row = service.get("/api/v1/news")["broken"][0]
    assert (row["bug"], row.get("summary"), len(row["jobs"])) == (None, None, 1)


def test_a_rejected_payload_comes_with_its_causes(regbot, release):
    for day in [3, 11]:
        regbot.write(f"payloads/{tag(day)}-status.json", {"name": tag(day), "phase": "Rejected"})
    regbot.run("sync")
    [rejected] = regbot.json("news")["rejected"]
    assert (rejected["name"], rejected["failed"], rejected["runs"]) == (tag(11), 8, 10)
    assert "4 for bug 1: Upgrades hang on GCP" in regbot.text("news")


def test_an_old_bug_that_breaks_another_job_is_not_itself_the_news(regbot, release):
    release.runs(11, 4, {"it mounts": MOUNT}, job="azure", finished=START + 11 * DAY + 60000)
    regbot.run("sync")
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            for text in [service.say("news --since 1d"), service.request("/").text]:
                assert "1 job began to fail every run" in text
    assert "  1 job began to fail every run, with bug 2: Mounts fail" in regbot.text("news")
    assert "  Bug 1: Upgrades hang on GCP" in regbot.text("news")
