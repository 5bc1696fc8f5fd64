"""Failures that look alike and are other faults, and quotations that say little and are enough."""

import pytest
from printed import Failure, cargo, jest, junit
from triage_site import Site


@pytest.fixture
def site(regbot):
    site = Site(regbot)
    site.run()
    return site


def say(site, number, words):
    """File a bug whose description has no fence around its output."""
    site.bug(number, comments=[{"id": number, "count": 0, "text": words, "creator": "dev@example.com",
                                "creation_time": "2024-03-01T00:00:00Z"}])


def unreadable(field, test="loads_a_route"):
    return cargo(test, "called `Result::unwrap()` on an `Err` value: failed to load the route\n\n"
                 f"Caused by:\n    0: line 3\n    1: bad {field}\n    2: invalid digit found in string")


def test_a_plain_cause_is_told_by_the_message_around_it(site):
    builds = [site.run(dict([unreadable(field)])) for field in ["speed", "weight", "speed", "weight"]]
    site.sync()
    assert site.clusters() == [builds[::2], builds[1::2]]
    site.bug(1, unreadable("speed").text)
    site.sync()
    assert site.links() == {builds[0]: [1], builds[2]: [1]}


def test_the_rows_of_a_table_are_not_values_that_vary(site):
    def row(number, wanted, got):
        return junit(f"charges[{number}]", f"java.lang.AssertionError: expected:<{wanted}> but was:<{got}>")

    rows = [row(1, 2835, -14), row(2, 360, 376), row(3, 720, 360)]
    builds = [site.run(dict([failure])) for failure in rows for _ in range(2)]
    site.bug(1, rows[0].text)
    site.sync()
    assert site.links() == {builds[0]: [1], builds[1]: [1]}
    assert site.clusters() == [builds[2:4], builds[4:]]


def test_a_short_build_error_is_known_by_its_file(site):
    builds = [site.run(console=[f"{file}:39:2: undefined: sort"], result="FAILURE")
              for file in ["route/plan.go", "fare/zones.go"]]
    site.bug(1, "# example.com/fleet/route\nroute/plan.go:37:2: undefined: sort")
    site.sync()
    assert site.links() == {builds[0]: [1]}


def error(message):
    return f'    <*errors.errorString | 0xc0001822e0>: {{\n        s: "{message}",\n    }}\n'


def test_an_error_that_should_be_nil_is_the_cause(site, regbot):
    messages = ["trailer axle is overloaded", "the weighbridge is not calibrated"]
    for message in messages:
        text = f"/ci/load_test.go:17\nExpected\n{error(message)}to be nil\n/ci/load_test.go:18"
        site.run({"Trailer takes a load": text})
    site.sync()
    titles = sorted(cluster["title"] for cluster in regbot.json("clusters"))
    assert len(titles) == 2 and messages[1] in titles[0] and messages[0] in titles[1]


def test_an_error_that_a_test_wanted_is_not_its_fault(site):
    full = "loading 631 kg: trailer axle is overloaded"
    wanted = Failure("Trailer refuses more", f"Expected\n{error(full)}to match error\n{error('overloaded')}")
    builds = [site.run(dict([failure]))
              for failure in [wanted, ("Trailer takes a load", f"Expected success, but got an error:\n{error(full)}")]]
    site.bug(1, wanted.text)
    site.sync()
    assert site.links() == {builds[0]: [1]}


def test_a_crash_in_the_console_counts_beside_the_reported_failures(site):
    hang = ["•••panic: test timed out after 3s", "", "goroutine 18 [semacquire]:",
            "example.com/fleet/depot.(*Gate).State(0xa1df20?)", "\t/ci/depot/gate.go:27 +0x65",
            "example.com/fleet/depot.(*Gate).Recall(0xc000064060)", "\t/ci/depot/gate.go:55 +0x7f",
            "FAIL\texample.com/fleet/depot\t3.017s"]
    build = site.run({"TestFares": "fare_test.go:9: the zone table has no entry for the airport"}, console=hang)
    site.bug(1, "\n".join(hang).lstrip("•"))
    site.sync()
    assert site.links() == {build: [1]}
    assert site.clusters() == [[build]]


