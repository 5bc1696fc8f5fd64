"""A database of schema 11 is judged again: what people said stays, and nothing is sent for it."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from prow_runs import NOW, Bucket

RECORDED = Path(__file__).parent / "released" / "schema-11.db.gz"
QUORUM = "etcdserver: mvcc backend quota exhausted while compacting revision history for member alpha"
SECRET = "Zq7rT2vXw9LmK4pB8nYc"

# As if that release had missed bug 1's run, and so had planned nothing for it.
MISSED = "DELETE FROM links WHERE bug = 1; DELETE FROM actions WHERE bug = 1;"
# As if nobody had linked the run with "disk is on fire".
CLUSTERED = """DELETE FROM verdicts; DELETE FROM links WHERE bug = 3;
    INSERT INTO cluster_runs (cluster, run, test, text, signature)
      VALUES ('c06838be', 2, 'it works', 'disk is on fire', 'disk is on fire');"""


def install(regbot, changes=""):
    regbot.now = NOW
    regbot.write("state/regbot.db", gzip.decompress(RECORDED.read_bytes()))
    with closing(sqlite3.connect(regbot.folder / "state/regbot.db")) as database:
        database.executescript(changes)


def states(regbot):
    return {action["bug"]: action["state"] for action in regbot.json("actions")}


def test_a_link_that_only_the_upgrade_made_waits_for_a_person_or_a_later_run(regbot):
    install(regbot, MISSED)
    for _ in range(2):
        regbot.run("sync")
        assert states(regbot) == {1: "proposed", 2: "planned"}

    Bucket(regbot).run("periodic-ci-4.6-e2e-gcp", failures={"it works": QUORUM})
    regbot.run("sync")
    assert states(regbot) == {1: "planned", 2: "planned"}


def test_a_second_upgrade_does_not_release_what_the_first_held(regbot):
    install(regbot, MISSED)
    regbot.run("sync")
    with closing(sqlite3.connect(regbot.folder / "state/regbot.db")) as database, database:
        assert database.execute("UPDATE named_values SET value = 0 WHERE key = 'match.text_version'").rowcount == 1
    assert regbot.json("sync")["match"]["failed_runs"] == 3
    assert states(regbot)[1] == "proposed"


def test_a_link_that_the_upgrade_confirms_is_told_as_usual(regbot):
    install(regbot, "DELETE FROM actions WHERE bug = 1")
    regbot.run("sync")
    assert states(regbot)[1] == "planned"


def test_a_bug_that_is_filed_after_the_upgrade_is_told_of_older_runs(regbot):
    install(regbot, MISSED + "DELETE FROM bug_comments WHERE bug = 1;")
    regbot.run("sync")
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": 9, "summary": "Quota again", "status": "NEW", "comments": [{"text": QUORUM}]}]}))
    regbot.run("sync")
    assert states(regbot)[9] == "planned"


@pytest.mark.parametrize("mark", [None, "infrastructure"])
def test_an_old_cluster_keeps_its_id_its_mark_and_gets_later_runs(regbot, mark):
    install(regbot, CLUSTERED + (f"UPDATE clusters SET mark = '{mark}' WHERE id = 'c06838be';" if mark else ""))
    regbot.run("sync")
    Bucket(regbot).run("periodic-ci-4.6-e2e-gcp", failures={"it works": "disk is on fire"})
    regbot.run("sync")
    assert [(row["id"], row["runs"], row["mark"]) for row in regbot.json("clusters", "--all")] \
        == [("c06838be", 2, mark)]


def test_an_old_cluster_leads_to_the_bug_that_took_its_runs(regbot):
    install(regbot, MISSED + "INSERT INTO cluster_runs (cluster, run, test) VALUES ('c01fae78', 4, 'it works');")
    regbot.run("sync")
    assert "moved 1 of its runs to bug 1: Quota" in regbot.text("cluster", "c01fae78")


def test_a_cluster_that_a_person_linked_stays_linked(regbot):
    install(regbot, """UPDATE verdicts SET phrase = NULL, cluster = 'c06838be';
        UPDATE links SET cluster = 'c06838be', test = 'it works' WHERE bug = 3;""")
    regbot.run("sync")
    assert sorted(bug for run in regbot.json("runs") for bug in run["bugs"]) == [1, 2, 3]
    assert regbot.json("cluster", "c06838be")["linked_to"]["bug"] == 3


def test_secrets_leave_clusters_links_and_corrections(regbot):
    leak = f"' DB_PASSWORD={SECRET}'"
    install(regbot, f"""UPDATE clusters SET title = title || {leak}, signature = {leak}, sample = {leak}, test = {leak};
        UPDATE links SET text = {leak}, test = {leak}, signature = {leak}, quote = {leak},
          signatures = json_array ({leak});
        INSERT INTO cluster_runs (cluster, run, text) VALUES ('c06838be', 2, {leak});
        UPDATE verdicts SET phrase = phrase || {leak}, test = {leak};
        UPDATE rule_hits SET text = {leak}, signature = {leak};""")
    assert regbot.json("cluster", "c06838be")["title"] == "disk is on fire DB_PASSWORD=[masked]"
    assert not any(SECRET.encode() in path.read_bytes() for path in (regbot.folder / "state").glob("regbot.db*"))
