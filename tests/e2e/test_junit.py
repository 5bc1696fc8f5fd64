"""JUnit as real producers write it, through `inspect`."""

import gzip

import pytest

PASS = '<testcase name="b"/>'
FAIL = '<testcase name="a"><failure>timed out</failure></testcase>'
REPORT = f'<testsuite name="s">\n{FAIL}\n{PASS}\n</testsuite>\n'


def inspect(regbot, content):
    return regbot.json("inspect", regbot.write("report.xml", content))


def counts(report):
    return report["cases"], report["failed"], report["skipped"], report["partial"]


def failure(regbot, case):
    (found,) = inspect(regbot, f"<testsuite>{case}</testsuite>")["failures"]
    return found


def test_an_error_is_a_failure_with_its_message_as_text(regbot):
    report = inspect(regbot, '<testcase name="a"><error message="panic"/></testcase>')
    assert counts(report) == (1, 1, 0, False)
    assert report["failures"][0]["text"] == "panic"


def test_nested_suites_are_counted_by_their_cases(regbot):
    report = inspect(regbot, '<testsuite failures="0"><testsuite><testcase name="a"><failure/></testcase></testsuite>'
                             '<testcase name="b"/></testsuite>')
    assert counts(report) == (2, 1, 0, False)


@pytest.mark.parametrize("body, text", [
    (b"&#27;[31mtimed out&#27;[0m", "timed out"),
    (b"&#x1B;[1;31mtimed out", "timed out"),
    (b"\x1b[31mtimed out\x1b[0m", "timed out"),
    (b"<![CDATA[\x1b[31mtimed\x00 out]]>", "timed out"),
    (b"\xef\xbf\xbd[31mtimed out#x1B[0m", "timed out"),
    (b"timed out \xff", "timed out \ufffd"),
    (b"timed out &#xD800;&#0;", "timed out \ufffd"),
    (b"a && b < c &nbsp; ]]> &lt;d&gt;", "a && b < c &nbsp; ]]> <d>"),
    (b"<![CDATA[a &amp; <b>]]>", "a &amp; <b>"),
])
def test_colour_codes_and_bad_bytes_lose_nothing(regbot, body, text):
    report = inspect(regbot, REPORT.encode().replace(b"timed out", body))
    assert counts(report) == (2, 1, 0, False)
    assert report["failures"][0]["text"] == text


def test_large_output_is_passed_over_and_a_large_failure_is_marked_as_cut(regbot):
    lines = "a line of output\n" * 750_000
    report = inspect(regbot, f'<testsuite><testcase name="b"><system-out><![CDATA[{lines}]]></system-out></testcase>'
                             f'<testcase name="a"><failure>first\n{lines}last</failure></testcase></testsuite>')
    assert counts(report) == (2, 1, 0, False)
    text = report["failures"][0]["text"]
    assert text.startswith("first\n") and text.endswith("\nlast") and text.count("bytes cut ...]") == 1
    assert len(text) < 70_000


def test_a_large_message_is_marked_as_cut(regbot):
    text = failure(regbot, f'<testcase name="a"><failure message="{"word " * 600_000}"/></testcase>')["text"]
    assert "cut" in text and len(text) < 80_000


@pytest.mark.parametrize("time, seconds", [
    ("1,234.5", 1234.5), ("1.234,5", 1234.5), ("0,16", 0.16), ("1,234,567", 1234567), ("1.5s", 1.5), ("1e-3", 0.001),
    ("0,160", None), ("1,234", None), ("", None), ("NaN", None), ("-1", None), ("soon", None),
])
def test_durations_in_any_locale(regbot, time, seconds):
    assert failure(regbot, f'<testcase name="a" time="{time}"><failure/></testcase>')["duration"] == seconds


