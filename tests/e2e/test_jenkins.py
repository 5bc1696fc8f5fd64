"""Collecting from Jenkins, through the stand-in server."""

import base64
import gzip
import json

import pytest
from ci_server import Reply
from jenkins_server import JenkinsServer
from prow_runs import DAY, HOUR, NOW, junit, seconds
from stored import collect, hits, only_run, runs

T = seconds(NOW)


def build(number, result="SUCCESS", started=T - 5 * HOUR, **fields):
    return {"number": number, "result": result, "building": False, "timestamp": started * 1000, "duration": 600_000,
            "actions": [{}]} | fields


def report(**statuses):
    cases = [{"className": "shop.CartTest", "name": name, "status": status, "duration": 2.5,
              "errorDetails": "expected 1", "errorStackTrace": "at Cart.java:7"} for name, status in statuses.items()]
    return {"suites": [{"name": "cart", "cases": cases}]}


def checkout(commit, url):
    return {"lastBuiltRevision": {"SHA1": commit}, "remoteUrls": [url]}


def set_source(regbot, **settings):
    regbot.configure(ci=[regbot.config["ci"][0] | settings])


@pytest.fixture
def jenkins(regbot):
    with JenkinsServer() as server:
        regbot.now = NOW
        regbot.configure(ci=[{"name": "jenkins", "type": "jenkins", "url": server.url}], network={"attempts": 1})
        yield server


def test_a_pipeline_build(regbot, jenkins):
    parameters = [{"name": "DB", "value": "postgres"}, {"name": "FAST", "value": True},
                  {"name": "EMPTY", "value": None}, {"name": "NOTE", "value": "anything"}]
    actions = [{}, checkout("1" * 40, "https://git.example.com/library"), {"parameters": parameters},
               checkout("2" * 40, "https://bot:hunter2@git.example.com/shop.git")]
    jenkins.build("team a/shop/fix%2Fcart", build(7, "UNSTABLE", actions=actions), console="one\nout of memory\n",
                  report=report(a="REGRESSION", b="FAILED", c="FIXED", d="PASSED", e="SKIPPED"),
                  artifacts={"target/server one.log": "port in use\n", "target/junit.xml": junit({"twice": "x"})})
    set_source(regbot, parameters={"DB": "database", "FAST": "fast", "EMPTY": "empty"})
    collect(regbot)
    run = only_run(regbot)
    assert (run["job"], run["result"], run["finished"] - run["started"], run["tests"]) \
        == ("team a/shop/fix%2Fcart", "failure", 600, 4)
    assert run["url"] == f"{jenkins.url}/job/team%20a/job/shop/job/fix%252Fcart/7/"
    assert (run["payload"], run["repository"]) == ("2" * 40, "https://git.example.com/shop.git")
    assert run["variants"] == {"database": "postgres", "fast": "true", "upgrade": "none"}
    assert {name: each["duration"] for name, each in run["failures"].items()} \
        == {"shop.CartTest.a": 2.5, "shop.CartTest.b": 2.5}
    assert {file for file, _, _ in hits(regbot, "out of memory|port in use|Cart.java")} \
        == {"consoleText", "artifact/target/server one.log", "testReport"}


def test_a_setting_picks_the_tested_checkout(regbot, jenkins):
    jenkins.build("a", build(1, actions=[checkout("1" * 40, "git@host:shop.git"), checkout("2" * 40, "git@host:ci")]))
    set_source(regbot, repository="*shop*")
    collect(regbot)
    assert only_run(regbot)["payload"] == "1" * 40


def test_junit_artifacts_are_read_when_no_report_was_published(regbot, jenkins):
    jenkins.build("a", build(1, "FAILURE"), artifacts={"junit.xml": junit({"a": "x"})})
    collect(regbot)
    assert list(only_run(regbot)["failures"]) == ["a"] and not only_run(regbot)["partial"]


