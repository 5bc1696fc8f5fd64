"""Payload sources, and the changes between two payloads."""

import json
import re
import shutil

import pytest
from git_payloads import NIGHTLY, PREFIX, Release
from prow_runs import NOW
from release_controller import ReleaseController
from stored import rows


def names(listing):
    return [entry["name"] for entry in listing]


@pytest.fixture
def release(regbot):
    return Release(regbot)


@pytest.fixture
def controller(regbot, release):
    with ReleaseController() as server:
        regbot.configure(payloads=[{"name": "amd64", "url": server.url, "streams": [NIGHTLY]}], network={"attempts": 2})
        yield server


def test_merges_squashes_pushes_and_reverts_are_listed(regbot, release):
    sdn, _ = release.repo("openshift/sdn"), release.repo("openshift/quiet")
    sdn.merge(1, "Before the range")
    old = release.build()
    merge = sdn.merge(2, "[release-4.6] Bugs 10, 11: retry")
    sdn.commit("Squashed (#3)\n\n* one\n* two")
    push = sdn.commit("Pushed")
    sdn.merge(4, 'Revert "Squashed (#3)"')
    new = release.build()
    regbot.run("sync")

    result = regbot.json("changes", old, new)
    assert [(c["pr"], c["title"], c["bugs"], c["revert"]) for c in result["changes"]] == [
        (2, "[release-4.6] Bugs 10, 11: retry", [10, 11], False), (3, "Squashed", [], False),
        (None, "Pushed", [], False), (4, 'Revert "Squashed (#3)"', [], True)]
    assert result["changes"][0].items() >= {"commit": merge, "url": f"{PREFIX}openshift/sdn/pull/2"}.items()
    assert result["gaps"] == []
    assert f"openshift/sdn@{push[:12]}  Pushed" in regbot.text("changes", old, new)


def test_old_commit_that_is_no_ancestor(regbot, release):
    oc = release.repo("openshift/oc")
    oc.switch("release-4.5")
    oc.merge(7, "A backport")
    old = release.build(name="4.5.1")
    oc.switch("master")
    oc.merge(8, "A feature")
    new = release.build(name="4.6.0")
    regbot.run("sync")
    assert [(c["pr"], c["dropped"]) for c in regbot.json("changes", old, new)["changes"]] == [(8, False), (7, True)]


def test_several_images_from_one_repository(regbot, release):
    oc = release.repo("openshift/oc")
    old = release.build(images={"tools": (PREFIX + "openshift/oc.git", oc.head)})
    lagging = oc.merge(1, "In both")
    oc.merge(2, "In one")
    new = release.build(images={"tools": (PREFIX + "openshift/oc.git", lagging)})
    regbot.run("sync")
    changes = regbot.json("changes", old, new)["changes"]
    assert [(c["pr"], c["images"]) for c in changes] == [(1, ["oc", "tools"]), (2, ["oc"])]


@pytest.mark.parametrize("url, reason", [
    (PREFIX + "openshift/absent", "no mirror"), (PREFIX + "openshift/sdn", "has no commit"),
    ("https://git.example.com.example.net/openshift/sdn", "no entry under `git`"),
    (PREFIX + "../git/openshift/sdn", "not a plain path")])
def test_unreadable_repository_is_a_gap(regbot, release, url, reason):
    oc, _ = release.repo("openshift/oc"), release.repo("openshift/sdn")
    old = release.build(images={"other": (url, "a" * 40)})
    oc.merge(1, "Readable")
    new = release.build(images={"other": (url, "b" * 40)})
    assert reason in regbot.json("sync")["warnings"][0]
    result = regbot.json("changes", old, new)
    assert names(result["changes"]) == ["openshift/oc#1"]
    assert len(result["gaps"]) == 1 and reason in result["gaps"][0]["reason"]


def test_what_was_read_outlives_its_sources(regbot, release):
    sdn = release.repo("openshift/sdn")
    old = release.build()
    sdn.merge(1, "Kept")
    new = release.build()
    assert regbot.json("sync")["payloads"]["read"] == 2
    assert regbot.json("sync")["payloads"].items() >= {"read": 0, "ranges": 0}.items()
    shutil.rmtree(release.root)
    (regbot.folder / f"payloads/{old}.json").unlink()
    regbot.run("sync")
    assert names(regbot.json("changes", old, new)["changes"]) == ["openshift/sdn#1"]


def test_clock_hides_later_payloads(regbot, release):
    old, new = release.build(), release.build()
    regbot.run("sync")
    assert names(regbot.json("payloads")) == [new, old]
    regbot.now = "2020-09-01T13:00:00Z"
    assert names(regbot.json("payloads")) == [old]
    assert "no payload" in regbot.error("changes", old, new)


