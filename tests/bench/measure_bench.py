"""CPU time of the measuring commands at ten times the runs, beside their time on the smaller store."""

import random
import resource
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "e2e"))

from measured_release import HUNG, TEST, Release  # noqa: E402
from program import Regbot  # noqa: E402

JOBS = [f"{platform}-{network}{kind}" for platform in ["aws", "gcp", "azure"] for network in ["sdn", "ovn"]
        for kind in ["", "-upgrade"]]
COMMANDS = ["impact", "bug", "verify"]
REPEATS, TARGET = 15, 3


def build(folder: Path, scale: int) -> Regbot:
    """Four weeks in which half of the upgrades hang from the second week on."""
    regbot, chance = Regbot(folder), random.Random(1)
    release = Release(regbot, 28, {7: "Flush the route table", 20: "Bug 1: keep the virtual address"})
    for day in release.days:
        for job in JOBS * 4 * scale:
            hangs = day >= 7 and "upgrade" in job and chance.random() < 0.5
            release.runs(day, 1, {TEST: HUNG} if hangs else None, job=job, log=None)
    release.bug()
    release.sync()
    return regbot


def cpu_seconds(regbot: Regbot, command: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    regbot.run(command, 1)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        stores = [build(Path(folder, str(scale)), scale) for scale in [1, 10]]
        print("runs:", *(store.json("bug", 1)["total"]["runs"] for store in stores))
        ratios = []
        for command in COMMANDS:
            small, large = (min(cpu_seconds(store, command) for _ in range(REPEATS)) for store in stores)
            ratios.append(large / small)
            print(f"{command:8}{small * 1000:6.1f} ms {large * 1000:6.1f} ms  {ratios[-1]:.2f} times, at most {TARGET}")
    sys.exit(max(ratios) > TARGET)


if __name__ == "__main__":
    main()
