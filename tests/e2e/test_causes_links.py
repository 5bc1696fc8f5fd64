"""A link needs the bug's own cause, whichever tool printed it."""

import pytest
from printed import Failure, cargo, dotnet, gtest, in_house, jest, junit, mocha, moved, rspec, tap, traceback, unittest
from triage_site import Site

MAVEN_END = """
[INFO] BUILD FAILURE
[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.11.0:compile (default-compile) \
on project fleet: Compilation failure
[ERROR] To see the full stack trace of the errors, re-run Maven with the -e switch.
ERROR: script returned exit code 1"""
CARGO_END = """
For more information about this error, try `rustc --explain E0599`.
error: could not compile `fleet` (lib) due to 1 previous error
ERROR: Job failed: exit code 101"""
TSAN = """==================
WARNING: ThreadSanitizer: data race (pid=812)
  Write of size 8 at 0x55e51a4c80 by thread T2:
    #0 {0} /ci/src/{1}.c:40 (suite+0x11cc)
    #1 pool_worker /ci/src/pool.c:77 (suite+0x1214)

  Previous read of size 8 at 0x55e51a4c80 by thread T1:
    #0 {1}_size /ci/src/{1}.c:12 (suite+0x11e4)
    #1 pool_worker /ci/src/pool.c:77 (suite+0x1214)

SUMMARY: ThreadSanitizer: data race /ci/src/{1}.c:40 in {0}
==================
ThreadSanitizer: reported 1 warnings"""
VALGRIND = """==4410== Invalid read of size 4
==4410==    at 0x10916B: {0} ({1}.c:61)
==4410==    by 0x1091C2: main (suite.c:20)
==4410==  Address 0x4a4d040 is 0 bytes inside a block of size 40 free'd
==4410==    at 0x484317B: free (vg_replace_malloc.c:872)
==4410==    by 0x109166: {1}_close ({1}.c:30)
==4410== ERROR SUMMARY: 1 errors from 1 contexts (suppressed: 0 from 0)"""
LSAN = """==77==ERROR: LeakSanitizer: detected memory leaks

Direct leak of 64 byte(s) in 1 object(s) allocated from:
    #0 0x55e51ab89c in __interceptor_malloc ../../../../src/libsanitizer/asan/asan_malloc_linux.cpp:69
    #1 0x55e51a1190 in xmalloc /ci/src/util.c:9
    #2 0x55e51a11f0 in {0} /ci/src/{1}.c:58

SUMMARY: AddressSanitizer: 64 byte(s) leaked in 1 allocation(s)."""
SEGV = """AddressSanitizer:DEADLYSIGNAL
==318==ERROR: AddressSanitizer: SEGV on unknown address 0x000000000010 (pc 0x55e51851a4 bp 0x7ffc20 sp 0x7ffc10 T0)
==318==The signal is caused by a READ memory access.
==318==Hint: address points to the zero page.
    #0 0x55e51851a4 in __strlen_avx2 ../sysdeps/x86_64/multiarch/strlen-avx2.S:76
    #1 0x55e51851c0 in {0} /ci/src/{1}.c:33
    #2 0x55e51851e8 in main /ci/src/suite.c:14
AddressSanitizer can not provide additional info.
==318==ABORTING"""
CHAI = "Assertion.assertStatus (node_modules/chai-http/lib/http.js:96:10)"
XUNIT = "Xunit.Assert.Equal[T](T expected, T actual) in /_/src/xunit.assert/Asserts/EqualityAsserts.cs:line 96"
PASSING_TAP = "ok 1 - rejects an expired voucher with an error\nok 2 - fails cleanly when the printer is missing\n"
PASSING_RIG = "~~ rigcheck ~~ scenario <valve refuses an invalid pressure reading> went GREEN\n"
JEST_ADVICE = ('\n\nIf it should pass with deep equality, replace "toBe" with "toStrictEqual"')
JEST_TIMEOUT = ('thrown: "Exceeded timeout of 5000 ms for a test.\nAdd a timeout value to this test to increase the '
                'timeout, if this is a long-running test. See https://jestjs.io/docs/api#testname-fn-timeout."')
