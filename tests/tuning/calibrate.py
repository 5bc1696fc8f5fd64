"""Measure how often a link on each basis is right, and write bot/match/bugs/calibration.h.

usage: calibrate.py REGBOT FOLDER...

Each FOLDER holds recorded sites, in the format that tests/sites/README.md names.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, Iterator

HEADER = Path(__file__).resolve().parent.parent.parent / "bot/match/bugs/calibration.h"
BASES = ["cause-and-test", "cause", "line", "values", "name", "search"]
# The matcher was developed on these sites, and a basis may have few links. So each starts as if this many had
# been judged, at about the rate that a site of an unknown tool first had.
PRIOR_LINKS, PRIOR_RATE = 40, 0.8


def judged_links(program: Path, site: dict[str, Any], home: Path) -> Iterator[tuple[str, bool]]:
    def ask(*args: Any) -> Any:
        command = [program, "--now", site["now"], "--json", *args]
        done = subprocess.run(command, cwd=home, capture_output=True, check=True)
        return json.loads(done.stdout)

    (home / "regbot.yaml").write_text(f"state_dir: state\nretention: 400d\n{site.get('config', '')}")
    for number, run in enumerate(site["runs"]):
        for name, text in (run.get("files") or {"build-log.txt": ""}).items():
            (home / str(number) / name).parent.mkdir(parents=True, exist_ok=True)
            (home / str(number) / name).write_text(text)
        ask("ingest", str(number), *(f"--{key}={run[key]}" for key in ["job", "id", "result", "finished", "kind"]
                                     if run.get(key)))
    (home / "bugs.json").write_text(json.dumps({"bugs": site["bugs"]}))
    ask("bugs", "import", "bugs.json")
    ask("sync")
    for run in (run for run in site["runs"] if run.get("causes")):
        right = {bug for name in run["causes"] for bug in site["causes"][name].get("bugs", [])}
        for link in ask("explain", f"{run['job']}/{run['id']}")["links"]:
            if link["bug"] not in run.get("maybe", []):
                yield link["basis"], link["bug"] in right


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    counts: Counter[tuple[str, bool]] = Counter()
    for path in (path for folder in sys.argv[2:] for path in sorted(Path(folder).glob("*.json.gz"))):
        with tempfile.TemporaryDirectory() as home:
            site = json.loads(gzip.decompress(path.read_bytes()))
            counts.update(judged_links(Path(sys.argv[1]).resolve(), site, Path(home)))

    rows = []
    for basis in BASES:
        right, total = counts[basis, True], counts[basis, True] + counts[basis, False]
        confidence = (right + PRIOR_LINKS * PRIOR_RATE) / (total + PRIOR_LINKS)
        rows.append(f"  [BASIS_{basis.upper().replace('-', '_')}] = {confidence:.2f}, /* {right} of {total} */\n")
    HEADER.write_text("/* Measured by tests/tuning/calibrate.py, which writes this file. */\n#pragma once\n\n"
                      '#include "bot/model/link.h"\n\nstatic const double calibrated_confidence[N_BASES] = {\n'
                      + "".join(rows) + "};\n")
    subprocess.run(["clang-format", "-i", HEADER], check=True)


if __name__ == "__main__":
    main()
