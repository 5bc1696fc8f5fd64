"""The configuration as people type and save it."""

import pytest
from bugzilla import Bugzilla

CLEAN = "state_dir: données\nmode: live\nretention: 30d\n"


@pytest.mark.parametrize("saved", [
    CLEAN.encode(),
    CLEAN.replace("\n", "\r\n").encode(),
    CLEAN.encode("utf-8-sig"),
    CLEAN.encode("utf-16"),
    CLEAN.replace("live", "LIVE").replace("30d", "30D").encode(),
    ("---\n\n" + CLEAN.replace("\n", "  # note\n\n") + "ci:\nbugzilla:\n").encode(),
], ids=["clean", "crlf", "bom", "utf-16", "capitals", "comments"])
def test_saved_forms_give_the_same_result(regbot, saved):
    regbot.write("regbot.yaml", saved)
    assert regbot.json("status")["live"] is True
    assert (regbot.folder / "données" / "regbot.db").exists()


@pytest.mark.parametrize("text, message", [
    ("\nretenton: 3d", "regbot.yaml:2: unknown key 'retenton'; did you mean 'retention'?"),
    ("Mode: live", "unknown key 'Mode'; did you mean 'mode'?"),
    ("zzzzzz: 1", "the keys are: state_dir"),
    ("mode: wet", "regbot.yaml:1: mode: 'wet' is not one of: dry-run, live"),
    ("retention: 90", "retention: '90' is not a duration; write it as"),
    ("mode: live\nmode: dry-run", "regbot.yaml:2: 'mode' is set twice"),
    ("ci: {name: prow}", "ci: a list belongs here"),
    ("mode: [live]", "mode: one value belongs here"),
    ("bugzilla:\n\turl: x", "regbot.yaml:2: not valid YAML"),
    ("mode: live\n---\nmode: dry-run", "regbot.yaml:3: a second document"),
    ("bugzilla: {url: bugzilla.example.com}", "bugzilla.url: this is not a URL"),
    ("state_dir: données".encode("latin-1"), "save the file as UTF-8"),
    ("just a sentence", "'key: value' lines belong here"),
])
def test_a_mistake_names_its_place_and_fix(regbot, text, message):
    regbot.write("regbot.yaml", text)
    assert message in regbot.error("doctor")


def test_a_password_in_a_url_is_refused_without_showing_it(regbot):
    regbot.configure(bugzilla={"url": "https://bot:hunter2@127.0.0.1/"})
    said = regbot.error("doctor")
    assert "holds a password" in said and "hunter2" not in said


def test_init_writes_a_valid_file_once(regbot):
    (regbot.folder / "regbot.yaml").unlink()
    assert "`regbot init` writes one" in regbot.error("sync")
    regbot.run("init")
    assert regbot.json("sync")["ok"]
    assert "exists already" in regbot.error("init")


def test_the_examples_that_init_writes_are_valid(regbot):
    path = regbot.folder / "regbot.yaml"
    path.unlink()
    regbot.run("init")
    path.write_text(path.read_text().replace("\n#  ", "\n  "))
    assert regbot.json("runs") == []


def test_a_site_replaces_a_template(regbot):
    regbot.configure(templates_dir="own")
    regbot.write("own/terminal/doctor.mustache", "\ufeff{{checks | first 1 | plural check}}\r\n")
    assert regbot.text("doctor") == "1 check\n"
    regbot.write("own/terminal/doctor.mustache", "\n{{#checks}}")
    assert "terminal/doctor.mustache: line 2: the section 'checks' is not closed" in regbot.error("doctor")


@pytest.mark.parametrize("key", ["api_key_file", "api_key_env"])
def test_a_secret_pasted_in_place_of_its_name_is_not_shown(regbot, key):
    secret = "Zq3xW8rT5yU1iO7pA4sD9fG2hJ6kL0mNbVcXz8Qe"
    with Bugzilla() as tracker:
        regbot.configure(bugzilla={"url": tracker.url, "user": tracker.bot, "products": ["Any"], key: secret})
        said = regbot.error("sync")
    assert "looks like the secret itself" in said and secret not in said


@pytest.mark.parametrize("text, cause", [
    ("logs: " + "{a: " * 100000, "nest more than 32 deep"),
    ("ci:\n" + "- " * 100000 + "x", "nest more than 32 deep"),
    ("bugzilla: {new_bug_fields: &loop {again: *loop}}", "nest more than 32 deep"),
    ("ci: [" + "x," * 200000 + "]", "more than 100000 keys and values"),
    ("ci: [" + ",".join(f"&n{number} x" for number in range(50000)) + "]", "more than 1000 anchors"),
    ("".join(f"%TAG !t{number}! x\n" for number in range(100000)) + "---\n", "%TAG"),
    ("components:\n- {name: x, namespaces: &all [" + "n," * 1000 + "]}\n"
     + "".join(f"- {{name: x{number}, namespaces: *all}}\n" for number in range(1000)), "each alias"),
    ("bugzilla: {products: [&long " + "p" * 100000 + ", *long" * 1000 + "]}", "8 MiB of text"),
], ids=range(8))
def test_yaml_past_its_limits_is_refused(regbot, text, cause):
    regbot.write("regbot.yaml", text)
    assert cause in regbot.error("status")


def test_aliases_work_within_the_limits(regbot):
    regbot.write("regbot.yaml", "retention: &long 30d\nstale_after: *long\n")
    assert regbot.json("doctor")["ok"]
