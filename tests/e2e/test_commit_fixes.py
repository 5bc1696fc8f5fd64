"""Culprits and fixes in a project that has only commits."""

import sqlite3
from contextlib import closing

import pytest
from commit_project import BUG, Project

REPAIR = {"gallery/resize.py": "def fit_into(box):\n    return 1 / max(box, 1)\n"}


@pytest.fixture
def project(regbot):
    return Project(regbot)


def fix_of(project, *options):
    answer = project.ask("verify", BUG, *options)
    return answer["state"], answer["payload"]


def test_a_short_red_streak_has_its_culprit_also_after_the_fix(regbot, project):
    culprit = project.break_it()
    suspects = project.ask("suspects", BUG)
    assert (suspects[0]["commit"], len(suspects)) == (culprit, 3)
    facts = regbot.json("bug", BUG)
    assert (facts["regression"], facts["trend"]["direction"], facts["onset"]["streak"]) == ("yes", "rise", True)
    # The checkout is at /builds/acme/gallery, which the third commit happens to speak of.
    assert [suspect["reasons"] for suspect in suspects[1:]] == [[], []]

    project.commit("Guard against empty boxes", REPAIR)
    project.nights("pppppp")
    assert project.ask("suspects", BUG)[0]["commit"] == culprit


def test_a_streak_is_fixed_after_three_clean_runs(project):
    project.break_it()
    fix = project.commit(f"Guard against empty boxes (bug {BUG})", REPAIR)
    project.runs("pp")
    assert (project.ask("verify", BUG)["runs_needed"], fix_of(project)) == (1, ("too-early", fix))
    project.nights("p")
    assert fix_of(project) == ("fixed", fix)


@pytest.mark.parametrize("before, needed", [("ppff", 11), ("pffp", 29)])
def test_two_failures_right_before_the_fix_need_fewer_clean_runs_than_others(project, before, needed):
    project.nights(before)
    project.commit(f"Guard against empty boxes (bug {BUG})", REPAIR)
    project.runs("p")
    assert project.ask("verify", BUG)["runs_needed"] == needed - 1


def test_a_verified_fix_is_named_and_its_counts_need_no_interval(project):
    project.break_it()
    project.runs("ff")
    fix = project.commit(f"Guard against empty boxes (bug {BUG})", REPAIR)
    project.runs("ppppp")
    [action] = project.ask("actions")
    assert action["text"].endswith("  Without the fix: 5 of 5 runs failed this way.\n"
                                   "  With the fix: 0 of 5 runs did.\n\n"
                                   f'Fix: acme/gallery {fix:.10} "Guard against empty boxes (bug {BUG})"')


def test_no_sighting_follows_clean_runs_that_cannot_verify_the_fix(regbot, project):
    project.break_it()
    project.commit(f"Guard against empty boxes (bug {BUG})", REPAIR)
    for _ in range(4):
        project.ingest("build-log.txt", "done\n", "--result", "success")
    assert project.ask("verify", BUG)["unconfirmed"] == 4
    assert regbot.json("actions") == []
    project.runs("ff")
    assert "first sighting" in [action["reason"].split(";")[0] for action in project.ask("actions")]


@pytest.mark.parametrize("line, state", [
    ("test thumbs::keeps_ratio ... ok", "fixed"),
    ("test thumbs::keeps_ratio ... ignored", "too-early"),
    ("test thumbs::keeps_ratio_of_squares ... ok", "too-early"),
    ("test thumbs::keeps_ratio ... ok\ntest thumbs::keeps_ratio ... FAILED", "too-early")])
def test_a_run_that_fails_for_another_test_verifies_a_fix_if_its_log_shows_the_pass(regbot, project, line, state):
    def night(lines, failing=None, message=""):
        project.commit("Add to the news")
        failure = (f"test {failing} ... FAILED\n\nfailures:\n\n---- {failing} stdout ----\n"
                   f"thread '{failing}' panicked at src/lib.rs:7:5:\n{message}\n\ntest result: FAILED.\n")
        project.ingest("build-log.txt", f"running 2 tests\n{lines}\n{failure if failing else ''}",
                       "--result", "failure" if failing else "success")

    fault = "portrait photograph has no usable width for the thumbnail"
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": BUG + 1, "summary": "Portraits crash", "status": "NEW", "comments": [
            {"count": 0, "text": f"```\nthread 'thumbs::keeps_ratio' panicked at src/lib.rs:7:5:\n{fault}\n```"}]}]}))
    for _ in range(4):
        night("test thumbs::keeps_ratio ... ok")
    for _ in range(3):
        night("", "thumbs::keeps_ratio", fault)
    project.commit(f"Guard against empty boxes, bug {BUG + 1}", REPAIR)
    for _ in range(3):
        night(line, "albums::sorts", "the album's cover is missing from the shelf index")
    answer = project.ask("verify", BUG + 1)
    assert (answer["state"], answer["before"]["matched"]) == (state, 3)


@pytest.mark.parametrize("body, is_fix", [
    (f"This resolves bug #{BUG}.", True),
    (f"Bug: {BUG}\nReviewed-by: A Developer", True),
    (f"Fixes: https://bugs.example.com/show_bug.cgi?id={BUG}", True),
    (f"See bug {BUG} for another crash.", False)])
def test_a_fix_is_found_in_a_body_or_a_trailer(project, body, is_fix):
    project.break_it()
    fix = project.commit(f"Guard against empty boxes\n\n{body}\n", REPAIR)
    project.runs("ppp")
    assert fix_of(project) == (("fixed", fix) if is_fix else ("no-fix", None))


