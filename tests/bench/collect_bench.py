"""Reading reports and logs, and collecting runs: CPU time and peak memory beside peers, on generated input."""

import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "e2e"))

from program import Regbot  # noqa: E402
from prow_runs import Bucket, junit  # noqa: E402

MEGABYTE = 1_000_000
MEMORY_LIMIT = 256 * MEGABYTE
RANDOM = random.Random(1)
ELEMENT_TREE = "import sys, xml.etree.ElementTree as tree\nfor _, node in tree.iterparse(sys.argv[1]): node.clear()"


@dataclass
class Cost:
    cpu: float
    wall: float
    memory: int

    def __str__(self) -> str:
        return f"{self.cpu:7.3f} s CPU {self.wall:6.2f} s wall {self.memory / MEGABYTE:4.0f} MB"


def cost_of(command: list[str]) -> Cost:
    """Peak memory comes from GNU time: a child of this process would start with this process's own."""
    started = time.monotonic()
    with subprocess.Popen(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        assert child.stderr
        errors = child.stderr.read().decode()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, errors
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, int(errors.split()[-1]) * 1024)


def measure(what: str, command: list[str]) -> Cost:
    cost = cost_of(command)
    print(f"{what:52}{cost}", flush=True)
    return cost


def verdict(target: str, met: bool) -> bool:
    print(f"  {target}: {'ok' if met else 'MISSED'}", flush=True)
    return met


def log_text(lines: int) -> str:
    words = ["synced", "pod", "volume", "mounted", "token", "cache", "for", "node", "lease", "renewed", "secret"]
    return "".join(f"I0915 10:{n // 60 % 60:02}:{n % 60:02}.{RANDOM.randrange(10**6):06} kubelet.go:{n % 900}] "
                   f"{' '.join(RANDOM.choices(words, k=8))} uid={RANDOM.getrandbits(64):x}\n" for n in range(lines))


def large_report(regbot: Regbot) -> bool:
    text = log_text(100)
    path = regbot.write("report/1/junit.xml", junit({f"test {n}": f"{n}\n{text}" for n in range(4200)}))
    size = f"{path.stat().st_size // MEGABYTE} MB report"
    measure(f"{size}: ElementTree, parsing only", [sys.executable, "-c", ELEMENT_TREE, str(path)])
    cost = measure(f"{size}: regbot ingest", regbot.command("ingest", path.parent))
    return verdict("under 256 MB", cost.memory < MEMORY_LIMIT)


def large_log(regbot: Regbot) -> bool:
    path, block = regbot.write("log/1/build-log.txt", ""), log_text(200_000).encode()
    with path.open("wb") as log:
        while log.tell() < 2000 * MEGABYTE:
            log.write(block)
    measure("2 GB log: zstd -3, compressing only", ["zstd", "-3", "--single-thread", "-c", str(path)])
    costs = []
    for budget in ["64MiB", "4GB"]:
        regbot.configure(logs={"budget": budget})
        command = regbot.command("ingest", path.parent, "--result", "failure", "--id", budget, "--job", "a")
        costs.append(measure(f"2 GB log: regbot ingest, budget {budget}", command))
    return verdict("under 256 MB", max(cost.memory for cost in costs) < MEMORY_LIMIT)


def backfill(regbot: Regbot) -> bool:
    bucket, logs = Bucket(regbot), [log_text(4000) for _ in range(5)]
    tests = [f"[sig-node] pods should do thing {n}" for n in range(2000)]
    for n in range(1000):
        bucket.run(f"e2e-{n % 20}", failures={"it works": "timed out"} if n % 3 == 0 else {}, passes=tests,
                   log=logs[n % 5], files={"artifacts/pods/a.log": logs[n % 4]})
    measure("1,000 runs: cat of every file", ["find", str(bucket.root), "-type", "f", "-exec", "cat", "{}", "+"])
    first = measure("1,000 runs: first sync", regbot.command("sync"))
    second = measure("1,000 runs: sync with nothing new", regbot.command("sync"))
    print(f"  {first.cpu / first.wall:.1f} cores busy; the database takes "
          f"{(regbot.folder / 'state' / 'regbot.db').stat().st_size / MEGABYTE:.0f} MB")
    return verdict("nothing new costs under 5%", second.cpu < 0.05 * first.cpu)


def main() -> None:
    met = []
    for bench in [large_report, large_log, backfill]:
        if bench.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder:
                met.append(bench(Regbot(Path(folder))))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
