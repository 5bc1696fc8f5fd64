"""The JSON API, its description, and pushing runs with curl."""

import gzip
import json
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from chat import Chat
from prow_runs import junit
from service import TOKENS, Service, bearer, configure_service, wait_for

FAULT = "etcdserver: mvcc: database space exceeded while compacting revision history"
CAUSE = "kubelet eviction manager failed to reclaim ephemeral storage from image filesystem"


@pytest.fixture
def service(regbot):
    bugs = [{"id": number, "summary": f"Summary {number}", "status": "NEW", "groups": groups,
             "comments": [{"id": number, "count": 0, "text": f"```\n{quote}\n```"}]}
            for number, quote, groups in [(1, FAULT, []), (2, CAUSE, []), (3, "embargoed", ["security"])]]
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": bugs}))
    (regbot.folder / "tmp").mkdir()
    regbot.environment["TMPDIR"] = str(regbot.folder / "tmp")
    with Chat() as chat:
        configure_service(regbot, chat)
        regbot.configure(http=regbot.config["http"] | {"max_upload": "3MiB"})
        with Service(regbot, chat) as service:
            yield service
    assert list((regbot.folder / "tmp").iterdir()) == []


def push(service, *fields, token="push"):
    done = subprocess.run(["curl", "-sS", "-w", "%{http_code}", "-H", f"Authorization: Bearer {TOKENS[token]}",
                           *(word for field in fields for word in ("-F", field)), service.address() + "/api/v1/runs"],
                          cwd=service.regbot.folder, env=service.regbot.environment, capture_output=True, text=True,
                          check=True)
    return int(done.stdout[-3:]), json.loads(done.stdout[:-3])


def test_commands_answer_as_on_the_terminal(regbot, service):
    expected = regbot.json("match", "-", stdin=FAULT)
    assert expected["bug"] == 1
    assert service.request("/api/v1/match", {"text": FAULT}).json() == expected
    assert service.get("/api/v1/match?text=" + FAULT.replace(" ", "+")) == expected
    assert service.get("/api/v1/help?command=actions&command=undo")["name"] == "actions undo"
    assert service.get("/api/v1/rule/list") == []


@pytest.mark.parametrize("path, body, status, cause", [
    ("bug", None, 400, "bug is missing"), ("bug?bug=1&colour=red", None, 400, "colour"),
    ("bug?bug=3", None, 404, "restricted"), ("match", b"{", 400, "JSON"), ("match", b"[]", 400, "JSON object"),
    ("match", b"[" * 100_000, 400, "JSON"), ("match?file=regbot.yaml", None, 400, "terminal"),
    ("backup", {"file": "copy"}, 404, "no such command"), ("pause", None, 405, "POST")],
    ids=lambda value: str(value)[:20])
def test_a_wrong_request_is_told_why(service, path, body, status, cause):
    reply = service.request("/api/v1/" + path, body, bearer("write"))
    assert reply.status == status and cause in reply.json()["error"]


def test_writes_need_a_token_that_may_write(regbot, service):
    assert service.request("/api/v1/mute", {"bug": 1}, {}).status == 401
    assert service.request("/api/v1/mute", {"bug": 1}, bearer("read")).status == 403
    assert service.request("/api/v1/mute", {"bug": 1}, bearer("push")).status == 403
    assert regbot.json("audit") == []
    assert service.request("/api/v1/mute", {"bug": 1}, bearer("write")).json()["muted"]
    assert [entry["actor"] for entry in regbot.json("audit")] == ["token write"]


def test_openapi_describes_every_command(service):
    document = service.get("/api/v1/openapi.json")
    commands = service.get("/api/v1/help")["commands"]
    assert set(document["paths"]) == {"/api/v1/" + command["name"].replace(" ", "/") for command in commands}
    assert set(document["paths"]["/api/v1/assign"]) == {"post"}
    assert "multipart/form-data" in document["paths"]["/api/v1/runs"]["post"]["requestBody"]["content"]
    names = [parameter["name"] for parameter in document["paths"]["/api/v1/match"]["get"]["parameters"]]
    assert "text" in names and "file" not in names
    for reference in json.dumps(document).split('"$ref": "#/components/')[1:]:
        kind, name = reference.split('"')[0].split("/")
        assert name in document["components"][kind]