def test_a_revert_of_the_culprit_is_a_fix_unless_a_person_disagrees(regbot, project):
    culprit = project.break_it()
    revert = project.commit(f'Revert "Simplify scaling"\n\nThis reverts commit {culprit}.\n', REPAIR)
    project.runs("ppp")
    assert fix_of(project) == ("fixed", revert)
    assert [(fix["commit"], fix["origin"]) for fix in regbot.json("contains", BUG)["fixes"]] == [(revert, "revert")]
    regbot.run("fixed-by", BUG, revert, "--remove")
    assert fix_of(project) == ("no-fix", None)


def test_a_revert_that_does_not_help_is_no_failed_fix(project):
    suspect = project.break_it()
    project.commit(f'Revert "Simplify scaling"\n\nThis reverts commit {suspect}.\n', REPAIR)
    project.runs("fff")
    assert fix_of(project) == ("no-fix", None)


@pytest.mark.parametrize("message", ["Backed out changeset {fix:.12} (bug {bug}) for slowing uploads",
                                     "Backed out 1 changesets (bug {bug}) for slowing uploads",
                                     "Undo the guard\n\nThis reverts commit {fix}.\n\nReopens bug {bug}."])
def test_a_fix_that_was_backed_out_is_not_blamed_for_later_failures(regbot, project, message):
    project.break_it()
    fix = project.commit(f"Bug {BUG} - Guard against empty boxes", REPAIR)
    project.runs("p")
    project.commit(message.format(fix=fix, bug=BUG))
    project.runs("fff")
    assert fix_of(project) == ("no-fix", None)
    assert "The fix was reverted" in regbot.text("verify", BUG)


@pytest.mark.parametrize("message, files, is_copy", [
    ("Guard the boxes\n\n(cherry picked from commit {fix})", {"gallery/resize.py": "adapted = True\n"}, True),
    ("Stop a crash in 2.1", REPAIR, True),
    ("Guard against empty boxes", {"gallery/resize.py": "another = True\n"}, False)])
def test_a_cherry_pick_counts_in_its_release(project, message, files, is_copy):
    project.break_it()
    project.repo.switch("2.1")
    project.nights("fffff")
    project.repo.switch("master")
    fix = project.commit(f"Guard against empty boxes\n\nFixes bug {BUG}", REPAIR)
    project.runs("ppp")
    assert fix_of(project, "--release", "2.1") == ("too-early", None)

    project.repo.switch("2.1")
    pick = project.commit(message.format(fix=fix), files)
    project.runs("ppp")
    assert fix_of(project, "--release", "2.1") == (("fixed", pick) if is_copy else ("too-early", None))


def test_explain_takes_a_commit(regbot, project):
    culprit = project.break_it()
    first_red = project.ask("bug", BUG)["onset"]["latest"]
    said = regbot.text("explain", first_red[:10])
    assert f"bug {BUG}" in said and culprit[:12] in said and "payload" not in said.lower()


@pytest.mark.parametrize("results", ["sssss", "aaaaa"])
def test_runs_without_the_test_verify_no_fix(regbot, project, results):
    project.break_it()
    fix = project.commit(f"Bug {BUG}: guard against empty boxes, and set the test aside", REPAIR)
    project.runs(results)
    assert fix_of(project) == ("too-early", fix)
    assert "5 runs with the fix skipped the test" in regbot.text("verify", BUG)
    assert "verified" not in [action["kind"] for action in regbot.json("actions")]
    project.nights("ppp")
    assert fix_of(project) == ("fixed", fix)


def test_a_log_alone_and_an_old_run_verify_no_fix(regbot, project):
    project.break_it()
    fix = project.commit(f"Guard against empty boxes (bug {BUG})", REPAIR)
    for _ in range(3):
        project.ingest("console.log", "all done\n", "--result", "success", job="packaging")
    assert fix_of(project) == ("too-early", fix)

    project.runs("ppp")
    assert fix_of(project) == ("fixed", fix)
    with closing(sqlite3.connect(next(regbot.folder.rglob("regbot.db")))) as database, database:
        database.execute("DELETE FROM test_results")  # as runs were stored before every result was
    answer = regbot.json("verify", BUG)
    assert (answer["state"], answer["unconfirmed"]) == ("too-early", 6)


def test_rate_scope_and_onset_count_only_runs_of_the_test(project):
    project.nights("ppp")
    project.nights("ss")
    for _ in range(5):
        project.nights("f")
        project.runs("aa", "--variant", "os=windows", job="smoke")
    facts = project.ask("bug", BUG)
    assert (facts["rate"]["matched"], facts["rate"]["runs"], facts["scope"], facts["unaffected"]) == (5, 5, {}, [])
    assert len(project.ask("suspects", BUG)) == 3  # it may have broken while it was skipped


@pytest.mark.parametrize("failures", ["f", "fff"])
def test_a_streak_that_outlasts_its_fix_is_fixed_where_it_stops(regbot, project, failures):
    project.break_it()
    named = project.commit(f"Guard against empty boxes (bug {BUG})", REPAIR)
    project.runs(failures)
    project.nights("s")
    assert fix_of(project) == ("too-early" if failures == "f" else "not-fixed", named)

    later = project.commit("Tidy up", {"gallery/resize.py": "def fit_into(box):\n    return 1\n"})
    project.runs("pp")
    assert fix_of(project) == ("too-early", later) and "takes 1 more clean run " in regbot.text("verify", BUG)
    project.nights("p")
    assert fix_of(project) == ("fixed", later)
    assert regbot.json("bug", BUG)["rate"]["matched"] == 3 + len(failures)
    [action] = regbot.json("actions")
    assert action["kind"] == "verified" and "The fix works" not in action["text"]
    for text in [action["text"], regbot.text("verify", BUG)]:
        assert f"alone did not do it: it is in {named:.10} and later, and {len(failures)} of {len(failures)} " in text
