"""From stored runs to links: what passing runs teach, rescoring, people's links, and `explain`."""

import sqlite3

import pytest
from triage_site import JOB, Site

LEDGER = "error: ledger compaction failed: checksum of segment 4471 disagrees with manifest"
TUNNEL = "failed to program geneve tunnel: vswitch handshake rejected by peer 10.0.3.7"
QUOTA = "error: cannot allocate floating address: tenant quota exhausted in zone alpha"
VAGUE = "timed out waiting for the condition"


@pytest.fixture
def site(regbot):
    return Site(regbot)


def test_explain_shows_both_sides_of_a_link_and_the_timeline(site, regbot):
    site.run()
    build = site.run({"storage": f"starting\n{LEDGER}"}, journal=["mounted scratch volume readonly", TUNNEL],
                     console=[QUOTA, LEDGER, 'failed: (3s) "storage"'])
    site.bug(1, "nothing to see", LEDGER.replace("4471", "9912"))
    site.bug(2, "error: ledger compaction failed: snapshot predates journal")
    site.sync()

    explained = regbot.json("explain", f"{JOB}/{build}")
    [link] = explained["links"]
    assert (link["bug"], link["test"], link["line"], link["text"]) == (1, "storage", 2, LEDGER)
    assert (link["comment"], link["runner_up"]["bug"]) == (1, 2) and "9912" in link["quote"]
    lines = explained["unusual_lines"]
    assert [(line["file"].split("/")[-1], line["line"]) for line in lines] == [
        ("journal", 2), ("build-log.txt", 2), ("journal", 3)]
    assert lines[2]["time"] == "2024-03-01T02:02:00Z"
    assert [line["line"] for line in regbot.json("explain", build, "--lines", 2)["unusual_lines"]] == [2, 3]
    assert "comment 1 of bug 1" in regbot.text("explain", build)
    assert "9999" in regbot.error("explain", "9999")


def test_a_journal_line_is_the_evidence_when_the_bug_also_quotes_the_symptom(site, regbot):
    build = site.run({"storage": LEDGER}, journal=[TUNNEL])
    site.bug(1, LEDGER, TUNNEL)
    site.sync()
    [link] = regbot.json("explain", build)["links"]
    assert link["file"].endswith("journal") and link["test"] is None


def test_a_line_that_later_proves_usual_loses_its_links(site):
    build = site.run({"upgrade": VAGUE}, journal=[TUNNEL])
    site.bug(1, TUNNEL)
    site.sync()
    assert (site.links(), site.clusters()) == ({build: [1]}, [])

    for _ in range(2):
        site.run(journal=[TUNNEL])
    site.sync()
    assert (site.links(), site.clusters()) == ({}, [[build]])


def test_a_failure_text_that_later_proves_usual_loses_its_links(site):
    build = site.run({"storage": f"{LEDGER}\n{VAGUE}"})
    site.bug(1, LEDGER)
    site.sync()
    assert site.links() == {build: [1]}

    for _ in range(2):
        site.run(console=[LEDGER])
    site.sync()
    assert site.links() == {}


def test_a_tolerated_flake_is_neither_routine_nor_a_link(site):
    site.run(flakes={"storage": LEDGER}, console=[f"retrying after: {LEDGER}", LEDGER])
    hard = site.run({"storage": LEDGER})
    other = site.run({"cloud": QUOTA}, flakes={"storage": LEDGER}, console=[LEDGER])
    site.bug(1, LEDGER)
    site.sync()
    assert (site.links(), site.clusters()) == ({hard: [1]}, [[other]])


def test_aborted_runs_teach_nothing_and_get_nothing(site):
    site.run({"storage": LEDGER}, journal=[TUNNEL], result="ABORTED")
    build = site.run({"upgrade": VAGUE}, journal=[TUNNEL])
    site.bug(1, TUNNEL)
    site.sync()
    assert (site.links(), site.clusters()) == ({build: [1]}, [])


def test_a_line_that_unrelated_failures_share_links_nothing(site):
    farewell = "error: conformance harness gave verdict negative, collecting diagnostics bundle"
    site.bug(1, farewell)
    site.bug(2, TUNNEL)
    for fruit in ["apple", "pear", "plum", "fig", "lime"] * 2:
        site.run({f"test {fruit}": f"error: {fruit} is missing"}, console=[farewell])
    related = [site.run({"network": VAGUE}, console=[TUNNEL]) for _ in range(10)]
    site.sync()
    assert site.links() == {build: [2] for build in related}


