"""`check`: which of a run's failures are new."""

import re

import pytest
from prow_runs import DAY, NOW, iso, junit, seconds
from stored import rows

LOCK = "ledger.LockError: cannot acquire the posting lock: holder never released its lease on journal"
ROUNDING = "ValueError: currency XAU has no minor unit, so amounts cannot be rounded"
PARSER = "statement.ParseError: closing balance precedes opening balance in camt document"
SOCKET = "ConnectionResetError: bank simulator dropped the websocket during handshake"
COMPILE = "src/ledger.c:41:9: error: 'balance' undeclared (first use in this function)\nmake: *** [ledger.o] Error 1\n"
TESTS = ["posts entries", "rounds amounts", "reads statements"]


class Project:
    def __init__(self, regbot):
        self.regbot, self.count = regbot, 0
        regbot.now = NOW

    def write(self, failures, flakes=None, log="", tests=TESTS):
        self.count += 1
        folder = f"results-{self.count}"
        if tests:
            report = junit(failures | (flakes or {}), [test for test in tests if test not in failures])
            self.regbot.write(f"{folder}/junit.xml", report)
        self.regbot.write(f"{folder}/build-log.txt", "collecting the tests\n" + log)
        return folder

    def run(self, failures, *options, job="tests", branch="main", commit=None, **files):
        folder = self.write(failures, **files)
        self.regbot.run("ingest", folder, "--job", job, "--id", self.count, "--branch", branch, *options,
                        "--commit", commit or f"{self.count:040x}",
                        "--finished", iso(seconds(NOW) - DAY + 60 * self.count))
        return f"{job}/{self.count}"

    def history(self, pattern, text=ROUNDING, **options):
        """A run for each character, the oldest first: x fails, f flakes, s skips the test, and . passes."""
        failure = {"rounds amounts": text}
        for mark in pattern:
            self.run(failure if mark == "x" else {}, flakes=failure if mark == "f" else None,
                     tests=TESTS[:1] if mark == "s" else TESTS, **options)

    def pull(self, failures, *options, **others):
        return self.run(failures, "--pull-request", 7, *options, **others)

    def bug(self, text, **fields):
        when = iso(seconds(NOW) - 9 * DAY)
        self.regbot.run("bugs", "import", self.regbot.write("bugs.json", {"bugs": [{
            "id": 4711, "summary": "Posting hangs", "status": "NEW", "creation_time": when, "last_change_time": when,
            "comments": [{"count": 0, "text": text, "creation_time": when}]} | fields]}))

    def check(self, *args):
        done = self.regbot.run("check", *args, status=None)
        answer = self.regbot.json("check", *args, status=done.returncode)
        assert done.stdout == answer["markdown"] and done.returncode == (answer["counts"]["new"] > 0)
        return answer

    def verdicts(self, *args):
        return {failure["test"]: failure["verdict"] for failure in self.check(*args)["failures"]}


@pytest.fixture
def project(regbot):
    return Project(regbot)


def test_known_already_failing_and_new_straight_after_ingest(project):
    project.bug(LOCK)
    project.history("...xx")
    failures = {"posts entries": LOCK, "rounds amounts": ROUNDING, "reads statements": PARSER}
    answer = project.check(project.pull(failures))
    assert [(row["test"], row["verdict"], row["bug"], row["cause"]) for row in answer["failures"]] == [
        ("reads statements", "new", None, PARSER), ("posts entries", "known", 4711, LOCK),
        ("rounds amounts", "already-failing", None, ROUNDING)]
    for words in ["### 1 of 3 failures is new", "Bug 4711 (NEW) `Posting hangs` quotes this cause",
                  "the latest 2 runs fail like this, since `tests/4`", "has not failed like this in 5 runs"]:
        assert words in answer["markdown"]


def test_a_folder_gets_the_same_verdicts_and_is_not_stored(project, regbot, tmp_path):
    project.bug(LOCK)
    project.history(".x")
    (tmp_path / "tmp").mkdir()
    regbot.environment["TMPDIR"] = str(tmp_path / "tmp")
    folder = project.write({"posts entries": LOCK, "rounds amounts": ROUNDING, "is new here": PARSER})
    for args in [[folder], [folder, "--branch", "main"], [f"{folder}/junit.xml", f"{folder}/build-log.txt"]]:
        assert project.verdicts(*args) \
            == {"posts entries": "known", "rounds amounts": "already-failing", "is new here": "new"}
    assert len(regbot.json("runs")) == 2 and len(rows(regbot, "SELECT * FROM tests")) == 3
    assert list((tmp_path / "tmp").iterdir()) == []


