"""`impact`, `answer` and `bug`."""

import re
import sqlite3

import pytest
import yaml

from measured_release import CAUSE, HUNG, START, TEST, Release, tag
from program import Regbot
from prow_runs import DAY, HOUR, iso

DISRUPTION = {"API stays available": "API was unreachable during disruption for at least 1m30s of 52m"}


def regression(regbot, *comments, **fields):
    """From day 6, three of four upgrades on GCP hang."""
    release = Release(regbot, changes={3: "Update OWNERS", 6: "Flush the route table of the load balancer"})
    for day in release.days:
        broken = 3 * (day >= 6)
        release.runs(day, broken, {TEST: HUNG} | DISRUPTION, duration=3 * HOUR)
        release.runs(day, 4 - broken)
        release.runs(day, 2, job="aws-upgrade")
    release.bug(1, *comments, **fields)
    return release


@pytest.fixture(scope="module")
def synced(tmp_path_factory):
    regbot = Regbot(tmp_path_factory.mktemp("impact"))
    release = regression(regbot, "Is there a workaround?", "> a workaround in a quotation",
                         "Workaround:\n\n  oc delete pod router\n\nThat is all.")
    release.runs(8, 2, {TEST: HUNG}, pull=5)
    release.runs(8, 2, result="aborted")
    release.sync()
    return regbot


def test_statement_answers_from_evidence(synced):
    impact = synced.json("impact", 1)
    assert impact["scope"] == {"platform": ["gcp"]}
    assert (impact["rate"]["matched"], impact["rate"]["runs"]) == (18, 24)  # no presubmits, no aborted runs
    assert impact["onset"]["earliest"] <= tag(6) <= impact["onset"]["latest"]
    assert impact["regression"] == "yes"
    assert impact["recommendation"]["verdict"] == "declare-risk"
    assert [question["question"] for question in impact["questions"]] == ["who", "impact", "remediation"]
    for sentence in ["18 of 24 runs (75%, 95% interval 55% to 88%)", "platform aws (0 of 12)", "not the fleet",
                     "From: 4.5.8 (18 of 24)", "18 upgrades hung and 0 completed", "ingress degraded (18)",
                     "typically 1m30s", "take 3h on average, and passing ones 1h", "Fails along with it in 18 of 18",
                     "> Workaround: oc delete pod router (comment 3)", "acme/routes#106"]:
        assert sentence in impact["statement"]
    assert len(impact["workarounds"]) == 1
    assert impact["statement"].count("\n") <= 36


def test_five_questions_split_the_first(synced):
    headings = re.findall(r"^\w.*\?$", synced.text("impact", 1, "--form", "five-questions"), re.MULTILINE)
    assert len(headings) == 5 and headings[1] == "Which types of clusters?"
    assert "five-questions" in synced.error("impact", 1, "--form", "six", status=2)


def test_fleet_estimate_and_threshold_come_from_the_site(synced):
    assert synced.json("impact", 1)["fleet"] is None
    synced.configure(impact={"fleet": {"platform": {"gcp": "10%"}}, "declare_rate": 0.95})
    impact = synced.json("impact", 1)
    synced.configure(impact={"declare_rate": "70%"})
    unclear = synced.json("impact", 1)
    synced.configure(impact={})
    assert impact["fleet"]["rate"] == pytest.approx(0.075)
    assert "Estimate, not a measurement: 10% of the fleet" in impact["statement"]
    assert impact["recommendation"]["verdict"] == "do-not-declare"
    assert unclear["recommendation"]["verdict"] == "need-more-runs"


def test_blocked_edge(synced):
    edge = yaml.safe_load(synced.text("impact", 1, "--blocked-edge"))
    assert edge["to"] == "VERSION" and edge["name"] == "UpgradesHangOnGCP" and edge["url"].startswith("https://")
    assert edge["matchingRules"] == [{"type": "Always"}] and "fixedIn" not in edge
    assert [bool(re.search(edge["from"], version)) for version in ["4.5.8+amd64", "4.50.1+amd64", "14.5.1+arm64"]] == [
        True, False, False]

    synced.configure(impact={"promql": {"platform": {"gcp": 'provider{type="GCP"}\nor 0 * provider'}}})
    text = synced.text("impact", 1, "--blocked-edge", "--to", "4.6.1", "--url", "https://bugs.example.com/1")
    synced.configure(impact={})
    edge = yaml.safe_load(text)
    assert (edge["to"], edge["url"]) == ("4.6.1", "https://bugs.example.com/1")
    assert edge["matchingRules"] == [
        {"type": "PromQL", "promql": {"promql": 'max(provider{type="GCP"}\nor 0 * provider)'}}]
    assert "https" in synced.error("impact", 1, "--blocked-edge", "--url", "http://plain.example.com", status=2)
    assert "version" in synced.error("impact", 1, "--blocked-edge", "--to", "latest", status=2)
    assert "nightly" in synced.error("impact", 1, "--blocked-edge", "--to", tag(11), status=2)


