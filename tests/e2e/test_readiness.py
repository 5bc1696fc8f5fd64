"""/readyz on a damaged database."""

import sqlite3
from contextlib import closing

import pytest
from chat import Chat
from service import Service, bearer, configure_service, wait_for


def damage(regbot, table):
    path = regbot.folder / "state" / "regbot.db"
    with closing(sqlite3.connect(path)) as database:
        [(size,)] = database.execute("PRAGMA page_size")
        [(root,)] = database.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table])
    with path.open("r+b") as file:
        file.seek((root - 1) * size)
        file.write(b"\x55" * size)


@pytest.fixture
def chat(regbot):
    with Chat() as server:
        configure_service(regbot, server)
        regbot.run("runs")
        yield server


def test_damage_that_no_request_has_met_fails_readiness_alone(regbot, chat):
    damage(regbot, "text_chunks")
    with Service(regbot, chat) as service:
        wait_for(lambda: service.request("/readyz").status == 503)
        assert service.get("/healthz")["damaged"]
        service.wait_for_log("is damaged")


def test_damage_while_running_fails_readiness_once_a_request_meets_it(regbot, chat):
    with Service(regbot, chat) as service:
        wait_for(lambda: service.metrics()['regbot_task_passes_total{task="check"}'] > 0)
        assert service.request("/readyz").status == 200
        damage(regbot, "audit")
        assert service.request("/api/v1/audit", headers=bearer("read")).status == 500
        assert service.request("/readyz").status == 503
