"""What is kept of a run: flakes, wrappers, logs, variants, and for how long."""

import csv
import gzip
import random

import pytest
from prow_runs import DAY, JOURNAL, NOW, REPORT, Bucket, iso, junit, seconds
from stored import collect, hits, only_run, rows, runs

T = seconds(NOW)
PHASE = "Run multi-stage test test phase"


def step(name):
    return f"Run multi-stage test e2e - e2e-{name} container test"


def test_flakes_do_not_depend_on_order(regbot):
    bucket = Bucket(regbot)
    cases = {"f": '<testcase name="a"><failure>slow</failure></testcase>', "p": '<testcase name="a"/>'}
    for order in ["fp", "pf", "ffp"]:
        bucket.run("job", files={REPORT: f"<testsuite>{''.join(cases[each] for each in order)}</testsuite>"})
    bucket.run("job", failures={"a": "slow"}, passes=[], files={"artifacts/junit_retry.xml": junit(passes=["a"])})
    collect(regbot)
    assert rows(regbot, "SELECT count (*) AS n, count (DISTINCT run) AS runs, sum (flake) AS flakes FROM failures") \
        == [{"n": 4, "runs": 4, "flakes": 4}]


@pytest.mark.parametrize("tests, steps, wrappers", [
    ({"a": "x"}, {step("openshift-e2e-test"): "exit 1", PHASE: "exit 1"}, [step("openshift-e2e-test"), PHASE]),
    ({}, {step("openshift-e2e-test"): "exit 1", PHASE: "exit 1"}, [PHASE]),
    ({}, {PHASE: "no quota"}, []),
    ({"a": "x"}, {step("gather"): "disk full"}, []),
    ({"pods should start": "x"}, {step("suite"): "failed: pods should start"}, [step("suite")]),
    ({"TestA": "", "TestA/b": "", "TestA/b/c": "x", "TestAB": "y"}, {}, ["TestA", "TestA/b"]),
])
def test_wrappers(regbot, tests, steps, wrappers):
    Bucket(regbot).run("job", failures=tests, result="failure", files={"artifacts/junit_operator.xml": junit(steps)})
    collect(regbot)
    assert {name for name, each in only_run(regbot)["failures"].items() if each["wrapper"]} == set(wrappers)


def test_a_step_wraps_the_report_in_its_folder(regbot):
    Bucket(regbot).run("job", result="failure", files={
        "artifacts/e2e/smoke/artifacts/junit.xml": junit({"a": "x"}),
        "artifacts/junit_operator.xml": junit({step("smoke"): "exit 1", step("gather"): "exit 1"})})
    collect(regbot)
    assert [name for name, each in only_run(regbot)["failures"].items() if each["wrapper"]] == [step("smoke")]


def test_a_long_line_does_not_hide_the_next(regbot):
    Bucket(regbot).run("job", result="failure", log='{"a": "' + "x" * 100_000 + '"}\nerror: Cannot evict pod')
    collect(regbot)
    assert hits(regbot, "Cannot evict pod") == [("build-log.txt", 2, "error: Cannot evict pod")]


LOG = "one\n\x1b[31merror:\x1b[0m café\n"


@pytest.mark.parametrize("log", [
    LOG, LOG.replace("\n", "\r\n"), LOG.encode("utf-8-sig"), LOG.encode("utf-16"), gzip.compress(LOG.encode()),
    LOG.replace("one", "10%\r20%\0\r\x1b]0;title\x07").encode() + b"\xff\n",
    LOG.replace("\n", "\r"), LOG.replace("\n", "\r").encode("utf-16"),
], ids=range(8))
def test_logs_as_people_save_them(regbot, log):
    Bucket(regbot).run("job", result="failure", log=log)
    collect(regbot)
    assert hits(regbot, "^error") == [("build-log.txt", 2, "error: café")]