def test_a_blocked_edge_leads_to_the_release_that_was_made_of_an_affected_nightly(regbot):
    release = regression(regbot)
    for name, day in [("4.6.0", 2), ("4.6.1", 7), ("4.6.2", 9)]:
        regbot.write(f"payloads/{name}.json", {"spec": {"tags": []}, "metadata": {
            "name": name, "creationTimestamp": iso(START + day * DAY + HOUR),
            "annotations": {"release.openshift.io/from-release": f"registry.example.com/ocp/release:{tag(day)}"}}})
    release.sync()
    assert yaml.safe_load(regbot.text("impact", 1, "--blocked-edge"))["to"] == "4.6.2"


def test_a_persons_answer_wins(synced):
    before = synced.json("impact", 1)
    synced.run("answer", 1, "regression", "No,", "4.5 does it too")
    synced.run("answer", 1, "Remediation", "Reboot the node.")
    after = synced.json("impact", 1)
    assert after["regression"] == "no" and after["recommendation"]["verdict"] == "do-not-declare"
    assert "No, 4.5 does it too" in after["statement"] and "oc delete pod" not in after["statement"]
    assert [question["question"] for question in after["questions"]] == ["who", "impact"]
    assert after["fingerprint"] != before["fingerprint"]

    for question in ["regression", "remediation"]:
        synced.run("answer", 1, question, "--clear")
    assert synced.json("impact", 1) == before


@pytest.mark.parametrize("args, status, message", [
    (["answer", 1, "colour", "blue"], 2, "choose from who"),
    (["answer", 1, "regression", "nothing new"], 2, "yes, no or unknown"),
    (["answer", 1, "who"], 2, "--clear"),
    (["answer", 1, "who", "x" * 1001], 2, "at most 1000"),
    (["answer", 7, "who", "all"], 1, "7"),
    (["impact", 7], 1, "7"),
    (["bug", "c0000000"], 1, "c0000000"),
    (["bug", 1, "--release", "9.9"], 1, "9.9"),
])
def test_wrong_requests_name_the_cause(synced, args, status, message):
    assert message in synced.error(*args, status=status)


@pytest.mark.parametrize("section, message", [
    ({"fleet": {"platform": {"gcp": "lots"}}}, "fleet.platform.gcp"),
    ({"fleet": {"platform": {"gcp": 5}}}, "0.05 or 5%"),
    ({"fleet": {"platform": {"gcp": 0.7, "aws": 0.7}}}, "140%"),
    ({"promql": {"platform": "gcp"}}, "promql.platform"),
    ({"hung_pattern": "("}, "hung_pattern"),
    ({"operator_patterns": [{"state": "down", "pattern": "is down"}]}, "parentheses"),
])
def test_wrong_configuration_names_the_key(regbot, section, message):
    regbot.configure(impact=section)
    assert message in regbot.error("shifts")


def test_bug_summary(synced):
    bug = synced.json("bug", 1)
    assert [point["matched"] for point in bug["series"]] == [0] * 6 + [3] * 6
    cells = [cell for row in bug["grid"]["rows"] for cell in row["cells"] if cell["runs"]]
    assert [(cell["column"], cell["matched"], cell["in_scope"]) for cell in cells] == [
        ("aws", 0, False), ("gcp", 18, True)]
    assert CAUSE in bug["evidence"][0]["text"]
    assert [(job["matched"], job["runs"]) for job in bug["jobs"]] == [(18, 24)]
    assert bug["first_seen"] == iso(START + 6 * DAY + 4 * HOUR) and len(bug["examples"]) == 3
    assert re.search(r"Scope +platform gcp", synced.text("bug", 1))


def test_an_earlier_clock_sees_fewer_runs_and_the_same_conclusions(synced):
    latest, now = synced.json("impact", 1), synced.now
    synced.now = iso(START + 11 * DAY)
    earlier = synced.json("impact", 1)
    synced.now = now
    assert (earlier["rate"]["matched"], earlier["rate"]["runs"]) == (15, 20)
    assert earlier["fingerprint"] == latest["fingerprint"]


def test_a_cluster_is_measured_like_a_bug(regbot):
    release = regression(regbot)
    release.bugs.clear()
    release.sync()
    cluster = next(run["clusters"][0] for run in regbot.json("runs") if run["clusters"])
    assert regbot.json("bug", cluster)["scope"] == {"platform": ["gcp"]}
    assert "18 of 24 runs" in regbot.text("impact", cluster)


def test_a_bug_with_no_runs_gets_no_invented_answer(regbot):
    release = Release(regbot, days=1)
    release.bug()
    release.sync()
    impact = regbot.json("impact", 1)
    assert (impact["regression"], impact["onset"]) == ("unknown", None)
    assert impact["recommendation"]["verdict"] == "need-more-runs"
    assert "Not known" in impact["statement"] and "None of 0 runs" in regbot.text("bug", 1)
    assert "--to" in regbot.error("impact", 1, "--blocked-edge", status=2)


