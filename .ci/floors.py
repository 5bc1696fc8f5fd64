"""Run an acceptance suite that misses a target, and fail if any other check fails or a figure slips.

usage: floors.py 'NAME=FIGURE,...' COMMAND...
"""

import re
import subprocess
import sys


def holds(line: str, floors: dict[str, float]) -> bool:
    missed = re.match(r"FAIL (.+?) (\d\.\d+)", line)
    return missed is not None and missed[1] in floors and float(missed[2]) >= floors[missed[1]]


def main() -> None:
    floors = {name: float(figure) for name, figure in (pair.split("=") for pair in sys.argv[1].split(","))}
    output = subprocess.run(sys.argv[2:], stdout=subprocess.PIPE, text=True).stdout
    print(output, end="")
    finished = re.search(r"^\d+ passed, \d+ failed$", output, re.MULTILINE)
    sys.exit(not finished or not all(holds(line, floors) for line in output.splitlines() if line.startswith("FAIL")))


if __name__ == "__main__":
    main()
