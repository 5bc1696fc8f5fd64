"""Matching: against many long bugs, with many clusters, and in a large log. Arguments pick some of the three.

EARLIER_REGBOT may name an earlier build, which then takes in the same logs as a further peer.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlencode

sys.path[:0] = [str(Path(__file__).resolve().parent.parent / folder) for folder in ["e2e", "servers"]]

from chat import Chat  # noqa: E402
from collect_bench import MEGABYTE, Cost, cost_of, measure, verdict  # noqa: E402
from made_up_text import Writer  # noqa: E402
from program import PROGRAM, Regbot  # noqa: E402
from prow_runs import Bucket  # noqa: E402
from service import Service, configure_service  # noqa: E402
from service_cost import peak_memory, timed_request, wait_until_idle  # noqa: E402

BUGS, BUG_SIZE, BUGS_IN_EXPORT = int(os.environ.get("BUGS", 10_000)), 50_000, 1000
MATCH_SECONDS, MATCH_MEMORY, PASS_SECONDS = 0.5, 200 * MEGABYTE, 1.0
CLUSTERS, CLUSTER_GROWTH = 600, 12
TIMES_ZSTD = {"ingest": 2.5, "sync": 3.5}
REPEATS = 3


def least(what: str, costs: list[Cost]) -> Cost:
    cost = min(costs, key=lambda cost: cost.cpu)
    print(f"{what:52}{cost}", flush=True)
    return cost


def import_bugs(regbot: Regbot, writer: Writer, faults: list[str]) -> None:
    cpu = 0.0
    for first in range(0, len(faults), BUGS_IN_EXPORT):
        bugs = [writer.bug(first + 1 + n, fault, BUG_SIZE)
                for n, fault in enumerate(faults[first:first + BUGS_IN_EXPORT])]
        cpu += cost_of(regbot.command("bugs", "import", regbot.write(f"exports/{first}.json", {"bugs": bugs}))).cpu
    size = (regbot.folder / "state" / "regbot.db").stat().st_size
    print(f"{len(faults)} bugs: imported and indexed in {cpu:.0f} s of CPU and {size / MEGABYTE:.0f} MB of disk")


def match_on_terminal(regbot: Regbot, texts: dict[str, str]) -> bool:
    met = True
    for kind, text in texts.items():
        path = regbot.write("failure.txt", text)
        assert (regbot.json("match", path)["outcome"] == "linked") == (kind == "known")
        cost = least(f"match, {kind} failure", [cost_of(regbot.command("match", path)) for _ in range(REPEATS)])
        met &= verdict("under 0.5 s and 200 MB", cost.cpu < MATCH_SECONDS and cost.memory < MATCH_MEMORY)
    return met


def match_in_service(regbot: Regbot, texts: dict[str, str]) -> bool:
    met = True
    with Chat() as chat:
        configure_service(regbot, chat)
        with Service(regbot, chat) as service:
            wait_until_idle(service)
            for kind, text in texts.items():
                cpu, reply = timed_request(service, "/api/v1/match?" + urlencode({"text": text}))
                assert (reply.json()["outcome"] == "linked") == (kind == "known")
                peak = peak_memory(service)
                print(f"{f'match in the service, {kind} failure':52}{cpu:7.3f} s CPU {peak / MEGABYTE:18.0f} MB")
                met &= verdict("under 0.5 s and 200 MB", cpu < MATCH_SECONDS and peak < MATCH_MEMORY)
    return met


def small_passes(regbot: Regbot, bucket: Bucket, writer: Writer, faults: list[str]) -> bool:
    def sync(what: str) -> bool:
        return verdict("under 1 s", measure(f"sync, {what}", regbot.command("sync")).cpu < PASS_SECONDS)

    met, unknown = sync("nothing new"), writer.fault()
    for kind, fault in [("known", faults[-1]), ("new", unknown)]:
        run = bucket.run("job0", failures={f"a {kind} test": writer.line(fault)}).name
        met &= sync(f"one run with a {kind} failure")
    changed = regbot.write("changed.json", {"bugs": [writer.bug(1, unknown, BUG_SIZE)]})
    cpu = measure("one changed bug: import", regbot.command("bugs", "import", changed)).cpu
    cpu += measure("one changed bug: sync", regbot.command("sync")).cpu
    assert [found["bugs"] for found in regbot.json("runs") if found["id"] == run] == [[1]]
    return verdict("under 1 s together", cpu < PASS_SECONDS) and met


def many_bugs(regbot: Regbot, writer: Writer) -> bool:
    bucket, faults = Bucket(regbot), [writer.fault() for _ in range(BUGS)]
    import_bugs(regbot, writer, faults)
    for n in range(60):
        bucket.run(f"job{n % 5}", failures={f"test {n}": writer.line(faults[n % 20])} if n % 2 else None)
    measure("first sync, with 30 failed runs", regbot.command("sync"))
    measure("ripgrep, one exact line in the exports", ["rg", "-j1", "-lF", faults[5], str(regbot.folder / "exports")])
    texts = {"known": writer.line(faults[5]), "new": writer.line(writer.fault())}
    return all([match_on_terminal(regbot, texts), match_in_service(regbot, texts),
                small_passes(regbot, bucket, writer, faults)])


def first_sync(regbot: Regbot) -> Cost:
    shutil.rmtree(regbot.folder / "state", ignore_errors=True)
    return cost_of(regbot.command("sync"))


def many_clusters(regbot: Regbot, writer: Writer) -> bool:
    """Every failure is one of a kind, and a run has five."""
    bucket, costs = Bucket(regbot), []
    for count in [CLUSTERS, 10 * CLUSTERS]:
        while 5 * bucket.count < count:
            tests = writer.chance.sample(range(3000), 5)
            bucket.run(f"job{bucket.count % 100}", log=None,
                       failures={f"test {test}": writer.line(writer.fault()) for test in tests})
        costs.append(least(f"{count} unlike failures: first sync", [first_sync(regbot) for _ in range(REPEATS)]).cpu)
    growth = costs[1] / costs[0]
    return verdict(f"{growth:.1f} times, at most {CLUSTER_GROWTH}", growth <= CLUSTER_GROWTH)


def take_in_logs(folder: Path, program: str) -> dict[str, Cost]:
    shutil.rmtree(folder / "state", ignore_errors=True)
    command = [program, "-c", str(folder / "regbot.yaml")]

    def ingest(result: str, number: int) -> Cost:
        return cost_of([*command, "ingest", f"{folder}/{result}", "--job", "a", "--id", str(number),
                        "--result", result])

    small = min((ingest("success", number) for number in range(1, 6)), key=lambda cost: cost.cpu)
    cost_of([*command, "sync"])
    return {"ingest, 1 MB": small, "ingest": ingest("failure", 6), "sync": cost_of([*command, "sync"])}


def large_log(regbot: Regbot, writer: Writer) -> bool:
    """Passing runs print ten in eleven of the failed run's messages."""
    regbot.write("success/build-log.txt", writer.log(MEGABYTE, 2000))
    path = regbot.write("failure/build-log.txt", writer.log(60 * MEGABYTE, 2200))
    zstd = least("60 MB log: zstd -3", [cost_of(["zstd", "-3", "--single-thread", "-c", str(path)])
                                        for _ in range(REPEATS)])
    programs = {"regbot": PROGRAM} | ({"earlier": earlier} if (earlier := os.environ.get("EARLIER_REGBOT")) else {})
    rounds = [{name: take_in_logs(regbot.folder, program) for name, program in programs.items()}
              for _ in range(REPEATS)]
    met = True
    for step in rounds[0]["regbot"]:
        costs = {name: least(f"{name}: {step}", [found[name][step] for found in rounds]) for name in programs}
        if step in TIMES_ZSTD:
            ratio = costs["regbot"].cpu / zstd.cpu
            met &= verdict(f"{ratio:.1f} times zstd, at most {TIMES_ZSTD[step]}", ratio <= TIMES_ZSTD[step])
    return met


def main() -> None:
    met = []
    for bench in [many_bugs, many_clusters, large_log]:
        if bench.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder:
                met.append(bench(Regbot(Path(folder)), Writer()))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
