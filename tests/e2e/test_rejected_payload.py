"""`explain PAYLOAD`: why a payload was rejected."""

import pytest
from git_payloads import NIGHTLY, Release
from prow_runs import HOUR, Bucket
from release_controller import ReleaseController

KNOWN = "volume attachment for the registry's claim stayed pending on the drained node"
NEW = "router shard refused the wildcard certificate of the canary route"
AGGREGATE = "aggregated-gcp-upgrade-4.6"
CHILD = "periodic-4.6-e2e-gcp-upgrade"


def result(state, folder=None, **more):
    url = f"https://prow.example.com/view/gs/results/logs/{folder.parent.name}/{folder.name}" if folder else None
    return {"state": state, "url": url} | more


@pytest.mark.parametrize("children", ["named", "guessed"])
def test_jobs_causes_suspects_and_the_last_accepted(regbot, children):
    release, bucket = Release(regbot), Bucket(regbot)
    router = release.repo("openshift/router")
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": 7, "summary": "Volumes hang", "status": "NEW", "comments": [{"count": 0, "text": KNOWN}]}]}))
    with ReleaseController() as server:
        regbot.configure(payloads=[{"name": "amd64", "url": server.url, "streams": [NIGHTLY]}])
        good = release.next_tag()
        server.add(NIGHTLY, {"name": good, "phase": "Accepted"}, release.describe(good))
        bucket.run(CHILD, payload=good, finished=release.clock + HOUR)
        router.merge(3, "Check certificates", {"pkg/shard.go": f'errors.New("{NEW}")\n'})
        bad = release.next_tag()
        on_bad = {"payload": bad, "finished": release.clock + HOUR}
        runs = [bucket.run(CHILD, failures=failures, **on_bad) for failures in [{"routes": NEW}, {"routes": NEW}, {}]]
        log = "".join(f"waiting for {run.name}\n" for run in runs) if children == "named" else "waiting\n"
        summary = bucket.run(f"{AGGREGATE}-aggregator", result="failure", log=log, **on_bad)
        serial = bucket.run("periodic-4.6-e2e-aws-serial", failures={"volumes": KNOWN}, **on_bad)
        late = bucket.run("periodic-4.6-e2e-azure", **on_bad)
        bucket.run("periodic-4.6-e2e-metal", **on_bad)
        server.add(NIGHTLY, {"name": bad, "phase": "Rejected", "results": {
            "blockingJobs": {AGGREGATE: result("Failed", summary), "aws-serial": result("Failed", serial, retries=1),
                             "a-scan": result("Succeeded")},
            "informingJobs": {"azure": result("Pending", late), "vsphere": result("Failed")}}}, release.describe(bad))
        regbot.run("sync")

    found = regbot.json("explain", bad)
    aggregate, aws, scan = found["blocking"]
    assert (aggregate["children"], aggregate["runs"], aggregate["failed"]) == (children, 3, 2)
    assert [cluster["runs"] for cluster in aggregate["clusters"]] == [2]
    assert ([bug["bug"] for bug in aws["bugs"]], aws["retries"], scan["state"]) == ([7], 1, "succeeded")
    assert {job["name"]: job["state"] for job in found["informing"]} == {"vsphere": "failed", "azure": "succeeded"}
    assert [job["name"] for job in found["other_jobs"]] == ["periodic-4.6-e2e-metal"]
    assert (found["payload"]["last_accepted"]["name"], found["payload"]["rejected_since"]) == (good, 1)
    assert found["changes"]["suspects"][0]["pr"] == 3

    said = regbot.text("explain", bad)
    for part in ["rejected", f"Last accepted: {good}", "2 of 3 runs under it failed", "bug 7: Volumes hang",
                 "its run is not stored", "openshift/router#3"]:
        assert part in said
    assert "no stored run" in regbot.error("explain", "4.6.99")