MOCHA_TIMEOUT = ('Error: Timeout of 2000ms exceeded. For async tests and hooks, ensure "done()" is called; if '
                 "returning a Promise, ensure it resolves.")
ROUTE = 'expect(planner.shortest_route(depot: "harbour", stops: overnight_stops).distance).to eq(42)'
ROUTE_JS = "expect(planner.shortestRoute({ depot: 'harbour', stops: overnightStops }).distance).toBe(42);"
ROUTE_PY = 'self.assertEqual(planner.shortest_route(depot="harbour", stops=overnight_stops).distance, 42)'
ROUTE_C = "\n   40 |   total = shortest_route (harbour_depot, overnight_stops, &error_margin);\n      |         ^~~~~"
ROUTE_RS = "\n --> src/plan.rs:40:9\n   |\n40 |     shortest_route(quay, overnight_stops).expect(\"no route\");\n   |"
PASSING_CARGO = "test till::fails_with_an_error_on_an_expired_voucher ... ok\n\nfailures:\n\n"
PASSING_GTEST = "[ RUN      ] Till.FailsOnExpiredVoucher\n[       OK ] Till.FailsOnExpiredVoucher (0 ms)\n"
PASSING_MOCHA = "  till\n    ✔ throws an error when the voucher has expired or cannot be read\n\n"
GRADLE = """FAILURE: Build failed with an exception.

* What went wrong:
Execution failed for task ':app:assemble'.
> {}

* Try:
> Run with --stacktrace option to get the stack trace.
> Run with --info or --debug option to get more log output.

BUILD FAILED in 41s"""
REST_ASSURED = "io.restassured.internal.ResponseSpecificationImpl.validate(ResponseSpecificationImpl.groovy:512)"
SUPERTEST = "node_modules/supertest/lib/test.js"
LD_END = "\ncollect2: error: ld returned 1 exit status\nmake: *** [Makefile:12: fleet] Error 1"
NO_ELEMENT = ('org.openqa.selenium.NoSuchElementException: no such element: Unable to locate element: '
              '{{"method":"css selector","selector":"{}"}}\n  (Session info: chrome=121.0.6167.85)\nFor documentation '
              "on this error, please visit: https://www.selenium.dev/documentation/webdriver/troubleshooting/errors")
SNAPSHOT = ("expect(received).toMatchSnapshot()\n\nSnapshot name: `{} 1`\n\n- Snapshot  - 1\n+ Received  + 1\n\n"
            "- {}\n+ {}")
UNINVOKED = "Wanted but not invoked:\n{}(<any>);\nActually, there were zero interactions with this mock."
DROP = "\n\n" + traceback("tearDown", "self.schema.drop()",
                          "RuntimeError: cannot drop the scratch schema because three sessions are still attached")
SUPPRESSED = ("\tSuppressed: java.io.IOException: could not delete the scratch workspace because a handle is open\n"
              "\t\tat org.fleet.Workspace.close(Workspace.java:90)\n")
STOP = "\n~~ rigcheck ~~ afterwards: error: could not park the robot arm because the safety gate is still latched"
WRAP_PY = traceback("test_boot", "boot()", "fleet.errors.StartupError: the dispatch service could not be initialised")
WRAP_NET = ("System.InvalidOperationException : An error occurred while starting the dispatch host\n"
            " ---> {}\n   --- End of inner exception stack trace ---")
WRAP_RS = "called `Result::unwrap()` on an `Err` value: failed to start the dispatch service\n\nCaused by:\n    {}"

