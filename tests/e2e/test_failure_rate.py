"""One rule for which runs count and which failed, wherever a rate is shown."""

from chat import Chat
from prow_runs import junit
from service import Service, configure_service

RESULTS = ["success"] * 3 + ["failure", "error", "error", "aborted", "aborted"]


def test_every_view_gives_the_same_rate(regbot):
    regbot.now = "2024-05-13T00:30:00Z"
    for build, result in enumerate(RESULTS, 1):
        failures = {"boots": "the kernel found no root disk"} if result == "failure" else {}
        regbot.run("ingest", regbot.write(f"{build}/junit.xml", junit(failures, passes=["builds"])), "--job", "boot",
                   "--id", build, "--result", result, "--finished", f"2024-05-12T0{build}:00:00Z")
    regbot.run("sync")

    job, found = regbot.json("jobs")[0], regbot.json("search", "root disk")["total"]
    total = regbot.json("report")["total"]
    assert (job["failure_rate"], found["failure_rate"], total["rate"]) == (0.5, 0.5, 0.5)
    assert (job["failed"], found["failed"], total["failed"]) == (3, 3, 3)
    assert (job["runs"], job["errors"], job["aborted"], found["aborted"]) == (8, 2, 2, 2)
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            assert "50%" in service.request("/jobs").text
            assert "3 failed</span> of 6 (50%)" in service.request("/").text
