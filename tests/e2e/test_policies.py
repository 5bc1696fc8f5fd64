"""When regbot speaks, and when it keeps silent."""

import pytest
import measured_release
from bugzilla import Bugzilla
from bugzilla_site import BOT
from prow_runs import DAY, HOUR, Bucket, iso, seconds

START = "2020-09-01T00:00:00Z"
QUORUM = "etcdserver: mvcc backend quota exhausted while compacting revision history for member alpha"
BRIDGE = "E0901 gateway.go:41] pod ovnkube-node-x7k2p in openshift-ovn-kubernetes: bridge br-ex has no uplink port"
VOLUME = "attachdetach: cinder volume multiattach refused by hypervisor scheduler filter chain"
COMPONENTS = [{"name": "Networking", "repos": ["org/ovn-kubernetes"], "namespaces": ["openshift-ovn-kubernetes"]}]


class Release:
    """A CI and a live Bugzilla that move through the days together."""

    def __init__(self, regbot, tracker):
        regbot.now = tracker.now = START
        self.regbot, self.tracker, self.bucket = regbot, tracker, Bucket(regbot)
        tracker.connect(regbot)
        regbot.configure(components=COMPONENTS)

    def day(self, *runs, days=1):
        """Let days pass, each with `runs` (job suffix, count, what it holds); then sync."""
        for _ in range(days):
            now = seconds(self.regbot.now) + DAY
            self.regbot.now = self.tracker.now = iso(now)
            payload = f"4.6.0-0.nightly-{iso(now - DAY)[:10]}-060000"
            for job, count, content in runs:
                for i in range(count):
                    self.bucket.run(f"periodic-ci-4.6-e2e-{job}", finished=now - HOUR - i, payload=payload, **content)
        self.regbot.run("sync")

    def file(self, text, **fields):
        return self.tracker.file("It fails", f"The run printed:\n\n```\n{text}\n```", **fields)

    def waiting(self, kind):
        return [a for a in self.regbot.json("actions") if a["kind"] == kind and a["state"] == "proposed"]


def failing(text, job="aws-ovn", count=3, test="it works", **content):
    return job, count, {"failures": {test: text}, **content}


def passing(job="aws-ovn", count=3):
    return job, count, {}


@pytest.fixture
def release(regbot):
    with Bugzilla("redhat") as tracker:
        yield Release(regbot, tracker)


def test_the_first_sighting_is_told_once_with_its_evidence(release):
    bug = release.file(QUORUM)
    release.day(failing(QUORUM, count=2), passing(count=6))
    release.regbot.run("sync")
    release.day(failing(QUORUM, count=2), passing(count=6))
    [comment] = release.tracker.bot_comments(bug)
    assert "2 of 8 runs (25%; 95% interval 7% to 59%)" in comment
    assert "2 of 8 in periodic-ci-4.6-e2e-aws-ovn" in comment
    assert f"> {QUORUM}" in comment and "https://prow.example.com/" in comment


def test_failures_in_pull_requests_alone_give_no_rate(release):
    bug = release.file(QUORUM)
    release.day(failing(QUORUM, pull=7))
    [comment] = release.tracker.bot_comments(bug)
    assert "pull requests" in comment and "%" not in comment


def test_jobs_are_counted_since_the_onset_like_the_rate_above_them(release):
    bug = release.file(QUORUM)
    release.day(passing(count=5), days=6)
    release.day(failing(QUORUM, count=5), days=3)
    [comment] = release.tracker.bot_comments(bug)
    assert "Since it began: 15 of 15 runs" in comment and "15 of 15 in periodic-ci-4.6-e2e-aws-ovn" in comment


def test_a_first_sighting_says_when_the_failures_have_stopped(release):
    bug = release.file(QUORUM)
    for _ in range(3):
        release.bucket.run("periodic-ci-4.6-e2e-aws-ovn", payload="4.6.0-0.nightly-2020-08-30-060000",
                           finished=seconds(START) - DAY, failures={"it works": QUORUM})
    release.day(passing(count=5), days=8)
    [comment] = release.tracker.bot_comments(bug)
    assert "that has stopped" in comment and "While it lasted: 3 of 3 runs" in comment


def test_a_match_through_a_restricted_duplicate_names_neither_it_nor_this_bugs_text(release):
    bug, hidden = release.file(VOLUME), release.file(QUORUM, groups=["security"])
    release.tracker.site.insiders.add(BOT)
    release.tracker.update(hidden, dupe_of=bug)
    release.day(failing(QUORUM))
    [comment] = release.tracker.bot_comments(bug)
    assert "matched a duplicate or clone of this bug" in comment and f"bug {hidden}" not in comment


