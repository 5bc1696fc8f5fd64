"""`regbot search`."""

from typing import Any

import pytest

from program import Regbot
from prow_runs import JOURNAL, REPORT, Bucket

EVICT = "error: Cannot evict pod"


def lines_found(regbot: Regbot, *args: Any) -> list[str]:
    return [hit["text"] for run in regbot.json("search", *args)["matches"] for hit in run["hits"]]


def store_log(regbot: Regbot, log: str) -> None:
    Bucket(regbot).run("e2e-aws", result="failure", log=log)
    regbot.run("sync")


def test_finds_failure_text_logs_and_bugs(regbot):
    Bucket(regbot).run("e2e-aws", failures={"upgrade": f"first\n{EVICT}\nlast"}, journal=f"a\nb\nc\n{EVICT}\nd\n")
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": 7, "summary": "Drain cannot evict", "status": "NEW", "comments": [{"text": f"We see\n{EVICT}"}]},
        {"id": 8, "summary": "Other", "status": "NEW"}]}))
    regbot.run("sync")

    found = regbot.json("search", "cannot", "evict")
    hits = {hit["file"]: hit for hit in found["matches"][0]["hits"]}
    assert hits[JOURNAL] == {"file": JOURNAL, "type": "logs", "line": 4, "text": EVICT, "match": "Cannot evict",
                             "flake": False, "before": ["c"], "after": ["d"]}
    assert (hits[REPORT]["type"], hits[REPORT]["before"]) == ("failures", ["first"])
    assert [(bug["id"], [(hit["comment"], hit["line"]) for hit in bug["hits"]]) for bug in found["bugs"]] == [
        (7, [(-1, 1), (0, 2)])]

    assert lines_found(regbot, "evict", "--type", "logs") == [EVICT]
    assert "matches" not in regbot.json("search", "evict", "--type", "bugs")
    text = regbot.text("search", "cannot evict")
    assert "Bug 7 (NEW) Drain cannot evict\n  summary\n" in text and f"{JOURNAL}:4\n    c\n  > {EVICT}\n    d\n" in text


def test_smart_case_and_literal(regbot):
    store_log(regbot, "Timed Out\ntimed out\n[sig-node] up\n")
    assert lines_found(regbot, "timed out") == lines_found(regbot, r"timed\Wout") == ["Timed Out", "timed out"]
    assert lines_found(regbot, "Timed") == ["Timed Out"]
    assert lines_found(regbot, "--literal", "[sig-node] up") == ["[sig-node] up"]


@pytest.mark.parametrize("typed, lines, as_text", [
    ("[sig-node] up", ["[sig-node] up"], True), ("open(a", ["open(a, b) took 1+2"], True),
    ("took 1+2", ["open(a, b) took 1+2"], True), ("w[ao]ke (up|down)", ["woke up"], False), ("[x] up", [], False)])
def test_pasted_text_is_read_as_text(regbot, typed, lines, as_text):
    store_log(regbot, "[sig-node] up\nwoke up\nopen(a, b) took 1+2\n")
    assert (lines_found(regbot, typed), regbot.json("search", typed)["read_as_text"]) == (lines, as_text)
    assert ("Read as plain text" in regbot.text("search", typed)) == as_text


def test_a_whole_name_selects_no_other_job(regbot):
    bucket = Bucket(regbot)
    for job in ["e2e-gcp", "e2e-gcp-serial"]:
        bucket.run(job, result="failure", log=f"evict in {job}\n")
    regbot.run("sync")
    assert lines_found(regbot, "evict", "--job", "e2e-gcp") == ["evict in e2e-gcp"]
    assert len(regbot.json("runs", "--job", "gcp")) == len(regbot.json("jobs", "--job", "gcp")) == 2