def test_each_distinct_text_is_decided_once_and_changes_rescore_little(site):
    site.run()
    ledgers = [site.run({"storage": LEDGER.replace("4471", str(5000 + i))}) for i in range(4)]
    quota = site.run({"cloud": QUOTA})
    assert site.sync()["texts_decided"] == 2
    assert not any(site.sync().values())

    site.bug(1, LEDGER)
    assert site.sync() == {"passing_runs": 0, "failed_runs": 0, "texts_decided": 1, "runs_settled": 4}
    assert (site.links(), site.clusters()) == ({build: [1] for build in ledgers}, [[quota]])

    site.bug(1, keywords=["Upgrades"], last_change_time="2024-03-02T00:00:00Z")
    assert not any(site.sync().values())

    site.bug(1, QUOTA, last_change_time="2024-03-03T00:00:00Z")
    site.sync()
    assert (site.links(), site.clusters()) == ({quota: [1]}, [ledgers])


def test_duplicates_count_toward_their_original_and_closed_bugs_drop_out(site, regbot):
    build = site.run({"storage": LEDGER})
    site.bug(1, TUNNEL)
    site.bug(2, LEDGER)
    site.sync()
    site.bug(2, status="CLOSED", resolution="DUPLICATE", dupe_of=1, last_change_time="2024-03-02T00:00:00Z")
    site.bug(1, status="CLOSED", resolution="ERRATA", last_change_time="2024-03-18T00:00:00Z")
    regbot.configure(matching={"closed_within": "5d"})
    site.sync()
    assert site.links() == {build: [1]}

    regbot.now = "2024-03-24T00:00:00Z"
    site.sync()
    assert site.links() == {}


def test_the_release_picks_the_clone(site):
    new, old = (site.run({"storage": LEDGER}, job=f"periodic-ci-nightly-{release}-e2e") for release in ["4.6", "4.5"])
    site.bug(1, LEDGER, target_release=["4.6.0"])
    site.bug(2, LEDGER, target_release=["4.5.z"], cf_clone_of=1)
    site.sync()
    assert site.links() == {new: [1], old: [2]}


def test_a_new_way_of_reading_text_derives_everything_again(site, regbot):
    for _ in range(2):
        site.run(journal=[TUNNEL])
    linked, unknown = site.run({"storage": LEDGER}), site.run({"cloud": QUOTA}, journal=[TUNNEL])
    site.bug(1, LEDGER)
    site.bug(2, TUNNEL)
    site.sync()
    cluster = site.cluster_of(unknown)
    regbot.run("cluster", "mark", cluster, "ignored")
    with sqlite3.connect(site.database()) as database:
        database.executescript("""UPDATE named_values SET value = 0 WHERE key = 'match.text_version';
            DELETE FROM baselines; UPDATE cluster_keys SET key = key - 1;
            UPDATE clusters SET signature = 'as read before'""")

    summary = site.sync()
    assert (summary["passing_runs"], summary["failed_runs"]) == (2, 2)
    assert (site.links(), site.cluster_of(unknown)) == ({linked: [1]}, cluster)
    assert regbot.json("cluster", cluster)["signature"] == QUOTA


def test_a_persons_link_generalises_and_outlasts_a_better_bug(site, regbot):
    first, second = site.run({"storage": LEDGER}), site.run({"backup": LEDGER.replace("4471", "8080")})
    site.bug(1, "nothing that a machine printed")
    site.sync()
    reply = regbot.json("link", 1, first, "--reason", "same disk")
    assert (reply["runs_before"], reply["runs"], reply["signatures"][0]["text"]) == (0, 2, LEDGER)

    third = site.run({"storage": f"retrying\n{LEDGER}"})
    site.bug(2, LEDGER)
    site.sync()
    assert (site.links(), site.clusters()) == ({first: [1], second: [1], third: [1]}, [])
    assert regbot.json("explain", third)["links"][0]["origin"] == "person"
    assert regbot.json("match", stdin=LEDGER)["bug"] == 1
    assert [(entry["event"], entry["reason"]) for entry in regbot.json("audit")] == [("link", "same disk")]


def test_unlink_covers_every_line_and_later_runs_until_someone_links_again(site, regbot):
    first = site.run({"storage": LEDGER}, journal=[TUNNEL])
    site.bug(1, LEDGER, TUNNEL)
    site.sync()
    assert "has 0 runs, and had 1" in regbot.text("unlink", 1, first)

    later = site.run({"storage": LEDGER})
    site.run({"upgrade": VAGUE}, journal=[TUNNEL])
    site.bug(1, LEDGER, TUNNEL, LEDGER, last_change_time="2024-03-02T00:00:00Z")
    site.sync()
    assert site.links() == {}
    assert "neither a link nor a candidate" in regbot.error("unlink", 1, first)

    regbot.run("link", 1, later)
    assert site.links() == {later: [1]}


def test_only_keeps_a_verdict_to_one_run(site, regbot):
    first, second = site.run({"storage": LEDGER}), site.run({"storage": LEDGER})
    site.bug(1, LEDGER)
    site.bug(2, "prose")
    site.sync()
    regbot.run("unlink", 1, first, "--only")
    assert (site.links(), site.clusters()) == ({second: [1]}, [[first]])
    regbot.run("link", 2, first, "--only")
    assert (site.links(), site.clusters()) == ({first: [2], second: [1]}, [])


