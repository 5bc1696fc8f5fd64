"""Approving and undoing after things have moved on, with the real policies."""

import pytest
from bugzilla import Bugzilla
from triage_site import START, Site

FAULT = "error: the lighthouse registry cannot rotate its beacon table because the keeper lease is void"


@pytest.fixture
def site(regbot):
    """A lasting cluster, whose filing is proposed as action 1."""
    site = Site(regbot)
    with Bugzilla(now=f"{START:%Y-%m-%dT%H:%M:%SZ}") as site.tracker:
        site.tracker.connect(regbot)
        regbot.configure(policy={"file_component": "Node", "file_after": "1h"})
        regbot.now = "2024-03-02T00:00:00Z"
        site.other = site.tracker.file("Something else", "Unrelated words.")
        site.builds = [site.run({"beacons rotate": FAULT}) for _ in range(5)]
        site.sync()
        [filing] = regbot.json("actions")
        assert (filing["kind"], filing["state"]) == ("file", "proposed")
        site.cluster = filing["cluster"]
        yield site


def overtake(site, how):
    site.regbot.run(*{"link": ["link", site.other, site.cluster],
                      "mark": ["cluster", "mark", site.cluster, "infrastructure"]}[how])


@pytest.mark.parametrize("how", ["link", "mark"])
def test_a_filing_that_was_overtaken_cannot_be_approved(regbot, site, how):
    overtake(site, how)
    assert "no longer called for" in regbot.error("actions", "approve", 1)
    assert site.tracker.writes == []


@pytest.mark.parametrize("how, cause", [("link", "no runs left"), ("mark", "marked as infrastructure")])
def test_a_filing_that_was_overtaken_while_it_waited_is_dropped(regbot, site, how, cause):
    regbot.run("pause")
    regbot.run("file", site.cluster)
    overtake(site, how)
    regbot.run("resume")
    site.sync()
    filing = regbot.json("actions", "show", 1)
    assert filing["state"] == "dropped" and cause in filing["note"]
    assert list(site.tracker.bugs.all) == [site.other]


def test_a_comment_whose_runs_were_unlinked_is_not_sent_by_approving_all(regbot, site):
    regbot.configure(actions={"comment": "propose", "file": "off"})
    overtake(site, "link")
    site.sync()
    assert [each["kind"] for each in regbot.json("actions", "--state", "proposed")] == ["comment"]
    regbot.run("unlink", site.other, site.cluster)
    assert regbot.json("actions", "approve", "--all")["actions"] == []
    assert site.tracker.writes == []


@pytest.mark.parametrize("paused", [False, True])
def test_undoing_a_filing_gives_its_runs_back_and_a_person_can_file_anew(regbot, site, paused):
    filed = regbot.json("actions", "approve", 1)["actions"][0]["filed"]
    site.sync()
    assert site.links() == {build: [filed] for build in site.builds}
    if paused:
        regbot.run("pause")
    regbot.run("actions", "undo", 1)
    if paused:
        regbot.run("resume")
        site.sync()
        site.sync()
    assert site.links() == {} and site.clusters() == [site.builds]
    site.sync()
    assert regbot.json("actions", "--state", "waiting") == []
    assert [regbot.json("file", site.cluster)["filed"] for _ in range(2)] == [filed + 1] * 2


def test_a_subject_that_cannot_be_decided_is_named_and_holds_up_no_other(regbot, site):
    regbot.write("own/actions/file.mustache", "{{#never closed}}")
    regbot.configure(templates_dir="own")
    known = "fatal: the ferry scheduler lost its tide almanac during the midnight rollover"
    bug = site.tracker.file("Ferries stop", known)
    site.run({"ferries sail": known})
    [warning] = regbot.json("sync")["warnings"]
    assert f"cluster {site.cluster}" in warning and "actions/file" in warning
    assert len(site.tracker.bot_comments(bug)) == 1
