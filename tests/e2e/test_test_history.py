"""`tests` and `test` count each test over the runs that ran it."""

import sqlite3

import pytest

from chat import Chat
from measured_release import CAUSE, START, TEST, Release
from prow_runs import Bucket, DAY, HOUR, NOW, iso, junit, seconds
from service import Service, configure_service

BODIES = {".": "", "F": "<failure>ledger is 3 cents short after the refund</failure>", "s": "<skipped/>",
          "k": "<flakyFailure message='socket closed'/>"}


def report(outcomes, time=1.0):
    cases = [f'<testcase name="{name}" time="{time}">{BODIES[letter]}</testcase>'
             for name, letter in outcomes.items() if letter != "-"]
    return f'<testsuite name="shop">{"".join(cases)}</testsuite>'


def add_runs(bucket, job, histories, hours_ago=100, **options):
    """Each history has a letter for each run, the oldest first: one of BODIES, or - for absent."""
    for number, letters in enumerate(zip(*histories.values())):
        bucket.run(job, passes=(), result="failure" if "F" in letters else "success",
                   finished=seconds(NOW) - (hours_ago - number) * HOUR,
                   files={"artifacts/junit_shop.xml": report(dict(zip(histories, letters)))}, **options)
    bucket.regbot.run("sync")


def counts(regbot, *options):
    return {row["test"]: (row["runs"], row["failed"], row["flaked"], row["skipped"])
            for row in regbot.json("tests", "--limit", 0, *options)}


def names(regbot, by, *options):
    return [row["test"] for row in regbot.json("tests", "--by", by, *options)]


def ingest(regbot, build, name, content, *options):
    regbot.run("ingest", regbot.write(name, content), "--job", "unit", "--id", build, *options)


def test_each_test_counts_the_runs_that_ran_it(regbot):
    add_runs(Bucket(regbot), "nightly", {"pays": "..F.F.", "ships": "---...", "prints": "ss.k.-", "faxes": "ssssss"})
    assert counts(regbot) == {"pays": (6, 2, 0, 0), "ships": (3, 0, 0, 0), "prints": (3, 0, 1, 2),
                              "faxes": (0, 0, 0, 6)}
    assert names(regbot, "failing") == ["pays", "prints", "ships", "faxes"]
    assert names(regbot, "failing", "--limit", 1) == ["pays"] and names(regbot, "failing", "SHI") == ["ships"]
    assert regbot.text("tests").splitlines()[1].split() == ["2", "6", "33%", "0", "1s", "pays"]
    assert "not 'best'" in regbot.error("tests", "--by", "best", status=2)


def test_pull_requests_and_aborted_runs_do_not_count(regbot):
    bucket = Bucket(regbot)
    add_runs(bucket, "nightly", {"pays": "...."})
    for number in range(3):
        ingest(regbot, number, "junit.xml", report({"pays": "F", "is new": "F"}, 90), "--kind", "presubmit")
    bucket.run("nightly", failures={"pays": "killed"}, result="aborted")
    regbot.run("sync")
    assert counts(regbot) == {"pays": (4, 0, 0, 0)} and names(regbot, "broken") == []


def test_flaky_and_newly_broken_are_told_apart(regbot):
    add_runs(Bucket(regbot), "nightly", {
        "broke": "........FsFF", "broke later": "..........FF", "failed once": "...........F",
        "was mended": "...FFFF.....", "never passed": "FFFFFFFFFFFF", "comes and goes": ".F..F.F...FF",
        "needs retries": "..k....k...."})
    assert names(regbot, "broken") == ["broke later", "broke"]
    assert names(regbot, "flaky") == ["comes and goes", "needs retries"]
    assert regbot.json("test", "broke")["broken"] == {"since": iso(seconds(NOW) - 92 * HOUR), "failed": 3}
    assert regbot.json("test", "retries")["flake_rate"] == pytest.approx(2 / 12, abs=1e-3)


def test_a_test_that_began_to_fail_or_mostly_fails_is_not_flaky(regbot):
    add_runs(Bucket(regbot), "nightly", {
        "began": "." * 28 + "FF.FF.F.FFF.", "came late": "-" * 28 + "FF.FF.F.FFF.",
        "broke": ".F...F...F" + "." * 20 + "F" * 10, "mostly fails": "FFFFFFF." * 5})
    assert names(regbot, "flaky") == ["came late"]
    assert "flaky" not in regbot.text("test", "began") + regbot.text("test", "broke")