def test_versions_without_times_are_in_version_order(regbot, release):
    for name in ["4.10.0", "4.9.17", "4.9.9", "4.10.0-rc.1", "4.1.0"]:
        regbot.write(f"payloads/{name}/image-references", {"metadata": {"name": name}, "spec": {"tags": []}})
    regbot.run("sync")
    assert names(regbot.json("payloads")) == ["4.10.0", "4.10.0-rc.1", "4.9.17", "4.9.9", "4.1.0"]
    assert names(regbot.json("payloads", "--release", "4.1")) == ["4.1.0"]


def test_bad_files_are_named_and_the_rest_is_read(regbot, release):
    text = json.dumps(release.describe("4.6.1"), indent=1)
    regbot.write("payloads/WINDOWS.JSON", "\ufeff" + text.replace("\n", "\r\n"))
    bad = {"utf16": (text.encode("utf-16"), "UTF-16"), "cut": (text[:50], "line"), "other": ("[1]", "it is not the"),
           "named": (text.replace("4.6.1", "a/b c"), "not a tag"), "huge": (" " * (17 << 20), "limit")}
    for name, (content, _) in bad.items():
        regbot.write(f"payloads/{name}.json", content)
    warnings = regbot.json("sync")["warnings"]
    assert names(regbot.json("payloads")) == ["4.6.1"]
    for name, (_, cause) in bad.items():
        assert any(f"{name}.json" in warning and cause in warning for warning in warnings), name


def test_missing_folder_fails_the_source(regbot):
    regbot.configure(payloads=[{"name": "nightly", "url": "nowhere"}])
    assert "nowhere" in regbot.error("sync")
    assert "nowhere" in regbot.run("doctor", status=1).stdout


@pytest.mark.parametrize("section, entry, message", [
    ("payloads", {"name": "a", "url": "https://releases.example.com"}, "needs `streams`"),
    ("payloads", {"name": "a", "url": "folder", "streams": ["a"]}, "is a folder"),
    ("git", {"prefix": PREFIX, "mirror": "git", "token_env": "TOKEN"}, "fetch: true"),
    ("git", {"prefix": "ssh://git.example.com/"}, "https or http")])
def test_configuration_mistakes(regbot, section, entry, message):
    regbot.configure(**{section: [entry]})
    assert message in regbot.error("payloads")


def test_controller_is_asked_only_for_what_is_new(regbot, release, controller):
    sdn = release.repo("openshift/sdn")
    old = release.next_tag()
    controller.add(NIGHTLY, {"name": old, "phase": "Accepted"}, release.describe(old))
    sdn.merge(1, "A change")
    new = release.next_tag()
    controller.add(NIGHTLY, {"name": new, "phase": "Ready"}, release.describe(new))
    controller.add(NIGHTLY, {"name": release.next_tag(), "phase": "Pending"})
    controller.faults[f"releasetag/{new}"] = [429]
    regbot.run("sync")
    assert [(p["name"], p["phase"]) for p in regbot.json("payloads")] == [(new, "ready"), (old, "accepted")]

    controller.requests.clear()
    regbot.run("sync")
    assert controller.requests == [f"/api/v1/releasestream/{NIGHTLY}/tags"]

    controller.streams[NIGHTLY][new]["phase"] = "Rejected"
    del controller.streams[NIGHTLY][old]
    regbot.run("sync")
    assert [p["phase"] for p in regbot.json("payloads")] == ["rejected", "accepted"]
    assert names(regbot.json("changes", old, new)["changes"]) == ["openshift/sdn#1"]


def changelog(name, base, *updates):
    images = [{"name": repo, "fullChangeLog": f"{PREFIX}org/{repo}/compare/{old * 40}...{new * 40}", "commits": pulls}
              for repo, old, new, pulls in updates]
    return {"name": name, "phase": "Rejected",
            "changeLogJson": {"from": {"name": base}, "to": {"name": name}, "updatedImages": images}}


def test_changelogs_stand_in_for_git(regbot, release, controller):
    accepted, rejected, again, later = (release.next_tag() for _ in range(4))
    first, second = {"pullID": 1, "subject": "One"}, {"pullID": 2, "subject": "Two", "bugs": {"77": ""}}
    controller.add(NIGHTLY, changelog(rejected, accepted, ("a", "1", "2", [first])))
    controller.add(NIGHTLY, changelog(again, accepted, ("a", "1", "3", [first, second])))
    controller.add(NIGHTLY, changelog(later, again, ("b", "4", "5", [{"pullID": 9, "subject": "Nine"}])))
    regbot.run("sync")

    result = regbot.json("changes", rejected, later)
    assert [(c["name"], c["title"]) for c in result["changes"]] == [("org/a#2", "Bug 77: Two"), ("org/b#9", "Nine")]
    assert [gap["repo"] for gap in result["gaps"]] == ["org/a", "org/b"]
    assert regbot.json("contains", 77)["streams"][0]["payload"] == again


