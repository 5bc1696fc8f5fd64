"""What a site's own runs teach about evidence, and the checks that a bug's links must pass."""

import random
import string

import pytest
from printed import cargo, gtest, in_house, jest, junit, rspec
from triage_site import JOB, Site

CAUSES = ["tariff table has a ragged row", "signing certificate is absent from the key ring",
          "ferry timetable overlaps itself", "axle load exceeds the bridge permit",
          "depot calendar skips the leap day", "trailer is coupled to two cabs",
          "odometer reading went backwards overnight", "customs form lacks a commodity code"]
TESTS = ["prices", "signs", "sails", "weighs", "schedules", "couples", "measures", "declares"]
SPOOL = "ERROR telemetry: could not flush the metrics spool because the collector hung up"
TOOLS = {"jest": lambda test, cause: jest(test, f"Error: {cause}"), "cargo": cargo}


@pytest.fixture
def site(regbot):
    regbot.configure(logs={"sample": "100%"})
    return Site(regbot)


def holds(site, build):
    """Why each bug is only a candidate for the run."""
    return {candidate["bug"]: candidate["held"]["reason"]
            for candidate in site.regbot.json("explain", build)["candidates"] if candidate.get("held")}


# A line with a blank, and the letters and length of what fills it.
NOISE = {
    "Gradle": ("w: Failed to stop worker daemon{}x: the handle was already closed", string.ascii_lowercase, 9),
    "npm": ("npm ERR! cleanup could not remove staging folder .stage~{}~ as it is busy", string.ascii_letters, 7),
    "in-house": ("~~ rigcheck ~~ error: probe {} refused calibration, using factory curve", "ABCDEFGHJK234+/", 12),
}


@pytest.mark.parametrize("row", NOISE.values(), ids=NOISE)
def test_what_every_run_prints_links_nothing_whatever_its_ids(site, row):
    line, letters, length = row
    dice = random.Random(3)

    def noise():
        return line.format("".join(dice.choices(letters, k=length)))

    site.bug(1, noise())
    site.bug(2, CAUSES[0])
    for _ in range(6):
        site.run(console=[noise(), noise()])
    failed = [site.run(dict([cargo("prices", CAUSES[0])]), console=[noise(), noise()]) for _ in range(2)]
    site.run(console=[noise(), "exit status 1"], result="FAILURE")
    site.sync()
    assert site.links() == {build: [2] for build in failed}


@pytest.mark.parametrize("job", [JOB, "other"])
@pytest.mark.parametrize("row", TOOLS.values(), ids=TOOLS)
def test_one_passing_run_erases_nothing(site, row, job):
    failure = row("prices", CAUSES[0])
    builds = [site.run(dict([failure])) for _ in range(8)]
    site.bug(1, failure.text)
    site.sync()
    site.run(console=failure.text.split("\n"), job=job)
    site.sync()
    assert site.links() == {build: [1] for build in builds}


LOGS = {
    "Java": f'Exception in thread "main" java.lang.IllegalStateException: {CAUSES[0]}',
    "in-house": f"~~ rigcheck ~~ error: {CAUSES[0]}",
    "jest": jest("prices", f"Error: {CAUSES[0]}").text,
    "cargo": cargo("prices", CAUSES[0]).text,
}


@pytest.mark.parametrize("row", LOGS.values(), ids=LOGS)
def test_what_a_passing_run_taught_goes_when_it_proves_to_have_failed(site, regbot, row):
    def ingest(build, result):
        log = regbot.write(f"in/{build}/build-log.txt", row + "\n")
        regbot.run("ingest", log.parent, "--job", "nightly", "--id", build, "--result", result)

    regbot.configure(ci=[])
    site.bug(1, row)
    for build, result in [("1", "success"), ("2", "success"), ("3", "failure")]:
        ingest(build, result)
    site.sync()
    assert site.links() == {}

    for build in "12":
        ingest(build, "failure")
    site.sync()
    assert site.links() == {"1": [1], "2": [1], "3": [1]}


@pytest.mark.parametrize("row", TOOLS.values(), ids=TOOLS)
def test_a_test_that_fails_as_often_in_passing_runs_is_not_the_cause(site, row):
    tolerated, real = row("signs", CAUSES[1]), row("prices", CAUSES[0])
    for _ in range(8):
        site.run(dict([tolerated]), result="SUCCESS")
    builds = [site.run(dict([tolerated, real])) for _ in range(3)]
    site.bug(1, tolerated.text)
    site.sync()
    assert (site.links(), site.clusters()) == ({}, [builds])


# A line that an unknown runner prints ahead of every cause.
BANNERS = {
    "rig": "FATAL rigcheck: acceptance scenario aborted, hardware bench returned a negative verdict to the supervisor",
    "gate": "Error: quality gate violated, promotion of this candidate artifact is refused by release governance",
}