@pytest.mark.parametrize("pattern, verdict, state", [
    ("", "new", "none"), ("ss", "new", "none"), ("...", "new", "passing"),
    ("..x", "already-failing", "failing"), (".xxs", "already-failing", "failing"),
    (".x.", "new", "ended"), (".xxx.", "new", "ended"), (".xx.xx.", "new", "ended"),
    (".f.", "flaky", "flaky"), (".x..x.", "flaky", "flaky"), ("xx.x.xx.", "flaky", "flaky"),
    ("f.xxx", "already-failing", "failing"),
])
def test_what_the_base_branch_says(project, pattern, verdict, state):
    project.history(pattern)
    [failure] = project.check(project.pull({"rounds amounts": ROUNDING}))["failures"]
    assert (failure["verdict"], failure["on_base"]["state"]) == (verdict, state)


def test_both_outcomes_on_one_commit_are_flaky(project):
    project.history("x.", commit="abcdef12")
    assert project.verdicts(project.pull({"rounds amounts": ROUNDING})) == {"rounds amounts": "flaky"}


@pytest.mark.parametrize("pattern", [".xx", "f.f", "x.x."])
@pytest.mark.parametrize("theirs, ours", [(SOCKET, ROUNDING), ("", ""), ("assert 90 == 80", "assert 0 == 80"),
                                          ("KeyError: 'price'", "KeyError: 'currency'")])
def test_the_same_test_is_not_the_same_failure(project, pattern, theirs, ours):
    project.history(pattern, theirs)
    assert project.verdicts(project.pull({"rounds amounts": ours})) == {"rounds amounts": "new"}


def test_only_the_base_branch_excuses(project):
    failure = {"rounds amounts": ROUNDING}
    project.run({}, "--repository", "acme/ledger", "--variant", "os=linux")
    project.run(failure, branch="release-1.2")
    project.run(failure, "--repository", "acme/other")
    project.run(failure, "--variant", "os=windows")
    project.pull(failure)
    pull = project.pull(failure, "--repository", "https://git.example.com/acme/ledger.git", "--variant", "os=linux")
    project.run(failure)
    assert project.verdicts(pull) == {"rounds amounts": "new"}
    assert project.verdicts(project.pull(failure, branch="release-1.2")) == {"rounds amounts": "already-failing"}
    assert "name it with `--branch`" in project.check(project.write(failure))["markdown"]


def test_a_failure_in_another_job_excuses_only_while_no_job_passes(project):
    project.history("xx", job="windows")
    assert project.verdicts(project.pull({"rounds amounts": ROUNDING})) == {"rounds amounts": "already-failing"}
    project.history(".", job="linux")
    project.history("x", job="windows")
    assert project.verdicts(project.pull({"rounds amounts": ROUNDING})) == {"rounds amounts": "new"}


@pytest.mark.parametrize("text, fields", [
    ("The test `posts entries` fails now and then.", {"summary": "posts entries fails"}),
    (SOCKET, {"summary": "posts entries fails"}),
    (LOCK, {"status": "CLOSED", "resolution": "FIXED", "is_open": False}),
])
def test_known_needs_a_sure_link_to_an_open_bug(project, text, fields):
    project.bug(text, **fields)
    assert project.verdicts(project.pull({"posts entries": LOCK})) == {"posts entries": "new"}


def test_people_decide_what_is_known(project, regbot):
    project.bug(LOCK)
    project.history("...")
    pull = project.pull({"posts entries": LOCK, "reads statements": PARSER, "rounds amounts": ROUNDING})
    regbot.run("sync")
    regbot.run("unlink", 4711, pull)
    assert set(project.verdicts(pull).values()) == {"new"}
    regbot.run("rule", "add", 4711, "closing balance precedes opening balance", "--force")
    assert project.verdicts(project.write({"reads statements": PARSER, "rounds amounts": ROUNDING})) \
        == {"reads statements": "known", "rounds amounts": "new"}


def test_a_restricted_bug_is_in_no_answer(project):
    project.bug(LOCK, groups=["security"])
    answer = project.check(project.pull({"posts entries": LOCK}))
    assert answer["counts"]["new"] == 1 and "4711" not in str(answer) and "Posting hangs" not in str(answer)