def test_a_run_with_two_faults_needs_the_test_named(site, regbot):
    build = site.run({"storage": LEDGER, "cloud": QUOTA})
    site.bug(1, "prose")
    site.sync()
    assert "--test" in regbot.error("link", 1, build, status=2)
    assert "0 failed tests" in regbot.error("link", 1, build, "--test", "network", status=2)
    regbot.run("link", 1, build, "--test", "CLOUD")
    assert regbot.json("cluster", site.cluster_of(build))["test"] == "storage"


def test_a_generic_signature_generalises_only_within_its_test(site, regbot):
    first, same = site.run({"upgrade": VAGUE}), site.run({"upgrade": VAGUE})
    site.run({"login": VAGUE})
    site.run({"upgrade": f"{VAGUE}: {QUOTA}"})
    site.bug(1, "prose")
    site.sync()
    regbot.run("link", 1, first)
    assert site.links() == {first: [1], same: [1]}


def test_a_phrase_links_and_is_shown_back(site, regbot):
    for _ in range(2):
        site.run(journal=[TUNNEL])
    build = site.run({"dns": "error: dial api.example.com & wait for lease"})
    site.bug(1, "prose")
    site.sync()
    assert "Signature: dial api.example.com & wait\n" in regbot.text("link", 1, "dial api.example.com & wait")
    assert site.links() == {build: [1]}
    assert "any failure" in regbot.error("link", 1, VAGUE, status=2)
    assert "passing runs" in regbot.error("link", 1, TUNNEL, status=2)
    assert "77" in regbot.error("link", 77, build)
    assert "4242" in regbot.error("link", 1, "4242")


def test_runs_and_bugs_are_listed_and_filtered(site, regbot):
    site.run()
    once = site.run({"cloud": QUOTA}, job="other")
    twice = [site.run({"storage": LEDGER}) for _ in range(2)]
    site.bug(1, QUOTA)
    site.bug(2, LEDGER)
    site.sync()
    assert [(bug["bug"], bug["runs"]) for bug in regbot.json("bugs")] == [(2, 2), (1, 1)]
    assert [bug["bug"] for bug in regbot.json("bugs", "--job", "oth*")] == [1]
    assert regbot.json("bugs", "--since", "1d") == []
    assert [run["id"] for run in regbot.json("runs", "--result", "failure")] == [*twice[::-1], once]
    assert [run["id"] for run in regbot.json("runs", 1, "--limit", 1)] == [once]
    assert "Summary 2" in regbot.text("bugs") and regbot.text("runs").count("\n") == 5
    assert "broken" in regbot.error("runs", "--result", "broken", status=2)

    regbot.now = "2024-03-01T03:00:00Z"
    assert [bug["bug"] for bug in regbot.json("bugs")] == [1]


def test_a_long_log_keeps_its_faults(site, regbot):
    words = [a + b + c for a in "bcdfghklmnprstvwz" for b in ["ane", "ilo", "uta", "ero", "oki"] for c in "aeiou"]
    kinds = ["red", "green", "blue", "pink", "grey", "tan", "ivory"]
    chatter = [f"compiled {word} {kind} module" for word in words for kind in kinds]
    build = site.run({"upgrade": VAGUE}, journal=[*chatter, TUNNEL, *[line + " twice" for line in chatter]])
    site.bug(1, TUNNEL)
    site.sync()
    assert site.links() == {build: [1]}
    assert len(regbot.json("explain", build, "--lines", 0)["unusual_lines"]) == 400


def test_retention_removes_what_no_run_refers_to(site, regbot):
    site.run(journal=[TUNNEL])
    site.run({"storage": LEDGER, "cloud": QUOTA})
    site.bug(1, LEDGER)
    site.sync()
    for regbot.now in ["2024-09-01T00:00:00Z", "2024-09-03T00:00:00Z", "2024-09-05T00:00:00Z"]:
        site.sync()
    with sqlite3.connect(site.database()) as database:
        for table in ["subject_runs", "occurrences", "symptoms", "candidates", "baselines", "clusters", "cluster_keys"]:
            assert database.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,), table


def test_a_rules_hits_are_links_that_explain_failures_and_yield_to_people(site, regbot):
    first, second = (site.run({"upgrade": VAGUE}, journal=[TUNNEL]) for _ in range(2))
    site.bug(1, "prose")
    site.sync()
    regbot.run("rule", "add", 1, "vswitch handshake", "--force")
    assert (site.links(), site.clusters()) == ({first: [1], second: [1]}, [])
    assert regbot.json("explain", first)["links"][0]["origin"] == "rule"

    regbot.run("unlink", 1, first)
    site.run({"upgrade": VAGUE}, journal=[TUNNEL])
    site.sync()
    assert site.links() == {}
