"""`regbot rule`, and rules in `sync`."""

from typing import Any

import pytest

from program import Regbot
from prow_runs import JOURNAL, Bucket

EVICT = "error: Cannot evict pod"
QUOTED = "failed to create pod network sandbox: netplugin failed with no error message from multus daemon"
AWS, GCP = "periodic-ci-4.6-e2e-aws", "periodic-ci-4.6-e2e-gcp"


@pytest.fixture
def bucket(regbot: Regbot) -> Bucket:
    runs = Bucket(regbot)
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": 1, "summary": "Upgrades hang", "status": "NEW"},
        {"id": 2, "summary": "No network", "status": "NEW", "comments": [{"text": f"```\n{QUOTED}\n```"}]}]}))
    return runs


def linked(regbot: Regbot, bug: int = 1) -> set[str]:
    return {run["id"] for run in regbot.json("runs") if bug in run["bugs"]}


def examples(regbot: Regbot, *args: Any) -> set[str]:
    return {hit["run"].split("/")[-1] for hit in regbot.json("rule", "test", 1, *args)["backtest"]["examples"]}


def test_life_of_a_rule(regbot, bucket):
    old = bucket.run(AWS, failures={"t": EVICT}).name
    bucket.run(AWS, failures={"t": "something else"})
    regbot.run("sync")
    assert "hits 1 of 2 failed runs" in regbot.text("rule", "test", 1, "Cannot evict pod")
    assert linked(regbot) == set()

    text = regbot.text("rule", "add", 1, "Cannot evict pod")
    assert "hits 1 of 2 failed runs" in text and "Added rule 1." in text
    assert linked(regbot) == {old}
    assert "rule 1 says the same" in regbot.error("rule", "add", 1, "Cannot evict pod")

    new = bucket.run(GCP, result="failure", journal=EVICT).name
    bucket.run(GCP, journal=EVICT)
    assert regbot.json("sync")["rules"]["hits"] == 1
    assert regbot.json("sync")["rules"]["hits"] == 0
    assert linked(regbot) == {old, new}
    assert [(rule["id"], rule["hits"]) for rule in regbot.json("rule", "list")] == [(1, 2)]
    assert 'text "Cannot evict pod"' in regbot.text("rule", "list")
    assert regbot.json("rule", "list", 2) == []
    assert regbot.json("rule", "test", "--id", 1)["backtest"]["linked"] == 2

    assert "Removed rule 1" in regbot.text("rule", "remove", 1)
    assert linked(regbot) == set()
    assert "no rules" in regbot.text("rule", "list")
    assert "no rule 1" in regbot.error("rule", "remove", 1)
    assert [(entry["event"], entry["bug"]) for entry in regbot.json("audit") if "rule" in entry["event"]] == [
        ("rule-remove", 1), ("rule-add", 1)]


def test_text_is_literal_unless_asked(regbot, bucket):
    name = "[sig-network] pods reach DNS"
    meant = bucket.run(AWS, failures={"t": name}).name
    other = bucket.run(AWS, failures={"t": "host pods reach DNS"}).name
    regbot.run("sync")
    assert examples(regbot, name) == {meant}
    assert examples(regbot, name, "--regex") == {other}
    assert "> host pods reach DNS" in regbot.text("rule", "test", 1, name, "--regex")
    assert examples(regbot, name.lower()) == set()
    assert examples(regbot, name.lower(), "--ignore-case") == {meant}


def test_line_after_a_long_one_without_final_newline(regbot, bucket):
    bucket.run(AWS, result="failure", log='{"a": "' + "x " * 50000 + '"}\n' + EVICT)
    regbot.run("sync")
    [hit] = regbot.json("rule", "add", 1, EVICT)["backtest"]["examples"]
    assert (hit["file"], hit["line"], hit["text"]) == ("build-log.txt", 2, EVICT)


