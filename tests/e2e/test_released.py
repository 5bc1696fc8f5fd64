"""What each release stored opens, whole, in this one. released/record.py makes the files."""

import gzip
import json
from pathlib import Path

import pytest
from program import ROOT
from prow_runs import NOW

RELEASED = Path(__file__).parent / "released"


def test_the_newest_schema_is_recorded():
    newest = max(int(path.name[:3]) for path in (ROOT / "db" / "migrations").iterdir())
    assert (RELEASED / f"schema-{newest}.db.gz").exists()


@pytest.mark.parametrize("record", sorted(RELEASED.glob("*.json")), ids=lambda path: path.stem)
def test_a_released_database_opens_whole(regbot, record):
    regbot.now = NOW
    regbot.write("state/regbot.db", gzip.decompress(record.with_suffix(".db.gz").read_bytes()))
    for command, rows in json.loads(record.read_text()).items():
        assert rows and [{field: row[field] for field in rows[0]} for row in regbot.json(*command.split())] == rows
    assert regbot.json("sync")["ok"]
    assert sorted(bug for run in regbot.json("runs") for bug in run["bugs"]) == [1, 2, 3]
    assert "Défragmenter." in regbot.text("impact", 1)
    assert "never attached" in regbot.text("search", "volume never")
    assert [mute["bug"] for mute in regbot.json("status")["muted"]] == [3]
