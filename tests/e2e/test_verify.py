"""`verify`: a fix is judged by payloads, never by dates."""

import pytest
import yaml

from measured_release import HUNG, REPOSITORY, START, TEST, Release, tag
from prow_runs import DAY, HOUR

FIX = "Bug 1: keep the virtual address"


def fixed_on(regbot, day, days=12, **changes):
    """Three of four runs fail before the fix ships."""
    release = Release(regbot, days, {day: FIX} | {int(key[1:]): title for key, title in changes.items()})
    for earlier in range(day):
        release.runs(earlier, 3, {TEST: HUNG})
        release.runs(earlier, 1)
    release.bug()
    return release


def verdict(release):
    release.sync()
    result = release.regbot.json("verify", 1)
    return result["state"], result["payload"]


def test_a_later_failure_on_an_older_payload_is_before_the_fix(regbot):
    release = fixed_on(regbot, 4)
    release.runs(4, 12)
    release.runs(3, 3, {TEST: HUNG}, finished=START + 5 * DAY + HOUR)
    release.bugs[0] |= {"status": "CLOSED", "resolution": "ERRATA", "is_open": False}
    assert verdict(release) == ("fixed", tag(4))
    assert "3 failures came later, but on payloads without the fix" in regbot.text("verify", 1)
    assert not {"reopen", "not-fixed"} & {action["kind"] for action in regbot.json("actions")}
    assert regbot.json("impact", 1)["rate"]["runs"] == 19


def test_too_early_says_how_many_runs_are_missing(regbot):
    release = fixed_on(regbot, 4)
    release.runs(4, 6)
    assert verdict(release) == ("too-early", tag(4))
    assert "4 more clean runs" in regbot.text("verify", 1)
    release.runs(5, 4)
    assert verdict(release) == ("fixed", tag(4))


@pytest.mark.parametrize("details", [
    {"failures": {TEST: "panic: the storage driver rejected its own credentials"}},
    {"result": "failure", "passes": ()},
    {"payload": None},
])
def test_runs_that_could_not_show_the_fault_verify_nothing(regbot, details):
    release = fixed_on(regbot, 4)
    release.runs(4, 12, **details)
    assert verdict(release) == ("too-early", tag(4))


def test_not_fixed(regbot):
    release = fixed_on(regbot, 4)
    release.runs(4, 3, {TEST: HUNG})
    assert verdict(release) == ("not-fixed", tag(4))
    assert {run["payload"] for run in regbot.json("verify", 1)["examples"]} == {tag(4)}


def test_fixed_and_back(regbot):
    release = fixed_on(regbot, 4)
    for day in range(4, 12):
        release.runs(day, 4, {TEST: HUNG} if day >= 10 else None)
    assert verdict(release) == ("not-fixed", tag(4))
    assert "It is back" in regbot.text("verify", 1)


def test_a_revert_undoes_the_fix(regbot):
    release = fixed_on(regbot, 4, d6=f'Revert "{FIX}"')
    release.runs(7, 3, {TEST: HUNG})
    assert verdict(release) == ("no-fix", None)
    assert "reverted" in regbot.text("verify", 1)


def test_upgrades_from_an_unfixed_version_may_still_fail(regbot):
    release = fixed_on(regbot, 4)
    release.runs(5, 4, {TEST: HUNG}, from_payload=tag(3))
    assert verdict(release) == ("too-early", tag(4))
    release.runs(6, 10, from_payload=tag(4))
    assert verdict(release) == ("fixed", tag(4))
    assert "needed in the version that an upgrade starts from" in regbot.text("verify", 1)


def test_a_released_fix_is_named_in_the_blocked_edge(regbot):
    release = fixed_on(regbot, 4)
    release.runs(4, 12)
    release.ship(11, "4.6.2")
    release.sync()
    assert yaml.safe_load(regbot.text("impact", 1, "--blocked-edge", "--to", "4.6.1"))["fixedIn"] == "4.6.2"


def test_commits_serve_as_payloads(regbot):
    release = Release(regbot, 6, {day: FIX if day == 4 else f"Change {day}" for day in range(6)})
    regbot.configure(payloads=[])
    for day, commit in enumerate(release.commits[1:]):
        started = {"timestamp": START + day * DAY, "repos": {"acme/routes": f"main:{commit}"}, "repo-commit": commit}
        job = {"spec": {"job": "unit", "type": "postsubmit", "refs": {
            "org": "acme", "repo": "routes", "repo_link": REPOSITORY, "base_ref": "main", "base_sha": commit}}}
        for _ in range(6):
            release.bucket.run("unit", failures={TEST: HUNG} if 2 <= day < 4 else None,
                               finished=START + day * DAY + HOUR,
                               files={"started.json": started, "prowjob.json": job})
    release.bug()
    assert verdict(release) == ("fixed", release.commits[5])
    assert regbot.json("impact", 1)["onset"]["likeliest"] == release.commits[3]


def test_a_duplicate_points_to_its_original(regbot):
    release = Release(regbot, days=1)
    release.runs(0, 2, {TEST: HUNG})
    release.bug(1)
    release.bug(2, status="CLOSED", resolution="DUPLICATE", dupe_of=1)
    release.sync()
    for command in ["bug", "verify", "impact"]:
        assert "its runs count toward bug 1" in regbot.text(command, 2)
        assert "duplicate" not in regbot.text(command, 1)
