"""A public bug does not give away the restricted ones that it is related to."""

import pytest
from chat import Chat
from service import Service, bearer, configure_service

SECRET = 770077


@pytest.fixture
def service(regbot):
    bugs = [{"id": SECRET, "summary": "Embargoed", "status": "NEW", "groups": ["security"]},
            {"id": 1, "summary": "Same", "status": "RESOLVED", "resolution": "DUPLICATE", "dupe_of": SECRET},
            {"id": 2, "summary": "Waits", "status": "NEW", "depends_on": [1, SECRET], "blocks": [SECRET],
             "cf_clone_of": SECRET}]
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": bugs}))
    regbot.run("comment", 2, "noted")
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            yield service


def test_their_numbers_show_on_the_terminal_alone(regbot, service):
    for path in ["bugs/list?all=true", "actions/show?id=1", "bug?bug=1", "bug?bug=2"]:
        reply = service.request(f"/api/v1/{path}", headers=bearer("read"))
        assert reply.status == 200 and str(SECRET) not in reply.text, path
    [waits] = service.request("/api/v1/bugs/list", headers=bearer("read")).json()
    assert waits["depends_on"] == [1]
    assert regbot.json("bugs", "list")[0]["depends_on"] == [1, SECRET]


@pytest.mark.parametrize("verb", ["link", "unlink"])
def test_a_public_duplicate_is_no_way_to_the_runs_of_its_original(regbot, service, verb):
    reply = service.request(f"/api/v1/{verb}", {"bug": 1, "target": "the vault seal is broken beyond repair"},
                            bearer("write"))
    assert reply.status == 403 and str(SECRET) not in reply.text
    assert regbot.json("audit", "--bug", SECRET) == []
