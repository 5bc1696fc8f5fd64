"""Ranking the changes that may have caused a failure."""

import pytest
from git_payloads import PREFIX, Release
from prow_runs import HOUR, Bucket

AWS, GCP, AZURE = (f"periodic-ci-4.6-e2e-{platform}" for platform in ["aws", "gcp", "azure"])
MESSAGE = "cannot attach uplink bridge: tunnel endpoint missing"
BROKEN = {"nodes become ready": f"ovnkube-node failed: {MESSAGE}"}
CODE = {"pkg/node/uplink.go": f'return errors.New("{MESSAGE}")\n'}


class Story:
    """A good payload on which the jobs passed, and two harmless changes after it."""

    def __init__(self, regbot):
        self.regbot, self.release, self.bucket = regbot, Release(regbot), Bucket(regbot)
        self.ovn, self.console = self.release.repo("openshift/ovn-kubernetes"), self.release.repo("openshift/console")
        self.good = self.release.build()
        self.runs(self.good, {}, [AWS, GCP, AZURE])
        self.console.merge(1, "Restyle the banner", {"src/banner.css": "color: red\n"})
        self.ovn.merge(2, "Describe the uplink bridge", {"docs/uplink.md": f"You may see: {MESSAGE}\n"})

    def runs(self, payload, failures, jobs=(AWS,), hours=3, **more):
        for job in jobs:
            self.bucket.run(job, failures=failures, payload=payload,
                            finished=self.release.times[payload] + hours * HOUR + self.bucket.count, **more)

    def break_with(self, failures, **more):
        self.bad = self.release.build()
        self.runs(self.bad, failures, **more)
        return self

    def suspects(self, *options):
        self.regbot.run("sync")
        return self.regbot.json("suspects", "--payload", self.bad, *options)


@pytest.fixture
def story(regbot):
    return Story(regbot)


def kinds(suspect):
    return {reason["kind"] for reason in suspect["reasons"]}


def blamed(suspects):
    return [suspect["pr"] for suspect in suspects if suspect["confident"]]


def test_quoted_text_names_the_cause_from_one_run(regbot, story):
    story.ovn.merge(3, "Attach the uplink earlier", CODE)
    suspects = story.break_with(BROKEN).suspects()
    assert len(suspects) == 3 and blamed(suspects) == [3] == [suspects[0]["pr"]]
    assert suspects[0]["reasons"][0] == {"kind": "quote", "text": MESSAGE, "path": "pkg/node/uplink.go"}
    assert "harmless" in kinds(next(suspect for suspect in suspects if suspect["pr"] == 2))
    assert suspects[0]["range"]["from"] == story.good
    assert suspects[0]["range"]["failures"] == [{"job": AWS, "test": "nodes become ready"}]

    text = regbot.text("suspects", "--payload", story.bad)
    assert "openshift/ovn-kubernetes#3  Attach the uplink earlier  <- likely cause" in text
    assert f'has the failure\'s text "{MESSAGE}"' in text


def test_cause_in_a_node_log(story):
    story.ovn.merge(3, "Attach the uplink earlier", CODE)
    story.break_with({"upgrade completes": "timed out"}, journal=f"Sep 02 01:00:00 node kubelet[1]: error: {MESSAGE}\n")
    assert story.suspects()[0]["pr"] == 3


def test_stack_path(story):
    story.console.merge(3, "Tidy up", {"pkg/server/session.go": "x := y\n"})
    story.break_with({"login works": "panic: nil map\n\t/src/app/pkg/server/session.go:88 +0x1d"})
    first = story.suspects()[0]
    assert first["pr"] == 3 and "stack" in kinds(first) and not first["confident"]
    assert first["doubt"] == "no-quote"
    assert "too little of the failure quotes text" in story.regbot.text("suspects", "--payload", story.bad)


@pytest.mark.parametrize("owned, failures", [
    ({"namespaces": ["web-ui"]}, {"alerts are quiet": "pod a in web-ui crashed"}),
    ({"operators": ["portal"]}, {"alerts are quiet": "clusteroperator/portal is degraded"}),
    ({"tests": ["[sig-ui]"]}, {"[sig-ui] alerts are quiet": "no"}), ({}, {"[bz-Web] alerts are quiet": "no"})])
def test_owner_of_what_failed(regbot, story, owned, failures):
    regbot.configure(components=[{"name": "Web", "repos": ["openshift/console"]} | owned])
    story.ovn.merge(3, "Tidy up")
    first = story.break_with(failures).suspects()[0]
    assert (first["pr"], first["component"]) == (1, "Web") and "owner" in kinds(first)


def test_owners_file_gives_way_to_the_configuration(regbot, story):
    story.ovn.merge(3, "Update OWNERS", {"OWNERS": 'approvers:\n- a\ncomponent: "Networking"\n'})
    story.console.merge(4, "Update OWNERS", {"OWNERS": "component: Old name\n"})
    regbot.configure(components=[{"name": "Web", "repos": [PREFIX + "openshift/console.git"]}])
    assert {(s["repo"], s["component"]) for s in story.break_with(BROKEN).suspects()} == {
        ("openshift/ovn-kubernetes", "Networking"), ("openshift/console", "Web")}