def test_results_kinds_and_globs(regbot, jenkins):
    for number, result in enumerate(["SUCCESS", "FAILURE", "ABORTED", "NOT_BUILT"], 1):
        jenkins.build("shop/main", build(number, result))
    jenkins.build("shop/PR-12", build(1))
    jenkins.build("other/main", build(1))
    set_source(regbot, jobs=["shop/*"])
    collect(regbot)
    assert {name: (run["result"], run["kind"]) for name, run in runs(regbot).items()} == {
        "shop/main/1": ("success", "periodic"), "shop/main/2": ("failure", "periodic"),
        "shop/main/3": ("aborted", "periodic"), "shop/main/4": ("aborted", "periodic"),
        "shop/PR-12/1": ("success", "presubmit")}
    assert not any("/job/other" in request for request in jenkins.requests)


@pytest.mark.parametrize("state", [{"building": True, "result": None}, {"building": True}, {"inProgress": True}])
def test_a_running_build_waits(regbot, jenkins, state):
    running = jenkins.build("a", build(1, started=T - 9 * DAY) | state)
    jenkins.build("a", build(2))
    assert collect(regbot)["waiting"] == 1 and list(runs(regbot)) == ["a/2"]
    running |= {"building": False, "inProgress": False, "result": "FAILURE"}
    collect(regbot)
    assert runs(regbot)["a/1"]["result"] == "failure"


def test_more_than_100_builds_are_read_once(regbot, jenkins):
    for age in range(1, 351):
        jenkins.build("a", build(2 * (400 - age), started=T - age * 3 * HOUR))
    regbot.configure(logs={"sample": 0})
    assert collect(regbot)["stored"] == 240
    jenkins.requests.clear()
    assert collect(regbot)["stored"] == 0
    assert len(jenkins.requests) == 2


def test_each_configuration_of_a_matrix_is_a_job(regbot, jenkins):
    children = [{"number": number, "url": f"https://elsewhere.invalid/job/a/{name}/{number}/"}
                for name, number in [("OS=linux,jdk=17", 5), ("OS=mac%20os,jdk=17", 5), ("OS=aix,jdk=17", 2)]]
    jenkins.build("a", build(5, "UNSTABLE", runs=children), report={"childReports": [{"result": report(x="FAILED")}]})
    jenkins.build("a", build(5, "UNSTABLE"), configuration="OS=linux,jdk=17", report=report(x="FAILED"))
    jenkins.build("a", build(5), configuration="OS=mac os,jdk=17", report=report(x="PASSED"))
    set_source(regbot, parameters={"OS": "platform"})
    collect(regbot)
    assert {name: (run["kind"], run["variants"].get("platform"), run["variants"].get("jdk"), len(run["failures"]))
            for name, run in runs(regbot).items()} == {
        "a/5": ("aggregate", None, None, 0), "a/OS=linux,jdk=17/5": ("periodic", "linux", "17", 1),
        "a/OS=mac os,jdk=17/5": ("periodic", "mac os", "17", 0)}


def test_the_api_token(regbot, jenkins):
    jenkins.build("a", build(1))
    jenkins.authorization = "Basic " + base64.b64encode(b"bot:right-token").decode()
    assert "check the source's `user` and API token" in regbot.run("doctor", status=1).stdout
    set_source(regbot, user="bot", token_env="JENKINS_TOKEN")
    regbot.environment["JENKINS_TOKEN"] = "wrong-token"
    error = collect(regbot, status=1)["error"]
    assert "401" in error and "wrong-token" not in error
    regbot.environment["JENKINS_TOKEN"] = "right-token"
    assert collect(regbot)["stored"] == 1


@pytest.mark.parametrize("elsewhere", [True, False])
def test_artifacts_behind_a_redirect_are_read_and_the_login_stays_home(regbot, jenkins, elsewhere):
    jenkins.build("a", build(1, "FAILURE"), artifacts={"junit.xml": junit({"a": "x"}), "my app.log": "port in use\n"})
    jenkins.authorization = "Basic " + base64.b64encode(b"bot:token").decode()
    set_source(regbot, user="bot", token_file=str(regbot.write("token", "token")))
    with JenkinsServer() as storage:
        storage.pages, jenkins.resource_root = jenkins.pages, storage.url if elsewhere else jenkins.url
        collect(regbot)
    assert list(only_run(regbot)["failures"]) == ["a"] and len(hits(regbot, "port in use")) == 1
    assert storage.logins == ({None} if elsewhere else set())


