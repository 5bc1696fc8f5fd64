"""Finding a bug's fix and following it into payloads."""

import shutil

import pytest
from git_payloads import NIGHTLY, PREFIX, Release

FIX = "Bug 100: retry the lookup"


@pytest.fixture
def release(regbot):
    return Release(regbot)


@pytest.fixture
def sdn(release):
    repo = release.repo("openshift/sdn")
    release.build()
    return repo


def import_bug(regbot, *links):
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": 100, "summary": "Lookups fail", "status": "NEW", "see_also": list(links)}]}))


def first(regbot, what):
    """Each stream's first payload, or else its state."""
    return {s["stream"]: s["payload"] or s["state"] for s in regbot.json("contains", what)["streams"]}


def test_every_way_to_name_a_change(regbot, release, sdn):
    release.repo("openshift/oc")
    merge = sdn.merge(12, FIX)
    work, shipped = sdn.work, release.build()
    release.build()
    regbot.run("sync")
    for name in [100, "#100", merge, merge[:12].upper(), work, f"openshift/sdn@{merge[:12]}", "OpenShift/SDN#12",
                 "sdn#12", f"{PREFIX}openshift/sdn/pull/12/files", f"{PREFIX}openshift/sdn/commit/{merge}"]:
        assert first(regbot, name) == {NIGHTLY: shipped}, name
    for reference in [100, "Bug 100", "https://bugs.example.com/show_bug.cgi?id=100"]:
        assert shipped in regbot.text("contains", reference)

    assert "no branch has merged" in regbot.error("contains", "openshift/sdn#13")
    assert "no payload is built from" in regbot.error("contains", "other/sdn#12")
    assert "no mirror has commit" in regbot.error("contains", "f" * 12)
    assert "not a commit" in regbot.error("contains", "soon", status=2)
    assert "No merged fix" in regbot.text("contains", 10)


def test_backport_counts_in_its_own_stream(regbot, release, sdn):
    sdn.switch("release-4.5")
    release.build("4.5.0-0.nightly")
    sdn.switch("master")
    sdn.merge(12, FIX)
    shipped = release.build()
    sdn.switch("release-4.5")
    release.build("4.5.0-0.nightly")
    regbot.run("sync")
    assert first(regbot, 100) == {NIGHTLY: shipped, "4.5.0-0.nightly": "absent"}

    sdn.merge(13, f"[release-4.5] {FIX}")
    backported = release.build("4.5.0-0.nightly")
    regbot.run("sync")
    assert first(regbot, 100) == {NIGHTLY: shipped, "4.5.0-0.nightly": backported}


def test_fix_in_two_repositories_needs_both(regbot, release, sdn):
    operator = release.repo("openshift/operator")
    release.build()
    sdn.merge(12, FIX)
    release.build()
    operator.merge(5, "Bug 100: pass the flag")
    both = release.build()
    regbot.run("sync")
    assert first(regbot, 100) == {NIGHTLY: both}


@pytest.mark.parametrize("title, message", [
    (f'Revert "{FIX}"', None), (f'Bug 200: Revert "{FIX}"', None), (f'TRT-1: Revert #12 "{FIX}"', None),
    ('Revert "Merge pull request #12 from developer/topic"', None),
    ("Unbreak the nightly", "Back out\n\nThis reverts commit {work}.")])
def test_revert_undoes_a_fix_and_its_revert_restores_it(regbot, release, sdn, title, message):
    sdn.merge(12, FIX)
    release.build()
    sdn.merge(13, title, message=message and message.format(work=sdn.work))
    release.build()
    regbot.run("sync")
    assert first(regbot, 100) == {NIGHTLY: "reverted"}
    assert regbot.json("contains", 100)["fixes"][0]["reverted_by"]["pr"] == 13

    sdn.merge(14, f'Revert "{title}"')
    restored = release.build()
    regbot.run("sync")
    assert first(regbot, 100) == first(regbot, "sdn#12") == {NIGHTLY: restored}


def test_fix_that_lands_again_under_its_title(regbot, release, sdn):
    sdn.merge(12, FIX)
    sdn.merge(13, f'Revert "{FIX}"')
    release.build()
    sdn.merge(14, FIX)
    again = release.build()
    regbot.run("sync")
    assert first(regbot, 100) == {NIGHTLY: again}


def test_links_count_once_they_merge(regbot, release, sdn):
    link = f"{PREFIX}openshift/sdn/pull/12"
    import_bug(regbot, link, f"{PREFIX}openshift/docs/pull/3")
    regbot.run("sync")
    assert regbot.json("contains", 100).items() >= {"fixes": [], "unmerged": [link]}.items()

    sdn.merge(12, "Retry the lookup")
    regbot.now = "2020-09-16T12:00:00Z"
    assert first(regbot, 100) == {NIGHTLY: "absent"}
    shipped = release.build()
    regbot.run("sync")
    assert first(regbot, 100) == {NIGHTLY: shipped}
    assert regbot.json("contains", 100)["fixes"][0]["origin"] == "link"


def test_linked_revert_is_no_fix(regbot, release, sdn):
    import_bug(regbot, f"{PREFIX}openshift/sdn/pull/12", f"{PREFIX}openshift/sdn/pull/13")
    sdn.merge(12, FIX)
    sdn.merge(13, f'Revert "{FIX}"')
    release.build()
    regbot.run("sync")
    assert first(regbot, 100) == {NIGHTLY: "reverted"}


def test_people_win(regbot, release, sdn):
    import_bug(regbot)
    real = sdn.commit("Retry the lookup")
    shipped = release.build()
    sdn.merge(13, "Bug 100: add logging")
    release.build()
    regbot.run("sync")
    regbot.run("fixed-by", 100, real[:12])
    result = regbot.json("fixed-by", 100, "openshift/sdn#13", "--remove")
    assert [(fix["commit"], fix["origin"]) for fix in result["fixes"]] == [(real, "person")]
    assert first(regbot, 100) == {NIGHTLY: shipped}
    assert [entry["event"] for entry in regbot.json("audit")] == ["not-fixed-by", "fixed-by"]
    assert "101" in regbot.error("fixed-by", 101, real)


def test_fix_from_before_the_first_payload(regbot, release):
    release.repo("openshift/sdn").merge(12, FIX)
    oldest = release.build()
    regbot.run("sync")
    assert first(regbot, 100) == {NIGHTLY: oldest}


def test_trail_is_kept_and_an_unreadable_payload_is_unknown(regbot, release, sdn):
    sdn.merge(12, FIX)
    shipped = release.build()
    regbot.run("sync")
    assert first(regbot, 100) == {NIGHTLY: shipped}

    sdn.merge(13, "Later")
    release.build("4.6.0-0.ci")
    shutil.rmtree(release.root)
    regbot.run("sync")
    assert first(regbot, 100) == {NIGHTLY: shipped, "4.6.0-0.ci": "unknown"}
    assert regbot.json("contains", 100)["gaps"][0]["repo"] == "openshift/sdn"
