"""Failures with no bug: what is grouped, what is kept apart, and what people can do with a cluster."""

import pytest
from test_links import LEDGER, QUOTA, TUNNEL, VAGUE
from triage_site import Site

OPERATORS = ["ingress", "marketplace", "dns", "insights"]
NOUNS = [a + b for a in ["red", "blue", "green", "pink", "grey"] for b in ["fox", "owl", "elk", "bee", "cod", "ant"]]


@pytest.fixture
def site(regbot):
    return Site(regbot)


def stuck(operator):
    return {"upgrade": f"{VAGUE}: Cluster operator {operator} is still updating"}


def test_clusters_are_ranked_titled_and_keep_their_ids(site, regbot):
    quota = site.run({"cloud": f"=== RUN cloud\nUnexpected error:\n{QUOTA}\nat main.run(main.go:12)"})
    site.sync()
    [before] = regbot.json("clusters")
    ledgers = [site.run({"storage": f"fail [example.com/e2e/disk.go:{i}0]: {LEDGER}"}) for i in range(1, 4)]
    site.sync()

    first, second = regbot.json("clusters")
    assert (first["runs"], first["title"]) == (3, LEDGER)
    assert (second["id"], second["title"]) == (before["id"], QUOTA)
    assert site.clusters() == [[quota], ledgers]
    assert [example["run"]["id"] for example in regbot.json("cluster", first["id"])["examples"]] == ledgers[::-1]
    assert first["id"] in regbot.text("clusters") and "3 runs in 1 job" in regbot.text("cluster", first["id"])
    assert "c0000000" in regbot.error("cluster", "c0000000")


def test_one_cause_in_other_tests_and_pods_is_one_cluster(site):
    builds = [site.run({f"test {pod}": f"pod {pod}-x7k2p in ns-{pod}: {LEDGER}"}) for pod in ["web", "queue", "cache"]]
    site.sync()
    assert site.clusters() == [builds]


def test_other_operators_alerts_and_tests_with_a_vague_text_stay_apart(site):
    builds = [site.run(stuck(operator)) for operator in OPERATORS[:2]]
    builds += [site.run({"alerts": f"alert {name} fired, severity critical"}) for name in ["TargetDown", "DiskFull"]]
    builds += [site.run({test: text}) for test in ["login", "logout"] for text in [VAGUE, ""]]
    site.sync()
    assert site.clusters() == [[build] for build in builds]


def test_symptoms_with_one_cause_in_the_journal_merge_and_old_ids_still_work(site, regbot):
    builds = [site.run(stuck(operator), journal=[TUNNEL]) for operator in OPERATORS]
    other = site.run(stuck("console"))
    site.sync()
    old_ids = {site.cluster_of(build) for build in builds}
    assert len(old_ids) == 4  # with no passing run to compare, the line may be routine

    site.run()
    builds += [site.run(stuck(operator), journal=[TUNNEL]) for operator in OPERATORS]
    site.sync()
    assert site.clusters() == [builds, [other]]
    assert {regbot.json("cluster", old)["id"] for old in old_ids} == {site.cluster_of(builds[0])}
    cluster = regbot.json("cluster", site.cluster_of(builds[0]))
    assert "geneve tunnel" in cluster["title"]
    assert [(line["runs"], line["offset"]) for line in cluster["shared_lines"]] == [(8, 60)]


def test_one_outage_is_one_cluster_and_hides_no_fault_that_also_strikes_alone(site, regbot):
    errors = ["dial tcp 10.0.0.1:6443: connect: connection refused"] * 3 + ["unexpected EOF"]
    outage = {f"test {noun} {i}": error if i else f"error: {noun} is missing" for noun in NOUNS
              for i, error in enumerate(errors)}
    first, second = site.run(outage | {"storage": LEDGER}), site.run(dict(list(outage.items())[40:]))
    site.sync()
    assert site.clusters() == [[first, second]]
    [cluster] = regbot.json("explain", first)["clusters"]
    assert cluster["failures"] == 121 and "connection refused" in cluster["title"]

    alone = site.run({"storage": LEDGER})
    site.sync()
    assert site.clusters() == [[first, second], [first, alone]]