@pytest.mark.parametrize("content", [
    REPORT.replace("\n", "\r\n"),
    REPORT.encode("utf-8-sig"),
    REPORT.encode("utf-16"),
    b"\xfe\xff" + REPORT.encode("utf-16-be"),
    '<?xml version="1.0" encoding="UTF-16"?>' + REPORT,
    '\n\n<!-- a comment -->\n<?xml version="1.0"?><!DOCTYPE testsuite>' + REPORT,
    REPORT.replace("testcase", "TestCase").replace("failure", "Failure"),
    f"Running tests\n<testsuite>{FAIL}</testsuite><?xml version='1.0'?><testsuite>{PASS}</testsuite>",
    gzip.compress(REPORT.encode()),
    gzip.compress(REPORT[:30].encode()) + gzip.compress(REPORT[30:].encode()),
], ids=range(10))
def test_files_as_people_save_them(regbot, content):
    report = inspect(regbot, content)
    assert counts(report) == (2, 1, 0, False)
    assert [(each["test"], each["text"]) for each in report["failures"]] == [("a", "timed out")]


def test_a_declared_encoding_is_used(regbot):
    content = '<?xml version="1.0" encoding="windows-1252"?>' + REPORT.replace("timed out", "déjà 5€")
    assert inspect(regbot, content.encode("cp1252"))["failures"][0]["text"] == "déjà 5€"


@pytest.mark.parametrize("content, cases, failed, problem", [
    (f"<testsuite>{PASS}{FAIL}", 2, 1, "cut short"),
    (f'<testsuite>{PASS}<testcase name="a"><failure><![CDATA[half', 2, 1, "cut short"),
    (f'<testsuite>{PASS}<testcase name="a">', 1, 0, "cut short"),
    (f'<testsuite>\n<testcase name="c"><failure>got <nil></failure></testcase>{FAIL}{PASS}</testsuite>', 3, 2,
     "line 2: mismatched tag"),
    (f'<testsuite><testcase name="c "d" e"/>{FAIL}</testsuite>', 1, 1, "line 1"),
    (f'<testsuite><testcase name="5" disk"/>{FAIL}</testsuite>', 1, 1, "line 1"),
    ('<testsuite tests="3" failures="2"/>', 0, 0, "no test case"),
    (f"<testsuite>{FAIL}{'<a>' * 100_000}", 1, 1, "limit of 256"),
    (f"<testsuite>{FAIL}{''.join(f'<element{n}/>' for n in range(200_000))}</testsuite>", 1, 1, "limit of 1 MiB"),
    (gzip.compress((REPORT + " " * 100_000).encode())[:-20], 2, 1, "truncated gzip"),
], ids=range(10))
def test_a_damaged_report_is_salvaged_and_says_so(regbot, content, cases, failed, problem):
    report = inspect(regbot, content)
    assert counts(report) == (cases, failed, 0, True)
    assert problem in report["problem"]


@pytest.mark.parametrize("content", ["", "FAIL: everything", "<html><body>404</body></html>", b"\x00\xff" * 99])
def test_what_is_no_report_is_refused(regbot, content):
    assert "report.xml: unreadable as JUnit XML" in regbot.error("inspect", regbot.write("report.xml", content))


def test_a_missing_file_and_a_folder_are_named(regbot):
    assert "absent.xml: No such file" in regbot.error("inspect", "absent.xml")
    assert "not a regular file" in regbot.error("inspect", regbot.folder)


def test_entities_are_never_expanded(regbot):
    secret = regbot.write("secret.txt", "private")
    report = inspect(regbot, f'<!DOCTYPE a [<!ENTITY x SYSTEM "file://{secret}"><!ENTITY y "&x;&x;">]>'
                     + REPORT.replace("timed out", "&y;"))
    assert report["failures"][0]["text"] == "&y;"