def test_a_summary_s_helper_method_is_no_failed_test(site, regbot):
    full = junit("keepsTheOrder", 'java.lang.NumberFormatException: For input string: " 21400"')
    build = site.run(console=[*full.text.split("\n"), "[ERROR] Errors: ",
                              "[ERROR]   AppTest.load:19 » Unreadable cannot read the manifest"], result="FAILURE")
    site.sync()
    assert [failure["test"] for failure in regbot.json("explain", build)["failures"]] == ["keepsTheOrder"]


STATE = 'Expected\n    <gate.State>: {Bay: 0, Barrier: "held", Axles: 0}\nto equal\n    <gate.State>: '
REJECTED = "Rejected to value: [Error: toll lookup failed: monthly quota exhausted (request {})]"
# A failure, what a person wrote, and whether that is enough.
BARE = {
    "what came": (Failure("Gate waits", STATE + '{Bay: 0, Barrier: "held", Axles: 3}'),
                  'It gets `<gate.State>: {Bay: 0, Barrier: "held", Axles: 0}` since Monday.', True),
    "what was expected": (Failure("Gate waits", STATE + '{Bay: 0, Barrier: "held", Axles: 3}'),
                          'We want `<gate.State>: {Bay: 0, Barrier: "held", Axles: 3}` there.', False),
    "a line with an id": (jest("pays a toll", "expect(received).resolves.toBe()\n\nReceived promise rejected instead"
                               f" of resolved\n{REJECTED.format('e7168676e2084d')}"),
                          REJECTED.format("1b6b3acc586b4c"), True),
    "a name and its place": (Failure("Gate opens for the night bus", STATE + "nil"),
                             "It fails:\n\n[Fail] Gate [It] opens for the night bus\n/ci/depot/gate_test.go:31", True),
}


@pytest.mark.parametrize("row", BARE.values(), ids=BARE)
def test_a_bare_quotation(site, row):
    failure, words, is_enough = row
    build = site.run(dict([failure]))
    site.sync()
    say(site, 1, words)
    site.sync()
    assert site.links() == ({build: [1]} if is_enough else {})


def test_an_exception_s_message_may_start_on_the_next_line(site, regbot):
    site.run(console=["SyntaxError:", "  /ci/lib/fares.rb:21: syntax error, unexpected end-of-input"], result="FAILURE")
    site.sync()
    assert "unexpected end-of-input" in regbot.json("clusters")[0]["title"]


def test_an_unknown_runner_s_bare_comparison_tells_faults_apart(site):
    def checked(got):
        return {"tolls add up": f'ensure( toll("M6 north") == 57 ) failed\nwhich came to:\n  {got} == 57'}

    builds = [site.run(checked(got)) for got in [25, 198]]
    site.bug(1, *checked(25).values())
    site.sync()
    assert site.links() == {builds[0]: [1]}


def test_an_ellipsis_does_not_go_on_from_the_line_above(site):
    panic = "panic: runtime error: invalid memory address or nil pointer dereference [recovered]"
    frames = "example.com/fleet/toll.Correct(...)\n\t/ci/toll/toll.go:39"
    build = site.run({"TestCorrect": f"{panic}\n\ngoroutine 7 [running]:\n{frames}"})
    say(site, 1, f"Another one.\n\n{panic}\n...\n{frames}")
    site.sync()
    assert site.links() == {build: [1]}


def test_one_error_raised_by_two_statements_of_a_function_is_two_faults(site):
    def raised(source):
        trace = f"cues.py:13: in parse_time\n    {source}\nE   ValueError: not enough values to unpack"
        return {"test_parse_cue": trace}

    builds = [site.run(raised(source)) for source in ['clock, millis = text.split(",")', "hours, rest = parts"]]
    site.bug(1, *raised("hours, rest = parts").values())
    site.sync()
    assert site.links() == {builds[1]: [1]}


def test_a_test_that_only_ran_a_command_takes_its_cause_from_the_console(site):
    reported = ("export.py:6: in to_vtt\n    subprocess.run(command, check=True)\n"
                "E   subprocess.CalledProcessError: Command '['srt2vtt']' returned non-zero exit status 2.")
    said = ["srt2vtt: error: the following arguments are required: --source",
            "srt2vtt: error: cannot decode pilot.srt as ASCII"]
    builds = [site.run({"test_header": reported},
                       console=["_________ test_header _________", *reported.splitlines(),
                                "------- Captured stderr call -------", words]) for words in said]
    site.bug(1, f"{reported}\n{said[1]}")
    site.sync()
    assert site.links() == {builds[1]: [1]}