def test_blank_changelog_is_not_an_empty_one(regbot, release, controller):
    old, new = release.next_tag(), release.next_tag()
    controller.add(NIGHTLY, {"name": old, "phase": "Accepted"})
    controller.add(NIGHTLY, {"name": new, "phase": "Accepted"})
    regbot.run("sync")
    assert "not all images" in regbot.json("changes", old, new)["gaps"][0]["reason"]

    controller.add(NIGHTLY, changelog(new, old, ("a", "1", "2", [{"pullID": 1, "subject": "One"}])))
    regbot.now = "2020-09-16T12:00:00Z"
    regbot.run("sync")
    assert names(regbot.json("changes", old, new)["changes"]) == ["org/a#1"]


@pytest.mark.parametrize("faults", [[], [429], [500]])
@pytest.mark.parametrize("first, second", [("2020-09-02T01:00:00Z", "2020-09-02T01:10:00Z"),
                                           ("2020-09-16T00:00:00Z", "2020-09-16T06:00:00Z")])
def test_a_late_changelog_is_asked_for_again(regbot, release, controller, faults, first, second):
    old, new = f"{NIGHTLY}-2020-09-01-000000", f"{NIGHTLY}-2020-09-02-000000"
    for tag, commit in [(old, "1"), (new, "2")]:
        images = {"a": (f"{PREFIX}org/a", commit * 40)}
        description = release.describe(tag, images=images) | {"config": {}}
        controller.add(NIGHTLY, {"name": tag, "phase": "Rejected"}, description)
    controller.faults[f"release/{new}"], regbot.now = list(faults), first
    regbot.run("sync")
    assert regbot.json("changes", old, new)["changes"] == []

    controller.add(NIGHTLY, changelog(new, old, ("a", "1", "2", [{"pullID": 1, "subject": "One"}])))
    regbot.now = second
    regbot.run("sync")
    assert names(regbot.json("changes", old, new)["changes"]) == ["org/a#1"]


def test_images_that_failed_to_come_are_asked_for_again(regbot, release, controller):
    old, new = release.next_tag(), release.next_tag()
    controller.add(NIGHTLY, changelog(new, old), release.describe(new))
    controller.faults["releasetag"] = [500, 500]
    regbot.run("sync")
    regbot.now = "2020-09-16T12:00:00Z"
    regbot.run("sync")
    assert rows(regbot, f"SELECT complete FROM payloads WHERE name = '{new}'") == [{"complete": 1}]


def test_failing_tag_fails_the_source_and_is_read_later(regbot, release, controller):
    good, bad = release.next_tag(), release.next_tag()
    for tag in [good, bad]:
        controller.add(NIGHTLY, {"name": tag, "phase": "Accepted"})
    controller.faults[f"release/{bad}"] = [400]
    assert "400" in regbot.error("sync")
    assert names(regbot.json("payloads")) == [good]
    regbot.run("sync")
    assert names(regbot.json("payloads")) == [bad, good]


def test_stream_globs_token_and_tag_limit(regbot, controller):
    controller.token, controller.streams["4-empty"] = "s3cret", {}
    for name in ["4.9.9", "4.10.0", "4.9.17"]:
        controller.add("4-stable", {"name": name, "phase": "Accepted"})
    source = {"name": "amd64", "url": controller.url, "streams": ["4-*"], "max_tags": 2}
    regbot.configure(payloads=[source])
    assert "401" in regbot.error("sync")
    regbot.configure(payloads=[source | {"token_file": str(regbot.write("token", "s3cret\n"))}])
    regbot.run("sync")
    assert names(regbot.json("payloads")) == ["4.10.0", "4.9.17"]


def push_commit_run(regbot, repository, commit, number, failures=""):
    report = regbot.write("report.xml", f'<testsuite><testcase name="unit">{failures}</testcase></testsuite>')
    regbot.run("ingest", "--job", "build", "--id", number, "--payload", commit, "--repository", repository,
               "--finished", f"2020-09-10T0{number}:00:00Z", report)