# The bug's failure, and another fault that has much of its text.
LOOKALIKES = {
    "closing lines, Maven": (
        Failure("build", "[ERROR] /ci/src/Depot.java:[31,9] unreported exception java.io.IOException" + MAVEN_END),
        Failure("build", "[ERROR] /ci/src/Tariff.java:[8,22] incompatible types: String is not int" + MAVEN_END)),
    "closing lines, cargo": (
        Failure("build", "error[E0599]: no method named `refuel` found for struct `Truck` in the current scope\n"
                " --> src/truck.rs:14:7" + CARGO_END),
        Failure("build", "error[E0599]: no method named `surcharge` found for struct `Tariff` in the current scope\n"
                " --> src/tariff.rs:90:3" + CARGO_END)),
    "detector, ThreadSanitizer": (
        Failure("threads", TSAN.format("queue_push", "queue")), Failure("threads", TSAN.format("stats_bump", "stats"))),
    "detector, Valgrind": (
        Failure("memcheck", VALGRIND.format("route_length", "route")),
        Failure("memcheck", VALGRIND.format("tariff_lookup", "tariff"))),
    "detector, LeakSanitizer behind an allocator": (
        Failure("leaks", LSAN.format("route_parse", "route")), Failure("leaks", LSAN.format("tariff_load", "tariff"))),
    "framework's frame, mocha": (
        mocha("lists depots", "AssertionError: expected Response to have status code 200 but got 401", CHAI),
        mocha("saves a tariff", "AssertionError: expected Response to have status code 200 but got 503", CHAI)),
    "framework's frame, .NET": (
        dotnet("ListsDepots", "Assert.Equal() Failure\nExpected: OK\nActual:   Forbidden", XUNIT),
        dotnet("ListsDepots", "Assert.Equal() Failure\nExpected: OK\nActual:   BadGateway", XUNIT)),
    "shared module, JUnit": (
        junit("plans", "org.fleet.routing.engine.RoutingException: ferry timetable overlaps itself",
              "org.fleet.routing.engine.Planner.plan(Planner.java:80)"),
        junit("prices", "org.fleet.routing.engine.RoutingException: toll bridge has no price",
              "org.fleet.routing.engine.Planner.plan(Planner.java:131)")),
    "shared module, cargo": (
        Failure("axles", cargo("axles", "axle load exceeds the permit", "crates/fleet-routing/src/lib.rs").text
                + "\nerror: test failed, to rerun pass `-p fleet-routing --lib`"),
        Failure("ferry", cargo("ferry", "timetable has no sailing on Sunday", "crates/fleet-routing/src/lib.rs").text
                + "\nerror: test failed, to rerun pass `-p fleet-routing --lib`")),
    "crash, AddressSanitizer": (
        Failure("suite", SEGV.format("driver_badge", "driver")), Failure("suite", SEGV.format("depot_name", "depot"))),
    "crash, JUnit": (
        junit("starts", "java.lang.NullPointerException", "org.fleet.Roster.nextDriver(Roster.java:19)"),
        junit("starts", "java.lang.NullPointerException", "org.fleet.Tariff.surcharge(Tariff.java:73)")),
    "crash, jest": (
        jest("lists drivers", "TypeError: Cannot read properties of undefined (reading 'length')",
             "return shifts.length;", "countShifts", "src/roster.js"),
        jest("prices a trip", "TypeError: Cannot read properties of undefined (reading 'length')",
             "return zones.length;", "zoneCount", "src/tariff.js")),
    "crash, cargo": (
        cargo("roster::rotates", "called `Option::unwrap()` on a `None` value", "src/roster.rs"),
        cargo("tariff::rounds", "called `Option::unwrap()` on a `None` value", "src/tariff.rs")),
    "passing cases, TAP": (
        Failure("t/till.t", PASSING_TAP + tap("rounds the change", "     got: '0.30'\nexpected: '0.35'").text),
        Failure("t/till.t", PASSING_TAP + tap("names the cashier", "     got: undef\nexpected: 'Mira'").text)),
    "passing cases, in-house": (
        Failure("rig", PASSING_RIG + in_house("pump primes", "impeller stalled before reaching idle speed").text),
        Failure("rig", PASSING_RIG + in_house("tank drains", "float switch reported an impossible level").text)),
    "advice, jest": (
        jest("keeps the stops", 'expect(received).toBe(expected) // Object.is equality' + JEST_ADVICE
             + '\n\nExpected: ["quay", "mill"]\nReceived: serializes to the same string'),
        jest("copies the tariff", 'expect(received).toBe(expected) // Object.is equality' + JEST_ADVICE
             + '\n\nExpected: {"night": 4}\nReceived: serializes to the same string')),
    "advice, jest's timeout": (jest("uploads a manifest", JEST_TIMEOUT), jest("renews a licence", JEST_TIMEOUT)),
    "advice, mocha's timeout": (mocha("uploads a manifest", MOCHA_TIMEOUT), mocha("renews a licence", MOCHA_TIMEOUT)),
    "advice, unittest": (
        unittest("test_stops", traceback("test_stops", "self.assertEqual(stops, wanted)", "AssertionError: 'quay' != "
                                         "'mill'\nDiff is 912 characters long. Set self.maxDiff to None to see it.")),
        unittest("test_rates", traceback("test_rates", "self.assertEqual(rates, known)", "AssertionError: 'day' != "
                                         "'dusk'\nDiff is 705 characters long. Set self.maxDiff to None to see it."))),
    "echoed source, RSpec": (
        rspec("Planner finds a route", ROUTE, "NoMethodError:\n  undefined method `coordinates' for nil:NilClass"),
        rspec("Planner finds a route", ROUTE, "ZeroDivisionError:\n  divided by 0")),
    "echoed source, jest": (
        jest("finds a route", "TypeError: stops.toSorted is not a function", ROUTE_JS),
        jest("finds a route", "RangeError: Maximum call stack size exceeded", ROUTE_JS)),
    "clean-up, unittest": (
        unittest("test_trip", traceback("test_trip", "book()", "KeyError: 'return_leg'") + DROP),
        unittest("test_trip", traceback("test_trip", "book()", "ValueError: departure lies after arrival") + DROP)),
    "clean-up, JUnit": (
        junit("exports", "java.lang.IllegalStateException: manifest has no consignee", tail=SUPPRESSED),
        junit("exports", "java.lang.ArithmeticException: rounding necessary", tail=SUPPRESSED)),
    "clean-up, in-house": (
        in_house("arm welds", "error: seam tracker lost the joint" + STOP),
        in_house("arm welds", "error: wire feeder is jammed" + STOP)),
    "wrapper, unittest": (
        unittest("test_boot", traceback("load", "zones[name]", "KeyError: 'harbour_zone'", "fleet/zones.py"), WRAP_PY),
        unittest("test_boot", traceback("bind", "s.bind(a)", "OSError: [Errno 98] Address already in use",
                                        "fleet/net.py"), WRAP_PY)),
    "wrapper, .NET": (
        dotnet("Boots", WRAP_NET.format("System.FormatException : tariff table has a ragged row")),
        dotnet("Boots", WRAP_NET.format("System.IO.FileNotFoundException : signing certificate is absent"))),
    "wrapper, cargo": (
        cargo("boots", WRAP_RS.format("tariff table has a ragged row")),
        cargo("boots", WRAP_RS.format("signing certificate is absent"))),
    "wrapper, mocha": (
        mocha("boots", "Error: the dispatch service could not be initialised\n      at boot (src/boot.js:9:11)\n"
              "  Caused by: SyntaxError: tariff table has a ragged row", "parseTariff (src/tariff.js:4:2)"),
        mocha("boots", "Error: the dispatch service could not be initialised\n      at boot (src/boot.js:9:11)\n"
              "  Caused by: Error: signing certificate is absent", "loadKeys (src/keys.js:7:2)")),
    "echoed source, unittest": (
        unittest("test_route", traceback("test_route", ROUTE_PY, "TypeError: 'Depot' object is not iterable")),
        unittest("test_route", traceback("test_route", ROUTE_PY, "ZeroDivisionError: division by zero"))),
    "echoed source, gcc": (
        Failure("build", "src/plan.c:40:9: error: 'overnight_stops' undeclared (first use in this function)" + ROUTE_C),
        Failure("build", "src/plan.c:40:9: error: too few arguments to function 'shortest_route'" + ROUTE_C)),
    "passing cases, GoogleTest": (
        Failure("till", PASSING_GTEST + gtest("Till.Rounds", "change is short by one coin").text),
        Failure("till", PASSING_GTEST + gtest("Till.Prints", "receipt lacks the cashier's name").text)),
    "passing cases, mocha": (
        Failure("till", PASSING_MOCHA + mocha("rounds", "Error: change is short by one coin").text),
        Failure("till", PASSING_MOCHA + mocha("prints", "Error: receipt lacks the cashier's name").text)),
    "advice, Gradle": (
        Failure("build", GRADLE.format("Could not find org.fleet:tariffs:2.4.")),
        Failure("build", GRADLE.format("Keystore file 'release.jks' not found for signing config 'store'."))),
    "framework's frame, JUnit": (
        junit("lists", "java.lang.AssertionError: 1 expectation failed.\nExpected status code <200> but was <401>.",
              REST_ASSURED),
        junit("saves", "java.lang.AssertionError: 1 expectation failed.\nExpected status code <200> but was <503>.",
              REST_ASSURED)),
    "framework's frame, jest": (
        jest("lists", 'expected 200 "OK", got 401 "Unauthorized"', frame="Test._assertStatus", file=SUPERTEST),
        jest("lists", 'expected 200 "OK", got 502 "Bad Gateway"', frame="Test._assertStatus", file=SUPERTEST)),
    "echoed source, rustc": (
        Failure("build", "error[E0425]: cannot find value `overnight_stops` in this scope" + ROUTE_RS),
        Failure("build", "error[E0061]: this function takes 3 arguments but 2 arguments were supplied" + ROUTE_RS)),
    "passing cases, cargo": (
        Failure("till", PASSING_CARGO + cargo("rounds", "change is short by one coin").text),
        Failure("till", PASSING_CARGO + cargo("prints", "receipt lacks the cashier's name").text)),
    "other symbol, ld": (
        Failure("build", "plan.c:(.text+0x1a): undefined reference to `route_length'" + LD_END),
        Failure("build", "till.c:(.text+0x4c): undefined reference to `zlibVersion'" + LD_END)),
    "other module, unittest": (
        unittest("test_a", traceback("<module>", "import yaml", "ModuleNotFoundError: No module named 'yaml'")),
        unittest("test_a", traceback("<module>", "import lxml", "ModuleNotFoundError: No module named 'lxml'"))),
    "other element, Selenium": (
        junit("pays", NO_ELEMENT.format("#pay-now")), junit("searches", NO_ELEMENT.format(".result-row"))),
    "other snapshot, jest": (
        jest("draws a map", SNAPSHOT.format("draws a map", "<Pin />", "<Flag />")),
        jest("draws a bill", SNAPSHOT.format("draws a bill", "<Total />", "<Sum />"))),
    "other mock, Mockito": (
        junit("mails", UNINVOKED.format("mailer.send")), junit("audits", UNINVOKED.format("ledger.append"))),
    "other error of one address, Node": (
        mocha("fetches", "FetchError: request to https://tariffs.example/v2/zones failed, reason: socket hang up"),
        mocha("fetches", "FetchError: request to https://tariffs.example/v2/zones failed, reason: certificate has "
              "expired")),
    "stock assertion, GoogleTest": (
        gtest("Roster.HasCover", "Value of: roster.covered(kSunday)\n  Actual: false\nExpected: true"),
        gtest("Tariff.IsSorted", "Value of: tariff.ascending()\n  Actual: false\nExpected: true")),
}


