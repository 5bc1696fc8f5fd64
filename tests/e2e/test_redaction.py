"""Secrets in what is said about a run, in what is posted, and in what an older regbot stored."""

import sqlite3
from contextlib import closing

from program import ROOT
from prow_runs import junit
from stored import hits, only_run, rows

SECRET = "h4Tq9ZxW2nKd7RfB5sYc8LmV"
CAUSE = "LedgerError: the closing balance of account group differs from its journal"


def stored_bytes(regbot):
    return b"".join(path.read_bytes() for path in (regbot.folder / "state").glob("regbot.db*"))


def import_bug(regbot, text):
    bug = {"id": 5, "summary": "Ledger", "status": "NEW", "comments": [{"id": 1, "count": 0, "text": text}]}
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [bug]}))


def test_what_is_said_about_a_run(regbot):
    regbot.write("unit/1/junit.xml", junit(passes=["a"]))
    regbot.run("ingest", "unit/1", "--url", f"https://ci.example.com/1?api_key=abc&tab=log&t={SECRET}#access_token=x",
               "--payload", "abc", "--repository", f"https://{SECRET}@git.example.com/shop.git",
               "--variant", "db_password=plain", "--variant", f"db=postgres://app:{SECRET}@db", "--variant", "os=mac")
    run = only_run(regbot)
    assert (run["url"], run["repository"]) == ("https://ci.example.com/1?tab=log", "https://git.example.com/shop.git")
    assert run["variants"].items() >= {"db_password": "[masked]", "db": "postgres://app:[masked]@db",
                                       "os": "mac"}.items()
    assert SECRET.encode() not in stored_bytes(regbot)


def test_a_secret_pasted_into_a_bug_is_not_stored(regbot):
    import_bug(regbot, f"with DB_PASSWORD={SECRET}")
    assert rows(regbot, "SELECT text FROM bug_comments") == [{"text": "with DB_PASSWORD=[masked]"}]


def test_a_secret_that_nothing_names_is_not_quoted_outward(regbot):
    import_bug(regbot, CAUSE)
    regbot.write("unit/1/junit.xml", junit({"closes": f"{CAUSE} {SECRET}"}))
    regbot.run("ingest", "unit/1")
    regbot.run("sync")
    texts = "".join(action["text"] for action in regbot.json("actions"))
    assert f"{CAUSE} [masked]" in texts and SECRET not in texts


def raw_frame(text):
    """A zstd frame of one stored block."""
    data = text.encode()
    return b"\x28\xb5\x2f\xfd\xa0" + len(data).to_bytes(4, "little") + (len(data) << 3 | 1).to_bytes(3, "little") + data


def test_the_upgrade_redacts_what_is_stored(regbot):
    line = f'refused {{"name":"DB_PASSWORD","value":"{SECRET}"}}'
    (regbot.folder / "state").mkdir()
    with closing(sqlite3.connect(regbot.folder / "state/regbot.db")) as database, database:
        for migration in sorted((ROOT / "db/migrations").iterdir())[:11]:
            database.executescript(migration.read_text())
        database.executescript(f"""
            PRAGMA user_version = 11; PRAGMA application_id = {0x72676274};
            INSERT INTO runs (source, job, build, result, finished, url, variants) VALUES ('ingest', 'unit', '1',
              'failure', unixepoch () - 9, 'https://ci.example.com/1?token={SECRET}', '{{"token":"{SECRET}"}}');
            INSERT INTO tests VALUES (1, 'as TOKEN_RO={SECRET}'), (2, 'as TOKEN_RO={SECRET}2');
            INSERT INTO text_files VALUES (1, 1, 2, 'build.log', 99, 1, 1);
            INSERT INTO bugs VALUES (5, 1, '', 0, '{{"id":5,"summary":"TOKEN_RO={SECRET}"}}', 1, 0, 1, 0, 0, NULL,
              'p', 'c', 'TOKEN_RO={SECRET}');
            INSERT INTO bug_comments VALUES (5, 0, 'ann', 0, 0, '{line}');
            INSERT INTO actions VALUES (1, 'k', 'comment', 'proposed', 5, NULL, 'r', '{line} {SECRET}',
              '{{"summary":"{SECRET}"}}', json_object ('line', '{line}'), '[]', NULL, 1, 0, NULL, NULL, NULL, 0, 0, 0,
              NULL, 0, 0, NULL, 0, 0);""")
        database.execute("INSERT INTO text_chunks VALUES (1, 70, 71, ?)", [raw_frame(f"before\n{line}\n")])
        database.executemany("INSERT INTO failures (run, test, text) VALUES (1, ?, ?)",
                             [(test, raw_frame(line)) for test in (1, 2)])
    assert SECRET.encode() in stored_bytes(regbot)

    assert hits(regbot, "masked") == [("build.log", 71, line.replace(SECRET, "[masked]"))]
    run = only_run(regbot)
    assert run["url"] == "https://ci.example.com/1" and list(run["failures"]) == ["as TOKEN_RO=[masked]"]
    assert SECRET.encode() not in stored_bytes(regbot)
