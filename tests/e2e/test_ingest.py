"""`ingest`: runs of any CI system, from files."""

import gzip

import pytest
from prow_runs import NOW, Bucket, junit, seconds
from stored import hits, only_run, runs


@pytest.fixture(autouse=True)
def clock(regbot):
    regbot.now = NOW


def ingest(regbot, *args):
    return regbot.json("ingest", *args)["runs"]


def test_a_folder_is_stored_once_and_again_when_it_changes(regbot):
    regbot.write("unit/41/junit.xml.gz", gzip.compress(junit({"a": "x", "b": "y"}, ["b", "c"]).encode()))
    regbot.write("unit/41/build-log.tail.txt.gz", gzip.compress(b"the log\n"))
    (run,) = ingest(regbot, "unit/41/")
    assert [run[key] for key in ["name", "result", "tests", "failed", "flakes", "outcome", "finished"]] \
        == ["unit/41", "failure", 3, 1, 1, "stored", NOW]
    assert hits(regbot, "the log") == [("build-log.tail.txt.gz", 1, "the log")]
    assert ingest(regbot, "unit")[0]["outcome"] == "unchanged"
    regbot.write("unit/41/retry.xml", junit(passes=["a"]))
    assert regbot.text("ingest", "unit/41").splitlines()[1].split() == ["unit/41", "success", "3", "0", "2", "updated"]
    assert len(runs(regbot)) == 1


def test_a_reused_folder_makes_a_new_run_for_new_results(regbot):
    for text in ["first", "second", "second"]:
        regbot.write("reports/TEST-a.xml", junit({"a": text}))
        ingest(regbot, "reports", "--job", "unit")
    assert len(runs(regbot)) == 2


def test_files_and_options(regbot):
    regbot.write("reports/TEST-a.xml", junit(passes=["a"]))
    regbot.write("output", "any name will do\n")
    ingest(regbot, "reports", "output", "--job", "e2e-aws", "--id", "r7", "--result", "Failure", "--kind", "postsubmit",
           "--url", "https://ci.example.com/7", "--payload", "abc123", "--repository", "org/name",
           "--started", "2020-09-14T10:00:00Z", "--finished", "2020-09-14T11:00:00Z", "--variant", "platform=lab")
    run = only_run(regbot)
    assert [run[key] for key in ["build", "result", "kind", "url", "payload", "repository", "finished"]] == [
        "r7", "failure", "postsubmit", "https://ci.example.com/7", "abc123", "org/name", seconds("2020-09-14T11:00Z")]
    assert run["variants"]["platform"] == "lab" and list(run["logs"]) == ["output"]


def test_prow_metadata_is_used(regbot):
    folder = Bucket(regbot).run("e2e", result="aborted", payload="4.6.1", finished="2020-01-01T00:00:00Z")
    (run,) = ingest(regbot, folder)
    assert (run["result"], run["payload"], run["finished"], run["expired"]) \
        == ("aborted", "4.6.1", "2020-01-01T00:00:00Z", True)


@pytest.mark.parametrize("report", ["", "<html/>", '<testsuite><testcase name="a"/>'])
def test_a_damaged_report_never_reads_as_green(regbot, report):
    regbot.write("unit/1/junit.xml", report)
    (run,) = ingest(regbot, "unit/1")
    assert (run["result"], run["partial"]) == ("error", True) and run["problems"][0].startswith("junit.xml: ")


@pytest.mark.parametrize("name, content, result", [
    ("database.xml", "", "error"),
    ("database.xml", '<?xml version="1.0"?>\n<tests', "error"),
    ("test-results/nunit.xml", '<test-run failed="1"/>', "error"),
    ("pom.xml", "<project/>", "success"),
    ("test-results/coverage.xml", "<coverage/>", "success"),
    ("failsafe-reports/failsafe-summary.xml", "<failsafe-summary/>", "success"),
    ("surefire-reports/testng-results.xml", "<testng-results/>", "success"),
])
def test_other_xml_beside_a_passing_report(regbot, name, content, result):
    regbot.write("out/api.xml", junit(passes=["a"]))
    regbot.write(f"out/{name}", content)
    assert ingest(regbot, "out", "--job", "unit")[0]["result"] == result


def test_a_broken_link_to_a_report_never_reads_as_green(regbot):
    regbot.write("unit/1/api.xml", junit(passes=["a"]))
    (regbot.folder / "unit/1/test.xml").symlink_to("gone")
    (run,) = ingest(regbot, "unit/1")
    assert (run["result"], run["problems"]) == ("error", ["test.xml: No such file or directory"])


def test_a_link_to_a_folder_is_followed_unless_it_leads_back(regbot):
    regbot.write("unit/1/api.xml", junit(passes=["a"]))
    regbot.write("cache/test.xml", junit({"b": "x"}))
    regbot.write("unit/2/other.xml", junit({"c": "x"}))
    for name, target in {"testlogs": "../../cache", "up": "..", "here": ".", "../../cache/again": "."}.items():
        (regbot.folder / "unit/1" / name).symlink_to(target)
    ingest(regbot, "unit/1")
    assert {name: each["file"] for name, each in only_run(regbot)["failures"].items()} == {"b": "testlogs/test.xml"}


