"""A cluster has one cause, and a cause has one cluster, whichever tool printed it."""

import json

import pytest
from printed import cargo, dotnet, gtest, in_house, jest, junit, mocha, rspec, tap, traceback, unittest
from triage_site import JOB, Site

RAGGED, ABSENT = "tariff table has a ragged row", "signing certificate is absent from the key ring"
STARTUP = "the dispatch service could not be initialised"


@pytest.fixture
def site(regbot):
    return Site(regbot)


def json_lines(*events):
    return "\n".join(map(json.dumps, events))


# What prints one test's failure from its cause.
WRAPPED = {
    "unittest": lambda cause: unittest("test_boot", traceback("load", "read()", f"ValueError: {cause}", "fleet/io.py"),
                                       traceback("test_boot", "boot()", f"fleet.StartupError: {STARTUP}")),
    ".NET": lambda cause: dotnet("Boots", f"System.InvalidOperationException : {STARTUP}\n"
                                 f"---- System.IO.InvalidDataException : {cause}"),
    ".NET aggregate": lambda cause: dotnet("Boots", f"System.AggregateException: One or more errors occurred. ({cause})"
                                           f"\n ---> System.IO.InvalidDataException: {cause}"),
    "RSpec": lambda cause: rspec("Dispatch boots", "Dispatch.boot", f"Fleet::StartupError:\n  {STARTUP}\n"
                                 f"# ------------------\n# --- Caused by: ---\n# ArgumentError:\n#   {cause}"),
    "cargo": lambda cause: cargo("boots", f"Error: {STARTUP}\n\nCaused by:\n    0: while reading the depot's settings"
                                 f"\n    1: {cause}"),
    "Node": lambda cause: mocha("boots", f"Error: {STARTUP}\n      at boot (src/boot.js:9:11) {{\n"
                                f"    [cause]: Error: {cause}", "read (src/io.js:3:9)"),
}


@pytest.mark.parametrize("row", WRAPPED.values(), ids=WRAPPED)
def test_the_innermost_cause_makes_the_cluster_and_its_title(site, regbot, row):
    builds = [site.run(dict([row(cause)])) for cause in [RAGGED, ABSENT] * 2]
    site.sync()
    assert site.clusters() == [builds[0::2], builds[1::2]]
    assert RAGGED in regbot.json("cluster", site.cluster_of(builds[0]))["signature"]


# What prints a whole log from a cause.
EVENT_LOGS = {
    "cargo": lambda cause: json_lines(
        {"type": "test", "event": "started", "name": "boots"},
        {"type": "test", "name": "boots", "event": "failed", "stdout": cargo("boots", cause).text.split("\n", 2)[2]},
        {"type": "suite", "event": "failed", "passed": 8, "failed": 1, "ignored": 0, "exec_time": 0.4}),
    "mocha": lambda cause: json_lines(
        ["start", {"total": 9}],
        ["fail", {"title": "boots", "fullTitle": "app boots", "file": "/ci/test/app.js", "duration": 3, "err": cause,
                  "stack": f"Error: {cause}\n    at Context.<anonymous> (test/app.js:14:9)"}],
        ["end", {"suites": 1, "tests": 9, "passes": 8, "failures": 1}]),
    "in-house": lambda cause: json_lines(
        {"rig": "bench-a", "kind": "begin", "scenario": "boots"},
        {"rig": "bench-a", "kind": "outcome", "scenario": "boots", "level": "error", "msg": cause},
        {"rig": "bench-a", "kind": "summary", "level": "error", "msg": "1 of 9 scenarios failed"}),
    "TeamCity": lambda cause: (
        f"##teamcity[testStarted name='boots']\n##teamcity[testFailed name='boots' message='{cause}' details='']\n"
        "##teamcity[testFinished name='boots' duration='12']\nProcess exited with code 1"),
}


@pytest.mark.parametrize("row", EVENT_LOGS.values(), ids=EVENT_LOGS)
def test_logs_of_events_are_clustered_by_the_cause_inside(site, row):
    site.run()
    builds = [site.run(console=row(cause).split("\n"), result="FAILURE") for cause in [RAGGED, ABSENT] * 2]
    site.sync()
    assert site.clusters() == [builds[0::2], builds[1::2]]