def test_one_curl_line_stores_a_run_and_names_its_bugs(regbot, service):
    regbot.write("unit/junit.xml", junit({"etcd takes writes": FAULT}))
    regbot.write("e2e/junit.xml", junit({"pods start": "timed out"}, ["it installs"]))
    regbot.write("node.log.gz", gzip.compress(("all is well\n" * 100_000 + f"error: {CAUSE}\n").encode()))
    fields = ["job=nightly", "id=7", "url=", "variant=platform=aws", "variant=network=ovn", "file=@unit/junit.xml",
              "file=@e2e/junit.xml", "file=@node.log.gz;filename=../../node.log.gz"]
    status, answer = push(service, *fields)
    assert (status, answer["bugs"], answer["run"]["tests"]) == (201, [1, 2], 3)
    assert {row["test"]: row["verdict"] for row in answer["failures"]} \
        == {row["test"]: row["verdict"] for row in answer["check"]["failures"]} \
        == {"etcd takes writes": "known", "pods start": "new"}
    assert answer["links"][1]["file"].startswith("node.log") and answer["links"][1]["line"] == 100_001
    assert answer["run"]["variants"].items() >= {"platform": "aws", "network": "ovn"}.items()

    status, answer = push(service, *fields)
    assert (status, answer["bugs"]) == (200, [1, 2])
    assert [(run["job"], run["id"], run["result"]) for run in service.get("/api/v1/runs")] == [
        ("nightly", "7", "failure")]


def test_pushed_shards_add_up(regbot, service):
    regbot.write("1/junit.xml", junit({"etcd takes writes": FAULT}))
    regbot.write("2/junit.xml", junit(passes=["pods start"]))
    regbot.write("finished.json", {"timestamp": int(time.time()), "result": "ABORTED"})
    answers = [push(service, "job=a", "id=1", f"file=@{shard}/junit.xml") for shard in "121"]
    assert [(status, answer["bugs"], answer["run"]["tests"]) for status, answer in answers] \
        == [(201, [1], 1), (200, [1], 2), (200, [1], 2)]
    assert push(service, "job=b", "file=@2/junit.xml", "file=@finished.json")[1]["run"]["result"] == "aborted"


def test_a_killed_upload_leaves_nothing(regbot, service):
    def has_arrived():
        files = [each for each in Path(f"/proc/{service.process.pid}/fd").iterdir() if each.is_file()]
        return any("(deleted)" in str(each.readlink()) and each.stat().st_size > 100_000 for each in files)

    address = urlsplit(service.address())
    with socket.create_connection((address.hostname, address.port)) as client:
        client.sendall(f"POST /api/v1/runs HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {TOKENS['push']}\r\n"
                       "Content-Type: multipart/form-data; boundary=cut\r\nContent-Length: 2000000\r\n\r\n--cut\r\n"
                       'Content-Disposition: form-data; name="file"; filename="a.log"\r\n\r\n'.encode()
                       + b"token=raw\n" * 50_000)
        wait_for(has_arrived)
        service.process.kill()
        service.process.wait()
    assert list((regbot.folder / "tmp").iterdir()) == []


def test_a_wrong_push_stores_nothing(regbot, service):
    regbot.write("junit.xml", junit({"a": "b"}))
    regbot.write("huge.log", "x" * (4 << 20))
    assert push(service, "job=a", "file=@junit.xml", token="read")[0] == 403
    for fields, status, cause in [
            (["file=@junit.xml"], 400, "job=NAME"), (["job=a", "file=junit.xml"], 400, "needs an @"),
            (["job=a", "finished=soon", "file=@junit.xml"], 400, "soon"),
            (["job=a", "result=great", "file=@junit.xml"], 400, "great"),
            (["job=a", "file=@junit.xml", "file=@huge.log"], 413, "limit")]:
        refused, answer = push(service, *fields)
        assert refused == status and cause in answer["error"]

    assert service.request("/api/v1/runs", {"job": "a"}, bearer("push")).status == 400
    cut = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="junit.xml"\r\n\r\n<testsuite><testc'
    reply = service.request("/api/v1/runs?job=a", cut,
                            bearer("push") | {"Content-Type": "multipart/form-data; boundary=cut"})
    assert reply.status == 400 and "closing boundary" in reply.text
    assert regbot.json("runs") == []
