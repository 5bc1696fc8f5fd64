"""`regbot demo`, and the program as it is installed."""

import subprocess

from browser import Browser
from program import ROOT, Regbot
from stored import rows


def test_the_demo_runs_the_main_job_and_leaves_nothing_behind(regbot, tmp_path):
    (tmp_path / "tmp").mkdir()
    regbot.environment["TMPDIR"] = str(tmp_path / "tmp")
    text = regbot.text("demo")
    assert "SIMULATED" in text and "Who is impacted?" in text and "The line that matched" in text
    assert "regbot demo --serve" in text.splitlines()[-1]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["regbot.yaml", "tmp"]


def test_the_demo_reaches_the_right_conclusions(regbot):
    demo = regbot.json("demo", "--dir", "sample")
    assert {bug["bug"] for bug in demo["bugs"]} == set(range(1001, 1009))
    assert {(action["kind"], action["bug"], action["target"]) for action in demo["actions"]} >= {
        ("impact", 1001, None), ("reassign", 1002, "Networking"), ("not-fixed", 1002, None), ("duplicate", 1004, 1003),
        ("verified", 1006, None), ("reopen", 1008, None), ("file", None, "Monitoring")}
    reopening = next(action["id"] for action in demo["actions"] if action["kind"] == "reopen")
    shown = regbot.text("-c", "sample/regbot.yaml", "actions", "show", reopening)
    assert "CLOSED -> ASSIGNED" in shown and "ERRATA -> none" in shown
    assert regbot.json("demo", "--dir", "sample")["bugs"] == demo["bugs"]
    assert "is not empty" in regbot.error("demo", "--dir", ".")


def test_the_demo_has_flakes_errors_a_pull_request_and_a_rejected_payload(regbot):
    sample = Regbot(regbot.folder / "viewer", regbot.json("demo", "--dir", "sample")["now"])
    sample.configure(state_dir=str(regbot.folder / "sample" / "state"))
    runs = sample.json("runs")
    assert [run["pull_request"] for run in runs if run["kind"] == "presubmit"] == [912]
    assert sum(run["result"] == "error" for run in runs) == 8
    assert {payload["phase"] for payload in sample.json("payloads")} == {"accepted", "rejected"}
    [pull] = [run["name"] for run in runs if run["pull_request"]]
    assert [row["verdict"] for row in sample.json("check", pull, status=1)["failures"]] \
        == ["new", "known", "already-failing", "flaky"]
    assert len(rows(Regbot(regbot.folder / "sample"), "SELECT DISTINCT test FROM failures WHERE flake")) == 3


def test_the_demos_report_fits_two_screens(regbot):
    sample = Regbot(regbot.folder / "viewer", regbot.json("demo", "--dir", "sample")["now"])
    sample.configure(state_dir=str(regbot.folder / "sample" / "state"))
    page = regbot.write("report.html", sample.text("report", "--format", "html"))
    with Browser(regbot.folder / "profile") as browser:
        browser.open(page.as_uri())
        assert browser.evaluate("document.documentElement.scrollHeight / innerHeight") <= 2


def test_the_man_page_describes_every_command(regbot):
    help_text = regbot.text("help", "--json")
    page = subprocess.run(["/usr/bin/python3", ROOT / "deploy" / "package" / "manpage.py", "1.0"], input=help_text,
                          capture_output=True, text=True, check=True).stdout
    assert page.count("\n.SS ") == len(regbot.json("help")["commands"])


def test_the_shell_completes_commands_and_options(regbot):
    def complete(*words):
        script = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _regbot "$1"; echo "${COMPREPLY[@]}"'
        return subprocess.run(["bash", "-c", script, "bash", ROOT / "deploy" / "package" / "completion.sh",
                               regbot.command()[0], *words], capture_output=True, text=True).stdout.split()

    assert complete("-c", "file", "doc") == ["doctor"]
    assert complete("rule", "") == ["add", "list", "remove", "test"]
    assert complete("impact", "1", "--bl") == ["--blocked-edge"]