def test_a_new_variant_is_news(release):
    bug = release.file(QUORUM)
    release.day(failing(QUORUM), passing(), passing("gcp-ovn"))
    release.day(failing(QUORUM), passing(), passing("gcp-ovn"), days=3)
    assert len(release.tracker.bot_comments(bug)) == 1
    release.day(failing(QUORUM, "gcp-ovn"))
    assert "now also strikes jobs with platform gcp" in release.tracker.bot_comments(bug)[1]


def test_a_clear_rise_is_news(release):
    bug = release.file(QUORUM)
    release.day(failing(QUORUM, count=1), passing(count=9), days=6)
    release.day(failing(QUORUM, count=7), passing(count=3), days=7)
    assert "has become more frequent" in release.tracker.bot_comments(bug)[1]


@pytest.mark.parametrize("every, comments", [("7d", 3), ("0", 1)])
def test_a_steady_failure_gets_at_most_a_weekly_summary(release, every, comments):
    release.regbot.configure(policy={"summary_every": every})
    bug = release.file(QUORUM)
    for _ in range(9):
        release.day(failing(QUORUM, count=2), passing(count=1), days=2)
    assert len(release.tracker.bot_comments(bug)) == comments


@pytest.mark.parametrize("later_runs, suggestions", [([passing(count=1)], 1), ([], 0)])
def test_closing_is_suggested_once_and_only_if_the_jobs_kept_running(release, later_runs, suggestions):
    bug = release.file(QUORUM)
    release.day(failing(QUORUM, count=4), passing(count=2))
    release.day(*later_runs, days=31)
    release.day(*later_runs, days=8)
    assert sum("consider closing" in text for text in release.tracker.bot_comments(bug)) == suggestions


@pytest.mark.parametrize("together", [False, True])
def test_signatures_on_separate_runs_are_two_faults(release, together):
    bug = release.file(QUORUM)
    release.tracker.comment(bug, f"And here:\n```\n{VOLUME}\n```")
    both = ("aws-ovn", 6, {"failures": {"it works": QUORUM, "it mounts": VOLUME}})
    release.day(*([both] if together else [failing(QUORUM, count=6), failing(VOLUME, count=6, test="it mounts")]))
    assert ("two faults" in release.tracker.bot_comments(bug)[0]) != together


def network_fault(release, journal=BRIDGE, test="it works"):
    release.day(failing(QUORUM, count=12, test=test, journal=journal + "\n"), passing("aws-sdn", 20))


def test_two_kinds_of_evidence_move_a_bug_once(release):
    bug = release.file(QUORUM, component="Etcd")
    network_fault(release)
    moved = release.tracker.bug(bug)
    assert (moved["component"], moved["assigned_to"]) == ("Networking", "networking@example.com")
    assert "bridge br-ex" in release.tracker.bot_comments(bug)[0]
    release.tracker.update(bug, component="Node")
    network_fault(release)
    assert release.tracker.bug(bug)["component"] == "Node" and len(release.tracker.bot_comments(bug)) == 1


def test_one_kind_of_evidence_moves_nothing(release):
    bug = release.file(QUORUM, component="Etcd")
    network_fault(release, journal="")
    assert release.tracker.bug(bug)["component"] == "Etcd"


def test_a_test_tag_is_evidence(release):
    bug = release.file(QUORUM, component="Etcd")
    network_fault(release, journal="", test="[bz-Networking] it works")
    assert release.tracker.bug(bug)["component"] == "Networking"


@pytest.mark.parametrize("path", [["Networking", "Etcd"], ["Node", "Monitoring", "Etcd"]])
def test_a_bug_that_people_passed_around_gets_the_evidence_and_stays(release, path):
    bug = release.file(QUORUM, component=path[0])
    for component in path[1:]:
        release.tracker.now = iso(seconds(release.tracker.now) + HOUR)
        release.tracker.update(bug, component=component)
    network_fault(release)
    assert release.tracker.bug(bug)["component"] == "Etcd" and not release.waiting("reassign")
    assert "evidence points to Networking" in release.tracker.bot_comments(bug)[0]


def test_after_one_move_by_a_person_a_person_decides(release):
    bug = release.file(QUORUM, component="Node")
    release.tracker.update(bug, component="Etcd")
    network_fault(release)
    assert [action["target"] for action in release.waiting("reassign")] == ["Networking"]


