"""The check of folders in `make lint`, on small source trees."""
import subprocess
import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).parents[1] / "lint" / "layers.py"


def calls(own, other):
    return f"void {other} (void); void {own} (void) {{ {other} (); }}\n"


SOUND = {
    "adapters/git/history.c": "void repository_log (void) {}\n",
    "db/runs.c": "void store_run_get (void) {}\n",
    "bot/collect/commits.c": calls("collect_commits", "repository_log"),
    "bot/collect/all.c": calls("collect_all", "collect_commits"),
    "bot/model/run.h": "typedef struct { struct { int a; } b; } Run;\ntypedef void (*Visit) (Run *run);\n",
    "bot/measure/rate.c": '/* No Bot here. */\n#include "bot/model/run.h"\nvoid rate_measure (void) {}\n',
    "bot/facts/load.c": calls("facts_load", "rate_measure") + calls("facts_read", "store_run_get"),
    "bot/stages/table.c": calls("sync_pass", "collect_all"),
    "bot/commands/command.h": "typedef int Command;\n",
}


def check(folder, more):
    for name, text in (SOUND | more).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    for source in folder.rglob("*.c"):
        subprocess.run(["cc", "-I.", "-c", source, "-o", source.with_suffix(".o")], cwd=folder, check=True)
    return subprocess.run([sys.executable, CHECK, "."], cwd=folder, capture_output=True, text=True)


def test_a_sound_tree_passes(tmp_path):
    result = check(tmp_path, {})
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("name, text, fault", [
    ("bot/decide/a.c", calls("a", "sync_pass"), "uses sync_pass of bot/stages/table.c, against the order"),
    ("bot/decide/a.h", '#include "bot/commands/command.h"\n', "includes bot/commands/command.h"),
    ("bot/facts/a.h", '#include "db/db.h"\n', "includes db/db.h"),
    ("bot/elsewhere/a.h", "", "no place in the order"),
    ("bot/impact/a.c", calls("a", "store_run_get"), "uses store_run_get, but impact/"),
    ("bot/suspects/a.h", "void a (json_object *facts);\n", "uses json_object, but suspects/"),
    ("bot/commands/a.c", calls("a", "repository_log"), "may reach the network or git"),
    ("bot/facts/a.c", calls("a", "collect_all"), "may reach the network or git"),
    ("bot/collect/a.c", calls("a", "curl_easy_init"), "belongs behind a port"),
    ("adapters/web/a.h", "typedef enum { ONE } Run;\n", "the type Run is also defined"),
    ("db/a.h", "typedef int Visit;\n", "the type Visit is also defined"),
    ("db/a.c", "typedef int Run (int size);\n", "the type Run is also defined"),
])
def test_each_fault_is_named(tmp_path, name, text, fault):
    result = check(tmp_path, {name: text})
    assert result.returncode == 1
    assert [fault in line and name in line for line in result.stderr.splitlines()] == [True]
