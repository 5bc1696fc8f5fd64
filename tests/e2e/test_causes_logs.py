"""Finding the cause in a log, behind a failed step, and among a great deal of other text."""

import itertools

import pytest
from printed import cargo, dotnet, gtest, in_house, jest, junit, rspec, tap, traceback, unittest
from triage_site import Site

RAGGED, ABSENT = "tariff table has a ragged row", "signing certificate is absent from the key ring"
FERRY = "ferry timetable overlaps itself on Sundays"


@pytest.fixture
def site(regbot):
    return Site(regbot)


def lines_of(*failures):
    texts = [failure.text.replace("Failures:\n\n  1)", f"  {number})") if number > 1 else failure.text
             for number, failure in enumerate(failures, 1)]
    return "\n\n".join(texts).split("\n")


TOOLS = {
    "jest": lambda test, cause: jest(test, f"Error: {cause}"),
    "cargo": cargo,
    "GoogleTest": lambda test, cause: gtest(f"App.{test}", f"Failed\n{cause}"),
    "Maven": lambda test, cause: junit(test, f"java.lang.IllegalStateException: {cause}"),
    "unittest": lambda test, cause: unittest(f"test_{test}", traceback(f"test_{test}", "go()", f"OSError: {cause}")),
    "TAP": tap,
    "RSpec": lambda test, cause: rspec(f"App {test}", "app.go", f"RuntimeError:\n  {cause}"),
    ".NET": lambda test, cause: dotnet(test, f"System.InvalidOperationException : {cause}"),
}


@pytest.mark.parametrize("row", TOOLS.values(), ids=TOOLS)
def test_each_failure_in_a_log_is_linked_or_clustered(site, regbot, row):
    failures = [row("prices", RAGGED), row("signs", ABSENT), row("sails", FERRY)]
    site.run()
    build = site.run(console=lines_of(*failures), result="FAILURE")
    site.bug(1, failures[0].text)
    site.bug(2, failures[2].text)
    site.sync()
    assert (site.links(), site.clusters()) == ({build: [1, 2]}, [[build]])
    assert ABSENT in regbot.json("cluster", site.cluster_of(build))["signature"]


# What a report says of a step, and what prints a cause in the log.
STEPS = {
    "Gradle": ("Execution failed for task ':migrate'.\n> Process 'command '/usr/bin/java'' finished with non-zero exit "
               "value 1", 'Exception in thread "main" java.lang.IllegalStateException: {}'),
    "npm": ("npm ERR! code ELIFECYCLE\nnpm ERR! fleet@2.1.0 migrate: `node migrate.js`\nnpm ERR! Exit status 1",
            "Error: {}\n    at migrate (/ci/migrate.js:8:11)"),
    "Python": ("subprocess.CalledProcessError: Command '['./deploy/migrate.sh', '--all-depots']' returned non-zero "
               "exit status 3.", "migrate: fatal: {}"),
    "MSBuild": ('Fleet.csproj(40,5): error MSB3073: The command "migrate.cmd --all-depots" exited with code 3.',
                "Unhandled exception. System.IO.InvalidDataException: {}"),
    "make": ("make: *** [Makefile:40: migrate] Error 3", "migrate: fatal: {}"),
    "GitHub Actions": ("Error: Process completed with exit code 3.", "ValueError: {}"),
    "Jenkins": ("script returned exit code 3", "ERROR: {}"),
    "in-house": ("stage migrate ended with return code 3", "ERROR: {}"),
}


@pytest.mark.parametrize("row", STEPS.values(), ids=STEPS)
def test_a_failed_step_gives_way_to_the_cause_in_the_log(site, row):
    step, cause_line = row
    logs = [f"{cause_line.format(cause)}\n{step}" for cause in [RAGGED, ABSENT, FERRY] * 2]
    site.run()
    builds = [site.run({"migrate": step}, console=log.split("\n")) for log in logs]
    site.bug(1, logs[0])
    site.sync()
    assert (site.links(), site.clusters()) == ({builds[0]: [1], builds[3]: [1]}, [builds[1::3], builds[2::3]])


TALLIES = {
    "no pass": "Passed {} times, failed {} times, skipped 0 times: we require at least one pass to consider it a "
               "success",
    "below history": "Failed: Passed {} times, failed {} times.  The historical pass rate is 99%.  The required "
                     "number of passes is 8.",
}


@pytest.mark.parametrize("row", TALLIES.values(), ids=TALLIES)
def test_an_aggregated_jobs_tally_is_no_signature(site, row):
    named, *others = ["[sig-roster] drivers swap shifts", "[sig-tariff] tolls are summed", "[sig-dock] ramps lift"]
    right = site.run({named: row.format(2, 3)})
    builds = [site.run({test: row.format(1, 4)}) for test in others]
    site.bug(1, f"{named}\n{row.format(1, 4)}")
    site.sync()
    assert (site.links(), site.clusters()) == ({right: [1]}, [[build] for build in builds])


def chatter(form, count):
    """Fault lines that all differ in their words."""
    words = itertools.product(
        "boiler winch hopper gantry kiln lathe sluice turbine bellows crane dynamo".split(),
        "rejected dropped corrupted misread stalled overran refused truncated lost jammed garbled".split(),
        "gasket ledger beacon spindle voucher pulley rivet lantern socket anchor piston ferrule".split())
    return [form.format(" ".join(triple)) for triple in itertools.islice(words, count)]


# The form of the other lines, and the bug's failure.
CROWDS = {
    "Maven": ("[ERROR] java.io.IOException: {}", junit("signs", f"java.lang.IllegalStateException: {ABSENT}")),
    "in-house": ("~~ rigcheck ~~ error: {}", in_house("signs", f"error: {ABSENT}")),
}


@pytest.mark.parametrize("row", CROWDS.values(), ids=CROWDS)
def test_a_long_bugs_newest_comment_counts(site, row):
    form, failure = row
    lines = chatter(form, 1400)
    build = site.run(dict([failure]))
    site.bug(1, *["\n".join(lines[i:i + 20]) for i in range(0, len(lines), 20)], failure.text)
    site.sync()
    assert site.links() == {build: [1]}


@pytest.mark.parametrize("bug_first", [True, False])
@pytest.mark.parametrize("row", CROWDS.values(), ids=CROWDS)
def test_a_known_line_is_found_among_any_number_of_unusual_ones(site, row, bug_first):
    form, failure = row
    lines = chatter(form, 1200)
    site.run()
    build = site.run({"soak": "timed out"}, console=[*lines[:600], *lines_of(failure), *lines[600:]])
    if not bug_first:
        site.sync()
    site.bug(1, failure.text)
    site.sync()
    assert site.links() == {build: [1]}


def test_a_report_with_no_reason_takes_it_from_the_console(site):
    build = site.run({"test/fares.test.js": "'test failed'", "sails": f"TypeError: {FERRY}"},
                     console=[f"SyntaxError: {RAGGED}", "Node.js v20.1.0", "✖ test/fares.test.js (9.1ms)",
                              "  'test failed'"])
    site.sync()
    titles = [cluster["title"] for cluster in site.regbot.json("clusters")]
    assert (site.clusters(), sum(RAGGED in title for title in titles)) == ([[build], [build]], 1)
