"""The whole program at ten times the size, beside itself at the smaller one: first the simulated release, and then
stores of 10,000 and 100,000 runs."""

import random
import sys
import tempfile
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parent.parent / folder) for folder in ["e2e", "servers"]]

import simulated_release  # noqa: E402
from chat import Chat  # noqa: E402
from collect_bench import MEGABYTE, cost_of, measure, verdict  # noqa: E402
from program import Regbot  # noqa: E402
from prow_runs import DAY, NOW, Bucket, iso, seconds  # noqa: E402
from service import Service  # noqa: E402
from service_cost import timed_request, wait_until_idle  # noqa: E402

REPEATS = 7
LIMITS = {"first sync": 11, "memory": 2, "impact": 3, "bug page": 3, "overview": 3}
# The overview groups the week's links for its review question, and the large site has thousands.
LARGE_SITE_LIMITS = LIMITS | {"overview": 4}


def write_release(regbot: Regbot, scale: int) -> int:
    truth = simulated_release.lay_out(regbot.folder / "release", scale, noise=1)
    simulated_release.connect(regbot, regbot.folder / "release")
    regbot.now = truth["now"]
    regbot.run("bugs", "import", regbot.folder / "release" / "bugs.json")
    return len(truth["runs"])


def write_large_site(regbot: Regbot, scale: int) -> int:
    """100 jobs over four weeks. A fifth of the runs fail, mostly with a few common bugs, and some with none."""
    chance, bucket, runs = random.Random(1), Bucket(regbot), 10_000 * scale
    words = ["".join(chance.choices("aeioubdklmnprst", k=7)) for _ in range(5000)]
    faults = [f"error: failed to {' '.join(chance.sample(words, 7))}" for _ in range(1100 * scale)]
    known = [fault for i, fault in enumerate(faults) if i % 11 != 10]
    regbot.run("bugs", "import", regbot.write("bugs.json", {"bugs": [
        {"id": 1001 + i, "summary": fault[7:40], "status": "NEW", "comments": [{"text": f"```\n{fault}\n```"}]}
        for i, fault in enumerate(known)]}))
    for i in range(runs):
        finished = seconds(NOW) - 28 * DAY * (runs - i) // runs - DAY // 4
        fault = int(len(faults) ** chance.random()) - 1
        platform = ["aws", "gcp", "azure", "metal"][i % 4]
        bucket.run(f"periodic-ci-4.6-e2e-{platform}-suite{i % 100}", finished=finished, log=None,
                   payload=f"4.6.0-0.nightly-{iso(finished)[:10]}-000000",
                   failures={f"test {fault % 500}": faults[fault]} if chance.random() < 0.2 else None)
    return runs


def costs(regbot: Regbot, runs: int) -> tuple[dict[str, float], bool]:
    first = measure(f"{runs} runs: first sync", regbot.command("sync"))
    size = sum(path.stat().st_size for path in (regbot.folder / "state").glob("regbot.db*"))
    print(f"  for 1,000 runs: {1000 * first.cpu / runs:.2f} s CPU, {1000 * size / runs / MEGABYTE:.1f} MB of disk")
    while regbot.json("sync")["decide"]["subjects"]:
        pass
    idle = measure(f"{runs} runs: sync with nothing new", regbot.command("sync"))
    met = verdict(f"{idle.cpu / first.cpu:.1%} of the first, target under 5%", idle.cpu < 0.05 * first.cpu)
    job = next((regbot.folder / "bucket" / "logs").iterdir()).name
    Bucket(regbot).run(job, failures={"a new test": "a failure that nobody has seen"})
    measure(f"{runs} runs: sync with one new run", regbot.command("sync"))
    regbot.run("bugs", "import", regbot.write("new.json", {"bugs": [{"id": 99, "summary": "A bug that is new"}]}))
    measure(f"{runs} runs: sync with one new bug", regbot.command("sync"))

    found = {"first sync": first.cpu, "memory": first.memory / MEGABYTE,
             "impact": min(cost_of(regbot.command("impact", "1001")).cpu for _ in range(REPEATS))}
    regbot.configure(http={"listen": "127.0.0.1:0"})
    with Chat() as chat, Service(regbot, chat) as service:
        wait_until_idle(service)
        for name, path in [("bug page", "/bug/1001"), ("overview", "/")]:
            found[name] = min(timed_request(service, path)[0] for _ in range(REPEATS))
    return found, met


def main() -> None:
    verdicts = []
    for write, limits in [(write_release, LIMITS), (write_large_site, LARGE_SITE_LIMITS)]:
        found = []
        for scale in [1, 10]:
            with tempfile.TemporaryDirectory() as folder:
                regbot = Regbot(Path(folder))
                figures, met = costs(regbot, write(regbot, scale))
            found.append(figures)
            verdicts.append(met)
        for name, limit in limits.items():
            small, large = (figures[name] for figures in found)
            verdicts.append(verdict(f"{name}: {small:.3f} to {large:.3f}, {large / small:.1f} times, target {limit}",
                                    large <= limit * small))
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