def regression_in_routes(regbot, changes, **fields):
    """The proposed moves of a bug whose fault begins on day 5, with a journal line that names Routes' namespace."""
    history = measured_release.Release(regbot, changes=changes)
    regbot.configure(components=[{"name": "Routes", "repos": ["acme/routes"], "namespaces": ["acme-routes"]}])
    for day in history.days:
        history.runs(day, 1)
        if day >= 5:
            history.runs(day, 4, {"it works": measured_release.CAUSE}, journal="E0901 a.go:1] acme-routes: failed\n")
        else:
            history.runs(day, 4)
    history.bug(component="Etcd", **fields)
    history.sync()
    return [(action["target"], action["state"]) for action in regbot.json("actions") if action["kind"] == "reassign"]


@pytest.mark.parametrize("title, moves", [("Flush the virtual table", [("Routes", "proposed")]), ("Tidy up", [])])
def test_a_leading_suspect_counts_only_for_what_it_changed_and_a_person_decides(regbot, title, moves):
    assert regression_in_routes(regbot, {5: title}) == moves


def test_a_bug_whose_merged_fix_failed_may_move_and_a_person_decides(regbot):
    assert regression_in_routes(regbot, {8: "Bug 1: try again"}, status="ON_QA") == [("Routes", "proposed")]


@pytest.mark.parametrize("text, test, component", [
    (f"{QUORUM}\nlast event: pod a in openshift-etcd", "it works", "Etcd"),
    (QUORUM, "[bz-Etcd] it works", "Etcd"),
    (QUORUM, "it works", "Networking"),
])
def test_a_new_bug_goes_by_the_scope_only_when_the_failure_names_no_owner(release, text, test, component):
    release.regbot.configure(components=[*COMPONENTS, {"name": "Etcd", "namespaces": ["openshift-etcd"]}])
    release.day(failing(text, count=4, test=test), passing("aws-sdn", 7), days=3)
    assert [action["target"] for action in release.waiting("file")] == [component]


def test_the_symptom_is_the_duplicate_even_if_it_came_first(release):
    symptom, cause = release.file(QUORUM), release.file(BRIDGE)
    network_fault(release)
    assert [(action["bug"], action["target"]) for action in release.waiting("duplicate")] == [(symptom, cause)]


@pytest.mark.parametrize("related", [False, True])
def test_of_two_bugs_with_one_text_the_later_is_the_duplicate_unless_they_are_related(release, related):
    first, second = release.file(QUORUM), release.file(QUORUM)
    if related:
        release.tracker.update(second, depends_on={"add": [first]})
    release.day(failing(QUORUM, count=6), passing())
    assert [(a["bug"], a["target"]) for a in release.waiting("duplicate")] == ([] if related else [(second, first)])


def test_a_closed_bug_with_no_known_fix_is_told_and_not_reopened(release):
    bug = release.file(QUORUM)
    release.tracker.close_as_fixed(bug)
    release.day(failing(QUORUM), passing(), days=2)
    assert release.tracker.bot_comments(bug) == []
    release.day(failing(QUORUM), passing(), days=3)
    assert "leaves the bug closed" in release.tracker.bot_comments(bug)[0] and not release.waiting("reopen")


def test_a_blocker_gets_its_statement_question_and_keywords_in_one_write(release):
    bug = release.file(QUORUM, keywords=["UpgradeBlocker"])
    for _ in range(3):
        release.day(failing(QUORUM, "aws-ovn-upgrade"), passing("aws-ovn-upgrade"))
    [comment] = release.tracker.bot_comments(bug)
    fields = release.tracker.bug(bug)
    assert "Who is impacted?" in comment and [flag["requestee"] for flag in fields["flags"]] == [fields["assigned_to"]]
    assert set(fields["keywords"]) == {"UpgradeBlocker", "Upgrades", "ImpactStatementRequested"}


def test_keywords_follow_the_stage_and_what_a_person_removed_stays_off(release):
    bug = release.file(VOLUME, keywords=["ImpactStatementRequested", "Upgrades"])
    release.tracker.update(bug, keywords={"add": ["ImpactStatementProposed"], "remove": ["Upgrades"]})
    release.day()
    [removal] = release.waiting("keyword-removal")
    release.regbot.run("actions", "approve", removal["id"])
    release.day()
    assert set(release.tracker.bug(bug)["keywords"]) == {"UpgradeBlocker", "ImpactStatementProposed"}