@pytest.mark.parametrize("inside, text", [
    ('<failure message="expected 1">at main.c:3</failure>', "expected 1\nat main.c:3"),
    ('<failure message="expected 1">Error: expected 1</failure>', "Error: expected 1"),
    ('<failure message="one\ntwo < 3"/>', "one\ntwo < 3"),
    ('<system-out>the cause</system-out><failure message="Failed"/>', "Failed\nthe cause"),
    ("<failure>the cause</failure><system-out>noise</system-out>", "the cause"),
    ("<failure>first</failure><error>second</error><skipped/>", "first\nsecond"),
])
def test_the_text_of_a_failure(regbot, inside, text):
    assert failure(regbot, f'<testcase name="a">{inside}</testcase>')["text"] == text


@pytest.mark.parametrize("attributes, name", [
    ('classname="org.example.CartTest" name="adds"', "org.example.CartTest.adds"),
    ('classname="Kubernetes e2e suite" name="[sig-node] pods start"', "[sig-node] pods start"),
    ('classname="example.com/cart" name="TestAdds"', "TestAdds"),
    ('name=" two\n lines "', "two lines"),
    ("", "(unnamed)"),
])
def test_a_test_has_the_name_that_people_quote(regbot, attributes, name):
    assert failure(regbot, f"<testcase {attributes}><failure/></testcase>")["test"] == name


@pytest.mark.parametrize("case, flake", [
    ('<testcase name="a"><flakyFailure message="slow"/></testcase>', True),
    ('<testcase name="a"><failure/><rerunFailure/></testcase>', False),
    (FAIL + '<testcase name="a"><skipped/></testcase>', False),
    (FAIL + '<testsuite name="other"><testcase name="a"/></testsuite>', False),
    (FAIL + '<testcase classname="Other" name="a"/>', False),
    ("<testcase><failure/></testcase><testcase/>", False),
])
def test_what_makes_a_flake(regbot, case, flake):
    assert failure(regbot, case)["flake"] is flake


def test_an_error_of_a_whole_suite_is_a_failure(regbot):
    report = inspect(regbot, '<testsuite name="setup"><error message="no database"/></testsuite>')
    assert [(each["test"], each["text"]) for each in report["failures"]] == [("setup", "no database")]


def test_the_terminal_shows_counts_and_failures(regbot):
    text = regbot.text("inspect", regbot.write("report.xml", REPORT))
    assert text.split() == "2 cases, 1 failed, 0 skipped OUTCOME TEST TEXT failed a timed out".split()


def test_real_reports_are_counted(regbot, corpus):
    rows = [row.split("\t") for row in (corpus / "junit" / "expected.tsv").read_text().splitlines()[1:]]
    for name, *expected in (row for row in rows if row[1] != "malformed"):
        assert [str(count) for count in counts(regbot.json("inspect", corpus / "junit" / name))[:3]] == expected, name


@pytest.mark.parametrize("body, text", [
    ("Error [ERR_TEST_FAILURE]: no \"tax\"\n    at new Promise (&lt;anonymous>) {\n  code: 'ERR_TEST_FAILURE',\n"
     "  failureType: 'testCodeFailure',\n  cause: TypeError: no \"tax\"\n      at rate (tax.js:2:5)\n}",
     'TypeError: no "tax"\n    at rate (tax.js:2:5)'),
    ("[Error [ERR_TEST_FAILURE]: test timed out after 30ms] { code: 'ERR_TEST_FAILURE', "
     "failureType: 'testTimeoutFailure', cause: 'test timed out after 30ms' }", "test timed out after 30ms"),
])
def test_nodes_wrapper_and_class_are_left_out(regbot, body, text):
    found = failure(regbot, '<testcase name="adds tax" classname="test">'
                            f'<failure message="no &amp;quot;tax&amp;quot;">{body}</failure></testcase>')
    assert (found["test"], found["text"]) == ("adds tax", text)


def test_the_output_counts_where_the_body_only_says_that_the_process_ended(regbot):
    found = failure(regbot, '<testcase name="a"><failure>process aborted with signal 6 (SIGABRT)</failure>'
                            '<system-err>fatal runtime error: stack overflow</system-err></testcase>')
    assert found["text"].endswith("\nfatal runtime error: stack overflow")