def add_run(site, failure, source):
    if source == "report":
        return site.run({failure.test: failure.text})
    return site.run(console=failure.text.split("\n"), result="FAILURE")


@pytest.fixture
def site(regbot):
    return Site(regbot)


@pytest.mark.parametrize("source", ["report", "log"])
@pytest.mark.parametrize("row", LOOKALIKES.values(), ids=LOOKALIKES)
def test_a_bug_gets_its_own_failure_and_not_a_lookalike(site, row, source):
    ours, other = row
    site.run()
    right = add_run(site, ours, source)
    add_run(site, other, source)
    site.bug(1, moved(ours.text))
    site.sync()
    assert site.links() == {right: [1]}


# A failure, and what copying it from a page made of its spaces.
RESPACED = {
    "no-break, cargo": (cargo("loads", "pallet 7 is heavier than the tail lift allows"), "\u00a0"),
    "no-break, JUnit": (junit("loads", "java.lang.IllegalStateException: trailer is coupled to two cabs"), "\u00a0"),
    "narrow no-break, RSpec": (rspec("Dock opens", "dock.open", "DockError:\n  ramp is below the sill"), "\u202f"),
    "en, in-house": (in_house("pump primes", "impeller stalled before reaching idle speed"), "\u2002"),
}


@pytest.mark.parametrize("row", RESPACED.values(), ids=RESPACED)
def test_other_spaces_in_a_bug_are_spaces(site, row):
    failure, space = row
    build = site.run({failure.test: failure.text})
    site.bug(1, failure.text.replace(" ", space))
    site.sync()
    assert site.links() == {build: [1]}