@pytest.mark.parametrize("row", BANNERS.values(), ids=BANNERS)
def test_a_line_that_leads_unrelated_causes_is_learnt_as_scaffolding(site, row):
    builds = [site.run({test: f"{row}\nerror: {cause}"}) for test, cause in list(zip(TESTS, CAUSES))[:5] * 2]
    site.bug(1, f"{row}\nerror: {CAUSES[0]}")
    site.sync()
    assert site.links() == {builds[0]: [1], builds[5]: [1]}
    assert site.clusters() == [[builds[i], builds[i + 5]] for i in range(1, 5)]


def test_evidence_is_held_when_its_runs_fail_in_many_ways(site):
    for _ in range(3):
        site.run()
    builds = [site.run(dict([cargo(test, cause)]), console=[SPOOL]) for test, cause in zip(TESTS, CAUSES)]
    site.bug(1, SPOOL)
    site.sync()
    assert (site.links(), holds(site, builds[0])) == ({}, {1: "causes"})


def test_a_console_line_beside_a_failure_is_held_while_few_runs_have_passed(site):
    site.run()
    build = site.run(dict([cargo("prices", CAUSES[0])]), console=[SPOOL])
    site.bug(1, SPOOL)
    site.sync()
    assert (site.links(), holds(site, build)) == ({}, {1: "aside"})


def test_a_name_is_held_in_an_outage(site):
    build = site.run(dict(cargo(f"route_number_{letter}", CAUSES[0]) for letter in "abcdefghijkl"))
    site.bug(1, summary="route_number_c fails")
    site.sync()
    assert (site.links(), holds(site, build)) == ({}, {1: "name"})


def test_evidence_is_held_when_its_runs_belong_to_other_bugs(site):
    site.run()
    builds = [site.run(dict([cargo(TESTS[i], CAUSES[i])]), journal=[SPOOL]) for i in [0, 1, 2] * 2]
    for number, quote in enumerate([*CAUSES[:3], SPOOL], 1):
        site.bug(number, quote)
    site.sync()
    assert site.links() == {build: [i % 3 + 1] for i, build in enumerate(builds)}
    assert holds(site, builds[0]) == {4: "overlap"}


# The log, and in one of how many runs it has the line, whether they pass or fail.
RATES = {
    "console, 1 in 7": ("console", 7),
    "journal, 1 in 10": ("journal", 10),
}


@pytest.mark.parametrize("row", RATES.values(), ids=RATES)
def test_evidence_is_held_when_passing_runs_print_it_as_often(site, row):
    log, period = row
    logs = [{log: [SPOOL]}, *[{}] * (period - 1)]
    for lines in logs * (30 // period):
        site.run(**lines)
    builds = [site.run(dict([cargo("prices", CAUSES[0])]), **lines) for lines in logs * 2]
    site.bug(1, SPOOL)
    site.sync()
    assert (site.links(), holds(site, builds[0])) == ({}, {1: "passing"})


# What prints one check's failure from the value that came.
VALUES = {
    "GoogleTest": lambda got: gtest("Tariff.Totals", "Expected equality of these values:\n  tariff.total(trip)\n"
                                    f"    Which is: {got}\n  1250"),
    "JUnit": lambda got: junit("totals", f"org.opentest4j.AssertionFailedError: expected: <1250> but was: <{got}>"),
    "RSpec": lambda got: rspec("Tariff totals a trip", "expect(total).to eq(1250)", f"expected: 1250\n     got: {got}"),
}


@pytest.mark.parametrize("row", VALUES.values(), ids=VALUES)
def test_evidence_is_held_when_the_runs_keep_to_another_value(site, row):
    builds = [site.run(dict([row(0)])) for _ in range(6)]
    site.bug(1, row(1249).text)
    site.sync()
    assert (site.links(), holds(site, builds[0])) == ({}, {1: "values"})


@pytest.mark.parametrize("row", VALUES.values(), ids=VALUES)
def test_a_value_that_varies_by_chance_holds_nothing(site, row):
    builds = [site.run(dict([row(got)])) for got in [1213, 1188, 1241, 1197, 1230, 1206]]
    site.bug(1, row(1222).text)
    site.sync()
    assert site.links() == {build: [1] for build in builds}


@pytest.mark.parametrize("row", [jest, in_house], ids=["jest", "in-house"])
def test_one_new_run_or_changed_bug_decides_one_text(site, row):
    site.run()
    for number, (test, cause) in enumerate(zip(TESTS[:7], CAUSES), 1):
        site.run(dict([row(test, f"Error: {cause}")]))
        site.bug(number, f"Error: {cause}" if number > 1 else "nothing yet")
    assert site.sync()["texts_decided"] == 7

    site.run(dict([row(TESTS[7], f"Error: {CAUSES[7]}")]))
    summary = site.sync()
    assert (summary["texts_decided"], summary["runs_settled"]) == (1, 1)

    site.bug(1, f"Error: {CAUSES[0]}", last_change_time="2024-03-02T00:00:00Z")
    summary = site.sync()
    assert (summary["texts_decided"], summary["runs_settled"], len(site.links())) == (1, 1, 7)