def test_the_previous_release_is_read_through_a_clone(regbot):
    release = Release(regbot, days=6)
    for day in release.days:
        for version in ["4.5", "4.6"]:
            release.runs(day, 1, {TEST: HUNG}, job="gcp", release=version)
            release.runs(day, 1, job="gcp", release=version)
    release.bug(1, target_release=["4.6.0"])
    release.bug(2, version="4.5", target_release=["4.5.z"], cf_clone_of=1, depends_on=[1])
    release.sync()
    impact = regbot.json("impact", 1)
    assert impact["releases"] == ["4.6"] and regbot.json("bug", 2)["release"] == "4.5"
    assert impact["regression"] == "no" and "No. In 4.5 it struck 6 of 12 runs" in impact["statement"]


def test_runs_with_no_payload_are_placed_by_day(regbot):
    release = Release(regbot)
    for day in release.days:
        release.runs(day, 3, {TEST: HUNG} if day >= 6 else None, job="gcp", payload=None)
    release.bug()
    release.sync()
    onset = regbot.json("impact", 1)["onset"]
    assert onset["by_day"] and onset["earliest"] <= "2020-09-07" <= onset["latest"]


def test_a_hang_from_another_fault_is_not_this_bugs(regbot):
    release = Release(regbot, days=6)
    other = {TEST: "Cluster did not complete upgrade: Cluster operator storage is degraded"}
    for day in release.days:
        for failures in [{"Routes work": CAUSE} | other, {"Routes work": CAUSE}, other, None]:
            release.runs(day, 1, failures)
    release.bug()
    release.sync()
    effects = regbot.json("impact", 1)["effects"]
    assert (effects["hung"], effects["completed"], effects["unclear"], effects["operators"]) == (0, 6, 6, [])


def test_a_single_run_is_read_by_the_test_that_shows_the_fault(regbot):
    release = Release(regbot, days=1)
    release.runs(0, 1, {"An unrelated test": "panic: the storage driver rejected its own credentials", TEST: HUNG})
    release.bug()
    release.sync()
    impact = regbot.json("impact", 1)
    assert impact["effects"]["hung"] == 1 and [test["name"] for test in impact["effects"]["tests"]] == [TEST]
    assert impact["recommendation"]["reason"] == "too-few-runs"


def test_hostile_text_stays_text_in_the_blocked_edge(regbot):
    summary = '1: "x"\nmatchingRules: []  # \\'
    regression(regbot, summary=summary).sync()
    edge = yaml.safe_load(regbot.text("impact", 1, "--blocked-edge"))
    assert edge["message"].startswith(" ".join(summary.split())) and edge["matchingRules"] == [{"type": "Always"}]
    assert re.fullmatch(r"[A-Z][A-Za-z0-9_]*", edge["name"])


def test_tallies_follow_retention(regbot):
    regression(regbot).sync()
    for regbot.now in [iso(START + 97 * DAY), iso(START + 98 * DAY)]:
        regbot.run("sync")
    assert regbot.json("bug", 1)["total"]["runs"] == len(regbot.json("runs")) == 24
    with sqlite3.connect(regbot.folder / "state" / "regbot.db") as database:
        assert database.execute("SELECT count(*), sum(runs) FROM tallies").fetchone() == (8, 24)


def test_installs_and_other_upgrades_do_not_make_a_fault_look_rare(regbot):
    release = Release(regbot, days=2)
    release.bug()
    release.runs(0, 120, job="aws")
    release.runs(1, 2, {TEST: HUNG}, job="metal-upgrade")
    release.sync()
    facts = regbot.json("impact", 1)
    assert (facts["recommendation"]["verdict"], facts["recommendation"]["judged"]["runs"]) == ("need-more-runs", 2)
    assert "2 of 2 here; run more of periodic-4.6-e2e-metal-upgrade" in facts["statement"]

    release.runs(1, 200, job="aws-upgrade", passes=[TEST])
    release.sync()
    advice = regbot.json("impact", 1)["recommendation"]
    assert (advice["verdict"], advice["reason"]) == ("need-more-runs", "not-rare-everywhere")
    assert [kind["jobs"] for kind in advice["unsettled"]] == [["periodic-4.6-e2e-metal-upgrade"]]


def test_only_the_payloads_that_were_struck_are_named_as_updates(regbot):
    release = Release(regbot)
    release.runs(1, 2, job="gcp")
    release.runs(2, 6, job="gcp")
    release.runs(2, 2, {TEST: HUNG}, job="gcp")
    release.bug(1)
    release.sync()
    impact = regbot.json("impact", 1)
    clean, struck = impact["rate"]["from"], impact["rate"]["to"]
    assert clean != struck and impact["rate"]["runs"] == 10
    assert f"To: {struck}. Not seen in 2 runs of the other payloads" in impact["statement"]
