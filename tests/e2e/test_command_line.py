"""What every command has in common."""

import pytest
from program import ROOT


def test_every_command_has_help_with_an_example_and_a_template(regbot):
    commands = regbot.json("help")["commands"]
    assert len(commands) > 5
    for command in commands:
        text = regbot.text(*command["name"].split(), "--help")
        assert command["summary"] and "Example" in text, command["name"]
        assert len(command["summary"]) <= 70 and not command["summary"].endswith("."), command["name"]
        assert (ROOT / "templates" / "terminal" / f"{command['name'].replace(' ', '-')}.mustache").exists()


@pytest.mark.parametrize("words, message", [
    (["synk"], "did you mean 'sync'?"),
    (["sync", "--fast"], "--fast"),
    (["sync", "now"], "'now' is one word too many"),
    (["backup"], "file is missing\nusage: regbot backup FILE"),
    (["--now", "tuesday", "sync"], "'tuesday' is not a time"),
    (["jobs", "--since", "14"], "'14' is not a duration"),
    (["jobs", "--since", "1d", "--since", "2d"], "since is given more than once"),
    (["verify", "latest"], "'latest' is not a bug's number or URL"),
    (["rule"], "needs a second word"),
])
def test_wrong_usage_exits_with_2(regbot, words, message):
    assert message in regbot.error(*words, status=2)


@pytest.mark.parametrize("typed", ["77", "#77", "bz77", "https://bugs.example.com/show_bug.cgi?id=77#c3",
                                   "https://bugs.example.com/77"])
def test_a_bug_is_named_by_number_or_url(regbot, typed):
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [{"id": 77, "summary": "Lost quorum"}]}))
    assert regbot.json("impact", typed)["bug"] == 77


def test_words_after_two_dashes_are_not_options(regbot):
    regbot.run("backup", "--", "--json")
    assert (regbot.folder / "--json").exists()
