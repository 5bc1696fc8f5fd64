"""Looks at what the program stored, for tests of collecting and reading."""

import json
import sqlite3
from contextlib import closing
from typing import Any

from program import Regbot


def rows(regbot: Regbot, sql: str) -> list[dict[str, Any]]:
    with closing(sqlite3.connect(regbot.folder / "state" / "regbot.db")) as database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(sql)]


def runs(regbot: Regbot) -> dict[str, dict[str, Any]]:
    """By JOB/BUILD, each with its `failures` by test name and the `logs` that were kept, with their sizes."""
    found = {run["id"]: run | {"variants": json.loads(run["variants"]), "failures": {}, "logs": {}}
             for run in rows(regbot, "SELECT * FROM runs")}
    for failure in rows(regbot, "SELECT f.*, t.name FROM failures f JOIN tests t ON t.id = f.test"):
        found[failure["run"]]["failures"][failure["name"]] = failure
    for file in rows(regbot, "SELECT * FROM text_files WHERE kind = 2"):
        found[file["run"]]["logs"][file["name"]] = file["bytes"]
    return {f"{run['job']}/{run['build']}": run for run in found.values()}


def only_run(regbot: Regbot) -> dict[str, Any]:
    (run,) = runs(regbot).values()
    return run


def collect(regbot: Regbot, status: int = 0) -> dict[str, Any]:
    """Sync, and give the counts of runs, with the `error` if there was one."""
    summary = regbot.json("sync", status=status)
    return summary["runs"] | {"error": "; ".join(error["message"] for error in summary["errors"])}


def hits(regbot: Regbot, pattern: str) -> list[tuple[str, int, str]]:
    """The file, number and text of the stored lines that match."""
    return [(hit["file"], hit["line"], hit["text"])
            for match in regbot.json("search", pattern)["matches"] for hit in match["hits"]]