def test_artifact_storage_that_is_down_loses_nothing(regbot, jenkins):
    jenkins.build("a", build(1, "FAILURE"), artifacts={"junit.xml": junit({"a": "x"})})
    with JenkinsServer() as storage:
        storage.pages, jenkins.resource_root = jenkins.pages, storage.url
        storage.fail("junit.xml", 503, times=1)
        assert collect(regbot, status=1)["stored"] == 0
        collect(regbot)
    assert list(only_run(regbot)["failures"]) == ["a"]


def test_a_redirect_that_never_ends_is_named(regbot, jenkins):
    jenkins.build("a", build(1, "FAILURE"), artifacts={"junit.xml": junit({"a": "x"})})
    jenkins.fail("junit.xml", Reply(status=302, headers={"Location": "junit.xml"}))
    collect(regbot)
    assert only_run(regbot)["partial"] and "redirects" in only_run(regbot)["problems"]


def test_a_report_that_cannot_be_read_is_not_a_pass(regbot, jenkins):
    jenkins.build("a", build(1), report=report(x="FAILED"))
    jenkins.fail("testReport", Reply(b" " * (17 << 20)))
    collect(regbot)
    assert only_run(regbot)["partial"] and only_run(regbot)["problems"].startswith("testReport: ")


@pytest.mark.parametrize("settings, message", [
    ({"url": "folder"}, "must start with http"), ({"user": "bot"}, "needs both"),
    ({"type": "prow", "url": "s3://bucket"}, "cannot read s3://"), ({"parameters": {"OS": ["a"]}}, "{OS: platform}"),
])
def test_wrong_settings(regbot, jenkins, settings, message):
    set_source(regbot, **settings)
    assert message in regbot.run("sync", status=None).stderr


def test_real_replies(regbot, jenkins, corpus):
    def load(name):
        return json.loads((corpus / "jenkins" / name).read_text())

    regbot.now = "2020-08-15T00:00:00Z"
    regbot.configure(retention="9999d")
    set_source(regbot, backfill="9999d", parameters={"NODEJS_MAJOR_VERSION": "release", "fish": "fish"})
    matrix, tests = load("nodejs/build-2400.json"), load("nodejs/testReport-2400.json")
    jenkins.build("citgm", matrix, report=tests)
    reports = {child["child"]["url"]: child["result"] for child in tests["childReports"]}
    for child in matrix["runs"]:
        jenkins.build("citgm", matrix | {"runs": []}, configuration=child["url"].split("/")[-3],
                      report=reports.get(child["url"]))
    console = gzip.decompress((corpus / "jenkins/nodejs/console-test-failure.txt.gz").read_bytes()).decode()
    jenkins.build("modules", build(866, "FAILURE", T - 40 * DAY), report=load("nodejs/testReport-866.json"),
                  console=console)
    jenkins.build("pull", load("nodejs/build-running.json"))
    jenkins.build("fish", load("client-fixtures/build-info-git-commit.json"))
    jenkins.build("Test Folder/Test Project", build(1, started=T - 40 * DAY))
    jenkins.pages[()]["jobs"][-1:] = load("client-fixtures/jobsInRootFolder.json")["jobs"]
    jenkins.pages["job", "Test Folder"] = load("client-fixtures/jobsInJenkinsFolder.json")
    assert collect(regbot)["waiting"] == 1

    found = runs(regbot)
    assert "Test Folder/Test Project/1" in found
    assert sum(len(run["failures"]) for name, run in found.items() if name.startswith("citgm/")) == 21
    assert (found["citgm/2400"]["release"], found["citgm/2400"]["payload"][:7]) == ("14", "9ec07f4")
    assert [each["flake"] for each in found["modules/866"]["failures"].values()] == [0]
    assert found["modules/866"]["logs"]["consoleText"] > 3_700_000
    assert (found["fish/10"]["variants"]["fish"], found["fish/10"]["payload"][:7]) == ("salmon", "d27afa0")
