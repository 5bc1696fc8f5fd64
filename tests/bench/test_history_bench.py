"""What every test's history costs for 10,000 runs of 3,000 tests: disk, ingest, and the commands.

The peers are the same program keeping only failures, and an SQLite table with a row for each result. Each job skips
its own fifth of the tests, half of the jobs run them in a new order each time, and no logs dilute the cost.
"""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "e2e"))

from program import PROGRAM, Regbot  # noqa: E402
from prow_runs import NOW, REPORT, Bucket, seconds  # noqa: E402

RUNS, TESTS = int(os.environ.get("RUNS", 10_000)), 3000
JOBS = [f"e2e-{platform}-{network}-{release}" for release in ["4.5", "4.6"] for network in ["sdn", "ovn"]
        for platform in ["aws", "gcp", "azure", "metal", "vsphere"]]
REPORTS_OF_A_JOB = 10  # a job's runs take turns with these, to keep the input small
BASELINE = PROGRAM + "-failures-only"
RANDOM = random.Random(1)
NAMES = [f"[sig-area{n % 20}] widget {n} should keep its state when {RANDOM.getrandbits(32):x} restarts"
         " [Suite:parallel]"
         for n in range(TESTS)]
RESULT_TABLES = ("tests", "test_results", "test_times", "rosters", "run_parts")


def verdict(target: str, met: bool) -> bool:
    print(f"  {target}: {'ok' if met else 'MISSED'}", flush=True)
    return met


def cpu(command: list[str], program: str = PROGRAM) -> float:
    with subprocess.Popen([program, *command[1:]], stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime


def write_reports(folder: Path, job: int) -> list[Path]:
    skipped, paths = set(RANDOM.sample(range(TESTS), TESTS // 5)), []
    for number in range(REPORTS_OF_A_JOB):
        failed = RANDOM.sample(range(100), 6) if number % 3 == 0 else []
        bodies = dict.fromkeys(skipped, "<skipped/>") | {n: f"<failure>widget {n} timed out</failure>" for n in failed}
        order = RANDOM.sample(range(TESTS), TESTS) if job % 2 else range(TESTS)
        cases = [f'<testcase name="{NAMES[n]}" time="{RANDOM.uniform(1, 60):.3f}">{bodies.get(n, "")}</testcase>\n'
                 for n in order]
        paths.append(folder / f"{job}-{number}" / "junit.xml")
        paths[-1].parent.mkdir()
        paths[-1].write_text(f'<testsuite name="e2e">{"".join(cases)}</testsuite>')
    return paths


def site(folder: Path, reports: list[list[Path]], runs: int) -> Regbot:
    regbot = Regbot(folder)
    bucket = Bucket(regbot)
    for n in range(runs):
        job, number = n % len(JOBS), n // len(JOBS) % REPORTS_OF_A_JOB
        path = bucket.run(JOBS[job], result="failure" if number % 3 == 0 else "success", log=None,
                          finished=seconds(NOW) - (runs - n) * 60, payload=f"payload-{n // 200}") / REPORT
        path.unlink()
        os.link(reports[job][number], path)
    return regbot


def bytes_for_a_result(regbot: Regbot, runs: int) -> float:
    """Whole pages, with indexes, of all that holds results or tests' names."""
    with sqlite3.connect(regbot.folder / "state" / "regbot.db") as database:
        assert database.execute("SELECT count (*) FROM test_results").fetchone()[0] == runs
        return database.execute("SELECT sum (pgsize) FROM dbstat JOIN sqlite_schema USING (name)"
                                f" WHERE tbl_name IN {RESULT_TABLES}").fetchone()[0] / runs / TESTS


def slowdown(what: str, baseline: float, own: float) -> bool:
    print(f"{what}: {own:.2f} s CPU, and {baseline:.2f} s keeping only failures: {own / baseline - 1:+.1%}")
    return verdict("at most 20% slower", own <= 1.2 * baseline)


def syncing(regbot: Regbot) -> bool:
    costs: dict[str, list[float]] = {BASELINE: [], PROGRAM: []}
    for program in [BASELINE, PROGRAM] * 3:
        shutil.rmtree(regbot.folder / "state", ignore_errors=True)
        costs[program].append(cpu(regbot.command("sync"), program))
    return slowdown(f"sync of {RUNS // 20:,} runs, best of 3", min(costs[BASELINE]), min(costs[PROGRAM]))


def handing_in(folder: Path, reports: list[list[Path]], order: str, job: int) -> list[bool]:
    """One job's share of the runs, each in a process of its own."""
    runs = RUNS // len(JOBS)
    sites = {program: Regbot(folder / order / Path(program).name) for program in [BASELINE, PROGRAM]}
    costs = dict.fromkeys(sites, 0.0)
    for n in range(runs):
        for program, regbot in sites.items():
            report = reports[job][n % REPORTS_OF_A_JOB]
            costs[program] += cpu(regbot.command("ingest", report, "--job", JOBS[job], "--id", n), program)
    met = slowdown(f"ingest of {runs:,} runs, tests in {order} order", costs[BASELINE], costs[PROGRAM])
    size = bytes_for_a_result(sites[PROGRAM], runs)
    print(f"  {size:.2f} bytes for a result")
    return [met, verdict("at most 1 byte", size <= 1)]


def row_for_each_result(folder: Path) -> None:
    runs = RUNS // 20
    with sqlite3.connect(folder / "rows.db") as database:
        database.execute("CREATE TABLE results (test, run, outcome, PRIMARY KEY (test, run)) WITHOUT ROWID")
        database.executemany("INSERT INTO results VALUES (?, ?, 0)",
                             ((test, run) for test in range(TESTS) for run in range(runs)))
        started = time.process_time()
        database.execute("SELECT test, count (*), sum (outcome) AS failed FROM results GROUP BY test"
                         " ORDER BY failed DESC LIMIT 20").fetchall()
        ranking = time.process_time() - started
    print(f"a row for each result, {runs:,} runs: {(folder / 'rows.db').stat().st_size / runs / TESTS:.1f} bytes for a "
          f"result, and {ranking:.3f} s CPU for a ranking")


def asking(regbot: Regbot) -> list[bool]:
    print(f"sync of {RUNS:,} runs: {cpu(regbot.command('sync')):.1f} s CPU")
    size = bytes_for_a_result(regbot, RUNS)
    print(f"  {size:.2f} bytes for a result")
    met = [verdict("at most 1 byte", size <= 1)]
    rows = regbot.json("tests", "--limit", 0)
    assert len(rows) == TESTS and {row["runs"] + row["skipped"] for row in rows} == {RUNS}
    # The last two show every test, so they measure the cluster of each one that fails and passes by turns.
    for words, limit in [(["test", rows[0]["test"]], 0.2), (["tests"], 0.2), (["tests", "--by", "component"], 0.4),
                         (["tests", "--limit", "0"], 0.4)]:
        cost = sorted(cpu(regbot.command(*words)) for _ in range(5))[2]
        print(f"regbot {' '.join(words)[:40]}: {cost:.3f} s CPU, median of 5")
        met.append(verdict(f"under {limit} s", cost < limit))
    return met


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        reports = [write_reports(folder, job) for job in range(len(JOBS))]
        met = [syncing(site(folder / "sample", reports, RUNS // 20))]
        met += handing_in(folder, reports, "steady", 0) + handing_in(folder, reports, "random", 1)
        row_for_each_result(folder)
        met += asking(site(folder / "whole", reports, RUNS))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