def test_failures_that_always_strike_together_become_one_cluster(site):
    builds = [site.run({"storage": LEDGER, "cloud": QUOTA}) for _ in range(5)]
    site.sync()
    assert site.clusters() == [builds]


def test_a_journal_link_explains_its_symptoms_but_not_a_second_fault(site, regbot):
    site.run()
    site.bug(1, TUNNEL)
    both = site.run(stuck("console") | {"storage": LEDGER}, journal=[TUNNEL])
    site.sync()
    assert site.clusters() == [[both], [both]]  # one run cannot tell which failure the bug caused

    builds = [site.run(stuck(operator), journal=[TUNNEL]) for operator in OPERATORS]
    site.sync()
    assert site.links() == {build: [1] for build in [both, *builds]}
    assert site.clusters() == [[both]]
    assert regbot.json("cluster", site.cluster_of(both))["test"] == "storage"


def test_a_fault_that_mostly_strikes_without_the_journal_line_is_not_explained_by_it(site):
    site.bug(1, TUNNEL)
    for operator in OPERATORS:
        site.run(stuck(operator), journal=[TUNNEL])
    builds = [site.run({"storage": LEDGER}, journal=[TUNNEL] * (i == 0)) for i in range(4)]
    site.sync()
    assert site.clusters() == [builds]


def test_runs_with_no_failed_test_cluster_by_their_logs_or_their_job(site, regbot):
    site.run()
    builds = [site.run(console=["exit status 1", QUOTA], result="FAILURE") for _ in range(2)]
    silent = site.run(result="FAILURE", job="quiet-job")
    site.sync()
    assert site.clusters() == [builds, [silent]]
    assert [cluster["title"] for cluster in regbot.json("clusters")] == [QUOTA, "quiet-job"]


def test_a_mark_stays_and_can_be_taken_off(site, regbot):
    build = site.run({"cloud": QUOTA})
    site.sync()
    cluster = site.cluster_of(build)
    assert "marked infrastructure" in regbot.text("cluster", "mark", cluster, "Infrastructure", "out", "of", "quota")
    site.run({"cloud": QUOTA})
    site.sync()
    assert regbot.json("clusters") == []
    [marked] = regbot.json("clusters", "--all")
    assert (marked["runs"], marked["mark"], marked["mark_reason"]) == (2, "infrastructure", "out of quota")

    assert "flaky" in regbot.error("cluster", "mark", cluster, "flaky", status=2)
    regbot.run("cluster", "mark", cluster, "none")
    assert len(regbot.json("clusters")) == 1
    assert [entry["event"] for entry in regbot.json("audit")] == ["mark", "mark"]


def test_linking_a_cluster_takes_all_its_symptoms_now_and_later(site, regbot):
    site.run()
    builds = [site.run(stuck(operator), journal=[TUNNEL]) for operator in OPERATORS]
    site.bug(1, "prose")
    site.sync()
    cluster = site.cluster_of(builds[0])
    assert regbot.json("link", 1, cluster)["runs"] == 4

    builds += [site.run(stuck(operator), journal=[TUNNEL]) for operator in [OPERATORS[2], "console"]]
    site.sync()
    assert (site.links(), site.clusters()) == ({build: [1] for build in builds}, [])
    assert regbot.json("cluster", cluster)["linked_to"]["bug"] == 1

    regbot.run("unlink", 1, cluster)
    assert (site.links(), site.clusters()) == ({}, [builds])


def test_near_misses_are_named_until_a_person_rules_them_out(site, regbot):
    build = site.run({"storage": LEDGER})
    site.bug(1, LEDGER.replace("manifest", "snapshot"))
    regbot.configure(matching={"link_confidence": 0.999})
    site.sync()
    cluster = site.cluster_of(build)
    assert [miss["bug"] for miss in regbot.json("cluster", cluster)["near_misses"]] == [1]
    assert [candidate["bug"] for candidate in regbot.json("explain", build)["candidates"]] == [1]

    regbot.run("unlink", 1, build)
    assert regbot.json("cluster", cluster)["near_misses"] == []


