"""The service while a git server hangs, and what measuring asks of git in the meantime."""

import shutil

from chat import Chat
from git_payloads import PREFIX, Release
from git_server import GitServer
from prow_runs import NOW, junit
from service import Service, bearer, configure_service, wait_for

FAULT = "lookup of the gateway's address gave up after the third empty answer"


def push(service, build):
    body = ('--cut\r\nContent-Disposition: form-data; name="file"; filename="junit.xml"\r\n\r\n'
            f'{junit({"pods resolve names": FAULT})}\r\n--cut--\r\n')
    return service.request(f"/api/v1/runs?job=unit&id={build}", body.encode(),
                           bearer("push") | {"Content-Type": "multipart/form-data; boundary=cut"})


def test_a_hanging_git_server_delays_neither_matching_nor_a_push(regbot):
    release = Release(regbot)
    sdn = release.repo("openshift/sdn")
    release.build()
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": 1, "summary": "Lookups fail", "status": "NEW", "see_also": [f"{PREFIX}openshift/sdn/pull/7"],
         "comments": [{"count": 0, "text": FAULT}]}]}))
    regbot.run("sync")
    sdn.merge(6, "Needs a fetch")
    release.build()

    with Chat() as chat, GitServer(release.root) as server:
        server.hang = True
        configure_service(regbot, chat)
        regbot.configure(git=[{"prefix": PREFIX, "remote": server.url, "timeout": "1h"}])
        with Service(regbot, chat) as service:
            wait_for(lambda: server.requests, "a fetch")
            # Each push makes the bug due for a decision, which wants to know of its pull request.
            for build in (1, 2, 3):
                decided = service.metrics().get('regbot_task_passes_total{task="act"}', 0)
                assert push(service, build).json()["bugs"] == [1]
                wait_for(lambda: service.metrics().get('regbot_task_passes_total{task="act"}', 0) > decided)
            regbot.run("ingest", regbot.write("junit.xml", junit({"pods resolve names": FAULT})), "--job", "unit",
                       "--id", 4, "--finished", NOW)
            push(service, 5)
            assert [run["bugs"] for run in regbot.json("runs")] == [[1]] * 5
            assert service.metrics()['regbot_task_running{task="commits"}'] == 1
            assert len(server.requests) == 1


def test_what_a_page_lacks_is_fetched_by_the_next_pass(regbot):
    regbot.configure(state_dir="state")
    release = Release(regbot)
    sdn = release.repo("openshift/sdn")
    first = release.build()
    for number in (1, 2):
        sdn.merge(number, "A change")
        last = release.build()

    with Chat() as chat, GitServer(release.root) as server:
        configure_service(regbot, chat)
        regbot.configure(git=[{"prefix": PREFIX, "remote": server.url}])
        regbot.run("sync")
        shutil.rmtree(regbot.folder / "state/mirrors")
        server.requests.clear()
        path = f"/api/v1/changes?from={first}&to={last}"
        with Service(regbot, chat) as service:
            answer = service.get(path)
            assert (answer["changes"], answer["gaps"][0]["reason"]) == ([], "it is not fetched yet")
        regbot.run("sync")
        assert server.requests
        shutil.rmtree(regbot.folder / "state/mirrors")
        with Service(regbot, chat) as service:
            assert [change["pr"] for change in service.get(path)["changes"]] == [1, 2]