def test_a_new_regression_in_upgrades_is_proposed_as_a_blocker(release):
    bug = release.file(QUORUM)
    release.day(passing("aws-ovn-upgrade", 5), passing(count=5), days=6)
    release.day(failing(QUORUM, "aws-ovn-upgrade", 5), passing(count=5), days=4)
    assert [action["bug"] for action in release.waiting("keywords")] == [bug]
    assert release.tracker.bug(bug)["keywords"] == []


@pytest.mark.parametrize("keywords, removals", [([], 1), (["UpdateRecommendationsBlocked"], 0)])
def test_a_long_closed_bug_loses_its_blocker_keyword_unless_it_blocked(release, keywords, removals):
    bug = release.file(VOLUME, keywords=["UpgradeBlocker", *keywords])
    release.tracker.close_as_fixed(bug)
    release.day(days=59)
    assert not release.waiting("keyword-removal")
    release.day(days=2)
    assert len(release.waiting("keyword-removal")) == removals


def test_the_blocker_queue_goes_by_stage_and_age(release):
    dependency, old = release.file(VOLUME), release.file(VOLUME, keywords=["UpgradeBlocker", "Upgrades"])
    release.day(days=2)
    asked = release.file(VOLUME, keywords=["UpgradeBlocker", "Upgrades", "ImpactStatementRequested"])
    young = release.file(VOLUME, keywords=["UpgradeBlocker", "Upgrades"])
    release.tracker.update(old, depends_on={"add": [dependency]})
    release.day()
    queue = release.regbot.json("blockers")
    assert [(row["bug"], row["stage"], row["age"], row["open_dependencies"]) for row in queue] == [
        (old, "suspected", 3 * DAY, [dependency]), (young, "suspected", DAY, []), (asked, "requested", DAY, [])]


def test_a_lasting_cluster_is_filed_once_and_its_bug_takes_the_runs(release):
    release.regbot.configure(actions={"file": "auto"})
    network_fault(release)
    assert release.tracker.bugs.all == {}
    for _ in range(4):
        network_fault(release)
    [bug] = release.tracker.bugs.all
    assert release.tracker.bug(bug)["component"] == "Networking"
    [description] = release.tracker.bot_comments(bug)
    assert QUORUM in description and "Rate: " in description
    assert all(run["bugs"] == [bug] for run in release.regbot.json("runs") if run["result"] == "failure")


def test_nothing_is_filed_while_the_copy_of_the_tracker_is_stale(release):
    network_fault(release)
    release.tracker.fault = lambda request: "error-200"
    release.regbot.now = iso(seconds(release.regbot.now) + 2 * DAY)
    release.bucket.run("periodic-ci-4.6-e2e-aws-ovn", failures={"it works": QUORUM}, journal=BRIDGE + "\n")
    release.regbot.run("sync", status=1)
    assert release.regbot.json("actions") == []
    assert "stale" in release.regbot.error("file", release.regbot.json("clusters")[0]["id"])
    release.tracker.fault = lambda request: None
    release.day()
    assert len(release.waiting("file")) == 1


def test_a_cluster_with_no_owner_waits_for_a_person(release):
    release.day(failing(VOLUME), passing(), days=3)
    [cluster] = release.regbot.json("clusters")
    assert not release.waiting("file")
    assert "--component" in release.regbot.error("file", cluster["id"], status=2)
    filed = release.regbot.json("file", cluster["id"], "--component", "node", "--summary", "Volumes stay detached")
    bug = release.tracker.bug(filed["filed"])
    assert (bug["component"], bug["summary"]) == ("Node", "Volumes stay detached")


def test_a_payload_source_that_was_never_read_holds_up_only_what_needs_it_and_not_for_ever(release):
    release.regbot.configure(payloads=[{"name": "nightly", "url": "absent"}])
    bug = release.file(QUORUM, keywords=["UpgradeBlocker"])
    release.bucket.run("periodic-ci-4.6-e2e-aws", failures={"it works": QUORUM})
    assert "waits until nightly has been read" in release.regbot.run("sync", status=1).stdout
    [sighting] = release.tracker.bot_comments(bug)
    assert QUORUM in sighting and "Who is impacted?" not in sighting
    release.regbot.now = iso(seconds(START) + 7 * HOUR)
    release.regbot.run("sync", status=1)
    assert [action["bug"] for action in release.regbot.json("actions") if action["kind"] == "impact"] == [bug]