def run_with_message(site, message, *failures):
    """A run whose report gives every failure the same `message` attribute."""
    build = site.run(dict(failures))
    report = site.regbot.folder / f"bucket/logs/{JOB}/{build}/artifacts/junit.xml"
    report.write_text(report.read_text().replace("<failure>", f'<failure message="{message}">'))
    return build


# A report's message attribute, and the tool.
EMPTY_MESSAGES = {
    "CTest": ("Failed", gtest),
    "nextest": ("test failure", cargo),
    "TAP": ("not ok 4 - boots", tap),
}


@pytest.mark.parametrize("row", EMPTY_MESSAGES.values(), ids=EMPTY_MESSAGES)
def test_a_message_that_says_nothing_merges_nothing(site, row):
    message, tool = row
    builds = [run_with_message(site, message, tool("boots", cause)) for cause in [RAGGED, ABSENT] * 2]
    site.sync()
    assert site.clusters() == [builds[0::2], builds[1::2]]


# What prints the failure of one case of a test with parameters.
PARAMETERS = {
    "GoogleTest": lambda case: gtest(f"Ports/CustomsTest.Clears/{case}", f"Failed\nclearing {case}: {ABSENT}"),
    "unittest": lambda case: unittest(f"test_clears (port='{case}')",
                                      traceback("test_clears", "clear(port)", f"OSError: clearing {case}: {ABSENT}")),
    "jest": lambda case: jest(f"customs clears {case}", f"Error: {ABSENT} (port {case})"),
}


@pytest.mark.parametrize("row", PARAMETERS.values(), ids=PARAMETERS)
def test_cases_that_fail_with_one_message_are_one_cluster(site, row):
    builds = [run_with_message(site, "Failed", *map(row, cases))
              for cases in [["dover", "calais"], ["bergen"], ["genoa", "riga"]]]
    site.sync()
    assert site.clusters() == [builds]


# What prints a failure from a name, and the names of four runs.
RANDOM_NAMES = {
    "jest": (lambda name: jest("packs", f"ENOENT: no such file or directory, open '/tmp/pack-{name}/index.json'"),
             ["XbQwRt", "mKpZaL", "uuVnEc", "JdHsoy"]),
    "JUnit": (lambda name: junit("binds", f"java.lang.IllegalStateException: queue orders_{name} was not declared"),
              ["kqzvhwpx", "tbnmrjad", "owyfcgle", "xsuidkrb"]),
    "cargo": (lambda name: cargo("leases", f'no lease for tenant "{name}"'),
              ["Vq3xTz-LmA9_k", "pW7nRcYb_u2Hs", "Ze8KdQ-fj4MoB", "aG5hXt1wNy-Ur"]),
    "in-house": (lambda name: in_house("starts", f"container {name} exited before its health probe answered"),
                 ["brave_hopper", "sleepy_noether", "elated_turing", "quirky_lovelace"]),
}


@pytest.mark.parametrize("row", RANDOM_NAMES.values(), ids=RANDOM_NAMES)
def test_a_name_that_changes_in_every_run_parts_nothing(site, row):
    tool, names = row
    builds = [site.run(dict([tool(name)])) for name in names]
    site.sync()
    assert site.clusters() == [builds]


# Two faults that read alike.
NEIGHBOURS = {
    "two keys, unittest": [unittest(test, traceback(test, "row[key]", f"KeyError: '{key}'"))
                           for test, key in [("test_roster", "driver"), ("test_tariff", "currency")]],
    "two modules, jest": [jest("loads", f"Cannot find module '{name}' from 'src/app.js'")
                          for name in ["left-pad", "./tariff"]],
    "two timeouts, mocha": [mocha(test, 'Error: Timeout of 2000ms exceeded. For async tests and hooks, ensure "done()" '
                                  "is called; if returning a Promise, ensure it resolves.")
                            for test in ["uploads a manifest", "renews a licence"]],
    "two crashes, .NET": [dotnet("Boots", "System.NullReferenceException : Object reference not set to an instance of "
                                 "an object.", f"Fleet.{name}.{method}() in /ci/Fleet/{name}.cs:line 12")
                          for name, method in [("Roster", "NextDriver"), ("Tariff", "Surcharge")]],
    "two unwraps, cargo": [cargo(f"{name}::works", "called `Option::unwrap()` on a `None` value", f"src/{name}.rs")
                           for name in ["roster", "tariff"]],
}