@pytest.mark.parametrize("limit", [0, 20])
def test_a_flake_is_not_why_a_run_failed(regbot, limit):
    bucket = Bucket(regbot)
    bucket.run("gcp", failures={"flaky": EVICT, "t": "other"}, passes=["flaky"], log=f"{EVICT}\n")
    bucket.run("gcp", failures={"flaky": f"{EVICT} at first\n" * 9, "t": EVICT + "!"}, passes=["flaky"])
    regbot.run("sync")
    total = regbot.json("search", "evict", "--limit", limit)["total"]
    assert [total[key] for key in ["failed", "matched", "matched_failures", "matched_flakes"]] == [2, 2, 1, 1]


def test_sentence_per_job_never_exceeds_all_failures(regbot):
    bucket = Bucket(regbot)
    bucket.run("gcp", failures={"t": EVICT})
    bucket.run("gcp", failures={"t": "other"})
    bucket.run("gcp", result="aborted")
    for job in ["gcp", "gcp", "gcp", "aws"]:
        bucket.run(job, failures={"flaky": EVICT}, passes=["flaky"])
    bucket.run("aws")
    bucket.run("azure", failures={"t": "other"})
    regbot.run("sync")

    text = " ".join(regbot.text("search", "evict").split())
    assert ("gcp 6 runs (1 aborted, and left out), 40% failed, 50% of failures match = 20% impact; "
            "also 3 runs that did not fail") in text
    assert "aws 2 runs, 0% failed, 50% of runs match" in text
    assert "azure" not in text

    found = regbot.json("search", "evict", "--limit", 2)
    assert (len(found["matches"]), found["more_runs"], found["total"]["matched"]) == (2, 3, 5)
    assert found["matches"][0]["job"] == "aws"


def test_job_since_and_now_select_runs(regbot):
    bucket = Bucket(regbot)
    bucket.run("e2e-aws", result="failure", log="evict old\n", finished="2020-09-10T00:00:00Z")
    bucket.run("e2e-gcp", result="failure", log="evict new\n")
    regbot.run("sync")
    assert lines_found(regbot, "evict") == ["evict new", "evict old"]
    assert lines_found(regbot, "evict", "--since", "2d") == ["evict new"]
    assert lines_found(regbot, "evict", "--job", "*aws") == ["evict old"]
    assert lines_found(regbot, "evict", "--job", "aws") == ["evict old"]
    assert "No job that ran in that time is named like *azure*" in regbot.text("search", "evict", "--job", "azure")
    regbot.now = "2020-09-11T00:00:00Z"
    assert lines_found(regbot, "evict") == ["evict old"]


def test_context_reaches_across_chunks(regbot):
    lines = [f"line {number} " + "x y " * 100 for number in range(1, 400)]
    store_log(regbot, "\n".join(lines))
    for number in [1, 6, 165, 399]:
        hit = regbot.json("search", f"^line {number} ", "--context", 8)["matches"][0]["hits"][0]
        assert (hit["line"], hit["before"], hit["after"]) == (
            number, lines[max(number - 9, 0):number - 1], lines[number:number + 8])


def test_line_after_a_long_one_without_final_newline(regbot):
    store_log(regbot, '{"a": "' + "é " * 35000 + 'needle"}\n' + EVICT)
    hit = regbot.json("search", "Cannot evict pod")["matches"][0]["hits"][0]
    assert (hit["line"], hit["text"]) == (2, EVICT)
    [quote] = lines_found(regbot, "needle")
    assert quote.startswith("…") and quote.endswith('é needle"}') and len(quote) < 700


def test_runaway_regex_is_stopped(regbot):
    store_log(regbot, "many " * 30 + "x1\n")
    assert "stopped because it takes too many steps" in regbot.error("search", r"^(\w+\s?)+\1\d$")


@pytest.mark.parametrize("args, message", [
    (["a(b"], "missing closing parenthesis"),
    (["a", "--context", 16], "the limit is 15"),
    (["a", "--type", "junk"], "not failures, logs or bugs"),
])
def test_bad_requests(regbot, args, message):
    assert message in regbot.error("search", *args, status=2)