def test_a_damaged_log_keeps_its_start(regbot):
    log = gzip.compress(b"the start\n" + random.Random(1).randbytes(50_000).hex().encode())[:-9000]
    Bucket(regbot).run("job", result="failure", log=log)
    collect(regbot)
    assert only_run(regbot)["problems"] == "build-log.txt: it cannot be unpacked: truncated gzip input"
    assert hits(regbot, "the start")


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda log: log.replace(b"\n", b"\r")])
def test_a_log_over_the_budget_loses_its_middle_and_keeps_its_numbers(regbot, pack):
    regbot.configure(logs={"budget": "200KB"})
    Bucket(regbot).run("job", result="failure", log=pack("".join(f"line {n}\n" for n in range(1, 200_001)).encode()))
    collect(regbot)
    assert [(line, text) for _, line, text in hits(regbot, "^line (1|100000|190000|200000)$")] \
        == [(n, f"line {n}") for n in [1, 190_000, 200_000]]
    assert len(hits(regbot, "bytes cut")) == 1
    run = only_run(regbot)
    assert 190_000 < run["logs"]["build-log.txt"] < 200_100 and "logs.budget" in run["problems"] and not run["partial"]


def test_logs_share_the_budget(regbot):
    regbot.configure(logs={"budget": "400KB"})
    big = "a line\n" * 100_000
    Bucket(regbot).run("job", result="failure", log=big, journal=big,
                       files={"artifacts/pods/small.log": "small\n", "artifacts/must-gather.tar": "no log"})
    collect(regbot)
    sizes = only_run(regbot)["logs"]
    assert {name: round(size, -4) for name, size in sizes.items()} \
        == {"build-log.txt": 200_000, JOURNAL: 100_000, "artifacts/pods/small.log": 0}


def test_passing_runs_are_sampled(regbot):
    regbot.configure(logs={"sample_first": 3, "sample": 0})
    bucket = Bucket(regbot)
    for _ in range(40):
        bucket.run("busy")
    bucket.run("quiet")
    collect(regbot)
    sampled = [run["job"] for run in runs(regbot).values() if run["logs"]]
    assert 3 <= sampled.count("busy") < 15 and sampled.count("quiet") == 1

    regbot.configure(logs={"sample_first": 3, "sample": "25%"})
    later = {bucket.run("busy").name for _ in range(80)}
    collect(regbot)
    assert 8 < sum(run["has_logs"] for run in runs(regbot).values() if run["build"] in later) < 32


def test_a_gap_rule_gets_the_logs_of_every_passing_run(regbot):
    regbot.configure(logs={"sample_first": 0, "sample": 0})
    bucket = Bucket(regbot)
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [{"id": 1, "summary": "Slow drain"}]}))
    regbot.run("rule", "add", 1, "draining node", "--gap", "10m", "--job", "upgrade*")
    bucket.run("upgrade-aws")
    bucket.run("other")
    collect(regbot)
    assert {run["job"]: run["has_logs"] for run in runs(regbot).values()} == {"upgrade-aws": 1, "other": 0}


def test_secrets_are_not_stored(regbot):
    text = "login failed with password=Hunter2Hunter2 for admin"
    Bucket(regbot).run("job", failures={"token=Hunter2Hunter2": text}, log=text.replace("=", "=\x1b[1m"), journal=text)
    collect(regbot)
    assert hits(regbot, "Hunter2") == [] and list(only_run(regbot)["failures"]) == ["token=[masked]"]
    assert [text for _, _, text in hits(regbot, "login")] == ["login failed with password=[masked] for admin"] * 3


@pytest.mark.parametrize("job, payloads, expected", [
    ("release-e2e-aws-upgrade-4.9-to-4.10", {}, {"release": "4.10", "from_release": "4.9", "upgrade": "minor"}),
    ("e2e-upgrade-4.4", {"payload": "4.4.2", "from_payload": "4.4.1"}, {"from_release": "4.4", "upgrade": "micro"}),
    ("e2e-upgrade-4.4", {"payload": "4.4.2", "from_payload": "4.3.9"}, {"from_release": "4.3", "upgrade": "minor"}),
    ("ci-5.0-upgrade-from-stable-4.22-e2e-GCP", {}, {"upgrade": "major", "platform": "gcp", "network": "ovn"}),
    ("ci-4.12-upgrade-from-stable-4.11-e2e", {}, {"network": "sdn"}),
    ("nightly-e2e-aws", {"payload": "4.7.0-0.nightly-2020-09-14-000000"}, {"release": "4.7", "from_release": None}),
    ("backend-unit", {}, {"release": None, "network": None, "topology": None, "upgrade": "none"}),
])
def test_default_variants(regbot, job, payloads, expected):
    Bucket(regbot).run(job, **payloads)
    collect(regbot)
    assert {key: only_run(regbot)["variants"].get(key) for key in expected} == expected


