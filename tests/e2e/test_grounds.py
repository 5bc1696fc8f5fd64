"""regbot says what a conclusion rests on, and proposes no bug for a wrapper."""

import pytest
from chat import Chat
from prow_runs import junit
from service import Service
from triage_site import Site

LOCK = "ledger.LockError: cannot acquire the posting lock: holder 4711 never released its lease on journal"
UNFINISHED = "RolloutError: the fleet is still being migrated to the candidate image"
OTHERS = {"rounds amounts": "ValueError: currency XAU has no minor unit, so amounts cannot be rounded",
          "reads statements": "statement.ParseError: closing balance precedes opening balance in camt document",
          "talks to the bank": "ConnectionResetError: bank simulator dropped the websocket during handshake"}
TEST = "test_posts_entries_in_order"


@pytest.fixture
def site(regbot):
    return Site(regbot)


def test_a_match_by_name_is_called_that_and_quotes_nothing(site, regbot):
    site.bug(1, summary=f"{TEST} is failing")
    site.count = 400
    build = site.run({TEST: LOCK})
    site.sync()
    [action] = regbot.json("actions")
    assert "by the test's name only" in action["text"] and "\n>" not in action["text"]
    explanation = regbot.text("explain", build)
    assert "the bug names this test, and quotes no cause" in explanation and "Line:" not in explanation


def test_a_sighting_counts_its_runs_and_days_in_plain_words(site, regbot):
    site.bug(1, LOCK)
    site.count = 410
    for opening in ["A CI run has failed with", "CI runs are failing with"]:
        site.run({TEST: LOCK})
        site.sync()
        [action] = regbot.json("actions")
        assert action["text"].startswith(opening) and ", on 2024-03-18." in action["text"]


@pytest.mark.parametrize("name, kind", [(TEST, "test"), ("Run multi-stage test test phase", "step")])
def test_a_comment_tells_a_step_from_a_test(site, regbot, name, kind):
    site.bug(1, LOCK)
    site.count = 410
    site.run({name: LOCK})
    site.sync()
    [action] = regbot.json("actions")
    assert f'from the {kind} "{name}":' in action["text"]


def test_explain_and_signatures_show_the_cause(site, regbot):
    site.bug(1, LOCK)
    site.run({TEST: LOCK})
    own = LOCK.replace("4711", "5822")
    build = site.run({TEST: own})
    site.sync()
    assert [failure["cause"] for failure in regbot.json("explain", build)["failures"]] == [own]
    assert "the bug quotes this cause" in regbot.text("explain", build)
    [cause] = [line for line in regbot.text("signatures", 1).splitlines() if ", the cause" in line]
    assert "cannot acquire the posting lock" in cause


def test_a_cluster_says_why_another_joined_it(site, regbot):
    builds = [site.run({TEST: LOCK, "rounds amounts": OTHERS["rounds amounts"]}) for _ in range(7)]
    site.sync()
    assert "they fail in the same runs" in regbot.text("cluster", site.cluster_of(builds[0]))


def proposed_titles(site, regbot, runs):
    regbot.configure(policy={"file_component": "C", "file_runs": 3, "file_after": "1h"})
    site.bug(1)
    site.count = 420
    for failures in runs:
        site.run(failures, result="FAILURE")
    site.sync()
    filed = {action["cluster"] for action in regbot.json("actions")}
    return [cluster["title"] for cluster in regbot.json("clusters") if cluster["id"] in filed]


@pytest.mark.parametrize("alone", [0, 1])
def test_what_only_accompanies_various_faults_gets_no_bug(site, regbot, alone):
    runs = [{"migrates": UNFINISHED, test: text} for test, text in OTHERS.items()] * 2
    titles = proposed_titles(site, regbot, runs + [{"migrates": UNFINISHED}] * alone)
    assert ["still being migrated" in title for title in titles] == [True] * alone
    largest = regbot.json("clusters")[0]["id"]
    regbot.configure(http={"listen": "127.0.0.1:0"})
    with Chat() as chat, Service(regbot, chat) as service:
        needing_bugs = service.request("/").text.split("Failures with no bug")[1].split("</section>")[0]
    assert (largest in needing_bugs) == bool(alone)
    regbot.now = "2024-03-25T12:00:00Z"
    assert (f"File or link cluster {largest}" in regbot.text("report")) == bool(alone)


FAULTS = [{test: text} for test, text in OTHERS.items()]


@pytest.mark.parametrize("company, elsewhere", [
    ([FAULTS[0], FAULTS[0], FAULTS[1] | FAULTS[2]], []),  # one bad run is not several faults
    (FAULTS, FAULTS * 2),  # here nothing comes alone
])
def test_company_by_chance_makes_no_wrapper(site, regbot, company, elsewhere):
    titles = proposed_titles(site, regbot, elsewhere + [{"migrates": UNFINISHED} | other for other in company])
    assert any("still being migrated" in title for title in titles)


@pytest.mark.parametrize("pulls, listed", [([7, 7], False), ([7, 8], True), ([7, 0], True)])
def test_one_pull_requests_own_failure_is_not_listed_as_needing_a_bug(regbot, pulls, listed):
    regbot.now = "2024-03-25T12:00:00Z"
    report = regbot.write("junit.xml", junit({TEST: LOCK}))
    for build, pull in enumerate(pulls):
        regbot.run("ingest", report, "--job", "unit", "--id", build, "--finished", "2024-03-25T09:00:00Z",
                   *(["--pull-request", pull] if pull else []))
    regbot.run("sync")
    [cluster] = regbot.json("clusters")
    regbot.configure(http={"listen": "127.0.0.1:0"})
    with Chat() as chat, Service(regbot, chat) as service:
        assert (cluster["id"] in service.request("/").text.partition("Failures with no bug")[2]) == listed


@pytest.mark.parametrize("failures", [
    {}, {"build": "script returned exit code 2"},
    {"pods start": "Failed: Passed 3 times, failed 7 times.  The historical pass rate is 99%."}])
def test_what_names_no_cause_gets_no_bug(site, regbot, failures):
    assert proposed_titles(site, regbot, [failures] * 4) == []
    [cluster] = regbot.json("clusters")
    assert "proposes no bug" in regbot.text("cluster", cluster["id"])
    regbot.now = "2024-03-25T12:00:00Z"
    assert "File or link" not in regbot.text("report")
