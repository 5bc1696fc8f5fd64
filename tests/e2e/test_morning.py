"""A morning's triage in a browser, by clicks alone, against a live tracker."""

import base64

import pytest

from browser import Browser
from bugzilla import Bugzilla
from chat import Chat
from service import TOKENS, Service, configure_service
from test_policies import BRIDGE, QUORUM, VOLUME, Release, failing

LEDGER = "panic: ledger overflowed while summing quotas of suspended tenants"
REGISTRY = "error: the image mirror answered with a malformed manifest list"
LEASE = "error: no lease for a cloud account could be acquired from the pool"
TESTS = {"aws-ovn": "pods talk", "gcp": "etcd takes writes", "azure": "volumes attach", "metal": "the ledger sums",
         "vsphere": "images pull", "ovirt": "it gets an account"}
NETWORK = "error: the service address stopped answering from every worker node"


@pytest.fixture
def release(regbot):
    """After clean days, three faults with a bug and three without one broke a job each last night."""
    with Bugzilla() as tracker:
        release = Release(regbot, tracker)
        regbot.configure(policy={"file_component": "Networking", "file_after": "0"},
                         actions={"reassign": "propose"})
        release.bugs = [release.file(text, component="Etcd") for text in [NETWORK, QUORUM, VOLUME]]
        release.day(*[(job, 3, {"passes": [test]}) for job, test in TESTS.items()], days=4)
        release.day(failing(NETWORK, "aws-ovn", 12, TESTS["aws-ovn"], journal=BRIDGE + "\n"),
                    ("aws-sdn", 20, {"passes": [TESTS["aws-ovn"]]}),
                    *[failing(text, job, count, TESTS[job]) for text, job, count in [
                        (QUORUM, "gcp", 3), (VOLUME, "azure", 3), (LEDGER, "metal", 8), (REGISTRY, "vsphere", 2),
                        (LEASE, "ovirt", 2)]])
        yield release


@pytest.mark.parametrize("width", [1280, 390])
def test_a_mornings_triage(regbot, release, tmp_path, width):
    def click(label: str, near: str = "", expect: str = "") -> None:
        browser.click(label, near)
        assert expect in browser.text() and "Refused" not in browser.text()
        assert browser.cut_off() == []

    tracker, (network, quorum, volume) = release.tracker, release.bugs
    clusters = {word: each["id"] for each in regbot.json("clusters") for word in ["ledger", "mirror", "lease"]
                if word in each["title"]}
    first_component = tracker.bug(network)["component"]
    with Chat() as chat, Browser(tmp_path / "profile") as browser:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            password = base64.b64encode(f"ann:{TOKENS['write']}".encode()).decode()
            browser.call("Network.setExtraHTTPHeaders", headers={"Authorization": f"Basic {password}"})
            browser.open(service.address(), width)
            assert "Newly broken" in browser.text() and "3 links to review" in browser.text()
            click("pods talk", expect="Behind its failures")

            click("Review", expect="None yet")
            click("Yes", f"Bug {network} ", expect=f"Linked to bug {network}, which now has 12 runs")
            click("Yes", f"Bug {quorum} ", expect="2 of 2")
            click("No", f"Bug {volume} ", expect=f"Kept apart from bug {volume}, which now has 0 runs and had 3")
            assert "No link waits for review" in browser.text() and "2 of 3 of its links" in browser.text()

            click("Overview")
            click("Read it", f"Reassign bug {network}")
            click("Approve", f"Reassign bug {network}", expect="It is sent.")
            assert tracker.bug(network)["component"] == "Networking"

            click("Clusters")
            click(clusters["ledger"], expect="A new bug is drafted below")
            click("Reject", expect="by token write")
            click("Clusters")
            click(clusters["lease"])
            click("Infrastructure", expect="is marked infrastructure")
            click("Clusters")
            assert clusters["lease"] not in browser.text()
            click(clusters["mirror"])
            click("File a bug", expect="It is sent: bug")

            click("Bugs")
            click(str(network))
            click("Undo", f"Reassign bug {network}", expect="Asked to undo")
            click("Mute regbot")
            click("Mute", "For a week", expect="Muted until")
            click("Actions")
            click("Stopped or undone", expect="Undone")

    assert tracker.bug(network)["component"] == first_component
    [filing] = [action for action in regbot.json("actions", "--kind", "file") if action["filed"]]
    assert "malformed manifest list" in tracker.bug(filing["filed"])["summary"]
    events = {entry["event"] for entry in regbot.json("audit") if entry["actor"] == "token write"}
    assert events >= {"link", "unlink", "approve", "reject", "mark", "mute"}