@pytest.mark.parametrize("row", NEIGHBOURS.values(), ids=NEIGHBOURS)
def test_faults_that_read_alike_stay_apart(site, row):
    builds = [site.run(dict([failure])) for failure in row * 3]
    site.sync()
    assert site.clusters() == [builds[0::2], builds[1::2]]


PAIRS = {
    "jest": (jest("prices", f"Error: {RAGGED}"), jest("signs", f"Error: {ABSENT}")),
    "GoogleTest": (gtest("Tariff.Loads", f"Failed\n{RAGGED}"), gtest("Keys.Sign", f"Failed\n{ABSENT}")),
}


@pytest.mark.parametrize("row", PAIRS.values(), ids=PAIRS)
def test_later_runs_undo_a_merge(site, row):
    together = [site.run(dict(row)) for _ in range(7)]
    site.sync()
    assert site.clusters() == [together]

    apart = [site.run(dict([failure])) for failure in row * 8]
    site.sync()
    assert site.clusters() == [together + apart[0::2], together + apart[1::2]]


@pytest.mark.parametrize("row", PAIRS.values(), ids=PAIRS)
def test_a_person_undoes_a_merge_for_good(site, regbot, row):
    together = [site.run(dict(row)) for _ in range(7)]
    site.sync()
    regbot.run("cluster", "split", site.cluster_of(together[0]), "two owners")
    assert site.clusters() == [together, together]
    assert [(entry["event"], entry["reason"]) for entry in regbot.json("audit")] == [("split", "two owners")]

    together += [site.run(dict(row)) for _ in range(5)]
    site.sync()
    assert site.clusters() == [together, together]


def test_a_cluster_that_was_never_merged_cannot_be_split(site, regbot):
    build = site.run(dict([cargo("prices", RAGGED)]))
    site.sync()
    cluster = site.cluster_of(build)
    assert cluster in regbot.error("cluster", "split", cluster, status=2)
    assert site.cluster_of(build) == cluster


# The name of a row of a table-driven test.
ROWS = {"unittest": "tests.test_app.AppTest.test_fare (miles={})", "Vitest": "fare > charges for {} miles"}


def wrong_fares(name, *distances):
    return {name.format(miles): traceback("test_fare", "check(miles)", f"AssertionError: {miles + 1} != {miles * 30}")
            for miles in distances}


@pytest.mark.parametrize("name", ROWS.values(), ids=ROWS)
def test_rows_that_miss_one_check_together_are_one_fault(site, name):
    builds = [site.run(wrong_fares(name, 12, 40, 75)) for _ in range(2)]
    site.sync()
    assert site.clusters() == [builds]

    site.bug(1, "\n".join(wrong_fares(name, 12).values()))
    site.sync()
    assert (site.links(), site.clusters()) == ({build: [1] for build in builds}, [])


def other_list(*changed):
    return dict([jest("lists the stock", "expect(received).toEqual(expected) // deep equality\n\n"
                      "- Expected  - 1\n+ Received  + 1\n\n  Array [\n" + "\n".join(changed) + "\n  ]")])


def test_a_list_that_comes_in_any_order_is_one_fault(site):
    moved = [["anvil"], ["bolt", "chain"], ["drill"], ["eyelet", "file", "gauge"], ["chain"], ["anvil", "file"]]
    builds = []
    for items in moved:
        builds.append(site.run(other_list(*(f'{sign}   "{item}",' for sign in "-+" for item in items))))
        site.run()
    site.sync()
    assert site.clusters() == [builds]


def test_another_diff_straight_after_one_is_another_fault(site):
    lost, priced = other_list('-   "jack",'), other_list('-   "price": 40,', '+   "price": null,')
    builds = [site.run(failure) for failure in [lost] * 3 + [priced] * 3]
    site.sync()
    assert site.clusters() == [builds[:3], builds[3:]]
