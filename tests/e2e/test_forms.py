"""Who may use the pages' forms, and what a refused one says."""

import base64
import re
import subprocess
from urllib.parse import urlencode

import pytest

from chat import Chat
from measured_release import CAUSE, Release
from service import TOKENS, Reply, Service, configure_service

MUTE = {"command": "mute", "bug": "1", "for": "7d", "reason": ""}


def password(access: str) -> dict[str, str]:
    return {"Authorization": "Basic " + base64.b64encode(f"anyone:{TOKENS[access]}".encode()).decode()}


def token(service: Service, login: dict[str, str], path: str = "/bug/1") -> str | None:
    found = re.search(r'name="csrf" value="(\w+)"', service.request(path, headers=login).text)
    return found and found[1]


def submit(service: Service, login: dict[str, str], path: str = "/bug/1", **fields: str | None) -> Reply:
    return service.request(path, urlencode({name: value for name, value in fields.items() if value is not None}), login)


@pytest.fixture
def service(regbot):
    release = Release(regbot, days=2)
    release.runs(1, 2, {"a": CAUSE})
    release.bug()
    release.sync()
    with Chat() as chat:
        configure_service(regbot, chat)
        regbot.config["http"]["login_proxy"] = {"user_header": "X-User", "writers": ["*@release.example.com"]}
        regbot.configure()
        with Service(regbot, chat) as service:
            yield service


@pytest.mark.parametrize("login, name", [(password("write"), "token write"),
                                         ({"X-User": "ann@release.example.com"}, "ann@release.example.com")])
def test_a_writer_gets_forms_and_is_named_in_the_audit_log(regbot, service, login, name):
    reply = submit(service, login, "/bug/1?release=4.6", csrf=token(service, login), **MUTE)
    assert reply.status == 303 and re.match(r"/bug/1\?notice=.*&release=4.6&", reply.headers["Location"])
    page = service.request(reply.headers["Location"], headers=login).text
    assert "Bug 1 is muted." in page and "Muted until 2020-09-10" in page
    assert [(entry["event"], entry["actor"]) for entry in regbot.json("audit", "--limit", 1)] == [("mute", name)]
    assert "Muted until 2020-09-10" in regbot.text("bug", 1)

    reworded = reply.headers["Location"].replace("muted", "fixed")
    assert "Bug 1 is fixed" not in service.request(reworded, headers=login).text


def test_others_see_the_command_and_change_nothing(regbot, service):
    writers = token(service, password("write"))
    for login in [password("read"), password("push"), {"X-User": "bob@example.com"}]:
        assert token(service, login) is None and "regbot mute 1" in service.request("/bug/1", headers=login).text
        reply = submit(service, login, csrf=writers, **MUTE)
        assert reply.status == 403 and "has no write access" in reply.text
    assert submit(service, {}, csrf=writers, **MUTE).status == 401
    assert regbot.json("status")["muted"] == []


def test_a_form_needs_its_senders_own_token(regbot, service):
    login = password("write")
    for wrong in [None, "", "0" * 64, token(service, {"X-User": "ann@release.example.com"})]:
        reply = submit(service, login, csrf=wrong, **MUTE)
        assert reply.status == 403 and "try it again here" in reply.text
    assert service.request("/bug/1?" + urlencode(MUTE | {"csrf": token(service, login)}), headers=login).status == 200
    assert regbot.json("status")["muted"] == []


def test_a_refused_form_comes_back_to_its_page_with_the_reason(service):
    login = password("write")
    csrf = token(service, login)
    for fields, status, reason in [(MUTE | {"for": "soon"}, 400, "soon"), ({}, 400, "name a command"),
                                   (MUTE | {"bug": "5"}, 404, "bug 5 is unknown"),
                                   ({"command": "backup", "file": "copy"}, 400, "only on the terminal"),
                                   ({"command": "actions undo", "id": "1"}, 409, "cannot be undone")]:
        reply = submit(service, login, csrf=csrf, **fields)
        assert reply.status == status and reason in reply.text and "Upgrades hang on GCP" in reply.text
    assert service.request("/bug/1", b"csrf=%ff", login).status == 400
    assert submit(service, login, "/nothing", csrf=csrf, **MUTE).status == 404


def test_with_no_login_only_the_demo_has_buttons(regbot):
    class Demo(Service):
        def __enter__(self):
            command = regbot.command("demo", "--dir", regbot.folder / "kept", "--serve", "--listen", "127.0.0.1:0")
            with self.log_path.open("w") as log:
                self.process = subprocess.Popen(command, env=regbot.environment, stderr=log)
            self.wait_for_log("serving at ")
            return self

    regbot.configure(http={"listen": "127.0.0.1:0"})
    regbot.run("pause")
    with Chat() as chat:
        with Service(regbot, chat) as service:
            assert token(service, {}, "/") is None
        with Demo(regbot, chat) as demo:
            action = re.search(r'name="id" value="(\d+)"', demo.request("/actions", headers={}).text)[1]
            reply = submit(demo, {}, "/", csrf=token(demo, {}, "/"), command="actions approve", id=action)
            assert f"Approved action {action}. It is not sent yet" in demo.request(reply.headers["Location"]).text
        with Demo(regbot, chat) as again:
            assert "approved by local" in again.request(f"/action/{action}").text