def test_several_lines_exclusions_and_limits(regbot, bucket):
    both = bucket.run(AWS, failures={"t": EVICT}, journal="router is down\n").name
    quota = bucket.run(GCP, failures={"t": EVICT}, journal="quota exceeded\n").name
    in_journal = bucket.run(GCP, result="failure", journal=EVICT).name
    regbot.run("sync")
    assert examples(regbot, EVICT, "router is down") == {both}
    assert examples(regbot, EVICT, "--unless", "quota exceeded") == {both, in_journal}
    assert examples(regbot, EVICT, "--job", "*-gcp") == {quota, in_journal}
    assert examples(regbot, EVICT, "--variant", "platform=AWS") == {both}
    assert len(examples(regbot, EVICT, "--variant", "platform=aws", "--variant", "platform=gcp")) == 3
    assert examples(regbot, EVICT, "--variant", "platform=aws", "--variant", "release=4.5") == set()
    assert examples(regbot, EVICT, "--file", "nodes/*/journal") == {in_journal}


def heartbeats(*minutes: int) -> str:
    return "".join(f"Sep 15 08:{minute:02}:00 node sdn[1]: {'heartbeat' if minute % 2 == 0 else 'noise'}\n"
                   for minute in minutes)


def test_gap_rule_links_passing_runs(regbot, bucket):
    regbot.run("rule", "add", 1, "heartbeat", "--gap", "10m")
    stalled = {bucket.run(AWS, journal=heartbeats(0, 2, 7, 14, 19, 25, 40)).name for _ in range(8)}
    bucket.run(AWS, journal=heartbeats(0, 10, 20))
    bucket.run(AWS, result="failure", journal=heartbeats(0), log=heartbeats(40))
    regbot.run("sync")
    assert linked(regbot) == stalled
    hit = regbot.json("rule", "test", "--id", 1)["backtest"]["examples"][0]
    assert (hit["file"], hit["line"], hit["gap"], hit["result"]) == (JOURNAL, 7, 26 * 60, "success")


def test_broad_rule_needs_force(regbot, bucket):
    failed = bucket.run(AWS, result="failure", journal="retrying the request\n").name
    bucket.run(AWS, journal="retrying the request\n")
    regbot.run("sync")
    refused = regbot.run("rule", "add", 1, "retrying the request", status=1).stdout
    assert "1 of the 1 passing runs" in refused and "passing runs print this too" in refused and "--force" in refused
    assert regbot.json("rule", "add", 1, "--regex", r"\d+ x", status=1)["backtest"]["broad"] == ["vague"]
    assert regbot.json("rule", "list") == []

    assert regbot.json("rule", "add", 1, "retrying the request", "--force")["rule"]["forced"]
    assert linked(regbot) == {failed}


def test_backtest_shows_overlap_with_other_bugs(regbot, bucket):
    for _ in range(10):
        bucket.run(AWS, failures={"t": QUOTED})
    regbot.run("sync")
    backtest = regbot.json("rule", "add", 1, "failed to create", status=1)["backtest"]
    assert backtest["overlaps"] == [{"bug": 2, "summary": "No network", "runs": 10}]
    assert backtest["broad"] == ["common", "overlap"]


def test_runaway_rule_is_refused_or_suspended(regbot, bucket):
    runaway = ["--regex", r"^started (\w+\s?)+\1\d$"]
    regbot.run("rule", "add", 1, *runaway)
    regbot.run("rule", "add", 2, EVICT)
    runs = {bucket.run(AWS, result="failure", log="started " + "many " * 30 + f"x1\n{EVICT}").name for _ in range(4)}
    warnings = regbot.json("sync")["warnings"]
    assert len(warnings) == 3 and "rule 1 is suspended" in warnings[2] and "too many steps" in warnings[2]
    assert linked(regbot, 2) == runs
    assert [rule["suspended"] for rule in regbot.json("rule", "list")] == [True, False]
    assert "too many steps" in regbot.error("rule", "add", 2, *runaway, "--force")


@pytest.mark.parametrize("args, message, status", [
    ([99, EVICT], "99", 1),
    ([1, ""], "empty", 2),
    ([1, "--regex", "a(b"], "missing closing parenthesis", 2),
    ([1, EVICT, "--variant", "gcp"], "KEY=VALUE", 2),
    ([1, EVICT, "--gap", "0"], "longer than 0", 2),
])
def test_bad_rules(regbot, bucket, args, message, status):
    assert message in regbot.error("rule", "add", *args, status=status)