# A test, what a bug says to name it, and a sibling of that test.
NAMED = {
    "JUnit": (junit, "reassignsDriverAfterBreakdown", "org.fleet.AppTest.{} has been failing since Monday.",
              "reassignsDriverAfterHoliday"),
    "GoogleTest": (gtest, "RosterTest.SwapsNightShifts", "Flaky test: {}\n\nIt fails one time in five.",
                   "RosterTest.SwapsNightShiftsTwice"),
    "cargo": (cargo, "roster::tests::swaps_night_shifts", "`{}` is red on main.", "roster::tests::swaps_day_shifts"),
    "jest": (jest, "roster swaps the night shifts of two drivers", 'The test "{}" keeps failing.',
             "roster swaps the day shifts of two drivers"),
}


@pytest.mark.parametrize("row", NAMED.values(), ids=NAMED)
def test_a_link_by_name_gives_way_to_a_bug_that_quotes_the_cause(site, regbot, row):
    tool, test, words, sibling = row
    quoted = "Error: tachograph archive is sealed with a revoked key"
    plain, explained, _ = (site.run(dict([tool(name, message)])) for name, message in [
        (test, "Error: two drivers hold one shift"), (test, quoted), (sibling, "Error: depot calendar is empty")])
    site.bug(1, comments=[{"id": 1, "count": 0, "text": words.format(test), "creator": "dev@example.com",
                           "creation_time": "2024-03-01T00:00:00Z"}])
    site.sync()
    assert site.links() == {plain: [1], explained: [1]}
    assert regbot.json("explain", plain)["links"][0]["basis"] == "name"

    site.bug(2, quoted)
    site.sync()
    assert site.links() == {plain: [1], explained: [2]}