def test_a_bug_that_resembles_the_journal_is_a_near_miss_too(site, regbot):
    site.run()
    builds = [site.run(stuck(operator), journal=[f"pod_{operator}_one: {TUNNEL}"]) for operator in OPERATORS]
    site.bug(1, TUNNEL.replace("geneve", "vxlan"))
    regbot.configure(matching={"link_confidence": 0.999})
    site.sync()
    assert site.clusters() == [builds]
    assert [miss["bug"] for miss in regbot.json("cluster", site.cluster_of(builds[0]))["near_misses"]] == [1]


def test_a_vague_failure_follows_a_telling_one_unless_it_also_comes_alone(site):
    both = site.run({"storage": LEDGER, "cleanup": "Interrupted"})
    site.sync()
    assert site.clusters() == [[both]]

    alone = site.run({"cleanup": "Interrupted"})
    site.sync()
    assert site.clusters() == [[both], [both, alone]]


def test_real_runs(regbot, corpus):
    for folder in sorted((corpus / "prow" / "openshift").glob("*/*")):
        regbot.run("ingest", folder, "--job", folder.parent.name)
    regbot.run("sync")
    runs = regbot.json("runs")
    assert all(run["clusters"] for run in runs)
    [aggregated] = [run for run in runs if run["job"].startswith("aggregated")]
    assert len(aggregated["clusters"]) == 1

    largest = next(cluster for cluster in regbot.json("clusters") if "insights is not available" in cluster["title"])
    members = {run["id"] for run in runs if largest["id"] in run["clusters"]}
    assert len(members) >= 2
    bug = {"id": 1, "summary": "Upgrades hang", "status": "NEW", "comments": [{"count": 0, "text": largest["sample"]}]}
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [bug]}))
    regbot.run("sync")
    linked = {run["id"] for run in regbot.json("runs", 1)}
    assert members <= linked and len(linked) <= 3


def test_a_cause_is_one_line_whichever_device_it_names(site, regbot):
    site.run()
    builds = [site.run(stuck(operator), journal=[f"E0301 csi.go:6] failed to read SCSI serial of device {device}"])
              for operator in OPERATORS for device in ["sda", "sdb", "sdc"]]
    other = site.run(stuck("console"), journal=[TUNNEL])
    site.sync()
    assert site.clusters() == [builds, [other]]
    [line] = regbot.json("cluster", site.cluster_of(builds[0]))["shared_lines"]
    assert line["runs"] == 12 and "SCSI serial" in line["text"]


@pytest.mark.parametrize("days_before, days_between, clusters", [(5, 0, 1), (5, 3, 2), (1, 0, 2)])
def test_victims_of_one_message_are_one_cluster_only_if_they_began_together(site, days_before, days_between, clusters):
    site.run()
    for operator, days in [("ingress", days_before), ("dns", days_between)]:
        site.count += 24 * days
        for _ in range(3):
            site.run(stuck(operator))
    site.sync()
    assert len(site.clusters()) == clusters


def test_crashes_are_told_apart_by_their_stacks(site, regbot):
    def crash(function):
        return ("panic: runtime error: invalid memory address or nil pointer dereference\n"
                "[signal SIGSEGV: segmentation violation code=0x1 addr=0x18 pc=0xc007546411]\n\n"
                "goroutine 7 [running]:\nruntime.gopanic(0xc007546411, 0xc007546412)\n"
                f"example.com/shop/{function}(0xc007546411, 0xc007546412)\n\t/src/shop/main.go:331 +0x1c5")

    ledger = [site.run({test: crash("ledger.(*Book).Reconcile")}) for test in ["pay", "refund"]]
    basket = site.run({"pay": crash("basket.(*Cart).Discount")})
    site.sync()
    assert site.clusters() == [ledger, [basket]]
    assert regbot.json("clusters")[1]["title"].startswith("Discount: panic: runtime error")
