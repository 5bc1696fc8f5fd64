"""`shifts`: jumps and recoveries, with no failure text."""

import gzip
import json

from prow_runs import DAY, HOUR, NOW, Bucket, iso, seconds


def test_jumps_and_recoveries(regbot):
    bucket = Bucket(regbot)
    for age in range(20):
        for turn in range(3):
            when = seconds(NOW) - age * DAY - HOUR
            failures = ({"broke": ""} if age < 5 else {}) | ({"steady": ""} if turn == 0 else {})
            flake = {"flaky": ""} if age < 5 else {}
            bucket.run("e2e-a", failures=failures | flake, finished=when,
                       passes=sorted({"flaky", "other", "broke"} - set(failures)))
            bucket.run("e2e-b", result="failure" if age >= 7 else "success", passes=(), finished=when)
    regbot.run("sync")

    shifts = regbot.json("shifts")["shifts"]
    assert {(s["kind"], s["name"], s["direction"], s["around"]) for s in shifts if s["name"] != "e2e-a"} == {
        ("test", "broke", "jump", iso(seconds(NOW) - 5 * DAY)),
        ("job", "e2e-b", "recovery", iso(seconds(NOW) - 7 * DAY))}
    assert [s["name"] for s in regbot.json("shifts", "--job", "*-b")["shifts"]] == ["e2e-b"]
    assert regbot.json("shifts", "--since", "2d", "--baseline", "3d")["shifts"] == []
    assert "test broke" in regbot.text("shifts")
    assert "366d" in regbot.error("shifts", "--since", "400d", status=2)


def test_an_added_or_removed_test_is_no_shift(regbot):
    bucket = Bucket(regbot)
    for age in range(20):
        for turn in range(4):
            recent = age < 7
            # The last is listed only when it fails, as a build error is.
            failed = ["added"] if recent else ["removed", "dropped-flaky"][:1 + (turn > 0)]
            failed += ["unlisted"] * (recent and turn > 0)
            bucket.run("e2e", failures=dict.fromkeys(failed, ""), finished=seconds(NOW) - age * DAY - (turn + 1) * HOUR,
                       passes=["other"] + ["dropped-flaky"] * (not recent and turn == 0))
    regbot.run("sync")
    assert [(s["name"], s["direction"]) for s in regbot.json("shifts")["shifts"]] == [("unlisted", "jump")]


def test_nothing_stored(regbot):
    assert regbot.text("shifts").startswith("0 shifts among 0")


def test_the_real_recovery_of_gcp_upgrades(regbot, corpus):
    history = json.loads(gzip.decompress((corpus / "history" / "openshift-4.4.json.gz").read_bytes()))
    regbot.now = "2020-05-03T00:00:00Z"
    bucket = Bucket(regbot)
    for run in history["runs"]:
        if "upgrade" in run["job"]:
            bucket.run(run["job"], result=run["result"], finished=run["started"] + 2 * HOUR, log=None,
                       failures={history["tests"][test]: "" for test in run["failed"]})
    regbot.run("sync")

    [shift] = [s for s in regbot.json("shifts")["shifts"] if s["name"].endswith("origin-installer-e2e-gcp-upgrade-4.4")]
    assert shift["direction"] == "recovery" and "2020-04-24" <= shift["around"] < "2020-04-28"