# A failure, and a later line of it.
TAILS = {
    "JUnit": (junit("exports", "java.lang.IllegalStateException: manifest has no consignee", tail=SUPPRESSED),
              "could not delete the scratch workspace because a handle is open"),
    "cargo": (cargo("exports", "manifest names a consignee twice\nerror: could not flush the audit spool to disk"),
              "error: could not flush the audit spool to disk"),
}


@pytest.mark.parametrize("row", TAILS.values(), ids=TAILS)
def test_unlinking_a_phrase_keeps_the_runs_that_have_the_cause(site, regbot, row):
    failure, tail = row
    builds = [site.run(dict([failure])) for _ in range(2)]
    site.bug(1, failure.text)
    site.sync()
    regbot.run("unlink", 1, tail)
    builds.append(site.run(dict([failure])))
    site.sync()
    assert site.links() == {build: [1] for build in builds}


@pytest.mark.parametrize("source", ["report", "log"])
def test_a_comment_and_a_question_show_what_an_assertion_compared(site, regbot, source):
    failure = cargo("prices", 'assertion `left == right` failed\n  left: "pear tart"\n right: "plum pie"')
    site.run()
    for _ in range(3):
        add_run(site, failure, source)
    site.bug(1, failure.text)
    regbot.now = "2024-03-02T00:00:00Z"
    site.sync()
    [comment] = [action["text"] for action in regbot.json("actions") if action["kind"] == "comment"]
    assert 'right` failed\n> left: "pear tart"\n> right: "plum pie"\n' in comment
    [question] = regbot.json("review")["items"]
    assert question["text"].endswith(question["quote"]) and question["quote"].endswith('right: "plum pie"')


