"""A test that was tried again, or several tests under one name."""

import pytest
from jenkins_server import JenkinsServer
from prow_runs import NOW, seconds
from stored import collect, only_run

CASES = {"f": '<testcase classname="{0}" name="{1}"><failure>no rate</failure></testcase>',
         "p": '<testcase classname="{0}" name="{1}"/>', "|": '</testsuite><testsuite name="s">'}


def report(order, class_name="shop.TaxSpec", name="adds tax"):
    cases = "".join(CASES[each] for each in order).format(class_name, name)
    return f'<testsuites><testsuite name="s">{cases}</testsuite></testsuites>'


def is_flake(regbot, files, result=None):
    for name, content in files.items():
        regbot.write(f"unit/1/{name}", content)
    (run,) = regbot.json("ingest", "unit/1", *(["--result", result] if result else []))["runs"]
    assert run["result"] == (result or ("success" if run["flakes"] else "failure"))
    return run["flakes"] == 1


@pytest.mark.parametrize("order, result, flake", [
    ("fp", None, True), ("ffp", None, True), ("fp", "success", True), ("fp", "failure", False),
    ("ppf", None, False), ("pf", None, False), ("pfp", None, False), ("fpp", None, False), ("pfp", "success", True),
    ("p|f", None, False), ("f|p", None, False), ("f|p|p", "failure", False),
])
def test_attempts_rows_and_browsers(regbot, order, result, flake):
    assert is_flake(regbot, {"junit.xml": report(order)}, result) is flake


def test_a_retry_stays_a_flake_beside_the_failure_that_explains_the_run(regbot):
    assert is_flake(regbot, {"a.xml": report("fp"), "b.xml": report("f", name="other")}, "failure")


@pytest.mark.parametrize("failing, passing, flake", [
    ("linux/junit.xml", "windows/junit.xml", False), ("arm.xml", "x86.xml", False), ("a.xml", "a-rerun.xml", True)])
def test_reports_of_platforms_and_of_retries(regbot, failing, passing, flake):
    assert is_flake(regbot, {failing: report("f"), passing: report("p")}) is flake


@pytest.mark.parametrize("order", ["fp", "pf", "ffp", "pfp", "f|p"])
def test_openshifts_convention_holds_in_a_failed_run(regbot, order):
    assert is_flake(regbot, {"junit.xml": report(order, "", "[sig-node] pods start")}, "failure")


@pytest.mark.parametrize("logs, path, flake", [
    ({}, "artifacts/e2e/junit.xml", True), ({}, "junit.xml", False), ({"flake_suites": ["s"]}, "junit.xml", True),
    ({"flake_names": ["adds *"]}, "junit.xml", True), ({"flake_reports": []}, "artifacts/e2e/junit.xml", False)])
def test_a_site_says_where_that_convention_holds(regbot, logs, path, flake):
    regbot.configure(logs=logs)
    assert is_flake(regbot, {path: report("pfp", "")}, "failure") is flake


def test_go_has_no_rows_of_one_name(regbot):
    assert is_flake(regbot, {"junit.xml": report("fp", "example.com/shop", "TestTax")}, "failure")


def test_parallel_stages_of_jenkins_are_no_attempts(regbot):
    def stage(name, **statuses):
        return {"name": "cart", "enclosingBlockNames": [name],
                "cases": [{"className": "shop.Cart", "name": test, "status": each} for test, each in statuses.items()]}

    with JenkinsServer() as jenkins:
        regbot.now = NOW
        regbot.configure(ci=[{"name": "jenkins", "type": "jenkins", "url": jenkins.url}])
        jenkins.build("shop", {"number": 1, "result": "UNSTABLE", "building": False, "duration": 1000,
                               "timestamp": (seconds(NOW) - 9000) * 1000},
                      report={"suites": [stage("linux", a="FAILED", b="FAILED"), stage("windows", a="PASSED")]})
        collect(regbot)
    assert [each["flake"] for each in only_run(regbot)["failures"].values()] == [0, 0]