@pytest.mark.parametrize("name, build, problem", [
    ("a.xml", lambda: junit({f"t{n}": f"{n} " * 9000 for n in range(300)}), "failure text is 8 MiB"),
    ("a.xml", lambda: junit({"t": "line\n" * 20_000}), "limit is 64 KiB"),
    ("a.xml", lambda: junit({"t" * 1001: "x"}), "limit is 1,000 characters"),
    ("a.log", lambda: "word " * 1_000_000, "limit is 4 MiB"),
], ids=range(4))
def test_whatever_a_limit_cuts_is_a_problem(regbot, name, build, problem):
    (run,) = ingest(regbot, regbot.write(name, build()), "--job", "unit", "--result", "failure")
    assert [each for each in run["problems"] if each.startswith(f"{name}: ") and problem in each]


def test_a_report_without_tests_gives_no_result(regbot):
    regbot.write("unit/1/junit.xml", '<testsuites tests="0" failures="0"/>')
    assert "no test that ran" in regbot.error("ingest", "unit/1", status=2)
    assert ingest(regbot, "unit/1", "--result", "failure")[0]["result"] == "failure"


def test_files_of_one_name_stay_apart(regbot):
    for shard in "ab":
        regbot.write(f"{shard}/build.log", f"shard {shard} broke\n")
    ingest(regbot, "./a/build.log", "./b/build.log", "--job", "unit", "--result", "failure")
    assert hits(regbot, "broke") == [("a/build.log", 1, "shard a broke"), ("b/build.log", 1, "shard b broke")]


def test_a_login_in_the_url_is_not_stored(regbot):
    regbot.write("unit/1/junit.xml", junit(passes=["a"]))
    ingest(regbot, "unit/1", "--url", "https://ci:hunter2@ci.example.com:8443/job/a%2Fb/1?tab=log#end")
    assert only_run(regbot)["url"] == "https://ci.example.com:8443/job/a%2Fb/1?tab=log#end"


def test_a_refused_run_does_not_stop_the_others(regbot):
    regbot.write("unit/1/build.log", "no report\n")
    regbot.write("unit/2/junit.xml", junit(passes=["a"]))
    result = regbot.json("ingest", "unit", status=1)
    assert [run["id"] for run in result["runs"]] == ["2"] and "give the run's result" in result["errors"][0]["message"]


def test_a_file_over_the_limit_is_refused_at_once(regbot):
    regbot.write("unit/1/junit.xml", junit({"a": "x"}))
    with regbot.write("unit/1/build.log", "").open("r+b") as sparse:
        sparse.truncate(5 << 30)
    (run,) = ingest(regbot, "unit/1")
    assert run["failed"] == 1 and run["problems"] == ["build.log: larger than the limit of 4 GiB"]


def test_a_gzip_bomb_is_refused(regbot):
    regbot.write("unit/1/junit.xml", junit({"a": "x"}))
    regbot.write("unit/1/build.log.gz", gzip.compress(b"\0" * (16 << 20)) * 1000)
    regbot.configure(logs={"budget": "1MB"})
    (run,) = ingest(regbot, "unit/1")
    assert run["failed"] == 1 and "limit of 900 times" in run["problems"][0]


def test_a_named_report_is_known_by_its_content(regbot):
    (run,) = ingest(regbot, regbot.write("results", junit({"a": "x"})), "--job", "unit")
    assert (run["result"], run["failed"]) == ("failure", 1)


def test_failures_over_the_limit_leave_the_run_partial(regbot):
    regbot.write("unit/1/junit.xml", junit({f"test {n}": "" for n in range(20_001)}))
    (run,) = ingest(regbot, "unit/1")
    assert (run["failed"], run["partial"]) == (20_000, True)


@pytest.mark.parametrize("args, message, status", [
    (["reports"], "--job NAME", 2),
    (["absent", "--job", "a"], "absent: No such file", 1),
    (["reports", "--job", "a\nb"], "one trimmed line", 2),
    (["reports", "--job", "a", "--id", "1/2"], "slash", 2),
    (["reports", "--job", "a", "--result", "green"], "'green' is no result", 2),
    (["reports", "--job", "a", "--url", "javascript:1"], "http://", 2),
    (["reports", "--job", "a", "--variant", "aws"], "NAME=VALUE", 2),
    (["reports", "--job", "a", "--started", "2020-09-02", "--finished", "2020-09-01"], "after it finished", 2),
])
def test_wrong_requests(regbot, args, message, status):
    regbot.write("reports/junit.xml", junit(passes=["a"]))
    assert message in regbot.error("ingest", *args, status=status)


def test_real_runs(regbot, corpus):
    found = {run["id"]: run for run in ingest(regbot, *(corpus / "prow" / "openshift").iterdir())}
    assert len(found) == 7 and all(run["result"] == "failure" and not run["partial"] for run in found.values())
    assert all("was cut" in problem or "were cut" in problem for run in found.values() for problem in run["problems"])
    assert (found["2034368472552574976"]["kind"], found["2034368472552574976"]["failed"]) == ("aggregate", 3775)
    assert (found["2054875257453416448"]["failed"], found["2054875257453416448"]["flakes"]) == (4, 133)