def test_a_site_replaces_the_variant_rules(regbot):
    regbot.configure(variants=[{"variant": "database", "match": r"-(pg|mysql)\b", "value": r"\1"},
                               {"variant": "database", "value": "sqlite"},
                               {"variant": "server", "text": "{database}", "match": "pg", "value": "db-{database}"}])
    bucket = Bucket(regbot)
    bucket.run("e2e-aws-pg", build="1")
    bucket.run("unit", build="1")
    collect(regbot)
    assert {name: run["variants"] for name, run in runs(regbot).items()} \
        == {"e2e-aws-pg/1": {"database": "pg", "server": "db-pg"}, "unit/1": {"database": "sqlite"}}
    regbot.configure(variants=[{"variant": "a", "match": "(", "value": "b"}])
    assert "variants[0]" in regbot.run("sync", status=None).stderr


def test_default_variants_agree_with_real_job_names(regbot, corpus):
    bucket = Bucket(regbot)
    table = list(csv.DictReader((corpus / "prow/job-variants.tsv").read_text().splitlines(), delimiter="\t"))
    for row in table:
        row["architecture"] = row["arch"]
        bucket.run(row["job"], build="1", passes=[], log=None)
    collect(regbot)
    found = {job["job"]: job["variants"] for job in regbot.json("jobs")}
    keys = ["release", "from_release", "platform", "network", "architecture", "topology", "upgrade"]
    wrong = [(row["job"], key, row[key], found[row["job"]].get(key))
             for row in table for key in keys if found[row["job"]].get(key, "-") != row[key]]
    print(*wrong, sep="\n")
    assert len({job for job, *_ in wrong}) <= 0.05 * len(table)


def test_jobs_counts_by_finish_time(regbot):
    bucket = Bucket(regbot)
    for result, days in [("failure", 1), ("success", 2), ("aborted", 3), ("error", 4),
                         ("failure", 14), ("failure", -1)]:
        bucket.run("job", result=result, finished=T - days * DAY)
    regbot.now = iso(T + 2 * DAY)
    collect(regbot)
    regbot.now = NOW
    (job,) = regbot.json("jobs")
    assert (job["runs"], job["failed"], job["aborted"], job["errors"], job["failure_rate"]) \
        == (4, 2, 1, 1, pytest.approx(2 / 3, abs=0.001))
    assert regbot.json("jobs", "--since", "15d")[0]["failed"] == 3
    assert regbot.text("jobs").splitlines()[1].split()[:4] == ["job", "4", "2", "67%"]
    assert regbot.text("jobs", "--job", "other*").startswith("No run finished")


def test_retention_gives_space_back(regbot):
    bucket = Bucket(regbot)
    noise = random.Random(1).randbytes(500_000).hex("\n", 50)
    for _ in range(4):
        bucket.run("job", failures={"old test": "x"}, log=noise, finished=T - 20 * DAY)
    kept = bucket.run("job", failures={"new test": "x"})
    collect(regbot)
    database = regbot.folder / "state" / "regbot.db"
    size = database.stat().st_size

    regbot.configure(retention="10d")
    assert regbot.json("sync")["retain"]["deleted"] == 4
    assert only_run(regbot)["build"] == kept.name
    assert rows(regbot, "SELECT name FROM tests ORDER BY name") == [{"name": "it installs"}, {"name": "new test"}]
    assert database.stat().st_size < size - 2_000_000
    assert collect(regbot)["stored"] == 0

    regbot.configure(retention="90d")
    assert collect(regbot)["stored"] == 4
