"""The commit, branch and pull request that a run tested."""

import pytest
from prow_runs import NOW, junit

COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8"


@pytest.fixture(autouse=True)
def report(regbot):
    regbot.now = NOW
    regbot.write("junit.xml", junit(passes=["a"]))


def ingest(regbot, *options, file="junit.xml"):
    regbot.json("ingest", file, "--job", "python-3.11", "--id", 1, *options)
    (run,) = regbot.json("runs")
    return run


def test_a_commit_on_a_branch(regbot):
    run = ingest(regbot, "--commit", COMMIT.upper(), "--repository", "acme/shop", "--branch", "main")
    assert [run[key] for key in ["payload", "repository", "branch", "pull_request", "kind"]] \
        == [COMMIT, "acme/shop", "main", None, "periodic"]


@pytest.mark.parametrize("options, branch, release", [
    (["--branch", "main"], "main", "main"),
    (["--branch", "refs/heads/main"], "main", "main"),
    (["--branch", "origin/main"], "main", "main"),
    (["--branch", "release-4.6"], "release-4.6", "4.6"),
    (["--branch", "next/python-3.13"], "next/python-3.13", "next/python-3.13"),
    (["--branch", "main", "--variant", "release=5.0"], "main", "5.0"),
])
def test_a_branch_is_a_release_line(regbot, options, branch, release):
    run = ingest(regbot, *options)
    assert (run["branch"], run["variants"]["release"]) == (branch, release)


@pytest.mark.parametrize("text", ["42", "#42", "!42", "https://git.example.com/acme/shop/-/merge_requests/42"])
def test_a_pull_request_is_a_presubmit(regbot, text):
    run = ingest(regbot, "--pull-request", text)
    assert (run["pull_request"], run["kind"]) == (42, "presubmit")


@pytest.mark.parametrize("unset", ["", "false"])
def test_unset_variables_are_not_given(regbot, unset):
    run = ingest(regbot, "--pull-request", unset, "--branch", "", "--commit", "")
    assert [run[key] for key in ["payload", "branch", "pull_request", "kind"]] == [None, None, None, "periodic"]


def test_a_later_shard_keeps_them(regbot):
    ingest(regbot, "--commit", COMMIT, "--branch", "main", "--pull-request", 42)
    regbot.write("more.xml", junit(passes=["b"]))
    run = ingest(regbot, file="more.xml")
    assert [run[key] for key in ["tests", "payload", "branch", "pull_request", "kind"]] \
        + [run["variants"]["release"]] == [2, COMMIT, "main", 42, "presubmit", "main"]


@pytest.mark.parametrize("options, message", [
    (["--commit", "HEAD"], "must be a hash"),
    (["--commit", COMMIT, "--payload", "4.6.0"], "one of the two"),
    (["--branch", "refs/pull/42/merge"], "the one that it merges into"),
    (["--branch", "HEAD"], "a name such as main"),
    (["--pull-request", "topic"], "must be a number"),
    (["--pull-request", "42", "--kind", "periodic"], "is a presubmit"),
])
def test_what_is_refused(regbot, options, message):
    assert message in regbot.error("ingest", "junit.xml", "--job", "unit", *options, status=2)
    assert regbot.json("runs") == []