def test_failures_that_a_regression_explains_are_not_flaky(regbot):
    release = Release(regbot, days=11)
    for day in release.days:
        if day >= 6:
            release.runs(day, 2, {TEST: CAUSE}, finished=START + day * DAY + 20000)
        release.runs(day, 4, passes=[TEST], finished=START + day * DAY + 40000)
    release.bug()
    release.sync()
    regbot.now = iso(START + 11 * DAY)
    view = regbot.json("test", TEST, "--since", "5d")  # the onset lies outside
    assert (view["failed"], view["runs"], view["flaky"]) == (10, 30, False)

    add_runs(Bucket(regbot), "nightly", {"wobbles": "..F..F..F..." + "." * 8}, (seconds(NOW) - START) // HOUR - 10 * 24)
    for limit in [1, 0]:
        ranked = regbot.json("tests", "--by", "flaky", "--since", "5d", "--limit", limit)
        assert [row["test"] for row in ranked] == ["wobbles"]
    assert sum(row["flaky"] for row in regbot.json("tests", "--by", "component", "--since", "5d")) == 1


def test_a_break_on_one_platform_shows_among_passes_on_another(regbot):
    bucket = Bucket(regbot)
    add_runs(bucket, "e2e-aws", {"pays": "......"})
    add_runs(bucket, "e2e-gcp", {"pays": "...FFF"})
    assert names(regbot, "broken") == ["pays"] and names(regbot, "flaky") == []
    assert names(regbot, "broken", "--job", "*aws") == []
    assert [(row["value"], row["failed"], row["runs"]) for row in regbot.json("test", "pays")["by_variant"]] == [
        ("gcp", 3, 6), ("aws", 0, 6)]


@pytest.mark.parametrize("hours_ago", [100, 40 * 24])
def test_releases_are_compared_on_the_same_variants(regbot, hours_ago):
    bucket = Bucket(regbot, backfill="60d")
    add_runs(bucket, "e2e-aws-4.9", {"pays": "." * 20, "ships": "." * 20}, hours_ago)
    add_runs(bucket, "e2e-aws-4.10", {"pays": "FFF." * 5, "ships": "." * 20})
    add_runs(bucket, "e2e-gcp-4.10", {"ships": "F" * 20})
    assert names(regbot, "worse") == names(regbot, "worse", "--release", "4.10") == ["pays"]
    previous = regbot.json("test", "pays")["previous"]
    assert (previous["release"], previous["runs"], previous["failed"], previous["worse"]) == ("4.9", 20, 0, True)
    assert counts(regbot, "--release", "4.10")["pays"] == (20, 15, 0, 0)
    assert counts(regbot)["pays"][0] == (40 if hours_ago == 100 else 20)
    assert "4.11" in regbot.error("tests", "--release", "4.11")


def test_worse_says_when_there_is_no_previous_release(regbot):
    add_runs(Bucket(regbot), "e2e-aws-4.10", {"pays": "..FF"})
    assert "no runs of an earlier release" in regbot.error("tests", "--by", "worse")
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            assert "No test fits: no runs of an earlier release" in service.request("/tests?by=worse").text


def test_slow_goes_by_the_usual_time(regbot):
    for number, time in enumerate([0.25, 900, 0.25]):
        ingest(regbot, number, "a.xml", report({"pays": "."}, time))
        ingest(regbot, number, "b.xml", report({"ships": "."}, 75))
    assert [(row["test"], row["seconds"]) for row in regbot.json("tests", "--by", "slow")] == [
        ("ships", 75), ("pays", 0.25)]


def test_by_component(regbot):
    regbot.configure(components=[{"name": "Billing", "tests": ["pays", "refunds"]}])
    add_runs(Bucket(regbot), "nightly", {"pays": "..FF", "refunds": "..k.", "ships": "F..."})
    assert set(counts(regbot, "--component", "billing")) == {"pays", "refunds"}
    assert [(row["component"], row["tests"], row["failed"], row["flaky"], row["broken"], row["worst"])
            for row in regbot.json("tests", "--by", "component")] == [
        ("Billing", 2, 2, 1, 1, "pays"), (None, 1, 1, 0, 0, "ships")]
    assert "(no owner)" in regbot.text("tests", "--by", "component")


def test_one_test_by_day_and_payload_with_what_is_behind_it(regbot):
    bucket = Bucket(regbot)
    for day, payload, failures in [(3, "first", {}), (2, "second", {"pays": "quota of tenant blue is used up"}),
                                   (2, "second", {"pays": "quota of tenant blue is used up"}), (1, "third", {})]:
        bucket.run("nightly", failures=failures, passes=[] if failures else ["pays"], payload=payload,
                   finished=seconds(NOW) - day * DAY)
    regbot.run("sync")
    view = regbot.json("test", "pays")
    assert [(row["date"], row["failed"], row["runs"]) for row in view["by_day"]] == [
        ("2020-09-12", 0, 1), ("2020-09-13", 2, 2), ("2020-09-14", 0, 1)]
    assert [(row["payload"], row["failed"]) for row in view["by_payload"]] == [
        ("first", 0), ("second", 2), ("third", 0)]
    cluster = regbot.json("clusters")[0]["id"]
    assert [(row["cluster"], row["runs"]) for row in view["subjects"]] == [(cluster, 2)]

    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": 71, "summary": "Tenants run dry", "status": "NEW", "creation_time": "2020-09-01T00:00:00Z"}]}))
    regbot.run("link", 71, cluster)
    assert [(row["bug"], row["runs"]) for row in regbot.json("test", "pays")["subjects"]] == [(71, 2)]
    assert "bug 71 (NEW): Tenants run dry" in regbot.text("test", "pays")
    assert regbot.json("--now", iso(seconds(NOW) - 60 * HOUR), "test", "pays")["runs"] == 1


def test_a_name_is_found_by_a_part_that_no_other_has(regbot):
    ingest(regbot, 1, "junit.xml", junit(passes=["cart adds", "cart adds twice", "cart  empties\tagain"]))
    assert regbot.json("test", "cart", "adds")["test"] == "cart adds"
    assert regbot.json("test", "EMPTIES")["test"] == "cart empties again"
    assert "cart adds twice" in regbot.error("test", "cart", status=2)
    assert "no test" in regbot.error("test", "basket")


def test_the_worst_case_of_a_name_is_its_outcome(regbot):
    ingest(regbot, 1, "junit.xml", "<testsuites>" + junit(passes=["pays", "ships"], suite="firefox")
           + junit({"pays": "no button"}, ["ships"], suite="webkit") + "</testsuites>")
    assert counts(regbot) == {"pays": (1, 1, 0, 0), "ships": (1, 0, 0, 0)}


def test_shards_and_files_sent_again(regbot):
    ingest(regbot, 1, "a.xml", report({"pays": "F", "ships": ".", "prints": "s"}))
    ingest(regbot, 1, "b.xml", report({"prints": ".", "faxes": "s"}))
    assert counts(regbot) == {"pays": (1, 1, 0, 0), "ships": (1, 0, 0, 0), "prints": (1, 0, 0, 0),
                              "faxes": (0, 0, 0, 1)}
    ingest(regbot, 1, "a.xml", report({"pays": ".", "ships": "F"}))
    assert counts(regbot) == {"pays": (1, 0, 0, 0), "ships": (1, 1, 0, 0), "prints": (1, 0, 0, 0),
                              "faxes": (0, 0, 0, 1)}


def test_runs_without_results_and_damaged_reports_are_unknown(regbot):
    for number in range(3):
        ingest(regbot, number, "a.xml", report({"pays": "."}))
    with sqlite3.connect(regbot.folder / "state" / "regbot.db") as database:
        database.execute("DELETE FROM test_results WHERE run < 3")
    ingest(regbot, 1, "b.xml", report({"ships": "."}))
    ingest(regbot, 3, "a.xml", report({"ships": ".", "pays": "."})[:-60])
    ingest(regbot, 4, "a.xml", report({"ships": "."}))
    view = regbot.json("test", "pays")
    assert (view["runs"], view["unknown"]) == (1, 3)


def test_a_secret_in_a_passing_test_is_not_stored(regbot):
    secret = "ghp_" + "q7Zr" * 9
    ingest(regbot, 1, "junit.xml", junit(passes=[f"logs in with {secret}"]))
    assert regbot.json("test", "logs in")["runs"] == 1
    assert not any(secret.encode() in path.read_bytes() for path in (regbot.folder / "state").glob("regbot.db*"))


def test_names_that_retention_deleted_come_back_right(regbot):
    regbot.configure(retention="30d")
    regbot.now = NOW
    ingest(regbot, 1, "a.xml", report({"pays": ".", "ships": "."}), "--finished", iso(seconds(NOW) - 29 * DAY))
    ingest(regbot, 2, "a.xml", report({"ships": "."}))
    regbot.run("sync")
    regbot.now = iso(seconds(NOW) + DAY + HOUR)
    regbot.run("sync")
    assert "no test" in regbot.error("test", "pays")
    ingest(regbot, 3, "a.xml", report({"pays": ".", "ships": "."}))
    ingest(regbot, 2, "b.xml", report({"prints": "F"}))
    assert counts(regbot, "--since", 0) == {"pays": (1, 0, 0, 0), "ships": (2, 0, 0, 0), "prints": (1, 1, 0, 0)}
    assert {run["id"]: run["tests"] for run in regbot.json("runs")} == {"2": 2, "3": 2}


def test_one_fault_is_behind_each_test_that_it_failed(regbot):
    text = "cannot reach ledger-db: password authentication failed for role billing"
    for number in range(2):
        ingest(regbot, number, "a.xml", junit(dict.fromkeys(["pays", "refunds", "ships"], text)))
    regbot.run("sync")
    for name in ["pays", "refunds", "ships"]:
        assert [row["runs"] for row in regbot.json("test", name)["subjects"]] == [2]


def test_chat_and_the_api_answer_and_hide_restricted_bugs(regbot):
    add_runs(Bucket(regbot), "nightly", {"[cart] it pays": "....FF"})
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": 72, "summary": "Embargoed", "status": "NEW", "creation_time": "2020-09-01T00:00:00Z",
         "groups": ["security"]}]}))
    regbot.run("link", 72, regbot.json("clusters")[0]["id"])
    assert "Embargoed" in regbot.text("test", "pays")
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            assert service.get("/api/v1/tests?by=broken") == regbot.json("tests", "--by", "broken") != []
            assert service.get("/api/v1/test?name=pays")["subjects"] == []
            assert "it pays`: failed 2 of 6 runs" in service.say("tests --by broken")
            answer = service.say("test [cart] it pays")
            assert "2 of 6 runs" in answer and "Embargoed" not in answer