@pytest.mark.parametrize("repository", [PREFIX + "shop/app.git", "git@git.example.com:shop/app.git", "shop/app"])
def test_tested_commits_are_the_payloads_of_a_project_without_any(regbot, release, repository):
    regbot.configure(payloads=[])
    app = release.repo("shop/app")
    oldest, good = app.head, app.merge(1, "One")
    app.merge(2, "Bug 5: two")
    app.merge(3, "Check the basket", {"src/basket.py": 'raise Error("basket total differs from invoice amount")'})
    bad = app.merge(4, "Four")
    push_commit_run(regbot, repository, good, 1)
    push_commit_run(regbot, repository, bad, 2, "<failure>Error: basket total differs from invoice amount</failure>")
    push_commit_run(regbot, repository, oldest, 3)
    regbot.run("sync")

    assert names(regbot.json("payloads")) == [bad, good, oldest]
    assert [c["pr"] for c in regbot.json("changes", good[:8], bad[:8])["changes"]] == [2, 3, 4]
    assert regbot.json("contains", 5)["streams"][0].items() >= {"stream": "shop/app", "payload": bad}.items()
    assert regbot.json("suspects", "--payload", bad[:8])[0].items() >= {"pr": 3, "confident": True}.items()


@pytest.mark.parametrize("tag, base, created, pulls", [
    ("4.12.1", "4.12.0", "2023-01-25T13:05:57Z", 75),
    ("5.0.0-0.nightly-2026-05-29-194233", "5.0.0-0.nightly-2026-05-29-122848", "2026-05-29T19:45:39Z", 0),
    ("5.0.0-0.nightly-2026-05-30-072431", "5.0.0-0.nightly-2026-05-29-194233", "2026-05-30T07:27:28Z", 63)])
def test_real_replies(regbot, controller, corpus, tag, base, created, pulls):
    reply = json.loads((corpus / f"payloads/release-{tag}.json").read_text())
    controller.add(NIGHTLY, reply)
    regbot.now = NOW.replace("2020", "2026")
    regbot.run("sync")
    newest = regbot.json("payloads")[0]
    assert (newest["name"], newest["created"], newest["phase"]) == (tag, created, reply["phase"].lower())

    changes = regbot.json("changes", base, tag)["changes"]
    listed = {(pull["pullURL"], image) for update in reply["changeLogJson"].get("updatedImages", [])
              for pull in update.get("commits") or [] for image in update["name"].split(", ")}
    assert len(changes) == pulls
    assert {(change["url"], image) for change in changes for image in change["images"]} == listed


def test_real_image_references(regbot, corpus):
    regbot.configure(payloads=[{"name": "real", "url": str(corpus / "payloads")}])
    regbot.now = NOW.replace("2020", "2026")
    assert regbot.json("sync")["warnings"] == []
    stable = {payload["name"]: payload for payload in regbot.json("payloads", "--stream", "stable")}
    assert list(stable) == ["4.12.1", "4.12.0", "4.11.0"]
    assert stable["4.12.0"]["promoted_from"] == "4.12.0-0.nightly-2023-01-09-095104"

    def sources(version):
        tags = json.loads((corpus / f"payloads/image-references-{version}.json").read_text())["spec"]["tags"]
        notes = [tag["annotations"] for tag in tags if tag["annotations"].get("io.openshift.build.commit.id")]
        return {(note["io.openshift.build.source-location"], note["io.openshift.build.commit.id"]) for note in notes}

    moved = {url.removeprefix("https://github.com/") for url, _ in sources("4.12.0") - sources("4.11.0")}
    assert {gap["repo"] for gap in regbot.json("changes", "4.11.0", "4.12.0")["gaps"]} == moved


def test_real_commit_messages(regbot, release, corpus):
    rows = [line.split("\t") for line in (corpus / "payloads/merge-messages.tsv").read_text().splitlines()[1:]]
    repo = release.repo("openshift/all")
    old = release.build()
    for _, _, _, _, subject, body in rows:
        repo.commit(f"{subject}\n\n{body}")
    new = release.build()
    regbot.run("sync")

    changes = regbot.json("changes", old, new)["changes"]
    assert len(changes) == len(rows)
    for (_, _, parents, _, subject, body), change in zip(rows, changes):
        if parents == "2":
            assert subject.startswith(f"Merge pull request #{change['pr']} ")
            assert change["title"] == (body or subject).strip()
        else:
            assert subject == f"{change['title']} (#{change['pr']})"
        named = [] if change["title"].startswith("Revert") else re.findall(r"(?i)\bbugs? (\d{7})", change["title"])
        assert change["bugs"] == [int(number) for number in named], change["title"]
