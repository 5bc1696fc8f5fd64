"""Reports that are not JUnit, and reports in archives."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest
from jenkins_server import JenkinsServer
from prow_runs import NOW, Bucket, junit, seconds
from stored import collect, hits, only_run

WHY = "the basket is empty"


def lines(*events):
    return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)


def go(action, test=None, **more):
    return {"Action": action, "Package": "example.com/shop"} | ({"Test": test} if test else {}) | more


def scenario(name, status, **result):
    return {"keyword": "Scenario", "name": name, "steps": [{"name": "I pay", "result": {"status": status} | result}]}


# In each, `pays` fails, one test passes and one is skipped.
REPORTS = {
    "shop.trx": f"""\ufeff<?xml version="1.0"?><TestRun xmlns="urn:x"><Results>
        <UnitTestResult testName="pays" outcome="Timeout" duration="00:01:02.5"><Output><StdOut>noise</StdOut>
        <ErrorInfo><Message>{WHY}</Message></ErrorInfo></Output></UnitTestResult>
        <UnitTestResult testName="b" outcome="Passed"/><UnitTestResult testName="c" outcome="NotExecuted"/>
        </Results><ResultSummary outcome="Failed"/></TestRun>""",
    "nunit3.xml": f"""<test-run failed="1"><test-suite result="Failed"><failure><message>child</message></failure>
        <test-case fullname="pays" result="Failed"><failure><message><![CDATA[{WHY}]]></message></failure></test-case>
        <test-case fullname="b" result="Passed"/><test-case fullname="c" result="Skipped"/></test-suite></test-run>""",
    "nunit2.xml": f"""<test-results><test-case name="pays" result="Error"><failure><stack-trace>{WHY}</stack-trace>
        </failure></test-case><test-case name="b" result="Success"/><test-case name="c" result="Ignored"/>
        </test-results>""",
    "xunit.xml": f"""<assemblies><assembly failed="1"><errors/><collection><test name="pays" result="Fail"><failure>
        <message>{WHY}</message></failure></test><test name="b" result="Pass"/><test name="c" result="Skip"/>
        </collection></assembly></assemblies>""",
    "bats.txt": f"1..3\nnot ok 1 pays\n# {WHY}\nok 2 b\nnot ok 3 c # TODO later\n",
    "node.tap": f"> npm test\r\nTAP version 14\r\n# Subtest: shop\r\n    not ok 1 - pays\r\n      ---\r\n"
                f"      {WHY}\r\n      ...\r\n    ok 2 - b\r\n    1..2\r\n"
                "not ok 1 - shop\r\nok 2 - c # SKIP\r\n1..2\r\n",
    "any.json": json.dumps({"results": {"tool": {"name": "jest"}, "summary": {"failed": 1}, "tests": [
        {"name": "pays", "status": "failed", "message": WHY}, {"name": "b", "status": "passed"},
        {"name": "c", "status": "pending"}]}}, indent=1),
    "features.json": json.dumps([{"name": "Shop", "elements": [
        scenario("pays", "failed", error_message=WHY), scenario("b", "passed"), scenario("c", "skipped")]}]),
    "go.jsonl": lines(go("output", "pays", Output=WHY), go("fail", "pays"), go("pass", "b"), go("skip", "c"),
                      go("fail")),
}


def beside_a_pass(regbot, name, content):
    regbot.write("unit/1/web.xml", junit(passes=["loads"]))
    regbot.write(f"unit/1/{name}", content)
    return regbot.json("ingest", "unit/1")["runs"][0]


@pytest.mark.parametrize("name", REPORTS)
def test_formats_that_are_read(regbot, name):
    run = beside_a_pass(regbot, f"api/{name}", REPORTS[name])
    assert (run["result"], run["tests"], run["failed"], run["problems"]) == ("failure", 3, 1, [])
    report = regbot.json("inspect", f"unit/1/api/{name}")
    assert (report["cases"], report["failed"], report["skipped"]) == (3, 1, 1)
    assert [(each["test"], each["text"].split("\n")[0]) for each in report["failures"]] == [("pays", WHY)]


@pytest.mark.parametrize("name, content, problem", [
    ("a.tap", "1..3\nok 1 a\n", "plans 3 tests, but holds 1"),
    ("a.tap", "ok 1 a\n", "no plan"),
    ("a.trx", '<TestRun><UnitTestResult outcome="Passed"/><ResultSummary outcome="Aborted"/></TestRun>', "run failed"),
    ("a.xml", '<assemblies><assembly><errors><error type="cleanup"/></errors></assembly></assemblies>', "run failed"),
    ("a.json", REPORTS["features.json"][:-9], "JSON"),
    ("a.json", lines(go("start"), go("pass", "a")), "cut short"),
    ("output.xml", '<?xml version="1.0"?>\n<robot generator="Robot 7"></robot>', "with --xunit"),
    ("jest.json", '{"numFailedTestSuites": 1, "numFailedTests": 1}', "with jest-junit"),
    ("testng-results.xml", '<testng-results failed="2"/>', "junitreports"),
    ("bundle.zip", b"PK\3\4 and no more", "cannot be unpacked"),
    ("bundle.rar", b"Rar!\x1a\x07\0", "cannot be unpacked"),
    ("a.xml", '<assembly name="a" total="1" failed="1"></assembly>', "xUnit.net 1"),
    ("a.xml", '<e:events xmlns:e="https://schemas.opentest4j.org/reporting/events/0.1.0"/>', "Open Test Reporting"),
    ("a.json", '{ "type": "suite", "event": "started", "test_count": 1 }\n', "cargo nextest"),
    ("a.json", '{"protocolVersion":"0.1.1","runnerVersion":"1.25.0","type":"start"}\n', "Dart"),
    ("a.subunit", "test: a\nfailure: a\n", "subunit2junitxml"),
    ("a.xml", '<testsuite errors="1"><testcase name="a"/></testsuite>', "counts failed tests that no report shows"),
], ids=range(17))
def test_what_is_not_read_is_named_and_never_green(regbot, name, content, problem):
    run = beside_a_pass(regbot, name, content)
    assert run["result"] == "error" and run["problems"][0].startswith(f"{name}: ") and problem in run["problems"][0]


@pytest.mark.parametrize("name", ["package.json", "results.json"])
def test_other_json_is_passed_over(regbot, name):
    run = beside_a_pass(regbot, name, {"name": "shop", "results": [], "tool": "lint"})
    assert (run["result"], run["problems"]) == ("success", [])


def test_named_json_that_is_no_report_is_a_log(regbot):
    regbot.run("ingest", regbot.write("results.json", {"error": WHY}), "--job", "unit", "--result", "failure")
    assert len(hits(regbot, WHY)) == 1 and only_run(regbot)["problems"] is None


def zipped(files):
    with io.BytesIO() as out:
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return out.getvalue()


def tarred(files):
    with io.BytesIO() as out:
        with tarfile.open(fileobj=out, mode="w") as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content.encode())
                archive.addfile(member, io.BytesIO(content.encode()))
        return out.getvalue()


def zstd(data):
    """A frame of one stored block."""
    return b"\x28\xb5\x2f\xfd\xa0" + len(data).to_bytes(4, "little") + (len(data) << 3 | 1).to_bytes(3, "little") + data


MEMBERS = {"../é/api.xml": junit({"pays": WHY}), "./steps.txt": "a line\n", "__MACOSX/._api.xml": "\0", "app.bin": "x"}


@pytest.mark.parametrize("name, content, folder", [
    ("out.zip", zipped(MEMBERS), "out.zip"), ("out.tar", tarred(MEMBERS), "out.tar"),
    ("out.tgz", gzip.compress(tarred(MEMBERS)), "out.tgz"), ("o.tar.xz", lzma.compress(tarred(MEMBERS)), "o.tar.xz"),
    ("o.tar.zst", zstd(tarred(MEMBERS)), "o.tar.zst"),
    ("out.zip", zipped({"in.zip": zipped(MEMBERS)}), "out.zip/in.zip"),
    ("artifact", zipped(MEMBERS), "artifact"), ("out.gz", gzip.compress(tarred(MEMBERS)), "out.gz"),
    ("o.tbz", bz2.compress(tarred(MEMBERS)), "o.tbz"), ("o.tar.zstd", zstd(tarred(MEMBERS)), "o.tar.zstd"),
], ids=range(10))
def test_archives(regbot, name, content, folder):
    run = beside_a_pass(regbot, name, content)
    assert (run["result"], run["problems"]) == ("failure", [])
    assert only_run(regbot)["failures"]["pays"]["file"] == f"{folder}/é/api.xml"
    assert hits(regbot, "a line") == [(f"{folder}/steps.txt", 1, "a line")]


@pytest.mark.parametrize("suffix, pack", [("gz", gzip.compress), ("xz", lzma.compress), ("bz2", bz2.compress),
                                          ("zst", zstd)])
def test_compressed_files_of_several_members(regbot, suffix, pack):
    regbot.write(f"unit/1/build.log.{suffix}", pack(b"one\n") + pack(b"two\n"))
    assert beside_a_pass(regbot, f"api.xml.{suffix}", pack(junit({"pays": WHY}).encode()))["result"] == "failure"
    assert hits(regbot, "^two") == [(f"build.log.{suffix}", 2, "two")]


def test_a_report_in_the_older_lzma_format(regbot):
    packed = lzma.compress(junit({"pays": WHY}).encode(), lzma.FORMAT_ALONE)
    assert beside_a_pass(regbot, "api.xml.lzma", packed)["result"] == "failure"


def test_a_named_archive_is_known_by_its_content(regbot):
    assert regbot.json("ingest", regbot.write("download", zipped(MEMBERS)), "--job", "a")["runs"][0]["failed"] == 1


def test_a_package_in_a_folder_is_not_opened(regbot):
    assert beside_a_pass(regbot, "fixtures.jar", zipped(MEMBERS))["result"] == "success"


@pytest.mark.parametrize("status, counts", [
    ("run", (1, 0, 0)), ("notrun", (0, 0, 1)), ("disabled", (0, 0, 1)), ("FAILED", (1, 1, 0))])
def test_an_outcome_that_only_an_attribute_states(regbot, status, counts):
    beside_a_pass(regbot, "a.xml", f'<testsuite><testcase name="pays" status="{status}"/></testsuite>')
    [row] = [row for row in regbot.json("tests", "--limit", 0) if row["test"] == "pays"]
    assert (row["runs"], row["failed"], row["skipped"]) == counts


def test_an_archive_from_a_source(regbot):
    regbot.now = NOW
    Bucket(regbot).run("job", result="failure", files={"artifacts/results.zip": zipped(MEMBERS)})
    collect(regbot)
    assert list(only_run(regbot)["failures"]) == ["pays"]


def test_an_archive_that_is_not_downloaded_is_named(regbot):
    with JenkinsServer() as jenkins:
        regbot.now = NOW
        regbot.configure(ci=[{"name": "jenkins", "type": "jenkins", "url": jenkins.url}])
        jenkins.build("shop", {"number": 1, "result": "FAILURE", "building": False, "duration": 1000,
                               "timestamp": (seconds(NOW) - 9000) * 1000},
                      artifacts={"reports.tar": tarred({"a.xml": junit({"pays": WHY})}).decode(), "shop.zip": ""})
        collect(regbot)
    run = only_run(regbot)
    assert list(run["failures"]) == ["pays"] and run["problems"].startswith("artifact/shop.zip: not downloaded")


@pytest.mark.parametrize("build, problem", [
    (lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped(MEMBERS)})})}), "limit of 3"),
    (lambda: zipped({"zeros.bin": b"\0" * (200 << 20)}), "limit of 900 times"),
], ids=["deep", "bomb"])
def test_the_limits_of_archives(regbot, build, problem):
    run = beside_a_pass(regbot, "out.zip", build())
    assert run["result"] == "error" and problem in run["problems"][0]