def test_a_retry_that_passed_is_flaky_and_a_passing_run_is_clean(project):
    assert project.verdicts(project.pull({}, flakes={"posts entries": SOCKET})) == {"posts entries": "flaky"}
    assert "Nothing failed" in project.check(project.pull({}, log="error: no cache, so building all\n"))["markdown"]


def test_a_compile_error_is_a_failure(project):
    project.history("..")
    broken = {"log": COMPILE, "tests": []}
    for args in [[project.pull({}, "--result=failure", **broken)], [project.write({}, **broken), "--result=failure"]]:
        [failure] = project.check(*args)["failures"]
        assert failure["verdict"] == "new" and "'balance' undeclared" in failure["cause"]
    project.run({}, "--result", "failure", **broken)
    assert project.verdicts(project.pull({}, "--result", "failure", **broken)) == {None: "already-failing"}
    other = COMPILE.replace("'balance' undeclared (first use in this function)", "too few arguments to function 'post'")
    assert project.verdicts(project.pull({}, "--result", "failure", log=other, tests=[])) == {None: "new"}


def test_a_known_failure_does_not_cover_a_compile_error_or_a_lost_report(project, regbot):
    project.bug(LOCK)
    assert project.verdicts(project.pull({"posts entries": LOCK}, log=COMPILE)) \
        == {"posts entries": "known", None: "new"}
    folder = project.write({"posts entries": LOCK})
    regbot.write(f"{folder}/junit-2.xml", '<testsuite><testcase name="a"><fail')
    assert "failures may be missing" in project.check(folder)["markdown"]


@pytest.mark.parametrize("result", ["failure", "error", "aborted"])
def test_a_run_that_did_not_pass_is_never_clean(project, result):
    project.run({}, "--result", result)
    [failure] = project.check(project.pull({}, "--result", result))["failures"]
    assert failure["verdict"] == "new" and failure["unexplained"]


def test_users_text_stays_text_and_secrets_stay_out(project):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3nR6"
    name = "`a` @everyone [x](http://e.example) <b>#1"
    pull = project.pull({name: f"RuntimeError: ``` @team cannot log in with {token}"},
                        "--url", "https://ci.example.com/a)b(c")
    markdown = project.check(pull)["markdown"]
    assert f"`` {name} ``" in markdown and "(https://ci.example.com/a%29b%28c)" in markdown and token not in markdown
    assert not re.search("[@<]", re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", markdown))


def test_a_long_list_is_cut_in_the_comment_alone(project):
    answer = project.check(project.pull({f"case {n}": PARSER for n in range(40)}))
    assert len(answer["failures"]) == 40 and "- and 25 more" in answer["markdown"]


def test_a_log_alone_gives_no_count_of_tests(project, regbot):
    log = regbot.write("go.log", f"=== RUN   TestPost\n    post_test.go:12: {LOCK}\n--- FAIL: TestPost (0.01s)\nFAIL\n")
    text = project.check(log, "--result", "failure")["markdown"]
    assert "TestPost" in text and "These results have no report that counts the tests." in text
    assert "These results ran 3 tests." in project.check(project.write({}))["markdown"]


def test_a_bug_with_no_status_gets_no_empty_brackets(project, regbot):
    project.bug(LOCK, status="")
    project.run({"posts entries": LOCK})
    assert "Bug 4711 `Posting hangs`" in project.check(project.pull({"posts entries": LOCK}))["markdown"]
    assert "bug 4711: Posting hangs" in regbot.text("test", "posts entries")
    assert "4711 Posting hangs" in regbot.text("match", regbot.write("pasted.log", LOCK))


def test_what_is_refused(project, regbot):
    assert "no stored run" in regbot.error("check", "tests/1", status=2)
    assert "nosuch" in regbot.error("check", "nosuch", status=2)
    assert "takes no options" in regbot.error("check", project.pull({}), "--branch", "main", status=2)


def test_a_pull_requests_failures_are_not_the_products(project, regbot):
    project.bug(LOCK)
    project.history("." * 12)
    for _ in range(12):
        project.pull({"posts entries": LOCK, "reads statements": PARSER})
    regbot.run("sync")
    assert [action["kind"] for action in regbot.json("actions")] == ["comment"]
    assert "count toward no rate" in regbot.json("actions")[0]["text"]
    assert "regression" not in regbot.text("actions", "show", 1).lower()
    report = regbot.text("report", "--week", iso(seconds(NOW) - DAY)[:10])
    assert "12" in report and not re.search("4711|closing balance|reads statements", report)
