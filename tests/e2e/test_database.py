"""The database under mishaps: nothing is lost, and regbot says what happened."""

import resource
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from program import ROOT

BUGS = {"bugs": [{"id": 1, "summary": "Lost quorum"}]}


@pytest.fixture
def database(regbot):
    regbot.run("bugs", "import", regbot.write("bugs.json", BUGS))
    return regbot.folder / "state" / "regbot.db"


def execute(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def has_the_bug(regbot):
    return regbot.json("impact", 1)["summary"] == "Lost quorum"


@pytest.mark.parametrize("pragma, message", [("user_version = 999", "newer regbot"),
                                             ("application_id = 7", "another program's database")])
def test_a_database_that_is_not_ours_to_change_is_refused_untouched(regbot, database, pragma, message):
    execute(database, f"PRAGMA {pragma}")
    before = database.read_bytes()
    assert message in regbot.error("sync")
    assert database.read_bytes() == before


def test_a_damaged_database_is_named_and_kept(regbot, database):
    damaged = b"not a database" * 1000
    database.write_bytes(damaged)
    assert "regbot.db is damaged" in regbot.error("sync")
    assert database.read_bytes() == damaged


def test_doctor_finds_damage_deep_in_the_file(regbot, database):
    [(page,)] = execute(database, "SELECT rootpage FROM sqlite_schema WHERE name = 'runs'")
    [(size,)] = execute(database, "PRAGMA page_size")
    with database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    assert "is damaged" in regbot.run("doctor", status=1).stdout


def test_a_writer_waits_for_a_lock_and_a_reader_does_not(regbot, database):
    more = regbot.write("more.json", {"bugs": [{"id": 2, "summary": "Slow drain"}]})
    with closing(sqlite3.connect(database, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        writer = subprocess.Popen(regbot.command("bugs", "import", more), env=regbot.environment)
        assert has_the_bug(regbot)
        assert writer.poll() is None
    assert writer.wait() == 0


def test_a_lock_that_is_never_released_is_named(regbot, database):
    more = regbot.write("more.json", {"bugs": [{"id": 2, "summary": "Slow drain"}]})
    with closing(sqlite3.connect(database, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        assert "is locked by another process" in regbot.error("bugs", "import", more)


def test_a_full_disk_loses_nothing(regbot, database):
    bugs = [{"id": i, "summary": "Big", "comments": [{"text": f"{i} words " * 5000}]} for i in range(2, 100)]
    command = regbot.command("bugs", "import", regbot.write("big.json", {"bugs": bugs}))
    done = subprocess.run(command, env=regbot.environment, capture_output=True, text=True,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40000, 40000)))
    assert done.returncode == 1 and "check the disk's free space" in done.stderr
    assert has_the_bug(regbot) and regbot.json("doctor")["ok"]


def test_an_old_schema_is_migrated_whole_wherever_a_kill_lands(regbot, tmp_path):
    old = tmp_path / "old.db"
    with closing(sqlite3.connect(old)) as connection:
        connection.executescript((ROOT / "db" / "migrations" / "001_sources.sql").read_text()
                                 + "INSERT INTO named_values VALUES ('kept', 7);"
                                 + f"PRAGMA user_version = 1; PRAGMA application_id = {0x72676274}")
    newest = max(int(path.name[:3]) for path in (ROOT / "db" / "migrations").iterdir())
    database, finished, delay = tmp_path / "state" / "regbot.db", False, 0.001
    while not finished:
        shutil.rmtree(database.parent, ignore_errors=True)
        database.parent.mkdir()
        shutil.copy(old, database)
        process = subprocess.Popen(regbot.command("runs"), env=regbot.environment, stdout=subprocess.DEVNULL)
        time.sleep(delay)
        process.kill()
        finished, delay = process.wait() >= 0, delay * 1.3
        assert execute(database, "PRAGMA user_version")[0][0] in (1, newest)
        assert regbot.json("runs") == []
        assert execute(database, "SELECT value FROM named_values WHERE key = 'kept'") == [(7,)]


def test_first_runs_that_meet_both_succeed(regbot):
    processes = [subprocess.Popen(regbot.command("runs"), env=regbot.environment) for _ in range(4)]
    assert [process.wait() for process in processes] == [0] * 4


def test_a_backup_of_a_database_in_use_restores(regbot, database):
    with closing(sqlite3.connect(database, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        regbot.run("backup", "copy.db")
    assert "exists already" in regbot.error("backup", "copy.db")
    shutil.rmtree(database.parent)
    database.parent.mkdir()
    shutil.copy(regbot.folder / "copy.db", database)
    assert has_the_bug(regbot) and regbot.json("doctor")["ok"]