def test_variant_words(story):
    story.ovn.merge(3, "azure: shorten the probe")
    story.ovn.merge(4, "gcp: shorten the probe")
    story.break_with({"api answers": "i/o timeout"}, jobs=[GCP]).runs(story.bad, {}, [AWS, AZURE])
    suspects = {suspect["pr"]: suspect for suspect in story.suspects()}
    assert list(suspects)[0] == 4 and "variant" in kinds(suspects[4]) and "spared" in kinds(suspects[3])


def test_only_change_is_not_blamed(regbot):
    release, bucket = Release(regbot), Bucket(regbot)
    repo = release.repo("openshift/ovn-kubernetes")
    release.build()
    repo.merge(1, "Make nodes ready sooner")
    bad = release.build()
    bucket.run(AWS, failures=BROKEN, payload=bad)
    regbot.run("sync")
    assert [(s["pr"], s["confident"]) for s in regbot.json("suspects", "--payload", bad)] == [(1, False)]


def test_outage_has_no_culprit(story):
    story.ovn.merge(3, "Attach the uplink earlier", CODE)
    assert blamed(story.break_with({"nodes become ready": f"{MESSAGE}: 503 Service Unavailable"}).suspects()) == []


def test_failure_that_also_strikes_old_payloads_has_no_culprit(story):
    story.runs(story.good, {}, [AWS] * 15)
    story.ovn.merge(3, "Attach the uplink earlier", CODE)
    story.break_with(BROKEN, jobs=[AWS] * 4).runs(story.good, BROKEN, hours=15)
    suspects = story.suspects()
    assert suspects[0]["pr"] == 3 and blamed(suspects) == []


def test_moved_text_and_shared_text_are_not_enough(story):
    story.ovn.merge(3, "Attach the uplink earlier", CODE)
    story.console.merge(4, "Attach the uplink later", CODE)
    assert blamed(story.break_with(BROKEN).suspects()) == []

    story.runs(story.release.build(), {}, [GCP])
    story.ovn.merge(5, "Indent the uplink bridge code", {path: "\t" + text for path, text in CODE.items()})
    suspects = story.break_with(BROKEN, jobs=[GCP]).suspects()
    assert "quote" in kinds(suspects[0]) and blamed(suspects) == []


def test_gap_prevents_confidence(regbot, story):
    story.ovn.merge(3, "Attach the uplink earlier", CODE)
    story.bad = story.release.build(images={"console": (PREFIX + "openshift/console", "f" * 40)})
    story.runs(story.bad, BROKEN)
    suspects = story.suspects()
    assert suspects[0]["pr"] == 3 and blamed(suspects) == []
    assert "Gap: openshift/console" in regbot.text("suspects", "--payload", story.bad)


def test_old_failures_are_left_out_and_untested_payloads_are_in_the_range(story):
    banner = {"console loads": "the banner has the wrong color"}
    story.runs(story.good, banner)
    story.ovn.merge(3, "Attach the uplink earlier", CODE)
    untested = story.release.build()
    story.console.merge(4, "Change the banner color")
    suspects = story.break_with(BROKEN | banner).suspects()
    assert blamed(suspects) == [3]
    assert suspects[0]["range"].items() >= {"from": story.good, "known_failures": 1}.items()
    assert [suspect["pr"] for suspect in story.suspects("--from", untested)] == [4]


def test_bug_and_cluster_use_their_onset(regbot, story):
    for _ in range(3):
        story.runs(story.release.build(), {}, [AWS] * 6)
    story.console.merge(4, "Restyle the footer")
    story.ovn.merge(3, "Attach the uplink earlier", CODE)
    for _ in range(3):
        story.break_with(BROKEN, jobs=[AWS] * 6)
        story.console.merge(5, "After the onset")
    regbot.run("sync")
    cluster = next(run["clusters"][0] for run in regbot.json("runs") if run["clusters"])
    assert blamed(regbot.json("suspects", cluster)) == [3]

    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": number, "summary": "Nodes stay down", "status": "NEW", "comments": [{"count": 0, "text": text}]}
        for number, text in [(7, BROKEN["nodes become ready"]), (8, "Something else")]]}))
    regbot.run("sync")
    assert [(s["pr"], s["confident"]) for s in regbot.json("suspects", 7)] == [(3, True), (4, False)]
    assert regbot.json("suspects", 8) == []


def test_wrong_requests(regbot, story):
    regbot.run("sync")
    assert "either" in regbot.error("suspects", status=2)
    assert "no payload '4.7.0'" in regbot.error("suspects", "--payload", "4.7.0")
    assert "nothing earlier" in regbot.error("suspects", "--payload", story.good)