def test_a_bug_to_file_shows_what_an_assertion_compared(site, regbot):
    failure = cargo("prices", 'assertion `left == right` failed\n  left: "pear tart"\n right: "plum pie"')
    site.run()
    builds = [add_run(site, failure, "report") for _ in range(3)]
    site.bug(1, "The logo is blurred")
    regbot.now = "2024-03-02T00:00:00Z"
    site.sync()
    regbot.run("file", site.cluster_of(builds[0]), "--component", "C")
    [text] = [action["text"] for action in regbot.json("actions") if action["kind"] == "file"]
    assert 'right` failed\n> left: "pear tart"\n> right: "plum pie"\n' in text


@pytest.mark.parametrize("filed, is_linked", [("2024-02-01T00:00:00Z", False), ("2024-03-02T00:00:00Z", True)])
def test_a_name_does_not_take_a_newer_fault_that_breaks_other_tests_too(site, regbot, filed, is_linked):
    site.run()
    shared = site.run(dict(jest(test, "TypeError: depot.bays.split is not a function")
                           for test in ["roster swaps two night shifts", "roster lists the idle drivers"]))
    own = site.run(dict([jest("roster swaps two night shifts", "Error: two drivers hold one shift")]))
    site.bug(1, summary='"roster swaps two night shifts" fails now and then', creation_time=filed)
    site.sync()
    assert site.links() == {own: [1]} | ({shared: [1]} if is_linked else {})


def test_a_bare_diff_in_a_later_bug_takes_earlier_runs(site):
    def calendar(line):
        return {"test_calendar": f"--- expected\n+++ actual\n@@ -1,2 +1,2 @@\n BEGIN:VEVENT\n-ROOM:Ear clinic\n+{line}"}

    builds = [site.run(calendar(line)) for line in ["ROOM:Eye ward", "ROOM:Basement"]]
    site.sync()
    site.bug(1, comments=[{"id": 1, "count": 0, "text": "From last night:\n\n-ROOM:Ear clinic\n+ROOM:Eye ward",
                           "creator": "dev@example.com", "creation_time": "2024-03-01T00:00:00Z"}])
    site.sync()
    assert site.links() == {builds[0]: [1]}


def test_match_passes_over_what_passing_runs_print(site, regbot):
    usual = "[rota] failed to load locale cy, falling back to en (worker 17991)"
    site.bug(1, comments=[{"id": 1, "count": 0, "text": f"Each run starts with\n\n{usual}",
                           "creator": "dev@example.com", "creation_time": "2024-03-01T00:00:00Z"}])
    assert regbot.json("match", stdin=usual)["bugs"] == [1]
    for _ in range(3):
        site.run(console=[usual])
    site.sync()
    assert regbot.json("match", stdin=usual)["bugs"] == []
